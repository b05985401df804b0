//! What each queue would ideally hold, and so how much is to be taken from it in this round.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Owed, Round};
use crate::engine::Engine;
use crate::engine::ids::{PartitionId, QueueSerial, Table};
use crate::engine::state::Scale;
use crate::hadoop::{Calculator, Resources};

/// A queue in one partition, as it was when the round began.
#[derive(Clone)]
pub struct Claim {
    pub used: Resources,
    pub guaranteed: Resources,
    maximum: Resources,
    share: f32,
    /// What its users' limits would let it take, without and with what is reserved for that.
    pending: [Resources; 2],
    pub is_exempt: bool,
    /// Its use above the guarantee: what may not be taken, and what may.
    untouchable: Resources,
    preemptable: Resources,
    ideal: Resources,
    excess: Resources,
    pub to_take: Resources,
    is_underserved: bool,
}

impl Engine<'_> {
    /// Hadoop: `ProportionalCapacityPreemptionPolicy.cloneQueues`.
    pub(super) fn claims(&mut self, partition: PartitionId) -> Table<QueueSerial, Claim> {
        let none = || self.nothing.clone();
        let empty = Claim {
            used: none(),
            guaranteed: none(),
            maximum: none(),
            share: 0.0,
            pending: [none(), none()],
            is_exempt: true,
            untouchable: none(),
            preemptable: none(),
            ideal: none(),
            excess: none(),
            to_take: none(),
            is_underserved: false,
        };
        let mut claims = vec![empty; self.queues.len()].into();
        if self.partitions[partition].is_declared {
            self.fill_claim(QueueSerial::ROOT, partition, &mut claims);
        }
        claims
    }

    fn fill_claim(&mut self, number: QueueSerial, partition: PartitionId, claims: &mut Table<QueueSerial, Claim>) {
        let mut pending = self.pending_within_limits(number, partition);
        let mut of_children = self.nothing.clone();
        for at in 0..self.queues[number].children.len() {
            let child = self.queues[number].children[at];
            self.fill_claim(child, partition, claims);
            for (sum, own) in pending.iter_mut().zip(&claims[child].pending) {
                sum.add(own);
            }
            of_children.add(&claims[child].preemptable);
        }
        let state = &self.queues[number];
        let place = &self.partitions[partition];
        let claim = &mut claims[number];
        let Some(queue) = state.id.map(|id| &self.config()[id]) else { return };
        let part = self.sizing.part(queue, &place.name);
        let scale = self.scale_in(partition);
        let size = |kept: &Resources, share: f32| {
            if self.release.keeps_effective_resources() && !kept.is_zero() {
                kept.clone()
            } else {
                place.total.times(share)
            }
        };
        claim.guaranteed = size(&part.guaranteed.clone(), part.absolute_capacity);
        claim.maximum = size(&part.maximum.clone(), if place.is_lent { 1.0 } else { part.absolute_maximum });
        claim.used = state.accounts[partition].used.clone();
        claim.share = part.absolute_capacity;
        claim.pending = pending;
        claim.is_exempt = self.config().preemption_disabled(queue);
        let extra = scale.greatest(&claim.used.minus(&claim.guaranteed), &self.nothing);
        if !state.children.is_empty() {
            claim.preemptable = scale.least(&of_children, &extra);
            if scale.more(&extra, &of_children) {
                claim.untouchable = extra.minus(&of_children);
            }
        } else if claim.is_exempt {
            claim.untouchable = extra;
        } else {
            claim.preemptable = extra;
        }
    }

    /// Hadoop: `AbstractLeafQueue.getTotalPendingResourcesConsideringUserLimit`.
    fn pending_within_limits(&mut self, leaf: QueueSerial, partition: PartitionId) -> [Resources; 2] {
        let mut sums = [self.nothing.clone(), self.nothing.clone()];
        if self.queues[leaf].active.is_empty() {
            return sums;
        }
        self.queues[leaf].users.settle(partition, false);
        let queue = &self.queues[leaf];
        let mut by_user = std::collections::BTreeMap::new();
        for app in queue.active.iter().map(|&(_, app)| &self.apps[app]).filter(|app| app.attempt.wants(partition)) {
            let pending = app.attempt.pending(partition, &self.nothing);
            let own = by_user.entry(app.member).or_insert_with(|| [self.nothing.clone(), self.nothing.clone()]);
            own[0].add(&pending.minus(app.attempt.reserved(partition, &self.nothing)).positive());
            own[1].add(&pending);
        }
        for (member, own) in by_user {
            let headroom = queue
                .users
                .limit(member, partition, false)
                .minus(&queue.users.members[member].parts[partition].used)
                .positive();
            for (sum, own) in sums.iter_mut().zip(own) {
                sum.add(&own.zip(&headroom, i64::min));
            }
        }
        sums
    }
}

