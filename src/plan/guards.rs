//! The `[plan]` section of `capsched.toml`: changes that a repository does not allow.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Side;
use super::diff::{ChangeKind, Diff, Pairing};
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::{Resources, keys};
use crate::queues::{Origin, Queue};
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
    for (queue, twin) in old.queues().iter().filter_map(|queue| Some((queue, &new.queues()[pairing.new_of(queue)?]))) {
        for label in queue.shares.iter().map(|share| &*share.label) {
            let within = if label.is_default() { String::new() } else { format!(" in {label}") };
            let scales = [before.scale(label), after.scale_after(before.scale(label), label)];
            let own = [(scales[0], queue), (scales[1], twin)]
                .map(|(it, queue)| it.sizing.part(queue, label).guaranteed.clone());
            // A managed parent's leaves each get a percentage of it.
            let template =
                |queue: &Queue| Some(queue.template_shares.iter().find(|it| it.label == label)?.capacity.fraction());
            let of_leaves = template(queue).zip(template(twin)).map(|(was, is)| [own[0].times(was), own[1].times(is)]);
            let origin = twin.share(label).map_or(Origin::Default, |share| share.capacity.origin);
            for (whose, amounts) in [("", Some(own)), ("each leaf of ", of_leaves)] {
                let fault = amounts.and_then(|amounts| excess(scales, &amounts, most));
                let message = fault.map(|fault| format!("the guarantee of {whose}{}{within} {fault}", twin.path));
                let finding = message.map(|message| guard("guard-guarantee-cut", "max-guarantee-cut", message));
                findings.extend(finding.map(|it| it.queue(&twin.path).at(new.settings, origin, "its capacity")));
            }
        }
    }
    findings
}

/// How a guarantee breaks the limit, if it does or may.
fn excess([was, is]: [Scale; 2], [from, to]: &[Resources; 2], most: f64) -> Option<String> {
    let held: Vec<usize> = was.resources().filter(|&it| it < to.kinds() && from[it] > 0).collect();
    let change = format!("from {} to {}", was.inline(from), is.inline(to));
    if held.iter().any(|&it| to[it] > 0 && was.is_share(from[it]) != is.is_share(to[it])) {
        return Some(format!("goes {change}, which cannot be compared without --nodes"));
    }
    let cut = held.iter().map(|&it| 100.0 * (1.0 - to[it] as f64 / from[it] as f64)).fold(0.0, f64::max);
    let [by, limit] = [cut, most].map(|it| words::decimal(it, 1));
    (cut > most + LEEWAY).then(|| format!("falls by {by}%, {change}; the limit is {limit}%"))
}
