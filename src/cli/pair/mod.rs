//! What `diff`, `plan` and `edit` share: their flags, and the run over each pair of sides.

mod delivery;
mod sides;
mod subjects;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sides::Shared;
pub use sides::{Pair, Read};
use subjects::Subject;

use super::flags::{ColorFlag, HadoopFlag, InputFlags};
use super::{Console, Exit};
use crate::error::Unreadable;
use crate::hadoop::{full_key, is_scheduler_key};
use crate::input::Since;
use crate::render::plan::{Extra, PlanReport};

#[derive(Args)]
pub struct PairFlags {
    /// Cover every cluster in or below PATH that has changed since the merge base with this revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Give exit code 3 when there are changes
    #[arg(long)]
    exit_code: bool,
}

// What all three commands take. A doc comment here would replace their descriptions in the help.
#[derive(Args)]
pub struct CommonFlags {
    #[command(flatten)]
    pub hadoop: HadoopFlag,
    #[command(flatten)]
    pub input: InputFlags,
    /// For people, programs, a pull request, tenants, or a configuration store
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    pub format: Format,
    #[command(flatten)]
    pub color: ColorFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    /// For plan and edit: each step as a sched-conf body
    Mutation,
}

impl CommonFlags {
    pub fn shared(&self) -> Result<Shared, Unreadable> {
        let mut options = self.input.options(self.hadoop.as_slice())?;
        let edits = options.set.extract_if(.., |(key, _)| is_scheduler_key(&full_key(key))).collect();
        Ok(Shared { options, edits })
    }

    pub fn print(&self, report: &PlanReport, console: &mut Console) -> Result<(), Unreadable> {
        let text = match self.format {
            Format::Text => report.text(),
            Format::Json => report.json(),
            Format::Markdown => report.markdown(),
            Format::Html => report.html(),
            Format::Mutation => {
                console.note(&report.details());
                for verdict in report.verdicts() {
                    console.remark(verdict);
                }
                report.mutations()
            }
        };
        console.print(&text)
    }

    pub fn report(&self, is_sweep: bool, console: &Console) -> PlanReport {
        let extra = match self.format {
            Format::Html => Some(Extra::Pictures),
            Format::Json => Some(Extra::Json),
            _ => None,
        };
        PlanReport::new(console.terminal(&self.color), is_sweep, extra)
    }
}

impl PairFlags {
    pub fn is_sweep(&self) -> bool {
        self.since.is_some()
    }

    /// Changes count only where nothing has failed.
    pub fn exit(&self, exit: Exit, report: &PlanReport) -> Exit {
        if exit == Exit::Fine && self.exit_code && report.has_changes() { Exit::Changes } else { exit }
    }
}

/// Runs `one` on each pair that `paths` stand for, and prints the report. `is_alone` compares one file with itself.
pub fn each(
    (flags, pair_flags): (&CommonFlags, &PairFlags),
    (paths, is_alone): (&[PathBuf], bool),
    console: &mut Console,
    mut one: impl FnMut(Pair, &mut PlanReport, &mut Console) -> Result<Exit, Unreadable>,
) -> Result<Exit, Unreadable> {
    let mut shared = flags.shared()?;
    let mut report = flags.report(pair_flags.is_sweep(), console);
    let (clusters, since) = match &pair_flags.since {
        Some(revision) => subjects::since(revision, paths, &shared.options).map(|(all, since)| (all, Some(since)))?,
        None => (vec![subjects::named(paths, is_alone, &shared.options, console)?], None),
    };
    let mut exit = Exit::Fine;
    for cluster in clusters {
        shared.options.instance = cluster.instance.clone();
        report.begin_cluster(cluster.instance);
        for subject in &cluster.files {
            exit = exit.max(match compare(&shared, subject, flags, &mut report, console, &mut one) {
                // In a sweep, a cluster that cannot be read does not hide the others.
                Err(error) if report.is_sweep() => {
                    report.add_unreadable(&error.to_string());
                    console.trouble(&error)
                }
                outcome => outcome?,
            });
        }
    }
    if let Some(Since { coverage, total, .. }) = &since {
        for remark in coverage.remarks.iter().cloned().chain(coverage.undeclared_remark()) {
            console.remark(&remark);
        }
        for (_, fault) in &coverage.faults {
            exit = console.trouble(fault);
        }
        report.end_sweep(*total, coverage);
    }
    flags.print(&report, console)?;
    Ok(pair_flags.exit(exit, &report))
}

fn compare(
    shared: &Shared,
    subject: &Subject,
    flags: &CommonFlags,
    report: &mut PlanReport,
    console: &mut Console,
    one: &mut impl FnMut(Pair, &mut PlanReport, &mut Console) -> Result<Exit, Unreadable>,
) -> Result<Exit, Unreadable> {
    let mut pair = match subject {
        Subject::Named([old, new]) => shared.open_named(old, new, console)?,
        Subject::Against(revision, path) => shared.open_against(revision, path, console)?,
        Subject::Deleted(path) => {
            let is_allowed = shared.options.projects.of(path)?.section.plan.allows_delete();
            return Ok(report.add_deleted(&path.display().to_string(), is_allowed).into());
        }
    };
    if report.is_sweep() && pair.is_untouched()? {
        return Ok(Exit::Fine);
    }
    pair.can_be_repeated = !report.is_sweep();
    match pair.mutate(flags, console)? {
        Some(why) => {
            report.add_refused(&pair.new.config.name, &why.to_string());
            Ok(Exit::Findings)
        }
        None => one(pair, report, console),
    }
}
