//! `capsched plan`.

use std::path::{Path, PathBuf};

use super::pair::{self, CommonFlags, Format, Pair, PairFlags, Read};
use super::releases::{listed, modelled, release};
use super::{Console, Exit, promises, variants};
use crate::cluster::NodesFlag;
use crate::diagnostic::{Severity, words};
use crate::error::{ClusterError, FileError, ScenarioError, Unreadable, UsageError};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, ClusterSource, Over, Promises, SiteOf};
use crate::plan::{Cluster, Gates, Plan, Request};
use crate::queues::Config;
use crate::render::plan::{PlanReport, step_file};

#[derive(clap::Args)]
pub struct Flags {
    /// OLD and NEW: settings in any form, conf directories or REV:path; NEW may be a sched-conf change. With one or none, the working file and HEAD
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Judge the new side on this release; with one PATH, that file on both
    #[arg(long, value_name = "RELEASE", conflicts_with_all = ["since", "cluster", "standby"])]
    to_hadoop: Option<NamedRelease>,
    /// Judge the new side on these nodes, written as for --nodes; with one PATH, that file on both
    #[arg(long, value_name = "COUNTxMEMORY:VCORES[:LABEL]", conflicts_with = "since")]
    to_nodes: Vec<NodesFlag>,
    #[command(flatten)]
    pair: PairFlags,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    common: CommonFlags,
}

// What `edit` and `recommend` take too.
#[derive(clap::Args)]
pub struct PlanFlags {
    /// What runs on the cluster: a ResourceManager's URL, a snapshot, or a scenario, which is played on OLD up to its first refresh
    #[arg(long, value_name = "SCENARIO")]
    cluster: Option<PathBuf>,
    /// Take these queues, and all below them, to have no applications
    #[arg(long, value_name = "QUEUE", value_delimiter = ',', conflicts_with = "cluster")]
    assume_idle: Vec<String>,
    /// What the standby ResourceManager started on, as in HEAD~5:conf [default: OLD]
    #[arg(long, value_name = "PATH")]
    standby: Option<PathBuf>,
    /// Write each step into this directory, as a complete XML file, or with --format mutation as its body
    #[arg(long, value_name = "DIR")]
    write_steps: Option<PathBuf>,
    /// Replace the steps of another plan in that directory
    #[arg(long, requires = "write_steps")]
    force: bool,
    /// The least severity of a new finding that gives exit code 1 [default: error; warning with --to-nodes]
    #[arg(long, value_name = "SEVERITY", hide_possible_values = true)]
    fail_on: Option<Severity>,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let PlanFlags { cluster, standby, write_steps, .. } = &flags.plan;
    let is_for_one = cluster.is_some() || standby.is_some() || write_steps.is_some();
    if flags.pair.is_sweep() && (is_for_one || flags.common.format == Format::Mutation) {
        return Err(UsageError::OneClusterWithSince.into());
    }
    let mut planner = Planner::new(&flags.plan, &flags.common, flags.to_hadoop.as_ref(), &flags.to_nodes);
    pair::each(
        (&flags.common, &flags.pair),
        (&flags.paths, flags.to_hadoop.is_some() || !flags.to_nodes.is_empty()),
        console,
        |pair, report, console| Ok(planner.add(pair, report, console)?.1.into()),
    )
}

/// Makes the plans of one command.
pub struct Planner<'f> {
    flags: &'f PlanFlags,
    common: &'f CommonFlags,
    /// The new side's release, where that is another.
    later: Option<&'f NamedRelease>,
    /// The new side's nodes, where those are others.
    nodes: &'f [NodesFlag],
    promises: Option<Promises>,
}

impl<'f> Planner<'f> {
    pub fn new(
        flags: &'f PlanFlags,
        common: &'f CommonFlags,
        later: Option<&'f NamedRelease>,
        nodes: &'f [NodesFlag],
    ) -> Self {
        Self { flags, common, later, nodes, promises: None }
    }

