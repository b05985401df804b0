//! The first step: the old file, with the doomed queues stopped and nothing mapped to them.

use super::obstacles::Obstacles;
use super::{Drafts, Step, remap};
use crate::algorithms::sort;
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, java, keys};
use crate::plan::{Guards, Side, shares};
use crate::queues::{self, Config, Mode, Queue, State};
use crate::settings::{Layer, Rewrite, View};

/// The most that the queues which go give to their heirs while they drain, as a fraction of what they have.
const MOST_GIVEN: f64 = 0.5;

/// Those that a ResourceManager would start on, the best first. That is one which the guards allow, and which also adds
/// the queues that take the doomed ones' place, so that work can go there while they drain.
pub fn steps(
    sides: [&Side; 2],
    drafts: &dyn Drafts,
    obstacles: &Obstacles,
    guards: &Guards,
) -> Result<Vec<Step>, Unreadable> {
    let [old, _] = sides;
    let heirs = heirs(sides, obstacles);
    // Amounts are rounded, so a cut of just the limit may come out above it.
    let within_guard = guards.max_guarantee_cut.into_iter().flat_map(|most| [most / 100.0, most / 200.0]);
    let parts = [MOST_GIVEN].into_iter().chain(within_guard.filter(|&part| part > 0.0 && part < MOST_GIVEN));
    let mut steps = Vec::new();
    for part in parts.filter(|_| !heirs.is_empty()) {
        steps.extend(step(sides, drafts, obstacles, &heirs, part)?);
    }
    steps.extend(step(sides, drafts, obstacles, &[], 0.0)?);
    sort::by_key(&mut steps, |step| step.side(old).is_some_and(|side| !guards.cuts(old, &side).is_empty()));
    Ok(steps)
}

fn step(
    sides: [&Side; 2],
    drafts: &dyn Drafts,
    obstacles: &Obstacles,
    heirs: &[&Queue],
    part: f64,
) -> Result<Option<Step>, Unreadable> {
    let [old, new] = sides;
    let mut file = Rewrite::new(old.settings);
    let mut deeds = Vec::new();
    if !heirs.is_empty() {
        add(&mut file, sides, heirs, part, obstacles);
        deeds.push(format!("add {}", words::list(heirs.iter().map(|heir| &heir.path), "and")));
    }
    if old.hides_mappings {
        remap::copy_mappings(&mut file, new);
    }
    let Some(bytes) = file.apply(drafts.bytes()) else { return Ok(None) };
    let settings = drafts.read(&bytes)?;
    let Some(config) = queues::load(&settings, old.profile)?.config else { return Ok(None) };
    let mut file = Rewrite::new(&settings);
    deeds.extend(remap::away(&mut file, (&config, &settings), new, obstacles));
    deeds.extend(set_states(&mut file, old, obstacles));
    let Some(bytes) = file.apply(&bytes) else { return Ok(None) };
    let step = Step::interim(bytes, deeds.join("; "), old, drafts)?;
    Ok(step.filter(|step| step.config().is_some_and(|config| stops_just_the_doomed(config, old, obstacles))))
}

/// A state may be final, or reach other queues through a variable.
fn stops_just_the_doomed(config: &Config, old: &Side, obstacles: &Obstacles) -> bool {
    old.queues().iter().all(|queue| {
        let is_stopped = config.at_path(&queue.path).is_some_and(|twin| twin.state.value == State::Stopped);
        if obstacles.is_doomed(&queue.path) { is_stopped } else { old.is_stopped(queue) || !is_stopped }
    })
}

fn set_states(file: &mut Rewrite, old: &Side, obstacles: &Obstacles) -> Vec<String> {
    // Below a stopped queue, one that says RUNNING would be refused.
    let below =
        old.queues().iter().filter(|it| obstacles.is_doomed(&it.path) && it.state.is_own() && !old.is_stopped(it));
    let tops = obstacles.to_drain();
    let below = below.map(|queue| queue.path.clone());
    let states =
        [(State::Stopped, tops.iter().cloned().chain(below).collect()), (State::Running, obstacles.to_start.clone())];
    for (state, paths) in states {
        for path in &paths {
            file.set(&keys::STATE.on(path), state.name());
        }
    }
    let deeds = [("stop", &tops), ("start", &obstacles.to_start)].into_iter().filter(|(_, paths)| !paths.is_empty());
    deeds.map(|(verb, paths)| format!("{verb} {}", words::list(paths, "and"))).collect()
}

