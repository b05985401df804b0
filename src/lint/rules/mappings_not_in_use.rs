use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "mappings-not-in-use",
    severity: Severity::Warning,
    summary: "Mappings are written, but the switch that selects them is not set.",
    why: "JSON rules apply only if `mapping-rule-format` is `json`, and Hadoop then ignores the legacy mappings. \
          Before 3.4, mappings by application name apply only if `app-name` is in \
          `yarn.scheduler.queue-placement-rules`.",
    example: Example {
        given: &[
            "mapping-rule-json={\"rules\": [{\"type\": \"user\", \"matches\": \"ann\", \"policy\": \"custom\", \"customPlacement\": \"root.etl\"}]}",
        ],
        bad: &[],
        good: &["mapping-rule-format=json"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let profile = cx.config.profile;
    let format = keys::MAPPING_FORMAT.global();
    let is_json =
        profile.has_mapping_rules() && cx.global(&keys::MAPPING_FORMAT).is_some_and(|format| format.value == "json");
    let has_inline = cx.global(&keys::MAPPING_JSON).is_some();
    for key in [&keys::MAPPINGS, &keys::APPLICATION_MAPPINGS, &keys::MAPPING_JSON, &keys::MAPPING_FILE]
        .into_iter()
        .filter(|key| profile.has_key(key))
    {
        let Some(set) = cx.global(key).filter(|set| !set.value.is_empty()) else { continue };
        let is_of_json = key.name.contains("json");
        let (why, help) = match (is_of_json, is_json) {
            _ if cx.config.placement.mappings.iter().any(|mapping| Some(mapping.property) == set.origin.property()) => {
                continue;
            }
            (true, false) => ("the format is legacy", format!("set {format} to json")),
            (false, true) => ("the format is json", "move them into the JSON rules, or delete them".to_owned()),
            (true, true) if has_inline && key.name == keys::MAPPING_FILE.name => {
                ("the inline rules come first", "keep the rules in one place".to_owned())
            }
            (true, true) => ("it has no rule under \"rules\"", "write {\"rules\": [ … ]}".to_owned()),
            (false, false) => {
                let rule = if key.name == keys::MAPPINGS.name { "user-group" } else { "app-name" };
                ("its placement rule is off", format!("add {rule} to {}", keys::PLACEMENT_RULES.name))
            }
        };
        found.push(
            RULE.finding(format!("Hadoop ignores {}, since {why}", key.name))
                .at(cx.settings, set.origin, "has no effect")
                .help(help),
        );
    }
}
