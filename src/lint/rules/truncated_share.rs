use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "truncated-share",
    severity: Severity::Note,
    summary: "32-bit rounding costs a leaf's guarantee or maximum a whole container.",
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
    for (limits, share) in cx.sized_leaves().filter(|(limits, _)| !limits.queue.is_absolute) {
        let [guaranteed, maximum] = cx.unrounded(&limits, &share.label);
        for (what, set, size) in
            [("guarantee", &share.capacity, guaranteed[MEMORY]), ("maximum", &share.maximum, maximum[MEMORY])]
        {
            if size % step == step - 1 && set.percent > 0.0 && set.percent < 100.0 {
                let message =
                    format!("the {what} of {} comes to {size} MB, 1 MB short of another container", limits.queue.path);
                let from = if what == "guarantee" { ", and take the difference from a sibling," } else { "" };
                let help =
                    format!("write {}{from} if that container matters", decimal(f64::from(set.percent) + 0.01, 2));
                found.push(RULE.finding(message).at(cx.settings, set.origin, "truncated").help(help));
            }
        }
    }
}
