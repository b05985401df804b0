//! Where the applications that a wait is for could be moved. A streaming job never ends by itself.

use std::collections::HashMap;

use super::affected::{Move, affected};
use super::diff::Pairing;
use super::side::Subtrees;
use super::{Route, Side};
use crate::engine::{AppId, EngineView, PartitionId};
use crate::hadoop::{Partition, Resources};
use crate::queues::is_within;
use crate::queues::{Config, Limits, Queue, Right, RunState, Sizing, lineage};

pub(super) fn list(engine: EngineView, apps: &[AppId], sides: [&Side; 2], route: &mut Route) {
    let [Side { config: Some(old), .. }, _] = sides else { return };
    route.remaining_first = remaining(engine, apps, sides, old, &route.wait_first);
    let has_state = |queue: &Queue, state| engine.live().state(queue.id) == state;
    let is_stuck = |path: &&String| {
        let config = engine.config();
        let mut leaves = config.queues.iter().filter(|queue| queue.is_leaf() && is_within(&queue.path, path));
        config.at_path(path).is_some_and(|top| has_state(top, RunState::Draining))
            && leaves.all(|leaf| has_state(leaf, RunState::Stopped))
    };
    route.stuck = route.wait_first.iter().filter(is_stuck).cloned().collect();
    for step in &mut route.steps {
        step.remaining =
            step.config().map_or_else(Vec::new, |config| remaining(engine, apps, sides, config, &step.wait_for));
    }
}

fn remaining(engine: EngineView, apps: &[AppId], sides: [&Side; 2], config: &Config, draining: &[String]) -> Vec<Move> {
    if draining.is_empty() {
        return Vec::new();
    }
    let [old, new] = sides;
    let tops = Subtrees::of(draining);
    let is_draining = |path: &str| tops.contain(path);
    let sizing = Sizing::new(config, &engine.sizing().totals());
    let pairing = Pairing::of(sides);
    let mut room = Room { engine, config, sizing, used: HashMap::new(), apps: HashMap::new() };
    for (state, path) in engine.queues().filter(|state| state.id.is_some()).map(|state| (state, state.path)) {
        room.used.insert(
            path,
            engine.partition_ids().map(|partition| engine.account(state.serial, partition).used.clone()).collect(),
        );
        room.apps.insert(path, state.active_apps + state.pending_apps);
    }
    let one = |&app: &AppId| {
        let affected = Some(affected(engine, app)).filter(|affected| is_draining(&affected.queue))?;
        let heir =
            old.at_path(&affected.queue).and_then(|queue| pairing.new_of(queue)).map(|id| &new.queues()[id].path);
        let held: Vec<Resources> = engine.partition_ids().map(|partition| engine.held_by(app, partition)).collect();
        room.add_used(&affected.queue, &held, -1);
        let open = config.queues.iter().filter(|it| RunState::of(it) == RunState::Running && !is_draining(&it.path));
        let spare = open.filter_map(|queue| Some((room.spare(app, &held, queue)?, queue)));
        let target = spare.max_by_key(|&(spare, queue)| (Some(&queue.path) == heir, spare)).map(|(_, queue)| queue);
        room.add_used(target.map_or(&affected.queue, |queue| &queue.path), &held, 1);
        let name = |queue: &Queue| config.name_for_hadoop(queue).to_owned();
        let submission = engine.app(app).submission;
        Some(Move {
            affected,
            never_ends: submission.found.is_none().then(|| submission.never_ends()),
            target: target.map(name),
        })
    };
    apps.iter().filter_map(one).collect()
}

/// What each queue would hold after the moves so far, by path.
struct Room<'a> {
    engine: EngineView<'a>,
    config: &'a Config,
    sizing: Sizing,
    used: HashMap<&'a str, Vec<Resources>>,
    apps: HashMap<&'a str, usize>,
}

impl Room<'_> {
    fn add_used(&mut self, path: &str, held: &[Resources], sign: isize) {
        for queue in lineage(path).filter_map(|path| self.config.at_path(path)) {
            let used = self.used.entry(&queue.path).or_insert_with(|| held.iter().map(|it| it.scaled(0)).collect());
            for (used, held) in used.iter_mut().zip(held) {
                used.add(&held.scaled(sign as i64));
            }
            let apps = self.apps.entry(&queue.path).or_default();
            *apps = apps.saturating_add_signed(sign);
        }
    }

    /// The memory that a leaf has left of its guarantee, if it can take the application at all.
    fn spare(&self, app: AppId, held: &[Resources], leaf: &Queue) -> Option<i64> {
        let config = self.config;
        let submission = self.engine.app(app).submission;
        let types = &self.config.cluster.types;
        let limits = Limits::of(config, &self.sizing, leaf)?;
        let user = &*submission.user;
        let groups = self.engine.setup().users.get(user).map_or(&[][..], Vec::as_slice);
        let may_submit =
            [Right::Submit, Right::Administer].into_iter().any(|right| config.lists(leaf, right, user, groups));
        let takes = |ask: &crate::cluster::Ask| {
            let label = ask.label.as_deref().or(submission.label.as_deref()).unwrap_or(Partition::DEFAULT);
            leaf.may_use(label) && config.cluster.granted(&ask.size.resources(types), &leaf.largest_container()).is_ok()
        };
        let used =
            |queue: &Queue, at: usize| self.used.get(queue.path.as_str()).map_or(types.zero(), |used| used[at].clone());
        let fits = |(at, held): (usize, &Resources)| {
            let label = self.engine.partition(PartitionId::at(at)).name;
            let fits_in =
                |queue| config.calculator().fits(&used(queue, at).plus(held), &self.sizing.part(queue, label).maximum);
            held.is_zero() || leaf.may_use(label) && config.lineage(leaf).all(fits_in)
        };
        let has_place = (self.apps.get(leaf.path.as_str()).copied().unwrap_or(0) as i64) < limits.applications().into()
            && !limits.rejects_all();
        let is_open =
            (may_submit || !config.cluster.acls_enabled.value) && has_place && submission.asks.iter().all(takes);
        (is_open && held.iter().enumerate().all(fits))
            .then(|| self.sizing.part(leaf, Partition::DEFAULT).guaranteed.minus(&used(leaf, 0))[crate::hadoop::MEMORY])
    }
}
