//! Who is hurt: the refresh, played on a known cluster at the moment when it would come.

use std::collections::BTreeMap;

use super::affected::{AffectedApp, affected};
use super::{Refresh, Route, Side, findings, moves};
use crate::engine::{AppId, Engine, EngineView, Options, Setup};
use crate::error::Unreadable;
use crate::hadoop::{OwnedPartition, Resources};
use crate::queues::{Config, RunState, Sizing};
use crate::settings::Settings;
use crate::wording::Scale;

/// A scenario on the old side. It has no event after the second of the refresh.
pub struct Cluster<'a> {
    pub name: &'a str,
    pub setup: Setup<'a>,
    /// The refresh comes after this second's events.
    pub at: u32,
}

/// A queue that holds more than it is to have. Amounts are in words.
#[derive(Clone, Debug)]
pub struct Excess {
    pub queue: String,
    pub partition: OwnedPartition,
    pub used: String,
    pub limit: String,
    pub over: String,
}

#[derive(Debug, Default)]
pub struct Impact {
    pub cluster: String,
    pub at: u32,
    pub applications: usize,
    pub in_stopping_queues: Vec<AffectedApp>,
    pub in_removed_queues: Vec<AffectedApp>,
    pub over_maximum: Vec<Excess>,
    /// More of it is preemptable than before.
    pub preemptable: Vec<Excess>,
    /// Within [`Self::HORIZON`] of the refresh, and not without it; and the reverse.
    pub starting: Vec<AffectedApp>,
    pub held_back: Vec<AffectedApp>,
}

impl Impact {
    /// The seconds after the refresh within which a waiting application counts as started by it.
    pub const HORIZON: u32 = 60;
}

impl<'a> Cluster<'a> {
    pub(super) fn engine<'b>(&self) -> Result<Engine<'b>, Unreadable>
    where
        'a: 'b,
    {
        let mut engine = Engine::new(self.setup, Options::default());
        if let Some(before) = self.at.checked_sub(1) {
            engine.play(Some(before))?;
        }
        engine.play_events()?;
        Ok(engine)
    }

    /// Puts this cluster's verdict in the place of the idle one's, and lists what each wait of the route is for.
    pub(super) fn assess(
        &self,
        mut unchanged: Engine<'a>,
        sides: [&Side; 2],
        reread: &'a Settings,
        verdict: &mut Refresh,
        route: Option<&mut Route>,
    ) -> Result<Impact, Unreadable> {
        let [_, new] = sides;
        let mut refreshed = unchanged.clone();
        let outcome = refreshed.refresh_with(reread)?;
        let before = unchanged.view();
        let after = refreshed.view();
        *verdict = Refresh::of(sides, [before.live(), after.live()], reread, outcome);
        let apps: Vec<AppId> = before.app_ids().filter(|&app| before.app(app).stage.is_unfinished()).collect();
        let mut impact =
            Impact { cluster: self.name.to_owned(), at: self.at, applications: apps.len(), ..Impact::default() };
        let mut orphans = BTreeMap::<String, Vec<String>>::new();
        for &app in &apps {
            let affected = affected(before, app);
            let leaf = before.app(app).queue;
            if verdict.is_accepted() && after.lineage(leaf).any(|queue| after.queue(queue).id.is_none()) {
                orphans.entry(affected.queue.clone()).or_default().push(affected.app.clone());
            }
            // A created queue has the fate of the nearest one in the file.
            let listed = before
                .lineage(leaf)
                .filter_map(|queue| Some(&before.config()[before.queue(queue).id?]))
                .find(|it| !it.is_created);
            let Some(listed) = listed.filter(|_| new.config.is_some()) else { continue };
            match new.at_path(&listed.path).filter(|_| !new.lacks(listed)) {
                None => impact.in_removed_queues.push(affected),
                Some(twin) if new.is_stopped(twin) && before.live().state(listed.id) == RunState::Running => {
                    impact.in_stopping_queues.push(affected);
                }
                Some(_) => {}
            }
        }
        verdict.orphans = orphans.iter().map(|(queue, apps)| findings::orphan(queue, Some(apps), new)).collect();
        let totals = before.sizing().totals();
        if verdict.is_accepted() {
            impact.weigh(before, after.config(), || after.live().sizing(&totals));
        } else if let Some(goal) = new.config.filter(|_| new.starts) {
            // Where the refresh is refused, what matters is where the steps lead.
            impact.weigh(before, goal, || Sizing::new(goal, &totals));
        }
        if let Some(route) = route {
            moves::list(before, &apps, sides, route);
        }
        if verdict.is_accepted() {
            let waiting: Vec<_> = apps
                .iter()
                .filter(|&&app| before.app(app).started_at.is_none())
                .map(|&app| (app, affected(before, app)))
                .collect();
            for engine in [&mut unchanged, &mut refreshed] {
                engine.play(Some(self.at + Impact::HORIZON))?;
            }
            for (app, affected) in waiting {
                match [unchanged.view(), refreshed.view()].map(|engine| engine.app(app).started_at.is_some()) {
                    [false, true] => impact.starting.push(affected),
                    [true, false] => impact.held_back.push(affected),
                    _ => {}
                }
            }
        }
        Ok(impact)
    }
}

impl Impact {
    /// Holds what each queue uses now against its sizes in `goal`.
    fn weigh(&mut self, engine: EngineView, goal: &Config, size_goal: impl FnOnce() -> Sizing) {
        let config = engine.config();
        let calculator = engine.config().calculator();
        if goal.cluster.types.names() != config.cluster.types.names() {
            return;
        }
        let sizing = size_goal();
        for (state, partition) in engine.queues().flat_map(|it| std::iter::repeat(it).zip(engine.partitions())) {
            let (Some(id), Some(twin)) = (state.id, goal.at_path(state.path)) else { continue };
            let account = engine.account(state.serial, partition.id);
            let part = sizing.part(twin, partition.name);
            let scale = Scale { config: goal, sizing: &sizing, total: partition.total, has_nodes: true };
            let over = |limit: &Resources| account.used.minus(limit).positive();
            let excess = |limit: &Resources| {
                let [used, limit, over] = [account.used, limit, &over(limit)].map(|amounts| scale.inline(amounts));
                Excess { queue: state.path.to_owned(), partition: partition.name.to_owned(), used, limit, over }
            };
            if !calculator.fits(&over(&part.maximum), &over(account.maximum)) {
                self.over_maximum.push(excess(&part.maximum));
            }
            let was_safe = if config.preemption_disabled(&config[id]) { &account.used } else { &account.guaranteed };
            if twin.is_leaf()
                && !goal.preemption_disabled(twin)
                && !calculator.fits(&over(&part.guaranteed), &over(was_safe))
            {
                self.preemptable.push(excess(&part.guaranteed));
            }
        }
    }
}
