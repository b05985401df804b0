use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "maximum-above-100",
    severity: Severity::Warning,
    summary: "A maximum is above 100%.",
    why: "Hadoop keeps the number, and reports a maximum that is larger than the parent's. The parent's maximum still \
          limits the queue.",
    example: Example { given: &[], bad: &["root.etl.maximum-capacity=150"], good: &["root.etl.maximum-capacity=100"] },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let shares = cx.all_queues().flat_map(|queue| queue.shares.iter().map(move |share| (queue, share)));
    for (queue, Share { maximum, .. }) in shares.filter(|(_, share)| share.maximum.percent > 100.0) {
        let finding = RULE
            .finding(format!(
                "the maximum of {} is {}% of its parent's, which is more than all of it",
                queue.path, maximum.percent
            ))
            .at(cx.settings, maximum.origin, "above 100")
            .help("write 100; to let one user pass the guarantee, raise user-limit-factor");
        found.push(finding.fix(
            Safety::Unsafe,
            [maximum.origin.property().and_then(|property| cx.settings.replace_value(property, "100"))],
        ));
    }
}
