use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "vcores-ignored",
    severity: Severity::Note,
    summary: "Vcores are configured, but the calculator counts only memory.",
    why: "Every container is then granted 1 vcore, and nodes fill by memory alone.",
    example: Example {
        given: &["root.default.capacity=[memory=16Gi,vcores=4]", "root.etl.capacity=[memory=64Gi,vcores=16]"],
        bad: &[],
        good: &["resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let capacities = cx.capacity_lists();
    let in_capacity = capacities
        .filter(|capacity| capacity.items().any(|(name, _)| name == "vcores"))
        .map(|capacity| capacity.origin);
    let in_site = [&keys::MINIMUM_VCORES, &keys::NODE_VCORES]
        .into_iter()
        .filter_map(|key| cx.global(key).filter(|set| !key.is_default(&set.value)));
    if let Some(origin) = in_capacity
        .chain(in_site.map(|set| set.origin))
        .next()
        .filter(|_| cx.config.calculator() == Calculator::MemoryOnly)
    {
        let finding = RULE
            .finding("vcores play no part in scheduling, and every container is granted 1")
            .at(cx.settings, origin, "vcores are set here")
            .at(cx.settings, cx.config.cluster.calculator.origin, "counts only memory");
        found.push(finding.help(format!(
            "to count them, set {} to {}",
            keys::CALCULATOR.global(),
            classes::DOMINANT_CALCULATOR
        )));
    }
}
