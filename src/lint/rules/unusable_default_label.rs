use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unusable-default-label",
    severity: Severity::Warning,
    summary: "A leaf's default label is one in which it cannot run.",
    why: "Every application that names no label then waits for ever, because the leaf has no capacity in the label or \
          because no node has the label. The latter is checked only if the nodes are given. If the cluster does not \
          have the label at all, the application is rejected.",
    example: Example {
        given: &["site yarn.node-labels.enabled=true", "root.etl.default-node-label-expression=ssd"],
        bad: &[],
        good: &["root.etl.accessible-node-labels.ssd.capacity=100"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    // Labels that are switched off have a finding of their own.
    let are_off = cx.is_known_off(cx.config.cluster.labels_enabled);
    let stuck = cx.leaves().filter(|_| !are_off).filter_map(|leaf| {
        let default = leaf.default_label.as_ref().filter(|default| !default.value.is_default())?;
        let has_nodes = cx.nodes.is_none_or(|nodes| nodes.count(&default.value) > 0);
        let has_share = leaf.share(&default.value).is_some();
        (!has_share || !has_nodes).then_some(((default.origin.property()?, &default.value, has_share), leaf))
    });
    for ((property, label, has_share), leaves) in grouped(stuck) {
        let paths = words::list(leaves.iter().map(|leaf| &leaf.path), "and");
        let (why, help) = if has_share {
            (format!("no node has the label {label}"), "label some nodes, or delete the default".to_owned())
        } else {
            (
                format!("there is no capacity for them in {label}"),
                format!("set {}, or delete the default", keys::CAPACITY.on_partition(&leaves[0].path, label)),
            )
        };
        let finding = RULE.finding(format!("applications in {paths} that name no label never start: {why}"));
        found.push(finding.at(cx.settings, Origin::Set(property), "the default label").help(help));
    }
}
