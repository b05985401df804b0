use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unreachable-mapping",
    severity: Severity::Warning,
    summary: "A mapping can never apply.",
    why: "The first match wins, so nothing after a mapping for every user is reached. In `u:*:queue` the asterisk \
          is an ordinary name.",
    example: Example {
        given: &[],
        bad: &["queue-mappings=u:%user:default,u:ann:etl"],
        good: &["queue-mappings=u:ann:etl,u:%user:default"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    let mappings = &cx.config.placement.mappings;
    // Before 3.4, application mappings are a separate rule, which still sees what the users' rule leaves unplaced.
    let is_apart =
        |mapping: &Mapping| matches!(mapping.subject, Subject::Application(_)) && !config.profile.has_mapping_rules();
    let shadowed = mappings
        .iter()
        .zip(config.placement.shadows())
        .filter_map(|(mapping, first)| Some((first.filter(|_| !is_apart(mapping))?, mapping)));
    for (first, later) in grouped(shadowed) {
        let first = &mappings[first];
        let names = words::list(later.iter().map(|mapping| &mapping.name), "or");
        let finding =
            RULE.finding(format!("no application gets as far as {names}, since {} matches first", first.name));
        let finding = later.iter().fold(finding, |finding, mapping| {
            finding.at_mapping(cx.settings, mapping, "never reached").member(&cx.settings[mapping.property].name)
        });
        found.push(
            finding.label(first.span, "matches first").help("put the narrower mapping first, or delete one of them"),
        );
    }
    for mapping in mappings {
        if matches!(&mapping.subject, Subject::User(name) | Subject::Group(name) | Subject::Application(name) if name.contains('*'))
        {
            let finding = RULE.finding(format!("{} matches nobody, since * is an ordinary name there", mapping.name));
            found.push(
                finding
                    .at_mapping(cx.settings, mapping, "never matches")
                    .help("write u:%user:QUEUE for every user, or give exact names"),
            );
        }
    }
}
