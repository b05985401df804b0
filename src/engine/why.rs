//! Why an application is not getting on. A full cluster offers it no node, so there may be no past refusal to read:
//! the scheduler's own tests are put to it here, and nothing changes.

use super::offer::Offer;
use super::state::{AskState, Place, Stage};
use super::{Engine, Refusal, Rejection};
use crate::hadoop::{Any, Resources, Shape};

#[derive(Clone, Debug)]
pub enum Why<S = Any> {
    Rejected(Rejection),
    /// Its AM runs, but asked for something invalid.
    RequestRefused(Rejection),
    Refused(Refusal<S>),
    /// No limit binds: a heartbeat places few containers, and others may come first.
    AwaitsTurn,
}

impl Why {
    /// Every name that [`Self::name`] can give.
    pub const NAMES: [&'static str; 24] = [
        "unknown-queue",
        "ambiguous-queue",
        "not-a-leaf",
        "queue-stopped",
        "acl-denied",
        "priority-denied",
        "max-applications",
        "max-applications-per-user",
        "placement-rejected",
        "queue-not-created",
        "request-too-large",
        "label-not-accessible",
        "no-nodes",
        "queue-deleted",
        "max-parallel-apps",
        "queue-am-limit",
        "user-am-limit",
        "user-limit",
        "queue-maximum",
        "no-partition-capacity",
        "partition-full",
        "no-node-fits",
        "locality",
        "awaits-turn",
    ];
}

impl<S: Shape> Why<S> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Rejected(rejection) | Self::RequestRefused(rejection) => rejection.name(),
            Self::Refused(refusal) => refusal.name(),
            Self::AwaitsTurn => "awaits-turn",
        }
    }
}

impl<S: Shape> Engine<'_, S> {
    /// `None` for an application that has ended, or that has all it asked for.
    pub fn why(&self, number: usize) -> Option<Why<S>> {
        let app = &self.apps[number];
        if let Some(rejection) = &app.rejection {
            return Some(Why::Rejected(*rejection.clone()));
        } else if let Some(rejection) = app.master.refused.as_ref().filter(|_| app.stage == Stage::Running) {
            return Some(Why::RequestRefused(*rejection.clone()));
        }
        let ask = app.attempt.asks.iter().find(|ask| ask.count > 0).filter(|_| app.stage.is_unfinished())?;
        let last = || app.held_back.as_deref().cloned().map_or(Ok(()), Err);
        let verdict = match app.attempt.place {
            _ if self.live_nodes == 0 => Err(Refusal::NoNodes { partition: ask.partition }),
            _ if self.lineage(app.queue).any(|queue| !self.queues[queue].is_in_tree) => Err(Refusal::QueueDeleted),
            Place::Parked => self.fits_parallel_limits(number),
            // The limit may have risen since, but Hadoop tries again only when an application or a node comes or goes.
            Place::Waiting => {
                self.fits_am_limits(number, &mut vec![[None, None]; self.partitions.len()]).and_then(|()| last())
            }
            Place::Active | Place::Nowhere => self.test_request(number, ask),
        };
        Some(verdict.map_or_else(Why::Refused, |()| Why::AwaitsTurn))
    }

    /// A limit is the reason only if lifting it would matter, so the room in the partition is looked at first.
    fn test_request(&self, app: usize, ask: &AskState<S>) -> Result<(), Refusal<S>> {
        let (leaf, partition, wanted) = (self.apps[app].queue, ask.partition, &ask.size);
        let (offer, nodes) = (Offer { partition, is_loan: false, node: None }, &self.partitions[partition].nodes);
        if nodes.is_empty() {
            return Err(Refusal::NoNodes { partition });
        }
        let shut_out = self.lineage(leaf).find(|&queue| {
            let slot = &self.queues[queue].slots[partition];
            !slot.is_accessible || slot.maximum.is_zero()
        });
        if let Some(queue) = shut_out {
            return Err(Refusal::NoPartitionCapacity { queue, partition });
        }
        let free = nodes.iter().fold(self.nothing.clone(), |sum, &node| sum.plus(&self.nodes[node].free.positive()));
        if !self.calculator.fits(wanted, &free) {
            return Err(Refusal::PartitionFull { partition, free, wanted: wanted.clone() });
        }
        // A request with a reservation has passed its limits, and waits for room.
        if ask.reservations.is_empty() {
            match self.fits_maximums(leaf, offer, wanted) {
                Err(Refusal::QueueMaximum { limit, .. }) if limit == self.partitions[partition].total => {}
                verdict => verdict?,
            }
            self.within_user_limit(&self.apps[app], offer, &self.nothing)?;
        }
        self.test_nodes(app, ask)?;
        self.test_headroom(app, wanted, offer)
    }

    fn test_nodes(&self, app: usize, ask: &AskState<S>) -> Result<(), Refusal<S>> {
        let is_open = |node: &usize| self.nodes[*node].reserved.is_none_or(|slot| self.containers[slot].app() == app);
        let open = self.partitions[ask.partition].nodes.iter().copied().filter(is_open);
        let roomy = open.clone().filter(|&node| self.calculator.fits(&ask.size, &self.nodes[node].free));
        if roomy.clone().next().is_none() {
            let free =
                open.fold(self.nothing.clone(), |most, node| self.scale().greatest(&most, &self.nodes[node].free));
            return Err(Refusal::NoNodeFits { partition: ask.partition, free, wanted: ask.size.clone() });
        }
        let mut allowed = roomy.filter(|&node| !self.is_blacklisted(&self.apps[app], node)).peekable();
        allowed.peek().ok_or(Refusal::Blacklisted)?;
        let needed = ask.relaxes.then(|| self.anywhere_wait(ask) + 1);
        let may_go_anywhere = needed.is_some_and(|needed| ask.hosts.is_empty() || ask.missed.get() + 1 >= needed);
        match may_go_anywhere || allowed.any(|node| ask.hosts.contains(&node)) {
            true => Ok(()),
            false => Err(Refusal::Locality { missed: ask.missed.get(), needed }),
        }
    }

    /// Other applications' reservations count as used, so a queue can be at its limit while nodes have room.
    fn test_headroom(&self, app: usize, wanted: &Resources<S>, offer: Offer) -> Result<(), Refusal<S>> {
        let lineage: Vec<usize> = self.lineage(self.apps[app].queue).collect();
        let limit = lineage.windows(2).rev().fold(self.partitions[offer.partition].total.clone(), |limit, pair| {
            self.limit_of_child(pair[0], offer.partition, &self.left_to_children(pair[1], offer.partition, &limit))
        });
        let headroom = self.headroom(lineage[0], offer, &limit, self.apps[app].attempt.reserved(0, &self.nothing))?;
        self.fits_headroom(&self.apps[app], wanted, offer, &limit, &headroom)
    }
}
