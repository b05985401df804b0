//! Mapping rules written as JSON, read as leniently as Hadoop's JSON library reads them.

use std::collections::HashMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Action, Fallback, Mapping, Subject};
use crate::diagnostic::words::{self, quoted};
use crate::diagnostic::{Finding, Refusal, Span};
use crate::hadoop::keys;
use crate::queues::reader::{At, SettingsReader};
use crate::settings::PropertyId;

/// What is wrong with a rule, and what to do about it.
type Problem = (String, String);

pub const FIELDS: [&str; 8] =
    ["type", "matches", "policy", "parentQueue", "fallbackResult", "create", "value", "customPlacement"];

/// Each with the end of the path that it stands for.
pub const POLICIES: &[(&str, &str)] = &[
    ("specified", "%specified"),
    ("defaultQueue", "%default"),
    ("user", "%user"),
    ("primaryGroup", "%primary_group"),
    ("secondaryGroup", "%secondary_group"),
    ("primaryGroupUser", "%primary_group.%user"),
    ("secondaryGroupUser", "%secondary_group.%user"),
    ("applicationName", "%application"),
    ("custom", ""),
    ("setDefaultQueue", ""),
    ("reject", ""),
];

pub fn read(reader: &mut SettingsReader) -> Vec<Mapping> {
    let settings = reader.settings;
    if let Some(inline) = reader.value(&keys::MAPPING_JSON, At::Global).filter(|value| !value.text.is_empty()) {
        return rules(reader, &inline.text, inline.property, settings[inline.property].value_span);
    }
    let Some(named) = reader.value(&keys::MAPPING_FILE, At::Global) else { return Vec::new() };
    let Some(file) = settings.mapping_file else {
        let finding = reader
            .about(&named, Refusal::MissingFile, "but there is no such file")
            .help("correct the path, or write the rules inline in mapping-rule-json")
            .depends_on("a file that the ResourceManager's host may have: put a copy beside this file");
        reader.refuse_property(named.property, finding);
        return Vec::new();
    };
    let text = &settings.sources[file].text;
    rules(reader, text, named.property, file.span(0..text.len()))
}

fn rules(reader: &mut SettingsReader, text: &str, property: PropertyId, whole: Span) -> Vec<Mapping> {
    let settings = reader.settings;
    let mut refuse = |span, (message, help): Problem| {
        let mut finding = Finding::refusal(Refusal::MappingSyntax, message).label(span, "here").help(help);
        finding.property = Some(settings[property].name.clone());
        reader.refuse([], finding);
    };
    let list = match list(text) {
        Ok(list) => list,
        Err(error) => {
            let line = settings
                .sources
                .text(whole)
                .split_inclusive('\n')
                .take(error.line().max(1) - 1)
                .map(str::len)
                .sum::<usize>();
            let at = settings.sources[whole.source]
                .text
                .floor_char_boundary(whole.start + line + error.column().max(1) - 1)
                .min(whole.end);
            // The library's own words for a wrong type quote the file, which may not be meant for us.
            let fault = if error.is_data() {
                "they are not an object with a list under \"rules\"".to_owned()
            } else {
                error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
            };
            let help = "write {\"rules\": [{\"type\": …, \"matches\": …, \"policy\": …}]}, with no comments or trailing commas";
            refuse(whole.source.span(at..at), (format!("the JSON mapping rules cannot be read: {fault}"), help.into()));
            return Vec::new();
        }
    };
    let mut mappings = Vec::new();
    let mut rest = whole;
    for (at, raw) in list.iter().enumerate() {
        let name = format!("mapping rule {}", at + 1);
        let span = settings.sources.next_item(&mut rest, raw.get());
        match rule(raw) {
            Ok((subject, action, fallback)) => {
                let fields: Map<String, Value> = serde_json::from_str(raw.get()).unwrap_or_default();
                let unknown_fields = fields
                    .into_iter()
                    .map(|(field, _)| field)
                    .filter(|field| !FIELDS.contains(&field.as_str()))
                    .collect();
                mappings.push(Mapping { subject, action, fallback, unknown_fields, name, property, span });
            }
            Err((fault, help)) => refuse(span, (format!("{name} {fault}"), help)),
        }
    }
    mappings
}

/// Whatever follows the first JSON value is not looked at.
pub fn list(text: &str) -> serde_json::Result<Vec<&RawValue>> {
    let document: HashMap<String, &RawValue> =
        serde::Deserialize::deserialize(&mut serde_json::Deserializer::from_str(text))?;
    document.get("rules").map_or(Ok(Vec::new()), |rules| serde_json::from_str(rules.get()))
}

