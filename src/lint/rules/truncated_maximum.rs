use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "truncated-maximum",
    severity: Severity::Note,
    summary: "32-bit rounding costs a leaf's maximum a whole container.",
    why: "Hadoop multiplies in 32-bit floats and truncates, so 70% of 655360 MB is 458751 MB, and the last \
          container does not fit.",
    example: Example {
        given: &["nodes 10x64g:16"],
        bad: &["root.etl.maximum-capacity=70"],
        good: &["root.etl.maximum-capacity=70.01"],
    },
    needs: Needs::Nodes,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let step = cx.config.cluster.minimum_allocation[MEMORY].max(2);
    for (limits, share) in
        cx.sized_leaves().filter(|(limits, share)| !limits.queue.is_absolute && share.maximum.percent < 100.0)
    {
        let most = limits.sizing.part(limits.queue, &share.label).maximum[MEMORY];
        if most % step == step - 1 {
            let message =
                format!("the maximum of {} comes to {most} MB, 1 MB short of another container", limits.queue.path);
            let help =
                format!("write {} if that container matters", decimal(f64::from(share.maximum.percent) + 0.01, 2));
            found.push(RULE.finding(message).at(cx.settings, share.maximum.origin, "truncated").help(help));
        }
    }
}
