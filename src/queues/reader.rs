//! Typed access to settings. A value that Hadoop could not parse becomes a refusal, and reading goes on with the
//! default, so that one run finds every cause.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Origin, Sourced};
use crate::diagnostic::words::{self, quoted};
use crate::diagnostic::{Finding, Refusal, Safety};
use crate::hadoop::{Asked, Calculator, Inherit, Key, PREFIX, Profile, Scope, ValueKind, classes, java};
use crate::settings::{PropertyId, QueuePath, Settings, Value, View};

/// Which instance of a key to read.
#[derive(Clone, Copy)]
pub(super) enum At<'a> {
    Global,
    /// A site key as the scheduler sees it, so that `capacity-scheduler.xml` can override it.
    Scheduler,
    /// A key of either file as the rest of the ResourceManager sees it, without `capacity-scheduler.xml`.
    Site,
    /// What stands for `<name>`, and where to look.
    Named(&'a str, View),
    Queue(QueuePath<'a>),
    Label(QueuePath<'a>, &'a str),
}

type Grammar<T> = (fn(&str) -> Option<T>, ValueKind);

/// What a running ResourceManager brings to its reading of a new file.
pub(super) struct Running {
    pub calculator: Calculator,
    pub totals: super::Totals,
}

pub(super) struct SettingsReader<'s> {
    pub settings: &'s Settings,
    /// Ask it last, and only where the answer counts: releases that answer alike share one reading of the tree.
    pub profile: Asked,
    pub findings: Vec<Finding>,
    /// Variables without a value, in the values that were read.
    pub unresolved: BTreeSet<(String, PropertyId)>,
    /// The keys of a queue that is being created, which are its parent's template entries.
    pub from_template: HashMap<String, PropertyId>,
    /// The keys under its own path that it passes over.
    pub overridden: Vec<PropertyId>,
    /// Set for a refresh.
    pub running: Option<Running>,
    /// The bytes of the values read so far.
    pub bytes_read: usize,
    /// Properties already refused. Whatever rests on one of them would merely follow from that.
    refused: HashSet<PropertyId>,
}

impl<'s> SettingsReader<'s> {
    pub fn new(settings: &'s Settings, profile: Profile) -> Self {
        Self::asking(settings, Asked::new(profile))
    }

    fn asking(settings: &'s Settings, profile: Asked) -> Self {
        Self {
            settings,
            profile,
            findings: Vec::new(),
            unresolved: BTreeSet::new(),
            from_template: HashMap::new(),
            overridden: Vec::new(),
            running: None,
            bytes_read: 0,
            refused: HashSet::new(),
        }
    }

    /// Records a refusal that rests on these values, unless one of them is refused already.
    pub fn refuse(&mut self, rests_on: impl IntoIterator<Item = Origin>, finding: Finding) {
        if rests_on.into_iter().all(|origin| self.is_sound(origin)) {
            self.findings.push(finding);
        }
    }

    /// Refuses one property, once, and keeps later checks from resting on it.
    pub fn refuse_property(&mut self, property: PropertyId, finding: Finding) {
        if self.refused.insert(property) {
            self.findings.push(finding);
        }
    }

    /// Keeps later checks from resting on a value that a refusal already covers.
    pub fn distrust(&mut self, origin: Origin) {
        self.refused.extend(origin.property());
    }

    /// A reader whose refusals are thrown away, for values that Hadoop does not parse at the start.
    pub fn lenient(&self) -> Self {
        Self::asking(self.settings, self.profile.clone())
    }

    pub fn is_sound(&self, origin: Origin) -> bool {
        origin.property().is_none_or(|property| !self.refused.contains(&property))
    }

    /// Refuses a value for a `fault` that completes "KEY is VALUE, …".
    pub fn refuse_value(&mut self, value: &Value, kind: Refusal, fault: &str, help: impl Into<String>) {
        let finding = self.about(value, kind, fault).help(help);
        self.refuse_property(value.property, finding);
    }

    /// A refusal of one value, with the definitions of its variables labelled too.
    pub fn about(&self, value: &Value, kind: Refusal, fault: &str) -> Finding {
        let settings = self.settings;
        let name = &settings[value.property].name;
        let message = format!("{} is {}, {fault}", name.strip_prefix(PREFIX).unwrap_or(name), quoted(&value.text));
        let finding = Finding::refusal(kind, message).at(settings, Origin::Set(value.property), "set here");
        let through: BTreeSet<_> = value.through.iter().filter(|&&variable| variable != value.property).collect();
        through.into_iter().fold(finding, |finding, &variable| {
            finding.at(settings, Origin::Set(variable), format!("${{{}}}", settings[variable].name))
        })
    }

    pub fn has(&self, key: &Key) -> bool {
        self.profile.holds(|profile| profile.has_key(key))
    }

