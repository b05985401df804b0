//! The first step: the old file, with the doomed queues stopped and nothing mapped to them.

use super::obstacles::Obstacles;
use super::{Drafts, Step, remap};
use crate::diagnostic::words;
use crate::hadoop::{PREFIX, keys};
use crate::plan::{Side, shares};
use crate::queues::{self, Config, Mode, Queue, Share, State};
use crate::settings::Rewrite;
use crate::settings::{Layer, Unreadable, View};

/// Those that a ResourceManager would start on. The first also adds the queues that take the doomed ones' place, so
/// that work can go there while they drain.
pub fn steps(sides: [&Side; 2], drafts: &dyn Drafts, obstacles: &Obstacles) -> Result<Vec<Step>, Unreadable> {
    let ([old, _], mut steps) = (sides, Vec::new());
    let heirs = heirs(sides, obstacles);
    for heirs in [&heirs[..]].into_iter().filter(|heirs| !heirs.is_empty()).chain([&[][..]]) {
        let mut file = Rewrite::new(old.settings);
        let mut deeds = Vec::new();
        if !heirs.is_empty() {
            add(&mut file, sides, heirs, obstacles);
            deeds.push(format!("add {}", words::list(heirs.iter().map(|heir| &heir.path), "and")));
        }
        let Some(bytes) = file.apply(drafts.bytes()) else { continue };
        let settings = drafts.read(&bytes)?;
        let Some(config) = queues::load(&settings, old.release)?.config else { continue };
        let mut file = Rewrite::new(&settings);
        deeds.extend(remap::away(&mut file, (&config, &settings), sides[1], obstacles));
        deeds.extend(set_states(&mut file, old, obstacles));
        if let Some(bytes) = file.apply(&bytes) {
            let step = Step::interim(bytes, deeds.join("; "), old, drafts)?;
            steps.extend(
                step.filter(|step| step.config.as_ref().is_some_and(|it| stops_just_the_doomed(it, old, obstacles))),
            );
        }
    }
    Ok(steps)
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
    let (tops, below) = (obstacles.to_drain(), below.map(|queue| queue.path.clone()));
    let states =
        [(State::Stopped, tops.iter().cloned().chain(below).collect()), (State::Running, obstacles.to_start.clone())];
    for (state, paths) in states {
        paths.iter().for_each(|path| file.set(&keys::STATE.on(path, ""), state.name()));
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

/// The heirs come with their own settings, and with half of the percentages that the leaving queues have.
fn add(file: &mut Rewrite, sides: [&Side; 2], heirs: &[&Queue], obstacles: &Obstacles) {
    let [old, new] = sides;
    for heir in heirs {
        let own = new.settings.under(&[PREFIX, &heir.path, "."].concat()).map(|(id, _)| id);
        for id in own.filter(|&id| new.settings[id].layer == Layer::Scheduler) {
            file.set(&new.settings[id].name, &new.settings.expand(new.release, View::Scheduler, id).text);
        }
    }
    for heirs in heirs.chunk_by(|a, b| a.parent == b.parent) {
        let parent = heirs[0].path.rsplit_once('.').and_then(|(path, _)| old.at_path(path));
        let Some(parent) = parent.filter(|parent| !obstacles.is_doomed(&parent.path)) else { continue };
        heirs.iter().for_each(|heir| file.extend_list(&keys::QUEUES.on(&parent.path, ""), &heir.name));
        let groups = [leavers(sides, parent).collect::<Vec<_>>(), heirs.to_vec()];
        let labels: std::collections::BTreeSet<_> =
            heirs.iter().flat_map(|heir| &heir.shares).map(|it| &it.label).collect();
        for label in labels {
            let is_percent = |share: &&Share| share.capacity.mode() == Mode::Percentage && share.capacity.percent > 0.0;
            let percent =
                |queue: &&Queue| queue.share(label).filter(is_percent).map_or(0.0, |it| it.capacity.written_percent());
            let [had, wanted] = groups.each_ref().map(|group| group.iter().map(percent).collect::<Vec<_>>());
            let (pool, claim) = (had.iter().sum::<f64>(), wanted.iter().sum::<f64>());
            let is_new_here = parent.children.iter().all(|id| percent(&&old.queues()[id.index()]) == 0.0);
            if is_new_here && !label.is_empty() {
                continue;
            }
            let given = claim.min((pool * 50.0).round() / 100.0);
            let parts = [shares::divide(pool - given, &had), shares::divide(given, &wanted)];
            for (queue, part) in
                groups.iter().flatten().zip(parts.concat()).filter(|(it, _)| percent(it) > 0.0 && claim > 0.0)
            {
                file.set(&keys::CAPACITY.on(&queue.path, label), &shares::text(part));
            }
        }
    }
}
