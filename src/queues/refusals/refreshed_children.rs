//! From 3.4 a refresh checks each parent's children a second time, in the running tree. The conditions are those of a
//! start, in `family`. But the tree has what the file does not show: created children, labels that the parent has had
//! or used (`refresh/parent-without-a-label-borrows-it`), and siblings in the order of a hash table.

use std::borrow::Cow;

use super::family::{self, FamilyModes, Overclaim, SumFault};
use super::maximums;
use crate::diagnostic::{Finding, Refusal, words};
use crate::hadoop::{OwnedPartition, Partition, keys};
use crate::queues::reader::SettingsReader;
use crate::queues::sizing::Fractions;
use crate::queues::{Config, Mode, Queue, Share, Sizing};

/// `used` are the partitions in which the parent has had requests or containers.
pub fn check(
    reader: &SettingsReader,
    config: &Config,
    parent: &Queue,
    used: &[OwnedPartition],
    children: &[&Queue],
) -> Option<Finding> {
    if !config.profile.rechecks_children_on_refresh() || !config.cluster.legacy_mode || children.is_empty() {
        return None;
    }
    let mut parent = Cow::Borrowed(parent);
    for label in used {
        if parent.share(label).is_none() {
            parent.to_mut().shares.push(Share::bare(label));
        }
    }
    let modes = FamilyModes::of(config.profile, &parent, children.iter().copied());
    let finding = mixed(reader, &parent, children, modes)
        .or_else(|| overclaimed(reader, config, &parent, children))
        .or_else(|| unbacked(reader, &parent, children, modes))?;
    Some(finding.queue(&parent.path))
}

/// Before 3.4 a managed parent holds its new template against the shares that it had until now
/// (`refresh/template-maximum-needs-the-new-parent`).
pub fn template_below_capacity(reader: &SettingsReader, sizing: &Sizing, old: &Queue, new: &Queue) -> Option<Finding> {
    let mut shares = new.template_shares.iter().filter(|_| reader.profile.refuses_maximum_below_capacity());
    let finding = shares.find_map(|share| {
        let above = &sizing.part(old, &share.label).fractions;
        let name = format!("the template of {}, at that queue's size before the refresh,", new.path);
        maximums::below_capacity(reader.settings, &name, share, &Fractions::of_share(share, Some(above)), Some(above))
    })?;
    Some(finding.queue(&new.path))
}

fn mixed(reader: &SettingsReader, parent: &Queue, children: &[&Queue], modes: FamilyModes) -> Option<Finding> {
    if !modes.children_are_mixed() && !modes.levels_differ() {
        return None;
    }
    let FamilyModes { own, children: theirs, .. } = modes;
    let (created, listed): (Vec<&Queue>, Vec<&Queue>) = children.iter().partition(|child| child.is_created);
    let finding = if created.is_empty() {
        let forms = words::list(theirs.all().chain(own.all().filter(|&it| !theirs.has(it))).map(Mode::plural), "and");
        Finding::refusal(Refusal::MixedModes, format!("the children of {} mix {forms}", parent.path))
            .help("write them in one form in every partition: a start lets this through, but a refresh does not")
    } else {
        let names = words::list(created.iter().map(|child| &child.name), "and");
        let message = format!("{} has created {names}, and the new capacities there are in another form", parent.path);
        Finding::refusal(Refusal::MixedModes, message)
            .help("wait until Hadoop has removed the created queues, or restart")
    };
    let written = listed
        .into_iter()
        .chain([parent])
        .filter_map(|queue| Some((queue, &queue.share(Partition::DEFAULT)?.capacity)));
    Some(written.fold(finding, |finding, (queue, capacity)| {
        finding.at(reader.settings, capacity.origin, format!("{}: {}", queue.name, capacity.mode().name()))
    }))
}

/// Children that claim too much only because a queue keeps the resources of a label that it has lost. Any other excess
/// was refused when the file was loaded.
fn overclaimed(reader: &SettingsReader, config: &Config, parent: &Queue, children: &[&Queue]) -> Option<Finding> {
    parent.shares.iter().find_map(|share| {
        let types = &config.cluster.types;
        let claims = || children.iter().filter_map(|&child| Some((child, child.share(&share.label)?)));
        let keeps = |(_, claim): &(&Queue, &Share)| claim.is_bare && claim.capacity.resources.is_some();
        let (holder, _) = [(parent, share)].into_iter().chain(claims()).find(keeps)?;
        let capacities = claims().map(|(_, claim)| &claim.capacity);
        let Overclaim { own, sum, resource } = family::overclaim(reader, config, share, capacities)?;
        let [sum, own] = [&sum, own].map(|amounts| types.exact(resource, amounts[resource]));
        let message = format!(
            "{} keeps its old resources{}, so the children of {} add up to {sum}, and it has {own}",
            holder.path,
            share.label.qualifier(),
            parent.path
        );
        let finding = Finding::refusal(Refusal::ChildrenExceedParent, message).at(
            reader.settings,
            share.capacity.origin,
            "the parent's capacity",
        );
        if share.is_bare {
            let at = |finding: Finding, (_, claim): (_, &Share)| finding.at_share(reader.settings, claim, "counted");
            let help = format!("set {} to at least {sum}", keys::CAPACITY.on_partition(&parent.path, &share.label));
            return Some(claims().filter(|(_, claim)| !claim.is_bare).fold(finding, at).help(help));
        }
        Some(finding.help(format!("give {} [memory=0,vcores=0] there in place of no key, or restart", holder.path)))
    })
}

/// Children that have capacity in a label that their parent has no key for. A start does not look at that label at all.
fn unbacked(reader: &SettingsReader, parent: &Queue, children: &[&Queue], modes: FamilyModes) -> Option<Finding> {
    parent.shares.iter().filter(|share| share.is_bare).find_map(|Share { label, .. }| {
        let claims = || children.iter().filter_map(|child| Some((child, &child.share(label)?.capacity)));
        let rule = match modes.sum_fault(0.0, family::sum(claims().map(|(_, capacity)| capacity)))? {
            SumFault::NotWhole => Refusal::CapacitySum,
            SumFault::ZeroParent => Refusal::ZeroCapacityParent,
        };
        let message = format!(
            "{} has no capacity{}, but its children have some; a refresh checks each label that it has had or used",
            parent.path,
            label.qualifier()
        );
        let help = format!(
            "delete the children's capacities there, or give {} one and make theirs add up to 100",
            parent.path
        );
        let finding = Finding::refusal(rule, message).help(help);
        Some(claims().filter(|(_, capacity)| capacity.percent > 0.0).fold(finding, |finding, (child, capacity)| {
            finding.at(reader.settings, capacity.origin, format!("{}: {}%", child.name, capacity.percent))
        }))
    })
}
