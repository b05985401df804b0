use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "labels-off",
    severity: Severity::Warning,
    summary: "Queues use labels, but `yarn.node-labels.enabled` is off.",
    why: "No node can have a label, and a request for one is rejected, as is every submission to a queue with a \
          default label. Without a `yarn-site.xml` this is a note.",
    example: Example {
        given: &["root.etl.accessible-node-labels.ssd.capacity=100"],
        bad: &["site yarn.node-labels.enabled=false"],
        good: &["site yarn.node-labels.enabled=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.labels_enabled;
    let key = &keys::LABELS_ENABLED;
    let shares = cx.shares().filter(|(queue, share)| !queue.is_root() && share.capacity.is_some());
    let defaults =
        cx.leaves().filter_map(|leaf| leaf.default_label.as_ref()).map(|default| (&default.value, default.origin));
    let used = shares
        .map(|(_, share)| (&share.label, share.capacity.origin))
        .chain(defaults)
        .find(|(label, _)| !label.is_default());
    if let Some((label, origin)) = used.filter(|_| !switch.value && !cx.is_attempted(key)) {
        let finding = RULE
            .finding(format!("no node can have the label {label}, since {} is off", key.name))
            .at(cx.settings, switch.origin, "off")
            .at(cx.settings, origin, "for a label that no node has")
            .help(format!("set {} to true in yarn-site.xml", key.name));
        found.push(cx.resting_on(Finding { property: Some(key.global()), ..finding }, switch.origin, key));
    }
}
