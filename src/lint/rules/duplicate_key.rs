use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Warning,
    summary: "A key is set twice, with different values.",
    why: "The last value wins, so an edit to the other one has no effect. In XML, an empty last value is dropped, and \
          does not clear the earlier one. If both values are the same, the finding is a note.",
    example: Example {
        given: &["root.etl.maximum-capacity=80"],
        bad: &["<property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>90</value></property>"],
        good: &[],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    if cx.settings.in_effect().len() == cx.written.len() {
        return;
    }
    let winners: BTreeSet<_> = cx.settings.in_effect().collect();
    let lost = cx.written.iter().filter(|it| !winners.contains(&it.id));
    let lost: BTreeSet<&String> = lost.map(|it| &it.property.name).collect();
    let in_files = cx
        .written
        .iter()
        .filter(|it| matches!(it.property.layer, Layer::Site | Layer::Scheduler) && lost.contains(&it.property.name));
    // A site key in the scheduler's file is in the wrong file, and no duplicate.
    let keyed = in_files.filter_map(|written| {
        let key = written.key()?;
        Some((
            (&written.property.name, Some(written.property.layer).filter(|_| key.scope == Scope::Site)),
            (written, key),
        ))
    });
    for (_, all) in grouped(keyed).into_iter().filter(|(_, all)| all.len() > 1) {
        let Some(&(winner, key)) = all.iter().rfind(|(written, _)| written.is_set()) else { continue };
        if all.iter().any(|(written, _)| written.property.is_final && written.id != winner.id) {
            continue;
        }
        let value = cx.text(winner.id);
        let losers: Vec<_> = all
            .iter()
            .map(|&(written, _)| written)
            .filter(|it| it.id != winner.id && (it.is_set() || it.id > winner.id))
            .collect();
        if losers.is_empty() {
            continue;
        }
        let is_same = losers.iter().all(|loser| key.means_the_same(&cx.text(loser.id), &value));
        let finding = RULE
            .finding(format!(
                "{} is set {} times, and only {} counts",
                cx.name(winner.id),
                losers.len() + 1,
                quoted(&value)
            ))
            .help("keep the value that is meant, and delete the others")
            .fix(Safety::Safe, losers.iter().map(|loser| cx.settings.delete_property(loser.property)));
        let finding = losers.iter().fold(finding, |finding, loser| {
            finding.at(
                cx.settings,
                Origin::Set(loser.id),
                if loser.is_set() { "overridden" } else { "empty, so dropped" },
            )
        });
        found.push(finding.at(cx.settings, Origin::Set(winner.id), "in effect").note_if(is_same));
    }
}
