//! Reads and follows the queue mappings. `legacy` and `json` read the two formats. `targets` knows where each mapping
//! can lead, and `place` where one submission goes.

mod json;
mod legacy;
mod place;
mod place_by_name;
mod submission;
mod targets;

use std::collections::HashMap;

pub use json::{FIELDS, POLICIES, list as json_rules};
pub use submission::{Applicant, Misplaced, Placed, queue_name};
pub use targets::Fault;

pub use super::mapping::{Action, Fallback, Mapping, Placement, Subject};
use super::reader::{At, SettingsReader};
use crate::diagnostic::Refusal;
use crate::diagnostic::words::{self, quoted};
use crate::hadoop::{classes, java, keys};

impl Placement {
    /// The default queue, unless a rule changes it for some users only.
    fn default_for_all(&self) -> &str {
        let mut set = self.mappings.iter().filter_map(|mapping| match (&mapping.subject, &mapping.action) {
            (Subject::AnyUser, Action::SetDefault(queue)) => Some(queue.as_str()),
            _ => None,
        });
        set.next_back().unwrap_or("root.default")
    }

    pub fn turns_on_groups(&self) -> bool {
        self.mappings.iter().any(Mapping::turns_on_groups)
    }

    /// Some mapping goes by an application's name.
    pub fn turns_on_names(&self) -> bool {
        self.mappings.iter().any(|mapping| {
            matches!(mapping.subject, Subject::Application(_))
                || matches!(&mapping.action, Action::Place { target, .. } if target.contains("%application"))
        })
    }

    pub fn covers_every_user(&self) -> bool {
        self.mappings.iter().any(|mapping| mapping.subject == Subject::AnyUser)
    }

    /// For each mapping, an earlier one that settles every application that it could match.
    pub fn shadows(&self) -> Vec<Option<usize>> {
        let mut settled = HashMap::<&Subject, usize>::new();
        let mut shadows = Vec::new();
        for (at, mapping) in self.mappings.iter().enumerate() {
            shadows.push(settled.get(&mapping.subject).or(settled.get(&Subject::AnyUser)).copied());
            let passes_on = matches!(mapping.action, Action::SetDefault(_))
                || mapping.fallback == Fallback::NextRule
                    && (mapping.is_computed() || matches!(mapping.action, Action::Place { create: false, .. }));
            if !passes_on {
                settled.entry(&mapping.subject).or_insert(at);
            }
        }
        shadows
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Users,
    Applications,
}

pub(super) fn read(reader: &mut SettingsReader) -> Placement {
    legacy::check_workflows(reader);
    let rules = rules(reader);
    let mut mappings = Vec::new();
    if !reader.profile.has_mapping_rules() {
        for rule in rules {
            mappings.extend(if rule == Rule::Users { legacy::users(reader) } else { legacy::applications(reader) });
        }
    } else if !rules.is_empty() {
        match reader.value(&keys::MAPPING_FORMAT, At::Global).filter(|format| format.text != "legacy") {
            None => mappings.extend(legacy::users(reader).into_iter().chain(legacy::applications(reader))),
            Some(format) if format.text == "json" => mappings = json::read(reader),
            Some(format) => {
                let help = "write legacy or json, in lower case and with no white space around it";
                reader.refuse_value(&format, Refusal::InvalidValue, "which is not legacy or json", help);
            }
        }
    }
    Placement { mappings, overrides: reader.boolean(&keys::MAPPINGS_OVERRIDE, At::Global) }
}

/// The kinds of mapping that `queue-placement-rules` switches on. Its items are not trimmed.
fn rules(reader: &mut SettingsReader) -> Vec<Rule> {
    let profile = reader.profile.itself();
    let Some(value) = reader.value(&keys::PLACEMENT_RULES, At::Global) else { return vec![Rule::Users] };
    let mut known = vec![("user-group", Rule::Users)];
    known.extend(profile.has_application_mappings().then_some(("app-name", Rule::Applications)));
    let names = words::list(known.iter().map(|(name, _)| name), "and");
    if profile.has_mapping_rules() {
        known.push((classes::MAPPING_RULE[0], Rule::Users));
    } else {
        known.push((classes::USER_MAPPING_RULE[0], Rule::Users));
        known.extend(
            profile.has_application_mappings().then_some((classes::APPLICATION_MAPPING_RULE[0], Rule::Applications)),
        );
    }
    let listed: Vec<&str> = java::comma_list(&value.text).collect();
    let mut rules = Vec::new();
    for (at, name) in listed.iter().enumerate() {
        match known.iter().find(|(known, _)| known == name) {
            Some(_) if listed[..at].contains(name) && profile.refuses_repeated_placement_rule() => {
                reader.refuse_value(
                    &value,
                    Refusal::MappingSyntax,
                    &format!("which lists {name} twice"),
                    "list it once",
                );
            }
            Some(&(_, rule)) if !rules.contains(&rule) => rules.push(rule),
            Some(_) => {}
            None => {
                let fault = format!("but Hadoop {profile} has no rule {}", quoted(name));
                let mut finding = reader
                    .about(&value, Refusal::UnknownClass, &fault)
                    .help(format!("list only {names}, with no white space"));
                if name.contains('.') {
                    finding = finding
                        .depends_on("the ResourceManager's class path: if it has this class, the setting is fine");
                }
                reader.refuse_property(value.property, finding);
            }
        }
    }
    if !rules.contains(&Rule::Users) && (listed.is_empty() || profile.always_maps_users()) {
        rules.push(Rule::Users);
    }
    rules
}
