//! Plays a scenario and holds it to its expectations, for `test` and for a plan.

use std::collections::BTreeSet;
use std::path::Path;

use super::Console;

use super::releases::{played, releases};
use crate::cluster::{Fleet, Loss, Nodes, NodesFlag};
use crate::document::Fault;
use crate::engine::{self, Engine, Setup};
use crate::error::{ScenarioError, Unreadable};
use crate::expect::{self, Expectation};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, ClusterSource, FormOptions, Options, Promises};
use crate::queues;
use crate::render::test::{self, Case, Suite};

/// A suite for each of the scenario's releases, and for each way in which the loss can come.
pub fn play(source: &ClusterSource, loss: Option<Loss>, console: &mut Console) -> Result<Vec<Suite>, Unreadable> {
    let input = source.input()?;
    if source.document().get("expect").is_none_or(|list| list.items().is_empty()) {
        return Err(ScenarioError::NothingToTest { file: input.name }.into());
    }
    let workload = source.workload(&input, &[])?;
    let expectations = source.expectations(&input, &workload, &[])?;
    let mut releases = releases(source, console);
    releases.extend(releases.is_empty().then(Release::default));
    let suites = |release| {
        let release = played(release, console);
        let source = &source.for_release(release)?;
        let input = source.input()?;
        let loaded = queues::load(&input.settings, release)?;
        let suite = |cases, lost| Suite {
            path: input.name.clone(),
            cluster: Some(source.cluster_name()),
            instance: input.instance.clone(),
            release,
            lost,
            cases,
        };
        let Some(config) = loaded.accepted() else {
            let refused =
                loaded.refusals.first().map(|it| Case::refused(it, &input.settings.sources, &source.config.name));
            return Ok(vec![suite(Vec::from_iter(refused), None)]);
        };
        let script = source.script(&input, config, &workload)?;
        for remark in &script.remarks {
            console.remark(remark);
        }
        let whole = Fleet::new(script.setup().nodes, &workload);
        let fleets = loss.map_or_else(|| Ok(vec![whole.clone()]), |loss| whole.after(loss))?;
        let play_on = |fleet: Fleet| {
            let setup = Setup { workload: &fleet.take_out_of(&workload), ..script.setup() };
            let (cases, refusals) = judge(setup, &expectations).map_err(|fault| source.located(fault))?;
            for refusal in &refusals {
                console.remark(&format!("{}: {refusal}", input.name));
            }
            Ok(suite(cases, fleet.lost))
        };
        fleets.into_iter().map(play_on).collect()
    };
    let suites: Result<Vec<Vec<Suite>>, Unreadable> = releases.into_iter().map(suites).collect();
    Ok(suites?.into_iter().flatten().collect())
}

/// The cases, and the kills and moves that Hadoop refused.
fn judge(setup: Setup, expectations: &[Expectation]) -> Result<(Vec<Case>, Vec<String>), Fault> {
    let mut engine = Engine::new(setup, engine::Options::default());
    let mut outcomes = expect::judge(&mut engine, expectations, &mut |_, _| Ok(()))?;
    expect::add_delays(engine.view(), expectations, &mut outcomes)?;
    let cases =
        expectations.iter().zip(&outcomes).map(|(expectation, outcome)| Case::new(engine.view(), expectation, outcome));
    Ok((Case::of_refreshes(engine.view()).chain(cases).collect(), test::refused_actions(engine.view()).collect()))
}

/// The nodes of a plan's two sides, where they differ.
#[derive(Clone, Copy)]
pub struct Resized<'a> {
    pub from: &'a Nodes,
    pub to: &'a [NodesFlag],
    /// The promises that were made on the old side's file are to be kept on the new nodes too.
    pub old_file: Option<&'a Path>,
}

/// Plays the scenarios that are about a plan's `new` side. `known` keeps the repository's from one pair to the next, and
/// `later` is the release of an upgrade. Also names the scenarios that a resize does not reach.
pub fn of_plan(
    (new, is_in_git): (&ClusterSource, bool),
    (later, resize): (Option<&NamedRelease>, Option<Resized>),
    known: &mut Option<Promises>,
    console: &mut Console,
) -> Result<(Vec<Suite>, Vec<String>), Unreadable> {
    let has_promises = is_in_git || new.project.exists() || resize.is_some();
    let Some(file) = new.writable_path().ok().filter(|_| has_promises) else { return Ok(Default::default()) };
    let promises = match known {
        Some(known) => known,
        None => known.insert(Promises::around(file, new.options)?),
    };
    let on_plans_nodes = Options {
        releases: later.map_or_else(|| new.options.releases.clone(), |named| vec![named.clone()]),
        forms: FormOptions { form: None, ..new.options.forms.clone() },
        ..new.options.clone()
    };
    // A scenario that lists nodes is played on those, and not on the plan's `--nodes`.
    let on_own_nodes = Options { nodes: Vec::new(), ..on_plans_nodes.clone() };
    let files = Vec::from_iter([file].into_iter().chain(resize.and_then(|resize| resize.old_file)));
    let mut unresized = Vec::new();
    let mut play_one = |path: &Path| {
        let mut source = ClusterSource::on_disk(path, &on_own_nodes)?;
        let lists_nodes = source.document().get("nodes").is_some();
        if !lists_nodes {
            source = ClusterSource::on_disk(path, &on_plans_nodes)?;
        }
        if let Some(Resized { from, to, .. }) = resize {
            let input = source.input()?;
            if lists_nodes && !input.nodes.is_some_and(|own| own.is_like(from)) {
                unresized.push(input.name);
            } else {
                source = source.on_nodes(to);
            }
        }
        if source.writable_path().is_ok_and(|own| files.iter().any(|file| input::real(own) == input::real(file))) {
            source.config.bytes = new.config.bytes.clone();
            source.site_edit = new.site_edit.clone();
        }
        play(&source, None, console)
    };
    let instance = new.project.instance.as_deref().or(new.project.instances.last().map(String::as_str));
    let played = |path: &Path| play_one(path).unwrap_or_else(|fault| vec![Suite::unplayable(path, fault.to_string())]);
    let suites = BTreeSet::from_iter(files.iter().flat_map(|file| promises.about(file, instance)))
        .into_iter()
        .flat_map(played)
        .collect();
    Ok((suites, unresized))
}
