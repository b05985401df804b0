//! Which queue of the old side became which of the new.

use std::collections::HashMap;

use super::{ChangeKind, normal};
use crate::hadoop::keys;
use crate::plan::Side;
use crate::plan::spelling::List;
use crate::queues::Queue;

pub struct Pairing {
    /// Each by the other side's queue.
    old: Vec<Option<usize>>,
    new: Vec<Option<usize>>,
    moves: HashMap<usize, ChangeKind>,
}

impl Pairing {
    /// The same path first, and then what `edit` has told. Then from root down: the same name under a parent that has moved, the same name anywhere,
    /// and last a sibling that looks the same.
    pub fn of([old, new]: [&Side; 2]) -> Self {
        let before = old.queues();
        let after = new.queues();
        let mut pairing = Self { old: vec![None; after.len()], new: vec![None; before.len()], moves: HashMap::new() };
        for (old, new) in after.iter().filter_map(|queue| Some((old.at_path(&queue.path)?, queue))) {
            pairing.pair(old, new);
        }
        for (twin, queue) in new.moves.iter().filter_map(|(from, to)| old.at_path(from).zip(new.at_path(to))) {
            let home = queue.parent.and_then(|parent| pairing.old_of(&after[parent.index()]));
            match (home == twin.parent.map(|parent| parent.index()), twin.name == queue.name) {
                _ if pairing.new_of(twin).is_some() || pairing.old_of(queue).is_some() => {}
                (true, true) => pairing.pair(twin, queue),
                (true, false) => pairing.pair_as(twin, queue, ChangeKind::Renamed),
                (false, _) => pairing.pair_as(twin, queue, ChangeKind::Moved),
            }
        }
        let mut names = HashMap::<&str, [Vec<&Queue>; 2]>::new();
        for it in before.iter().filter(|it| pairing.new_of(it).is_none()) {
            names.entry(&it.name).or_default()[0].push(it);
        }
        for it in after.iter().filter(|it| pairing.old_of(it).is_none()) {
            names.entry(&it.name).or_default()[1].push(it);
        }
        for parent in after {
            let home = pairing.old_of(parent).map(|id| &before[id]);
            let children = || parent.children.iter().map(|id| &after[id.index()]);
            for queue in children().filter(|it| pairing.old_of(it).is_none()).collect::<Vec<_>>() {
                let [gone, come] = &names[queue.name.as_str()];
                let mut free = gone.iter().filter(|it| pairing.new_of(it).is_none());
                match free.clone().find(|it| home.is_some() && it.parent == home.map(|home| home.id)) {
                    Some(twin) => pairing.pair(twin, queue),
                    None if gone.len() == 1 && come.len() == 1 => {
                        if let Some(twin) = free.next() {
                            pairing.pair_as(twin, queue, ChangeKind::Moved);
                        }
                    }
                    None => {}
                }
            }
            let siblings = home.iter().flat_map(|home| &home.children).map(|id| &before[id.index()]);
            let gone: Vec<_> =
                siblings.filter(|it| pairing.new_of(it).is_none() && names[it.name.as_str()][1].is_empty()).collect();
            let come: Vec<_> = children().filter(|it| pairing.old_of(it).is_none()).collect();
            pairing.guess_names([gone, come], [old, new]);
        }
        pairing
    }

    /// Only where no other sibling looks the same: in all its own settings, or failing that in its capacity.
    fn guess_names(&mut self, siblings: [Vec<&Queue>; 2], sides: [&Side; 2]) {
        if siblings.iter().any(Vec::is_empty) {
            return;
        }
        let is_own: fn(&str) -> bool = |name| name != keys::STATE.name;
        for counts in [is_own, |name| name == keys::CAPACITY.name] {
            let mut looks = HashMap::<_, [Vec<&Queue>; 2]>::new();
            for (side, taken) in [&self.new, &self.old].into_iter().enumerate() {
                for queue in siblings[side].iter().filter(|queue| taken[queue.id.index()].is_none()) {
                    let look = (queue.is_leaf(), own_settings(normal::of_queue(sides[side], queue), counts));
                    looks.entry(look).or_default()[side].push(queue);
                }
            }
            for [gone, come] in looks.into_values() {
                if let ([old], [new]) = (&gone[..], &come[..]) {
                    self.pair_as(old, new, ChangeKind::Renamed);
                }
            }
        }
    }

    fn pair(&mut self, old: &Queue, new: &Queue) {
        self.old[new.id.index()] = Some(old.id.index());
        self.new[old.id.index()] = Some(new.id.index());
    }

    fn pair_as(&mut self, old: &Queue, new: &Queue, kind: ChangeKind) {
        self.pair(old, new);
        self.moves.insert(new.id.index(), kind);
    }

    pub fn old_of(&self, new: &Queue) -> Option<usize> {
        self.old[new.id.index()]
    }

    pub fn new_of(&self, old: &Queue) -> Option<usize> {
        self.new[old.id.index()]
    }

    /// `None` too for a queue that only follows its parent.
    pub fn move_of(&self, new: &Queue) -> Option<ChangeKind> {
        self.moves.get(&new.id.index()).copied()
    }
}

fn own_settings(list: List, counts: fn(&str) -> bool) -> Vec<(String, String)> {
    let own = list.into_iter().filter(|(name, it)| counts(name) && it.origin.is_own() && !it.is_default);
    own.map(|(name, it)| (name.into_owned(), it.value)).collect()
}
