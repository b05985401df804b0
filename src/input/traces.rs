//! Recorded work, and the nodes that come with it, for `simulate --workload`.

use std::path::PathBuf;

use super::{Input, logs};
use crate::cluster::Nodes;
use crate::cluster::traces::Traces;
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::MEMORY;
use crate::queues::Config;

/// What the files tell, with nothing made of it for playing.
pub fn read_recorded(paths: &[PathBuf]) -> Result<Traces, Unreadable> {
    let mut traces = Traces::default();
    for path in paths {
        traces.add(&logs::read(path)?)?;
    }
    traces.settle();
    Ok(traces)
}

pub fn read_traces(paths: &[PathBuf], config: &Config) -> Result<Traces, Unreadable> {
    let mut traces = read_recorded(paths)?;
    traces.submit_recorded(&(config.cluster.minimum_allocation[MEMORY]..=config.root().largest_container()[MEMORY]));
    Ok(traces)
}

impl Input {
    /// A list of nodes counts unless `--nodes` is given, and the jobs' own count only where nothing else is known.
    pub fn take_nodes(&mut self, traces: &mut Traces, has_flag: bool) -> Result<(), Unreadable> {
        let is_unknown = self.nodes.as_ref().is_none_or(|nodes| nodes.groups().is_empty());
        if !has_flag && !traces.nodes.is_empty() {
            self.nodes = Some(Nodes::new(traces.nodes.clone())?);
            self.labels.extend(traces.labels.clone());
        } else if let Some(group) = traces.usual_nodes().filter(|_| is_unknown) {
            let count = words::count(group.count, "node");
            traces
                .remarks
                .push(format!("the trace implies {count}, taken as 10 GB and 10 vcores each; --nodes gives others"));
            self.nodes = Some(Nodes::new(vec![group])?);
        }
        Ok(())
    }
}
