use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "room-for-one-am",
    severity: Severity::Warning,
    summary: "A leaf has room for only one AM, even on an idle cluster.",
    why: "A second application then waits in ACCEPTED while the cluster stands empty. The AM is taken to have \
          MapReduce's default size, 1536 MB; Spark's in cluster mode is about the same. Room for only one for each \
          user is a note.",
    example: Example { given: &["nodes 2x8g:8"], bad: &[], good: &["maximum-am-resource-percent=0.5"] },
    needs: Needs::Nodes,
    check,
};

const USUAL_AM_MB: i64 = 1536;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let cluster = &cx.config.cluster;
    let mut asked = cluster.types.zero();
    (asked[MEMORY], asked[VCORES]) = (USUAL_AM_MB, 1);
    let tight = cx.sized_leaves().filter_map(|(limits, share)| {
        let label = share.label.as_str();
        let am = limits
            .granted(&asked, &limits.queue.largest_container())
            .unwrap_or_else(|_| cluster.minimum_allocation.clone());
        let runs_here = limits.queue.default_label.as_ref().map_or("", |default| &default.value) == label;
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
        let (base, limit) = (limits.am_base(&share.label, Load::Idle), limits.am_limit(&share.label, Load::Idle));
        let paths = words::list(all.iter().map(|(limits, ..)| &limits.queue.path), "and");
        let [base_text, limit_text, am_text] = [&base, &limit, am].map(|amounts| words::memory(amounts[MEMORY]));
        let for_two = |(limits, share, am): &(Limits, &Share, Resources)| {
            let base = limits.am_base(&share.label, Load::Idle);
            (0..cx.config.calculator().counted(am))
                .map(|resource| 2.0 * am[resource] as f64 / base[resource].max(1) as f64)
                .fold(0.0, f64::max)
        };
        let help = match (all.iter().map(for_two).fold(0.0, f64::max) * 100.0).ceil() / 100.0 {
            needed if needed < 1.0 => format!(
                "raise maximum-am-resource-percent to {needed} or more for two users at once, and further for two of one user"
            ),
            _ => "raise the queue's maximum, or use smaller AMs".to_owned(),
        };
        let message = format!(
            "only one application runs at a time in {paths}: AMs may hold {limit_text} ({} of {base_text}), and a usual one takes {am_text}",
            percent(share.am_percent.value)
        );
        let (message, help) = match is_tight {
            true => (message, help),
            false => {
                let own = words::memory(limits.user_am_limit(&share.label, Load::Idle, 1)[MEMORY]);
                (
                    format!(
                        "each user runs only one application at a time in {paths}: a user's AMs may hold {own}, and a usual one takes {am_text}"
                    ),
                    "raise maximum-am-resource-percent or user-limit-factor".to_owned(),
                )
            }
        };
        let finding = RULE
            .finding(message)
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
