//! The `[plan]` section of `capsched.toml`: changes that a repository does not allow.

use std::cell::LazyCell;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Side;
use super::diff::{ChangeKind, Diff, Pairing};
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::{Resources, keys};
use crate::queues::{Origin, Queue, Sizing};
use crate::wording::Scale;

/// Shares are 32-bit floats, so a cut of exactly the limit may come out a hair above it.
const LEEWAY: f64 = 1e-4;

/// Changes that fail a plan.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Guards {
    /// The most that a queue's guarantee may fall, in percent of what it was.
    pub max_guarantee_cut: Option<f64>,
    /// When false, no queue may be deleted, moved or renamed.
    pub allow_delete: Option<bool>,
    /// When false, nobody may gain the right to submit to or administer a queue.
    pub allow_wider_access: Option<bool>,
}

impl Guards {
    /// Lays a section's guards over these.
    pub fn extend(&mut self, other: &Self) {
        self.max_guarantee_cut = other.max_guarantee_cut.or(self.max_guarantee_cut);
        self.allow_delete = other.allow_delete.or(self.allow_delete);
        self.allow_wider_access = other.allow_wider_access.or(self.allow_wider_access);
    }

    pub fn allows_delete(&self) -> bool {
        self.allow_delete != Some(false)
    }

    pub fn cuts(&self, old: &Side, new: &Side) -> Vec<Finding> {
        self.max_guarantee_cut.map_or_else(Vec::new, |most| cuts([old, new], most))
    }

    pub(super) fn check(&self, old: &Side, new: &Side, diff: &Diff) -> Vec<Finding> {
        let mut findings = self.cuts(old, new);
        if !self.allows_delete() {
            for change in diff
                .changes
                .iter()
                .filter(|it| matches!(it.kind, ChangeKind::Removed | ChangeKind::Moved | ChangeKind::Renamed))
            {
                let path = if change.kind == ChangeKind::Removed { &change.queue } else { &change.old }
                    .as_deref()
                    .unwrap_or("");
                findings.push(
                    guard("guard-delete", "allow-delete", format!("{path} is {}", change.kind.name())).queue(path),
                );
            }
        }
        if self.allow_wider_access == Some(false) {
            let wider = |message| guard("guard-wider-access", "allow-wider-access", message);
            findings.extend(diff.opened.iter().map(|(path, what)| wider(format!("in {path}, {what}")).queue(path)));
            let [before, after] = [old, new].map(|side| side.config.map(|config| config.cluster.acls_enabled.value));
            if (before, after) == (Some(true), Some(false)) {
                findings.push(wider(format!("{} is switched off, so anyone may do anything", keys::ACLS_ENABLED.name)));
            }
            let [before, after] = [old, new].map(|side| side.config.map(|config| &config.cluster.admin_acl.value));
            if let Some((_, after)) = before.zip(after).filter(|&(before, after)| before.clone().with(after) != *before)
            {
                findings.push(wider(format!("{} grows to {after}", keys::ADMIN_ACL.name)));
            }
        }
        findings
    }
}

fn guard(rule: &'static str, key: &str, message: String) -> Finding {
    Finding::new(rule, Severity::Error, message).help(format!("{key} under [plan] in capsched.toml forbids this"))
}

/// A deleted queue is left to `allow-delete`.
fn cuts(sides: [&Side; 2], most: f64) -> Vec<Finding> {
    let pairing = Pairing::of(sides);
    let mut findings = Vec::new();
    let [old, new] = sides;
    let [Some(before), Some(after)] = sides.map(|side| side.sizes.as_ref()) else { return findings };
    let magnified =
        LazyCell::new(|| sides.map(|side| Some(side.sizes.as_ref()?.sized.as_ref()?.magnified(side.config?))));
    for (queue, twin) in old.queues().iter().filter_map(|queue| Some((queue, &new.queues()[pairing.new_of(queue)?]))) {
        for label in queue.shares.iter().map(|share| &*share.label) {
            let within = if label.is_default() { String::new() } else { format!(" in {label}") };
            let scales = [before.scale(label), after.scale_after(before.scale(label), label)];
            // A managed parent's leaves each get a percentage of it.
            let template =
                |queue: &Queue| Some(queue.template_shares.iter().find(|it| it.label == label)?.capacity.fraction());
            let of_leaves = template(queue).zip(template(twin)).map(<[f32; 2]>::from);
            let origin = twin.share(label).map_or(Origin::Default, |share| share.capacity.origin);
            for (whose, fractions) in [("", Some([1.0; 2])), ("each leaf of ", of_leaves)] {
                let Some(fractions) = fractions else { continue };
                let guarantees = |sizings: [&Sizing; 2]| {
                    [0, 1].map(|side| sizings[side].part([queue, twin][side], label).guaranteed.times(fractions[side]))
                };
                let unrounded = || match &*magnified {
                    [Some(old), Some(new)] if scales.iter().all(|it| it.has_nodes) => Some(guarantees([old, new])),
                    _ => None,
                };
                let fault = excess(scales, &guarantees(scales.map(|scale| scale.sizing)), unrounded, most);
                let message = fault.map(|fault| format!("the guarantee of {whose}{}{within} {fault}", twin.path));
                let finding = message.map(|message| guard("guard-guarantee-cut", "max-guarantee-cut", message));
                findings.extend(finding.map(|it| it.queue(&twin.path).at(new.settings, origin, "its capacity")));
            }
        }
    }
    findings
}

/// How a guarantee breaks the limit, if it does or may.
///
/// Hadoop rounds a guarantee down, so 2.1 vcores that become 1.9 would be a cut of half. The cut is therefore measured on the
/// `unrounded` amounts, in each resource of which the queue really has less.
fn excess(
    [was, is]: [Scale; 2],
    amounts: &[Resources; 2],
    unrounded: impl Fn() -> Option<[Resources; 2]>,
    most: f64,
) -> Option<String> {
    let [from, to] = amounts;
    let held: Vec<usize> = was.resources().filter(|&it| it < to.kinds() && from[it] > 0).collect();
    let change = format!("from {} to {}", was.inline(from), is.inline(to));
    if held.iter().any(|&it| to[it] > 0 && was.is_share(from[it]) != is.is_share(to[it])) {
        return Some(format!("goes {change}, which cannot be compared without --nodes"));
    }
    let fallen: Vec<usize> = held.into_iter().filter(|&it| to[it] < from[it]).collect();
    if fallen.is_empty() {
        return None;
    }
    let cut_of = |[from, to]: &[Resources; 2]| {
        fallen.iter().map(|&it| 100.0 * (1.0 - to[it] as f64 / from[it] as f64)).fold(0.0, f64::max)
    };
    let cut = cut_of(unrounded().as_ref().unwrap_or(amounts));
    let aside = if (cut - cut_of(amounts)).abs() >= 1.0 { " before rounding" } else { "" };
    let [by, limit] = [cut, most].map(|it| words::decimal(it, 1));
    (cut > most + LEEWAY).then(|| format!("falls by {by}%{aside}, {change}; the limit is {limit}%"))
}
