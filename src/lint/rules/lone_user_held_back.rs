use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "lone-user-held-back",
    severity: Severity::Note,
    summary: "The default `user-limit-factor` keeps a lone user from the queue's maximum.",
    why: "By default, one user gets no more than the queue's guarantee, however idle the cluster is. If the file sets \
          a factor, that is taken to be intended.",
    example: Example { given: &[], bad: &[], good: &["user-limit-factor=-1"] },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let held = cx.leaves().filter_map(|queue| {
        let limits = Limits::of(cx.config, cx.shares_of(queue)?, queue).filter(|limits| !limits.rejects_all())?;
        let part = limits.sizing.part(queue, Partition::DEFAULT);
        let factor = limits.leaf.user_factor;
        let needed = part.absolute_maximum.min(1.0) / part.absolute_capacity;
        let is_held = limits.has_user_cap(Partition::DEFAULT) && needed.is_finite() && factor.value < needed * 0.99;
        (is_held && factor.origin.is_default()).then_some((limits, needed))
    });
    let all = Vec::from_iter(held);
    let Some(&(limits, needed)) = all.first() else { return };
    let part = limits.sizing.part(limits.queue, Partition::DEFAULT);
    let others = match all.len() - 1 {
        0 => String::new(),
        more => format!("; the same holds in {}", words::count(more, "other queue")),
    };
    let message = format!(
        "one user alone gets {} of the cluster in {}, though its maximum is {}{others}",
        percent(part.absolute_capacity * limits.leaf.user_factor.value),
        limits.queue.path,
        percent(part.absolute_maximum)
    );
    let finding = RULE.finding(message).queue(&limits.queue.path);
    let factor = decimal((f64::from(needed) * 10.0 - 1e-3).ceil() / 10.0, 1);
    found.push(
        finding
            .at_listing(cx.settings, cx.config, limits.queue, "has the default factor of 1")
            .help(format!("set user-limit-factor to {factor} to let one user reach it")),
    );
}
