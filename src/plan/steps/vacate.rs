//! The step that deletes the queues which must be added again.
//!
//! A stopped stand-in takes each one's capacity, so that every sum holds whatever form the capacities have. The
//! siblings can borrow it, and the last step deletes it.

use super::obstacles::Obstacles;
use super::{Drafts, Step};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, java, keys};
use crate::plan::Side;
use crate::queues::{self, State};
use crate::settings::{Rewrite, View};

pub fn step(
    from: &[u8],
    [old, new]: [&Side; 2],
    drafts: &dyn Drafts,
    obstacles: &Obstacles,
) -> Result<Option<Step>, Unreadable> {
    let settings = drafts.read(from)?;
    let Some(config) = queues::load(&settings, old.profile)?.config else { return Ok(None) };
    let mut file = Rewrite::new(&settings);
    let mut taken = Vec::new();
    for queue in obstacles.anew().filter_map(|path| config.at_path(path)) {
        let Some(parent) = config.parent(queue) else { continue };
        let is_free = |name: &String| {
            !taken.contains(name) && config.queues.iter().chain(new.queues()).all(|it| it.name != *name)
        };
        let name = (1..).map(|times| queue.name.clone() + &"_vacant".repeat(times)).find(is_free).unwrap_or_default();
        let path = format!("{}.{name}", parent.path);
        let listing = keys::QUEUES.on(&parent.path);
        let renamed = |item: &str| {
            if java::trim(item) == queue.name { item.replacen(&queue.name, &name, 1) } else { item.to_owned() }
        };
        let names = file.value(&listing, old.profile).split(',').map(renamed).collect::<Vec<_>>().join(",");
        file.set(&listing, &names);
        for (id, rest) in settings.under(&[PREFIX, &queue.path, "."].concat()) {
            let is_share = [keys::CAPACITY.name, keys::MAXIMUM_CAPACITY.name].contains(&rest)
                || rest.starts_with(keys::LABELS.name);
            if is_share || rest == keys::DEFAULT_LABEL.name {
                file.set(&[PREFIX, &path, ".", rest].concat(), &settings.expand(old.profile, View::Scheduler, id).text);
            }
            // Above all, a state that is left behind would let Hadoop delete a queue that is not empty yet.
            file.set(&settings[id].name, "");
        }
        file.set(&keys::STATE.on(&path), State::Stopped.name());
        taken.push(name);
    }
    let gone = words::list(obstacles.anew(), "and");
    let stand_ins = words::list(&taken, "and");
    let summary = format!("delete {gone}, with the stopped {stand_ins} to hold the capacity");
    file.apply(from).map_or(Ok(None), |bytes| Step::interim(bytes, summary, old, drafts))
}
