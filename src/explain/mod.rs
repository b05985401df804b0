//! From the engine's refusals to causes, and from causes to remedies.
//!
//! A [`Situation`] is an engine at one moment. For one application in it, `cause` has the sentence, `working` the
//! arithmetic, `deciding` the settings, `checklist` what passes, `holders` who is in the way, and `outlook` whether
//! waiting helps. `levers` are the changes that might lift a refusal; `search` keeps those that work in a `trial`,
//! `remedy` words them, and `commands` has what to paste. `booking` is for the reservation system.
//! `target` finds where a rejected application was bound.
//! `pasted` says what it can from Hadoop's own message, and `guesses` makes up situations that would give that message.

mod booking;
mod cause;
mod checklist;
mod cited;
mod commands;
mod deciding;
mod guesses;
mod holders;
mod levers;
mod outlook;
mod pasted;
mod reasons;
mod remedy;
mod search;
mod state;
mod target;
mod trial;
mod working;

pub use checklist::{Check, Mark};
pub use commands::move_command;
pub use guesses::{ample_nodes, guesses};
pub use holders::Holder;
pub use levers::Edit;
pub use outlook::Outlook;
pub use reasons::Reasons;
pub use remedy::{Needs, Remedy, RemedyAction};
pub use state::ExplainedState;

use crate::algorithms::sort;
use crate::cluster::time;
use crate::diagnostic::{Reason, words};
use crate::engine::{AppId, Engine, EngineView, PartitionId, QueueSerial, Refusal, Stage, Wanted, Why};
use crate::error::{NameError, Unreadable};
use crate::hadoop::Partition;
use crate::queues::Queue;
use crate::settings::Cited;

/// Only so many causes get remedies when all are listed, since each takes many trials.
const MOST_SEARCHED: usize = 10;

/// A what-if is played for at most this long, and ends once its application has met a refusal for [`SETTLED`] seconds.
const LONGEST_WHAT_IF: u32 = 3600;
const SETTLED: u32 = 5;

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
}

#[derive(Default)]
pub struct Explanation {
    pub app: String,
    pub user: Option<String>,
    pub state: ExplainedState,
    pub queue: Option<String>,
    /// `None` where it does not wait, or where nothing tells why.
    pub reason: Option<Reason>,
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
    /// What was assumed, or cannot be known.
    pub unknown: Vec<String>,
}

/// Applications that wait for one cause, with the explanation of the oldest.
pub struct Group {
    pub apps: Vec<String>,
    pub first: Explanation,
}

/// A scenario's names, such as "one", would read as words of the sentence.
fn called(app: &str) -> String {
    if app.starts_with("application") { app.to_owned() } else { format!("application {app}") }
}

/// One application of a situation.
#[derive(Clone, Copy)]
struct Case<'a> {
    situation: &'a Situation<'a>,
    engine: EngineView<'a>,
    app: AppId,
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

