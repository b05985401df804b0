//! Queues that a managed or flexible parent creates from its template.

use super::labels::LabelKeys;
use super::overridden::Overridden;
use super::{queue, tuning};
use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::{LABEL_INFIX, PREFIX, Partition, Profile, VCORES, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{
    Amount, Capacity, Config, Queue, QueueId, QueueKind, Share, Sourced, TemplateKind, Vector, refusals,
};
use crate::settings::Settings;

/// The name of a leaf that is read only to see what a template gives. No file can have keys for it, since lists of
/// queues are cut at commas.
const NAME: &str = ",";

/// Why a queue is not created.
#[derive(Clone, Debug)]
pub enum Uncreated {
    NoSuchParent,
    /// Its parent is a leaf, or a parent that creates no queues.
    NotAllowed,
    TooDeep(i32),
    TooMany(i32),
    /// The parent's capacity is used up, and it is set to reject then.
    ParentFull,
    SiblingsNotWeighted,
    Template(Vec<Finding>),
}

impl Config {
    /// This configuration with one leaf created under `parent`. `None` where Hadoop would create none, or where its
    /// template is not in the parent's form.
    pub fn with_new_leaf(&self, settings: &Settings, parent: &Queue) -> Option<(Self, QueueId)> {
        let leaf = self.new_leaf(settings, parent, &mut Vec::new())?;
        let mut config = self.clone();
        let id = config.attach_new_leaf(leaf);
        Some((config, id))
    }

    /// The leaf that `parent` would create. Adds to `faults` the template's values that make the creation fail.
    pub fn new_leaf(&self, settings: &Settings, parent: &Queue, faults: &mut Vec<Finding>) -> Option<Queue> {
        let is_managed = parent.kind.value == QueueKind::Managed;
        if !parent.creates_queues()
            || if is_managed { !parent.children.is_empty() } else { !self.takes_weights(parent) }
        {
            return None;
        }
        let leaf = self.read_created(settings, parent, NAME, true).map_err(|found| faults.extend(found)).ok()?;
        let capacity = &leaf.share(Partition::DEFAULT)?.capacity;
        let is_alike = leaf.is_absolute == parent.is_absolute || !self.profile.has_absolute_templates();
        let fits = !self.cluster.legacy_mode || is_alike && capacity.weight.is_some() != is_managed;
        fits.then_some(leaf)
    }

    /// Adds a [`Self::new_leaf`], under a name that messages can use.
    pub fn attach_new_leaf(&mut self, leaf: Queue) -> QueueId {
        let path = format!("a new leaf of {}", self.parent(&leaf).map_or("", |parent| &parent.path));
        let id = self.attach(leaf);
        let leaf = &mut self.queues[id.index()];
        leaf.name = "(auto-created)".to_owned();
        leaf.path = path;
        id
    }

    /// Whether a leaf can be read from the template, as a refresh does for each that `parent` has created.
    pub fn has_sound_template(&self, settings: &Settings, parent: &Queue) -> bool {
        parent.templates.is_empty() || self.read_created(settings, parent, NAME, true).is_ok()
    }

    /// In legacy mode a flexible parent creates queues only beside weighted ones.
    pub(in crate::queues) fn takes_weights(&self, parent: &Queue) -> bool {
        let has_weight =
            |child: &Queue| child.share(Partition::DEFAULT).is_some_and(|share| share.capacity.weight.is_some());
        !self.cluster.legacy_mode || self.children(parent).all(has_weight)
    }

    /// Whether `parent` may have created weighted queues that a refresh to `next` would refuse, because their siblings
    /// there are in another form.
    pub fn creates_misfits(&self, parent: &Queue, next: &Self) -> bool {
        let Some(twin) = next.at_path(&parent.path).filter(|twin| !twin.is_leaf()) else { return false };
        let is_otherwise = |child: &Queue| {
            child.shares.iter().any(|share| share.capacity.percent > 0.0 || share.capacity.resources.is_some())
        };
        let has_weight =
            twin.leaf_template(Partition::DEFAULT, keys::CAPACITY.name).is_none_or(|it| it.value.value.ends_with('w'));
        parent.flexible.value
            && self.takes_weights(parent)
            && next.cluster.legacy_mode
            && has_weight
            && (twin.is_absolute && !twin.is_root() || next.children(twin).any(is_otherwise))
    }

    /// Puts a queue after all others, and last under its parent.
    pub(in crate::queues) fn attach(&mut self, queue: Queue) -> QueueId {
        let id = QueueId::at(self.queues.len());
        if let Some(parent) = queue.parent.filter(|_| !queue.is_stranded) {
            self.queues[parent.index()].children.push(id);
        }
        self.queues.push(Queue { id, children: Vec::new(), ..queue });
        self.names.register(&self.queues[id.index()]);
        id
    }

    /// How many levels of queues a flexible parent in the file may create below itself.
    pub(in crate::queues) fn flexible_depth(&self, settings: &Settings, parent: &Queue) -> i32 {
        let at = At::Queue(settings.queue(&parent.path));
        SettingsReader::new(settings, self.profile).integer(&keys::FLEXIBLE_DEPTH, at).value
    }

    /// The queues that `parent` would create for these names, each below the one before. The last is a leaf.
    pub(in crate::queues) fn read_created_path(
        &self,
        settings: &Settings,
        parent: &Queue,
        names: &[&str],
    ) -> Result<Vec<Queue>, Vec<Finding>> {
        let mut queues: Vec<Queue> = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let queue = self.read_created(settings, queues.last().unwrap_or(parent), name, at + 1 == names.len())?;
            queues.push(Queue { id: QueueId::at(self.queues.len() + at), ..queue });
        }
        Ok(queues)
    }

    /// The queue that `parent` would create, or the faults of its template.
    pub(in crate::queues) fn read_created(
        &self,
        settings: &Settings,
        parent: &Queue,
        name: &str,
        is_leaf: bool,
    ) -> Result<Queue, Vec<Finding>> {
        let path = format!("{}.{name}", parent.path);
        let kind = if is_leaf { TemplateKind::Leaves } else { TemplateKind::Parents };
        let prefix = [PREFIX, &path, "."].concat();
        let own: Vec<_> =
            settings.under(&prefix).map(|(id, key)| (key, id, self.overridden(parent, kind, key))).collect();
        let is_reset = |key: &str| own.iter().any(|it| it.0 == key && it.2 == Some(Overridden::ByDefault));
        let entries = parent.templates.iter().filter_map(|entry| parent.template(kind, &entry.key));
        let entries = entries.filter(|entry| !is_reset(&entry.key));
        let entries = entries.filter_map(|entry| Some((entry.key.as_str(), entry.value.origin.property()?)));
        let mut reader = SettingsReader::new(settings, self.profile);
        reader.from_template = entries.clone().map(|(key, id)| ([&prefix, key].concat(), id)).collect();
        reader.overridden = own.iter().filter_map(|&(_, id, overridden)| overridden.map(|_| id)).collect();
        // The labels that a template names replace the queue's own.
        let names_labels = entries.clone().any(|(key, _)| key.starts_with(LABEL_INFIX));
        let own = own.iter().filter(|it| it.2.is_none() && !names_labels).map(|&(key, id, _)| (key, id));
        let labels = LabelKeys::of_created(&path, entries.chain(own));
        let id = QueueId::at(self.queues.len());
        let (mut queue, _) =
            queue::read(&mut reader, &self.cluster, &labels, (id, name, settings.queue(&path)), Some(parent), !is_leaf);
        queue.is_created = true;
        queue.needs_node_sizes = parent.needs_node_sizes || queue.is_absolute;
        if parent.kind.value == QueueKind::Managed {
            drop_what_managed_leaves_lack(&mut queue, parent, self.profile);
        }
        tuning::check_node_sorting_of(&mut reader, &queue);
        refusals::check_created(&mut reader, self, &queue, parent);
        if !reader.findings.is_empty() {
            return Err(reader.findings);
        }
        if parent.kind.value == QueueKind::Managed {
            for share in queue.shares.iter_mut().filter(|share| share.maximum.origin.is_default()) {
                share.maximum.vector = Some(ALL_OF_PARENT);
            }
            return Ok(queue);
        }
        let is_percent = |capacity: &&Capacity| capacity.percent > 0.0;
        let capacity = queue.share(Partition::DEFAULT).map(|share| &share.capacity);
        if let Some(capacity) = capacity.filter(is_percent).filter(|_| self.cluster.legacy_mode) {
            let message = "the template's capacity is a percentage, and new queues need weights";
            let fault = Finding::refusal(Refusal::MixedModes, message).at(settings, capacity.origin, "not a weight");
            return Err(vec![fault.help("write a weight, such as 1w")]);
        }
        if self.cluster.legacy_mode {
            let lacking = parent.shares.iter().filter(|share| queue.share(&share.label).is_none());
            let bare: Vec<Share> = lacking.map(|share| Share::bare(&share.label)).collect();
            queue.shares.extend(bare);
        }
        flexible_defaults(&mut queue, self.cluster.legacy_mode);
        Ok(queue)
    }
}

