use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "labels-off",
    severity: Severity::Warning,
    summary: "Queues use labels, but `yarn.node-labels.enabled` is off.",
    why: "No node can have a label, so every label setting is void. Without a `yarn-site.xml` this is a note.",
    example: Example {
        given: &["root.etl.accessible-node-labels.ssd.capacity=100"],
        bad: &["site yarn.node-labels.enabled=false"],
        good: &["site yarn.node-labels.enabled=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let (switch, key) = (cx.config.cluster.labels_enabled, &keys::LABELS_ENABLED);
    let used =
        cx.shares().find(|(queue, share)| !queue.is_root() && !share.label.is_empty() && share.capacity.is_some());
    if let Some((_, share)) = used.filter(|_| !switch.value && !cx.is_attempted(key)) {
        let finding = RULE
            .finding(format!("no node can have the label {}, since {} is off", share.label, key.name))
            .at(cx.settings, switch.origin, "off")
            .at(cx.settings, share.capacity.origin, "a share of no nodes")
            .help(format!("set {} to true in yarn-site.xml", key.name));
        found.push(cx.resting_on(Finding { property: Some(key.global()), ..finding }, switch.origin, key));
    }
}
