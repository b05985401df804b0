//! User weights against the leaves that they reach.

use std::collections::BTreeMap;

use crate::diagnostic::words::{self, decimal};
use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::java;
use crate::queues::reader::SettingsReader;
use crate::queues::{Origin, Queue};

pub fn check(reader: &mut SettingsReader, queues: &[Queue]) {
    // A weight on a parent is one mistake, however many leaves it is too large for.
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for (queue, leaf) in queues.iter().filter_map(|queue| Some((queue, queue.leaf.as_ref()?))) {
        let percent = leaf.weight_bound_percent;
        let bound = 100.0 / java::min(100.0, percent.value);
        for (user, weight) in queue.user_weights.iter().filter(|_| reader.is_sound(percent.origin)) {
            if let Some(property) = weight.origin.property().filter(|_| weight.value < 0.0 || weight.value > bound) {
                faults.entry(property).or_default().push((queue, user, weight.value, percent, bound));
            }
        }
    }
    for (property, leaves) in faults {
        let Some(&(queue, user, weight, percent, bound)) = leaves.iter().min_by(|a, b| a.4.total_cmp(&b.4)) else {
            continue;
        };
        let bound = decimal(bound.into(), 3);
        let finding = if weight < 0.0 {
            Finding::refusal(
                Refusal::UserWeight,
                format!("the weight of {user} is {weight}, but it cannot be negative"),
            )
            .at(reader.settings, Origin::Set(property), "weight")
            .help(format!("write a number from 0 to {bound}"))
        } else {
            let message = format!(
                "the weight of {user} is {weight}, but {} allows at most {bound} (100 / minimum-user-limit-percent of {})",
                queue.path, percent.value
            );
            let paths = words::list(leaves.iter().map(|(queue, ..)| &queue.path), "and");
            let help = format!(
                "set minimum-user-limit-percent from 1 to {} on {paths}, or lower the weight",
                (100.0 / weight).floor().min(100.0)
            );
            let finding = Finding::refusal(Refusal::UserWeight, message)
                .at(reader.settings, Origin::Set(property), "weight")
                .help(help);
            leaves.iter().fold(finding, |finding, (_, _, _, percent, _)| match percent.origin {
                Origin::Wider(_) if finding.labels.len() > 1 => finding,
                origin => finding.at(reader.settings, origin, "minimum-user-limit-percent"),
            })
        };
        reader.refuse([Origin::Set(property)], finding);
    }
}
