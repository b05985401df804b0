//! What `--user` adds to the JSON.

use serde::Serialize;

use super::access::List;
use super::amounts;
use crate::explain::idle::Outcome;
use crate::hadoop::java::widened;
use crate::queues::{Limits, Load};
use crate::render::queues::Amounts;
use crate::render::show::user::{Prospects, Usable};

/// The user of `--user`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UserReport {
    /// As it was given.
    name: String,
    /// The primary one first. Null where they are not known.
    groups: Option<Vec<String>>,
    /// What becomes of a submission that names no queue.
    no_queue_named: Option<Landing>,
    /// Whether mappings apply even to a submission that names a queue. Null where a running cluster does not show that.
    mappings_override: Option<bool>,
    /// What becomes of a submission that names a queue, in words.
    queue_named: String,
    /// The queues of which it cannot be told whether the user may use them. They are not in `queues`.
    undecided: Vec<OtherQueue>,
    /// The queues that the user cannot get into.
    refused: Vec<OtherQueue>,
}

/// What becomes of a submission.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Landing {
    /// Null where that cannot be told.
    accepted: Option<bool>,
    /// The path of the leaf in which it runs. Null unless it is accepted.
    queue: Option<String>,
    /// The mapping that decides, by its place in the list from 1. Null if none does, or if that cannot be told.
    mapping: Option<usize>,
    /// Why it is rejected, by the name that `explain` has for that.
    reason: Option<&'static str>,
    /// The same in words.
    summary: String,
}

/// A queue that is not in `queues`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct OtherQueue {
    /// The path of a leaf, or of a parent that creates queues.
    queue: String,
    /// Why a submission that names it is rejected. Null if a mapping sends that elsewhere, or if it cannot be told.
    reason: Option<&'static str>,
    /// Why, in words.
    summary: String,
}

/// What a leaf gives the user of `--user`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ForUser {
    /// What a submission names to get there. Null if it names no queue.
    queue_named: Option<String>,
    /// What the application must be called, where a mapping goes by that.
    application: Option<String>,
    /// Whether the submission creates the leaf.
    created: bool,
    /// The lists that name the user, or one of the user's groups.
    grants: Vec<List>,
    /// The user's weight.
    weight: f64,
    /// The partition of the figures below: that of `--partition`, or else of the leaf's default label.
    partition: String,
    /// How many applications the user may have running or waiting. Null where that needs nodes, or is not limited.
    max_applications: Option<i32>,
    /// The user's limits when alone in the leaf on an idle cluster. Null without nodes in the partition.
    idle: Option<OwnLimits>,
    /// The same on a busy cluster.
    busy: Option<OwnLimits>,
}

/// One user's limits, with that user's weight.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct OwnLimits {
    /// What the user may hold. A user at the limit still gets one more container.
    user_limit: Amounts,
    /// What the user's AMs may hold.
    user_am_limit: Amounts,
    /// How many of the user's applications run at once, with AMs of the size of `--am`.
    at_once: i64,
}

impl UserReport {
    pub fn new(prospects: &Prospects) -> Self {
        let other = |queue: &str, reason, summary| OtherQueue { queue: queue.to_owned(), reason, summary };
        let mut undecided = Vec::new();
        prospects.for_each_leaf(|usable| {
            if let Outcome::Undecided(doubts) = &usable.way.outcome {
                undecided.push(other(&usable.leaf.path, None, prospects.doubts(doubts)));
            }
        });
        undecided.extend(prospects.without_figures().into_iter().map(|(queue, why)| other(&queue.path, None, why)));
        let landing = prospects.unnamed().map(|way| {
            let (accepted, reason) = match &way.outcome {
                Outcome::Accepted => (Some(true), None),
                Outcome::Rejected(reason, _) => (Some(false), Some(reason.name())),
                Outcome::Undecided(_) => (None, None),
            };
            Landing {
                accepted,
                queue: way.leaf.clone().filter(|_| accepted == Some(true)),
                mapping: way.mapping.filter(|_| accepted.is_some()).map(|at| at + 1),
                reason,
                summary: prospects.fate(way),
            }
        });
        let refused = prospects.refused().into_iter();
        let shown = prospects.shown;
        Self {
            name: prospects.person.name.to_owned(),
            groups: prospects.person.groups.map(<[String]>::to_vec),
            no_queue_named: landing,
            mappings_override: (!shown.is_reported).then_some(shown.config.placement.overrides.value),
            queue_named: prospects.when_named(),
            undecided,
            refused: refused.map(|(queue, reason, why)| other(&queue.path, reason.map(|it| it.name()), why)).collect(),
        }
    }
}

impl ForUser {
    pub fn new(prospects: &Prospects, usable: &Usable) -> Self {
        let Usable { way, shown, leaf, label, grants, .. } = usable;
        let name = prospects.person.name;
        let weight = leaf.user_weight(name);
        let scale = shown.scale(label);
        let own = |load| {
            let limits = Limits::of(shown.config, scale.sizing, leaf).filter(|_| scale.has_nodes)?;
            let has_share = leaf.share(label).is_some() && leaf.may_use(label);
            let or_nothing = |limit| amounts(shown, &if has_share { limit } else { shown.config.cluster.types.zero() });
            let am = shown.granted(limits, prospects.question.am).ok().filter(|_| has_share);
            Some(OwnLimits {
                user_limit: or_nothing(limits.weighted_user_most(label, load, 1, weight)),
                user_am_limit: or_nothing(limits.weighted_am_limit(label, load, weight)),
                at_once: am.map_or(0, |am| limits.at_once_for(label, load, &am, name).0),
            })
        };
        Self {
            queue_named: way.route.queue.clone(),
            application: way.route.application.clone(),
            created: leaf.is_created,
            grants: grants.iter().map(|(grant, _)| List::new(shown, grant)).collect(),
            weight: widened(weight),
            partition: label.as_str().to_owned(),
            max_applications: shown.applications_of_one_user(leaf),
            idle: own(Load::Idle),
            busy: own(Load::Busy),
        }
    }
}
