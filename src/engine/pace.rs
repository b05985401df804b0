//! An AM that asks for its containers in stages, or keeps them until their work is done.

use super::Engine;
use super::ids::{AppId, AskId};
use super::state::{App, Pace, Progress};
use crate::cluster::{Ask, Stretch};

/// How many seconds of a stretch are done in one second.
fn rate(stretch: Stretch, running: u32) -> u64 {
    if stretch.count == 0 { 1 } else { running.min(stretch.count).into() }
}

/// Moves a request on as far as the time and the completed containers take it.
fn advance(mut progress: Progress, ask: &Ask, completed: u64, now: u32) -> Progress {
    loop {
        progress = match progress {
            Progress::Uncued if completed >= ask.cue.after => Progress::DueAt(now.saturating_add(ask.cue.delay)),
            Progress::DueAt(second) if second <= now => Progress::Working { stretch: 0, done: 0 },
            Progress::Working { stretch, .. } if stretch == ask.work.len() => Progress::Free,
            Progress::Working { stretch, done } if done >= ask.work[stretch].seconds.into() => {
                // What the last second did too much counts for the next stretch, so that rounding does not add up.
                let is_pause_next = ask.work.get(stretch + 1).is_some_and(|next| next.count == 0);
                let over = if is_pause_next { 0 } else { done - u64::from(ask.work[stretch].seconds) };
                Progress::Working { stretch: stretch + 1, done: over }
            }
            _ => return progress,
        };
    }
}

impl Engine<'_> {
    /// Has an AM's heartbeat played in this second, even if the scheduler has no news for it.
    pub(super) fn wake_at(&mut self, app: AppId, second: Option<u32>) {
        let wakes = &mut self.agenda.timers.wakes;
        let before = std::mem::replace(&mut self.apps[app].master.wakes_at, second);
        if before != second {
            before.map(|before| wakes.remove(&(before, app)));
            wakes.extend(second.map(|second| (second, app)));
        }
    }

    #[inline]
    pub(super) fn wake_masters(&mut self) {
        while let Some(&(_, app)) = self.agenda.timers.wakes.first().filter(|&&(second, _)| second <= self.now) {
            self.wake_at(app, None);
            self.has_news(app);
        }
    }

    /// A later attempt goes on where the last one was, as an AM with recovery does.
    pub(super) fn begin_pace(&mut self, app: AppId) {
        let App { submission, master, .. } = &mut self.apps[app];
        let phases = || submission.asks.iter().map(|_| Progress::Uncued).collect();
        let pace = master.pace.get_or_insert_with(|| Box::new(Pace { phases: phases(), ..Pace::default() }));
        pace.counted_until = self.now;
        self.follow_cues(app);
    }

    /// Counts the work of the containers that have run since the AM's last heartbeat.
    #[inline(never)]
    pub(super) fn count_work(&mut self, app: AppId) {
        let App { submission, master, .. } = &mut self.apps[app];
        let Some(pace) = &mut master.pace else { return };
        let seconds = self.now - std::mem::replace(&mut pace.counted_until, self.now);
        for (ask, progress) in pace.phases.iter_mut_enumerated() {
            if let Progress::Working { stretch, done } = progress {
                let rate = rate(submission.asks[ask.index()].work[*stretch], master.tasks[ask].running);
                *done += rate * u64::from(seconds);
            }
        }
    }

    /// Sets how many containers the AM wants of each request, and returns the requests for which that has changed.
    fn follow_cues(&mut self, app: AppId) -> Vec<AskId> {
        let App { submission, master, .. } = &mut self.apps[app];
        let mut changed = Vec::new();
        let Some(pace) = &mut master.pace else { return changed };
        let mut completed = master.tasks.iter().map(|tasks| u64::from(tasks.done)).sum();
        for (number, progress) in pace.phases.iter_mut_enumerated().skip(1).filter(|(_, it)| **it != Progress::Free) {
            let ask = &submission.asks[number.index()];
            let tasks = &mut master.tasks[number];
            *progress = advance(*progress, ask, completed, self.now);
            let deferred = match *progress {
                Progress::Uncued | Progress::DueAt(_) => ask.count,
                Progress::Free if ask.work.is_empty() => 0,
                Progress::Working { stretch, .. } if tasks.done < ask.count => ask.count - ask.work[stretch].count,
                // Work that is done completes all its containers, even those that were never granted.
                Progress::Working { .. } | Progress::Free => {
                    *progress = Progress::Free;
                    completed += u64::from(ask.count.saturating_sub(tasks.done));
                    tasks.done = ask.count;
                    ask.count
                }
            };
            if std::mem::replace(&mut tasks.deferred, deferred) != deferred {
                changed.push(number);
            }
        }
        changed
    }

    /// The rest of a paced AM's heartbeat: it asks for what is due, gives back what it no longer needs, and ends in time.
    #[inline(never)]
    pub(super) fn keep_pace(&mut self, app: AppId) {
        let changed = self.follow_cues(app);
        let submission = self.apps[app].submission;
        for &ask in &changed {
            let tasks = self.apps[app].master.tasks[ask];
            let surplus = tasks.running.saturating_sub(submission.asks[ask.index()].count - tasks.deferred);
            if surplus > 0 {
                self.give_back(app, surplus as usize, |own| own == ask);
            }
        }
        if !changed.is_empty() {
            self.ask(app, changed.into_iter());
        }
        let next = self.next_move(app).filter(|_| self.apps[app].master.refused.is_none());
        if next.is_some_and(|second| second <= self.now) {
            self.finish(app);
        }
        self.wake_at(app, next.filter(|&second| second > self.now));
    }

    /// When a request is next due, a stretch is done, or the AM ends. Only its end can be in this second.
    fn next_move(&mut self, app: AppId) -> Option<u32> {
        let now = self.now;
        let App { submission, master, .. } = &mut self.apps[app];
        let pace = master.pace.as_mut()?;
        let requests = || submission.asks.iter().zip(&master.tasks).zip(&pace.phases).skip(1);
        if requests().all(|((ask, tasks), &progress)| progress == Progress::Free && tasks.done >= ask.count) {
            if submission.is_endless_am() {
                return None;
            }
            let least = master.started_at?.saturating_add(submission.asks[0].duration.unwrap_or(0));
            return Some(*pace.ends_at.get_or_insert(least.max(now.saturating_add(submission.overhead.shutdown))));
        }
        let times = requests().filter_map(|((ask, tasks), &progress)| match progress {
            Progress::DueAt(second) => Some(second),
            Progress::Working { stretch, done } => {
                let left = u64::from(ask.work[stretch].seconds) - done;
                let rate = Some(rate(ask.work[stretch], tasks.running)).filter(|&rate| rate > 0)?;
                Some(now.saturating_add(left.div_ceil(rate) as u32))
            }
            Progress::Uncued | Progress::Free => None,
        });
        times.min()
    }
}
