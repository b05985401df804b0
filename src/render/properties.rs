//! The property reference: for a terminal, for programs and as the manual's page.

use owo_colors::Style;
use serde::Serialize;

use super::{Terminal, safe};
use crate::diagnostic::words;
use crate::hadoop::{Applied, Inherit, Key, PREFIX, Scope, ValueKind, classes, keys};
use crate::input::{SCHEDULER_FILE, SITE_FILE, TYPES_FILE};
use crate::lint::Property;

const READ_TWICE: &str = "once more with its own file on top, so a value in that file reaches only a part of the \
    ResourceManager";

/// One property.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PropertyPage {
    /// Its name in the manual's list of properties.
    name: &'static str,
    /// The key as a file has it. `<path>` stands for a queue's path, and `<name>` for a user, a resource or a policy.
    key: String,
    /// The queue's path, if the name had one.
    queue: Option<String>,
    /// The node label, if the name had one.
    label: Option<String>,
    /// If the name was of a template: which queues take their setting from it.
    template: Option<String>,
    /// What it means.
    meaning: &'static str,
    /// The form of its value, in words.
    value: String,
    /// The value that Hadoop takes where it is not set, if there is one.
    default: Option<&'static str>,
    /// Another default that older releases have, in words.
    older_default: Option<String>,
    /// The files from which Hadoop reads it.
    files: &'static [&'static str],
    /// Where it is set: `queue`, `leaf`, `parent`, `scheduler`, `either-file` or `site`.
    scope: &'static str,
    /// Whether it can also be set for each node label.
    per_label: bool,
    /// For a queue's setting: what a queue gets from elsewhere, in words.
    inheritance: Option<String>,
    /// The first release of each line that reads it. It is empty if every release does.
    since: Vec<&'static str>,
    /// Whether `yarn rmadmin -refreshQueues` applies a new value.
    applied_by_refresh: bool,
    /// What applies a new value, in words.
    applied: String,
    /// Whether the scheduler reads it once more with its own file on top.
    read_twice: bool,
    #[serde(skip)]
    declared: &'static Key,
}

/// Its name in JSON, and in words.
fn scope(key: &Key) -> (&'static str, &'static str) {
    match key.scope {
        Scope::Queue => ("queue", "any queue"),
        Scope::Leaf => ("leaf", "leaves only"),
        Scope::Parent => ("parent", "parents only"),
        Scope::Scheduler => ("scheduler", "the whole scheduler"),
        Scope::EitherFile => ("either-file", "the whole scheduler"),
        Scope::Site => ("site", "the whole cluster"),
    }
}

fn for_labels(key: &Key) -> Option<&'static str> {
    key.per_label.then_some("can also be set for each label")
}

fn default(key: &Key) -> Option<&'static str> {
    key.default.map(|value| match key.kind {
        ValueKind::Acl if value == " " => "nobody",
        ValueKind::Class(_) | ValueKind::List => classes::simple_name(value),
        _ => value,
    })
}

fn older_default(key: &Key) -> Option<String> {
    let (versions, default) = key.other_default()?;
    Some(format!("the default is {default} before {}", words::list(versions.departures.split(' '), "and")))
}

fn inheritance(key: &Key) -> Option<String> {
    let for_all = "can be set without a queue's path, as the default of all queues";
    match key.inherit {
        Inherit::No => None,
        Inherit::Parent => Some("inherited from the parent".to_owned()),
        Inherit::AddsToParent => Some("adds to its ancestors' lists".to_owned()),
        Inherit::SchedulerWide(since) if since == key.versions => Some(for_all.to_owned()),
        Inherit::SchedulerWide(since) => Some(format!("from {since} it {for_all}")),
    }
}

fn applied(key: &Key) -> String {
    match key.applied {
        Applied::ByRefresh => "a refresh applies it".to_owned(),
        Applied::ByRestart => "needs a restart".to_owned(),
        Applied::By(what) => format!("needs {what}"),
    }
}

fn releases(key: &Key) -> Option<String> {
    (!key.versions.is_always()).then(|| format!("from {}", key.versions))
}

fn value(key: &Key) -> String {
    match key.kind {
        ValueKind::Boolean => "true or false".to_owned(),
        ValueKind::Integer | ValueKind::Long => "a whole number".to_owned(),
        ValueKind::Float => "a number".to_owned(),
        ValueKind::Capacity if key == &keys::CAPACITY => {
            "a percentage, a weight, absolute resources or a vector".to_owned()
        }
        ValueKind::Capacity => "a percentage, absolute resources or a vector".to_owned(),
        ValueKind::Acl => "users with commas, a space, and groups with commas; * is everyone".to_owned(),
        ValueKind::List => "a list with commas".to_owned(),
        ValueKind::Text => "text".to_owned(),
        ValueKind::Keyword(all) => words::list(all, "or"),
        ValueKind::Class(all) => format!("a class, such as {}", words::list(all, "or")),
    }
}

