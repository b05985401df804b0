//! `capsched check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::flags::{ChangedFlag, ColorFlag, InputFlags, ReleasesFlag};
use super::releases::releases;
use super::{Console, Exit, fix, variants};
use crate::diagnostic::{Finding, Severity};
use crate::error::{Unreadable, UsageError};
use crate::hadoop::Release;
use crate::input::{self, BASELINE_FILE, Baselines, ClusterFiles, ClusterSource, Coverage, Input, Naming, Options};
use crate::lint::{self, RuleName, Selection};
use crate::render::check::{self, CheckReport, Checked, Format};

#[derive(clap::Args, Default)]
pub struct Flags {
    /// Settings in any form, scenarios, directories to search, files that clusters read, or - for standard input [default: ., then $HADOOP_CONF_DIR]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    hadoop: ReleasesFlag,
    /// For an editor: judge standard input as if it were saved in this file, which is neither read nor written
    #[arg(long, value_name = "PATH", conflicts_with = "changed")]
    stdin_filename: Option<PathBuf>,
    /// Pass over a file that capsched.toml excludes, even when it is named
    #[arg(long)]
    force_exclude: bool,
    #[command(flatten)]
    changed: ChangedFlag,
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

/// How many clusters are judged in parallel. Their verdicts wait in memory until the whole batch is reported.
const BATCH: usize = 64;

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let Some(path) = &flags.stdin_filename else { return check(flags, &flags.paths, console) };
    let stdin = Path::new("-");
    if flags.paths.iter().any(|path| path != stdin) {
        return Err(UsageError::StdinFilenameWithPaths.into());
    } else if path == stdin || path.is_dir() || input::live::is_url(path) {
        return Err(UsageError::StdinFilenameNotAFile(path.clone()).into());
    } else if flags.fix.fix {
        return Err(UsageError::WritesFromBuffer { flag: "--fix", instead: "--diff prints the fixes" }.into());
    } else if flags.write_baseline {
        return Err(UsageError::WritesFromBuffer { flag: "--write-baseline", instead: "save the file first" }.into());
    }
    let buffer = input::read_named(stdin, console.stdin)?;
    input::with_buffer(path, buffer.bytes, || check(flags, std::slice::from_ref(path), console))
}

fn check(flags: &Flags, paths: &[PathBuf], console: &mut Console) -> Result<Exit, Unreadable> {
    let options = flags.input.options(&flags.hadoop.all)?;
    let naming = flags.changed.or(if flags.force_exclude { Naming::UnlessExcluded } else { Naming::Outright });
    let coverage = input::to_check(paths, naming, console.hadoop_conf_dir.as_deref(), &options)?;
    let report = CheckReport::new(flags.format, console.terminal(&flags.color));
    let mut gate = Gate { flags, report, baselines: Baselines::default(), exit: Exit::Fine };
    for remark in coverage.remarks.iter().cloned().chain(coverage.undeclared_remark()) {
        console.remark(&remark);
    }
    for (file, fault) in &coverage.faults {
        gate.add_unreadable(file, fault, console)?;
    }
    // Only this thread has standard input, and the buffer that was read from it.
    let reads_stdin = flags.stdin_filename.is_some() || paths.iter().any(|path| path == Path::new("-"));
    for batch in coverage.clusters.chunks(if flags.fix.is_on() || reads_stdin { 1 } else { BATCH }) {
        let all = match batch {
            [only] => vec![(judge_cluster(only, flags, &options, console), BTreeSet::new())],
            _ => batch.par_iter().map(|it| Console::aside(|own| judge_cluster(it, flags, &options, own))).collect(),
        };
        for (cluster, (outcomes, remarks)) in batch.iter().zip(all) {
            for remark in &remarks {
                console.remark(remark);
            }
            gate.report.begin_cluster();
            for (file, outcome) in cluster.files.iter().zip(outcomes) {
                // One file that will not open must not hide the verdicts on the others.
                if let Err(fault) = outcome.and_then(|judged| gate.add(judged, console)) {
                    gate.add_unreadable(file, &fault, console)?;
                }
            }
        }
    }
    gate.finish(paths, &coverage, console)
}

/// One file with its verdicts.
struct Judged {
    /// One for each set of defaults that the file is laid over, which is nearly always one.
    checked: Vec<Checked>,
    baseline: Option<PathBuf>,
    /// For each verdict, what goes wrong in a refresh from another variant. No baseline takes these out.
    turns: Vec<Vec<Finding>>,
    /// `--diff` has printed at least one fix.
    has_fixes: bool,
}

/// An outcome for each of the cluster's files.
fn judge_cluster(
    cluster: &ClusterFiles,
    flags: &Flags,
    options: &Options,
    console: &mut Console,
) -> Vec<Result<Judged, Unreadable>> {
    let options = cluster.options(options);
    let all: Vec<_> = cluster.files.iter().map(|file| judge_file(file, flags, &options, console)).collect();
    let source: Vec<ClusterSource> = all.iter().flatten().filter(|_| all.len() > 1).map(|(it, _)| it.clone()).collect();
    let with_turns = |(own, mut judged): (ClusterSource, Judged)| {
        for (verdict, turns) in judged.checked.iter().flat_map(|it| &it.verdicts).zip(&mut judged.turns) {
            for other in source.iter().filter(|other| other.config.name != own.config.name) {
                turns.extend(variants::turn(other, &own, verdict.release)?.0);
            }
        }
        Ok(judged)
    };
    all.into_iter().map(|outcome| outcome.and_then(with_turns)).collect()
}