    /// Returns the plan, and whether it passes. To pass, the cluster's variants and scenarios must hold too.
    pub fn add(
        &mut self,
        mut pair: Pair,
        report: &mut PlanReport,
        console: &mut Console,
    ) -> Result<(Plan, bool), Unreadable> {
        listed(self.later.map_or(&[], std::slice::from_ref))?;
        let later = self.later.map(|named| modelled(named, console));
        if let Some(later) = later {
            pair.new = pair.new.for_release(later)?;
        }
        let release = later.unwrap_or_else(|| release(&pair.new, console));
        let is_resize = !self.nodes.is_empty();
        pair.new = pair.new.on_nodes(self.nodes);
        let own_file = pair.new.clone();
        let plan = self.flags.add(&mut pair, self.common, (later, is_resize), report, console)?;
        if !plan.restart.refusals.is_empty() {
            return Ok((plan, false));
        }
        pair.new = own_file;
        let turns_hold = variants::add_to_plan(&pair, release, self.nodes, report)?;
        let resize = plan.resize.as_ref().map(|resize| promises::Resized {
            from: &resize.nodes[0],
            to: self.nodes,
            old_file: pair.old.as_ref().and_then(|old| old.writable_path().ok()),
        });
        let (suites, unresized) =
            promises::of_plan((&pair.new, pair.revision.is_some()), (self.later, resize), &mut self.promises, console)?;
        report.add_promises(&suites);
        if is_resize {
            report.add_unresized(&suites, &unresized);
        }
        let passes = plan.passes() && turns_hold && suites.iter().all(|suite| suite.failures() == 0);
        Ok((plan, passes))
    }
}

impl PlanFlags {
    fn add(
        &self,
        pair: &mut Pair,
        common: &CommonFlags,
        (later, is_resize): (Option<Release>, bool),
        report: &mut PlanReport,
        console: &mut Console,
    ) -> Result<Plan, Unreadable> {
        let options = pair.new.options;
        let is_snapshot = pair.old.as_ref().is_some_and(ClusterSource::is_snapshot);
        if is_resize && (is_snapshot || pair.new.is_snapshot() || self.cluster.is_some()) {
            return Err(UsageError::ResizeWhileRunning.into());
        }
        let mut standby = self.open_standby(pair, console)?;
        if let Some(path) = &self.cluster {
            let scenario = input::read_scenario(path, options, console.stdin)?;
            for side in pair.old.iter_mut().chain(&mut standby).chain([&mut pair.new]) {
                *side = side.clone().with_scenario(&scenario, SiteOf::Scenario);
            }
        }
        let (old, new) = pair.read(later, console)?;
        let has_nodes = |side: &Read| side.input.nodes.as_ref().is_some_and(|nodes| !nodes.groups().is_empty());
        // A file that is not well-formed has no nodes either, and the plan says what is wrong with it.
        if is_resize && !old.as_ref().is_some_and(|old| has_nodes(old) || !old.input.settings.faults.is_empty()) {
            return Err(UsageError::ResizeFromNothing.into());
        }
        let standby = standby.map(|it| read_standby(&it, old.as_ref().unwrap_or(&new).release)).transpose()?;
        let running =
            pair.old.as_ref().zip(old.as_ref()).and_then(|(source, old)| Some((source, old, old.loaded.accepted()?)));
        if let Some(old) = old.as_ref().filter(|_| is_snapshot && running.is_none()) {
            return Err(ClusterError::RefusedInPlan { cluster: old.name.clone(), release: old.release }.into());
        }
        let on_cluster = running.filter(|_| self.cluster.is_some() || is_snapshot);
        let mut workload = on_cluster.map(|(source, old, _)| source.workload(&old.input, &[])).transpose()?;
        let at = workload.as_mut().map_or(0, |workload| workload.cut_at_refresh());
        let script = on_cluster
            .zip(workload.as_ref())
            .map(|((source, old, config), it)| source.script(&old.input, config, it))
            .transpose()?;
        for remark in script.iter().flat_map(|script| &script.remarks) {
            console.remark(remark);
        }
        let idle = match running {
            Some(_) if script.is_some() && !self.assume_idle.is_empty() => {
                console.remark("--assume-idle is passed over, since the cluster's applications are known");
                Vec::new()
            }
            Some((.., config)) => self.idle_paths(config, report.is_sweep())?,
            None => Vec::new(),
        };
        let before = old.as_ref().map(Read::side);
        let after = new.side();
        let project = &pair.new.project;
        // These nodes are only for the gates. The plan may run on those of a cluster, so a fault in them is passed
        // over.
        let own_nodes = pair.new.nodes_without_scenario(&new.input.settings).ok().flatten();
        // What no longer fits the nodes is only a warning, since Hadoop starts on it.
        let usual_fail_on = if is_resize { Severity::Warning } else { Severity::Error };
        let mut plan = Plan::new(&Request {
            old: before.as_ref(),
            new: &after,
            standby: standby.as_ref().map(Read::side).as_ref(),
            drafts: crate::plan::BothDrafts { old: pair.old.as_ref().unwrap_or(&pair.new), new: &pair.new },
            store: pair.store(before.as_ref()),
            gates: Gates {
                guards: &project.section.plan,
                new_lints: &|old, side| input::new_lints(old, side, &new.name, project),
                nodes: own_nodes.as_ref(),
                check_fails_on: project.section.check_fails_on(),
                plan_fails_on: self.fail_on.or(project.section.fail_on).unwrap_or(usual_fail_on),
            },
            cluster: script.as_ref().zip(old.as_ref()).map(|(script, old)| Cluster {
                name: &old.input.name,
                setup: script.setup(),
                at,
            }),
            idle,
            is_resize,
        })?;
        // A refresh finds what a start refuses for itself.
        for refusal in plan.refresh.iter_mut().flat_map(|refresh| &mut refresh.refusals) {
            if new.loaded.refusals.iter().any(|at_start| at_start.rule == refusal.rule) && refusal.lead_in == 0 {
                new.input.qualify(std::slice::from_mut(refusal));
            }
        }
        let delivery = pair.delivery(&plan, &after, common.format, self.write_steps.as_deref(), console);
        report.add_plan((before.as_ref(), &after), &plan, &delivery);
        let files = match (common.format, &before) {
            (Format::Mutation, Some(old)) => report.add_mutations(&plan, plan.mutations(old, &pair.new)?),
            _ => plan.route.iter().flat_map(|route| &route.steps).map(|step| step.bytes.clone()).collect(),
        };
        if let Some(directory) = &self.write_steps {
            write_steps(&files, directory, self.force, console)?;
        }
        Ok(plan)
    }

