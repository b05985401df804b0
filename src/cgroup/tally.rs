//! The sizes of the containers that were granted, in a run of the engine or on a running cluster.

use std::collections::BTreeMap;

use super::Container;
use crate::cluster::rest::ClusterReport;
use crate::engine::{Allocation, AppId, EngineView, NodeId};
use crate::error::{CgroupError, Unreadable};
use crate::hadoop::{MEMORY, VCORES};

/// How many containers there are of each size, on nodes of each count of vcores. The count is 0 where it is not known.
#[derive(Default)]
pub struct Tally(pub(super) BTreeMap<(Container, i32), u32>);

impl Tally {
    fn add(&mut self, memory: i64, vcores: i64, node_vcores: i64, count: u32) {
        let container = Container { memory, vcores, is_opportunistic: false };
        *self.0.entry((container, node_vcores as i32)).or_default() += count;
    }

    pub fn add_allocation(&mut self, engine: EngineView, one: &Allocation) {
        self.add(one.size[MEMORY], one.size[VCORES], engine.node(one.node).total[VCORES], 1);
    }

    /// What the engine has granted an application, and what a snapshot found it to hold.
    pub fn of_played(engine: EngineView, app: AppId) -> Self {
        let mut tally = Self::default();
        for one in engine.allocations().iter().filter(|one| one.app == app) {
            tally.add_allocation(engine, one);
        }
        for ask in engine.app(app).submission.asks.iter() {
            for &node in &ask.runs_on {
                tally.add(ask.size.memory, ask.size.vcores, engine.node(NodeId::at(node)).total[VCORES], 1);
            }
        }
        tally
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The API does not say where containers are, so each size is given for each kind of node in its partition.
    pub fn of_running(report: &ClusterReport, name: &str) -> Result<Self, Unreadable> {
        let app = report.find(name)?;
        let mut all = Self::default();
        for (size, label) in app.sizes() {
            for node in report.live_nodes().filter(|node| node.label == label) {
                all.add(size.memory, size.vcores, node.total.vcores, 0);
            }
        }
        let id = app.id.clone();
        match report.nodes {
            _ if !all.is_empty() => Ok(all),
            _ if app.is_hidden => Err(CgroupError::HiddenApp { app: id }.into()),
            None => Err(CgroupError::NodesUnseen { app: id }.into()),
            _ => Err(CgroupError::IdleApp { app: id, state: app.state.to_string() }.into()),
        }
    }
}
