use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "capacity-without-label",
    severity: Severity::Warning,
    summary: "A queue has capacity in a label that it may not use.",
    why: "Its requests for the label are rejected, and that share of the partition is guaranteed to nobody who can \
          use it.",
    example: Example {
        given: &["site yarn.node-labels.enabled=true", "root.etl.accessible-node-labels.ssd.capacity=100"],
        bad: &["root.etl.accessible-node-labels=␣"],
        good: &["root.etl.accessible-node-labels=ssd"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let locked_out = cx.shares().filter(|(queue, share)| share.capacity.is_some() && !queue.may_use(&share.label));
    for ((list, label), all) in
        grouped(locked_out.map(|(queue, share)| ((queue.labels.origin.property(), &share.label), (queue, share))))
    {
        let finding = RULE
            .finding(format!("{} has capacity in {label}, but may not use that label", all[0].0.path))
            .help(format!("add {label} to its accessible-node-labels, or give the capacity to a queue that has it"));
        let finding = all
            .iter()
            .fold(finding, |finding, (_, share)| finding.at(cx.settings, share.capacity.origin, "cannot be used"));
        found.push(finding.at(cx.settings, list.map_or(Origin::Default, Origin::Set), format!("{label} is not here")));
    }
}
