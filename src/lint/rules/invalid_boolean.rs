use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-boolean",
    severity: Severity::Warning,
    summary: "A switch is neither `true` nor `false`.",
    why: "Hadoop silently treats `yes`, `1` or any other word as if the key were not set. If that happens to give what \
          the word means, the finding is a note.",
    example: Example {
        given: &[],
        bad: &["queue-mappings-override.enable=yes"],
        good: &["queue-mappings-override.enable=true"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for written in cx.written.iter().filter(|written| written.is_set()) {
        let Some(key) = written.key().filter(|key| key.kind == hadoop::ValueKind::Boolean) else { continue };
        let text = cx.text(written.id);
        if java::boolean(&text).is_some() || text.trim().is_empty() || text.contains("${") {
            continue;
        }
        let word = text.trim().trim_matches(['"', '\'']).to_lowercase();
        let meant = match word.as_str() {
            "yes" | "y" | "on" | "1" | "enable" | "enabled" => Some("true"),
            "no" | "n" | "off" | "0" | "disable" | "disabled" => Some("false"),
            _ => words::closest(&word, ["true", "false"]),
        };
        let is_own_default = key.inherit == Inherit::No && key.name != keys::ASYNC.name;
        let effect = key.default.filter(|_| is_own_default).unwrap_or("not set");
        let finding = RULE
            .finding(format!("{} is {}, which Hadoop takes as {effect}", cx.name(written.id), quoted(&text)))
            .at(cx.settings, Origin::Set(written.id), "neither true nor false")
            .help(format!("write {}", meant.unwrap_or("true or false")));
        let safety = if meant == Some(effect) { Safety::Safe } else { Safety::Unsafe };
        found.push(
            finding
                .note_if(safety == Safety::Safe)
                .fix(safety, [meant.and_then(|meant| cx.settings.replace_value(written.id, meant))]),
        );
    }
}
