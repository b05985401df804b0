//! Writes the same settings in another way. The plan then shows whether they still come to the same.

mod capacities;
mod numbers;

use super::Migration;
use super::draft::Draft;
use crate::diagnostic::words;
use crate::error::{TenantError, Unreadable};
use crate::hadoop::{Fact, keys};
use crate::plan::mapping_text;
use crate::queues::Mode;
use crate::queues::placement::{Mapping, Subject};

pub fn migrate(draft: &mut Draft, migration: Migration) -> Result<(), Unreadable> {
    match migration {
        Migration::Weights => {
            require(draft, Fact::has_weights, "weights")?;
            capacities::migrate(draft, Mode::Weight)
        }
        Migration::Percentages => capacities::migrate(draft, Mode::Percentage),
        Migration::JsonMappings => {
            require(draft, Fact::has_mapping_rules, "JSON mapping rules")?;
            mappings(draft)
        }
    }
}

fn require(draft: &Draft, fact: Fact, form: &'static str) -> Result<(), TenantError> {
    let profile = draft.now().config.profile;
    let too_old = || TenantError::TooOld {
        form,
        release: profile.to_string(),
        since: profile.next_in(fact.versions()).to_string(),
    };
    if profile.has(fact) { Ok(()) } else { Err(too_old()) }
}

fn mappings(draft: &mut Draft) -> Result<(), Unreadable> {
    let notes = draft.change(|stage, file| {
        if mapping_text::is_json(&stage.config, &stage.settings) {
            return Ok(vec!["The mappings are JSON rules already.".to_owned()]);
        }
        let settings = &stage.settings;
        if let Some(key) =
            [&keys::MAPPING_JSON, &keys::MAPPING_FILE].iter().find(|key| !file.written(&key.global()).is_empty())
        {
            return Err(TenantError::UnusedRules { key: key.name }.into());
        }
        for property in stage.config.placement.mappings.iter().map(|mapping| mapping.property) {
            let key = &settings[property].name;
            if !settings.is_removable(property) || file.written(key).contains("${") {
                return Err(TenantError::MappingsFromElsewhere { key: key.clone() }.into());
            }
        }
        // In a list, an asterisk is a name like any other. In a rule it would match every user, or be refused.
        let is_void = |it: &&Mapping| matches!(&it.subject, Subject::User(name) | Subject::Group(name) if name == "*");
        let (void, kept): (Vec<&Mapping>, Vec<&Mapping>) = stage.config.placement.mappings.iter().partition(is_void);
        for mapping in &stage.config.placement.mappings {
            file.set(&settings[mapping.property].name, "");
        }
        file.set(&keys::MAPPING_FORMAT.global(), "json");
        let note = if kept.is_empty() {
            "There is no mapping to convert, but those that --map adds will be JSON rules.".to_owned()
        } else {
            file.set(&keys::MAPPING_JSON.global(), &mapping_text::rules_text(&kept));
            let count = words::count(kept.len(), "JSON rule");
            format!("The mappings become {count}. As a legacy mapping does, each falls back to the default queue.")
        };
        let void = void.iter().map(|it| words::sentence(&format!("{} matches nobody, and is left out", it.name)));
        Ok([note].into_iter().chain(void).collect())
    })?;
    draft.notes.extend(notes);
    Ok(())
}
