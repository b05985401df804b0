use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-mapping-field",
    severity: Severity::Warning,
    summary: "A JSON mapping rule has a field that Hadoop does not know.",
    why: "Hadoop ignores the field, so a misspelt `parentQueue` or `fallbackResult` changes where applications go. If \
          the field resembles no known one, the finding is a note.",
    example: Example {
        given: &["mapping-rule-format=json"],
        bad: &[
            "mapping-rule-json={\"rules\": [{\"type\": \"user\", \"matches\": \"*\", \"policy\": \"user\", \"fallbackresult\": \"reject\"}]}",
        ],
        good: &[
            "mapping-rule-json={\"rules\": [{\"type\": \"user\", \"matches\": \"*\", \"policy\": \"user\", \"fallbackResult\": \"reject\"}]}",
            "queue-mappings-override.enable=true",
        ],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for mapping in &cx.config.placement.mappings {
        for field in &mapping.unknown_fields {
            let starts_alike =
                || placement::FIELDS.into_iter().find(|known| field.len() > 3 && known.starts_with(field.as_str()));
            let meant = words::closest(field, placement::FIELDS).or_else(starts_alike);
            let mut finding = RULE
                .finding(format!("Hadoop passes over the field {} of {}", quoted(field), mapping.name))
                .at_mapping(cx.settings, mapping, "has no effect")
                .help(meant.map_or(format!("the fields are {}", words::list(placement::FIELDS, "and")), |meant| {
                    format!("did you mean \"{meant}\"?")
                }));
            finding.labels[0].span = cx.settings.sources.narrow(mapping.span, field);
            found.push(finding.note_if(meant.is_none()));
        }
    }
}
