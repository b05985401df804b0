//! Recorded work, and the nodes that come with it, for `simulate --workload`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Input, logs};

use crate::cluster::recording::{Timeline, is_recording};
use crate::cluster::traces::Traces;
use crate::cluster::{NodeLabel, Nodes, Workload};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{MEMORY, NamedRelease};
use crate::queues::{Acl, Config, Queue, Right};

/// What the files tell, with nothing made of it for playing.
pub fn read_recorded(paths: &[PathBuf]) -> Result<Traces, Unreadable> {
    let mut traces = Traces::default();
    let mut recordings = Timeline::default();
    for path in paths {
        let name = path.display().to_string();
        let mut file = logs::open(path)?;
        if is_recording(logs::start_of(&name, &mut file)?) {
            recordings.read(&name, &mut file)?;
            continue;
        }
        let file = logs::read(&name, file)?;
        // PowerShell writes UTF-16 where it joins two recordings.
        match file.text() {
            text if is_recording(text.as_bytes()) => recordings.read(&name, &mut text.as_bytes())?,
            _ => traces.add(&file)?,
        }
    }
    traces.settle(recordings);
    Ok(traces)
}

pub fn read_traces(paths: &[PathBuf], config: &Config) -> Result<Traces, Unreadable> {
    let mut traces = read_recorded(paths)?;
    traces.submit_recorded(&(config.cluster.minimum_allocation[MEMORY]..=config.root().largest_container()[MEMORY]));
    let played = config.profile.release();
    let recorded = traces.circumstances.hadoop.as_ref().and_then(|version| version.parse::<NamedRelease>().ok());
    if let Some(NamedRelease { name, .. }) = recorded.filter(|it| it.release.line() != played.line()) {
        traces
            .remarks
            .push(format!("the recording is of Hadoop {name}, and is played on {played}; --hadoop names another"));
    }
    Ok(traces)
}

/// What decides who may submit to a queue: whether ACLs are enforced, and all of them that count.
fn gates<'c>(config: &'c Config, queue: &'c Queue) -> (bool, Vec<&'c Acl>) {
    let lists =
        config.acl_holders(queue).flat_map(|holder| [Right::Submit, Right::Administer].map(|it| &holder.acl(it).value));
    (config.cluster.acls_enabled.value, lists.collect())
}

impl Input {
    /// That an application ran shows its user's access only under the ACLs of that time, which are the first configuration's.
    /// Where this one's differ and name no group, they are applied. Returns a remark where it cannot be told.
    pub fn doubt_access(&mut self, [first, own]: [&Config; 2], workload: &Workload) -> Option<String> {
        let recorded = workload.apps.iter().filter(|app| app.is_recorded && !self.users.contains_key(&*app.user));
        let mut unknown = BTreeSet::new();
        for (user, name) in BTreeSet::from_iter(recorded.map(|app| (&*app.user, &*app.queue))) {
            let Some((was, is)) = first.find(name).one().zip(own.find(name).one()) else { continue };
            let (is_enforced, lists) = gates(own, is);
            if !is_enforced || lists.iter().any(|acl| acl.allows(user, &[])) || gates(first, was) == gates(own, is) {
                continue;
            } else if lists.iter().all(|acl| acl.groups.is_empty()) && !own.placement.turns_on_groups() {
                self.users.insert(user.to_owned(), Vec::new());
            } else {
                unknown.insert(user);
            }
        }
        let users = words::list(&unknown, "and");
        (!unknown.is_empty())
            .then(|| format!("the ACLs differ, and whether {users} could still submit cannot be told without --groups"))
    }

    /// A list of nodes counts unless `--nodes` is given, and the jobs' own count only where nothing else is known.
    pub fn take_nodes(&mut self, traces: &mut Traces, has_flag: bool) -> Result<(), Unreadable> {
        let is_unknown = self.nodes.as_ref().is_none_or(|nodes| nodes.groups().is_empty());
        if has_flag {
            traces.node_events.clear();
            // `--nodes` cannot say that a label is not exclusive.
            let is_given = |label: &&NodeLabel| self.nodes.as_ref().is_some_and(|nodes| nodes.count(&label.name) > 0);
            self.labels.extend(traces.circumstances.labels.iter().filter(is_given).cloned());
        }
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
