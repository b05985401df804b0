//! How much difference another configuration makes to the same work, and which differences an operator would feel.

use std::cmp::{Ordering, Reverse};

use serde::Serialize;

use super::played::Played;
use super::waits::took;
use crate::algorithms::sort;
use crate::engine::{AppId, AppView, Stage};
use crate::expect::felt::{self, LEAST_FINISH, LEAST_WAIT};
use crate::expect::{Milestone, Took};
use crate::render::lists::grouped;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Gains,
    Loses,
}

/// The size of the difference that the other configuration makes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Effect {
    /// Whether no application gains or loses, and no sum changes enough to be felt, in all or in any queue. It is
    /// false if something is `undecided`.
    pub negligible: bool,
    /// Present if the other configuration's ACLs may turn away users whose groups are not known. The figures take it that
    /// they are let in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<String>,
    #[serde(flatten)]
    pub all: Tally,
    /// Each queue with applications, the one whose times change most first.
    pub queues: Vec<QueueEffect>,
}

/// The difference for one queue's applications.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueEffect {
    /// Where they land on the first configuration, or else on the other. Null for those that both reject.
    pub path: Option<String>,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Tally {
    /// How many applications there are.
    pub apps: usize,
    /// How many fare better, by enough to be felt.
    pub gain: usize,
    /// How many fare worse.
    pub lose: usize,
    /// How many are accepted on only one of the configurations, or finish on only one.
    pub other_outcome: usize,
    /// From submission to the start of the AM.
    pub wait: Sums,
    /// From submission to the finish.
    pub finish: Sums,
}

/// Seconds, summed over the applications that neither run rejects or kills before that moment.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Sums {
    /// On the first configuration.
    pub before: u64,
    /// On the other.
    pub after: u64,
    /// How many applications are in the sums.
    pub apps: u64,
    /// How many of those had not got so far when a run ended. They count with their time until then.
    pub cut_short: u64,
}

impl Sums {
    pub fn is_felt(&self) -> bool {
        felt::in_sum([self.before, self.after], self.apps).is_ne()
    }

    fn difference(&self) -> u64 {
        self.before.abs_diff(self.after)
    }
}

impl Tally {
    pub fn is_felt(&self) -> bool {
        self.other_outcome > 0 || self.wait.is_felt() || self.finish.is_felt()
    }
}

/// The run on the first configuration, and that on the other.
#[derive(Clone, Copy)]
pub struct Runs<'a>(pub [&'a Played<'a>; 2]);

impl<'a> Runs<'a> {
    /// Those that both runs came to submit.
    pub fn apps(self) -> impl ExactSizeIterator<Item = AppId> + Clone {
        self.0[0].view().app_ids().take(self.0[1].view().apps().len())
    }

    fn views(self, app: AppId) -> [AppView<'a>; 2] {
        self.0.map(|run| run.view().app(app))
    }

    /// A run that ends sooner has come to rest, so what still waits in it would wait as long as the other lasts.
    fn times(self, app: AppId, of: Milestone) -> Option<[Took; 2]> {
        let last = self.0.iter().filter_map(|run| run.last).max().unwrap_or(0);
        let [before, after] = self.views(app).map(|app| took(app, last, of));
        Some([before?, after?])
    }

    fn outcome(self, app: AppId) -> Ordering {
        let [before, after] = self.views(app).map(|app| (app.stage != Stage::Rejected, app.finished_at.is_some()));
        after.cmp(&before)
    }

    /// What counts first is whether it is accepted and finishes, and then when it does. If it does not finish, the
    /// containers that it got count. When it starts counts last.
    pub fn change(self, app: AppId) -> Option<Change> {
        let sooner = |of: Milestone, least| {
            let times = self.times(app, of);
            times.map_or(Ordering::Equal, |times| felt::in_one(times.map(|it| it.seconds.into()), least).reverse())
        };
        let views = self.views(app);
        let progress = if views[0].finished_at.is_some() {
            sooner(Milestone::Finish, LEAST_FINISH)
        } else {
            felt::in_one(views.map(|app| app.completed + app.running()), 1)
        };
        let starts = views[1].started_at.is_some().cmp(&views[0].started_at.is_some());
        match self.outcome(app).then(progress).then(starts).then(sooner(Milestone::Start, LEAST_WAIT)) {
            Ordering::Greater => Some(Change::Gains),
            Ordering::Equal => None,
            Ordering::Less => Some(Change::Loses),
        }
    }

    /// Its queue in each run that accepts it.
    pub fn homes(self, app: AppId) -> [Option<&'a str>; 2] {
        self.0.map(|run| {
            let own = run.view().app(app);
            (own.stage != Stage::Rejected).then(|| run.view().queue(own.queue).path)
        })
    }

    pub fn tally(self, apps: &[AppId]) -> Tally {
        let with = |wanted| apps.iter().filter(|&&app| self.change(app) == Some(wanted)).count();
        let sums = |of: Milestone| {
            let mut sums = Sums::default();
            for [before, after] in apps.iter().filter_map(|&app| self.times(app, of)) {
                sums.before += u64::from(before.seconds);
                sums.after += u64::from(after.seconds);
                sums.apps += 1;
                sums.cut_short += u64::from(before.is_unreached || after.is_unreached);
            }
            sums
        };
        Tally {
            apps: apps.len(),
            gain: with(Change::Gains),
            lose: with(Change::Loses),
            other_outcome: apps.iter().filter(|&&app| self.outcome(app).is_ne()).count(),
            wait: sums(Milestone::Start),
            finish: sums(Milestone::Finish),
        }
    }

    pub fn effect(self) -> Effect {
        let homes = self.apps().map(|app| (self.homes(app).into_iter().flatten().next(), app));
        let mut queues: Vec<QueueEffect> = grouped(homes.collect())
            .into_iter()
            .map(|(path, apps)| QueueEffect { path: path.map(String::from), tally: self.tally(&apps) })
            .collect();
        sort::by_key(&mut queues, |it| Reverse(it.tally.finish.difference().max(it.tally.wait.difference())));
        let all = self.tally(&Vec::from_iter(self.apps()));
        let negligible = all.gain + all.lose == 0 && !all.is_felt() && !queues.iter().any(|it| it.tally.is_felt());
        let undecided = self.0[1].doubt.clone();
        Effect { negligible: negligible && undecided.is_none(), undecided, all, queues }
    }
}
