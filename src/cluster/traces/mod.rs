//! Work and nodes that were recorded elsewhere: the Scheduler Load Simulator's files, and a ResourceManager's lists.

mod history;
mod sls;

use super::rest::{self, ClusterReport};
use super::{NodeGroup, NodeLabel, SubmitFlag};
use crate::document::Node;
use crate::settings::{File, Unreadable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TraceKind {
    Jobs,
    Nodes,
    Synthetic,
    Rumen,
}

impl TraceKind {
    /// Completes "the file is".
    pub fn advice(self) -> &'static str {
        match self {
            Self::Jobs => "a Scheduler Load Simulator trace, with no queues; give it to simulate with --workload",
            Self::Nodes => "a Scheduler Load Simulator node file, with no queues; give it to simulate with --workload",
            Self::Synthetic => {
                "for the Scheduler Load Simulator's SYNTH generator: it has distributions, not jobs; write them as a scenario's \
                 events, with repeat and every"
            }
            Self::Rumen => "a Rumen trace; Hadoop's rumen2sls.sh makes one of it that simulate takes with --workload",
        }
    }
}

pub fn kind(documents: &[Node]) -> Option<TraceKind> {
    let first = documents.first()?.items().first()?;
    let marks = [
        ("job.tasks", TraceKind::Jobs),
        ("job.start.ms", TraceKind::Jobs),
        ("num.nodes", TraceKind::Jobs),
        ("rack", TraceKind::Nodes),
        ("num_jobs", TraceKind::Synthetic),
        ("jobID", TraceKind::Rumen),
    ];
    marks.into_iter().find(|(key, _)| first.get(key).is_some()).map(|(_, kind)| kind)
}

#[derive(Default)]
pub struct Traces {
    pub submits: Vec<SubmitFlag>,
    /// From a list of nodes.
    pub nodes: Vec<NodeGroup>,
    /// Those that the jobs only count or name.
    pub implied_nodes: u32,
    pub labels: Vec<NodeLabel>,
    /// What was approximated.
    pub remarks: Vec<String>,
}

impl Traces {
    /// `sizes` are the smallest and the largest container, in MB.
    pub fn add(&mut self, file: &File, sizes: [i64; 2]) -> Result<(), Unreadable> {
        let unusable = |why: String| Unreadable(format!("{} cannot be used: {why}", file.name));
        match rest::first_key(&file.bytes) {
            Some("apps" | "app") => return history::add(self, file, sizes).map_err(unusable),
            Some("nodes") => {
                let mut report = ClusterReport::default();
                report.add(&file.bytes).map_err(unusable)?;
                let group = |it: &rest::LiveNode| NodeGroup {
                    count: 1,
                    size: it.total.clone(),
                    label: it.label.clone(),
                    host: it.host.clone(),
                    rack: String::new(),
                };
                self.nodes.extend(report.live_nodes().map(group));
                if report.live_nodes().next().is_none() {
                    self.remarks.push(format!("{} lists no running node", file.name));
                }
                return Ok(());
            }
            _ => {}
        }
        let documents = Node::parse_all(&file.text()).map_err(|fault| Unreadable(fault.in_file(&file.name)))?;
        let records: Vec<&Node> = documents.iter().flat_map(Node::items).collect();
        match kind(&documents) {
            Some(TraceKind::Jobs) => sls::add_jobs(self, &file.name, &records),
            Some(TraceKind::Nodes) => sls::add_nodes(self, &file.name, &records),
            Some(other) => return Err(Unreadable(format!("{} is {}", file.name, other.advice()))),
            None => {
                return Err(unusable(
                    "it is neither a Scheduler Load Simulator file nor a ResourceManager's list of apps or nodes"
                        .into(),
                ));
            }
        }
        .map_err(|fault| Unreadable(fault.in_file(&file.name)))
    }

    /// Nodes of the Scheduler Load Simulator's usual size, for jobs that come without a list of them.
    pub fn usual_nodes(&self) -> Option<NodeGroup> {
        (self.implied_nodes > 0).then(|| NodeGroup {
            count: self.implied_nodes,
            size: sls::usual_node(),
            ..NodeGroup::default()
        })
    }
}
