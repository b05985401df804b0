//! Plays changed settings on all cores, and keeps count of the effort.
//!
//! The search is bounded by the engine's effort and never by the clock, and what it tries does not depend on the number
//! of cores. So the same input gives the same answer, unless the operator stops it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, mpsc};

use rayon::prelude::*;

use super::chain::{Chain, values_of};
use super::figures::{Fate, Leaf};
use super::world::World;
use super::{Request, Values};
use crate::cluster::Nodes;
use crate::engine::{Engine, Options, Setup, Watcher};
use crate::error::{Unreadable, UsageError};
use crate::expect::{self, Actual, Expectation, Outcome};
use crate::explain::with_progress;
use crate::hadoop::is_scheduler_key;
use crate::queues;
use crate::settings::{Settings, View};

/// A trial reports that it is alive after so many played seconds.
const BEAT: u32 = 4096;

/// One run.
pub struct Played {
    /// For each of the world's promises.
    pub outcomes: Vec<Outcome>,
    pub fates: Vec<Fate>,
    pub leaves: Vec<Leaf>,
    /// Applications that were rejected or will never end, and refreshes that were refused.
    pub stranded: usize,
    /// For each promise, whether it is about any application, or needs none.
    pub is_about_some: Vec<bool>,
    /// The whole cluster, or a queue that a promise is about, runs much whose demand is not known.
    pub is_guessed: bool,
    pub effort: u64,
}

/// A chain, played in some worlds.
#[derive(Clone)]
pub struct Tried {
    pub chain: Chain,
    /// For each world.
    pub runs: Vec<Arc<Played>>,
    /// How far it is from keeping every promise in every world, and 0 if it does.
    pub shortfall: f64,
    /// It strands more applications than the unchanged settings do, or breaks another scenario.
    pub does_harm: bool,
}

impl Played {
    /// A promise about a part of the work holds if that part has none of its applications.
    pub fn shortfall_of(&self, promise: usize) -> f64 {
        let outcome = &self.outcomes[promise];
        match &outcome.failure {
            Some(failure) if !matches!(failure.actual, Actual::NoApps) => 0.1 + outcome.shortfall,
            _ => 0.0,
        }
    }

    pub fn shortfall(&self) -> f64 {
        (0..self.outcomes.len()).map(|promise| self.shortfall_of(promise)).sum()
    }
}

impl Tried {
    pub fn is_met(&self) -> bool {
        self.shortfall == 0.0
    }

    pub fn keeps(&self, promise: usize) -> bool {
        self.runs.iter().all(|run| run.shortfall_of(promise) == 0.0)
    }
}

/// What a piece of work on another thread has of the search.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    setup: Setup<'a>,
    rereads: &'a [bool],
    beats: &'a mpsc::Sender<()>,
    stop: Option<&'a AtomicBool>,
}

