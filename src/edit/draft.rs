//! A scheduler's file while it is edited, and the queues that it gives after each step.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Person;
use super::follow::going;
use crate::algorithms::sort;
use crate::cluster::Nodes;
use crate::error::{ShareError, TenantError, Unreadable};
use crate::hadoop::{Partition, Profile, Resources, keys};
use crate::queues::{self, Config, Queue, QueueKind, Totals};
use crate::settings::{Rewrite, Settings};

/// The file in memory.
pub trait EditedFile {
    fn name(&self) -> &str;
    /// False for a form such as `key=value` lines, in which a value is best kept on one line.
    fn is_xml(&self) -> bool;
    /// Makes the edits, and reads the file again.
    fn take(&mut self, edits: &Rewrite) -> Result<Settings, Unreadable>;
}

/// The file between two steps. Hadoop need not accept it, in which case the queues are its nearest reading.
pub struct Stage {
    pub settings: Settings,
    pub config: Config,
    totals: Totals,
}

pub struct Draft<'a> {
    file: &'a mut dyn EditedFile,
    stage: Rc<Stage>,
    /// The groups of the users that are known.
    pub(super) users: &'a BTreeMap<String, Vec<String>>,
    /// The paths of the queues that have been added, and of those that have been changed otherwise.
    pub(super) added: Vec<String>,
    pub(super) changed: Vec<String>,
    /// Those whom a new mapping sends to the queue at a path.
    pub(super) mapped: Vec<(Person, String)>,
    /// Each queue's path at first and now, in the order of the tree at first. One that is removed is taken out.
    paths: Vec<(String, String)>,
    /// What has been done, and what the operator should know of it, in whole sentences.
    pub notes: Vec<String>,
}

impl Stage {
    /// What the nodes have in a partition, if they are known.
    pub fn total(&self, label: &Partition) -> Option<&Resources> {
        self.totals.get(label).filter(|total| !total.is_zero())
    }

    /// The queue that the operator names, with the parent that lists it.
    pub fn listed(&self, name: &str) -> Result<(&Queue, &Queue), Unreadable> {
        let queue = self.config.named(name)?;
        let parent = self.config.parent(queue).filter(|_| queue.kind.value != QueueKind::Unbooked);
        Ok((queue, parent.ok_or_else(|| TenantError::NotListed { path: queue.path.clone() })?))
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        file: &'a mut dyn EditedFile,
        (settings, profile): (Settings, Profile),
        nodes: Option<&Nodes>,
        users: &'a BTreeMap<String, Vec<String>>,
    ) -> Result<Self, Unreadable> {
        let config = read(&settings, profile, file.name())?;
        let totals = nodes.map(|nodes| nodes.totals(&config.cluster.types)).unwrap_or_default();
        let paths = config.queues.iter().map(|queue| (queue.path.clone(), queue.path.clone())).collect();
        let stage = Rc::new(Stage { settings, config, totals });
        let [added, changed, notes] = Default::default();
        Ok(Self { file, stage, users, added, changed, mapped: Vec::new(), paths, notes })
    }

    /// The queue at `from` has gone to another path with all below it, or has been removed.
    pub(super) fn note_move(&mut self, from: &str, to: Option<&str>) {
        self.paths.retain_mut(|(_, now)| going(now, from, to).map(|path| *now = path).is_some());
    }

    /// The first and the last path of each queue that has been renamed or moved, parents first.
    pub fn moves(&self) -> Vec<(String, String)> {
        let mut all = Vec::from_iter(self.paths.iter().filter(|(first, now)| first != now).cloned());
        sort::by_key(&mut all, |(_, now)| now.matches('.').count());
        all
    }

    pub fn now(&self) -> Rc<Stage> {
        self.stage.clone()
    }

    /// Takes one step.
    pub(super) fn change<T>(
        &mut self,
        step: impl FnOnce(&Stage, &mut Rewrite) -> Result<T, Unreadable>,
    ) -> Result<T, Unreadable> {
        let stage = self.now();
        let mut edits = Rewrite::new(&stage.settings);
        let outcome = step(&stage, &mut edits)?;
        let key = keys::MAPPING_JSON.global();
        let rules = edits.written(&key);
        if !self.file.is_xml() && rules.contains('\n') && !Rewrite::new(&stage.settings).written(&key).contains('\n') {
            edits.set(&key, &rules.lines().map(str::trim).collect::<String>());
        }
        self.take(&stage, &edits)?;
        Ok(outcome)
    }

    fn take(&mut self, stage: &Stage, edits: &Rewrite) -> Result<(), Unreadable> {
        if !edits.is_empty() {
            let settings = self.file.take(edits)?;
            let config = read(&settings, stage.config.profile, self.file.name())?;
            self.stage = Rc::new(Stage { settings, config, totals: stage.totals.clone() });
        }
        Ok(())
    }

    pub(super) fn set_all<'v>(&mut self, values: impl Iterator<Item = (&'v str, &'v str)>) -> Result<(), Unreadable> {
        self.change(|_, file| {
            for (key, value) in values {
                file.set(key, value);
            }
            Ok(())
        })
    }

    pub(super) fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    /// The queue that the command adds, or else the one that it changes, if there is just one.
    pub(super) fn only_subject(&self) -> Option<String> {
        let all = if self.added.is_empty() { &self.changed } else { &self.added };
        all.first().filter(|&first| all.iter().all(|other| other == first)).cloned()
    }
}

fn read(settings: &Settings, profile: Profile, file: &str) -> Result<Config, Unreadable> {
    Ok(queues::load(settings, profile)?.config.ok_or_else(|| ShareError::NoQueues { file: file.to_owned() })?)
}