fn judge_file<'a>(
    path: &Path,
    flags: &Flags,
    options: &'a Options,
    console: &mut Console,
) -> Result<(ClusterSource<'a>, Judged), Unreadable> {
    let mut source = console.open(path, options)?;
    let project = source.project.clone();
    let chosen = releases(&source, console);
    let (releases, others): (Vec<Release>, Vec<Release>) = if chosen.is_empty() {
        Release::ALL.into_iter().partition(|&release| release == Release::default())
    } else {
        (chosen.into_iter().collect(), Vec::new())
    };
    let selection = Selection { only: flags.select.clone(), never: flags.ignore.clone(), ..project.selection() };
    let judge = |input: &Input| lint::judge(input.review(&project.section.policy, &selection), &releases);
    let has_fixes = flags.fix.run(&mut source, judge, console)?;

    let fail_on = flags.fail_on.unwrap_or(project.section.check_fails_on());
    let fresh = flags.write_baseline.then(|| project.file.with_file_name(BASELINE_FILE));
    let baseline = flags.baseline.clone().or(project.section.baseline.clone()).or(fresh);
    let shows_notes = flags.notes || !flags.select.is_empty() || fail_on == Severity::Note;
    let check = |source: &ClusterSource, releases: &[Release]| {
        let input = source.input()?;
        let review = input.review(&project.section.policy, &selection);
        let (mut verdicts, others) = lint::judge_beside(review, releases, &others)?;
        for verdict in &mut verdicts {
            input.qualify(&mut verdict.refusals);
        }
        Ok(Checked { input, verdicts, others, shows_notes, fail_on })
    };
    let checked = if releases.len() > 1 && source.is_over_defaults() {
        by_defaults(&source, &releases)?
            .iter()
            .map(|(source, own)| check(source, own))
            .collect::<Result<_, Unreadable>>()?
    } else {
        vec![check(&source, &releases)?]
    };
    let turns = vec![Vec::new(); releases.len()];
    Ok((source, Judged { checked, baseline, turns, has_fixes }))
}

/// The source over each release's own defaults, with the releases that share them.
fn by_defaults<'a>(
    source: &ClusterSource<'a>,
    releases: &[Release],
) -> Result<Vec<(ClusterSource<'a>, Vec<Release>)>, Unreadable> {
    let mut all = Vec::<(ClusterSource, Vec<Release>)>::new();
    for &release in releases {
        let own = source.for_release(release)?;
        match all.last_mut() {
            Some((last, sharing)) if last.has_defaults_of(&own) => sharing.push(release),
            _ => all.push((own, vec![release])),
        }
    }
    Ok(all)
}

/// Takes the outcomes in order, and makes one report and one exit code of them.
struct Gate<'a> {
    flags: &'a Flags,
    report: CheckReport,
    baselines: Baselines,
    exit: Exit,
}

impl Gate<'_> {
    fn add(&mut self, judged: Judged, console: &mut Console) -> Result<(), Unreadable> {
        let Judged { checked: mut all, baseline, turns, has_fixes } = judged;
        if let Some(path) = baseline {
            self.subtract(&path, &mut all)?;
        }
        for (verdict, turns) in all.iter_mut().flat_map(|checked| &mut checked.verdicts).zip(turns) {
            verdict.lints.splice(..0, turns);
        }
        all.iter().try_for_each(|checked| self.add_checked(checked, has_fixes, console))
    }

    /// Takes what the baseline holds out of one file's verdicts, after recording them if that is asked for.
    fn subtract(&mut self, path: &Path, all: &mut [Checked]) -> Result<(), Unreadable> {
        let Some(Checked { input, fail_on, .. }) = all.first() else { return Ok(()) };
        let name = (input.name.as_str(), input.instance.as_deref());
        if self.flags.write_baseline {
            let verdicts = all.iter().flat_map(|checked| &checked.verdicts);
            self.baselines.record(path, name, verdicts, Severity::Warning.min(*fail_on))?;
        }
        let (baseline, file) = self.baselines.open(path, name, false)?;
        for verdict in all.iter_mut().flat_map(|checked| &mut checked.verdicts) {
            baseline.subtract(&file, verdict);
        }
        Ok(())
    }

    fn add_checked(&mut self, checked: &Checked, has_fixes: bool, console: &mut Console) -> Result<(), Unreadable> {
        if self.flags.fix.diff {
            // The diff has standard output to itself.
            console.note(&check::errors(checked));
            self.exit = self.exit.max(Exit::from(!has_fixes && checked.worst() < Some(Severity::Error)));
            return Ok(());
        }
        self.exit = self.exit.max(Exit::from(checked.worst() < Some(checked.fail_on)));
        console.print(&self.report.add(checked))
    }

    fn add_unreadable(&mut self, file: &Path, fault: &Unreadable, console: &mut Console) -> Result<(), Unreadable> {
        self.exit = console.trouble(fault);
        console.print(&self.report.add_unreadable(file, &fault.to_string()))
    }

    fn finish(self, paths: &[PathBuf], coverage: &Coverage, console: &mut Console) -> Result<Exit, Unreadable> {
        let Self { flags, report, baselines, exit } = self;
        // A single file that was named needs no summary after its verdict.
        let is_lone = matches!(&coverage.clusters[..], [only] if only.files == paths);
        let summary = report.summary(coverage).filter(|_| !is_lone);
        if !flags.fix.diff {
            let has_no_room = !matches!(flags.format, Format::Text | Format::Json);
            for summary in summary.iter().filter(|_| has_no_room) {
                console.note(&format!("{summary}\n"));
            }
            console.print(&report.finish(summary.as_deref(), coverage))?;
        }
        if flags.write_baseline {
            for remark in baselines.write()? {
                console.remark(&remark);
            }
        }
        Ok(exit)
    }
}