/// How one pass shares out.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// What is reserved still counts as wanted.
    pub counts_reserved: bool,
    /// A leaf's ideal may pass both its guarantee and its use.
    pub evens_out: bool,
}

/// Lower is more in need: a queue below its guarantee before one above, then by priority, then by its part of it.
type Need = (bool, Reverse<i32>, u32);

impl Round<'_, '_> {
    /// Sets `to_take` for each leaf.
    ///
    /// Hadoop: `PreemptableResourceCalculator.computeIdealAllocation`.
    pub(super) fn find_excess(&mut self, sharing: Sharing) {
        for partition in self.claims.keys() {
            self.claims[partition][QueueSerial::ROOT].ideal =
                self.claims[partition][QueueSerial::ROOT].guaranteed.clone();
            self.share_below(QueueSerial::ROOT, partition, sharing);
        }
        let scale = self.engine.scale();
        let settings = &self.settings;
        let nothing = &self.engine.nothing;
        for claims in &mut self.claims {
            for &leaf in &self.leaves {
                let claim = &mut claims[leaf];
                claim.to_take =
                    if claim.is_exempt || !scale.more(&claim.used, &claim.guaranteed.times(1.0 + settings.dead_zone)) {
                        nothing.clone()
                    } else if !sharing.counts_reserved && scale.is_some(&claim.excess) {
                        scale.calculator.times_up(&claim.excess, settings.factor, &nothing.map(|_| 1))
                    } else {
                        claim.excess.clone()
                    };
            }
        }
    }

    pub(super) fn owed(&self, leaf: QueueSerial) -> Owed {
        self.claims
            .iter()
            .map(|claims| Some(claims[leaf].to_take.clone()).filter(|due| self.engine.scale().is_some(due)))
            .collect()
    }

    fn share_below(&mut self, parent: QueueSerial, partition: PartitionId, sharing: Sharing) {
        let children = self.engine.queues[parent].children.clone();
        let total = self.claims[partition][parent].ideal.clone();
        if children.is_empty() {
            return;
        }
        let scale = Scale { calculator: self.engine.calculator, total: &total };
        let (guaranteed, others): (Vec<QueueSerial>, Vec<QueueSerial>) =
            children.iter().partition(|&&child| scale.is_some(&self.claims[partition][child].guaranteed));
        let mut left = total.clone();
        self.share_out(&guaranteed, partition, scale, &mut left, sharing, false);
        if scale.is_some(&left) {
            self.share_out(&others, partition, scale, &mut left, sharing, true);
        }
        let claims = &mut self.claims[partition];
        let engine = &*self.engine;
        let over = children.iter().map(|&child| &claims[child]).filter(|claim| scale.more(&claim.used, &claim.ideal));
        let needed = over.fold(engine.nothing.clone(), |sum, claim| sum.plus(&claim.used.minus(&claim.ideal)));
        let part = if scale.more(&needed, &self.allowance) {
            scale.calculator.divide(engine.release, &total, &self.allowance, &needed)
        } else {
            1.0
        };
        for &child in &children {
            let claim = &mut claims[child];
            let held = claim.used.minus(&engine.queues[child].accounts[partition].killable);
            let kept =
                scale.greatest(&scale.least(&claim.used.plus(&claim.pending[1]), &claim.guaranteed), &claim.ideal);
            claim.excess =
                if scale.more(&held, &kept) { held.minus(&kept).times(part) } else { engine.nothing.clone() };
        }
        for child in children {
            self.share_below(child, partition, sharing);
        }
    }