/// New queues beside one that goes for good. None, if one of them would make a short name in use ambiguous.
fn heirs<'a>([old, new]: [&'a Side; 2], obstacles: &Obstacles) -> Vec<&'a Queue> {
    let is_heir = |queue: &&Queue| {
        let parent = queue.parent.and_then(|id| old.at_path(&new.queues()[id.index()].path));
        old.at_path(&queue.path).is_none()
            && parent.is_some_and(|parent| {
                !obstacles.is_doomed(&parent.path) && leavers([old, new], parent).next().is_some()
            })
    };
    let heirs: Vec<&Queue> = new.queues().iter().filter(is_heir).collect();
    let [Some(before), Some(after)] = [old.config, new.config] else { return heirs };
    let mut names = heirs.iter().flat_map(|heir| after.subtree(heir)).map(|queue| &queue.name);
    if names.any(|name| before.find(name).one().is_some()) { Vec::new() } else { heirs }
}

fn leavers<'a>([old, new]: [&'a Side; 2], parent: &'a Queue) -> impl Iterator<Item = &'a Queue> {
    parent.children.iter().map(|id| &old.queues()[id.index()]).filter(|child| new.at_path(&child.path).is_none())
}

/// The heirs come with their own settings, and with up to `part` of the percentages or weights that the leaving queues
/// have. The siblings then keep their shares.
fn add(file: &mut Rewrite, sides: [&Side; 2], heirs: &[&Queue], part: f64, obstacles: &Obstacles) {
    let [old, new] = sides;
    for heir in heirs {
        let own = new.settings.under(&[PREFIX, &heir.path, "."].concat()).map(|(id, _)| id);
        for id in own.filter(|&id| new.settings[id].layer == Layer::Scheduler) {
            file.set(&new.settings[id].name, &new.settings.expand(new.profile, View::Scheduler, id).text);
        }
    }
    for heirs in heirs.chunk_by(|a, b| a.parent == b.parent) {
        let parent = heirs[0].path.rsplit_once('.').and_then(|(path, _)| old.at_path(path));
        let Some(parent) = parent.filter(|parent| !obstacles.is_doomed(&parent.path)) else { continue };
        for heir in heirs {
            file.extend_list(&keys::QUEUES.on(&parent.path), &heir.name);
        }
        let groups = [leavers(sides, parent).collect::<Vec<_>>(), heirs.to_vec()];
        let labels: std::collections::BTreeSet<_> =
            heirs.iter().flat_map(|heir| &heir.shares).map(|it| &it.label).collect();
        for label in labels {
            let are_weights =
                groups[1].iter().any(|heir| heir.share(label).is_some_and(|it| it.capacity.weight.is_some()));
            let amount = |queue: &Queue| match queue.share(label).map(|share| &share.capacity) {
                Some(capacity) if are_weights => capacity.weight.map_or(0.0, java::widened),
                Some(capacity) if capacity.mode() == Mode::Percentage && capacity.percent > 0.0 => {
                    capacity.written_percent()
                }
                _ => 0.0,
            };
            let [had, wanted] = groups.each_ref().map(|group| group.iter().map(|it| amount(it)).collect::<Vec<_>>());
            let pool: f64 = had.iter().sum();
            let claim: f64 = wanted.iter().sum();
            let is_new_here = parent.children.iter().all(|id| amount(&old.queues()[id.index()]) == 0.0);
            if claim == 0.0 || is_new_here && (are_weights || !label.is_default()) {
                continue;
            }
            let given = claim.min((pool * part * 100.0 + 1e-6).floor() / 100.0);
            let parts = [shares::divide(pool - given, &had), shares::divide(given, &wanted)];
            for (queue, part) in groups.iter().flatten().zip(parts.concat()).filter(|(it, _)| amount(it) > 0.0) {
                file.set(
                    &keys::CAPACITY.on_partition(&queue.path, label),
                    &(shares::text(part) + if are_weights { "w" } else { "" }),
                );
            }
        }
    }
}
