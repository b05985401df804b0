//! `capsched check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::flags::{ColorFlag, InputFlags, releases};
use super::{Console, Exit, fix};
use crate::diagnostic::{Severity, words};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, BASELINE_FILE, Baselines, Input, Options, Projects};
use crate::lint::{self, RuleName, Selection};
use crate::render::check::{Checked, Format, Report};
use crate::settings::Unreadable;

#[derive(clap::Args, Default)]
pub struct Flags {
    /// XML files, scenarios, directories to search, or - for standard input [default: ., then $HADOOP_CONF_DIR]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// One or more of 2.10, 3.2, 3.3, 3.4 and 3.5 [default: 3.4]
    #[arg(long, value_name = "RELEASE", value_delimiter = ',')]
    hadoop: Vec<NamedRelease>,
    /// Pass over a file that capsched.toml excludes, even when it is named
    #[arg(long)]
    force_exclude: bool,
    #[command(flatten)]
    input: InputFlags,
    /// Run only these rules; what Hadoop refuses is always reported
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    select: Vec<RuleName>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<RuleName>,
    /// The least severity that gives exit code 1: note, warning or error [default: warning]
    #[arg(long, value_name = "SEVERITY", hide_possible_values = true, help_heading = "Rules")]
    fail_on: Option<Severity>,
    /// Leave out the findings that this file holds
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    baseline: Option<PathBuf>,
    /// Record today's findings in the baseline [default: capsched-baseline.json]
    #[arg(long, conflicts_with_all = ["select", "ignore", "diff"], help_heading = "Rules")]
    write_baseline: bool,
    #[command(flatten)]
    fix: fix::Flags,
    /// For people, programs or a CI service
    #[arg(long, value_enum, default_value_t, conflicts_with = "diff", help_heading = "Output")]
    format: Format,
    /// Show notes in full
    #[arg(long, help_heading = "Output")]
    notes: bool,
    #[command(flatten)]
    color: ColorFlag,
}

impl Flags {
    pub(super) fn writing_baseline(directory: &Path) -> Self {
        Self { paths: vec![directory.to_owned()], write_baseline: true, force_exclude: true, ..Self::default() }
    }
}

/// So many files are judged at once, which bounds the memory that waits for the report.
const BATCH: usize = 64;

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let (run, mut projects) = (Run { flags, options: flags.input.options()? }, Projects::default());
    let (mut report, mut baselines) = (Report::new(flags.format, console.terminal(&flags.color)), Baselines::default());
    let mut exit = Exit::Fine;
    let paths = input::to_check(&flags.paths, flags.force_exclude, console.hadoop_conf_dir.as_deref(), &mut projects)?;
    if paths.is_empty() {
        console.remark("nothing to check: each path is excluded, or has no capacity-scheduler.xml beside it");
    }
    let needs_console = paths.len() == 1 || flags.fix.is_on() || paths.iter().any(|path| path == Path::new("-"));
    for batch in paths.chunks(if needs_console { 1 } else { BATCH }) {
        let outcomes = match batch {
            [path] => vec![(run.judge(path, &mut projects, console), BTreeSet::new())],
            _ => {
                let judge =
                    |projects: &mut Projects, path: &PathBuf| Console::aside(|own| run.judge(path, projects, own));
                batch.par_iter().map_init(Projects::default, judge).collect()
            }
        };
        for (outcome, remarks) in outcomes {
            remarks.iter().for_each(|remark| console.remark(remark));
            let told = outcome.and_then(|outcome| match outcome {
                Outcome::Done(exit) => Ok(exit),
                Outcome::Judged(checked, baseline) => {
                    let checked = run.less_known(*checked, baseline, &mut baselines)?;
                    console.print(&report.add(&checked))?;
                    Ok(Exit::from(checked.worst() < Some(checked.fail_on)))
                }
            });
            // One file that will not open must not hide the verdicts on the others.
            exit = exit.max(told.unwrap_or_else(|error| console.trouble(&error)));
        }
    }
    if !flags.fix.diff && (exit != Exit::Trouble || !report.is_empty()) {
        console.print(&report.finish())?;
    }
    if flags.write_baseline {
        for (path, size) in baselines.write()? {
            console.remark(&format!("wrote {} with {}", path.display(), words::count(size, "known mistake")));
        }
    }
    Ok(exit)
}

struct Run<'a> {
    flags: &'a Flags,
    options: Options,
}

enum Outcome {
    /// `--diff` has said all.
    Done(Exit),
    /// With the baseline that applies.
    Judged(Box<Checked>, Option<PathBuf>),
}

impl Run<'_> {
    fn judge(&self, path: &Path, projects: &mut Projects, console: &mut Console) -> Result<Outcome, Unreadable> {
        let flags = self.flags;
        let mut opened = console.open(path, &self.options, projects)?;
        let project = opened.project.clone();
        project.remarks.iter().for_each(|remark| console.remark(remark));
        let chosen = releases(&flags.hadoop, &project, console);
        let (releases, others): (Vec<Release>, Vec<Release>) = match chosen.is_empty() {
            true => Release::ALL.into_iter().partition(|&release| release == Release::default()),
            false => (chosen.into_iter().collect(), Vec::new()),
        };
        let selection = Selection { only: flags.select.clone(), never: flags.ignore.clone(), ..project.selection() };
        let judge = |input: &Input| lint::judge(input.review(&project.section.policy, &selection), &releases);
        if let Some(exit) = flags.fix.run(&mut opened, judge, console)? {
            return Ok(Outcome::Done(exit));
        }

        let input = opened.input()?;
        let fail_on = flags.fail_on.or(project.section.fail_on).unwrap_or(Severity::Warning);
        let fresh = flags.write_baseline.then(|| project.file.with_file_name(BASELINE_FILE));
        let baseline = flags.baseline.clone().or(project.section.baseline.clone()).or(fresh);
        let review = input.review(&project.section.policy, &selection);
        let (verdicts, others) = lint::judge_beside(review, &releases, &others)?;
        let shows_notes = flags.notes || !flags.select.is_empty() || fail_on == Severity::Note;
        Ok(Outcome::Judged(Box::new(Checked { input, verdicts, others, shows_notes, fail_on }), baseline))
    }

    fn less_known(
        &self,
        mut checked: Checked,
        baseline: Option<PathBuf>,
        baselines: &mut Baselines,
    ) -> Result<Checked, Unreadable> {
        if let Some(path) = baseline {
            let (baseline, file) = baselines.open(&path, &checked.input.name, self.flags.write_baseline)?;
            if self.flags.write_baseline {
                baseline.record(&file, &checked.verdicts, checked.fail_on.min(Severity::Warning));
            }
            checked.verdicts.iter_mut().for_each(|verdict| baseline.subtract(&file, verdict));
        }
        Ok(checked)
    }
}
