//! What one run of `record` has added to its file.

use std::path::Path;

use serde::Serialize;

use super::Terminal;
use super::json::{JSON_VERSION, json_text};
use crate::cluster::recording::{Poll, UNLISTED_WORK};
use crate::cluster::time;
use crate::diagnostic::words::{count, sentence};

pub const HIDDEN_ADVICE: &str = "record as a user in yarn.admin.acl, with --user-name or kinit";

/// The output of `capsched record --format json`. It covers this run, and not what the file had before.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Document {
    /// The version of this format.
    version: u32,
    /// The recording.
    file: String,
    /// How long the cluster was watched, in seconds.
    watched: u32,
    /// How many polls were answered.
    polls: u64,
    /// How often the watch was broken by a failover or an outage, and taken up again.
    gaps: u64,
    /// How many applications were new to the recording, without the hidden ones.
    applications: u64,
    /// How many applications ended.
    ended: u64,
    /// How many applications the ResourceManager's ACLs hid.
    hidden: u64,
    /// Whether the nodes held memory for applications that were not listed.
    unlisted: bool,
    /// Why the last poll got no answer, or null if it got one.
    outage: Option<String>,
}

pub struct Summary {
    document: Document,
    milliseconds: i64,
}

impl Summary {
    pub fn new(file: &Path) -> Self {
        let document = Document { version: JSON_VERSION, file: file.display().to_string(), ..Document::default() };
        Self { document, milliseconds: 0 }
    }

    /// `before` is the time of the poll before it.
    pub fn add(&mut self, poll: &Poll, before: Option<i64>) {
        let own = &mut self.document;
        if poll.watch.is_none() {
            self.milliseconds += poll.at - before.unwrap_or(poll.at);
        } else if own.polls > 0 {
            own.gaps += 1;
        }
        own.watched = u32::try_from((self.milliseconds + 500) / 1000).unwrap_or(u32::MAX);
        own.polls += 1;
        own.outage = None;
        own.unlisted |= poll.unlisted.is_some();
        for app in poll.apps.values() {
            own.applications += u64::from(app.submitted.is_some());
            own.ended += u64::from(app.ended.is_some());
            own.hidden += u64::from(app.hidden == Some(true));
        }
    }

    pub fn set_outage(&mut self, why: &str) {
        self.document.outage = Some(why.to_owned());
    }

    pub fn gaps(&self) -> u64 {
        self.document.gaps
    }

    /// No application was hidden, and the cluster still answered at the end.
    pub fn is_complete(&self) -> bool {
        self.document.hidden == 0 && self.document.outage.is_none()
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let Document { file, watched, polls, gaps, applications, ended, hidden, unlisted, outage, .. } = &self.document;
        let gaps = if *gaps == 0 { "no gap".to_owned() } else { count(gaps, "gap") };
        let mut sentences = vec![format!(
            "Recorded {} in {file}, with {} and {gaps}: {} came, and {ended} ended.",
            time::rough(*watched),
            count(polls, "poll"),
            count(applications, "application"),
        )];
        sentences.extend((*hidden > 0).then(|| {
            format!(
                "The recording lacks {} that the ResourceManager hid; {HIDDEN_ADVICE}.",
                count(hidden, "application")
            )
        }));
        sentences.extend(unlisted.then(|| sentence(UNLISTED_WORK)));
        sentences.extend(outage.as_ref().map(|why| format!("It ends early, since the last poll got no answer: {why}")));
        sentences.iter().map(|sentence| terminal.paragraph("", sentence)).collect()
    }

    pub fn json(&self) -> String {
        json_text(&self.document)
    }
}
