//! What each user of a leaf can get.

use crate::diagnostic::words::decimal;
use crate::hadoop::Partition;
use crate::queues::{Limits, Load};
use crate::render::show::layout::Page;
use crate::render::show::{MOST_USERS, Scale};

pub fn limits(page: &mut Page, scale: Scale, limits: Limits, label: &Partition) {
    let percent = limits.leaf.user_percent.value;
    let factor = limits.leaf.user_factor.value;
    let up = if scale.has_nodes { "; rounded up" } else { "" };
    let cap = match limits.user_cap(label) {
        Some(cap) => format!("factor {factor} × {} = {}", scale.inline(&limits.user_base(label)), scale.inline(&cap)),
        None => "the queue's maximum".to_owned(),
    };
    page.fact(
        "user limit",
        &format!(
            "an equal share of what the queue holds, but no less than {percent}% of it, and no more than {cap}{up}"
        ),
    );
    // One row past the last change shows that the share has stopped falling.
    let last = limits.users_at_least_share(MOST_USERS).map(|users| users + 1);
    let rows = (1..=last.unwrap_or(MOST_USERS)).map(|users| {
        let more = if Some(users) == last { " or more" } else { "" };
        let [busy, idle] = [Load::Busy, Load::Idle].map(|load| scale.inline(&limits.user_most(label, load, users)));
        let share =
            decimal(f64::from(limits.user_share(users)) * 100.0, if limits.user_share(users) < 0.1 { 1 } else { 0 });
        vec![String::new(), format!("{users}{more}"), format!("{share}%"), busy, idle]
    });
    let head = ["", "active users", "share", "busy cluster", "idle cluster"].map(String::from).to_vec();
    page.table([head].into_iter().chain(rows).collect::<Vec<_>>());
    page.fact("", "a user at the limit still gets one more container");
    for (user, weight) in limits.queue.user_weights.iter().filter(|(_, weight)| weight.value != 1.0) {
        page.fact("", &format!("{user}'s limit is {} times that of the others", weight.value));
    }
}
