use super::prelude::*;
use crate::cluster::Registration;

pub static RULE: Rule = Rule {
    name: "node-below-minimum",
    severity: Severity::Warning,
    summary: "A NodeManager has less memory or fewer vcores than the smallest container.",
    why: "The ResourceManager refuses its registration and shuts it down, so no queue's capacity helps.",
    example: Example {
        given: &[],
        bad: &["site yarn.nodemanager.resource.memory-mb=768"],
        good: &["site yarn.nodemanager.resource.memory-mb=768", "site yarn.scheduler.minimum-allocation-mb=256"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let registration = Registration::read(cx.settings, cx.config.profile);
    // The nodes that were given count, since this site may be the ResourceManager's copy and not theirs.
    let sizes = match cx.nodes {
        Some(nodes) => nodes
            .groups()
            .iter()
            .filter(|it| it.count > 0)
            .map(|it| [it.size.memory, it.size.vcores].map(Some))
            .collect(),
        None => vec![[&keys::NODE_MB, &keys::NODE_VCORES].map(|key| cx.node_amount(key))],
    };
    for (resource, (own, least)) in
        [(&keys::NODE_MB, &keys::MINIMUM_MB), (&keys::NODE_VCORES, &keys::MINIMUM_VCORES)].into_iter().enumerate()
    {
        let smallest = sizes.iter().filter_map(|size| size[resource]).min();
        let Some((amount, why)) = smallest.and_then(|it| Some((it, registration.refusal(resource, it)?))) else {
            continue;
        };
        let origin = if cx.node_amount(own) == Some(amount) { cx.origin(own) } else { Origin::Default };
        let finding = RULE
            .finding(why)
            .at(cx.settings, origin, "the node's")
            .at(cx.settings, cx.origin(least), "the smallest container's")
            .help(format!("raise {} on the nodes, or lower {}", own.name, least.name));
        found.push(cx.resting_on(finding, cx.origin(least), least));
    }
}