    /// The text of a key before its variables are expanded. This does not count as reading it.
    pub fn written(&self, key: &Key, at: At) -> Option<&'s str> {
        self.settings[self.find(key, at)?.1].value.as_deref()
    }

    /// The value of a key, if this release has the key and it is set.
    pub fn value(&mut self, key: &Key, at: At) -> Option<Value<'s>> {
        self.find(key, at).map(|(view, property)| self.expand(view, property))
    }

    fn find(&self, key: &Key, at: At) -> Option<(View, PropertyId)> {
        let found = match at {
            At::Queue(path) | At::Label(path, "") if self.from_template.is_empty() && self.overridden.is_empty() => {
                (View::Scheduler, path.find(key)?)
            }
            At::Global if key.is_after_prefix() => (View::Scheduler, self.settings.find_wide(key)?),
            _ => self.find_by_name(key, at)?,
        };
        // A tenant's limits are the same on every release.
        (self.settings.is_of_tenants || self.has(key)).then_some(found)
    }

    fn find_by_name(&self, key: &Key, at: At) -> Option<(View, PropertyId)> {
        let (view, name) = match at {
            At::Global if key.scope == Scope::Site => (View::Site, key.global()),
            At::Site => (View::Site, key.global()),
            At::Global | At::Scheduler => (View::Scheduler, key.global()),
            At::Named(name, view) => (view, key.global().replace("<name>", name)),
            At::Queue(path) => (View::Scheduler, key.on(&path, "")),
            At::Label(path, label) => (View::Scheduler, key.on(&path, label)),
        };
        let of_template = || self.from_template.get(&name).copied();
        self.settings
            .find(view, &name)
            .filter(|own| !self.overridden.contains(own))
            .or_else(of_template)
            .map(|property| (view, property))
    }

    /// As [`Self::expand`], with nothing recorded or refused.
    pub fn peek(&self, view: View, property: PropertyId) -> Value<'s> {
        let settings = self.settings;
        settings.literal(property).unwrap_or_else(|| settings.expand(self.profile.itself().release(), view, property))
    }

    pub fn expand(&mut self, view: View, property: PropertyId) -> Value<'s> {
        let value = self.peek(view, property);
        self.bytes_read += value.text.len();
        value.unresolved.iter().for_each(|name| _ = self.unresolved.insert((name.clone(), property)));
        if value.endless {
            let help = "break the cycle by writing one of these values out; Hadoop stops at 20 substitutions";
            self.refuse_value(&value, Refusal::VariableCycle, "whose variables never finish expanding", help);
        }
        value
    }

    /// The key's own value, else the scheduler-wide one where it has that, else its default.
    fn typed<T: Clone>(&mut self, key: &Key, at: At, default: T, grammar: Grammar<T>) -> Sourced<T> {
        // Hadoop parses each fallback first, so a bad one is refused even where it is not needed.
        let mut value = Sourced::by_default(default);
        if let (At::Queue(_) | At::Label(..), Inherit::SchedulerWide(_)) = (at, key.inherit)
            && let Some(found) = self.find(key, At::Global)
            && self.profile.holds(|profile| key.is_scheduler_wide_in(profile.release()))
        {
            value = self.parsed(found, value, grammar).widened();
        }
        if let At::Label(path, label) = at
            && !label.is_empty()
            && let Some(found) = self.find(key, At::Queue(path))
        {
            value = self.parsed(found, value, grammar);
        }
        match self.find(key, at) {
            Some(found) => self.parsed(found, value, grammar),
            None => value,
        }
    }

    fn parsed<T: Clone>(
        &mut self,
        (view, property): (View, PropertyId),
        fallback: Sourced<T>,
        (parse, kind): Grammar<T>,
    ) -> Sourced<T> {
        let value = self.expand(view, property);
        match parse(&value.text) {
            Some(parsed) => Sourced::new(parsed, value.property),
            None if kind == ValueKind::Boolean => fallback,
            None => {
                self.refuse_number(&value, kind);
                Sourced::new(fallback.value, value.property)
            }
        }
    }

    pub fn refuse_number(&mut self, value: &Value, kind: ValueKind) {
        let fault = if kind == ValueKind::Float { "which is not a number" } else { "which is not a whole number" };
        let help = number_help(&self.settings[value.property].name, &value.text, kind);
        let tidy = value.text.trim().replace(',', ".");
        let tidy = match tidy.strip_suffix('%') {
            Some(percent) if self.settings[value.property].name.ends_with("capacity") => percent.trim(),
            _ => &tidy,
        };
        let is_number = if kind == ValueKind::Float {
            java::float(tidy).is_some()
        } else {
            java::plain_integer::<i32>(tidy).is_some()
        };
        // A comma before three digits may part thousands.
        let is_clear = is_number && value.text.trim().rsplit_once(',').is_none_or(|(_, digits)| digits.len() != 3);
        let fix = [self.settings.replace_value(value.property, tidy).filter(|_| is_clear)];
        let finding = self.about(value, Refusal::InvalidValue, fault).help(help).fix(Safety::Unsafe, fix);
        self.refuse_property(value.property, finding);
    }

    pub fn boolean(&mut self, key: &Key, at: At) -> Sourced<bool> {
        self.typed(key, at, key.default == Some("true"), (java::boolean, ValueKind::Boolean))
    }

    pub fn integer(&mut self, key: &Key, at: At) -> Sourced<i32> {
        self.typed(key, at, key.numeric_default as i32, (java::integer, ValueKind::Integer))
    }

    pub fn long(&mut self, key: &Key, at: At) -> Sourced<i64> {
        self.typed(key, at, key.numeric_default as i64, (java::integer, ValueKind::Long))
    }

    pub fn float(&mut self, key: &Key, at: At) -> Sourced<f32> {
        self.typed(key, at, key.numeric_default as f32, (java::float, ValueKind::Float))
    }

    pub fn text(&mut self, key: &Key, at: At) -> Sourced<String> {
        self.typed(key, at, key.default.unwrap_or_default().to_owned(), (|text| Some(text.to_owned()), ValueKind::Text))
    }

    /// One of the key's keywords, as the catalogue spells it. Hadoop does not trim these.
    pub fn keyword(&mut self, key: &Key, at: At) -> Option<Sourced<&'static str>> {
        let (ValueKind::Keyword(keywords), value) = (key.kind, self.value(key, at)?) else { return None };
        let spelt = |text: &str| keywords.iter().copied().find(|keyword| keyword.eq_ignore_ascii_case(text));
        let found = spelt(&value.text);
        if found.is_none() {
            let help = match (spelt(value.text.trim()), words::closest(&value.text, keywords.iter().copied())) {
                (Some(keyword), _) => format!("write {keyword} with no white space around it"),
                (None, Some(keyword)) => format!("write {keyword}"),
                (None, None) => format!("write {}", words::list(keywords, "or")),
            };
            let fault = format!("which is not {}", words::list(keywords, "or"));
            self.refuse_value(&value, Refusal::InvalidValue, &fault, help);
        }
        found.map(|keyword| Sourced::new(keyword, value.property))
    }

    /// One of the key's classes. Only some of these settings are trimmed.
    pub fn class(&mut self, key: &Key, at: At, trimmed: bool) -> Sourced<&'static str> {
        let known = if let ValueKind::Class(known) = key.kind { known } else { &[] };
        let default = key.default.unwrap_or_default();
        let Some(value) = self.value(key, at) else { return Sourced::by_default(default) };
        let name = if trimmed { java::trim(&value.text) } else { &value.text };
        let class = known.iter().find(|&&class| class == name).unwrap_or_else(|| {
            self.refuse_class(&value, name, known);
            &default
        });
        Sourced::new(*class, value.property)
    }

    pub fn refuse_class(&mut self, value: &Value, name: &str, known: &[&str]) {
        let meant = words::closest(classes::simple_name(name), known.iter().map(|class| classes::simple_name(class)));
        let meant = known.iter().find(|class| Some(classes::simple_name(class)) == meant);
        let fault = format!("but Hadoop {} has no such class for it", self.profile.itself());
        let mut finding = self.about(value, Refusal::UnknownClass, &fault).help(match meant {
            Some(class) if *class == name.trim() => "take away the white space around the name".to_owned(),
            Some(class) => format!("write {class}"),
            None => format!("write {}", words::list(known, "or")),
        });
        if meant.is_none() && name.contains('.') {
            finding = finding.depends_on("the ResourceManager's class path: if it has this class, the setting is fine");
        }
        self.refuse_property(value.property, finding);
    }
}

