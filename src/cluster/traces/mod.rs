//! Work and nodes that were recorded elsewhere: `record`'s files, the Scheduler Load Simulator's, and a ResourceManager's lists.

mod history;
mod recorded;
mod replay;
mod sls;
pub mod summary;

use std::ops::RangeInclusive;

pub use recorded::{Demand, Recorded, RecordedApp, Sample, Spent, instant};

use super::recording::{Circumstances, Timeline};
use super::rest::{self, ClusterReport, ReplyKind};
use super::{NodeGroup, NodeLabel, SubmitFlag, paste};
use crate::diagnostic::words::count;
use crate::document::Node;
use crate::error::{FormError, ReplyError, TraceKind, Unreadable};
use crate::settings::File;

/// Applications that are known only by their totals do not spoil a queue's figures while they are at most this share of
/// its work. A recording always has a few, which began and ended between two polls.
pub const HARMLESS_SHARE: f64 = 0.1;

pub fn kind(documents: &[Node]) -> Option<TraceKind> {
    let first = documents.first()?.items().first()?;
    let marks = [
        ("capsched_recording", TraceKind::Recording),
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
    /// Nodes that join and leave in a recording. They are played only with its own `nodes`.
    pub node_events: Vec<SubmitFlag>,
    /// What happened, before it was turned into `submits`.
    pub recorded: Recorded,
    pub circumstances: Circumstances,
    /// How many of `submits` are known only by their totals. What they asked for is unknown, so answers are bounds.
    pub without_demand: usize,
    /// From a list of nodes.
    pub nodes: Vec<NodeGroup>,
    /// Those that the jobs only count or name.
    pub implied_nodes: u32,
    pub labels: Vec<NodeLabel>,
    /// What was approximated.
    pub remarks: Vec<String>,
}

impl Traces {
    /// After the last file comes [`Self::settle`], and then [`Self::submit_recorded`] if the work is to be played.
    pub fn add(&mut self, file: &File) -> Result<(), Unreadable> {
        let unusable = |cause| Unreadable::unusable(&file.name, cause);
        match ReplyKind::of(&file.bytes) {
            Some(ReplyKind::Apps) => return history::add_list(self, file).map_err(unusable),
            Some(ReplyKind::Nodes) => {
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
        let text = file.text();
        // A log that has just been rotated is empty, and a quiet one has no summary.
        if summary::is_in(text.as_bytes()) || text.trim_start().lines().next().is_none_or(paste::is_logged) {
            history::add_log(self, &file.name, &text);
            return Ok(());
        }
        let documents = Node::parse_all(&text).map_err(|fault| Unreadable::located(&file.name, fault))?;
        let records: Vec<&Node> = documents.iter().flat_map(Node::items).collect();
        match kind(&documents) {
            Some(TraceKind::Jobs) => sls::add_jobs(self, &file.name, &records),
            Some(TraceKind::Nodes) => sls::add_nodes(self, &file.name, &records),
            Some(kind) => return Err(FormError::Trace { file: file.name.clone(), kind }.into()),
            None => {
                return Err(unusable(ReplyError::NoWorkload));
            }
        }
        .map_err(|fault| Unreadable::located(&file.name, fault))
    }

    /// Makes one account of what all the files have recorded.
    pub fn settle(&mut self, recordings: Timeline) {
        self.circumstances = recordings.finish(&mut self.recorded, &mut self.remarks);
        self.recorded.settle();
        let running = self.recorded.unfinished.len();
        self.remarks
            .extend((running > 0).then(|| format!("left out: {} still running", count(running, "application"))));
    }

    /// Turns what was recorded into `submits`. `sizes` are those that a container may have, in MB.
    pub fn submit_recorded(&mut self, sizes: &RangeInclusive<i64>) {
        self.remarks.extend(self.circumstances.remark_on_gaps());
        // What was already there when a recording began is submitted then.
        let start = self.circumstances.span().map(|span| span.start);
        let first = self.recorded.apps.iter().find(|app| app.samples.is_empty()).map(|app| app.submitted);
        let origin = start.into_iter().chain(first).min().unwrap_or(0);
        replay::submit_demands(self, origin, *sizes.start());
        history::submit_totals(self, origin, sizes);
        replay::add_nodes(self, origin);
    }

    /// All that is to be played: `own`, then the recorded work, and what became of the nodes. `Input::take_nodes` comes
    /// first, since it drops those changes where other nodes are given.
    pub fn events(&self, own: &[SubmitFlag]) -> Vec<SubmitFlag> {
        [own, &self.node_events, &self.submits].concat()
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
