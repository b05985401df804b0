//! The tests that a request must pass. They change nothing, and each refusal has the numbers that it rests on.

use super::Offer;
use crate::engine::ids::{NodeId, PartitionId, QueueSerial};
use crate::engine::state::{App, AskState, Users};
use crate::engine::{Engine, Refusal};
use crate::hadoop::Resources;

impl Engine<'_> {
    /// Whether an application may give up a reservation for room on another node.
    #[inline(always)]
    pub(in crate::engine) fn keeps_looking(&self, partition: PartitionId) -> bool {
        self.live.tuning.keeps_looking && (partition == PartitionId::DEFAULT || self.profile.keeps_looking_in_labels())
    }

    /// What a parent that was handed `limit` has not used yet.
    #[inline(always)]
    pub(in crate::engine) fn left_to_children(
        &self,
        parent: QueueSerial,
        partition: PartitionId,
        limit: &Resources,
    ) -> Resources {
        let account = &self.queues[parent].accounts[partition];
        self.resource_limits.shared(limit, &account.maximum).minus(&account.used).plus(&account.killable)
    }

    /// What a child is handed while its parent has `free` left.
    #[inline(always)]
    pub(in crate::engine) fn limit_of_child(
        &self,
        child: QueueSerial,
        partition: PartitionId,
        free: &Resources,
    ) -> Resources {
        let account = &self.queues[child].accounts[partition];
        self.resource_limits.of_child(free, &account.used, &account.whole_maximum)
    }

    #[inline(always)]
    fn bound(&self, queue: QueueSerial, offer: Offer, limit: &Resources) -> Resources {
        if offer.is_loan {
            self.partitions[offer.partition].total.clone()
        } else {
            self.scale().least(&self.queues[queue].accounts[offer.partition].maximum, limit)
        }
    }

    #[inline(always)]
    fn at_maximum(&self, queue: QueueSerial, offer: Offer, limit: Resources) -> Refusal {
        let partition = offer.partition;
        let used = self.queues[queue].accounts[offer.partition].used.clone();
        Refusal::QueueMaximum { queue, partition, limit, used }
    }

    /// What a queue that was handed `limit` may still take. At its limit it goes on if giving up `reserved` would
    /// bring it below.
    ///
    /// Hadoop: `AbstractCSQueue.canAssignToThisQueue`.
    #[inline(always)]
    pub(in crate::engine) fn headroom(
        &self,
        queue: QueueSerial,
        offer: Offer,
        limit: &Resources,
        reserved: &Resources,
    ) -> Result<Resources, Refusal> {
        let scale = self.scale();
        let state = &self.queues[queue];
        let bound = self.bound(queue, offer, limit);
        let account = &state.accounts[offer.partition];
        let used = account.used.minus(if state.is_leaf { &self.nothing } else { &account.killable });
        let could_swap = || {
            self.keeps_looking(offer.partition) && scale.is_some(reserved) && scale.more(&bound, &used.minus(reserved))
        };
        if scale.more(&bound, &used) || could_swap() {
            Ok(bound.minus(&used))
        } else {
            Err(self.at_maximum(queue, offer, bound))
        }
    }

    /// Whether a container fits in its leaf's headroom, with the application's reservations counted as free: see
    /// `schedule/reservation-swapped-at-queue-maximum`.
    ///
    /// Hadoop: `RegularContainerAllocator.checkHeadroom`.
    #[inline(always)]
    pub(in crate::engine) fn fits_headroom(
        &self,
        app: &App,
        size: &Resources,
        offer: Offer,
        limit: &Resources,
        headroom: &Resources,
    ) -> Result<(), Refusal> {
        let leaf = app.queue;
        let attempt = &app.attempt;
        let reserved = if self.keeps_looking(offer.partition) {
            attempt.reserved(offer.partition, &self.nothing)
        } else {
            &self.nothing
        };
        if self.scale().within(self.profile.fits_headroom_by_resource(), size, &headroom.plus(reserved)) {
            Ok(())
        } else {
            Err(self.at_maximum(leaf, offer, self.bound(leaf, offer, limit)))
        }
    }

    /// Whether `more` keeps a leaf and its ancestors within their maximums in every resource.
    #[inline(always)]
    pub(in crate::engine) fn fits_maximums(
        &self,
        leaf: QueueSerial,
        offer: Offer,
        more: &Resources,
    ) -> Result<(), Refusal> {
        for queue in self.lineage(leaf) {
            let account = &self.queues[queue].accounts[offer.partition];
            let maximum = if offer.is_loan { &self.partitions[offer.partition].total } else { &account.maximum };
            if !self.calculator.fits(&account.used.plus(more), maximum) {
                return Err(self.at_maximum(queue, offer, maximum.clone()));
            }
        }
        Ok(())
    }

    /// Whether the user is within the limit with `less` given up. The new container does not count.
    /// See `schedule/user-limit-overshoots-by-one-container`.
    ///
    /// This repeats the test of [`Self::user_excess`] at a commit, and for `explain`.
    #[inline(always)]
    pub(in crate::engine) fn within_user_limit(
        &self,
        app: &App,
        offer: Offer,
        less: &Resources,
    ) -> Result<(), Refusal> {
        let users = &self.queues[app.queue].users;
        let member = app.member;
        let partition = offer.partition;
        let limit = users.limit(member, partition, offer.is_loan);
        let used = &users.members[member].parts[partition].used;
        if self.scale().more(&used.minus(less), &limit) {
            Err(Refusal::UserLimit { partition, limit, used: used.clone() })
        } else {
            Ok(())
        }
    }

    /// The test of the user limit in an offer. A user who is at the limit or under it passes.
    /// It gives how far the user is over the limit, where giving up a reservation could make up for that.
    ///
    /// Hadoop: `AbstractLeafQueue.canAssignToUser`.
    #[inline(always)]
    pub(super) fn user_excess(&self, users: &Users, app: &App, offer: Offer) -> Result<Resources, Refusal> {
        let scale = self.scale();
        let partition = offer.partition;
        let member = &users.members[app.member];
        let limit = users.limit(app.member, partition, offer.is_loan);
        let used = &member.parts[partition].used;
        // Hadoop looks at the default partition here, whichever is offered.
        let unreserved =
            || member.parts[PartitionId::DEFAULT].used.minus(app.attempt.reserved(PartitionId::DEFAULT, &self.nothing));
        if !scale.more(used, &limit) {
            Ok(self.nothing.clone())
        } else if self.keeps_looking(offer.partition) && !scale.more(&unreserved(), &limit) {
            Ok(used.minus(&limit))
        } else {
            Err(Refusal::UserLimit { partition, limit, used: used.clone() })
        }
    }

    /// A request may hold one reservation for each container that it wants, and more the longer those wait.
    ///
    /// Hadoop: `RegularContainerAllocator.shouldAllocOrReserveNewContainer`.
    #[inline(always)]
    pub(in crate::engine) fn may_reserve(&self, app: &App, ask: &AskState) -> Result<(), Refusal> {
        if self.has_earned_reservation(app, ask, ask.starved) {
            Ok(())
        } else {
            Err(Refusal::EnoughReserved { reservations: ask.reservations.len() })
        }
    }

    /// The same once its reservations have waited through `starved` heartbeats.
    #[inline(always)]
    pub(in crate::engine) fn has_earned_reservation(&self, app: &App, ask: &AskState, starved: u32) -> bool {
        let reservations = ask.reservations.len();
        let wanted = ask.count as usize;
        wanted > reservations
            || reservations > 0 && self.earned_reservations(app, ask, starved) > (reservations - wanted) as i64
    }

    #[inline(never)]
    fn earned_reservations(&self, app: &App, ask: &AskState, starved: u32) -> i64 {
        let largest = &self.queues[app.queue].largest_container;
        let part = |amounts: &Resources| self.calculator.ratio(self.profile, amounts, largest);
        let bulk = crate::hadoop::java::min(part(&ask.size), part(&largest.minus(&self.smallest)));
        (starved as f32 / ask.reservations.len() as f32 * (1.0 - bulk)) as i64
    }

    /// How many offers a request with preferred nodes lets pass before it takes one on their racks.
    pub(super) fn rack_wait(&self) -> i64 {
        self.live.tuning.node_delay.min(self.roster.live)
    }

    /// The same before it takes any node. By default a request for few containers hardly waits.
    /// See `schedule/small-request-leaves-the-rack-early`.
    pub(in crate::engine) fn anywhere_wait(&self, ask: &AskState) -> i64 {
        let tuning = &self.live.tuning;
        let nodes = self.roster.live;
        if tuning.rack_delay > -1 {
            return (tuning.node_delay + tuning.rack_delay).min(nodes);
        }
        let spread = ((ask.hosts.len() + ask.racks.len()) as f32 / nodes as f32).min(1.0);
        (ask.count as f32 * spread).min(nodes as f32) as i64
    }

    #[inline(always)]
    pub(in crate::engine) fn is_blacklisted(&self, app: &App, node: NodeId) -> bool {
        app.attempt.has_blacklist && self.nodes[node].is_among(&app.submission.blacklist)
    }
}
