//! `capsched plan`.

use std::path::{Path, PathBuf};

use super::flags::modelled;
use super::pair::{self, CommonFlags, Format, Pair, PairFlags, Read};
use super::{Console, Exit};
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, Baselines, Project};
use crate::lint::{self, baseline::Baseline};
use crate::plan::{Cluster, Plan, Request};
use crate::render::plan::{Report, step_file};
use crate::settings::Unreadable;

#[derive(clap::Args)]
pub struct Flags {
    /// OLD and NEW: settings in any form, conf directories or REV:path; NEW may be a sched-conf change. With one or none, the working file and HEAD
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Judge the new side on this release; with one PATH, that file on both
    #[arg(long, value_name = "RELEASE", conflicts_with_all = ["since", "cluster"])]
    to_hadoop: Option<NamedRelease>,
    #[command(flatten)]
    pair: PairFlags,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    common: CommonFlags,
}

// What `edit` takes too.
#[derive(clap::Args)]
pub struct PlanFlags {
    /// What runs on the cluster: a ResourceManager's URL, a snapshot, or a scenario, which is played on OLD up to its first refresh
    #[arg(long, value_name = "SCENARIO")]
    cluster: Option<PathBuf>,
    /// Take these queues, and all below them, to have no applications
    #[arg(long, value_name = "QUEUE", value_delimiter = ',', conflicts_with = "cluster")]
    assume_idle: Vec<String>,
    /// Write each step into this directory, as a complete XML file, or with --format mutation as its body
    #[arg(long, value_name = "DIR")]
    write_steps: Option<PathBuf>,
    /// The least severity of a new finding that gives exit code 1 [default: error]
    #[arg(long, value_name = "SEVERITY", hide_possible_values = true)]
    fail_on: Option<Severity>,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let PlanFlags { cluster, write_steps, .. } = &flags.plan;
    if flags.pair.is_sweep() && (cluster.is_some() || write_steps.is_some() || flags.common.format == Format::Mutation)
    {
        return Err(Unreadable(
            "--cluster, --write-steps and --format mutation are for one cluster, and do not go with --since".to_owned(),
        ));
    }
    let later = flags.to_hadoop.as_ref().map(|named| modelled(named, console));
    let subjects = flags.pair.subjects(&flags.paths, later.is_some(), console)?;
    let report = flags.common.report(flags.pair.is_sweep(), console);
    pair::each((&flags.common, &flags.pair), &subjects, report, console, |pair, report, console| {
        Ok(flags.plan.add(pair, &flags.common, later, report, console)?.passes().into())
    })
}

impl PlanFlags {
    pub fn add(
        &self,
        mut pair: Pair,
        common: &CommonFlags,
        later: Option<Release>,
        report: &mut Report,
        console: &mut Console,
    ) -> Result<Plan, Unreadable> {
        if let Some(path) = &self.cluster {
            let scenario = input::read_scenario(path, &common.shared()?.options, console.stdin)?;
            pair.old.iter_mut().chain([&mut pair.new]).for_each(|side| side.run_on(&scenario));
        }
        let ((old, new), project) = (pair.read(common, later, console)?, &pair.new.project);
        let running =
            pair.old.as_ref().zip(old.as_ref()).and_then(|(opened, old)| Some((opened, old, old.loaded.accepted()?)));
        let on_cluster = running.filter(|_| self.cluster.is_some());
        let mut workload = on_cluster.map(|(opened, old, _)| opened.workload(&old.input, &[])).transpose()?;
        let at = workload.as_mut().map_or(0, |workload| workload.cut_at_refresh());
        let script = on_cluster
            .zip(workload.as_ref())
            .map(|((opened, old, config), it)| opened.script(&old.input, config, it))
            .transpose()?;
        script.iter().flat_map(|script| &script.remarks).for_each(|remark| console.remark(remark));
        let idle = running
            .iter()
            .flat_map(|(.., config)| self.assume_idle.iter().map(|name| config.named(name).map(|it| it.path.clone())));
        let idle = idle.filter(|found| found.is_ok() || !report.is_sweep()).collect::<Result<_, _>>();
        let (before, after) = (old.as_ref().map(Read::side), new.side());
        let plan = Plan::new(Request {
            old: before.as_ref(),
            new: &after,
            drafts: [pair.old.as_ref().unwrap_or(&pair.new), &pair.new],
            lints: new_lints(old.as_ref(), &new, project)?,
            guards: &project.section.plan,
            cluster: script.as_ref().zip(old.as_ref()).map(|(script, old)| Cluster {
                name: &old.input.name,
                setup: script.setup(),
                at,
            }),
            idle: idle.map_err(|why| Unreadable(format!("--assume-idle: {why}")))?,
            fail_on: self.fail_on.or(project.section.fail_on).unwrap_or(Severity::Error),
        })?;
        report.add_plan((before.as_ref(), &after), &plan, self.write_steps.as_deref());
        let files = match (common.format, &before) {
            (Format::Mutation, Some(old)) => report.add_mutations(&plan, plan.mutations(old, &pair.new)?),
            _ => plan.route.iter().flat_map(|route| &route.steps).map(|step| step.bytes.clone()).collect(),
        };
        if let Some(directory) = &self.write_steps {
            write_steps(&files, directory, console)?;
        }
        Ok(plan)
    }
}

/// Neither the old side nor the baseline has them.
fn new_lints(old: Option<&Read>, new: &Read, project: &Project) -> Result<Vec<Finding>, Unreadable> {
    let selection = project.selection();
    let judge = |side: &Read| lint::judge(side.input.review(&project.section.policy, &selection), &[side.release]);
    let (mut known, mut verdicts) = (Baseline::default(), judge(new)?);
    known.record("", &old.map_or(Ok(Vec::new()), judge)?, Severity::Note);
    let mut baselines = Baselines::default();
    let stored = project.section.baseline.as_ref().map(|path| baselines.open(path, &new.name, false)).transpose()?;
    for verdict in &mut verdicts {
        known.subtract("", verdict);
        stored.iter().for_each(|(baseline, file)| baseline.subtract(file, verdict));
    }
    Ok(verdicts.into_iter().flat_map(|verdict| verdict.lints).collect())
}

fn write_steps(files: &[Vec<u8>], directory: &Path, console: &mut Console) -> Result<(), Unreadable> {
    if files.is_empty() {
        console.remark("no step is written, since there is no way from one side to the other");
        return Ok(());
    }
    // One that is left from a longer plan would be taken for the last of this one.
    let stale = directory.join(step_file(files.len()));
    if stale.exists() {
        return Err(Unreadable(format!(
            "{} is from a longer plan; remove it, or name another directory",
            stale.display()
        )));
    }
    std::fs::create_dir_all(directory)
        .map_err(|error| Unreadable(format!("cannot create {}: {error}", directory.display())))?;
    let paths: Vec<_> = (0..files.len()).map(|at| directory.join(step_file(at))).collect();
    input::replace_all(paths.iter().zip(files).map(|(path, bytes)| (path.as_path(), bytes.as_slice())))?;
    console.remark(&format!("wrote {} to {}", words::count(files.len(), "step"), directory.display()));
    Ok(())
}
