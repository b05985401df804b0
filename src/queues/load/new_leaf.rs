//! The first leaf that a managed or flexible parent would create.

use std::collections::HashMap;

use super::build;
use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::PREFIX;
use crate::queues::reader::Reader;
use crate::queues::{Amount, Config, Kind, Origin, Queue, QueueId, Sourced};
use crate::settings::{PropertyId, Settings};

/// No file can list this name, since names are cut at commas.
const NAME: &str = ",";

/// A leaf that is read along with the file's own, with its parent's template for keys.
pub struct NewLeaf {
    pub parent: String,
    pub keys: HashMap<String, PropertyId>,
}

impl NewLeaf {
    pub fn name_under(&self, path: &str) -> Option<String> {
        (path == self.parent).then(|| NAME.to_owned())
    }
}

impl Config {
    /// This configuration with one leaf created under `parent`, in the default partition. `None` where Hadoop would
    /// create none, or where its template is not in the parent's form.
    pub fn with_new_leaf(&self, settings: &Settings, parent: &Queue) -> Option<(Self, QueueId)> {
        self.try_new_leaf(settings, parent, &mut Vec::new())
    }

    /// As [`Self::with_new_leaf`], and adds to `faults` the template's values that make the creation fail.
    pub fn try_new_leaf(
        &self,
        settings: &Settings,
        parent: &Queue,
        faults: &mut Vec<Finding>,
    ) -> Option<(Self, QueueId)> {
        let is_managed = parent.kind.value == Kind::Managed;
        let has_weights = |child: &Queue| child.share("").is_some_and(|share| share.capacity.weight.is_some());
        let can_create = match is_managed {
            true => parent.children.is_empty(),
            false => parent.flexible.value && (!self.cluster.legacy_mode || self.children(parent).all(has_weights)),
        };
        let path = format!("{}.{NAME}", parent.path);
        let entries =
            parent.templates.iter().filter(|_| can_create).filter_map(|entry| parent.leaf_template("", &entry.key));
        let keys = entries
            .filter_map(|entry| Some(([PREFIX, &path, ".", &entry.key].concat(), entry.value.origin.property()?)));
        let mut reader = Reader::new(settings, self.release);
        reader.new_leaf = Some(NewLeaf { parent: parent.path.clone(), keys: keys.collect() });
        let mut config = can_create.then(|| build(&mut reader).ok()).flatten()??;
        let id = config.at_path(&path)?.id;
        let (legacy_mode, leaf) = (config.cluster.legacy_mode, &mut config.queues[id.0]);
        let is_readable =
            reader.new_leaf.iter().flat_map(|new| new.keys.values()).all(|&key| reader.is_sound(Origin::Set(key)));
        let is_unreadable = |fault: &Finding| {
            [Refusal::InvalidValue, Refusal::OrderingPolicy].iter().any(|kind| kind.name() == fault.rule)
        };
        faults.extend(reader.findings.into_iter().filter(is_unreadable));
        let capacity = &leaf.share("")?.capacity;
        if !is_managed
            && legacy_mode
            && is_readable
            && !capacity.in_brackets
            && capacity.weight.is_none()
            && capacity.is_some()
        {
            let fault = Finding::refusal(
                Refusal::MixedModes,
                "the template's capacity is a percentage, and new queues need weights",
            );
            faults.push(fault.at(settings, capacity.origin, "not a weight").help("write a weight, such as 1w"));
        }
        if is_managed {
            // Before 3.4 a created leaf sees its template alone, and none of the scheduler-wide settings.
            if !self.release.queues_size_themselves() {
                let share = leaf.shares.first_mut()?;
                share.am_percent = own_or(share.am_percent, 0.1);
                // Nor does it get absolute resources from it.
                (share.capacity.resources, leaf.is_absolute) = (None, false);
                leaf.parallel_apps = own_or(leaf.parallel_apps, i32::MAX);
            }
        } else {
            flexible_defaults(leaf)?;
        }
        let is_weighted = leaf.share("")?.capacity.weight.is_some();
        let is_alike = leaf.is_absolute == parent.is_absolute
            || leaf.share("")?.capacity.percent == 0.0 && !self.release.queues_size_themselves();
        let fits = !legacy_mode || is_alike && is_weighted != is_managed;
        (leaf.name, leaf.path) = ("(auto-created)".to_owned(), format!("a new leaf of {}", parent.path));
        (is_readable && fits).then_some((config, id))
    }
}

fn own_or<T: Clone>(value: Sourced<T>, default: T) -> Sourced<T> {
    if matches!(value.origin, Origin::Set(_)) { value } else { Sourced::by_default(default) }
}

/// A flexible leaf has weight 1, all of itself for AMs and no user factor, unless its template says otherwise.
fn flexible_defaults(queue: &mut Queue) -> Option<()> {
    let (share, leaf) = (queue.shares.first_mut()?, queue.leaf.as_mut()?);
    share.am_percent = own_or(share.am_percent, 1.0);
    leaf.user_factor = own_or(leaf.user_factor, -1.0);
    if share.capacity.origin.is_default() {
        share.capacity.text = "1w".to_owned();
        share.capacity.weight = Some(1.0);
        share.capacity.vector = Some(vec![Amount::Weight(1.0); queue.maximum_allocation.len()]);
        share.maximum.vector = None;
    }
    Some(())
}