impl PropertyPage {
    pub fn new(property: &Property) -> Self {
        let Property { key, full_name, queue, label, template } = property;
        let pattern = || {
            let template = template.map_or("", |(prefix, _)| prefix);
            if key.is_of_queue() { format!("{PREFIX}<path>.{template}{}", key.for_label(label)) } else { key.global() }
        };
        Self {
            name: key.name,
            key: full_name.clone().unwrap_or_else(pattern),
            queue: queue.clone(),
            label: label.label().map(String::from),
            template: template.map(|(_, switch)| {
                format!("for the queues that a parent creates if {} is true, from {}", switch.name, switch.versions)
            }),
            meaning: key.about,
            value: value(key),
            default: key.default,
            older_default: older_default(key),
            files: match key.scope {
                Scope::Site => &[SITE_FILE, TYPES_FILE],
                Scope::EitherFile => &[SCHEDULER_FILE, SITE_FILE],
                _ => &[SCHEDULER_FILE],
            },
            scope: scope(key).0,
            per_label: key.per_label,
            inheritance: inheritance(key),
            since: key.versions.arrivals.split_whitespace().collect(),
            applied_by_refresh: key.applied == Applied::ByRefresh,
            applied: applied(key),
            read_twice: key.is_read_twice,
            declared: key,
        }
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let key = self.declared;
        let joined =
            |first: &str, more: Option<&str>| Some(more.map_or(first.to_owned(), |more| format!("{first}; {more}")));
        let twice = key.is_read_twice.then(|| format!("the scheduler reads it {READ_TWICE}"));
        let not_inherited = key.is_of_queue().then(|| "not inherited".to_owned());
        let rows = [
            ("Queue", self.queue.clone()),
            ("Label", self.label.clone()),
            ("Template", self.template.clone()),
            ("Value", Some(self.value.clone())),
            ("Default", joined(default(key).unwrap_or("not set"), self.older_default.as_deref())),
            ("File", joined(&words::list(self.files, "or"), twice.as_deref())),
            ("Scope", joined(scope(key).1, for_labels(key))),
            ("Inheritance", self.inheritance.clone().or(not_inherited)),
            ("Releases", Some(releases(key).unwrap_or("all".to_owned()))),
            ("A change", Some(self.applied.clone())),
        ];
        let row = |(title, text): (&str, Option<String>)| Some(terminal.paragraph(&format!("{title:13}"), &text?));
        let title = terminal.paint(&safe(&self.key), Style::new().bold());
        let meaning = terminal.paragraph("", &format!("{}.", self.meaning.replace('`', "")));
        format!("{title}\n\n{meaning}\n{}", String::from_iter(rows.into_iter().filter_map(row)))
    }
}

/// The notes leave out what is usual for the key's section.
fn row(key: &Key) -> String {
    let usual = if key.scope == Scope::Site { Applied::ByRestart } else { Applied::ByRefresh };
    let notes = [
        matches!(key.scope, Scope::Leaf | Scope::Parent).then(|| scope(key).1.to_owned()),
        for_labels(key).map(String::from),
        inheritance(key),
        (key.applied != usual).then(|| applied(key)),
        key.is_read_twice.then(|| "read twice".to_owned()),
        releases(key),
        older_default(key),
    ];
    let default = default(key).map(|it| if key.default == Some(" ") { it.to_owned() } else { format!("`{it}`") });
    let notes = Vec::from_iter(notes.into_iter().flatten()).join("; ");
    format!("| `{}` | {} | {} | {notes} |\n", key.name, key.about, default.unwrap_or_default())
}

pub fn markdown() -> String {
    let site = format!(
        "These are read from `{SITE_FILE}` or `{TYPES_FILE}`, and a change needs a restart unless the notes say otherwise. \
         The scheduler reads a key that is marked \"read twice\" {READ_TWICE}."
    );
    let sections: [(&str, &str, &[Scope]); 4] = [
        (
            "Queues",
            "These follow `yarn.scheduler.capacity.<path>.`. For a label, `accessible-node-labels.<label>.` comes before \
             the key.",
            &[Scope::Queue, Scope::Leaf, Scope::Parent],
        ),
        ("The scheduler", "These follow `yarn.scheduler.capacity.`.", &[Scope::Scheduler]),
        ("Either file", "These are read from `capacity-scheduler.xml` or `yarn-site.xml`.", &[Scope::EitherFile]),
        ("The site", &site, &[Scope::Site]),
    ];
    let mut page = String::from(
        "`capsched rules KEY` explains any one of these. A refresh applies a change to a key of the first three sections, \
         unless its notes say otherwise.\n",
    );
    for (title, lead, scopes) in sections {
        page += &format!("\n## {title}\n\n{lead}\n\n| Key | Meaning | Default | Notes |\n|---|---|---|---|\n");
        page.extend(keys::ALL.iter().filter(|key| scopes.contains(&key.scope)).map(|key| row(key)));
    }
    page
}
