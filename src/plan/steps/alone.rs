//! A repository commits each step by itself, and its gates then judge that commit.

use std::borrow::Cow;

use super::{BothDrafts, Route};
use crate::error::Unreadable;
use crate::plan::refresh::Refresh;
use crate::plan::{Gates, Side, diff};

impl Route {
    /// Gives each step the findings for which `check` or `plan` would fail it.
    pub(in crate::plan) fn judge_each_alone(
        &mut self,
        [old, new]: [&Side; 2],
        drafts: BothDrafts,
        gates: &Gates,
    ) -> Result<(), Unreadable> {
        let interim = self.interim_sides(old);
        let files = [old].into_iter().chain(&interim).chain([new]);
        let files: Vec<Side> = files.map(|side| side.on_nodes(gates.nodes)).collect();
        let mut all = Vec::new();
        for (step, pair) in self.steps.iter().zip(files.windows(2)) {
            let previous = &pair[0];
            let file = &pair[1];
            let reread = step.drafts(drafts).reread(&step.bytes, Cow::Borrowed(file.settings), previous.settings)?;
            let Refresh { refusals, orphans, .. } = Refresh::when_idle(previous, file, &reread, &[])?;
            let guards = gates.guards.check(previous, file, &diff::between(Some(previous), file));
            let mut lints = (gates.new_lints)(Some(&files[0]), file)?;
            lints.retain(|finding| finding.severity >= gates.check_fails_on.min(gates.plan_fails_on));
            all.push([refusals, orphans, guards, lints].concat());
        }
        for (step, findings) in self.steps.iter_mut().zip(all) {
            step.fails_alone = findings;
        }
        Ok(())
    }
}
