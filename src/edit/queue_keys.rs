//! The properties of one queue, and its name in its parent's list.

use super::draft::{Draft, Stage};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{Key, LABEL_INFIX, PREFIX, Partition, keys};
use crate::queues::Queue;
use crate::settings::{Layer, List, Rewrite};

pub fn prefix(path: &str) -> String {
    [PREFIX, path, "."].concat()
}

/// A property of a queue.
pub struct OwnKey<'s> {
    pub name: &'s str,
    /// What follows the queue's path.
    pub rest: &'s str,
}

impl<'s> OwnKey<'s> {
    /// The label that it names, and what follows that.
    pub fn parts(&self) -> (&'s Partition, &'s str) {
        let labelled = self.rest.strip_prefix(LABEL_INFIX).and_then(|rest| rest.split_once('.'));
        labelled.map_or((Partition::DEFAULT, self.rest), |(label, key)| (Partition::of(label), key))
    }

    pub fn is(&self, key: &Key) -> bool {
        key.is_named(self.parts().1)
    }

    /// The same key on another queue.
    pub fn on(&self, path: &str) -> String {
        prefix(path) + self.rest
    }
}

impl Stage {
    /// Every property of the queue at `path` and of those below it, in the order of the file, even one without a value.
    pub fn keys_below(&self, path: &str) -> Vec<OwnKey<'_>> {
        let prefix = prefix(path);
        let written = self.settings.all().map(|(_, it)| it).filter(|it| it.layer != Layer::Override);
        written.filter_map(|it| Some(OwnKey { name: &it.name, rest: it.name.strip_prefix(&prefix)? })).collect()
    }

    /// Those of the queue itself that have a value.
    pub fn own_keys(&self, queue: &Queue) -> Vec<OwnKey<'_>> {
        let mut all = self.keys_below(&queue.path);
        let unedited = Rewrite::new(&self.settings);
        all.retain(|key| {
            self.config.owner(key.name).is_some_and(|it| it.id == queue.id) && !unedited.written(key.name).is_empty()
        });
        all
    }

    /// False for a key of a queue that the file does not have, and for any other that Hadoop does not know on a queue.
    pub fn reads(&self, name: &str) -> bool {
        let own = self
            .config
            .owner(name)
            .and_then(|queue| Some(OwnKey { name, rest: name.strip_prefix(&prefix(&queue.path))? }));
        own.is_none_or(|own| {
            own.rest.contains("template.") || keys::ALL.iter().chain(keys::TENANT).any(|key| own.is(key))
        })
    }

    /// Gives the queue another name in its parent's list, or takes it out.
    pub fn relist(&self, file: &mut Rewrite, queue: &Queue, name: Option<&str>) {
        let Some(parent) = self.config.parent(queue) else { return };
        let key = keys::QUEUES.on(&parent.path);
        let mut list = List::of(&file.written(&key));
        if list.position(|item| item == queue.name).is_none() {
            list = List::of(&file.value(&key, self.config.profile));
        }
        list.change(|item| if item == queue.name { name.map(String::from) } else { Some(item.to_owned()) });
        file.set(&key, &list.to_string());
    }

    /// Takes a queue out of the file, with all below it.
    pub fn erase(&self, file: &mut Rewrite, queue: &Queue) {
        for key in self.keys_below(&queue.path) {
            file.erase(key.name);
        }
        self.relist(file, queue, None);
    }

    /// Gives all keys at or below one path another, and the variables that refer to them too.
    pub fn rename_keys(&self, file: &mut Rewrite, [from, to]: [&str; 2]) {
        for key in self.keys_below(from) {
            file.rename(key.name, key.on(to));
        }
        let [from, to] = [from, to].map(|path| format!("${{{}", prefix(path)));
        for (key, value) in self.settings.stored().iter().filter(|(_, value)| value.contains(&from)) {
            file.set(key, &value.replace(&from, &to));
        }
    }
}

/// Removes the keys that an earlier queue has left at `path`. They would come to life under the queue that goes there.
pub fn clear_place(draft: &mut Draft, path: &str) -> Result<(), Unreadable> {
    let left = draft.change(|stage, file| {
        let left = stage.keys_below(path);
        for key in &left {
            file.erase(key.name);
        }
        Ok(Vec::from_iter(left.iter().map(|key| key.rest.to_owned())))
    })?;
    if !left.is_empty() {
        draft.note(format!("The file had unused keys for {path}, which are removed: {}.", words::list(left, "and")));
    }
    Ok(())
}
