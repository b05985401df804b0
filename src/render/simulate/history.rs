//! What a page needs to know of a run as it goes: each leaf's use, and why each application waits.

use std::collections::BTreeMap;

use crate::diagnostic::Reason;
use crate::engine::{AppId, Curve, EngineView, PartitionId, QueueSerial, Stage, Why};
use crate::explain::Reasons;

/// An application that goes back and forth more often than this stays with its last reason.
const MOST_SPELLS: usize = 60;
const MOST_PREEMPTIONS: usize = 60;
/// After this many seconds without a container, an application is not just waiting its turn.
const STANDSTILL: u32 = 5;

#[derive(Default)]
pub struct History {
    /// By partition, resource and queue. Only root and the leaves have any.
    pub(super) curves: BTreeMap<(PartitionId, usize, QueueSerial), Curves>,
    pub(super) apps: Vec<Life>,
    unfinished: Vec<AppId>,
}

#[derive(Default)]
pub(super) struct Curves {
    pub used: Curve,
    pub guaranteed: Curve,
}

/// What happened to one application.
#[derive(Default)]
pub(super) struct Life {
    pub spells: Vec<Spell>,
    pub ended: Option<u32>,
    pub preempted_at: Vec<u32>,
    preemptions: u64,
    /// How many containers it waits for.
    waiting: u64,
    /// When that number last changed.
    waiting_since: u32,
    next_probe: u32,
}

/// A time in which an application neither starts nor changes its reason for waiting. It lasts until the next one.
pub(super) struct Spell {
    pub from: u32,
    pub is_running: bool,
    /// What it waits for, and the same as a sentence.
    pub reason: Option<(Reason, String)>,
}

impl History {
    pub fn observe_queue(&mut self, engine: EngineView, queue: QueueSerial, second: u32) {
        let state = engine.queue(queue);
        for partition in engine.partition_ids().filter(|_| state.is_leaf || queue == QueueSerial::ROOT) {
            let account = engine.account(queue, partition);
            for resource in (0..engine.config().calculator().counted(account.used))
                .filter(|&it| account.maximum[it] > 0 || account.used[it] > 0)
            {
                let curves = self.curves.entry((partition, resource, queue)).or_default();
                curves.used.set(second, account.used[resource] as f32);
                curves.guaranteed.set(second, account.guaranteed[resource] as f32);
            }
        }
    }

    pub fn observe_apps(&mut self, engine: EngineView, second: u32) {
        self.unfinished.extend((self.apps.len()..engine.apps().len()).map(AppId::at));
        self.apps.resize_with(engine.apps().len(), Life::default);
        self.unfinished.retain(|&number| {
            self.apps[number.index()].observe(engine, number, second);
            self.apps[number.index()].ended.is_none()
        });
    }
}

impl Life {
    fn observe(&mut self, engine: EngineView, number: AppId, second: u32) {
        let app = engine.app(number);
        if std::mem::replace(&mut self.preemptions, app.preemptions) < app.preemptions
            && self.preempted_at.len() < MOST_PREEMPTIONS
        {
            self.preempted_at.push(second);
        }
        if !app.stage.is_unfinished() {
            self.ended = Some(second);
            return;
        }
        let is_running = app.stage == Stage::Running;
        let waiting = app.waiting();
        if self.waiting != waiting || self.spells.is_empty() {
            self.waiting = waiting;
            self.waiting_since = second;
        }
        // The engine skips seconds in which nothing can change, so the reason that is found now holds for all of them.
        let is_at_rest = engine.now() > second + 1;
        let is_new = self
            .spells
            .last()
            .is_none_or(|last| last.is_running != is_running || last.reason.is_some() && is_running && waiting == 0);
        if !is_new && (second < self.next_probe && !is_at_rest || self.spells.len() >= MOST_SPELLS) {
            return;
        }
        let plays_on = is_at_rest || second >= self.waiting_since + STANDSTILL;
        let why = if plays_on { engine.why(number) } else { engine.why_at_a_glance(number) };
        let why = why.filter(|why| !matches!(why, Why::AwaitsTurn));
        let is_same = |last: &&Spell| {
            last.is_running == is_running && last.reason.as_ref().map(|it| it.0) == why.as_ref().map(Why::reason)
        };
        // A long wait is looked at less and less often.
        self.next_probe = second
            + 1
            + self
                .spells
                .last()
                .filter(is_same)
                .filter(|it| it.reason.is_some())
                .map_or(0, |last| (second - last.from) / 16);
        if self.spells.last().filter(is_same).is_none() {
            self.spells.push(Spell {
                from: second,
                is_running,
                reason: why.map(|why| (why.reason(), Reasons(engine).why(number, &why))),
            });
        }
    }

    /// Each spell with its end, in a run that is `length` seconds long.
    pub fn spans(&self, length: u32) -> impl Iterator<Item = (&Spell, u32)> {
        self.spells.iter().zip(self.spells.iter().skip(1).map(|next| next.from).chain([self.ended.unwrap_or(length)]))
    }
}
