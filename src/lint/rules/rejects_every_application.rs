use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "rejects-every-application",
    severity: Severity::Warning,
    summary: "A running leaf's application limit, or its limit for each user, comes to 0.",
    why: "The limit is `maximum-applications` times the queue's share of the cluster, rounded down, so a queue with a \
          zero or tiny capacity rejects every submission. If the queue sets its own limit to 0, that is taken to be \
          intended. The finding is a note for `default`, and for a queue whose maximum is 0 too.",
    example: Example {
        given: &["root.default.capacity=100", "root.etl.capacity=0"],
        bad: &[],
        good: &["root.etl.maximum-applications=100"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    // A unit or a vector that comes to nothing, and a user limit out of range, have rules of their own.
    let is_misread = |queue: &Queue| {
        queue
            .shares
            .iter()
            .any(|share| share.capacity.in_brackets && share.capacity.resources.is_none() && config.cluster.legacy_mode)
    };
    let shut = cx.running_leaves().filter_map(|queue| {
        let limits = Limits::of(config, cx.shares_of(queue)?, queue)
            .filter(|limits| is_shut(limits) && !config.lineage(queue).any(is_misread))?;
        let is_zero =
            |queue: &&Queue| !queue.shares.iter().any(|share| share.label.is_default() && share.capacity.is_some());
        // A limit under 100 for the whole cluster is the mistake, not each capacity.
        let all = config.cluster.applications.value;
        let cause = if all <= 0 || all < 100 && !config.lineage(queue).any(|it| is_zero(&it)) {
            config.root()
        } else {
            config.lineage(queue).filter(is_zero).last().unwrap_or(queue)
        };
        Some((cause.id, limits))
    });
    for (cause, all) in grouped(shut) {
        let cause = &config[cause];
        let limits = all[0];
        let paths = words::list(all.iter().map(|limits| &limits.queue.path), "and");
        let finding = finding(
            cx,
            &paths,
            limits,
            cause.share(Partition::DEFAULT).map_or(Origin::Default, |share| share.capacity.origin),
        )
        .queue(&cause.path);
        let finding = if finding.labels.is_empty() {
            finding.at_listing(cx.settings, config, cause, "has no capacity")
        } else {
            finding
        };
        found.push(finding.note_if(
            cause.name == "default" && limits.applications() == 0 && !limits.queue.shares[0].capacity.is_some()
                || all.iter().all(|limits| cx.is_closed(limits.queue)),
        ));
    }
    for new in cx
        .new_leaves
        .iter()
        .filter(|new| new.parent.kind.value == QueueKind::Managed && new.parent.template_shares.len() == 1)
    {
        if let Some(limits) = new.limits().filter(|limits| !limits.queue.needs_node_sizes && is_shut(limits)) {
            let parent = new.parent;
            let leaf = limits.queue;
            let finding = finding(cx, &leaf.path, limits, leaf.shares[0].capacity.origin).at(
                cx.settings,
                parent.kind.origin,
                "creates leaves",
            );
            found.push(
                finding
                    .help(format!("give {}.leaf-queue-template.capacity a percentage above 0", parent.path))
                    .queue(&parent.path),
            );
        }
    }
}

fn is_shut(limits: &Limits) -> bool {
    let leaf = limits.leaf;
    let are_users_sound =
        (leaf.user_factor.value > 0.0 || limits.has_no_user_factor()) && leaf.user_percent.value >= 1.0;
    limits.enforces_applications()
        && leaf.applications.value != 0
        && (limits.applications() <= 0 || are_users_sound && limits.applications_per_user() <= 0)
}

fn finding(cx: &Context, paths: &str, limits: Limits, capacity: Origin) -> Finding {
    let all = limits.applications();
    let leaf = limits.leaf;
    let working = match limits.application_limit() {
        _ if all > 0 => {
            format!("each user's limit is {all} × {}% × factor {}", leaf.user_percent.value, leaf.user_factor.value)
        }
        ApplicationLimit::Scaled(base, share) => format!("the application limit is {base} × {}", percent(share)),
        ApplicationLimit::Fixed(limit) => format!("the application limit is {limit}"),
    };
    let finding = RULE
        .finding(format!("every submission to {paths} is rejected: {working}, which truncates to 0"))
        .at(cx.settings, capacity, "capacity")
        .at(cx.settings, leaf.applications.origin, "the queue's limit")
        .at(
            cx.settings,
            if limits.queue.shares[0].capacity.is_some() {
                cx.config.cluster.applications.origin
            } else {
                Origin::Default
            },
            "the cluster's limit",
        );
    finding.help(
        "set maximum-applications on the leaf, or raise its capacity; to close it on purpose, set its state to STOPPED",
    )
}
