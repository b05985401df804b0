//! From the engine's refusals to causes, and from causes to remedies.
//!
//! A [`Situation`] is an engine at one moment, and `answer` puts together what is said of one application in it.
//!
//! - Why it waits: `cause` has the sentence, `working` and `rejection_working` the arithmetic, `deciding` the settings,
//!   `checklist` what passes, `holders` who is in the way, and `tasks` with which containers. `target` finds where a
//!   rejected application was bound.
//! - Whether waiting helps: `outlook` decides from a `playout`, the search for a `deadlock`, and its `history`.
//! - What to do: `levers` are the changes that might lift a refusal. `search` keeps those that beat the `control` in a
//!   `trial`, `ease` makes them small, `remedy` words them, and `commands` has what to paste.
//!
//! `groups` does all that once for each cause, and `workers` on all cores. `booking` is for the reservation system, and
//! `shortfall` for containers that are granted less than they ask for.
//! `pasted` says what it can from Hadoop's own message, and `guesses` makes up situations that would give that message.
//! `submitter` tries where a user's submissions go, and `idle` answers the questions of `show` on an idle cluster.

mod answer;
mod booking;
mod cause;
mod checklist;
mod cited;
mod commands;
mod control;
mod deadlock;
mod deciding;
mod ease;
mod groups;
mod guesses;
mod history;
mod holders;
pub mod idle;
mod levers;
mod outlook;
mod pasted;
mod playout;
mod reasons;
mod rejection_working;
mod remedy;
mod search;
mod shortfall;
mod state;
pub mod submitter;
mod target;
mod tasks;
mod trial;
mod workers;
mod working;

pub use checklist::{Check, Mark};
pub use commands::move_command;
pub use ease::ease;
pub use groups::Group;
pub use guesses::{Declaration, Guess, Replay, ample_nodes};
pub use holders::Holder;
pub use levers::{Change, Edit, Lever, Rank};
pub use outlook::{Outlook, Verdict};
pub use pasted::{Evidence, Inspected};
pub use reasons::Reasons;
pub use remedy::{Needs, Remedy, RemedyAction};
pub use state::ExplainedState;
pub use tasks::HeldContainers;
pub use workers::with_progress;

use crate::cluster::{application_of, time};
use crate::diagnostic::Reason;
use crate::engine::{AppId, Engine, EngineView, PartitionId, QueueSerial, Refusal, Stage, Why};
use crate::error::{NameError, Unreadable};
use crate::hadoop::Partition;
use crate::queues::Queue;
use crate::settings::Cited;

/// A what-if is played for at most this long, and ends once its application has met a refusal for [`SETTLED`] seconds.
const LONGEST_WHAT_IF: u32 = 3600;
const SETTLED: u32 = 5;

#[derive(Clone)]
pub struct Situation<'w> {
    pub engine: Engine<'w>,
    /// The last second played; `None` for a snapshot as it was found.
    pub at: Option<u32>,
    /// In a scenario, a user who is not listed has no groups. Elsewhere they are not known.
    pub knows_groups: bool,
    /// A running cluster does not show them.
    pub knows_mappings: bool,
    /// The name of the source whose settings a running cluster reported, and which has no lines to point to.
    pub reported_by: Option<String>,
    /// Otherwise ample ones stand in, whose sizes mean nothing.
    pub has_real_nodes: bool,
    /// Hears of each trial.
    pub tried: Option<std::sync::mpsc::Sender<()>>,
}

#[derive(Default)]
pub struct Explanation {
    pub app: String,
    pub user: Option<String>,
    pub state: ExplainedState,
    pub queue: Option<String>,
    /// `None` where it does not wait, or where nothing tells why.
    pub reason: Option<Reason>,
    /// For a pasted error of the cluster, the rule under which `check` or `plan` reports it.
    pub rule: Option<&'static str>,
    /// One sentence.
    pub summary: String,
    pub checks: Vec<Check>,
    pub working: Vec<String>,
    pub settings: Vec<Cited>,
    pub holders: Vec<Holder>,
    /// The reason that would bind if this one were lifted, and its sentence.
    pub next: Option<(Reason, String)>,
    pub outlook: Option<Outlook>,
    /// Best first. `None` where none was looked for.
    pub remedies: Option<Vec<Remedy>>,
    /// What to do about a paste, where that could not be tried.
    pub advice: Vec<String>,
    /// What was assumed, or cannot be known.
    pub unknown: Vec<String>,
}

/// A scenario's names, such as "one", would read as words of the sentence.
fn called(app: &str) -> String {
    if app.starts_with("application") { app.to_owned() } else { format!("application {app}") }
}

