//! What Hadoop and its clients print, read as evidence.
//!
//! `text` undoes what pasting has done to a log. Each of the `wordings` is a `template` that turns a message into
//! `fact`s. `log` sorts those by application, and a `story` keeps the latest state of each. The result is a [`Paste`],
//! with a [`Clue`] to its last application, or a [`Trouble`] of the cluster.

mod clock;
mod clue;
mod fact;
mod ids;
mod log;
mod story;
mod template;
mod text;
mod trouble;
mod wordings;

use std::ops::RangeInclusive;

pub use clue::{Clue, Ending, Excess, LastNode, LostQueue, Progress, RejectionClue, Share, SkipClue, Speaker};
pub use ids::{application_id, application_in, application_of};
pub use trouble::{Change, Fault, Occasion, Trouble};

use super::{AppState, Size};
use crate::hadoop::{OwnedPartition, Release};

/// A status report, a log or a lone message.
#[derive(Clone, Debug, Default)]
pub struct Paste {
    pub app: Option<String>,
    pub user: Option<String>,
    pub queue: Option<String>,
    pub state: Option<AppState>,
    /// The AM's partition; empty for the default one.
    pub partition: OwnedPartition,
    pub am: Option<Size>,
    /// The last message that still holds in that state.
    pub clue: Option<Clue>,
    /// The last message that a later state has overtaken.
    pub earlier: Option<Clue>,
    /// How long the state, or the progress of a running application, has been as it is.
    pub waited: Option<Waited>,
    /// How long it was ACCEPTED, if it no longer is.
    pub waited_for_am: Option<u32>,
    /// How many seconds the log goes on after its clue.
    pub age_of_clue: Option<u32>,
    pub has_run: bool,
    pub has_been_preempted: bool,
    pub was_short_of_executors: bool,
    pub headroom: Option<Size>,
    /// How many were running when the client asked.
    pub node_managers: Option<u32>,
    /// How many more applications the text tells of.
    pub other_apps: usize,
    /// What is wrong with the cluster, where the text is about that.
    pub trouble: Option<Trouble>,
    /// The same, where the text is about an application, or does not show whose exception it is.
    pub other_trouble: Option<Trouble>,
    /// The release that a daemon names as it starts.
    pub release: Option<Release>,
    /// The releases that have its wording, unless all do.
    pub releases: Option<RangeInclusive<Release>>,
}

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waited {
    AtLeast(u32),
    /// That holds if the client's clock is in the ResourceManager's time zone.
    InOneTimeZone(u32),
}

impl Paste {
    pub fn read(pasted: &str) -> Self {
        Self::read_into(log::Log::new(), pasted)
    }

    /// An application that has gone on keeps the diagnostics of its last wait, so they are read in the light of its state.
    pub fn of_diagnostics(diagnostics: &str, state: &AppState) -> Self {
        let mut log = log::Log::new();
        log.take(fact::Fact::State(state.clone()), None);
        Self { state: Some(state.clone()), trouble: None, other_apps: 0, ..Self::read_into(log, diagnostics) }
    }

    fn read_into(mut log: log::Log, pasted: &str) -> Self {
        let text = text::Text::new(pasted);
        for (fact, time) in fact::read(&text) {
            log.take(fact, time);
        }
        let mut paste = log.finish(text.time_at(text.bytes.len()));
        // With no node, nothing else can be why an AM waits.
        let may_wait = matches!(paste.state, None | Some(AppState::Accepted)) && !paste.has_run;
        if paste.node_managers == Some(0) && may_wait && matches!(paste.clue, None | Some(Clue::Undiagnosed)) {
            paste.clue = Some(Clue::NoNodes);
        }
        paste
    }

    pub fn tells_of_app(&self) -> bool {
        self.state.is_some() || self.clue.is_some()
    }
}

/// Whether a line begins as a log's do, with a date and a time.
pub fn is_logged(line: &str) -> bool {
    !line.starts_with(['{', '<', '#']) && clock::of_line(line).is_some()
}
