use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "tiny-guarantee",
    severity: Severity::Warning,
    summary: "A leaf's guarantee is smaller than one container.",
    why: "Its first container already takes it over its guarantee. Any further container is then served last, and can \
          be preempted.",
    example: Example {
        given: &["nodes 2x8g:8"],
        bad: &["root.default.capacity=5", "root.etl.capacity=95", "maximum-am-resource-percent=0.3"],
        good: &["maximum-am-resource-percent=0.3"],
    },
    needs: Needs::Nodes,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let cluster = &cx.config.cluster;
    for (limits, share) in cx.sized_leaves().filter(|(limits, share)| share.capacity.is_some() && !limits.rejects_all())
    {
        let part = limits.sizing.part(limits.queue, &share.label);
        let least = &cluster.minimum_allocation;
        let [guaranteed, _] = cx.unrounded(&limits, &share.label);
        let short = (0..cx.config.calculator().counted(least)).find(|&resource| guaranteed[resource] < least[resource]);
        if let Some(resource) = short.filter(|_| part.absolute_capacity > 0.0) {
            let [has, needs] = [&guaranteed, least].map(|amounts| cluster.types.exact(resource, amounts[resource]));
            let needed = (least[resource] as f64 * 1e4 / limits.sizing.total(&share.label)[resource].max(1) as f64)
                .ceil()
                / 100.0;
            let finding = RULE.finding(format!(
                "{} is guaranteed {has}, less than the smallest container of {needs}",
                limits.queue.path
            ));
            found.push(
                finding
                    .at(cx.settings, share.capacity.origin, "capacity")
                    .help(format!("raise it to more than {needed}% of the partition")),
            );
        }
    }
}