fn rule(raw: &RawValue) -> Result<(Subject, Action, Fallback), Problem> {
    let not_object =
        |_| ("is not an object".to_owned(), "write it as {\"type\": …, \"matches\": …, \"policy\": …}".to_owned());
    let fields = Fields(serde_json::from_str(raw.get()).map_err(not_object)?);
    let policies: Vec<&str> = POLICIES.iter().map(|&(policy, _)| policy).collect();
    let types = ["user", "group", "application"];
    let kind = fields.choice("type", &types)?.ok_or_else(|| fields.missing("type", &words::list(types, "or")))?;
    let policy = fields
        .choice("policy", &policies)?
        .ok_or_else(|| fields.missing("policy", &format!("one of {}", policies.join(", "))))?;
    let matches = fields.text("matches")?.filter(|name| !name.is_empty());
    let subject = match (kind, matches.ok_or_else(|| fields.missing("matches", "a name, or * for every user"))?) {
        ("user", name) if name == "*" => Subject::AnyUser,
        ("user", name) => Subject::User(name),
        ("group", name) if name == "*" => {
            return Err(("matches every group".into(), "name a group, or match \"*\" with type user".into()));
        }
        ("group", name) => Subject::Group(name),
        (_, name) => Subject::Application(name),
    };
    let parent = fields.text("parentQueue")?;
    let custom = fields.text("customPlacement")?;
    let value = fields.text("value")?;
    let create = fields.create()? && policy != "defaultQueue";
    let leaf = POLICIES.iter().find(|&&(known, _)| known == policy).map_or("", |&(_, leaf)| leaf);
    let action = match (policy, parent) {
        ("reject", _) => Action::Reject,
        ("setDefaultQueue", _) => {
            Action::SetDefault(value.ok_or_else(|| fields.missing("value", "the new default queue"))?)
        }
        ("custom", _) => {
            Action::Place { target: custom.ok_or_else(|| fields.missing("customPlacement", "a queue's path"))?, create }
        }
        ("specified" | "defaultQueue", _) | (_, None) => Action::Place { target: leaf.to_owned(), create },
        (_, Some(parent)) => Action::Place { target: format!("{parent}.{leaf}"), create },
    };
    let fallback = match fields.choice("fallbackResult", &["skip", "reject", "placeDefault"])? {
        Some("reject") => Fallback::Reject,
        Some("placeDefault") => Fallback::DefaultQueue,
        _ => Fallback::NextRule,
    };
    Ok((subject, action, fallback))
}

struct Fields(Map<String, Value>);

impl Fields {
    /// Numbers and booleans pass as text.
    fn text(&self, name: &str) -> Result<Option<String>, Problem> {
        match self.0.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(Value::Array(_) | Value::Object(_)) => Err((
                format!("has several values for {name}"),
                "write one string, and a rule of its own for each other".into(),
            )),
            Some(other) => Ok(Some(other.to_string())),
        }
    }

    fn choice<'a>(&self, name: &str, choices: &[&'a str]) -> Result<Option<&'a str>, Problem> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        choices.iter().find(|&&choice| choice == text).map(|&choice| Some(choice)).ok_or_else(|| {
            let meant = words::closest(&text, choices.iter().copied());
            let help =
                meant.map_or_else(|| format!("write one of {}", choices.join(", ")), |meant| format!("write {meant}"));
            (format!("has the unknown {name} {}", quoted(&text)), help)
        })
    }

    fn create(&self) -> Result<bool, Problem> {
        let wrong = || ("has a create that is neither true nor false".to_owned(), "write true or false".to_owned());
        match (self.0.get("create").and_then(Value::as_i64), self.text("create")?.as_deref().map(str::trim)) {
            (Some(number), _) => Ok(number != 0),
            (_, None | Some("" | "null" | "true" | "True" | "TRUE")) => Ok(true),
            (_, Some("false" | "False" | "FALSE")) => Ok(false),
            _ => Err(wrong()),
        }
    }

    fn missing(&self, name: &str, what: &str) -> Problem {
        let slip = words::closest(name, self.0.keys().map(String::as_str)).filter(|&slip| slip != name);
        let help = slip
            .map_or_else(|| format!("add \"{name}\": {what}"), |slip| format!("rename {} to \"{name}\"", quoted(slip)));
        (format!("has no {name}"), help)
    }
}
