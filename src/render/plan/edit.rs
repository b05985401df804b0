//! What `edit` adds to a plan: what it did, and the values to set where it cannot write the file.

use super::json::Value;
use super::page::{Block, Topic};
use super::report::PlanReport;
use crate::render::safe;

impl PlanReport {
    /// `values` has each key that changes, without a value if it is removed.
    pub fn add_edit(&mut self, notes: Vec<String>, values: Vec<(String, Option<String>)>, is_writable: bool) {
        let Some(last) = self.clusters.last_mut() else { return };
        if !notes.is_empty() {
            last.page.add(Topic::Edit, notes.iter().map(|note| Block::Item("-".to_owned(), note.clone())).collect());
        }
        if !is_writable {
            // The diff would be of XML that the operator does not have.
            last.page.sections.retain(|section| section.topic != Topic::Patch);
            let line = |(key, value): &(String, Option<String>)| match value {
                // Quotes show a leading space, which makes a group of a user in an ACL.
                Some(value) if value.trim() != value || value.contains('\n') => {
                    format!("+{}={}\n", safe(key), safe(&serde_json::Value::from(value.as_str()).to_string()))
                }
                Some(value) => format!("+{}={}\n", safe(key), safe(value)),
                None => format!("-{}\n", safe(key)),
            };
            let lead = "This file cannot be edited for you. Where its settings are kept, set each key that is marked + and remove each that is marked -.";
            let blocks = vec![Block::Paragraph(lead.to_owned()), Block::Patch(values.iter().map(line).collect())];
            last.page.add(Topic::Values, if values.is_empty() { Vec::new() } else { blocks });
        }
        if let Some(json) = &mut last.json {
            json.notes = Some(notes);
            json.values = Some(values.into_iter().map(|(key, value)| Value { key, value }).collect());
        }
    }
}
