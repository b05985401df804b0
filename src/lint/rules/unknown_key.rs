use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-key",
    severity: Severity::Warning,
    summary: "A key or its prefix is misspelt, or names no setting of a queue.",
    why: "Hadoop passes over a key that it does not know, so the setting has no effect.",
    example: Example { given: &[], bad: &["root.etl.maximum_capacity=80"], good: &["root.etl.maximum-capacity=80"] },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let misspelt = cx.written.iter().filter(|written| written.is_set()).filter_map(|written| {
        let meant = written.suggestion.as_deref()?;
        Some((slip(&written.property.name, meant), (written, meant)))
    });
    for (_, keys) in grouped(misspelt) {
        let (first, meant) = keys[0];
        let more = if keys.len() > 1 {
            format!(", or {} with the same slip", words::count(keys.len() - 1, "more key"))
        } else {
            String::new()
        };
        let is_free = |meant: &str| cx.settings.find(View::Scheduler, meant).is_none();
        // A pasted dash or no-break space would look just like the right key.
        let name = &first.property.name;
        let name = if meant.is_ascii() && !name.is_ascii() { &name.escape_default().to_string() } else { name };
        let mut finding = RULE
            .finding(format!("Hadoop does not read {name}{more}"))
            .help(if is_free(meant) {
                format!("did you mean {meant}?")
            } else {
                format!("delete it, or move its value to {meant}, which is set too")
            })
            .fix(
                Safety::Unsafe,
                keys.iter().map(|&(written, meant)| {
                    cx.settings
                        .rename(written.property, meant)
                        .filter(|_| is_free(meant) && cx.misspelt.get(meant) == Some(&1))
                        .filter(|_| {
                            cx.config
                                .owner(meant)
                                .is_none_or(|it| queues::spells_queue(&written.property.name, meant, &it.path))
                        })
                }),
            );
        finding.queue = cx.config.owner(meant).map(|queue| queue.path.clone());
        found.push(
            keys.iter()
                .fold(finding, |finding, (written, _)| finding.at_name(cx.settings, written.id, "has no effect")),
        );
    }
    let strange =
        cx.written.iter().filter(|it| it.is_set() && it.suggestion.is_none() && matches!(it.meaning, Meaning::Unknown));
    let settings = strange.filter_map(|written| {
        let queue = cx.config.owner(&written.property.name)?;
        Some((cx.name(written.id)[queue.path.len()..].trim_start_matches('.'), (written.id, queue)))
    });
    for (setting, keys) in grouped(settings) {
        let wider = keys::ALL
            .iter()
            .find(|key| key.name == setting || key.name.strip_prefix("yarn.scheduler.") == Some(setting));
        let help = wider.map_or("delete it, or correct its name".to_owned(), |key| {
            format!("it can be set only for the whole cluster, as {}", key.global())
        });
        let finding = RULE.finding(format!("queues have no setting {setting}")).help(help).queue(&keys[0].1.path);
        found.push(keys.iter().fold(finding, |finding, &(key, _)| finding.at_name(cx.settings, key, "has no effect")));
    }
}

/// The two names without the parts that they begin and end in alike, so that one slip in many keys is one mistake.
fn slip<'a>(mut name: &'a str, mut meant: &'a str) -> (&'a str, &'a str) {
    while let (Some(a), Some(b)) = (name.rsplit_once('.'), meant.rsplit_once('.'))
        && a.1 == b.1
    {
        name = a.0;
        meant = b.0;
    }
    while let (Some(a), Some(b)) = (name.split_once('.'), meant.split_once('.'))
        && a.0 == b.0
    {
        name = a.1;
        meant = b.1;
    }
    (name, meant)
}
