//! One application's requests against an offer: locality, room on the node, and reservations.

use super::Offer;
use crate::engine::state::AskState;
use crate::engine::{Engine, Refusal};
use crate::hadoop::Resources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locality {
    Node,
    Rack,
    Anywhere,
}

/// What an offer comes to. It is tested once more before it is booked.
#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub app: usize,
    pub ask: usize,
    pub node: usize,
    pub locality: Locality,
    /// The container does not fit yet, so the node is reserved.
    pub reserves: bool,
    /// The reservation that this fulfils or renews.
    pub from: Option<usize>,
    /// A reservation on another node that is given up for it.
    pub gives_up: Option<usize>,
    /// How many of the node's killable containers must go.
    pub kills: usize,
}

/// What the queue and the user limit leave an application.
pub struct Room<'a> {
    pub limit: &'a Resources,
    pub headroom: &'a Resources,
    pub user_excess: &'a Resources,
}

pub enum Try {
    Taken(Proposal),
    NextRequest,
    NextApp,
    /// The queue's headroom is too small, and no later application in it is tried.
    Blocked,
}

/// One request of one application.
#[derive(Clone, Copy)]
struct Claim<'a> {
    app: usize,
    ask: usize,
    offer: Offer,
    room: &'a Room<'a>,
    from: Option<usize>,
}