    /// A standby's file with no site of its own takes the old side's.
    fn open_standby<'a>(
        &self,
        pair: &Pair<'a>,
        console: &mut Console,
    ) -> Result<Option<ClusterSource<'a>>, Unreadable> {
        let Some(path) = &self.standby else { return Ok(None) };
        let sides = [console.open(path, pair.new.options)?, pair.old.as_ref().unwrap_or(&pair.new).clone()];
        let [standby, _] = ClusterSource::as_sides(sides);
        Ok(Some(standby))
    }

    /// In a sweep, a name that this cluster lacks is passed over, since it may be another cluster's queue.
    fn idle_paths(&self, config: &Config, is_sweep: bool) -> Result<Vec<String>, Unreadable> {
        let found = self.assume_idle.iter().map(|name| config.named(name).map(|queue| queue.path.clone()));
        let paths: Result<_, _> = found.filter(|found| found.is_ok() || !is_sweep).collect();
        paths.map_err(|why| UsageError::AssumeIdle(Box::new(why.into())).into())
    }
}

fn read_standby(source: &ClusterSource, release: Release) -> Result<Read, Unreadable> {
    let standby = Read::new(source, release)?;
    match standby.loaded.refusals.first() {
        Some(refusal) => {
            Err(ScenarioError::StandbyRefused { file: standby.name.clone(), release, refusal: refusal.message.clone() }
                .into())
        }
        None => Ok(standby),
    }
}

fn write_steps(files: &[Vec<u8>], directory: &Path, force: bool, console: &mut Console) -> Result<(), Unreadable> {
    if files.is_empty() {
        console.remark("no step is written, since there is no way from one side to the other");
        return Ok(());
    }
    // A step that is left over from a longer plan would be taken for the last step of this one.
    let stale = directory.join(step_file(files.len()));
    if stale.exists() {
        return Err(UsageError::StaleStep { file: stale }.into());
    }
    std::fs::create_dir_all(directory)
        .map_err(|error| FileError::Create { directory: directory.to_owned(), cause: error.into() })?;
    let paths: Vec<_> = (0..files.len()).map(|at| directory.join(step_file(at))).collect();
    input::write_all(
        paths.iter().zip(files).map(|(path, bytes)| (path.as_path(), bytes.as_slice())),
        Over::Output { force },
    )?;
    console.remark(&format!("wrote {} to {}", words::count(files.len(), "step"), directory.display()));
    Ok(())
}
