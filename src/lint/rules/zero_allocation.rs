use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "zero-allocation",
    severity: Severity::Warning,
    summary: "A queue's maximum allocation has no memory or no vcores.",
    why: "Every request is then too large. Note that `maximum-allocation` sets each resource that it leaves out to 0.",
    example: Example {
        given: &[],
        bad: &["root.etl.maximum-allocation=memory-mb=4096"],
        good: &["root.etl.maximum-allocation=memory-mb=4096,vcores=4"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let types = &cx.config.cluster.types;
    let short = cx.leaves().filter_map(|queue| {
        let resource = [MEMORY, VCORES].into_iter().find(|&resource| queue.maximum_allocation[resource].value < 1)?;
        Some(((queue.maximum_allocation[resource].origin.property()?, resource), queue))
    });
    // Memory that was read as bytes is a fault of its unit.
    for ((property, resource), queues) in grouped(short)
        .into_iter()
        .filter(|((property, resource), _)| *resource != MEMORY || !cx.text(*property).contains("memory="))
    {
        let paths = words::list(queues.iter().map(|queue| &queue.path), "and");
        let name = ["memory-mb", "vcores"][resource];
        let most = types.exact(resource, queues[0].maximum_allocation[resource].value);
        let finding = RULE.finding(format!("containers in {paths} may have {most}, so every application is rejected"));
        found.push(
            finding
                .at(cx.settings, Origin::Set(property), "set here")
                .help(format!("give {name} a positive value here")),
        );
    }
}
