//! What the rules find in a file that they did not find before it.

use super::{Baselines, Project};
use crate::diagnostic::{Finding, Severity};
use crate::error::Unreadable;
use crate::lint::baseline::Baseline;
use crate::lint::{self, Review};
use crate::plan::Side;

fn judge(side: &Side, project: &Project) -> Result<Vec<lint::Verdict>, Unreadable> {
    let Side { settings, nodes, users, .. } = *side;
    let review = Review { settings, nodes, users, policy: &project.section.policy, selection: &project.selection() };
    lint::judge(review, &[side.profile.release()])
}

/// The guarantees that are changed to something outside the policy. That one was outside it before is no excuse.
pub fn moved_outside_policy(old: &Side, new: &Side, project: &Project) -> Result<Vec<Finding>, Unreadable> {
    if project.section.policy.queues.is_empty() {
        return Ok(Vec::new());
    }
    let outside = |side| -> Result<Vec<Finding>, Unreadable> {
        let all = judge(side, project)?.into_iter().flat_map(|verdict| verdict.lints);
        Ok(all.filter(|finding| finding.rule == "policy-capacity").collect())
    };
    let before = outside(old)?;
    Ok(outside(new)?
        .into_iter()
        .filter(|finding| before.iter().all(|known| known.message != finding.message))
        .collect())
}

/// Neither the old side nor the baseline has them. `name` is that by which the baseline knows the file.
pub fn new_lints(old: Option<&Side>, new: &Side, name: &str, project: &Project) -> Result<Vec<Finding>, Unreadable> {
    let judge = |side: &Side| judge(side, project);
    let mut verdicts = judge(new)?;

    let mut baselines = Baselines::default();
    let stored = project
        .section
        .baseline
        .as_ref()
        .map(|path| baselines.open(path, (name, project.instance.as_deref()), false))
        .transpose()?;
    let file = stored.as_ref().map_or("", |(_, file)| file);
    let mut known = Baseline::default();
    known.record(file, &old.map_or(Ok(Vec::new()), judge)?, Severity::Note);
    // The baseline mostly holds the old side's findings, and each of those excuses one finding, not two.
    if let Some((baseline, _)) = &stored {
        known.include(baseline, file);
    }
    for verdict in &mut verdicts {
        known.subtract(file, verdict);
    }
    Ok(verdicts.into_iter().flat_map(|verdict| verdict.lints).collect())
}
