//! What `diff`, `plan` and `edit` share: their flags, and the run over each pair of sides.

mod delivery;
mod lints;
mod running;
mod sides;
mod subjects;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
pub use lints::new_lints;
pub use running::beside;
use sides::Shared;
pub use sides::{Pair, Read, rewrite};
use subjects::Subject;

use super::flags::{ColorFlag, InputFlags};
use super::{Console, Exit};
use crate::hadoop::{NamedRelease, full_key, is_scheduler_key};
use crate::input::Projects;
use crate::render::plan::{Extra, Report};
use crate::settings::Unreadable;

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
    /// One of 2.10, 3.2, 3.3, 3.4 and 3.5 [default: 3.4]
    #[arg(long, value_name = "RELEASE")]
    pub hadoop: Option<NamedRelease>,
    #[command(flatten)]
    input: InputFlags,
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
        let mut options = self.input.options()?;
        let edits = options.set.extract_if(.., |(key, _)| is_scheduler_key(&full_key(key))).collect();
        Ok(Shared { options, edits })
    }

    pub fn print(&self, report: &Report, console: &mut Console) -> Result<(), Unreadable> {
        let text = match self.format {
            Format::Text => report.text(),
            Format::Json => report.json(),
            Format::Markdown => report.markdown(),
            Format::Html => report.html(),
            Format::Mutation => {
                console.note(&report.details());
                report.verdicts().for_each(|verdict| console.remark(verdict));
                report.mutations()
            }
        };
        console.print(&text)
    }

    pub fn report(&self, is_sweep: bool, console: &Console) -> Report {
        let extra = match self.format {
            Format::Html => Some(Extra::Pictures),
            Format::Json => Some(Extra::Json),
            _ => None,
        };
        Report::new(console.terminal(&self.color), is_sweep, extra)
    }
}

impl PairFlags {
    pub fn is_sweep(&self) -> bool {
        self.since.is_some()
    }

    pub fn subjects(&self, paths: &[PathBuf], is_alone: bool, console: &Console) -> Result<Vec<Subject>, Unreadable> {
        subjects::all(self.since.as_deref(), paths, is_alone, console)
    }

    /// Changes count only where nothing has failed.
    pub fn exit(&self, exit: Exit, report: &Report) -> Exit {
        if exit == Exit::Fine && self.exit_code && report.has_changes() { Exit::Changes } else { exit }
    }
}

/// Runs `one` on each subject, and prints the report. In a sweep, one that cannot be read does not hide the others.
pub fn each(
    (flags, pair_flags): (&CommonFlags, &PairFlags),
    subjects: &[Subject],
    mut report: Report,
    console: &mut Console,
    mut one: impl FnMut(Pair, &mut Report, &mut Console) -> Result<Exit, Unreadable>,
) -> Result<Exit, Unreadable> {
    let (shared, mut projects, mut exit) = (flags.shared()?, Projects::default(), Exit::Fine);
    for subject in subjects {
        let outcome = shared.open(subject, &mut projects, console).and_then(|pair| match (pair, subject) {
            (Some(mut pair), _) if !(pair_flags.is_sweep() && pair.is_untouched()?) => {
                pair.can_be_repeated = !pair_flags.is_sweep();
                match pair.mutate(flags, console)? {
                    Some(why) => {
                        report.add_refused(&pair.new.config.name, &why);
                        Ok(Exit::Findings)
                    }
                    None => one(pair, &mut report, console),
                }
            }
            (None, Subject::Deleted(path)) => Ok(report
                .add_deleted(&path.display().to_string(), projects.of(path)?.section.plan.allows_delete())
                .into()),
            _ => Ok(Exit::Fine),
        });
        exit = exit.max(match outcome {
            Err(error) if pair_flags.is_sweep() => {
                report.add_unreadable(&error.0);
                console.trouble(&error)
            }
            outcome => outcome?,
        });
    }
    flags.print(&report, console)?;
    Ok(pair_flags.exit(exit, &report))
}
