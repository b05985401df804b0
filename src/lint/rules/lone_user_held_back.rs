use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "lone-user-held-back",
    severity: Severity::Note,
    summary: "`user-limit-factor` keeps a lone user from the queue's maximum.",
    why: "By default one user gets no more than the guarantee, however idle the cluster is.",
    example: Example { given: &[], bad: &[], good: &["user-limit-factor=-1"] },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let held = cx.leaves().filter_map(|queue| {
        let limits = Limits::of(cx.config, cx.shares_of(queue)?, queue).filter(|limits| !limits.rejects_all())?;
        let part = limits.sizing.part(queue, "");
        let needed = part.absolute_maximum.min(1.0) / part.absolute_capacity;
        let is_held = limits.has_user_cap("") && needed.is_finite() && limits.leaf.user_factor.value < needed * 0.99;
        is_held.then_some((limits.leaf.user_factor.origin.property(), (limits, needed)))
    });
    for (_, all) in grouped(held) {
        let (limits, needed) = all[0];
        let (part, factor) = (limits.sizing.part(limits.queue, ""), limits.leaf.user_factor);
        let others = if all.len() > 1 {
            format!("; the same holds in {}", words::count(all.len() - 1, "other queue"))
        } else {
            String::new()
        };
        let message = format!(
            "one user alone gets {} of the cluster in {}, though its maximum is {}{others}",
            percent(part.absolute_capacity * factor.value),
            limits.queue.path,
            percent(part.absolute_maximum)
        );
        let finding = RULE.finding(message).at(cx.settings, factor.origin, "factor").queue(&limits.queue.path);
        let finding = if factor.origin.is_default() {
            finding.at_listing(cx.settings, cx.config, limits.queue, "has the default factor of 1")
        } else {
            finding
        };
        found.push(finding.help(format!(
            "set user-limit-factor to {} to let one user reach it",
            decimal((f64::from(needed) * 10.0 - 1e-3).ceil() / 10.0, 1)
        )));
    }
}
