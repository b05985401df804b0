use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-resource",
    severity: Severity::Warning,
    summary: "A capacity names a resource that the cluster does not declare.",
    why: "Hadoop ignores that resource, so the queue is guaranteed none of it. If no `yarn-site.xml` or \
          `resource-types.xml` was read, the finding is a note.",
    example: Example {
        given: &[
            "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
            "site yarn.resource-types=yarn.io/gpu",
            "root.default.capacity=[memory=16Gi,vcores=4]",
        ],
        bad: &["root.etl.capacity=[memory=64Gi,vcores=16,gpu=2]"],
        good: &["root.etl.capacity=[memory=64Gi,vcores=16,yarn.io/gpu=2]"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let types = &cx.config.cluster.types;
    let capacities = cx.capacity_lists();
    let named = capacities.flat_map(|capacity| capacity.items().map(|(name, _)| (name, capacity.origin)));
    for (name, origins) in grouped(named.filter(|(name, _)| types.index(name).is_none())) {
        let known = || types.names().iter().map(String::as_str);
        let meant =
            known().find(|known| known.rsplit('/').next() == Some(name)).or_else(|| words::closest(name, known()));
        let help = meant.map_or(format!("declare it in {}, or take it out", keys::RESOURCE_TYPES.name), |meant| {
            format!("write {meant}")
        });
        let finding = RULE.finding(format!("the cluster has no resource {name}, so Hadoop passes over it")).help(help);
        let finding =
            origins.iter().fold(finding, |finding, &origin| finding.at_item(cx.settings, origin, name, "not declared"));
        let declared = cx.global(&keys::RESOURCE_TYPES).map_or(Origin::Default, |declared| declared.origin);
        found.push(if meant.is_some() { finding } else { cx.resting_on(finding, declared, &keys::RESOURCE_TYPES) });
    }
}
