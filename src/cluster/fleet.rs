//! The same cluster with nodes lost, or with more or fewer of them.
//!
//! A scenario names nodes by their numbers, so those that go are taken out at its start, and the others keep theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use super::{Action, Event, NodeGroup, Size, Workload};
use crate::algorithms::sort;
use crate::diagnostic::words::{count, quoted};
use crate::error::ScenarioError;
use crate::hadoop::{OwnedPartition, Partition};

/// `--lose`.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    Rack,
    Nodes(usize),
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{} is neither \"rack\" nor a number of nodes from 1", quoted(.0))]
pub struct NotALoss(String);

impl FromStr for Loss {
    type Err = NotALoss;

    fn from_str(text: &str) -> Result<Self, NotALoss> {
        match text.parse() {
            Ok(nodes @ 1..) => Ok(Self::Nodes(nodes)),
            _ if text.eq_ignore_ascii_case("rack") => Ok(Self::Rack),
            _ => Err(NotALoss(text.to_owned())),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fleet {
    /// One for each node, in order.
    pub nodes: Vec<NodeGroup>,
    /// The numbers of those that are taken out.
    gone: Vec<usize>,
    /// Those that the workload names, in order. A smaller cluster keeps them, so that it suffers the same events.
    named: Vec<usize>,
    /// What a loss took, as in "the rack /r1".
    pub lost: Option<String>,
}

impl Fleet {
    pub fn new(groups: &[NodeGroup], workload: &Workload) -> Self {
        let each = |group: &NodeGroup| vec![NodeGroup { count: 1, ..group.clone() }; group.count as usize];
        Self {
            nodes: groups.iter().flat_map(each).collect(),
            gone: Vec::new(),
            named: workload.named_nodes(),
            lost: None,
        }
    }

    fn is_named(&self, number: usize) -> bool {
        self.named.binary_search(&number).is_ok()
    }

    pub fn racks(&self) -> usize {
        BTreeSet::from_iter(self.in_service().map(|(_, node)| node.rack_name())).len()
    }

    fn in_service(&self) -> impl Iterator<Item = (usize, &NodeGroup)> + Clone {
        self.nodes.iter().enumerate().filter(|(number, _)| self.gone.binary_search(number).is_err())
    }

    /// How many nodes each partition has in service.
    pub fn counts(&self) -> BTreeMap<OwnedPartition, usize> {
        let mut counts = BTreeMap::new();
        for (_, node) in self.in_service() {
            *counts.entry(node.label.clone()).or_default() += 1;
        }
        counts
    }

    /// Those in service, with equal ones together whatever their racks.
    pub fn groups(&self) -> Vec<NodeGroup> {
        let mut counts = BTreeMap::<(&Partition, &Size), u32>::new();
        for (_, node) in self.in_service() {
            *counts.entry((&node.label, &node.size)).or_default() += 1;
        }
        let group = |((label, size), count): ((&Partition, &Size), u32)| NodeGroup {
            count,
            size: size.clone(),
            label: label.to_owned(),
            ..NodeGroup::default()
        };
        counts.into_iter().map(group).collect()
    }

    fn without(&self, numbers: impl Iterator<Item = usize>, lost: Option<String>) -> Self {
        let mut gone: Vec<usize> = self.gone.iter().copied().chain(numbers).collect();
        sort::by(&mut gone, Ord::cmp);
        Self { gone, lost, ..self.clone() }
    }

    /// With so many nodes in each partition, and its kinds of node and its racks in the same proportions.
    pub fn resized(&self, counts: &BTreeMap<OwnedPartition, usize>) -> Self {
        let mut fleet = self.clone();
        for (label, &wanted) in counts {
            let mut kinds = BTreeMap::<(&Size, &str), Vec<usize>>::new();
            for (number, node) in self.in_service().filter(|(_, node)| node.label == *label) {
                kinds.entry((&node.size, &node.rack)).or_default().push(number);
            }
            // Seats are handed out one at a time, so that a larger cluster has all the nodes of a smaller one.
            let named_first = |mut all: Vec<usize>| {
                sort::by_key(&mut all, |&number| !self.is_named(number));
                let named = all.partition_point(|&number| self.is_named(number));
                (all, named)
            };
            let mut kinds: Vec<(Vec<usize>, usize)> = kinds.into_values().rev().map(named_first).collect();
            for _ in kinds.iter().map(|(_, taken)| taken).sum()..wanted {
                let turn = |(all, taken): &(Vec<usize>, usize)| (*taken as f64 + 0.5) / all.len() as f64;
                let Some((all, taken)) = kinds.iter_mut().min_by(|a, b| turn(a).total_cmp(&turn(b))) else { break };
                *taken += 1;
                if *taken > all.len() {
                    fleet.nodes.push(NodeGroup { host: String::new(), ..self.nodes[all[0]].clone() });
                }
            }
            fleet = fleet.without(kinds.into_iter().flat_map(|(all, taken)| all.into_iter().skip(taken)), None);
        }
        fleet
    }

    /// The worst that a loss can be: each rack in turn, or the nodes with most of each resource in each partition.
    pub fn after(&self, loss: Loss) -> Result<Vec<Self>, ScenarioError> {
        let mut all = match loss {
            Loss::Rack => self.without_each_rack()?,
            Loss::Nodes(lost) => self.without_largest(lost)?,
        };
        // Losses that leave the same nodes are played once.
        let mut seen = Vec::new();
        all.retain(|fleet| {
            let left = (fleet.groups(), Vec::from_iter(fleet.gone.iter().copied().filter(|&it| self.is_named(it))));
            let is_new = !seen.contains(&left);
            seen.push(left);
            is_new
        });
        Ok(all)
    }

    fn without_each_rack(&self) -> Result<Vec<Self>, ScenarioError> {
        let mut racks = BTreeMap::<&str, Vec<usize>>::new();
        for (number, node) in self.in_service() {
            racks.entry(node.rack_name()).or_default().push(number);
        }
        if racks.len() < 2 {
            return Err(ScenarioError::OneRack);
        }
        let without = |(rack, all): (&str, Vec<usize>)| self.without(all.into_iter(), Some(format!("the rack {rack}")));
        Ok(racks.into_iter().map(without).collect())
    }

    fn without_largest(&self, lost: usize) -> Result<Vec<Self>, ScenarioError> {
        let mut all = Vec::from_iter(self.in_service());
        if lost >= all.len() {
            return Err(ScenarioError::LosesAll { lost, nodes: all.len() });
        }
        let partitions = self.counts();
        let custom = BTreeSet::from_iter(all.iter().flat_map(|&(_, node)| node.size.custom.keys().map(String::as_str)));
        let mut fleets = Vec::new();
        for (label, resource) in partitions
            .keys()
            .flat_map(|label| ["memory", "vcores"].into_iter().chain(custom.iter().copied()).map(move |it| (label, it)))
        {
            let amount = |size: &Size| match resource {
                "memory" => size.memory,
                "vcores" => size.vcores,
                name => size.custom.get(name).copied().unwrap_or(0),
            };
            // A node that the workload itself takes away or changes would be a smaller loss than any other.
            let weight = |&(number, node): &(usize, &NodeGroup)| {
                std::cmp::Reverse((
                    node.label == *label,
                    !self.is_named(number),
                    amount(&node.size),
                    node.size.clone(),
                    number,
                ))
            };
            sort::by_key(&mut all, weight);
            let most = if resource == "memory" { String::new() } else { format!(" with most {resource}") };
            let place = if partitions.len() > 1 {
                format!(", first those of partition {}", label.name())
            } else {
                String::new()
            };
            let numbers = all[..lost].iter().map(|&(number, _)| number);
            fleets.push(self.without(numbers, Some(format!("{}{most}{place}", count(lost, "node")))));
        }
        Ok(fleets)
    }

    /// The workload as it is played on these nodes. What a snapshot found is put in place before any node goes.
    pub fn take_out_of(&self, workload: &Workload) -> Workload {
        let mut workload = workload.clone();
        let at = workload.events.iter().take_while(|event| workload.is_state(event)).count();
        workload.events.splice(at..at, self.gone.iter().map(|&node| Event { at: 0, action: Action::RemoveNode(node) }));
        workload
    }
}
