//! A workload on some nodes with its promises, and the variants of it that a change is tuned and tested in.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::Values;
use super::trial::Played;
use crate::algorithms::sort;
use crate::cluster::{Action, Event, Fleet, Loss, Workload};
use crate::error::Unreadable;
use crate::expect::{Expectation, Subject};

/// Applications with the promises that are made about them.
#[derive(Clone)]
pub struct Work {
    pub workload: Workload,
    pub promises: Vec<Expectation>,
    /// It was recorded, and would not come in just the same way again.
    pub is_sample: bool,
}

pub struct World {
    pub fleet: Fleet,
    /// Without the nodes that the fleet lacks.
    pub work: Work,
    /// A search often comes back to settings that it has tried.
    pub played: Mutex<HashMap<Values, Arc<Played>>>,
}

/// The application that an event is about.
fn app_of(event: &mut Event) -> Option<&mut usize> {
    match &mut event.action {
        Action::Submit(app) | Action::Kill { app, .. } | Action::Move { app, .. } | Action::Order { app, .. } => {
            Some(app)
        }
        _ => None,
    }
}

/// A number that looks random and is the same on every machine (SplitMix64).
fn scatter(seed: u64) -> u64 {
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

impl Work {
    /// On the whole fleet, and then after each way in which the loss can come.
    pub fn on(&self, fleet: &Fleet, loss: Option<Loss>) -> Result<Vec<World>, Unreadable> {
        let after = loss.map(|loss| fleet.after(loss)).transpose()?.unwrap_or_default();
        let world = |fleet: Fleet| {
            let work = Self { workload: fleet.take_out_of(&self.workload), promises: self.promises.clone(), ..*self };
            World { fleet, work, played: Mutex::default() }
        };
        Ok([fleet.clone()].into_iter().chain(after).map(world).collect())
    }

    /// The promises as far as they are about these applications.
    pub fn promises_among(&self, apps: Range<usize>) -> Vec<Expectation> {
        let mut promises = self.promises.clone();
        for promise in &mut promises {
            promise.since = self.workload.apps.get(apps.start).map_or(0, |first| first.at);
            if let Subject::Apps(_, own) = &mut promise.subject {
                own.retain(|app| apps.contains(app));
            }
        }
        promises
    }

    /// Without the applications after the first `count`.
    pub fn first(&self, count: usize) -> Self {
        let mut workload = self.workload.clone();
        workload.apps.truncate(count);
        workload.events.retain_mut(|event| app_of(event).is_none_or(|app| *app < count));
        Self { workload, promises: self.promises_among(0..count), ..*self }
    }

    /// The most seconds by which [`Self::shifted`] delays an arrival: a hundredth of the time that they span. The
    /// same real jobs, started by the same script, arrive over ten seconds apart from one run to the next.
    pub fn shift(&self) -> u32 {
        (self.workload.apps.last().map_or(0, |last| last.at) / 100).clamp(if self.is_sample { 15 } else { 2 }, 60)
    }

    /// With each application, and all that is done to it, a little later.
    pub fn shifted(&self, seed: u64) -> Self {
        let Self { mut workload, mut promises, is_sample } = self.clone();
        let Workload { apps, events, .. } = &mut workload;
        let delays = apps.iter().zip(0..).map(|(app, number)| {
            if app.found.is_some() { 0 } else { (scatter(seed << 32 | number) % u64::from(self.shift() + 1)) as u32 }
        });
        let delays = Vec::from_iter(delays);
        for event in events.iter_mut() {
            let delay = app_of(event).map_or(0, |app| delays[*app]);
            event.at += delay;
        }
        sort::by_key(events, |event| event.at);
        // Applications are numbered in order of submission, which the delays have changed.
        let mut numbers = vec![0; apps.len()];
        let mut in_order = Vec::with_capacity(apps.len());
        for event in events.iter_mut() {
            if let Action::Submit(app) = event.action {
                numbers[app] = in_order.len();
                in_order.push(crate::cluster::Submission { at: event.at, ..apps[app].clone() });
            }
            if let Some(app) = app_of(event) {
                *app = numbers[*app];
            }
        }
        *apps = in_order;
        for promise in &mut promises {
            if let Subject::Apps(_, own) = &mut promise.subject {
                *own = own.iter().map(|&app| numbers[app]).collect();
                sort::by(own, Ord::cmp);
            }
        }
        Self { workload, promises, is_sample }
    }
}
