//! Where percentages, weights and absolute resources may not meet. Only legacy mode has these rules.

use super::family::{FamilyModes, Modes, shares_of};
use crate::diagnostic::{Finding, Refusal, words};
use crate::hadoop::{Partition, keys};
use crate::queues::reader::SettingsReader;
use crate::queues::{Config, Mode, Queue, QueueKind, Share};

pub fn check(reader: &mut SettingsReader, config: &Config) {
    for queue in &config.queues {
        check_template(reader, queue);
    }
    if !config.cluster.legacy_mode {
        return;
    }
    for queue in config.queues.iter().skip(1) {
        check_partitions(reader, config, queue);
    }
    for parent in config.queues.iter().filter(|queue| !queue.children.is_empty()) {
        if !config.profile.compares_capacity_modes() {
            let differs = |child: &&Queue| !parent.is_root() && child.is_absolute != parent.is_absolute;
            refuse_levels(reader, config, parent, config.children(parent).filter(differs).collect());
        } else if parent.kind.value != QueueKind::Plan {
            check_family(reader, config, parent);
        }
    }
}

/// Labels each share with its mode, records the refusal, and keeps the sums from adding these shares up.
fn refuse<'c>(reader: &mut SettingsReader, mut finding: Finding, shares: impl Iterator<Item = (&'c Queue, &'c Share)>) {
    let mut origins = Vec::new();
    for (queue, share @ Share { capacity, label, .. }) in shares {
        let mode =
            if capacity.origin.is_default() { "no capacity, which counts as 0%" } else { capacity.mode().name() };
        finding = finding.at_share(reader.settings, share, format!("{}{}: {mode}", queue.name, label.qualifier()));
        origins.push(capacity.origin);
    }
    reader.refuse(origins.iter().copied(), finding);
    for origin in origins {
        reader.distrust(origin);
    }
}

fn check_partitions(reader: &mut SettingsReader, config: &Config, queue: &Queue) {
    if queue
        .shares
        .iter()
        .any(|share| share.is_absolute(&reader.profile, config.cluster.legacy_mode) != queue.is_absolute)
    {
        let message = format!("{} has absolute resources in some partitions and not in others", queue.path);
        let finding = Finding::refusal(Refusal::MixedModes, message).help(
            "write this queue's capacity in one form, for the default partition and for every label it has a key for",
        );
        refuse(reader, finding.queue(&queue.path), queue.shares.iter().map(|share| (queue, share)));
    }
}

fn check_family(reader: &mut SettingsReader, config: &Config, parent: &Queue) {
    let modes = FamilyModes::of(config.profile, parent, config.children(parent));
    let mix = |modes: Modes| words::list(modes.all().map(Mode::plural), "and");
    let help = |whose| {
        let switch = keys::LEGACY_MODE.global();
        format!("write {whose} in one form, or set {switch} to false, which allows a mix")
    };
    if modes.children_are_mixed() {
        let has_vector = shares_of(parent, config.children(parent)).any(|(_, share)| share.capacity.is_vector_only());
        let fault = if has_vector {
            "have capacity vectors, which legacy mode takes for a mix of forms".to_owned()
        } else {
            format!("mix {}", mix(modes.children))
        };
        let finding = Finding::refusal(Refusal::MixedModes, format!("the children of {} {fault}", parent.path));
        let set = shares_of(parent, config.children(parent)).filter(|(_, share)| !share.capacity.origin.is_default());
        refuse(reader, finding.help(help("the siblings' capacities")).queue(&parent.path), set);
    } else if modes.own_partitions_are_mixed() {
        let finding =
            Finding::refusal(Refusal::MixedModes, format!("the partitions of {} mix {}", parent.path, mix(modes.own)));
        refuse(
            reader,
            finding.help(help("its capacities")).queue(&parent.path),
            shares_of(parent, [parent].into_iter()),
        );
    } else if modes.levels_differ() {
        refuse_levels(reader, config, parent, config.children(parent).collect());
    }
}

fn refuse_levels(reader: &mut SettingsReader, config: &Config, parent: &Queue, children: Vec<&Queue>) {
    let (path, Some(first)) = (&parent.path, children.first()) else { return };
    if parent.kind.value == QueueKind::Plan {
        let finding =
            Finding::refusal(Refusal::ReservableQueue, format!("{path} is reservable, but its capacity is absolute"))
                .at(reader.settings, parent.kind.origin, "reservable")
                .help("give it a percentage, or delete reservable");
        return refuse(reader, finding, shares_of(parent, [parent].into_iter()));
    }
    let is_absolute = parent.shares.iter().any(|share| share.capacity.resources.is_some());
    let names = words::list(children.iter().map(|child| &child.name), "and");
    let child = if children.len() == 1 { "child" } else { "children" };
    let message = if is_absolute {
        format!("{path} has absolute resources, but not its {child} {names}")
    } else {
        format!("{path} has no absolute resources, unlike its {child} {names}")
    };
    let mut finding = Finding::refusal(Refusal::MixedModes, message).queue(path);
    if is_absolute && first.shares.iter().all(|share| share.capacity.origin.is_default()) {
        finding = finding.at_listing(reader.settings, config, first, "has no capacity");
    }
    let help = "below root, a parent and its children are all absolute or none is: write them in one form, and give \
                each absolute capacity some memory";
    refuse(reader, finding.help(help), shares_of(parent, [parent].into_iter().chain(children)));
}

fn check_template(reader: &mut SettingsReader, queue: &Queue) {
    let absolute = queue.template_shares.iter().find(|share| share.capacity.resources.is_some());
    let (Some(share), Some(own)) = (absolute.filter(|_| !queue.is_absolute), queue.share(Partition::DEFAULT)) else {
        return;
    };
    let message = format!("the template of {0} has absolute resources, but {0} has none", queue.path);
    let finding = Finding::refusal(Refusal::MixedModes, message)
        .at(reader.settings, share.capacity.origin, "the template's capacity")
        .at(reader.settings, own.capacity.origin, "the parent's capacity")
        .help("write the template's capacity as a percentage, or the parent's as absolute resources");
    reader.refuse([share.capacity.origin, own.capacity.origin], finding);
}
