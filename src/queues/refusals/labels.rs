//! Labels that a queue has and its parent lacks.

use crate::diagnostic::{Finding, Refusal, words};
use crate::hadoop::{Partition, java, keys};
use crate::queues::reader::SettingsReader;
use crate::queues::{Config, Origin, Queue};

pub fn check(reader: &mut SettingsReader, config: &Config) {
    let settings = reader.settings;
    if !(settings.uses(&keys::LABELS) || settings.uses(&keys::DEFAULT_LABEL)) && settings.labelled().next().is_none() {
        return;
    }
    for queue in &config.queues {
        if let Some(parent) = config.parent(queue) {
            check_access(reader, queue, parent);
        }
        check_default(reader, queue);
        check_template(reader, queue);
    }
}

pub fn check_access(reader: &mut SettingsReader, queue: &Queue, parent: &Queue) {
    if !queue.labels.is_own() {
        return;
    }
    let extra: Vec<_> = queue.labels.value.iter().filter(|label| !parent.may_use(Partition::of(label))).collect();
    let Some(first) = extra.first() else { return };
    let names = if *first == "*" { "every label".to_owned() } else { words::list(&extra, "and") };
    let allowed =
        if parent.labels.value.is_empty() { "none".to_owned() } else { words::list(&*parent.labels.value, "and") };
    let message = format!("{} may use {names}, but its parent {} may not", queue.path, parent.path);
    let finding = Finding::refusal(Refusal::LabelNotInParent, message)
        .at_item(reader.settings, queue.labels.origin, first, "not among the parent's")
        .at(reader.settings, parent.labels.origin, format!("the parent has {allowed}"))
        .help(format!(
            "add {} to the parent's accessible-node-labels, or take it out here",
            words::list(&extra, "and")
        ));
    reader.refuse([], finding);
}

/// Scaling an absolute capacity needs the parent's figures for that label, and Hadoop throws without them. A running
/// parent has them for each label that it ever had.
pub fn check_absolute(reader: &mut SettingsReader, config: &Config) {
    if !(config.cluster.legacy_mode && config.profile.refuses_absolute_label_without_parent()) {
        return;
    }
    for queue in config.queues.iter().filter(|queue| queue.is_absolute && !queue.is_created && !queue.is_stranded) {
        if let Some(parent) = config.parent(queue) {
            check_backed(reader, queue, parent);
        }
    }
}

fn check_backed(reader: &mut SettingsReader, queue: &Queue, parent: &Queue) {
    for share in queue.shares.iter().filter(|share| share.capacity.in_brackets && parent.share(&share.label).is_none())
    {
        let label = &share.label;
        let message =
            format!("{} has resources in partition {label}, but its parent {} has none", queue.path, parent.path);
        let finding = Finding::refusal(Refusal::LabelNotInParent, message)
            .at_share(reader.settings, share, "the parent has no share to take this from")
            .help(format!("set {} to at least this much", keys::CAPACITY.on_partition(&parent.path, label)));
        reader.refuse([share.capacity.origin], finding);
    }
}

pub fn check_default(reader: &mut SettingsReader, queue: &Queue) {
    let Some(default) = queue.default_label.as_ref().filter(|_| queue.is_leaf()) else { return };
    let Some(label) =
        default.value.as_str().split("&&").map(java::trim).find(|label| !queue.may_use(Partition::of(label)))
    else {
        return;
    };
    let message = format!("the default label of {} is {label}, which it may not use", queue.path);
    let finding = Finding::refusal(Refusal::DefaultLabel, message)
        .at_item(reader.settings, default.origin, label, "the default")
        .at(reader.settings, queue.labels.origin, format!("{label} is not among these"))
        .help(format!("add {label} to accessible-node-labels, or delete the default"))
        .queue(&queue.path);
    // One default on a parent is one mistake, however many leaves inherit it.
    if let Origin::Set(property) | Origin::Inherited(_, property) = default.origin {
        reader.refuse_property(property, finding);
    }
}

fn check_template(reader: &mut SettingsReader, queue: &Queue) {
    let has_any = queue.labels.value.contains("*");
    let lacks = |label: &Partition| if has_any { queue.share(label).is_none() } else { !queue.may_use(label) };
    for share in queue.template_shares.iter().filter(|share| lacks(&share.label)) {
        let path = &queue.path;
        let label = &share.label;
        let help = if has_any {
            format!("set {}, or delete the template's keys for {label}", keys::CAPACITY.on_partition(path, label))
        } else {
            format!("add {label} to the accessible-node-labels of {path}, or delete the template's keys for it")
        };
        let finding = Finding::refusal(
            Refusal::LabelNotInParent,
            format!("the template of {path} uses {label}, but {path} does not"),
        )
        .at_share(reader.settings, share, "the template's label")
        .at(reader.settings, queue.labels.origin, "the parent's labels")
        .help(help);
        reader.refuse([], finding);
        // The same key makes root expect its children to share the label out.
        reader.distrust(share.named_by.map_or(Origin::Default, Origin::Set));
    }
}