/// What to write in place of a number that cannot be read.
fn number_help(name: &str, text: &str, kind: ValueKind) -> String {
    let trimmed = text.trim();
    let percentage = trimmed.strip_suffix('%').and_then(java::float);
    match (percentage, java::float(trimmed)) {
        _ if trimmed.is_empty() => "write a number, or delete the property: white space alone counts as a value".into(),
        (Some(percent), _) if name.ends_with("am-resource-percent") => {
            format!("write {}: this setting is a fraction", words::decimal(f64::from(percent) / 100.0, 6))
        }
        (Some(percent), _) => format!("write {percent}, without the percent sign"),
        (_, Some(number)) if kind != ValueKind::Float && number.fract() != 0.0 => format!("write {}", number.round()),
        (_, Some(number)) if kind == ValueKind::Integer && number.abs() >= i32::MAX as f32 => {
            format!("write a number up to {}", i32::MAX)
        }
        (_, Some(_)) if trimmed != text && !trimmed.contains(['.', 'e']) || kind == ValueKind::Float => {
            format!("write {trimmed} with no white space around it")
        }
        (_, Some(number)) if number.is_finite() => format!("write {number}"),
        _ if kind == ValueKind::Float && java::float(&trimmed.replace(',', ".")).is_some() => {
            format!("write {}, with a decimal point", trimmed.replace(',', "."))
        }
        _ if name.ends_with("-mb") => "write a number of megabytes, with no unit".into(),
        _ if name.ends_with("-lifetime") => "write a number of seconds, with no unit".into(),
        _ => "write a plain number, with no unit or other text".into(),
    }
}
