//! The changes that might lift a refusal. A lever only proposes; whether it works is for a trial to say.
//!
//! `admission` has those for a rejection, `limits` for a queue's limits, and `labels` for partitions. `room` has those for
//! what others hold, with `sharing` within a queue and `preemption`. `nodes` changes the cluster, and `actions` need no setting.

mod actions;
mod admission;
mod labels;
mod limits;
mod nodes;
mod preemption;
mod room;
mod sharing;

pub use actions::{Act, Edit};

use super::{Case, Situation};
use crate::engine::{AppId, EngineView, Why};
use crate::hadoop::{Key, Partition, java};
use crate::queues::Queue;
use crate::settings::Cited;

/// The order in which remedies are offered: the less it disturbs, the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Nothing binds any more, and Hadoop only has to look again.
    AsItIs,
    /// A slip in the submission.
    Correction,
    Limit,
    /// It decides who gets the room as other applications' tasks end.
    Sharing,
    Preemption,
    /// A new queue or mapping.
    Structure,
    Move,
    /// They come back larger.
    NodeManagers,

    /// It needs a restart, or is a guess at what was meant.
    Later,
    /// No trial can tell whether the job itself would still work.
    Resubmission,
    /// It frees nothing now.
    Prevention,
    Nodes,
    Kill,
}

impl Rank {
    pub fn most(self) -> usize {
        if matches!(
            self,
            Self::Correction | Self::Limit | Self::Sharing | Self::Later | Self::Resubmission | Self::Prevention
        ) {
            2
        } else {
            1
        }
    }

    /// Whether it is worth more changes. Another queue is of use only as it is.
    pub fn leads_chains(self) -> bool {
        matches!(self, Self::Correction | Self::Limit | Self::Preemption | Self::Structure | Self::NodeManagers)
    }
}

#[derive(Clone, Default)]
pub struct Change {
    pub values: Vec<(String, String)>,
    pub act: Option<Act>,
    /// An order, in lower case.
    pub says: String,
    /// What it allows from now on that others may mind.
    pub costs: String,
}

#[derive(Clone)]
pub struct Lever {
    pub rank: Rank,
    /// The smallest change first.
    pub rungs: Vec<Change>,
    /// A higher rung does all that a lower one does.
    pub is_ordered: bool,
}

impl Lever {
    fn ladder(rank: Rank, rungs: impl IntoIterator<Item = Change>) -> Option<Self> {
        Some(Self { rank, rungs: rungs.into_iter().collect(), is_ordered: true })
            .filter(|lever| !lever.rungs.is_empty())
    }

    fn one(rank: Rank, change: Change) -> Option<Self> {
        Self::ladder(rank, [change])
    }

    fn unordered(self) -> Self {
        Self { is_ordered: false, ..self }
    }
}

impl Change {
    fn set(key: String, value: impl ToString, says: String) -> Self {
        Self { values: vec![(key, value.to_string())], says, ..Self::default() }
    }

    fn act(act: Act, says: String) -> Self {
        Self { act: Some(act), says, ..Self::default() }
    }

    /// A NodeManager's settings are not the ResourceManager's to read.
    pub(super) fn needs_refresh(&self) -> bool {
        match self.act {
            Some(Act::Refresh) => true,
            Some(Act::Enlarge { .. }) => false,
            _ => !self.values.is_empty(),
        }
    }

    fn costing(self, costs: String) -> Self {
        Self { costs, ..self }
    }
}

impl Situation<'_> {
    /// The levers that are only settings, against what holds an application back at a later moment of this situation.
    pub fn settings_against(&self, engine: EngineView, app: AppId, why: &Why) -> Vec<Lever> {
        let mut all = Case { engine, ..self.case(app) }.own_levers(why);
        all.retain(|lever| lever.rungs.iter().all(|rung| matches!(rung.act, None | Some(Act::Earlier))));
        all
    }
}

impl Case<'_> {
    fn own_levers(self, why: &Why) -> Vec<Lever> {
        let all = match why {
            Why::Rejected(rejection) | Why::RequestRefused(rejection) => self.against_rejection(rejection),
            Why::Refused(refusal) => {
                [self.against_limit(refusal), self.for_room(refusal), vec![self.larger_nodes_for_wait()]].concat()
            }
            Why::AwaitsTurn => Vec::new(),
        };
        all.into_iter().flatten().collect()
    }

    pub(super) fn levers(self, why: &Why) -> Vec<Lever> {
        if matches!(why, Why::AwaitsTurn) {
            return Vec::new();
        }
        let mut all = self.own_levers(why);
        all.extend(self.actions(why).into_iter().flatten());
        if self.rivals_that_turn_over().is_empty() {
            all.retain(|lever| lever.rank != Rank::Sharing);
        }
        all
    }

    /// A flexible parent's leaf may have a line of its own, which beats the template.
    pub(super) fn key_on(self, queue: &Queue, key: &Key, label: &Partition) -> String {
        let config = self.engine.config();
        let own = key.on_partition(&queue.path, label);
        let has_own = !config.is_managed_leaf(queue) && self.citer().written(&own).is_some();
        if has_own { own } else { config.key_to_change(queue, key, label) }
    }

    /// Whether the queue takes this setting from the one for all queues, and that is the one to change.
    fn changes_for_all(self, queue: &Queue, key: &Key) -> bool {
        let is_inherited = |cited: Cited| cited.is_default || cited.key == key.global();
        // Without the file, each queue may have a line of its own that would beat it.
        self.is_for_many_queues
            && self.situation.knows_mappings
            && self.engine.config().profile.is_scheduler_wide(key)
            && self.citer().on(queue, key, Partition::DEFAULT).is_some_and(is_inherited)
    }

    /// The queues that a change of this setting bears on.
    fn reach<'q>(self, queue: &'q Queue, key: &Key) -> &'q str {
        if self.changes_for_all(queue, key) { "every queue that sets none" } else { &queue.path }
    }

    /// Sets a number on a queue.
    fn raise(self, queue: &Queue, key: &Key, label: &Partition, value: impl ToString) -> Change {
        let is_for_all = label.is_default() && self.changes_for_all(queue, key);
        let name = if is_for_all { key.global() } else { self.key_on(queue, key, label) };
        let value = value.to_string();
        let now = self
            .citer()
            .on(queue, key, label)
            .map(|it| java::trim(&it.value).to_owned())
            .filter(|now| !now.is_empty() && now != "-1");
        let whose = if name.contains("-template.") {
            format!("the template of {}", queue.path)
        } else if is_for_all {
            self.reach(queue, key).to_owned()
        } else {
            queue.path.clone()
        };
        let place = label.qualifier();
        let says = match now {
            Some(now) => format!("raise {} of {whose}{place} from {now} to {value}", key.name),
            None => format!("set {} of {whose}{place} to {value}", key.name),
        };
        Change::set(name, value, says)
    }
}

/// Round counts above `now`, for limits on applications.
fn counts_above(now: i32) -> impl Iterator<Item = i64> {
    let now = i64::from(now.max(0));
    let round = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000].into_iter();
    (now + 1..now + 4)
        .filter(move |_| now < 20)
        .chain(round.filter(move |&count| count > now + 3 || now >= 20 && count > now))
}
