use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "reject-rule-evaded",
    severity: Severity::Warning,
    summary: "Users can evade a `reject` rule by naming a queue.",
    why: "Without `queue-mappings-override.enable`, mapping rules apply only to applications that ask for `default`. A \
          rule that rejects every user then only makes everyone name a queue, so for such a rule the finding is a \
          note.",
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
    let switch = &keys::MAPPINGS_OVERRIDE;
    let is_attempted =
        cx.is_misspelt(&switch.global()) || cx.global(switch).is_some_and(|it| java::boolean(&it.value).is_none());
    let rejecting: Vec<_> = placement
        .mappings
        .iter()
        .filter(|mapping| mapping.action == Action::Reject && !placement.overrides.value && !is_attempted)
        .collect();
    if let Some(first) = rejecting.first() {
        let finding = RULE
            .finding(format!("{} rejects only applications that ask for default, or name no queue", first.name))
            .help(format!(
                "set {} to true, which applies every rule to applications that name a queue too",
                switch.global()
            ));
        let finding = rejecting.iter().fold(finding, |finding, mapping| {
            finding
                .at_mapping(cx.settings, mapping, "evaded by naming a queue")
                .member(&cx.settings[mapping.property].name)
        });
        found.push(finding.note_if(rejecting.iter().all(|mapping| mapping.subject == Subject::AnyUser)));
    }
}
