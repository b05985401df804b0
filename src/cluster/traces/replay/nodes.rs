//! A recording's nodes, as those at the start and as events.
//!
//! A node that left is shrunk to nothing, and so keeps its containers until they end. Removing it would kill them, though
//! what a real loss cost the applications is in their recorded work already.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::cluster::recording::Shape;
use crate::cluster::traces::Traces;
use crate::cluster::{MOST_SECONDS, NodeGroup, SubmitFlag};

/// A list of nodes from another file comes before the recording's. `origin` is the time of second 0.
pub fn add_nodes(traces: &mut Traces, origin: i64) {
    let Some(((_, first), later)) = traces.circumstances.nodes.split_first().filter(|_| traces.nodes.is_empty()) else {
        return;
    };
    // What each node of the run has been last, and the place of each that is in service.
    let mut places = Vec::<&Shape>::new();
    let mut place_of = HashMap::<&str, usize>::new();
    for (id, node) in first.iter().filter_map(|(id, node)| Some((id, node.as_ref()?))) {
        place_of.insert(id, places.len());
        places.push(node);
        let host = id.rsplit_once(':').map_or(id.as_str(), |(host, _)| host).to_owned();
        traces.nodes.push(NodeGroup { host, ..node.group(1) });
    }
    traces.labels.extend(traces.circumstances.labels.iter().cloned());

    let mut vacant = Vec::<usize>::new();
    for (at, changes) in later.iter().map(|(at, changes)| ((at - origin) / 1000, changes)) {
        let mut add = |mut event: Value| {
            event["at"] = at.into();
            traces.node_events.extend((at <= MOST_SECONDS.into()).then(|| SubmitFlag::of(&event)));
        };
        let name = |place: usize| format!("node{}", place + 1);
        for (id, node) in changes {
            let known = place_of.remove(id.as_str());
            let Some(node) = node else {
                if let Some(place) = known {
                    add(json!({ "resize": name(place), "memory": 0, "vcores": 0 }));
                    vacant.push(place);
                }
                continue;
            };
            // A cluster that scales by itself may go through thousands of nodes, and each place has its heartbeats.
            let is_alike = |&place: &usize| places[place].rack == node.rack && places[place].label == node.label;
            let place = known.or_else(|| vacant.iter().position(is_alike).map(|at| vacant.swap_remove(at)));
            let mut size = node.size().document();
            place_of.insert(id, place.unwrap_or(places.len()));
            let Some(place) = place else {
                size["label"] = node.label.as_str().into();
                size["rack"] = node.rack.as_str().into();
                add(json!({ "add_nodes": size }));
                places.push(node);
                continue;
            };
            if std::mem::replace(&mut places[place], node).label != node.label {
                add(json!({ "relabel": name(place), "label": node.label }));
            }
            size["resize"] = name(place).into();
            add(size);
        }
    }
}
