//! `capsched recommend`.

mod repository;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use repository::{OtherScenarios, objections};

use super::edit::{Edited, Writing};
use super::flags::{Format, HadoopFlag, InputFlags, OutputFlags};
use super::pair::{self, CommonFlags, Pair, Read};
use super::plan::PlanFlags;
use super::releases::{played, release};
use super::{Console, Exit, Progress, show};
use crate::cluster::{Loss, SubmitFlag, time};
use crate::error::{ScenarioError, Unreadable, UsageError};
use crate::expect::Goal;
use crate::hadoop::is_scheduler_key;
use crate::input::{self, ClusterSource};
use crate::recommend::{self, AboutNothing, Recommendation, Request, Scope, Values};
use crate::render::recommend::{Advice, json, text};
use crate::render::test::expected;
use crate::settings::{Layer, View};

#[derive(clap::Args)]
pub struct Flags {
    /// A scenario; or with --workload or --submit, settings in any form [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// The work to play: a recording, an application-summary log, a list of finished apps or a Scheduler Load Simulator trace
    #[arg(long, value_name = "FILE")]
    workload: Vec<PathBuf>,
    /// Submit an application, as simulate does
    #[arg(long, value_name = "KEY=VALUE,…")]
    submit: Vec<SubmitFlag>,
    /// A promise to keep beside a scenario's own, as in queue=adhoc,wait_p95=60s [default: none, and waits are shortened]
    #[arg(long, value_name = "KEY=VALUE,…")]
    goal: Vec<Goal>,
    /// Change only these queues, and only these kinds of setting: capacity, maximum, am-share, user-limit, applications, ordering, preemption
    #[arg(long, value_name = "QUEUE|KIND", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these queues and kinds of setting as they are
    #[arg(long, value_name = "QUEUE|KIND", value_delimiter = ',')]
    keep: Vec<String>,
    /// Find the smallest cluster that keeps the promises
    #[arg(long)]
    min_nodes: bool,
    /// Keep the promises also without any one rack, or without so many of the largest nodes
    #[arg(long, value_name = "rack|COUNT")]
    lose: Option<Loss>,
    /// Search for up to this long, and then give the best so far, as Ctrl-C does [default: some tens of runs, or some seconds]
    #[arg(long, value_name = "TIME", value_parser = time::seconds)]
    budget: Option<u32>,
    /// Write the change into the file, if it keeps every promise
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Flags {
    /// For the plan.
    fn common(&self) -> CommonFlags {
        CommonFlags {
            hadoop: self.hadoop.clone(),
            input: self.input.clone(),
            format: if self.output.format == Format::Json { pair::Format::Json } else { pair::Format::Text },
            color: self.output.color.clone(),
        }
    }
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let path = show::path(flags.path.as_ref(), console)?;
    let common = flags.common();
    let shared = common.shared()?;
    let file = console.open(&path, &shared.options)?;
    if flags.write {
        file.writable_path()?;
    }
    let mut pair = shared.pair(Some(file.clone()), file.clone())?;
    let source = pair.new.clone();
    let release = played(release(&source, console), console);
    let mut read = Read::new(&source, release)?;
    let terminal = console.terminal(&flags.output.color);
    let is_json = flags.output.format == Format::Json;
    let Some(config) = read.loaded.accepted() else {
        return show::refuse(&source.project, read.input, release, &read.loaded, is_json, terminal, console);
    };
    let mut traces = input::read_traces(&flags.workload, config)?;
    if flags.min_nodes {
        traces.node_events.clear();
    }
    read.input.take_nodes(&mut traces, !shared.options.nodes.is_empty())?;
    let input = &read.input;
    let submits = traces.events(&flags.submit);
    let workload = source.workload(input, &submits)?;
    if workload.apps.is_empty() {
        let promises = source.expectations(input, &workload, &flags.goal).unwrap_or_default();
        if promises.iter().any(|promise| promise.claim.needs_no_workload()) {
            return Err(UsageError::PromisesWithoutWork.into());
        }
        return Err(ScenarioError::NothingToPlay { file: input.name.clone() }.into());
    }
    let script = source.script(input, config, &workload)?;
    for remark in traces.remarks.iter().chain(&script.remarks) {
        console.remark(remark);
    }
    let promises = source.expectations(input, &workload, &flags.goal)?;
    let needs_promise = [(flags.min_nodes, "--min-nodes"), (flags.lose.is_some(), "--lose")];
    if let Some((_, flag)) = needs_promise.into_iter().find(|&(is_given, _)| is_given && promises.is_empty()) {
        return Err(UsageError::NeedsPromise { flag }.into());
    }
    let old = read.side();
    let others = OtherScenarios::around(&source, &path)?;
    let request = Request {
        setup: script.setup(),
        promises: &promises,
        scope: &Scope::new(&flags.only, &flags.keep, config)?,
        objections: &|settings, loaded| objections(&source, &old, settings, loaded),
        breaks_others: &|values| others.are_broken_by(values),
        rereads: &script.rereads,
        loss: flags.lose,
        seeks_min_nodes: flags.min_nodes,
        is_patient: flags.budget.is_some(),
        is_sample: !flags.workload.is_empty(),
    };
    let found = search(request, flags.budget, console).map_err(|error| match error {
        Unreadable::Usage(UsageError::Goal(fault)) if fault.line > 0 => source.located(fault),
        other => other,
    })?;
    let found = found.map_err(|AboutNothing(promise)| UsageError::PromiseAboutNothing(expected(&promises[promise])))?;

    let values = found.values();
    let mut edited = None;
    let mut is_writable = Ok(());
    let is_confirmed = found.is_met() && (!found.is_guessed || promises.is_empty());
    if !values.is_empty() {
        // The answer is worth printing even where it cannot be written.
        is_writable = edit(&mut pair, &values, input)?;
        let write = flags.write && is_confirmed && is_writable.is_ok();
        let writing = if write { Writing::IfThePlanPasses } else { Writing::Never };
        edited = Some(Edited::plan(&file, pair, (&flags.plan, &common), writing, console)?);
    }
    let advice = Advice {
        name: &input.name,
        settings: &input.settings,
        config,
        release,
        nodes: script.setup().nodes,
        request,
        found: &found,
        plan: edited.as_ref().map(|edited| &edited.report),
        is_written: edited.as_ref().is_some_and(|edited| edited.is_written),
    };
    console.print(&if is_json { json::document(&advice) } else { text::render(&advice, terminal) })?;
    match &edited {
        Some(_) if !is_confirmed => {
            console.remark("nothing was written, since the change is not known to keep every promise")
        }
        Some(_) if flags.write && is_writable.is_err() => is_writable?,
        Some(edited) => console.remark(&edited.outcome),
        None => {}
    }
    Ok((advice.is_met() == Some(true) && edited.is_none_or(|edited| edited.passes)).into())
}

fn search(
    request: Request,
    budget: Option<u32>,
    console: &mut Console,
) -> Result<Result<Recommendation, AboutNothing>, Unreadable> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    (console.catch_interrupt)(is_interrupted.clone());
    let found = recommend::recommend(request, &mut |runs| {
        (console.progress)(Progress::Searched(runs));
        let is_spent = budget.is_some_and(|budget| (console.sleep)(Duration::ZERO).as_secs() >= budget.into());
        !is_spent && !is_interrupted.load(Ordering::Relaxed)
    });
    (console.progress)(Progress::Over);
    found
}

