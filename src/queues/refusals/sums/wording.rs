//! What to tell an operator about capacities that do not add up, and the guesses at what was meant.

use std::collections::HashSet;

use super::{Children, Sums};
use crate::diagnostic::words::{self, decimal};
use crate::diagnostic::{Finding, Refusal, Safety};
use crate::hadoop::{Partition, java, keys};
use crate::queues::refusals::family::{Overclaim, TOLERANCE};
use crate::queues::refusals::hints;
use crate::queues::{Capacity, Origin, Queue, Share};

/// Percentages in the same proportion that add up to exactly 100, to two decimals.
fn scale_to_100(percentages: impl Iterator<Item = f32> + Clone) -> Vec<String> {
    let total: f64 = percentages.clone().map(f64::from).sum();
    let mut so_far = 0.0;
    let mut given = 0.0;
    let scale = |percent: f32| {
        so_far += f64::from(percent);
        let up_to_here = (so_far / total * 1e4).round();
        words::decimal((up_to_here - std::mem::replace(&mut given, up_to_here)) / 100.0, 2)
    };
    percentages.map(scale).collect()
}

/// Two sets of siblings that each add up to 100 have been listed as one. This says how to nest the later one.
fn flattened(parent: &Queue, children: &Children) -> Option<String> {
    let percent = |(_, capacity): &(&Queue, Option<&Capacity>)| capacity.map_or(0.0, |it| f64::from(it.percent));
    let sets = children.iter().map(percent).sum::<f64>() / 100.0;
    if sets < 1.5 || (sets - sets.round()).abs() > f64::from(TOLERANCE) {
        return None;
    }
    let mut end = children.len();
    let mut sum = 0.0;
    for start in (1..children.len()).rev() {
        sum += percent(&children[start]);
        while sum > 100.05 {
            end -= 1;
            sum -= percent(&children[end]);
        }
        if sum > 99.95 && end - start > 1 {
            let names = words::list(children[start..end].iter().map(|(it, _)| &it.name), "and");
            let above = children[start - 1].0;
            return Some(format!(
                "{names} add up to 100 by themselves: if they belong under another child of {}, such as {}, list them in {} and move their keys there",
                parent.path,
                above.name,
                keys::QUEUES.on(&above.path)
            ));
        }
    }
    None
}

