//! Plans an edit that has been made in memory, and writes it.

use crate::cli::Console;
use crate::cli::pair::{CommonFlags, Pair};
use crate::cli::plan::{PlanFlags, Planner};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::input::{ClusterSource, PROJECT_FILE};
use crate::render::plan::PlanReport;
use crate::settings::edit;

/// When an edit is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    Never,
    /// Hadoop starts on it, and no guard forbids it. The operator chose it, and may take steps to get there.
    IfAllowed,
    IfThePlanPasses,
}

/// The plan for an edit, which `recommend` makes too.
pub struct Edited {
    pub report: PlanReport,
    pub passes: bool,
    pub is_written: bool,
    /// What became of the file.
    pub outcome: String,
}

impl Edited {
    /// The pair's new side is `old` with the edit.
    pub fn plan(
        old: &ClusterSource,
        mut pair: Pair,
        (flags, common): (&PlanFlags, &CommonFlags),
        writing: Writing,
        console: &mut Console,
    ) -> Result<Self, Unreadable> {
        let write = writing != Writing::Never;
        let bytes = pair.new.config.bytes.clone();
        let site = pair.new.site_edit.clone();
        let mut report = common.report(false, console);
        if write {
            old.refuse_overrides(&bytes)?;
        }
        pair.is_edited = !write;
        pair.can_be_repeated = !write;
        pair.mutate(common, console)?;
        let (plan, passes) = Planner::new(flags, common, None, &[]).add(pair, &mut report, console)?;
        let name = &old.config.name;
        report.add_patch(&old.xml_name(), [&edit::text(&old.config.bytes), &edit::text(&bytes)]);
        let unwritten = |report, outcome| Ok(Self { report, passes, is_written: false, outcome });
        if !write {
            return unwritten(report, "nothing was written; --write does that".to_owned());
        } else if !plan.restart.refusals.is_empty() {
            return unwritten(report, format!("{name} was not written, since Hadoop would not start on it"));
        } else if !plan.guards.is_empty() {
            return unwritten(
                report,
                format!("{name} was not written, since a guard of {PROJECT_FILE} forbids the change"),
            );
        } else if !passes && writing == Writing::IfThePlanPasses {
            return unwritten(report, format!("{name} was not written, since the plan fails"));
        }
        let mut names = Vec::from_iter(site.write()?);
        if names.is_empty() || bytes != old.config.bytes {
            old.write_edit(&bytes)?;
            names.push(name);
        }
        let steps = plan.route.as_ref().map_or(0, |route| route.steps.len());
        let but = match passes {
            true => String::new(),
            false if steps > 1 => format!("; it is the last of {steps} steps, so do not refresh with it yet"),
            false => ", although its plan fails".to_owned(),
        };
        Ok(Self { report, passes, is_written: true, outcome: format!("wrote {}{but}", words::list(names, "and")) })
    }
}
