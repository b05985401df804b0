use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "vector-in-legacy-mode",
    severity: Severity::Warning,
    summary: "A capacity vector is used while legacy mode is on.",
    why: "Legacy mode ignores the percentages and weights in a vector. Such a capacity then counts as 0, and such a \
          maximum as 100%.",
    example: Example {
        given: &["root.default.capacity=[memory=1w,vcores=1w]", "root.etl.capacity=[memory=3w,vcores=3w]"],
        bad: &[],
        good: &["legacy-queue-mode.enabled=false"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let capacities = cx.capacity_lists();
    let is_mixed = |capacity: &&Capacity| capacity.items().any(|(_, amount)| amount.ends_with(['%', 'w']));
    let vectors = capacities.filter(|_| cx.config.cluster.legacy_mode).filter(is_mixed);
    let finding = RULE
        .finding("legacy mode passes over the percentages and weights in a capacity vector")
        .help(format!("set {} to false, or write plain percentages or weights", keys::LEGACY_MODE.global()));
    let finding =
        vectors.fold(finding, |finding, capacity| finding.at_member(cx.settings, capacity.origin, "a vector"));
    found.extend(Some(finding).filter(|finding| !finding.labels.is_empty()));
}