impl Situation<'_> {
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

    /// By its name, which on a running cluster is its id.
    pub fn find(&self, name: &str) -> Result<AppId, Unreadable> {
        let names = || self.view().apps().map(|app| app.submission.name.as_str());
        names().position(|own| own == name).map(AppId::at).ok_or_else(|| {
            let later = self.view().setup().workload.apps.iter().find(|app| app.name == name);
            let closest = words::closest(name, names().filter(|it| !it.starts_with("application_")));
            let name = name.to_owned();
            Unreadable::from(match (later, closest) {
                (Some(later), _) => NameError::LaterApp { name, at: time::text(later.at) },
                (_, Some(meant)) => NameError::MisspeltApp { name, closest: meant.to_owned() },
                _ if names().len() == 0 => NameError::NoApps { name },
                _ => NameError::UnknownApp { name, known: names().map(String::from).collect() },
            })
        })
    }

    fn case(&self, app: AppId) -> Case<'_> {
        Case { situation: self, engine: self.view(), app }
    }

    /// With no trial.
    fn describe(&self, app: AppId) -> Explanation {
        let case = self.case(app);
        let own = self.view().app(app);
        let mut explanation = Explanation {
            app: case.name().to_owned(),
            user: Some(case.user().to_owned()),
            // Whether it would run is for the nodes to say.
            state: ExplainedState::App(if own.stage == Stage::Running && !self.has_real_nodes {
                Stage::Accepted
            } else {
                own.stage
            }),
            queue: match own.stage {
                Stage::Rejected => case.target().map(|queue| queue.path.clone()),
                _ => Some(self.view().queue(own.queue).path.to_owned()),
            },
            checks: case.checklist(),
            ..Explanation::default()
        };
        case.add_cause(&mut explanation);
        explanation
    }

    pub fn explain(&self, app: AppId) -> Result<Explanation, Unreadable> {
        let case = self.case(app);
        let mut explanation = self.describe(app);
        if matches!(self.view().why(app), Some(Why::Refused(Refusal::UnknownParallelApps))) {
            explanation
                .unknown
                .push("Without that limit no remedy can be tried; give the cluster's file with --config.".to_owned());
        } else if explanation
            .reason
            .is_some_and(|reason| ![Reason::GroupsUnknown, Reason::MappingsUnknown].contains(&reason))
        {
            explanation.outlook = case.outlook()?;
            let found = search::remedies(case)?;
            let is_other = |refusal: &Refusal| Some(refusal.reason()) != explanation.reason;
            let also = self
                .view()
                .refusals(app)
                .into_iter()
                .find(is_other)
                .filter(|_| self.view().activated_in(app).is_none() && explanation.reason != Some(Reason::NoNodes));
            let words = |it: Refusal| (it.reason(), Reasons(self.view()).refusal(app, self.view().app(app).queue, &it));
            explanation.next = also.map(words).or(found.next);
            explanation.remedies = Some(found.remedies);
        }
        Ok(explanation)
    }

    /// Every application that waits or was rejected, the largest group first.
    pub fn groups(&self) -> Result<Vec<Group>, Unreadable> {
        let mut all = std::collections::BTreeMap::<_, Vec<AppId>>::new();
        for app in self.view().apps() {
            let number = app.id;
            let Some(why) = self.view().why(number) else { continue };
            let is_users = why.reason().is_of_user();
            let place = match &why {
                Why::Rejected(_) => (usize::MAX, &*app.submission.queue),
                Why::Refused(
                    Refusal::NoNodes { partition }
                    | Refusal::PartitionFull { partition, .. }
                    | Refusal::RoomWithheld { partition, .. },
                ) => (partition.index(), ""),
                Why::Refused(
                    Refusal::QueueMaximum { queue, .. } | Refusal::MaxParallelApps { queue: Some(queue), .. },
                ) => (queue.index(), ""),
                _ => (app.queue.index(), ""),
            };
            let partition = self.view().wanted(number).map(|Wanted { partition, .. }| partition);
            all.entry((why.reason(), place, partition, is_users.then_some(&app.submission.user)))
                .or_default()
                .push(number);
        }
        let mut all: Vec<Vec<AppId>> = all.into_values().collect();
        sort::by_key(&mut all, |apps| (std::cmp::Reverse(apps.len()), apps[0]));
        let group = |(rank, apps): (usize, Vec<AppId>)| {
            let first = if rank < MOST_SEARCHED { self.explain(apps[0])? } else { self.describe(apps[0]) };
            Ok(Group { apps: apps.iter().map(|&app| self.case(app).name().to_owned()).collect(), first })
        };
        let bookings =
            self.view().setup().workload.bookings.iter().filter_map(|booking| self.explain_booking(&booking.name));
        let refused =
            bookings.filter(|it| it.reason.is_some()).map(|first| Ok(Group { apps: vec![first.app.clone()], first }));
        all.into_iter().enumerate().map(group).chain(refused).collect()
    }
}
