//! What each queue would ideally hold, and so how much is to be taken from it in this round.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::round::{Owed, Round, Sharing};
use super::temp_queue::{Basis, TempQueue, shares_once};
use crate::engine::effort::Step;
use crate::engine::ids::{PartitionId, QueueSerial};
use crate::hadoop::Profile;

use crate::engine::state::Scale;
use crate::hadoop::{Calculator, Resources};

/// Lower is more in need: a queue below its guarantee before one above, then by priority, then by its part of it.
type Need = (bool, Reverse<i32>, u32);

type Queues = SmallVec<[QueueSerial; 16]>;

impl Round<'_, '_> {
    /// Sets `to_take` for each leaf. One that is within `max_ignored_over_capacity` of its guarantee owes nothing, and
    /// another owes the `natural_termination_factor` of its excess: see `schedule/preemption-dead-zone` and
    /// `schedule/preemption-natural-termination-factor`. Where reservations count as wanted, it owes the whole excess.
    ///
    /// Hadoop: `PreemptableResourceCalculator.computeIdealAllocation`.
    pub(super) fn find_excess(&mut self, sharing: Sharing) {
        for partition in self.temp_queues.keys() {
            self.temp_queues[partition][QueueSerial::ROOT].ideal =
                self.temp_queues[partition][QueueSerial::ROOT].guaranteed.clone();
            self.share_below(QueueSerial::ROOT, partition, sharing);
        }
        let scale = self.engine.scale();
        let settings = &self.settings;
        let nothing = &self.engine.nothing;
        for temp_queues in &mut self.temp_queues {
            for &leaf in &self.leaves {
                let temp_queue = &mut temp_queues[leaf];
                temp_queue.to_take = if !temp_queue.may_owe {
                    nothing.clone()
                } else if !sharing.counts_reserved && scale.is_some(&temp_queue.excess) {
                    scale.calculator.times_up(&temp_queue.excess, settings.factor, &nothing.map(|_| 1))
                } else {
                    temp_queue.excess.clone()
                };
            }
        }
    }

    pub(super) fn owed(&self, leaf: QueueSerial) -> Owed {
        self.temp_queues
            .iter()
            .map(|temp_queues| Some(temp_queues[leaf].to_take.clone()).filter(|due| self.engine.scale().is_some(due)))
            .collect()
    }

