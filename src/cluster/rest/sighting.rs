//! An application's reply as a recording keeps it.
//!
//! The reply has the sizes of what is pending, but of what is held only the sum in each partition and the number of
//! containers. Those nearly always fit one or two sizes that the application has asked for, which saves listing them.

use std::collections::{BTreeMap, BTreeSet};

use super::{LiveApp, LiveContainer, LiveNode};
use crate::cluster::recording::{AppChange, Shape};
use crate::cluster::traces::Demand;
use crate::cluster::{AppState, Size};
use crate::hadoop::{OwnedPartition, Partition};

/// How many containers there are of each size.
type Split = Vec<(Size, i64)>;

impl LiveNode {
    pub fn shape(&self) -> Shape {
        let rack = if self.rack == "/default-rack" { "" } else { &self.rack };
        Shape { rack: rack.to_owned(), ..Shape::new(&self.total, self.label.as_str()) }
    }
}

impl LiveApp {
    pub fn holds_containers(&self) -> bool {
        self.containers > 0
    }

    /// `am` and `sizes` are known from earlier polls, and `listed` is empty unless its containers were asked for.
    pub fn sighting(&self, am: Option<&Shape>, sizes: &BTreeSet<Size>, listed: &[LiveContainer]) -> AppChange {
        let mut seen = AppChange {
            user: Some(self.user.clone()),
            queue: Some(self.queue.clone()),
            kind: Some(self.kind.clone()),
            state: Some(self.state.to_string()),
            ..AppChange::default()
        };
        let Some(account) = &self.account else { return AppChange { hidden: Some(true), ..seen } };
        seen.priority = Some(account.priority);
        seen.label = account.label.label().map(String::from);
        seen.unmanaged = self.is_unmanaged.then_some(true);
        seen.submitted = Some(account.submitted);
        seen.launched = account.launched;
        seen.ended = account.ended;
        seen.totals = account.totals.map(Into::into);
        if self.state.has_ended() {
            return seen;
        }
        seen.am = am.cloned().or_else(|| self.am(listed));
        let (held, is_exact) = self.held(seen.am.as_ref(), sizes, listed);
        seen.estimated = (!is_exact).then_some(true);
        let mut counts = BTreeMap::<(OwnedPartition, Size), [i64; 2]>::new();
        for (label, size, count) in held {
            counts.entry((label, size)).or_default()[0] += count;
        }
        for request in self.requests.iter().filter(|_| !self.asks_for_its_am()) {
            let pending = &mut counts.entry((request.label.clone(), request.size.clone())).or_default()[1];
            *pending = pending.saturating_add(request.count);
        }
        let demands = counts.into_iter().filter(|(_, counts)| *counts != [0, 0]).map(|((label, size), counts)| {
            let [held, pending] = counts.map(|count| u32::try_from(count).unwrap_or(u32::MAX));
            Demand { size, label, held, pending }.into()
        });
        AppChange { containers: Some(demands.collect()), ..seen }
    }

    fn asks_for_its_am(&self) -> bool {
        self.state == AppState::Accepted && !self.is_unmanaged
    }

    fn am(&self, listed: &[LiveContainer]) -> Option<Shape> {
        let shown = self.uses.iter().find(|it| it.am.memory > 0).map(|it| (&it.am, &*it.label));
        let asked = self.requests.first().filter(|_| self.asks_for_its_am()).map(|it| (&it.size, &*it.label));
        let alone = self.uses.iter().find(|it| it.used.memory > 0 && self.containers == 1);
        let oldest = listed.first().map(|it| (&it.size, Partition::DEFAULT));
        let (size, label) = shown.or(asked).or(alone.map(|it| (&it.used, &*it.label))).or(oldest)?;
        (!self.is_unmanaged).then(|| Shape::new(size, label.as_str()))
    }

    /// The containers beside the AM, and whether their sizes are sure.
    fn held(
        &self,
        am: Option<&Shape>,
        known: &BTreeSet<Size>,
        listed: &[LiveContainer],
    ) -> (Vec<(OwnedPartition, Size, i64)>, bool) {
        let count = self.tasks();
        if count == 0 {
            return (Vec::new(), true);
        }
        let mut listing = BTreeMap::<Size, i64>::new();
        for container in listed.iter().skip(usize::from(!self.is_unmanaged)) {
            *listing.entry(container.size.clone()).or_default() += 1;
        }
        let asked = self.requests.iter().map(|request| &request.size);
        let sizes: BTreeSet<&Size> = known.iter().chain(asked).chain(listing.keys()).collect();
        let sizes: Vec<&Size> = sizes.into_iter().filter(|size| size.memory > 0).collect();
        let less_am = |used: &Size, label: &Partition| match am.filter(|am| am.label == label.as_str()) {
            Some(am) => used.minus(&am.size()),
            None => used.clone(),
        };
        let totals = self.uses.iter().map(|it| (&it.label, less_am(&it.used, &it.label)));
        let totals: Vec<_> = totals.filter(|(_, total)| total.memory > 0).collect();
        let memory: i64 = totals.iter().map(|(_, total)| total.memory).sum();
        let mut is_exact = am.is_some() || self.is_unmanaged;
        let mut held = Vec::new();
        for (label, total) in &totals {
            let own_count = (totals.len() == 1).then_some(count);
            let split = as_listed(total, &listing).or_else(|| of_known_sizes(total, own_count, &sizes));
            let split = split.unwrap_or_else(|| {
                let count = ((count as f64 * total.memory as f64 / memory as f64).round() as i64).max(1);
                is_exact &= own_count == Some(1);
                // The number and the sum are read one after the other, so a container may have come in between.
                of_known_sizes(total, None, &sizes)
                    .filter(|_| count > 1)
                    .unwrap_or_else(|| vec![(total.part(count), count)])
            });
            held.extend(split.into_iter().map(|(size, count)| ((*label).clone(), size, count)));
        }
        is_exact &= held.iter().map(|(.., count)| count).sum::<i64>() == count;
        (held, is_exact)
    }
}

fn adds_up(split: &Split, total: &Size) -> bool {
    split.iter().fold(Size::default(), |sum, (size, count)| sum.plus(&size.times(*count))) == *total
}

/// The list is asked for later, and so counts only if nothing has changed since.
fn as_listed(total: &Size, listing: &BTreeMap<Size, i64>) -> Option<Split> {
    Some(Split::from_iter(listing.clone())).filter(|split| adds_up(split, total))
}

/// One size, or with a known `count` two, that make up the total. `None` if none do, or if several ways would.
fn of_known_sizes(total: &Size, count: Option<i64>, sizes: &[&Size]) -> Option<Split> {
    let mut ways: Vec<Split> = Vec::new();
    for (at, &one) in sizes.iter().enumerate() {
        ways.push(vec![(one.clone(), count.unwrap_or(total.memory / one.memory))]);
        for &other in &sizes[..at] {
            let Some(count) = count else { break };
            let excess = total.memory.saturating_sub(other.memory.saturating_mul(count));
            let by_vcores = || {
                total.vcores.saturating_sub(other.vcores.saturating_mul(count)).checked_div(one.vcores - other.vcores)
            };
            let own = excess.checked_div(one.memory - other.memory).or_else(by_vcores);
            ways.extend(
                own.filter(|own| (1..count).contains(own))
                    .map(|own| vec![(one.clone(), own), (other.clone(), count - own)]),
            );
        }
    }
    ways.retain(|split| adds_up(split, total));
    ways.pop().filter(|_| ways.is_empty())
}
