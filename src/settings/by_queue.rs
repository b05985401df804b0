//! The scheduler's properties, sorted by queue once, since every release asks each queue for dozens of keys.

use std::fmt;
use std::ops::Deref;

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::{Property, PropertyId};
use crate::algorithms::sort;
use crate::hadoop::{Key, LABEL_INFIX, PREFIX, USER_INFIX, keys};

#[derive(Clone, Debug, Default)]
pub(super) struct ByQueue {
    /// The keys that stand directly after the prefix.
    wide: Own,
    /// Places in `owns`, which is in the order of the file, as the queues mostly are.
    by_path: HashMap<CompactString, u32>,
    owns: Vec<Own>,
    /// The keys that are set anywhere.
    pub in_use: Vec<&'static Key>,
    /// The properties that name a label, by name.
    pub labelled: Vec<PropertyId>,
}

#[derive(Clone, Debug, Default)]
struct Own {
    keys: SmallVec<[(&'static Key, PropertyId); 3]>,
    has_users: bool,
}

impl ByQueue {
    /// Paths and keys both hold dots, so one name may be cut into a path and a key in several ways. Each of them counts.
    pub fn of(properties: &[Property], in_effect: &[PropertyId]) -> Self {
        let name_of = |id: PropertyId| properties[id.0 as usize].name.as_str();
        fn last_word(name: &str) -> &str {
            &name[memchr::memrchr(b'.', name.as_bytes()).map_or(0, |dot| dot + 1)..]
        }
        let mut by_last_word = HashMap::<_, SmallVec<[&Key; 2]>>::with_capacity(keys::ALL.len());
        for key in keys::ALL.iter().chain(keys::TENANT).filter(|key| key.is_after_prefix()) {
            by_last_word.entry(last_word(key.name)).or_default().push(key);
        }
        let prefixed = in_effect.iter().filter_map(|&id| Some((id, name_of(id).strip_prefix(PREFIX)?)));
        // A guess, to save the tables from growing.
        let queues = in_effect.len() / 2;
        let mut all =
            Self { by_path: HashMap::with_capacity(queues), owns: Vec::with_capacity(queues), ..Self::default() };
        let mut previous = None;
        for (id, name) in prefixed {
            let last = last_word(name);
            for &key in by_last_word.get(last).into_iter().flatten() {
                match name.strip_suffix(key.name).map(|before| (before, before.strip_suffix('.'))) {
                    Some(("", _)) => all.wide.keys.push((key, id)),
                    Some((_, Some(path))) => {
                        // A queue's keys mostly stand together.
                        let place =
                            previous.filter(|&(same, _)| same == path).map_or_else(|| all.place(path), |it| it.1);
                        previous = Some((path, place));
                        all.owns[place].keys.push((key, id));
                    }
                    _ => continue,
                }
                if !all.in_use.contains(&key) {
                    all.in_use.push(key);
                }
            }
            // Both infixes hold a hyphen, and most paths do not.
            if memchr::memchr(b'-', &name.as_bytes()[..name.len() - last.len()]).is_none() {
                continue;
            }
            for dot in name.bytes().enumerate().filter(|&(_, byte)| byte == b'.').map(|(at, _)| at) {
                let start = &name.as_bytes()[..=dot];
                if start.ends_with(LABEL_INFIX.as_bytes()) {
                    all.labelled.push(id);
                } else if start.ends_with(USER_INFIX.as_bytes())
                    && let Some(path) = name[..start.len() - USER_INFIX.len()].strip_suffix('.')
                {
                    let place = all.place(path);
                    all.owns[place].has_users = true;
                }
            }
        }
        sort::by_key(&mut all.labelled, |&id| name_of(id));
        all.labelled.dedup();
        all
    }

    pub fn queue<'a>(&'a self, path: &'a str) -> QueuePath<'a> {
        let own = self.by_path.get(path).map(|&at| &self.owns[at as usize]);
        QueuePath {
            text: path,
            keys: own.map_or(&[], |own| &own.keys),
            has_users: own.is_some_and(|own| own.has_users),
        }
    }

    pub fn find_wide(&self, key: &Key) -> Option<PropertyId> {
        find(&self.wide.keys, key)
    }

    pub fn paths(&self) -> usize {
        self.by_path.len()
    }

    fn place(&mut self, path: &str) -> usize {
        let place = *self.by_path.entry(path.into()).or_insert(self.owns.len() as u32) as usize;
        self.owns.resize_with(self.owns.len().max(place + 1), Own::default);
        place
    }
}

/// A queue's path, with the keys that are set on it.
#[derive(Clone, Copy)]
pub struct QueuePath<'a> {
    pub text: &'a str,
    keys: &'a [(&'static Key, PropertyId)],
    /// Some of its keys are under `user-settings`.
    pub has_users: bool,
}

impl QueuePath<'_> {
    #[inline]
    pub fn find(&self, key: &Key) -> Option<PropertyId> {
        find(self.keys, key)
    }
}

#[inline]
fn find(keys: &[(&Key, PropertyId)], key: &Key) -> Option<PropertyId> {
    keys.iter().find(|(own, _)| *own == key).map(|&(_, id)| id)
}

impl Deref for QueuePath<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

impl fmt::Display for QueuePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}