    /// Each keeps what it uses of its guarantee. The rest goes, a slice at a time, to those most in need.
    ///
    /// Hadoop: `AbstractPreemptableResourceCalculator.computeFixpointAllocation`.
    fn share_out(
        &mut self,
        queues: &[QueueSerial],
        partition: PartitionId,
        scale: Scale,
        left: &mut Resources,
        sharing: Sharing,
        evenly: bool,
    ) {
        let engine = &*self.engine;
        let claims = &mut self.claims[partition];
        let underserved = &mut self.underserved[partition];
        let need = |queue: QueueSerial, claim: &Claim| -> Reverse<(Need, QueueSerial)> {
            let part = if evenly {
                f32::MAX
            } else {
                scale.calculator.divide(engine.release, scale.total, &claim.ideal, &claim.guaranteed)
            };
            Reverse(((part >= 1.0, Reverse(engine.queues[queue].priority.unwrap_or(0)), part.abs().to_bits()), queue))
        };
        let mut note = |queue: QueueSerial, claim: &mut Claim| {
            if !std::mem::replace(&mut claim.is_underserved, true) {
                underserved.push(queue);
            }
        };
        let mut hungry = BinaryHeap::new();
        let mut weight = engine.nothing.clone();
        for &queue in queues {
            let claim = &mut claims[queue];
            claim.ideal = if scale.more(&claim.used, &claim.guaranteed) {
                claim.guaranteed.zip(&claim.used, i64::min).plus(&claim.untouchable)
            } else {
                claim.used.clone()
            };
            left.subtract(&claim.ideal);
            if scale.more(&claim.used.plus(&claim.pending[1]), &claim.ideal) {
                hungry.push(need(queue, claim));
                weight.add(&claim.guaranteed);
            }
        }
        let lacks_some = engine.release.shares_unguaranteed_resources()
            && queues.iter().any(|&queue| claims[queue].guaranteed.iter().any(|&amount| amount == 0));
        let mut turn = Vec::new();
        while let Some(&Reverse((least, _))) = hungry.peek().filter(|_| scale.is_some(left)) {
            let all: Vec<QueueSerial> =
                hungry.iter().filter(|_| lacks_some).map(|&Reverse((_, queue))| queue).collect();
            let slices =
                Slices::new(all.iter().map(|&queue| &claims[queue]), &weight, hungry.len(), evenly, lacks_some);
            while let Some(&Reverse((own, queue))) = hungry.peek() {
                note(queue, &mut claims[queue]);
                if own != least {
                    break;
                }
                turn.extend(hungry.pop().map(|_| queue));
                weight.subtract(&claims[queue].guaranteed);
            }
            let pool = left.clone();
            for queue in turn.drain(..) {
                if !scale.calculator.any(left, |amount| amount > 0) {
                    break;
                }
                let claim = &mut claims[queue];
                let slice = slices.of(claim, &pool, scale.calculator).zip(left, i64::min);
                let accepted = claim.accept(&slice, scale, sharing, engine.queues[queue].children.is_empty());
                if scale.is_some(&accepted) {
                    hungry.push(need(queue, claim));
                    weight.add(&claim.guaranteed);
                }
                *left = left.minus(&accepted).positive();
            }
        }
        while let Some(Reverse((_, queue))) = hungry.pop() {
            note(queue, &mut claims[queue]);
        }
    }
}

/// How what is left is cut among the queues that want more, for each resource.
struct Slices(smallvec::SmallVec<[Cut; 4]>);

enum Cut {
    Even(f32),
    ByGuarantee(i64),
    ByCapacity(f32),
}

impl Slices {
    /// `claims` are needed only if `lacks_some`: a queue is guaranteed none of some resource, and the release minds.
    fn new<'a>(
        claims: impl Iterator<Item = &'a Claim> + Clone,
        weight: &Resources,
        count: usize,
        evenly: bool,
        lacks_some: bool,
    ) -> Self {
        let cut = |resource: usize| {
            let lacks = |claim: &Claim| claim.guaranteed[resource] == 0 && claim.share != 0.0;
            if evenly || lacks_some && weight[resource] == 0 {
                Cut::Even(1.0 / count as f32)
            } else if claims.clone().any(lacks) {
                Cut::ByCapacity(claims.clone().map(|claim| claim.share).sum())
            } else {
                Cut::ByGuarantee(weight[resource])
            }
        };
        Self((0..weight.kinds()).map(cut).collect())
    }

    fn of(&self, claim: &Claim, pool: &Resources, calculator: Calculator) -> Resources {
        let mut slice = pool.clone();
        for resource in 0..pool.kinds() {
            let amount = &mut slice[resource];
            let part = match self.0[resource] {
                Cut::Even(part) => part,
                Cut::ByGuarantee(0) => 0.0,
                Cut::ByGuarantee(all) => claim.guaranteed[resource] as f32 / all as f32,
                Cut::ByCapacity(all) => claim.share / all,
            };
            let exact = *amount as f64 * f64::from(part);
            *amount = if calculator == Calculator::MemoryOnly { exact + 0.5 } else { exact.ceil() } as i64;
        }
        calculator.each(&slice, &slice, |amount, _| amount)
    }
}

impl Claim {
    /// Takes as much of a slice as the queue wants and may have.
    ///
    /// Hadoop: `TempQueuePerPartition.offer`.
    fn accept(&mut self, slice: &Resources, scale: Scale, sharing: Sharing, is_leaf: bool) -> Resources {
        let wanted = self.used.plus(&self.pending[usize::from(sharing.counts_reserved)]).minus(&self.ideal);
        let mut accepted = self.maximum.minus(&self.ideal).positive().zip(&scale.least(slice, &wanted), i64::min);
        if is_leaf && !sharing.evens_out {
            let due = scale.greatest(&self.used, &self.guaranteed).minus(&self.ideal);
            accepted = scale.least(&accepted, &scale.greatest(&due, &due.scaled(0)));
        }
        let accepted = accepted.positive().zip(slice, i64::min);
        self.ideal.add(&accepted);
        accepted
    }
}
