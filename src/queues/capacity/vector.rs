//! Capacity vectors: `[memory=50%,vcores=3w,yarn.io/gpu=2]`, or one percentage or weight for every resource.

use std::ops::Index;

use super::{Mode, between_brackets, is_list_character, items};
use crate::diagnostic::Refusal;
use crate::diagnostic::words::quoted;
use crate::hadoop::{MEMORY, ResourceTypes, java, units};
use crate::queues::reader::SettingsReader;
use crate::settings::Value;

/// One resource's part of a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Absolute(f64),
    Percent(f64),
    Weight(f64),
}

impl Amount {
    pub fn mode(self) -> Mode {
        match self {
            Self::Absolute(_) => Mode::Absolute,
            Self::Percent(_) => Mode::Percentage,
            Self::Weight(_) => Mode::Weight,
        }
    }

    pub fn number(self) -> f64 {
        let (Self::Absolute(number) | Self::Percent(number) | Self::Weight(number)) = self;
        number
    }
}

/// An amount for each resource.
#[derive(Clone, Debug)]
pub enum Vector {
    Uniform(Amount),
    Listed(Box<Listed>),
}

#[derive(Clone, Debug)]
pub struct Listed {
    amounts: Vec<Amount>,
    stray: Option<String>,
}

impl Vector {
    pub fn percent(percent: f32) -> Self {
        Self::Uniform(Amount::Percent(percent.into()))
    }

    pub(in crate::queues) fn change_absolute_amounts(&mut self, change: impl Fn(f64) -> f64) {
        let amounts = match self {
            Self::Uniform(amount) => std::slice::from_mut(amount),
            Self::Listed(listed) => &mut listed.amounts[..],
        };
        for amount in amounts {
            if let Amount::Absolute(number) = amount {
                *number = change(*number);
            }
        }
    }

    /// As written: one for all resources, or one for each.
    pub fn amounts(&self) -> &[Amount] {
        match self {
            Self::Uniform(amount) => std::slice::from_ref(amount),
            Self::Listed(listed) => &listed.amounts,
        }
    }

    /// A resource that it names and the cluster lacks.
    pub fn stray_resource(&self) -> Option<&str> {
        if let Self::Listed(listed) = self { listed.stray.as_deref() } else { None }
    }

    /// The weight, when every resource has the same one.
    pub(super) fn weight(&self) -> Option<f32> {
        let [first @ Amount::Weight(weight), rest @ ..] = self.amounts() else { return None };
        (rest.iter().all(|other| other == first) && self.stray_resource().is_none()).then_some(*weight as f32)
    }
}

impl Index<usize> for Vector {
    type Output = Amount;

    fn index(&self, resource: usize) -> &Amount {
        match self {
            Self::Uniform(amount) => amount,
            Self::Listed(listed) => &listed.amounts[resource],
        }
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

pub fn is_bracketed(text: &str) -> bool {
    text.bytes().any(|byte| byte == b'[') && list(&text.replace(' ', "")).is_some()
}

/// Between the brackets, each `=` needs something of its own on either side.
fn list(text: &str) -> Option<&str> {
    let list = between_brackets(text).filter(|list| list.chars().all(|c| is_list_character(c) || c == '%'))?;
    let pieces: Vec<&str> = list.split('=').collect();
    let [first, middle @ .., last] = pieces.as_slice() else { return None };
    (!first.is_empty() && !last.is_empty() && middle.iter().all(|piece| piece.len() > 1)).then_some(list)
}

/// The vector, if the text is one.
pub fn read(reader: &mut SettingsReader, value: &Value, types: &ResourceTypes) -> Option<Vector> {
    let text = if value.text.bytes().any(|byte| byte == b' ') { &value.text.replace(' ', "") } else { &*value.text };
    let Some(list) = list(text) else { return uniform(text).map(Vector::Uniform) };
    let mut amounts = vec![Amount::Absolute(0.0); types.names().len()];
    let mut stray = None;
    for (name, text) in items(list) {
        let suffix = text.replace(is_digit, "");
        let Some(digits) = text.strip_suffix(&suffix) else { continue };
        let amount = java::float(digits).and_then(|number| match suffix.as_str() {
            "%" => Some(Amount::Percent(number.into())),
            "w" => Some(Amount::Weight(number.into())),
            // Hadoop holds the converted amount in a 32-bit float.
            unit if !unit.is_empty() && units::is_known(unit) => {
                units::to_mebibytes(number as i64, unit).map(|amount| Amount::Absolute((amount as f32).into()))
            }
            _ => Some(Amount::Absolute(number.into())),
        });
        match (amount, types.index(name)) {
            (Some(amount), Some(resource)) => amounts[resource] = amount,
            (Some(_), None) => stray = Some(name.to_owned()),
            (None, _) => {
                let help = "write an amount such as 8192 or 8Gi, a percentage such as 50%, or a weight such as 3w";
                let fault = format!("in which {} is not an amount", quoted(text));
                reader.refuse_value(value, Refusal::InvalidResources, &fault, help);
            }
        }
    }
    if amounts[MEMORY].number() == 0.0 && reader.profile.drops_vector_without_memory() {
        return None;
    }
    Some(Vector::Listed(Box::new(Listed { amounts, stray })))
}

/// Narrower than Java's floats: `+50`, `5e1` and a number on a line of its own give no vector.
fn uniform(text: &str) -> Option<Amount> {
    let suffix = text.trim_start_matches(is_digit);
    let number = java::float(&text[..text.len() - suffix.len()])?.into();
    match suffix.as_bytes() {
        [] | [b'\n' | b'\r', ..] => Some(Amount::Percent(number)),
        [b'w'] | [b'w', b'\n' | b'\r', ..] => Some(Amount::Weight(number)),
        _ => None,
    }
}
