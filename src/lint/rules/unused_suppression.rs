use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Warning,
    summary: "A `capsched: ignore` comment suppresses nothing, or cannot be read.",
    why: "Left in place, it would hide the next mistake there.",
    example: Example {
        given: &["<!-- capsched: ignore[maximum-above-100] agreed with ops -->"],
        bad: &["<property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>100</value></property>"],
        good: &[
            "<property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>150</value></property>",
        ],
    },
    needs: Needs::Queues,
    check,
};

/// Whether a comment is used is known only once every other rule has run, so suppression itself calls the two below.
fn check(_: &Context, _: &mut Vec<Finding>) {}

pub fn unreadable(comment: Span) -> Finding {
    RULE.finding("this capsched comment cannot be read")
        .label(comment, "suppresses nothing")
        .help("write <!-- capsched: ignore[RULE] reason -->")
}

pub fn unused(comment: Span, name: &str) -> Finding {
    let is_rule = super::has(name);
    let (message, help) = match words::closest(name, crate::lint::names::all()) {
        _ if is_rule => (
            format!("there is no {name} finding here to ignore"),
            "delete it, or move it to just above the property".to_owned(),
        ),
        Some(refusal) if refusal == name => {
            (format!("{name} is a refusal of Hadoop's, which cannot be ignored"), "delete the comment".to_owned())
        }
        Some(closest) => (format!("there is no rule {name}"), format!("did you mean {closest}?")),
        None => (format!("there is no rule {name}"), "`capsched rules` lists them".to_owned()),
    };

    RULE.finding(message).label(comment, "suppresses nothing").help(help)
}
