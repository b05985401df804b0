//! What the rules find in a file that they did not find before it.

use crate::diagnostic::{Finding, Severity};
use crate::input::{Baselines, Project};
use crate::lint::baseline::Baseline;
use crate::lint::{self, Review, Selection, Verdict};
use crate::plan::Side;
use crate::settings::Unreadable;

pub struct NewLints<'a> {
    project: &'a Project,
    selection: Selection,
    /// The name by which the repository's baseline knows the file.
    name: &'a str,
    /// What the old side has.
    known: Baseline,
}

impl<'a> NewLints<'a> {
    pub fn since(old: Option<&Side>, name: &'a str, project: &'a Project) -> Result<Self, Unreadable> {
        let mut lints = Self { project, selection: project.selection(), name, known: Baseline::default() };
        let verdicts = old.map_or(Ok(Vec::new()), |old| lints.judge(old))?;
        lints.known.record("", &verdicts, Severity::Note);
        Ok(lints)
    }

    fn judge(&self, side: &Side) -> Result<Vec<Verdict>, Unreadable> {
        let Side { settings, nodes, users, .. } = *side;
        let review =
            Review { settings, nodes, users, policy: &self.project.section.policy, selection: &self.selection };
        lint::judge(review, &[side.release])
    }

    /// Neither the old side nor the baseline has them.
    pub fn of(&self, side: &Side) -> Result<Vec<Finding>, Unreadable> {
        let mut verdicts = self.judge(side)?;
        let mut baselines = Baselines::default();
        let baseline = self.project.section.baseline.as_ref();
        let stored = baseline.map(|path| baselines.open(path, self.name, false)).transpose()?;
        for verdict in &mut verdicts {
            self.known.subtract("", verdict);
            if let Some((baseline, file)) = &stored {
                baseline.subtract(file, verdict);
            }
        }
        Ok(verdicts.into_iter().flat_map(|verdict| verdict.lints).collect())
    }
}
