use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "allocation-exceeds-nodes",
    severity: Severity::Warning,
    summary: "A maximum allocation is larger than any node that the queue can use.",
    why: "A request that is larger than the largest node is rejected anyway. A request that fits only a node of \
          another partition waits for ever.",
    example: Example {
        given: &["nodes 10x16g:8"],
        bad: &["site yarn.scheduler.maximum-allocation-mb=32768"],
        good: &["site yarn.scheduler.maximum-allocation-mb=16384"],
    },
    needs: Needs::Nodes,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let types = &cx.config.cluster.types;
    let groups = cx.nodes.map_or(&[][..], |nodes| nodes.groups());
    let too_large = cx.leaves().flat_map(|queue| {
        let usable = groups
            .iter()
            .filter(|group| group.count > 0 && queue.may_use(&group.label) && queue.share(&group.label).is_some());
        let largest = usable.map(|group| group.size.resources(types)).reduce(|most, size| most.zip(&size, i64::max));
        let counted = largest.iter().flat_map(|largest| {
            largest.iter().take(cx.config.calculator().counted(largest).min(VCORES + 1)).enumerate()
        });
        let beyond = counted.filter(|&(resource, &largest)| queue.maximum_allocation[resource].value > largest);
        let each = beyond.filter_map(|(resource, &largest)| {
            let most = queue.maximum_allocation[resource];
            // A cluster-wide maximum has only to fit some node.
            let fits_elsewhere =
                !most.is_own() && groups.iter().any(|group| group.size.resources(types)[resource] >= most.value);
            Some(((most.origin.property().filter(|_| !fits_elsewhere)?, resource), (most.value, largest)))
        });
        each.collect::<Vec<_>>()
    });
    for ((property, resource), sizes) in grouped(too_large) {
        let largest = sizes.iter().map(|&(_, largest)| largest).max().unwrap_or(0);
        let [most, largest] = [sizes[0].0, largest].map(|amount| types.exact(resource, amount));
        let finding =
            RULE.finding(format!("containers may ask for {most}, but the largest node within reach has {largest}"));
        found.push(
            finding.at(cx.settings, Origin::Set(property), "no node holds this").help(format!("lower it to {largest}")),
        );
    }
}
