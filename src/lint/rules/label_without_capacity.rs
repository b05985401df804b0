use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "label-without-capacity",
    severity: Severity::Warning,
    summary: "A queue may use a label, but gets no capacity in it.",
    why: "Applications that ask for the label are accepted, and wait for ever. A leaf's capacity in a label also comes \
          to nothing if an ancestor has none, and before 3.4 that includes root. From 3.4, capacities below such an \
          ancestor can make every refresh fail once the ancestor has used the label.",
    example: Example {
        given: &["site yarn.node-labels.enabled=true", "root.etl.accessible-node-labels=ssd"],
        bad: &[],
        good: &["root.etl.accessible-node-labels.ssd.capacity=100"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    // A default label that cannot run is a finding of its own.
    let is_default = |leaf: &Queue, label: &Partition| {
        leaf.default_label.as_ref().is_some_and(|default| default.value == label) && leaf.share(label).is_none()
    };
    for queue in config.queues.iter().filter(|queue| queue.labels.is_own() && queue.state.value == State::Running) {
        let is_unfunded = |label: &&String| {
            let below = config.subtree(queue);
            let is_listed_below =
                |it: &Queue| it.id != queue.id && it.labels.is_own() && it.may_use(Partition::of(label));
            *label != "*"
                && !below.iter().any(|it| {
                    it.share(Partition::of(label)).is_some()
                        || is_default(it, Partition::of(label))
                        || is_listed_below(it)
                })
        };
        for label in queue.labels.value.iter().filter(is_unfunded) {
            let finding = RULE
                .finding(format!(
                    "{} may use {label}, but has no capacity there, so its applications would wait for ever",
                    queue.path
                ))
                .at_item(cx.settings, queue.labels.origin, label, "access without capacity");
            found.push(finding.help(format!(
                "set {}, so that it and its siblings add up to 100",
                keys::CAPACITY.on_partition(&queue.path, Partition::of(label))
            )));
        }
    }
    let stranded =
        cx.shares().filter(|(queue, share)| !queue.is_root() && share.capacity.is_some() && !share.label.is_default());
    let by_gap = stranded.filter_map(|(queue, share)| {
        let gap = config.lineage(queue).filter(|above| above.share(&share.label).is_none()).last()?;
        Some(((gap.id, &share.label), share.capacity.origin))
    });
    for ((gap, label), origins) in grouped(by_gap) {
        let path = &config[gap].path;
        let finding = RULE
            .finding(format!("the queues below {path} get nothing of {label}, since {path} has no capacity there"))
            .help(format!("set {}", keys::CAPACITY.on_partition(path, label)))
            .queue(path);
        found.push(
            origins
                .iter()
                .fold(finding, |finding, &origin| finding.at_member(cx.settings, origin, "a share of nothing")),
        );
    }
}
