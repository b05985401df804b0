//! A family as a refresh puts it together. From 3.4 Hadoop checks that again, with what the file does not show: the
//! created children, the resources that are left from labels, and the order of a hash table.

use super::modes::counted;
use super::{in_partition, maximums};
use crate::diagnostic::{Finding, Refusal, words};
use crate::queues::reader::Reader;
use crate::queues::{Config, Mode, Queue};

pub fn check(reader: &Reader, config: &Config, parent: &Queue, children: &[&Queue]) -> Option<Finding> {
    if !config.release.has_weights() || !config.cluster.legacy_mode || children.is_empty() {
        return None;
    }
    let finding = mixed(reader, config, parent, children).or_else(|| overclaimed(reader, config, parent, children))?;
    Some(finding.queue(&parent.path))
}

fn mixed(reader: &Reader, config: &Config, parent: &Queue, children: &[&Queue]) -> Option<Finding> {
    let [own, theirs] = [&[parent], children].map(|queues| counted(config.release, parent, queues.iter().copied()));
    if theirs.all().count() < 2 && (parent.is_root() || own.has(Mode::Absolute) == theirs.has(Mode::Absolute)) {
        return None;
    }
    let (created, listed): (Vec<&Queue>, Vec<&Queue>) = children.iter().partition(|child| child.is_created);
    let finding = if created.is_empty() {
        let message = format!("the children of {} mix percentages and absolute resources", parent.path);
        Finding::refusal(Refusal::MixedModes, message)
            .help("write them in one form: a start lets this order through, but a refresh takes them in another")
    } else {
        let names = words::list(created.iter().map(|child| &child.name), "and");
        let message = format!("{} has created {names}, and the new capacities there are in another form", parent.path);
        Finding::refusal(Refusal::MixedModes, message)
            .help("wait until Hadoop has removed the created queues, or restart")
    };
    let written = listed.into_iter().chain([parent]).filter_map(|queue| Some((queue, &queue.share("")?.capacity)));
    Some(written.fold(finding, |finding, (queue, capacity)| {
        finding.at(reader.settings, capacity.origin, format!("{}: {}", queue.name, capacity.mode().name()))
    }))
}

fn overclaimed(reader: &Reader, config: &Config, parent: &Queue, children: &[&Queue]) -> Option<Finding> {
    parent.shares.iter().filter(|share| !share.is_bare).find_map(|share| {
        let (own, types) = (share.capacity.resources.as_ref()?, &config.cluster.types);
        let claims = || children.iter().filter_map(|child| Some((child, child.share(&share.label)?)));
        let (holder, _) = claims().find(|(_, claim)| claim.is_bare && claim.claimed().is_some())?;
        let sum = types.sum(claims().filter_map(|(_, claim)| claim.claimed()));
        let resource = maximums::excess(reader, config, &sum, own)?;
        let [sum, own] = [&sum, own].map(|amounts| types.exact(resource, amounts[resource]));
        let message = format!(
            "{} keeps its old resources{}, so the children of {} add up to {sum}, and it has {own}",
            holder.path,
            in_partition(&share.label),
            parent.path
        );
        let finding = Finding::refusal(Refusal::ChildrenExceedParent, message).at(
            reader.settings,
            share.capacity.origin,
            "the parent's capacity",
        );
        Some(finding.help(format!("give {} [memory=0,vcores=0] there in place of no key, or restart", holder.path)))
    })
}
