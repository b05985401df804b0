//! The output of `convert`.

use serde::Serialize;

use super::json::{JSON_VERSION, json_text};
use crate::diagnostic::words::acts;
use crate::error::{ConvertError, Unreadable};

/// The output of `capsched convert --format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Document<'a> {
    /// The version of this format.
    version: u32,
    /// The settings in the form that `--to` names.
    text: &'a str,
    /// What was left out or changed on the way.
    remarks: &'a [String],
}

pub fn json(text: &str, remarks: &[String]) -> String {
    json_text(&Document { version: JSON_VERSION, text, remarks })
}

/// Spelling a character out would change a setting, so text that could act on a terminal is not printed.
pub fn printable(text: &str) -> Result<String, Unreadable> {
    match text.chars().find(|&c| acts(c) && !"\n\t".contains(c)) {
        Some(c) => Err(ConvertError::Unprintable(c).into()),
        None => Ok(text.to_owned()),
    }
}
