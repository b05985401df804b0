//! Levers that `explain` does not have. They would not move an application that waits now, but over a whole workload they
//! change who is in whose way.

use super::chain::{Lever, Rank, Rung};
use crate::diagnostic::words::decimal;
use crate::engine::{EngineView, PartitionId};
use crate::hadoop::{Key, MEMORY, OrderingPolicy, Partition, keys};
use crate::queues::Queue;

fn rung(key: String, value: impl ToString, costs: String) -> Rung {
    Rung { values: vec![(key, value.to_string())], costs, shifts: Vec::new() }
}

/// One queue in one partition.
#[derive(Clone, Copy)]
pub struct Dials<'a> {
    pub engine: EngineView<'a>,
    pub queue: &'a Queue,
    pub partition: PartitionId,
}

impl Dials<'_> {
    fn label(&self) -> &Partition {
        self.engine.partition(self.partition).name
    }

    /// Those of `values` that are below `now`, in their order.
    fn lower(
        self,
        rank: Rank,
        (key, label): (&Key, &Partition),
        now: f32,
        values: impl IntoIterator<Item = f64>,
        costs: impl Fn(f64) -> String,
    ) -> Option<Lever> {
        let name = self.engine.config().key_to_change(self.queue, key, label);
        let below = values.into_iter().filter(|&value| value < f64::from(now) - 1e-6);
        Lever::new(rank, below.map(|value| rung(name.clone(), decimal(value, 2), costs(value))))
    }

    /// At most down to its guarantee.
    pub fn lower_maximum(self) -> Option<Lever> {
        let account = |queue: &Queue| self.engine.account(self.engine.serial(queue.id), self.partition);
        let own = account(self.queue);
        let of_parent = account(self.engine.config().parent(self.queue)?);
        let share = self.queue.share(self.label())?;
        let least = own.guaranteed[MEMORY] as f64 / of_parent.guaranteed[MEMORY].max(1) as f64 * 100.0;
        let now = own.maximum[MEMORY] as f32 / of_parent.maximum[MEMORY].max(1) as f32 * 100.0;
        let percents = (1..20).rev().map(|step| f64::from(step) * 5.0).filter(|&percent| percent >= least - 0.01);
        let costs = |_| format!("{} cannot use the rest even while it is idle", self.queue.path);
        let mut lever =
            self.lower(Rank::Restriction, (&keys::MAXIMUM_CAPACITY, self.label()), now - 0.1, percents, costs)?;
        if self.queue.is_absolute || share.maximum.in_brackets {
            for (_, value) in lever.rungs.iter_mut().flat_map(|rung| &mut rung.values) {
                let mut size = of_parent.maximum.times(value.parse::<f64>().ok()? / 100.0);
                size[MEMORY] -= size[MEMORY] % 1024;
                *value = self.engine.config().cluster.types.bracketed(&size.zip(own.guaranteed, i64::max));
            }
        }
        Some(lever)
    }

    pub fn lower_user_factor(self) -> Option<Lever> {
        let now = Some(self.queue.leaf.as_ref()?.user_factor.value).filter(|&now| now >= 0.0).unwrap_or(f32::MAX);
        let costs = |factor| format!("one user of {} may hold only {factor} times its guarantee", self.queue.path);
        self.lower(
            Rank::Restriction,
            (&keys::USER_FACTOR, Partition::DEFAULT),
            now,
            [4.0, 3.0, 2.0, 1.5, 1.0, 0.5],
            costs,
        )
    }

    pub fn lower_user_percent(self) -> Option<Lever> {
        let now = self.queue.leaf.as_ref()?.user_percent.value;
        let costs = |percent| format!("while others ask, one user may be held to {percent}% of {}", self.queue.path);
        self.lower(Rank::Sharing, (&keys::USER_PERCENT, Partition::DEFAULT), now, [50.0, 34.0, 25.0, 20.0, 10.0], costs)
    }

    pub fn lower_am_share(self) -> Option<Lever> {
        let now = self.queue.share(self.label())?.am_percent.value;
        let costs = |_| format!("fewer applications of {} run at once", self.queue.path);
        self.lower(Rank::Restriction, (&keys::AM_PERCENT, self.label()), now, [0.5, 0.4, 0.3, 0.2, 0.1], costs)
    }

    /// Fair ordering lets small applications past a large one, and FIFO finishes equal ones sooner.
    pub fn other_ordering(self) -> Option<Lever> {
        let config = self.engine.config();
        let path = &self.queue.path;
        let (value, costs) = match self.queue.ordering.value {
            _ if !config.profile.has_key(&keys::ORDERING_POLICY) => return None,
            OrderingPolicy::Fair => ("fifo", format!("a large application of {path} holds up those behind it")),
            OrderingPolicy::Fifo => (
                "fair",
                format!("the oldest application of {path} no longer comes first, and priorities no longer count"),
            ),
            _ => return None,
        };
        let key = config.key_to_change(self.queue, &keys::ORDERING_POLICY, Partition::DEFAULT);
        Lever::new(Rank::Sharing, [rung(key, value, costs)])
    }

    /// For a queue that loses containers, and should not.
    pub fn against_preemption(self) -> Vec<Lever> {
        let path = &self.queue.path;
        let is_within = self.engine.live().tuning.preemption.as_ref().is_some_and(|it| it.within_queues);
        let on = |key| self.engine.config().key_to_change(self.queue, key, Partition::DEFAULT);
        let all = [
            is_within.then(|| {
                rung(
                    on(&keys::NO_INTRA_PREEMPTION),
                    true,
                    format!("the users of {path} wait for each other's containers to end"),
                )
            }),
            Some(rung(
                on(&keys::NO_PREEMPTION),
                true,
                format!("what {path} borrows comes back only as its containers end"),
            )),
        ];
        all.into_iter().flatten().filter_map(|rung| Lever::new(Rank::Sharing, [rung])).collect()
    }
}

/// Where preemption is on, and takes room back too slowly.
pub fn faster_preemption(engine: EngineView) -> Vec<Lever> {
    let Some(now) = &engine.live().tuning.preemption else { return Vec::new() };
    let ladder = |key: &Key, values: &[f64], is_faster: &dyn Fn(f64) -> bool, costs: &str| {
        let faster = values.iter().filter(|&&value| is_faster(value));
        Lever::new(Rank::Preemption, faster.map(|value| rung(key.global(), value, costs.to_owned())))
    };
    let sooner = "a container has less time to end by itself before it is killed";
    let more = "more containers are killed at once";
    let all = [
        ladder(&keys::PREEMPTION_WAIT, &[60_000.0, 30_000.0, 15_000.0, 5_000.0], &|it| it < now.wait as f64, sooner),
        ladder(&keys::PREEMPTION_FACTOR, &[0.2, 0.5, 1.0], &|it| it > now.factor + 1e-6, more),
        ladder(&keys::PREEMPTION_PER_ROUND, &[0.1, 0.2, 0.5], &|it| it > f64::from(now.per_round) + 1e-6, more),
    ];
    all.into_iter().flatten().collect()
}