impl Engine<'_> {
    pub(super) fn offer_to_app(&mut self, app: usize, offer: Offer, room: &Room) -> Try {
        let written = self.apps[app].submission.asks.len();
        for at in 0..written + self.apps[app].attempt.growths.len() {
            let attempt = &self.apps[app].attempt;
            let ask = if at < written { at } else { attempt.growths[at - written] };
            if attempt.asks[ask].count > 0 {
                match self.try_request(Claim { app, ask, offer, room, from: None }) {
                    Try::NextRequest => {}
                    outcome => return outcome,
                }
            }
        }
        Try::NextApp
    }

    /// A reservation has passed every limit already, so only its node is looked at.
    pub(in crate::engine) fn offer_to_reservation(&mut self, slot: usize, offer: Offer) -> Option<Proposal> {
        let (app, ask, limit) = (self.containers[slot].app, self.containers[slot].ask, &self.nothing.clone());
        let claim =
            Claim { app, ask, offer, room: &Room { limit, headroom: limit, user_excess: limit }, from: Some(slot) };
        match (self.request(claim).count > 0).then(|| self.try_request(claim)) {
            Some(Try::Taken(proposal)) => Some(proposal),
            _ => None,
        }
    }

    #[inline(always)]
    fn request(&self, claim: Claim) -> &AskState {
        &self.apps[claim.app].attempt.asks[claim.ask]
    }

    #[inline(always)]
    fn try_request(&mut self, claim: Claim) -> Try {
        if claim.from.is_none()
            && self.release.tests_headroom_before_partition()
            && let Err(outcome) = self.admit(claim)
        {
            return outcome;
        }
        match claim.offer.node {
            Some(node) => self.try_node(claim, node, true),
            None => self.try_nodes(claim),
        }
    }

    /// Multi-node placement. Without a policy, Hadoop tries only the node that its table yields first.
    fn try_nodes(&mut self, claim: Claim) -> Try {
        let partition = claim.offer.partition;
        if !self.queues[self.apps[claim.app].queue].sorts_nodes {
            let nodes = &self.partitions[partition].nodes;
            let first = nodes.iter().copied().min_by_key(|&node| self.hash_order(node, nodes.len()));
            return first.map_or(Try::NextRequest, |node| self.try_node(claim, node, true));
        }
        if self.sorting_interval() == 0 {
            self.sort_nodes(partition);
        }
        let (count, mut outcome) = (self.partitions[partition].nodes.len(), Try::NextRequest);
        for at in 0..count {
            let (node, is_last) = (self.partitions[partition].nodes[at], at + 1 == count);
            if self.live.tuning.skips_reserved_nodes && self.nodes[node].reserved.is_some() && !is_last {
                continue;
            }
            let may_reserve = is_last || !self.release.reserves_last_node();
            outcome = self.try_node(claim, node, may_reserve);
            if matches!(outcome, Try::Taken(proposal) if may_reserve || !proposal.reserves) {
                break;
            }
        }
        outcome
    }

    #[inline(always)]
    fn refuse(&mut self, claim: Claim, refusal: Refusal, outcome: Try) -> Try {
        self.pass_over(claim.app, refusal);
        outcome
    }

    /// The tests that do not depend on the node.
    #[inline(always)]
    fn admit(&mut self, claim: Claim) -> Result<(), Try> {
        let (Claim { app, offer, room, .. }, request) = (claim, self.request(claim));
        if offer.is_loan && self.apps[app].attempt.am.is_none() {
            return Err(self.refuse(claim, Refusal::NotLent { missed: 0, needed: None }, Try::NextApp));
        }
        if request.partition != offer.serves() && !self.release.tests_headroom_before_partition() {
            return Err(Try::NextRequest);
        }
        if !self.live.tuning.keeps_looking
            && let Err(refusal) = self.may_reserve(app, request)
        {
            return Err(self.refuse(claim, refusal, Try::NextRequest));
        }
        if let Err(refusal) = self.fits_headroom(app, &request.size, offer, room.limit, room.headroom) {
            return Err(self.refuse(claim, refusal, Try::Blocked));
        }
        let missed = if self.lends && request.partition == 0 { request.missed_unlabelled + 1 } else { 0 };
        if missed > 0 {
            self.count(claim, missed, |request| &mut request.missed_unlabelled);
        }
        match offer.is_loan && missed < self.live_nodes {
            true => Err(self.refuse(claim, Refusal::NotLent { missed, needed: Some(self.live_nodes) }, Try::NextApp)),
            false => Ok(()),
        }
    }

    /// No wait is longer than one offer for each node, so a count stops there and a stalled cluster comes to rest.
    #[inline]
    fn count(&mut self, claim: Claim, offers: i64, counter: impl Fn(&mut AskState) -> &mut i64) {
        let offers = offers.min(self.nodes.len() as i64 + 1);
        if std::mem::replace(counter(&mut self.apps[claim.app].attempt.asks[claim.ask]), offers) != offers {
            self.changed_in(self.apps[claim.app].queue);
        }
    }

    #[inline(always)]
    fn try_node(&mut self, claim: Claim, node: usize, may_reserve: bool) -> Try {
        if claim.from.is_none() {
            if !self.release.tests_headroom_before_partition()
                && let Err(outcome) = self.admit(claim)
            {
                return outcome;
            }
            if self.request(claim).partition != claim.offer.serves() {
                return Try::NextRequest;
            }
        }
        let has_hosts = !self.request(claim).hosts.is_empty();
        self.seen.is_choosy |= has_hosts || self.apps[claim.app].attempt.has_blacklist;
        if self.is_blacklisted(claim.app, node) {
            return self.refuse(claim, Refusal::Blacklisted, Try::NextApp);
        }
        let missed = self.request(claim).missed + 1;
        let outcome = match self.place(claim, node, missed) {
            Ok(proposal) => Try::Taken(proposal),
            Err(refusal) => {
                self.refuse(claim, refusal, if self.request(claim).relaxes { Try::NextApp } else { Try::NextRequest })
            }
        };
        let taken = if let Try::Taken(proposal) = outcome { Some(proposal) } else { None };
        let new = taken.filter(|proposal| claim.from.is_none() && (may_reserve || !proposal.reserves));
        let resets = |proposal: Proposal| {
            proposal.locality == Locality::Node || proposal.locality == Locality::Rack && self.live.tuning.rack_resets
        };
        if has_hosts && (claim.from.is_some() || !matches!(outcome, Try::NextRequest)) {
            self.count(claim, if new.is_some_and(resets) { 0 } else { missed }, |request| &mut request.missed);
        }
        if self.lends && new.is_some() && claim.offer.partition == 0 {
            self.count(claim, 0, |request| &mut request.missed_unlabelled);
        }
        outcome
    }

    /// `missed` counts this offer too.
    #[inline(always)]
    fn place(&mut self, claim: Claim, node: usize, missed: i64) -> Result<Proposal, Refusal> {
        let request = self.request(claim);
        let locality = if request.hosts.contains(&node) {
            Locality::Node
        } else if !request.relaxes {
            return Err(Refusal::Locality { missed, needed: None });
        } else if request.racks.contains(&self.nodes[node].rack) && missed > self.rack_wait() {
            Locality::Rack
        } else if request.hosts.is_empty() || claim.from.is_some() || missed > self.anywhere_wait(request) {
            Locality::Anywhere
        } else {
            return Err(Refusal::Locality { missed, needed: Some(self.anywhere_wait(request) + 1) });
        };
        let outcome = self.fit(claim, node, locality);
        if let Err(Refusal::NoNodeFits { wanted, .. }) = &outcome {
            self.seen.lacked_room(wanted);
        }
        outcome
    }

    #[inline(always)]
    pub(super) fn fits_now(&self, size: &Resources, node: usize) -> bool {
        let free = &self.nodes[node].free;
        self.calculator.fits(size, free) || size.all(free, |wanted, free| wanted <= free || wanted == 0)
    }

    #[inline(always)]
    fn fit(&self, claim: Claim, number: usize, locality: Locality) -> Result<Proposal, Refusal> {
        let (Claim { app, ask, offer, room, from }, request) = (claim, self.request(claim));
        let (scale, node, size) = (self.scale(), &self.nodes[number], &request.size);
        let no_room =
            || Refusal::NoNodeFits { partition: offer.partition, free: node.free.clone(), wanted: size.clone() };
        if !scale.within(self.release.fits_nodes_by_resource(), size, &node.total) {
            return Err(no_room());
        }
        let kills = if self.fits_now(size, number) { Some(0) } else { self.kills_needed(claim, number) };
        let proposal = Proposal {
            app,
            ask,
            node: number,
            locality,
            reserves: kills.is_none(),
            from,
            gives_up: None,
            kills: kills.unwrap_or(0),
        };
        if from.is_some() {
            return Ok(proposal);
        }
        let over = scale.greatest(&size.minus(room.headroom), room.user_excess);
        let is_over = if self.release.unreserves_by_resource() {
            self.calculator.any(&over, |amount| amount > 0)
        } else {
            scale.is_some(&over)
        };
        let (keeps_looking, has_enough) = (self.live.tuning.keeps_looking, self.may_reserve(app, request).is_err());
        if proposal.reserves {
            return if has_enough || keeps_looking && is_over { Err(no_room()) } else { Ok(proposal) };
        }
        if !keeps_looking || !(has_enough || is_over) {
            return Ok(proposal);
        }
        let needed = if is_over { &over } else { size };
        let large_enough = request
            .reservations
            .iter()
            .copied()
            .filter(|&slot| self.calculator.fits(needed, &self.containers[slot].size));
        match large_enough.min_by_key(|&slot| self.hash_order(self.containers[slot].node, request.most_reservations).0)
        {
            Some(slot) => Ok(Proposal { gives_up: Some(slot), ..proposal }),
            None => {
                self.within_user_limit(app, offer, &self.nothing)?;
                let (queue, partition) = (self.apps[app].queue, offer.partition);
                let used = self.queues[queue].slots[partition].used.clone();
                Err(Refusal::QueueMaximum { queue, partition, limit: used.plus(room.headroom), used })
            }
        }
    }

    /// Under lazy preemption, a queue below its guarantee may take the room of containers that were given up.
    #[inline]
    fn kills_needed(&self, claim: Claim, node: usize) -> Option<usize> {
        // A node that is overfull by a whole container is left alone.
        if self.nodes[node].killable.is_zero()
            || self.calculator.how_many(&self.nodes[node].free, &self.request(claim).size) < 0
        {
            return None;
        }
        let slot = &self.queues[self.apps[claim.app].queue].slots[claim.offer.partition];
        let mut room = self.scale().more(&slot.guaranteed, &slot.used).then(|| self.nodes[node].free.clone())?;
        let fits_then = |slot: usize| {
            room.add(&self.containers[slot].size);
            self.calculator.fits(&self.request(claim).size, &room)
        };
        self.killable_on(node).into_iter().position(fits_then).map(|last| last + 1)
    }

    pub(in crate::engine) fn killable_on(&self, node: usize) -> Vec<usize> {
        let mut all = self.containers.by_age(&self.nodes[node].containers);
        all.retain(|&slot| self.containers[slot].is_killable);
        all
    }
}