    /// Shares that nothing would read are left as they are, and so are those that would come out the same.
    fn share_below(&mut self, parent: QueueSerial, partition: PartitionId, sharing: Sharing) {
        let temp_queue = &mut self.temp_queues[partition][parent];
        let children = &self.engine.queues[parent].children;
        let is_read = temp_queue.may_owe || self.settings.within_queues || self.engine.skips.is_off();
        if children.is_empty() || !is_read {
            return;
        }
        let total = temp_queue.ideal.clone();
        let basis = Some(Basis { total: total.clone(), allowance: self.allowance.clone(), sharing });
        if temp_queue.shared == basis && !self.engine.skips.is_off() {
            return;
        }
        temp_queue.shared = basis;
        let children = Queues::from_slice(children);
        self.engine.log.effort.add(Step::Visit, children.len());
        let scale = Scale { calculator: self.engine.calculator, total: &total };
        let [mut guaranteed, mut others] = [Queues::new(), Queues::new()];
        for &child in &children {
            let has_guarantee = scale.is_some(&self.temp_queues[partition][child].guaranteed);
            if has_guarantee { &mut guaranteed } else { &mut others }.push(child);
        }
        let mut left = total.clone();
        self.share_out(&guaranteed, partition, scale, &mut left, sharing, false);
        if scale.is_some(&left) && !others.is_empty() {
            self.share_out(&others, partition, scale, &mut left, sharing, true);
        } else if shares_once(self.settings) {
            for &child in &others {
                self.temp_queues[partition][child].ideal = self.engine.nothing.clone();
            }
        }
        let temp_queues = &mut self.temp_queues[partition];
        let engine = &*self.engine;
        let over = children
            .iter()
            .map(|&child| &temp_queues[child])
            .filter(|temp_queue| scale.more(&temp_queue.used, &temp_queue.ideal));
        let needed =
            over.fold(engine.nothing.clone(), |sum, temp_queue| sum.plus(&temp_queue.used.minus(&temp_queue.ideal)));
        let part = if scale.more(&needed, &self.allowance) {
            scale.calculator.divide(engine.profile, &total, &self.allowance, &needed)
        } else {
            1.0
        };
        for &child in &children {
            let temp_queue = &mut temp_queues[child];
            let held = temp_queue.used.minus(&engine.queues[child].accounts[partition].killable);
            let kept = scale.greatest(
                &scale.least(&temp_queue.used.plus(&temp_queue.pending.all), &temp_queue.guaranteed),
                &temp_queue.ideal,
            );
            temp_queue.excess =
                if scale.more(&held, &kept) { held.minus(&kept).times(part) } else { engine.nothing.clone() };
        }
        for &child in &children {
            if !self.engine.queues[child].is_leaf {
                self.share_below(child, partition, sharing);
            }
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
        have_no_guarantee: bool,
    ) {
        let engine = &*self.engine;
        let mut slices_cut = 0;
        let temp_queues = &mut self.temp_queues[partition];
        let underserved = &mut self.underserved[partition];
        let need = |queue: QueueSerial, temp_queue: &TempQueue| -> Reverse<(Need, QueueSerial)> {
            let part = if have_no_guarantee {
                f32::MAX
            } else {
                scale.calculator.divide(engine.profile, scale.total, &temp_queue.ideal, &temp_queue.guaranteed)
            };
            Reverse(((part >= 1.0, Reverse(engine.queues[queue].priority.unwrap_or(0)), part.abs().to_bits()), queue))
        };
        let mut note = |queue: QueueSerial, temp_queue: &mut TempQueue| {
            if !std::mem::replace(&mut temp_queue.is_underserved, true) {
                underserved.push(queue);
            }
        };
        let mut hungry = BinaryHeap::with_capacity(queues.len());
        let mut weight = engine.nothing.clone();
        for &queue in queues {
            let temp_queue = &mut temp_queues[queue];
            temp_queue.ideal = temp_queue.kept_at_first(engine.profile, scale);
            left.subtract(&temp_queue.ideal);
            if scale.more(&temp_queue.used.plus(&temp_queue.pending.all), &temp_queue.ideal) {
                hungry.push(need(queue, temp_queue));
                weight.add(&temp_queue.guaranteed);
            }
        }
        let lacks_some = engine.profile.shares_unguaranteed_resources()
            && queues.iter().any(|&queue| temp_queues[queue].guaranteed.iter().any(|&amount| amount == 0));
        // In each turn, all the queues that are equally most in need get a slice. One that takes none is done.
        let mut turn = Vec::with_capacity(hungry.len());
        let by_resource = engine.profile.preempts_by_resource();
        while let Some(&Reverse((least, _))) = hungry.peek().filter(|_| scale.is_some(left)) {
            let mut slices = Slices::new(&weight, hungry.len(), have_no_guarantee);
            if lacks_some {
                slices.mind_lacks(hungry.iter().map(|&Reverse((_, queue))| &temp_queues[queue]));
            }
            while let Some(&Reverse((own, queue))) = hungry.peek() {
                note(queue, &mut temp_queues[queue]);
                if own != least {
                    break;
                }
                hungry.pop();
                turn.push(queue);
                weight.subtract(&temp_queues[queue].guaranteed);
            }
            let pool = left.clone();
            slices_cut += turn.len();
            for &queue in &turn {
                if by_resource && !scale.calculator.any(left, |amount| amount > 0) {
                    break;
                }
                let temp_queue = &mut temp_queues[queue];
                let slice = if have_no_guarantee || engine.profile.slices_by_resource() {
                    slices.of(temp_queue, &pool, scale.calculator)
                } else {
                    let part =
                        scale.calculator.divide(engine.profile, scale.total, &temp_queue.guaranteed, &slices.weight);
                    scale.calculator.times_up(&pool, part, &pool.map(|_| 1))
                };
                let slice = if by_resource { slice.zip(left, i64::min) } else { slice };
                let accepted =
                    temp_queue.accept(by_resource, &slice, scale, sharing, engine.queues[queue].children.is_empty());
                if scale.is_some(&accepted) {
                    hungry.push(need(queue, temp_queue));
                    weight.add(&temp_queue.guaranteed);
                }
                left.subtract(&accepted);
                if by_resource {
                    *left = left.positive();
                }
            }
            turn.clear();
        }
        while let Some(Reverse((_, queue))) = hungry.pop() {
            note(queue, &mut temp_queues[queue]);
        }
        self.engine.log.effort.add(Step::Slice, slices_cut);
    }
}

/// How what is left is cut among the queues that want more, for each resource.
struct Slices {
    /// The sum of their guarantees.
    weight: Resources,
    count: usize,
    have_no_guarantee: bool,
    /// By resource. Empty where each is cut by guarantee, or each evenly.
    cuts: Vec<Cut>,
}

#[derive(Clone, Copy)]
enum Cut {
    Even,
    ByGuarantee,
    ByCapacity(f32),
}

impl Slices {
    #[inline(always)]
    fn new(weight: &Resources, count: usize, have_no_guarantee: bool) -> Self {
        Self { weight: weight.clone(), count, have_no_guarantee, cuts: Vec::new() }
    }

