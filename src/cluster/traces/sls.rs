//! The Scheduler Load Simulator's traces of jobs, and its files of nodes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Traces;
use crate::cluster::{NodeGroup, NodeLabel, Size, SubmitFlag};
use crate::diagnostic::words;
use crate::document::{Fault, Node};
use crate::hadoop::OwnedPartition;

const MAP_PRIORITY: i64 = 20;
/// In the place of a priority, for tasks that come after all the others.
const REDUCES: i64 = i64::MAX;
/// A task's keys that are no resource.
const TASK_KEYS: [&str; 9] = [
    "host",
    "start.ms",
    "end.ms",
    "duration.ms",
    "priority",
    "type",
    "execution.type",
    "allocation.id",
    "request.delay",
];

pub fn usual_node() -> Size {
    Size::bounded(10_240, 10, [])
}

/// From the keys that begin with `prefix`, except `others`.
fn size(record: &Node, prefix: &str, others: &[&str], mut size: Size) -> Result<Size, Fault> {
    for (key, value) in record.entries()? {
        match key.text()?.strip_prefix(prefix).filter(|name| !others.contains(name)) {
            Some("memory-mb" | "memory") => size.memory = value.whole()?,
            Some("vcores") => size.vcores = value.whole()?,
            Some(name) => size.custom.extend(value.whole().ok().map(|amount| (name.to_owned(), amount))),
            None => {}
        }
    }
    Size::new(size.memory, size.vcores, size.custom).map_err(|why| record.fault(why.to_string()))
}

fn request(size: &Size) -> Value {
    json!({ "memory": size.memory, "vcores": size.vcores, "resources": size.custom })
}

pub fn add_jobs(traces: &mut Traces, name: &str, records: &[&Node]) -> Result<(), Fault> {
    let mut hosts = BTreeSet::new();
    let mut lost = BTreeSet::new();
    let mut counted = 0u32;
    let number = |record: &Node, key: &str| record.optional(key, Node::whole::<i64>);
    let starts = records.iter().map(|job| number(job, "job.start.ms")).collect::<Result<Vec<_>, _>>()?;
    let first = starts.iter().flatten().min().copied().unwrap_or(0);
    for (job, start) in records.iter().zip(starts) {
        counted = counted.saturating_add(job.optional("num.nodes", Node::whole)?.unwrap_or(0));
        if start.is_none() && job.get("job.tasks").is_none() && job.get("num.nodes").is_some() {
            continue;
        }
        // Hadoop: `MRAMSimulator` asks for reduces when the last map has ended, and only `DAGAMSimulator` delays requests.
        let simulator = job.optional("am.type", Node::string)?.unwrap_or_else(|| "mapreduce".to_owned());
        let mut tasks = BTreeMap::<(i64, u64, u64, Size), u64>::new();
        for task in job.get("job.tasks").ok_or_else(|| job.fault("this job has no job.tasks"))?.items() {
            let between = number(task, "container.end.ms")?
                .zip(number(task, "container.start.ms")?)
                .map(|(end, start)| end.saturating_sub(start));
            let time = number(task, "container.duration.ms")?
                .or(number(task, "duration.ms")?)
                .or(between)
                .filter(|&time| time > 0);
            let time =
                time.ok_or_else(|| task.fault("this task needs a container.duration.ms, or an end after its start"))?;
            let size = size(task, "container.", &TASK_KEYS, Size::bounded(1024, 1, []))?;
            let is = |key: &str, word: &str| task.get(key).is_some_and(|it| it.text().is_ok_and(|text| text == word));
            let marks = [
                (task.get("container.host").is_some(), "a task may run on any node"),
                (is("container.execution.type", "OPPORTUNISTIC"), "opportunistic containers are guaranteed ones"),
            ];
            lost.extend(marks.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words));
            hosts.extend(task.optional("container.host", Node::string)?);
            let order = if is("container.type", "reduce") && simulator == "mapreduce" {
                REDUCES
            } else {
                number(task, "container.priority")?.unwrap_or(MAP_PRIORITY)
            };
            let count = task.optional("count", Node::whole::<u32>)?.unwrap_or(1).max(1);
            let delay = task.optional("container.request.delay", Node::whole::<u64>)?.filter(|_| simulator == "dag");
            *tasks
                .entry((order, delay.unwrap_or(0).div_ceil(1000), (time as u64).div_ceil(1000), size))
                .or_default() += u64::from(count);
        }
        let maps: u64 = tasks.iter().filter(|((order, ..), _)| *order != REDUCES).map(|(_, count)| count).sum();
        let containers = tasks.iter().map(|((order, delay, duration, size), count)| {
            let mut request = request(size);
            request["count"] = (*count).into();
            request["duration"] = (*duration).into();
            request["delay"] = (*delay).into();
            request["after"] = if *order == REDUCES { maps } else { 0 }.into();
            request
        });
        let text = |key: &str, usual: &str| Ok(job.optional(key, Node::string)?.unwrap_or_else(|| usual.to_owned()));
        let submit = json!({
            "name": text("job.id", "")?, "user": text("job.user", "default")?, "queue": text("job.queue.name", "default")?,
            "label": job.optional("job.label.expression", Node::string)?,
            "am": request(&size(job, "am.", &["type"], Size::bounded(1024, 1, []))?), "containers": Value::from_iter(containers),
        });
        let repeat = job.optional("job.count", Node::whole::<u32>)?.filter(|&count| count > 1);
        traces.submits.push(SubmitFlag::of(
            &json!({ "at": start.unwrap_or(first).saturating_sub(first) / 1000, "submit": submit, "repeat": repeat }),
        ));
    }
    traces.implied_nodes = traces.implied_nodes.max(counted.saturating_add(hosts.len() as u32));
    let always = ["times are whole seconds", "an AM takes no time to start"];
    traces
        .remarks
        .push(format!("{name} is approximated: {}", always.into_iter().chain(lost).collect::<Vec<_>>().join("; ")));
    Ok(())
}

