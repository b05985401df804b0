use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "ambiguous-queue-name",
    severity: Severity::Warning,
    summary: "A leaf shares its short name with another queue.",
    why: "A submission to that short name is rejected, so users must give the full path. If several names repeat, the \
          tree is taken to be built that way on purpose, and there is only one note.",
    example: Example {
        given: &["root.etl.daily.capacity=50"],
        bad: &["root.etl.queues=daily,default", "root.etl.default.capacity=50"],
        good: &["root.etl.queues=daily,other", "root.etl.other.capacity=50"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    let mut paths = BTreeSet::new();
    let distinct = config
        .queues
        .iter()
        .skip(1)
        .filter(|queue| config.has_ambiguous_short_name(queue) && paths.insert(&queue.path));
    let mut clashes = grouped(distinct.map(|queue| (&queue.name, queue)));
    // Before 3.3 the last queue of a name hides the others, which does no harm when that is the leaf.
    let is_hit = |queue: &&Queue| queue.is_leaf() && (config.profile.has_full_paths() || config.is_hidden(queue));
    clashes.retain(|(_, queues)| queues.len() > 1 && queues.iter().any(is_hit));
    let is_pattern =
        config.profile.has_full_paths() && (clashes.len() > 1 || clashes.iter().any(|(_, queues)| queues.len() > 2));
    // From 3.4 a mapping places those that ask for default before the name is looked up.
    let is_mapped = config.profile.has_mapping_rules() && config.placement.covers_every_user();
    let (usual, grave): (Vec<_>, Vec<_>) =
        clashes.iter().partition(|(name, _)| if *name == "default" { is_mapped } else { is_pattern });
    for (name, queues) in grave {
        let all = words::list(queues.iter().map(|queue| &queue.path), "or");
        let who = if *name == "default" { "that names default, or no queue,".to_owned() } else { format!("to {name}") };
        let help = if config.profile.has_full_paths() {
            "rename one of them, or have everyone submit by full path"
        } else {
            "rename one of them"
        };
        let finding = RULE
            .finding(format!("a submission {who} is rejected, since it could mean {all}"))
            .help(help)
            .queue(&queues[queues.len() - 1].path);
        found.push(
            queues
                .iter()
                .rev()
                .fold(finding, |finding, queue| finding.at_listing(cx.settings, config, queue, &queue.path)),
        );
    }
    if let Some((_, queues)) = usual.first() {
        let names = words::list(usual.iter().map(|(name, _)| name), "and");
        let finding = RULE
            .finding(format!("several queues are called {names}, so only their full paths work"))
            .help("have everyone submit by full path");
        found.push(finding.at_listing(cx.settings, config, queues[0], &queues[0].path).note_if(true));
    }
}