impl Bench<'_> {
    /// Hands `play` an engine on the changed settings, and a watcher that ends the run when the search is stopped.
    pub fn with_engine<T>(
        self,
        values: &Values,
        world: &World,
        play: impl for<'w> FnOnce(Engine<'w>, &mut Watcher<'_, 'w>) -> Result<T, Unreadable>,
    ) -> Result<Option<T>, Unreadable> {
        let is_stopped = || self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed));
        let settings = self.setup.settings.with(values);
        let loaded = queues::load(&settings, self.setup.config.profile)?;
        let Some(config) = loaded.accepted().filter(|_| !is_stopped()) else { return Ok(None) };
        // Another scheduler's file that a scenario refreshes to stays as it is, but the site does not.
        let workload = &world.work.workload;
        let of_site = Vec::from_iter(values.iter().filter(|(key, _)| !is_scheduler_key(key)).cloned());
        let changed = |(file, &rereads): (&Settings, &bool)| file.with(if rereads { values } else { &of_site });
        let refreshes = &Vec::from_iter(self.setup.refreshes.iter().zip(self.rereads).map(changed));
        let setup = Setup { settings: &settings, config, refreshes, nodes: &world.fleet.nodes, workload, ..self.setup };
        let mut played = 0u32;
        let outcome = play(Engine::new(setup, Options::default()), &mut |_, _| {
            played += 1;
            if played.is_multiple_of(BEAT) {
                let _ = self.beats.send(());
            }
            if is_stopped() { Err(UsageError::Interrupted.into()) } else { Ok(()) }
        });
        let _ = self.beats.send(());
        if is_stopped() { Ok(None) } else { outcome.map(Some) }
    }

    fn play(self, values: &Values, world: &World) -> Result<Option<Played>, Unreadable> {
        self.with_engine(values, world, |mut engine, watch| {
            let mut last = 0;
            let outcomes = expect::judge(&mut engine, &world.work.promises, &mut |engine, second| {
                last = second;
                watch(engine, second)
            });
            let outcomes = outcomes.map_err(UsageError::Goal)?;
            let engine = engine.view();
            let last = world.work.workload.last_second().unwrap_or(last);
            let fates: Vec<Fate> = engine.app_ids().map(|app| Fate::new(engine, app, last)).collect();
            let refused = engine.requests().iter().filter(|request| request.outcome.is_err()).count();
            let stranded = refused + fates.iter().filter(|fate| fate.is_stranded).count();
            let is_promised = |path: &&str| {
                let is_there = |app| engine.queue(engine.bound_for(app)).path == *path;
                let covers = |app| world.work.promises.iter().any(|promise| promise.covers(engine, app));
                *path == "root" || engine.app_ids().any(|app| is_there(app) && covers(app))
            };
            let is_guessed = expect::queues_of_unknown_demand(engine, last).iter().any(is_promised);
            let is_about_some =
                |it: &Expectation| it.claim.needs_no_workload() || engine.app_ids().any(|app| it.covers(engine, app));
            let is_about_some = world.work.promises.iter().map(is_about_some).collect();
            Ok(Played {
                is_guessed,
                is_about_some,
                outcomes,
                fates,
                leaves: Leaf::all(engine),
                stranded,
                effort: engine.effort(),
            })
        })
    }
}

pub struct Trials<'a> {
    pub request: Request<'a>,
    /// Hears how many runs have been played, and says whether to go on.
    hear: RefCell<&'a mut dyn FnMut(usize) -> bool>,
    stop: AtomicBool,
    pub runs: Cell<usize>,
    pub effort: Cell<u64>,
    /// A search had more to try when the effort reached its limit.
    pub ran_out: Cell<bool>,
    /// As many as the unchanged settings strand.
    pub may_strand: Cell<usize>,
    admitted: RefCell<HashMap<Values, bool>>,
    /// Whether each change that kept the promises broke those of another scenario.
    pub broke_others: RefCell<HashMap<Values, bool>>,
    /// Why each promise fails on the unchanged settings, in sentences.
    pub causes: RefCell<HashMap<usize, String>>,
    pub ruled_out_by: RefCell<BTreeSet<&'static str>>,
}