pub fn add_nodes(traces: &mut Traces, name: &str, racks: &[&Node]) -> Result<(), Fault> {
    let mut is_usual = false;
    let mut several = Vec::new();
    for rack in racks {
        for node in rack.get("nodes").map_or(&[][..], Node::items) {
            let host = node.optional("node", Node::string)?.unwrap_or_default();
            let labels = node.optional("labels", Node::string)?;
            let mut labels =
                labels.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|label| !label.is_empty());
            let label = labels.next().map(|it| NodeLabel {
                name: it.split('(').next().unwrap_or(it).trim().into(),
                is_exclusive: !it.replace(' ', "").contains("exclusive=false"),
            });
            several.extend(labels.next().map(|_| host.clone()));
            is_usual |= node.get("memory-mb").is_none() || node.get("vcores").is_none();
            traces.nodes.push(NodeGroup {
                count: 1,
                size: size(node, "", &["node", "labels"], usual_node())?,
                label: label.as_ref().map_or(OwnedPartition::default(), |label| label.name.clone()),
                rack: rack.optional("rack", Node::string)?.map_or(String::new(), |rack| format!("/{rack}")),
                host,
            });
            let is_new = |label: &NodeLabel| traces.labels.iter().all(|known| known.name != label.name);
            traces.labels.extend(label.filter(is_new));
        }
    }
    traces.remarks.extend(
        is_usual.then(|| format!("a node without a size in {name} has the Load Simulator's 10 GB and 10 vcores")),
    );
    traces.remarks.extend((!several.is_empty()).then(|| {
        format!(
            "a node has one label in Hadoop, so {} only the first",
            words::list(&several, "and") + if several.len() > 1 { " keep" } else { " keeps" }
        )
    }));
    Ok(())
}
