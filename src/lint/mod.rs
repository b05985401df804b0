//! The verdict on one configuration: Hadoop's refusals, and what it accepts but should not.
//!
//! Each of the [`rules`] looks at a `Context` and names queues and properties. [`judge`] runs those that the
//! [`Selection`] wants and drops what a comment suppresses. A [`baseline`] then drops what was there before, and
//! [`fix`] applies the edits that findings offer.

pub mod baseline;
mod context;
pub mod fix;
mod names;
mod policy;
mod property_name;
mod rule;
pub mod rules;
mod selection;
mod suggest;
mod suppression;
mod vocabulary;
mod written;

use std::collections::{BTreeMap, BTreeSet};

use context::Context;
pub use names::{RuleName, RuleNameError, known_name};
pub use policy::{Policy, QueuePattern};
pub use property_name::Property;
pub use rule::{Example, Rule};
pub use selection::{Ignore, Level, Selection};

use crate::algorithms::sort;
use crate::cluster::Nodes;
use crate::diagnostic::{Finding, Label, Refusal, Severity};
use crate::error::Unreadable;
use crate::hadoop::Release;
use crate::queues::{self, Loaded, Starts};
use crate::settings::{Settings, template_marker};

/// Everything that a verdict rests on, but the release.
#[derive(Clone, Copy)]
pub struct Review<'a> {
    pub settings: &'a Settings,
    pub nodes: Option<&'a Nodes>,
    /// The groups of the users that are known.
    pub users: &'a BTreeMap<String, Vec<String>>,
    pub policy: &'a Policy,
    pub selection: &'a Selection,
}

#[derive(Debug)]
pub struct Verdict {
    pub release: Release,
    pub queues: usize,
    /// What Hadoop refuses. No setting, comment or baseline takes these away.
    pub refusals: Vec<Finding>,
    /// What the rules find: the gravest first, then in the order of the files.
    pub lints: Vec<Finding>,
    /// How many more of them the baseline holds.
    pub baselined: usize,
    /// Variables that had no value in a setting that Hadoop reads.
    pub unresolved: Vec<String>,
}

impl Verdict {
    pub fn loads(&self) -> bool {
        self.refusals.is_empty()
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.refusals.iter().chain(&self.lints)
    }

    pub fn worst(&self) -> Option<Severity> {
        self.findings().map(|finding| finding.severity).max()
    }
}

/// One verdict for each release.
pub fn judge(review: Review, releases: &[Release]) -> Result<Vec<Verdict>, Unreadable> {
    Ok(judge_beside(review, releases, &[])?.0)
}

/// As [`judge`], and whether each of `others` starts.
pub fn judge_beside(
    review: Review,
    releases: &[Release],
    others: &[Release],
) -> Result<(Vec<Verdict>, Starts), Unreadable> {
    let mut verdicts = Vec::new();
    let mut starts = Vec::new();
    for &release in releases {
        let loaded = queues::load(review.settings, release)?;
        verdicts.push(verdict(review, release, &loaded));
        if verdicts.len() == releases.len() {
            starts = queues::start_on(review.settings, loaded, others)?;
        }
    }
    suppression::keep_those_that_any_release_uses(&mut verdicts);
    Ok((verdicts, starts))
}

fn verdict(review: Review, release: Release, loaded: &Loaded) -> Verdict {
    let mut lints = Vec::new();
    if let Some(config) = &loaded.config {
        let context = Context::new(review, loaded, config);
        let run: Vec<&Rule> =
            rules::ALL.iter().copied().filter(|rule| review.selection.runs(rule) && rule.applies(&context)).collect();
        for rule in &run {
            (rule.check)(&context, &mut lints);
        }
        // A line that Hadoop refuses needs no second finding.
        let refused: BTreeSet<_> =
            loaded.refusals.iter().flat_map(|refusal| &refusal.labels).map(|label| label.span).collect();
        lints.retain(|finding| finding.place().is_none_or(|place| !refused.contains(&place)));
        // Nor does a value that is only still to be rendered.
        if loaded.refusals.iter().any(|refusal| refusal.rule == Refusal::UnrenderedTemplate.name()) {
            let is_unrendered = |label: &Label| template_marker(review.settings.sources.text(label.span)).is_some();
            lints.retain(|finding| !finding.labels.iter().any(is_unrendered));
        }
        for finding in &mut lints {
            config.name_queues(finding);
        }
        suppression::apply(&context, &run, &mut lints);
        review.selection.apply(&mut lints);
    }
    sort::by_key(&mut lints, |finding| (std::cmp::Reverse(finding.severity), finding.place()));
    Verdict {
        release,
        queues: loaded.config.as_ref().map_or(0, |config| config.queues.len()),
        unresolved: loaded.unresolved_names(),
        refusals: loaded.refusals.clone(),
        lints,
        baselined: 0,
    }
}