impl<'a> Trials<'a> {
    pub fn new(request: Request<'a>, hear: &'a mut dyn FnMut(usize) -> bool) -> Self {
        Self {
            request,
            hear: RefCell::new(hear),
            stop: AtomicBool::new(false),
            runs: Cell::new(0),
            effort: Cell::new(0),
            ran_out: Cell::new(false),
            may_strand: Cell::new(usize::MAX),
            admitted: RefCell::default(),
            broke_others: RefCell::default(),
            causes: RefCell::default(),
            ruled_out_by: RefCell::default(),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// How many more runs like this one can be played before the effort reaches `limit`.
    pub fn affordable(&self, like: &Tried, limit: u64) -> usize {
        let each: u64 = like.runs.iter().map(|run| run.effort).sum();
        if self.is_stopped() { 0 } else { (limit.saturating_sub(self.effort.get()) / each.max(1)) as usize }
    }

    pub fn values(&self, chain: &Chain) -> Values {
        values_of(chain, self.request.setup.config).unwrap_or_default()
    }

    /// Whether Hadoop starts on it, and the operator and the repository allow it.
    pub fn admits(&self, chain: &Chain) -> Result<bool, Unreadable> {
        let Request { setup, scope, objections, .. } = self.request;
        let Some(values) = values_of(chain, setup.config) else { return Ok(false) };
        if let Some(&known) = self.admitted.borrow().get(&values) {
            return Ok(known);
        }
        let settings = setup.settings.with(&values);
        let loaded = queues::load(&settings, setup.config.profile)?;
        let totals = Nodes::new(setup.nodes.to_vec())?.totals(&setup.config.cluster.types);
        let is_final = |key: &str| setup.settings.find(View::Site, key).is_some_and(|id| setup.settings[id].is_final);
        let mut is_admitted = values.iter().all(|(key, _)| scope.allows(key, setup.config) && !is_final(key))
            && loaded.accepted().is_some_and(|config| {
                scope.spares_others([setup.config, config], [setup.settings, &settings], &totals)
            });
        if is_admitted {
            let against = objections(&settings, &loaded)?;
            self.ruled_out_by.borrow_mut().extend(against.iter().map(|finding| finding.rule));
            is_admitted = against.is_empty();
        }
        self.admitted.borrow_mut().insert(values, is_admitted);
        Ok(is_admitted)
    }

    /// Does some work on other threads. With `may_stop`, it gives `None` for what the operator cuts short.
    pub fn on_bench<T: Send>(&self, may_stop: bool, work: impl FnOnce(Bench) -> T + Send) -> T {
        let Request { setup, rereads, .. } = self.request;
        let stop = may_stop.then_some(&self.stop);
        let mut hear = |_| {
            if !self.hear.borrow_mut()(self.runs.get()) {
                self.stop.store(true, Ordering::Relaxed);
            }
        };
        hear(0);
        with_progress(&mut hear, |beats| work(Bench { setup, rereads, beats: &beats, stop }))
    }

    pub fn count(&self, effort: u64) {
        self.runs.set(self.runs.get() + 1);
        self.effort.set(self.effort.get() + effort);
    }

    fn play_some(&self, chains: Vec<Chain>, worlds: &[&World], may_stop: bool) -> Result<Vec<Tried>, Unreadable> {
        let all: Vec<Values> = chains.iter().map(|chain| self.values(chain)).collect();
        let known = |world: &World, values: &Values| {
            world.played.lock().unwrap_or_else(PoisonError::into_inner).get(values).cloned()
        };
        let distinct = BTreeSet::from_iter(&all);
        let pairs = distinct.into_iter().flat_map(|values| worlds.iter().map(move |&world| (values, world)));
        let new: Vec<(&Values, &World)> = pairs.filter(|&(values, world)| known(world, values).is_none()).collect();
        let results: Vec<_> = self.on_bench(may_stop, |bench| {
            new.par_iter().with_max_len(1).map(|&(values, world)| bench.play(values, world)).collect()
        });
        for ((values, world), played) in new.into_iter().zip(results) {
            let Some(played) = played? else { continue };
            self.count(played.effort);
            world.played.lock().unwrap_or_else(PoisonError::into_inner).insert(values.clone(), Arc::new(played));
        }
        let mut tried = Vec::new();
        for (chain, values) in chains.into_iter().zip(&all) {
            let Some(runs) = worlds.iter().map(|world| known(world, values)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let shortfall: f64 = runs.iter().map(|run| run.shortfall()).sum();
            // No promise is kept at the price of applications that hang or are turned away.
            let strands = runs.iter().any(|run| run.stranded > self.may_strand.get());
            let does_harm = strands || shortfall == 0.0 && !values.is_empty() && self.breaks_others(values)?;
            tried.push(Tried { chain, runs, shortfall: shortfall + f64::from(does_harm), does_harm });
        }
        Ok(tried)
    }

    fn breaks_others(&self, values: &Values) -> Result<bool, Unreadable> {
        let known = self.broke_others.borrow().get(values).copied();
        let breaks = known.map_or_else(|| (self.request.breaks_others)(values), Ok)?;
        self.broke_others.borrow_mut().insert(values.clone(), breaks);
        Ok(breaks)
    }

    /// Those that were played to their end in every world.
    pub fn play_all(&self, chains: Vec<Chain>, worlds: &[&World]) -> Result<Vec<Tried>, Unreadable> {
        self.play_some(chains, worlds, true)
    }

    /// `None` once the search is stopped.
    pub fn play(&self, chain: &Chain, worlds: &[&World]) -> Result<Option<Tried>, Unreadable> {
        Ok(self.play_all(vec![chain.clone()], worlds)?.pop())
    }

    /// For a run that the answer cannot do without.
    pub fn play_through(&self, chain: &Chain, worlds: &[&World]) -> Result<Tried, Unreadable> {
        self.play_some(vec![chain.clone()], worlds, false)?.pop().ok_or(UsageError::Interrupted.into())
    }
}
