//! `cgroup --app`: the sizes that an application is granted, in a scenario or on a running cluster.

use super::host::{Tally, tally};
use crate::cgroup::Container;
use crate::cluster::Size;
use crate::cluster::rest::ClusterReport;
use crate::engine::{Engine, Options};
use crate::error::{CgroupError, Unreadable};
use crate::explain::Situation;
use crate::hadoop::VCORES;
use crate::input::{ClusterSource, Input};
use crate::queues::Config;

fn container(size: &Size) -> Container {
    Container { memory: size.memory, vcores: size.vcores, is_opportunistic: false }
}

/// The API does not say where containers are, so each size is given for each kind of node in its partition.
pub fn on_cluster(report: &ClusterReport, name: &str) -> Result<Tally, Unreadable> {
    let (app, mut all) = (report.find(name)?, Tally::new());
    for (size, label) in app.sizes() {
        let nodes = report.live_nodes().filter(|node| node.label == label);
        all.extend(nodes.map(|node| ((container(&size), node.total.vcores as i32), 0)));
    }
    let id = app.id.clone();
    match report.nodes {
        _ if !all.is_empty() => Ok(all),
        _ if app.is_hidden => Err(CgroupError::HiddenApp { app: id }.into()),
        None => Err(CgroupError::NodesUnseen { app: id }.into()),
        _ => Err(CgroupError::IdleApp { app: id, state: app.state.to_string() }.into()),
    }
}

pub fn in_scenario(source: &ClusterSource, input: &Input, config: &Config, name: &str) -> Result<Tally, Unreadable> {
    if !source.is_scenario() {
        return Err(CgroupError::NoApps { file: input.name.clone() }.into());
    }
    let workload = source.workload(input, &[])?;
    let script = source.script(input, config, &workload)?;
    let mut engine: Engine = Engine::new(script.setup(), Options { keeps_allocations: true, ..Options::default() });
    let at = Some(engine.play(workload.end(), |_, _| Ok(()))?);
    let situation =
        Situation { engine, at, knows_groups: true, knows_mappings: true, reported_by: None, has_real_nodes: true };
    let (app, engine, mut all) = (situation.find(name)?, &situation.engine, Tally::new());
    engine.allocations.iter().filter(|one| one.app == app).for_each(|one| tally(engine, one, &mut all));
    for (ask, &node) in
        engine.apps[app].submission.asks.iter().flat_map(|ask| ask.runs_on.iter().map(move |it| (ask, it)))
    {
        *all.entry((container(&ask.size), engine.nodes[node].total[VCORES] as i32)).or_default() += 1;
    }
    if all.is_empty() { Err(CgroupError::NothingGranted { app: name.to_owned() }.into()) } else { Ok(all) }
}