/// A created queue's default maximum. Unlike no maximum at all, this is multiplied out, and can lose a unit to rounding
/// (`created/default-maximum-loses-a-unit`).
const ALL_OF_PARENT: Vector = Vector::Uniform(Amount::Percent(100.0));

fn own_or<T: Clone>(value: Sourced<T>, default: T) -> Sourced<T> {
    if value.is_own() { value } else { Sourced::by_default(default) }
}

/// Older releases build a managed parent's leaf from a copy of the template alone, so it lacks some of what was read
/// (`created/managed-with-global-settings`).
fn drop_what_managed_leaves_lack(queue: &mut Queue, parent: &Queue, profile: Profile) {
    if !profile.managed_leaves_read_scheduler_wide_keys() {
        if let Some(leaf) =
            queue.leaf.as_mut().filter(|_| parent.leaf_template(Partition::DEFAULT, keys::NODE_SORTING.name).is_none())
        {
            leaf.node_sorting.clear();
        }
        for share in &mut queue.shares {
            share.am_percent = own_or(share.am_percent, 0.1);
        }
        queue.parallel_apps = own_or(queue.parallel_apps, i32::MAX);
    }
    if !profile.managed_leaves_allow_custom_resources() {
        queue.maximum_allocation[VCORES + 1..].fill(Sourced::by_default(0));
    }
    if !profile.has_absolute_templates() {
        for share in &mut queue.shares {
            share.capacity.resources = None;
        }
        queue.is_absolute = false;
    }
}

/// A flexible queue has weight 1, all of itself for AMs and no user factor, unless its template says otherwise.
fn flexible_defaults(queue: &mut Queue, legacy_mode: bool) {
    for share in &mut queue.shares {
        share.am_percent = own_or(share.am_percent, if share.is_bare { 0.0 } else { 1.0 });
        if share.capacity.origin.is_default()
            || legacy_mode
                && share.capacity.weight.is_none()
                && share.capacity.percent == 0.0
                && !share.capacity.in_brackets
        {
            share.capacity.text = "1w".into();
            share.capacity.weight = Some(1.0);
            share.capacity.vector = Some(Vector::Uniform(Amount::Weight(1.0)));
            share.maximum.vector = Some(ALL_OF_PARENT);
        }
    }
    if let Some(leaf) = &mut queue.leaf {
        leaf.user_factor = own_or(leaf.user_factor, -1.0);
    }
}
