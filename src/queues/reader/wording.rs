//! What to tell an operator about a value that Hadoop cannot parse.

use std::collections::BTreeSet;

use super::{SettingsReader, keyword_for};
use crate::diagnostic::words::{self, quoted};
use crate::diagnostic::{Finding, Refusal, Safety};
use crate::hadoop::{PREFIX, ValueKind, classes, java};
use crate::queues::Origin;
use crate::settings::Value;

impl SettingsReader<'_> {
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

    pub(super) fn refuse_keyword(&mut self, value: &Value, keywords: &[&str]) {
        let help =
            match (keyword_for(value.text.trim(), keywords), words::closest(&value.text, keywords.iter().copied())) {
                (Some(keyword), _) => format!("write {keyword} with no white space around it"),
                (None, Some(keyword)) => format!("write {keyword}"),
                (None, None) => format!("write {}", words::list(keywords, "or")),
            };
        let fault = format!("which is not {}", words::list(keywords, "or"));
        self.refuse_value(value, Refusal::InvalidValue, &fault, help);
    }

    pub(super) fn refuse_cycle(&mut self, value: &Value) {
        let help = "break the cycle by writing one of these values out; Hadoop stops at 20 substitutions";
        self.refuse_value(value, Refusal::VariableCycle, "whose variables never finish expanding", help);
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