/// Puts the values in the new side's files, and both sides on the nodes that were played. The inner result
/// says why the files cannot be written.
fn edit(pair: &mut Pair, values: &Values, played: &input::Input) -> Result<Result<(), Unreadable>, Unreadable> {
    for side in pair.old.iter_mut().chain([&mut pair.new]) {
        *side = played.nodes.iter().cloned().fold(side.clone(), ClusterSource::with_nodes);
    }
    let settings = &played.settings;
    let layer = |key: &str| settings.find(View::Scheduler, key).map(|id| settings[id].layer);
    // The pace of preemption is read from either file, and the scheduler's wins. Its switch is read only from the site.
    let is_schedulers = |(key, _): &(String, String)| {
        is_scheduler_key(key)
            || layer(key) == Some(Layer::Scheduler) && !key.starts_with("yarn.resourcemanager.scheduler.")
    };
    let (own, of_site): (Values, Values) = values.iter().cloned().partition(is_schedulers);
    pair.new.rewrite_site(&of_site)?;
    let unedited = pair.new.clone();
    let edited = pair.new.rewrite(&mut |_, file| {
        for (key, value) in &own {
            file.set(key, value);
        }
        Ok(())
    });
    let is_writable = edited.and_then(|()| unedited.refuse_overrides(&pair.new.config.bytes));
    if is_writable.is_err() {
        // The operator will change them where they are set, and not by a second line in this file.
        pair.new = unedited.overridden(&own);
    }
    Ok(is_writable.and_then(|()| Ok(pair.new.site_edit.check_writable()?)))
}
