//! Changes mappings where they are written, and leaves the text around them as it is.

mod json;

pub use json::rules_text;

use crate::hadoop::keys;
use crate::queues::Config;
use crate::queues::placement::{Action, Fallback, Mapping, Subject};
use crate::settings::{List, Rewrite, Settings, View};

/// Each mapping that must change, by its place among all, with its new target. One without a target is taken out.
pub type Changes<'a> = [(usize, &'a Mapping, Option<String>)];

pub fn change(file: &mut Rewrite, (config, settings): (&Config, &Settings), changes: &Changes) {
    for changes in changes.chunk_by(|a, b| a.1.property == b.1.property) {
        let name = &settings[changes[0].1.property].name;
        if is_json(config, settings) {
            return file.set(&keys::MAPPING_JSON.global(), &json::changed(&json_of(file, config, settings), changes));
        }
        let mut list = List::of(&file.value(name, config.profile));
        list.change(|item| match changes.iter().find(|(_, mapping, _)| mapping.is_written(item)) {
            Some((.., target)) => Some(format!("{}:{}", item.rsplit_once(':')?.0, target.as_ref()?)),
            None => Some(item.to_owned()),
        });
        file.set(name, &list.to_string());
    }
}

/// Adds a mapping of a user or a group before the one at `before`, or else after all others of users and groups.
pub fn insert(
    file: &mut Rewrite,
    (config, settings): (&Config, &Settings),
    before: Option<usize>,
    who: &Subject,
    target: &str,
) {
    if is_json(config, settings) {
        let rule = json::rule(who, &Action::Place { target: target.to_owned(), create: true }, Fallback::NextRule);
        return file
            .set(&keys::MAPPING_JSON.global(), &json::with_rule(&json_of(file, config, settings), before, rule));
    }
    let key = keys::MAPPINGS.global();
    let mut list = List::of(&file.written(&key));
    let place =
        |list: &List| list.position(|item| before.is_some_and(|at| config.placement.mappings[at].is_written(item)));
    if before.is_some() && place(&list).is_none() {
        list = List::of(&file.value(&key, config.profile));
    }
    let item = match who {
        Subject::AnyUser => format!("u:%user:{target}"),
        Subject::User(user) => format!("u:{user}:{target}"),
        Subject::Group(group) => format!("g:{group}:{target}"),
        Subject::Application(name) => format!("{name}:{target}"),
    };
    list.insert(place(&list), &item);
    file.set(&key, &list.to_string());
}

pub fn is_json(config: &Config, settings: &Settings) -> bool {
    let format = settings.value(config.profile, View::Scheduler, &keys::MAPPING_FORMAT.global());
    config.profile.has_mapping_rules() && format.is_some_and(|format| format.text == "json")
}

/// Rules that are written inline hide those of a file.
fn json_of(file: &Rewrite, config: &Config, settings: &Settings) -> String {
    let inline = Some(file.value(&keys::MAPPING_JSON.global(), config.profile)).filter(|text| !text.is_empty());
    inline.or_else(|| Some(settings.sources[settings.mapping_file?].text.to_string())).unwrap_or_default()
}

/// Whom a mapping is for, in a sentence.
pub fn who(subject: &Subject) -> String {
    match subject {
        Subject::AnyUser => "all users".to_owned(),
        named => named.to_string(),
    }
}
