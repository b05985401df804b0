//! How many applications a leaf takes and runs.

use crate::cluster::Size;
use crate::diagnostic::words::percent;
use crate::hadoop::{MEMORY, Partition};
use crate::queues::{ApplicationLimit, Bound, Limits, Load, State};
use crate::render::show::Scale;
use crate::render::show::layout::Page;

const LOADS: [(Load, &str); 2] = [(Load::Idle, "on an idle cluster"), (Load::Busy, "on a busy cluster")];

pub fn masters(page: &mut Page, scale: Scale, limits: Limits, label: &Partition, am: Option<&Size>) {
    let differs = limits.am_base(label, Load::Idle)[MEMORY] > limits.am_base(label, Load::Busy)[MEMORY];
    let loads = if differs { &LOADS[..] } else { &[(Load::Idle, "on an idle or a busy cluster")] };
    let up = if scale.has_nodes { ", rounded up" } else { "" };
    let share = percent(limits.am_percent(label));
    for (&(load, when), name) in loads.iter().zip(["AM limit", ""]) {
        let [base, limit] =
            [limits.am_base(label, load), limits.am_limit(label, load)].map(|amounts| scale.inline(&amounts));
        page.fact(name, &format!("{share} × {base}{up} = {limit} {when}"));
    }
    let guarantee = scale.inline(&scale.sizing.part(limits.queue, label).guaranteed);
    let factor = if limits.has_no_user_factor() {
        String::new()
    } else {
        format!(" × factor {}", limits.leaf.user_factor.value)
    };
    let own = scale.inline(&limits.user_am_limit(label, Load::Idle, 1));
    let when =
        if own == scale.inline(&limits.user_am_limit(label, Load::Busy, 1)) { "" } else { " on an idle cluster" };
    page.fact("one user's AMs", &format!("{share} × {guarantee}{factor}{up}, within the AM limit = {own}{when}"));
    if !scale.has_nodes {
        return page.fact("at once", "depends on the nodes");
    }
    let granted = match page.shown.granted(limits, am) {
        Ok(granted) => granted,
        Err(why) => return page.fact("at once", &format!("none: {why}")),
    };
    let which = match am {
        None => " (the smallest; choose with --am)",
        Some(asked) if granted[MEMORY] != asked.memory => " (the request, rounded up)",
        Some(_) => "",
    };
    page.fact("at once", &format!("with AMs of {}{which}:", scale.inline(&granted)));
    for &(load, when) in loads {
        let [all, one] = [false, true].map(|one_user| limits.at_once(label, load, &granted, one_user));

        page.fact("", &format!("{} {when} ({}); {} for one user ({})", all.0, bound(all.1), one.0, bound(one.1)));
    }
}

pub fn bound(bound: Bound) -> String {
    match bound {
        Bound::AmLimit => "AM limit".to_owned(),
        Bound::UserAmLimit => "user's AM limit".to_owned(),
        Bound::QueueMaximum => "queue's maximum".to_owned(),
        Bound::Applications => "application limit".to_owned(),
        Bound::ParallelApps(queue) => format!("max-parallel-apps of {}", queue.path),
        Bound::Tenant(queue) => format!("the tenant's limits of {}", queue.path),
        Bound::UserParallelApps => "user.max-parallel-apps".to_owned(),
    }
}

pub fn limits(page: &mut Page, scale: Scale, limits: Limits) {
    let config = scale.config;
    let leaf = limits.leaf;
    match limits.application_limit() {
        _ if limits.queue.state.value == State::Stopped => page.fact("accepted", "none, while the queue is stopped"),
        _ if !limits.enforces_applications() => {
            page.fact("accepted", "any number: a managed parent's leaves are held to no limit");
        }
        ApplicationLimit::Scaled(all, _) if scale.lacks_nodes_for(limits.queue) => {
            page.fact("accepted", &format!("{all} × its share of the cluster"));
        }
        limit => {
            let all = limits.applications();
            let each = limits.applications_per_user();
            let working = if let ApplicationLimit::Scaled(base, share) = limit {
                format!("{base} × {} = ", percent(share))
            } else {
                String::new()
            };
            let effect = |limit| if limit > 0 { "" } else { ", so every submission is rejected" };
            page.fact("accepted", &format!("{working}{all} running or waiting{}", effect(all)));
            let working = if limits.has_no_user_factor() {
                String::new()
            } else {
                format!(
                    "{all} × {}% × factor {}, within the queue's = ",
                    leaf.user_percent.value, leaf.user_factor.value
                )
            };
            page.fact("for each user", &format!("{working}{each}{}", effect(each)));
        }
    }
    let cluster = &config.cluster;
    let everyone = Some(("each user", &cluster.parallel_apps_per_user)).filter(|(_, most)| !most.origin.is_default());
    for (user, most) in
        everyone.into_iter().chain(cluster.parallel_apps_by_user.iter().map(|(user, most)| (user.as_str(), most)))
    {
        page.fact("", &format!("{user} may run {} over all queues ({})", most.value, page.shown.origin(most.origin)));
    }
    let largest = page.shown.largest_container(limits.queue);
    let cap = if largest == limits.queue.largest_container() { "" } else { ", capped at the largest node" };
    let step = scale.exact().inline(&cluster.minimum_allocation);
    page.fact(
        "containers",
        &format!(
            "requests up to {}{cap}; sizes and limits round up to steps of {step}",
            page.shown.largest_in_words(limits.queue)
        ),
    );
}