impl<'a> Sums<'a, '_> {
    /// `taken` is what the queue and its siblings add up to.
    pub(super) fn refuse_missing(&mut self, queue: &'a Queue, taken: f64) {
        let key = keys::CAPACITY.on(&queue.path);
        let help = match 100.0 - taken {
            left if left > 0.05 => format!("set {key}; its siblings leave {} of 100", decimal(left, 4)),
            _ if queue.is_leaf() => {
                format!("set {key} to 0, or to a share taken from its siblings, which have all 100")
            }
            _ => format!("set {key} to a share taken from its siblings, which have all 100"),
        };
        let finding = Finding::refusal(Refusal::CapacityMissing, format!("{} has no capacity", queue.path));
        let finding = self.missing(finding.queue(&queue.path).help(help), queue, Partition::DEFAULT, "listed here");
        self.reader.refuse([], finding);
    }

    /// Labels a queue that has no capacity, and the key that was probably meant to give it one.
    fn missing(&mut self, finding: Finding, queue: &Queue, label: &'a Partition, text: &str) -> Finding {
        let settings = self.reader.settings;
        let config = self.config;
        self.explained.insert((queue.id, label));
        self.hints += 1;
        let finding = finding.at_listing(settings, config, queue, text);
        if queue.name.is_empty() {
            return finding
                .help("take the blank name out of the list: white space between commas, or alone, is a queue");
        }
        if queue.name.starts_with("root.") {
            return finding.help("list short names, without the parent's path");
        }
        if queue.name.contains(char::is_whitespace) {
            return finding.help("put commas between the names: white space does not part them");
        }
        let key = keys::CAPACITY.on_partition(&queue.path, label);
        match (self.hints <= hints::MOST_HINTS)
            .then(|| hints::missing_key(settings, &key, &|path| config.at_path(path).is_some()))
        {
            Some(Some(hint)) => finding.label(hint.span, hint.label).help(hint.help).fix(Safety::Unsafe, [hint.edit]),
            _ => finding,
        }
    }

    pub(super) fn refuse_sum(&mut self, parent: &'a Queue, share: &'a Share, children: &Children<'a>) {
        let settings = self.reader.settings;
        let label = &*share.label;
        let percent = |capacity: Option<&Capacity>| capacity.map_or(0.0, |capacity| f64::from(capacity.percent));
        let total: f64 = children.iter().map(|&(_, capacity)| percent(capacity)).sum();
        let gap = decimal((total - 100.0).abs(), 4);
        let message =
            format!("the children of {} add up to {}%{}, not 100%", parent.path, decimal(total, 4), label.qualifier());
        let takers = children
            .iter()
            .filter(|&&(child, capacity)| total < 100.0 && child.may_use(label) || percent(capacity) > 0.0);
        let has_enough = children.iter().any(|&(_, capacity)| percent(capacity) >= total - 100.0);
        let takers = words::list(
            takers.map(|&(child, capacity)| format!("{} ({})", child.name, decimal(percent(capacity), 4))),
            if has_enough { "or" } else { "and" },
        );
        let points = words::count(&gap, "point");
        let mut help = if total > 100.0 {
            format!("take {points} from {takers}{}", if has_enough { "" } else { " together" })
        } else {
            format!("give {points} more to {takers}")
        };
        if !parent.is_root() && (total - f64::from(share.capacity.percent)).abs() < 0.01 {
            help = "scale the children to add up to 100: each is a percentage of its parent, not of the cluster".into();
        } else if total == 0.0 && !label.is_default() {
            help = format!(
                "set accessible-node-labels.{label}.capacity on the children that use it, to add up to 100; or delete the keys for {label}"
            );
        } else if total > 0.0 && total <= 1.001 {
            help = "write the capacities as percentages, not fractions: 0.5 is half of one percent".into();
        }
        let plain_help = help.clone();
        if let Some(nesting) = flattened(parent, children) {
            help = format!("{nesting}; or else {help}");
        }
        let mut finding = Finding::refusal(Refusal::CapacitySum, message).queue(&parent.path).help(help);
        let mut seen = HashSet::new();
        let mut steps = Vec::new();
        let mut unset = Vec::new();
        for &(child, capacity) in children {
            match capacity.filter(|capacity| !capacity.origin.is_default()) {
                _ if !seen.insert(&child.name) => {
                    finding = finding.at_listing(settings, self.config, child, "listed twice, so counted twice");
                    finding.help = format!("list {} once", child.name);
                }
                Some(capacity) if !self.reader.is_sound(capacity.origin) => {}
                Some(capacity) => {
                    finding = finding.at(settings, capacity.origin, format!("{}: {}%", child.name, capacity.percent));
                }
                None if total < 100.0 && (label.is_default() || child.labels.value.contains(label.as_str())) => {
                    finding = self.missing(finding.help(""), child, label, "has no capacity, which counts as 0");
                    let step = std::mem::take(&mut finding.help);
                    if step.is_empty() {
                        unset.push(keys::CAPACITY.on_partition(&child.path, label));
                    } else if !steps.contains(&step) {
                        steps.push(step);
                    }
                }
                None => {}
            }
        }
        if !unset.is_empty() {
            let amount = if unset.len() == 1 && steps.is_empty() { gap } else { format!("make up the missing {gap}") };
            steps.push(format!("set {} to {amount}", words::list(&unset, "and")));
        }
        if !steps.is_empty() {
            finding.help = words::list(steps, "and");
        }
        let listed: HashSet<&str> = seen.iter().flat_map(|name| name.split([' ', '\t', '\n', '.'])).collect();
        let hinted: HashSet<_> = finding.labels.iter().map(|label| label.span).collect();
        let mut unlisted = Vec::new();
        for (property, name) in hints::capacities_under(settings, &parent.path, label).filter(|_| total < 100.0) {
            let value = settings[property].value.as_deref().and_then(java::float).unwrap_or(0.0);
            if value > 0.0 && !listed.contains(name) && !hinted.contains(&settings[property].name_span) {
                finding = finding.at_name(
                    settings,
                    property,
                    format!("{name} is not in {}.queues, so it does not count", parent.path),
                );
                unlisted.push(name);
            }
        }
        // Scaling would paper over a queue that is missing, unlisted or counted twice.
        if unlisted.is_empty() && seen.len() == children.len() && finding.help == plain_help && total > 0.0 {
            let set: Vec<&Capacity> =
                children.iter().filter_map(|&(_, capacity)| capacity).filter(|it| !it.origin.is_default()).collect();
            let edit = |(capacity, percent): (&&Capacity, String)| {
                settings.replace_value(
                    capacity.origin.property().filter(|_| self.reader.is_sound(capacity.origin))?,
                    &percent,
                )
            };
            finding =
                finding.fix(Safety::Unsafe, set.iter().zip(scale_to_100(set.iter().map(|it| it.percent))).map(edit));
        }
        if !unlisted.is_empty() {
            finding.help = format!(
                "add {} to {}, or {}",
                words::list(unlisted, "and"),
                keys::QUEUES.on(&parent.path),
                finding.help
            );
        }
        if total == 0.0 && !label.is_default() {
            finding =
                finding.at_share(settings, share, format!("this gives {} a share of {label} to hand out", parent.path));
        }
        if let Some((child, _)) = children.iter().find(|(_, capacity)| capacity.is_some_and(Capacity::is_vector_only)) {
            finding.message += &format!(", since the capacity vector of {} counts as 0 in legacy mode", child.name);
            finding.help = format!("set {} to false, or write plain percentages", keys::LEGACY_MODE.global());
        }
        let own = [share.capacity.origin, share.named_by.map_or(Origin::Default, Origin::Set)];
        self.reader.refuse(own.into_iter().filter(|_| total == 0.0), finding);
    }

    pub(super) fn refuse_zero_parent(&mut self, parent: &'a Queue, share: &'a Share, children: &Children) {
        let settings = self.reader.settings;
        let label = &*share.label;
        let has = if share.capacity.origin.is_default() { "no capacity" } else { "a capacity of 0" };
        let message = format!("{} has {has}{}, but its children have some", parent.path, label.qualifier());
        let key = keys::CAPACITY.on_partition(&parent.path, label);
        let mut finding = Finding::refusal(Refusal::ZeroCapacityParent, message)
            .queue(&parent.path)
            .help(format!("set {key} above 0, taking that share from its siblings; or set its children to 0"));
        finding = match share.capacity.origin {
            Origin::Default => self.missing(finding, parent, label, "has no capacity, which counts as 0"),
            origin => finding.at(settings, origin, "the parent's capacity"),
        };
        for &(child, capacity) in children {
            if let Some(capacity) = capacity.filter(|capacity| capacity.percent > 0.0) {
                finding = finding.at(settings, capacity.origin, format!("{}: {}%", child.name, capacity.percent));
            }
        }
        self.reader.refuse([share.capacity.origin], finding);
    }

    /// A plan's one child has all of the default partition and no label, and older releases check that like any other.
    pub(super) fn refuse_plan(&mut self, plan: &Queue, share: &Share) {
        let (fault, help) = match share.label.label() {
            None => (
                "it has no capacity".to_owned(),
                format!(
                    "set {} above 0, taking that share from its siblings; or delete reservable",
                    keys::CAPACITY.on(&plan.path)
                ),
            ),
            Some(label) => (
                format!("it has capacity in partition {label}"),
                "move the label's capacity to another queue".to_owned(),
            ),
        };
        let finding = Finding::refusal(Refusal::ReservableQueue, format!("{} is reservable, but {fault}", plan.path))
            .at(self.reader.settings, share.capacity.origin, "its capacity")
            .at(self.reader.settings, plan.kind.origin, "reservable")
            .help(help);
        if !self.explained.contains(&(plan.id, &*share.label)) {
            self.reader.refuse([share.capacity.origin], finding);
        }
    }

    pub(super) fn refuse_overclaim(
        &mut self,
        parent: &Queue,
        share: &Share,
        children: &Children,
        overclaim: Overclaim,
    ) {
        let settings = self.reader.settings;
        let types = &self.config.cluster.types;
        let Overclaim { own, sum, resource } = overclaim;
        let absolute = || {
            children
                .iter()
                .filter_map(|&(child, capacity)| Some((child, capacity?.origin, capacity?.resources.as_deref()?)))
        };
        let counted = (0..self.config.calculator().counted(own)).filter(|&other| sum[other] > own[other]);
        let [sum_text, own_text, over] = [&sum, own, &sum.minus(own)].map(|amounts| {
            words::list(counted.clone().map(|resource| types.exact(resource, amounts[resource])), "and")
        });
        let message = format!(
            "the children of {} add up to {sum_text}{}, but it has {own_text}",
            parent.path,
            share.label.qualifier()
        );
        let finding = Finding::refusal(Refusal::ChildrenExceedParent, message)
            .at(settings, share.capacity.origin, format!("the parent: {own_text}"))
            .help(format!("take {over} from the children, or raise the parent by as much"));
        let finding = absolute().fold(finding, |finding, (child, origin, resources)| {
            finding.at(settings, origin, format!("{}: {}", child.name, types.exact(resource, resources[resource])))
        });
        self.reader.refuse([share.capacity.origin], finding);
    }
}
