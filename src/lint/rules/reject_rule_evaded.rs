use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "reject-rule-evaded",
    severity: Severity::Warning,
    summary: "A `reject` rule is evaded by naming a queue.",
    why: "Without `queue-mappings-override.enable`, rules see only applications that ask for `default`. A rule \
          that rejects every user then just demands a queue, and is a note.",
    example: Example {
        given: &[
            "mapping-rule-format=json",
            "mapping-rule-json={\"rules\": [{\"type\": \"user\", \"matches\": \"eve\", \"policy\": \"reject\"}]}",
        ],
        bad: &[],
        good: &["queue-mappings-override.enable=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let placement = &cx.config.placement;
    let rejecting: Vec<_> = placement
        .mappings
        .iter()
        .filter(|mapping| mapping.action == Action::Reject && !placement.overrides.value)
        .collect();
    if let Some(first) = rejecting.first() {
        let finding =
            RULE.finding(format!("{} rejects only applications that name no queue", first.name)).help(format!(
                "set {} to true, and add a \"specified\" rule after it for everyone else",
                keys::MAPPINGS_OVERRIDE.global()
            ));
        let finding = rejecting
            .iter()
            .fold(finding, |finding, mapping| finding.at_mapping(cx.settings, mapping, "evaded by naming a queue"));
        found.push(finding.note_if(rejecting.iter().all(|mapping| mapping.subject == Subject::AnyUser)));
    }
}
