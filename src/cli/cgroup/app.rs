//! `cgroup --app`: the sizes that an application is granted, once its scenario is played.

use crate::cgroup::Tally;
use crate::engine::{Engine, Options};
use crate::error::{CgroupError, Unreadable};
use crate::explain::Situation;
use crate::input::{ClusterSource, Input};
use crate::queues::Config;

pub fn in_scenario(source: &ClusterSource, input: &Input, config: &Config, name: &str) -> Result<Tally, Unreadable> {
    if !source.is_scenario() {
        return Err(CgroupError::NoApps { file: input.name.clone() }.into());
    }
    let workload = source.workload(input, &[])?;
    let script = source.script(input, config, &workload)?;
    let mut engine = Engine::new(script.setup(), Options { keeps_allocations: true, ..Options::default() });
    let at = Some(engine.play(workload.end().and_then(crate::cluster::Until::second))?);
    let situation = Situation::of_scenario(engine, at);
    let all = Tally::of_played(situation.view(), situation.find(name)?, source.is_snapshot());
    if all.is_empty() { Err(CgroupError::NothingGranted { app: name.to_owned() }.into()) } else { Ok(all) }
}
