use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "room-for-one-am",
    severity: Severity::Warning,
    summary: "A leaf has room for only one AM, even on an idle cluster.",
    why: "A second application then waits in ACCEPTED while the cluster stands empty. The rule assumes MapReduce's \
          default AM size of 1536 MB, and Spark's AM in cluster mode is about as large. If the queue has room for \
          several AMs, but each user for only one, the finding is a note.",
    example: Example { given: &["nodes 2x8g:8"], bad: &[], good: &["maximum-am-resource-percent=0.5"] },
    needs: Needs::Nodes,
    check,
};

const USUAL_AM_MB: i64 = 1536;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let cluster = &cx.config.cluster;
    let mut asked = cluster.types.zero();
    asked[MEMORY] = USUAL_AM_MB;
    asked[VCORES] = 1;
    let tight = cx.sized_leaves().filter_map(|(limits, share)| {
        let label = &*share.label;
        let am = cluster
            .granted(&asked, &limits.queue.largest_container())
            .unwrap_or_else(|_| cluster.minimum_allocation.clone());
        let runs_here = limits.queue.home_partition() == label;
        // A guarantee below one container, and a percent of 0, have rules of their own.
        let is_sound = share.am_percent.value > 0.0
            && cx
                .config
                .calculator()
                .fits(&cluster.minimum_allocation, &limits.sizing.part(limits.queue, label).guaranteed);
        let is_tight = matches!(limits.at_once(label, Load::Idle, &am, false), (1, Bound::AmLimit));
        let is_tight_for_one = matches!(limits.at_once(label, Load::Idle, &am, true), (1, Bound::UserAmLimit));
        (runs_here && is_sound && (is_tight || is_tight_for_one))
            .then_some(((share.am_percent.origin.property(), is_tight), (limits, share, am)))
    });
    for ((property, is_tight), all) in grouped(tight) {
        let (limits, share, am) = &all[0];
        let paths = words::list(all.iter().map(|(limits, ..)| &limits.queue.path), "and");
        let memory = |amounts: &Resources| words::memory(amounts[MEMORY]);
        let (room, help) = if is_tight {
            let [limit, base] = [limits.am_limit(&share.label, Load::Idle), limits.am_base(&share.label, Load::Idle)]
                .each_ref()
                .map(memory);
            let fraction = percent(share.am_percent.value);
            (
                format!("only one application runs at a time in {paths}: AMs may hold {limit} ({fraction} of {base})"),
                help_for_two(&all),
            )
        } else {
            let own = memory(&limits.user_am_limit(&share.label, Load::Idle, 1));
            (
                format!("each user runs only one application at a time in {paths}: a user's AMs may hold {own}"),
                "raise maximum-am-resource-percent or user-limit-factor".to_owned(),
            )
        };
        let finding = RULE
            .finding(format!("{room}, and a usual one takes {}", memory(am)))
            .note_if(!is_tight)
            .at(cx.settings, share.am_percent.origin, "AM percent")
            .help(help)
            .queue(&limits.queue.path);
        found.push(if property.is_none() {
            finding.at_listing(cx.settings, cx.config, limits.queue, "has the default AM percent")
        } else {
            finding
        });
    }
}

fn help_for_two(all: &[(Limits, &Share, Resources)]) -> String {
    let for_two = |(limits, share, am): &(Limits, &Share, Resources)| {
        let base = limits.am_base(&share.label, Load::Idle);
        (0..limits.config.calculator().counted(am))
            .map(|resource| 2.0 * am[resource] as f64 / base[resource].max(1) as f64)
            .fold(0.0, f64::max)
    };
    match (all.iter().map(for_two).fold(0.0, f64::max) * 100.0).ceil() / 100.0 {
        needed if needed < 1.0 => format!(
            "raise maximum-am-resource-percent to {needed} or more for two users at once, and further for two of one user"
        ),
        _ => "raise the queue's maximum, or use smaller AMs".to_owned(),
    }
}