/// Its leaf's guarantee has no room left for the container that it waits for.
fn has_its_guarantee(engine: EngineView, app: AppId) -> bool {
    engine.wanted(app).is_some_and(|wanted| {
        let account = engine.account(engine.app(app).queue, wanted.partition);
        !engine.config().calculator().fits(&account.used.plus(wanted.size), account.guaranteed)
    })
}

/// One application of a situation.
#[derive(Clone, Copy)]
struct Case<'a> {
    situation: &'a Situation<'a>,
    engine: EngineView<'a>,
    app: AppId,
    /// It stands for applications of several queues, so a remedy changes the setting that they share.
    is_for_many_queues: bool,
}

impl<'a> Case<'a> {
    fn name(self) -> &'a str {
        &self.engine.app(self.app).submission.name
    }

    fn user(self) -> &'a str {
        &self.engine.app(self.app).submission.user
    }

    fn queue(self, number: QueueSerial) -> Option<&'a Queue> {
        Some(&self.engine.config()[self.engine.queue(number).id?])
    }

    /// `None` while it is rejected.
    fn leaf(self) -> Option<&'a Queue> {
        self.queue(self.engine.app(self.app).queue).filter(|queue| queue.is_leaf())
    }

    /// Of the queue that it is in, or that it was bound for.
    fn queue_path(self) -> Option<String> {
        let app = self.engine.app(self.app);
        match app.stage {
            Stage::Rejected => self.target().map(|queue| queue.path.clone()),
            _ => Some(self.engine.queue(app.queue).path.to_owned()),
        }
    }

    /// Whether a limit is the queue's own maximum, and not what other queues leave it.
    fn is_own_maximum(self, queue: QueueSerial, partition: PartitionId, limit: &crate::hadoop::Resources) -> bool {
        Reasons(self.engine).is_own_maximum(queue, partition, limit)
    }

    fn label(self, partition: PartitionId) -> &'a Partition {
        self.engine.partition(partition).name
    }

    fn amounts(self, amounts: &crate::hadoop::Resources) -> String {
        Reasons(self.engine).amounts(amounts)
    }

    fn knows_groups(self) -> bool {
        self.situation.knows_groups || self.engine.setup().users.contains_key(self.user())
    }
}

impl<'w> Situation<'w> {
    /// Of a scenario, in which all is known.
    pub fn of_scenario(engine: Engine<'w>, at: Option<u32>) -> Self {
        Self {
            engine,
            at,
            knows_groups: true,
            knows_mappings: true,
            reported_by: None,
            has_real_nodes: true,
            tried: None,
        }
    }

    pub fn view(&self) -> EngineView<'_> {
        self.engine.view()
    }

    /// Plays on until every application has been submitted, and each has what it asked for or stays refused.
    pub fn settle(&mut self) -> Result<(), Unreadable> {
        let last_event = self.view().setup().workload.events.last().map_or(0, |event| event.at);
        self.engine.play(Some(last_event))?;
        let mut at = last_event;
        let mut quiet = 0;
        let newest = self.view().app_ids().next_back();
        while at < last_event + LONGEST_WHAT_IF
            && let Some(newest) = newest
        {
            quiet = match self.view().why(newest) {
                None => break,
                Some(Why::AwaitsTurn | Why::Refused(Refusal::Locality { needed: Some(_), .. })) => 0,
                Some(_) if quiet == SETTLED => break,
                Some(_) => quiet + 1,
            };
            at += 1;
            self.engine.play(Some(at))?;
        }
        self.at = Some(at);
        Ok(())
    }

    /// By its name, which on a running cluster is its id; or by the id of its job, an attempt or a container.
    pub fn find(&self, name: &str) -> Result<AppId, Unreadable> {
        let names = || self.view().apps().map(|app| app.submission.name.as_str());
        let place_of = |name: &str| names().position(|own| own == name);
        place_of(name).or_else(|| place_of(&application_of(name)?)).map(AppId::at).ok_or_else(|| {
            let later = self.view().setup().workload.apps.iter().find(|app| app.name == name);
            Unreadable::from(match later {
                Some(later) => NameError::LaterApp { name: name.to_owned(), at: time::text(later.at) },
                None => NameError::of_app(name, names()),
            })
        })
    }

    fn case(&self, app: AppId) -> Case<'_> {
        Case { situation: self, engine: self.view(), app, is_for_many_queues: false }
    }

    pub fn explain(&self, app: AppId) -> Result<Explanation, Unreadable> {
        self.case(app).explain()
    }
}
