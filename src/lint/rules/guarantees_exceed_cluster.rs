use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "guarantees-exceed-cluster",
    severity: Severity::Warning,
    summary: "Absolute guarantees add up to more than the nodes have.",
    why: "Hadoop scales them all down, so no queue gets what is written.",
    example: Example {
        given: &[
            "root.default.capacity=[memory=16Gi,vcores=4]",
            "root.etl.capacity=[memory=64Gi,vcores=16]",
            "maximum-am-resource-percent=0.3",
        ],
        bad: &["nodes 1x64g:32"],
        good: &["nodes 2x64g:32"],
    },
    needs: Needs::Nodes,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    let types = &cx.config.cluster.types;
    for (sizing, label) in cx.sized.iter().flat_map(|sizing| sizing.partitions().map(move |label| (sizing, label))) {
        let total = sizing.total(label);
        let asks = |resource: usize| {
            config.children(config.root()).filter_map(move |child| {
                let capacity = &child.share(label)?.capacity;
                let amount = match capacity
                    .vector
                    .as_ref()
                    .filter(|_| !config.cluster.legacy_mode)
                    .map(|vector| vector[resource])
                {
                    Some(Amount::Absolute(amount)) => amount as i64,
                    Some(_) => return None,
                    None => capacity.resources.as_ref()?[resource],
                };
                Some((child, capacity.origin, amount))
            })
        };
        let sum = |resource| asks(resource).fold(0, |sum: i64, (.., amount)| sum.saturating_add(amount));
        let Some(resource) = (0..config.calculator().counted(total))
            .find(|&resource| !total.is_zero() && sum(resource) > total[resource])
        else {
            continue;
        };
        let [asked, has, over] = [sum(resource), total[resource], sum(resource) - total[resource]]
            .map(|amount| types.exact(resource, amount));
        let finding = RULE
            .finding(format!("the queues are promised {asked}, but the nodes have {has}, so every guarantee shrinks"))
            .help(format!("take {over} from these queues, or add nodes"))
            .queue("root");
        found.push(asks(resource).fold(finding, |finding, (child, origin, amount)| {
            finding.at(cx.settings, origin, format!("{}: {}", child.name, types.exact(resource, amount)))
        }));
    }
}
