//! Which property is in effect for each key.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Layer, Property, PropertyId, View};

/// It holds no names of its own, so each call is given the properties that it was made from.
#[derive(Clone, Debug)]
pub(super) struct Winners {
    ids: HashTable<PropertyId>,
    hasher: RandomState,
    /// In the order read.
    pub all: Vec<PropertyId>,
}

impl Winners {
    /// The last value of a key wins, unless an earlier property made the key final, even without a value.
    pub fn of(properties: &[Property], view: View) -> Self {
        let seen = || properties.iter().zip(0..).filter(|it| view == View::Scheduler || it.0.layer != Layer::Scheduler);
        let mut ids = HashTable::with_capacity(seen().count());
        let hasher = RandomState::default();
        let name_of = |id: &PropertyId| properties[id.0 as usize].name.as_str();
        let mut finals = HashSet::default();
        for (property, index) in seen() {
            let name = property.name.as_str();
            let hash = hasher.hash_one(name);
            let is_named = |id: &PropertyId| name_of(id) == name;
            let is_forced = matches!(property.layer, Layer::Scenario | Layer::Override);
            if property.value.is_some() && (is_forced || !finals.contains(name)) {
                ids.entry(hash, is_named, |id| hasher.hash_one(name_of(id))).insert(PropertyId(index));
            } else if is_forced && let Ok(unset) = ids.find_entry(hash, is_named) {
                unset.remove();
            }
            if property.is_final {
                finals.insert(name);
            }
        }
        let mut wins = vec![false; properties.len()];
        for id in &ids {
            wins[id.0 as usize] = true;
        }
        let all = (0..).map(PropertyId).zip(wins).filter_map(|(id, wins)| wins.then_some(id)).collect();
        Self { ids, hasher, all }
    }

    pub fn find(&self, properties: &[Property], name: &str) -> Option<PropertyId> {
        self.ids.find(self.hasher.hash_one(name), |id| properties[id.0 as usize].name == name).copied()
    }
}