    /// A queue is guaranteed none of some resource, and the release minds.
    fn mind_lacks<'a>(&mut self, temp_queues: impl Iterator<Item = &'a TempQueue> + Clone) {
        let cut = |resource: usize| {
            let lacks = |temp_queue: &TempQueue| temp_queue.guaranteed[resource] == 0 && temp_queue.share != 0.0;
            if self.weight[resource] == 0 {
                Cut::Even
            } else if temp_queues.clone().any(lacks) {
                Cut::ByCapacity(temp_queues.clone().map(|temp_queue| temp_queue.share).sum())
            } else {
                Cut::ByGuarantee
            }
        };
        self.cuts = (0..self.weight.kinds()).map(cut).collect();
    }

    #[inline(always)]
    fn of(&self, temp_queue: &TempQueue, pool: &Resources, calculator: Calculator) -> Resources {
        let mut slice = pool.clone();
        for resource in 0..calculator.counted(pool) {
            let amount = &mut slice[resource];
            let cut = self.cuts.get(resource).copied().unwrap_or(Cut::ByGuarantee);
            let part = match (if self.have_no_guarantee { Cut::Even } else { cut }, self.weight[resource]) {
                (Cut::Even, _) => 1.0 / self.count as f32,
                (Cut::ByGuarantee, 0) => 0.0,
                (Cut::ByGuarantee, all) => temp_queue.guaranteed[resource] as f32 / all as f32,
                (Cut::ByCapacity(all), _) => temp_queue.share / all,
            };
            let exact = *amount as f64 * f64::from(part);
            *amount = if calculator == Calculator::MemoryOnly { exact + 0.5 } else { exact.ceil() } as i64;
        }
        calculator.each(&slice, &slice, |amount, _| amount)
    }
}

impl TempQueue {
    /// What it keeps before anything is shared out: its use up to its guarantee, and what may not be taken above that.
    fn kept_at_first(&self, profile: Profile, scale: Scale) -> Resources {
        if scale.more(&self.used, &self.guaranteed) {
            let most = if profile.keeps_only_used_guarantee() { &self.used } else { &self.guaranteed };
            self.guaranteed.zip(most, i64::min).plus(&self.untouchable)
        } else {
            self.used.clone()
        }
    }

    /// Takes as much of a slice as the queue wants and may have.
    ///
    /// Hadoop: `TempQueuePerPartition.offer`.
    fn accept(
        &mut self,
        by_resource: bool,
        slice: &Resources,
        scale: Scale,
        sharing: Sharing,
        is_leaf: bool,
    ) -> Resources {
        let pending = if sharing.counts_reserved { &self.pending.all } else { &self.pending.unreserved };
        let wanted = self.used.plus(pending).minus(&self.ideal);
        let room = self.maximum.minus(&self.ideal).positive();
        let offered = scale.least(slice, &wanted);
        let mut accepted = if by_resource { room.zip(&offered, i64::min) } else { scale.least(&room, &offered) };
        if is_leaf && !sharing.evens_out {
            let due = scale.greatest(&self.used, &self.guaranteed).minus(&self.ideal);
            accepted = scale.least(&accepted, &scale.greatest(&due, &due.scaled(0)));
        }
        if by_resource {
            accepted = accepted.positive().zip(slice, i64::min);
        }
        self.ideal.add(&accepted);
        accepted
    }
}
