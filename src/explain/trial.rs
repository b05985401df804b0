//! Tries some changes on a copy of the engine, and holds how far the application gets against a copy without them.

use std::sync::Arc;

use super::Case;
use super::levers::{Act, Change};
use crate::cluster::Submission;
use crate::engine::{AppId, Engine, EngineView, Options, Setup, Stage};
use crate::error::Unreadable;
use crate::hadoop::{Key, keys};
use crate::queues;
use crate::settings::Settings;

/// How long a change has to show its effect, and how long where preemption has to work first.
const HORIZON: u32 = 120;
const PREEMPTION_HORIZON: u32 = 900;

/// What would have come this much later anyway is no gain.
const MARGIN: u32 = 5;

/// How far an application has got. Each container that it holds adds one to [`STARTED`].
type Level = u64;
const ACCEPTED: Level = 1;
const STARTED: Level = 2;
const SATISFIED: Level = Level::MAX;

fn level(engine: EngineView, app: AppId) -> Level {
    match engine.is_submitted(app).then(|| engine.app(app)).map(|app| (app, app.stage)) {
        None | Some((_, Stage::Rejected | Stage::Killed)) => 0,
        Some((_, Stage::Accepted)) => ACCEPTED,
        Some((app, Stage::Running)) if app.waiting() > 0 => STARTED + app.running(),
        Some(_) => SATISFIED,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    None,
    /// It is accepted, or gets some of its containers.
    Some,
    /// Its AM starts if it waited for that, and otherwise it gets all its containers.
    Whole,
}

/// A trial that is over.
pub struct Outcome<'a> {
    /// The application in the trial's engine.
    pub case: Case<'a>,
    pub gain: Gain,
    /// Seconds until the first gain.
    pub after: u32,
    pub is_from_start: bool,
}

pub struct Trials<'a> {
    pub case: Case<'a>,
    /// Without a change: the best level by each second at which that rises.
    control: Vec<(u32, Level)>,
    goal: Level,
}

fn key_named(name: &str) -> Option<&'static Key> {
    keys::ALL.iter().copied().find(|key| key.is_named(name) || key.global() == name)
}

impl<'a> Trials<'a> {
    pub fn new(case: Case<'a>) -> Result<Self, Unreadable> {
        let mut engine = case.engine.fork();
        let now = level(case.engine, case.app);
        engine.drop_later_events();
        let mut control = vec![(0, now)];
        engine.play_watched(Some(case.engine.now() + PREEMPTION_HORIZON + MARGIN), &mut |engine, second| {
            let reached = level(engine.view(), case.app);
            control.extend(control.last().filter(|&&(_, best)| reached > best).map(|_| (second, reached)));
            Ok(())
        })?;
        Ok(Self { case, control, goal: if now < STARTED { STARTED } else { SATISFIED } })
    }

    /// The engine as it would be in a second of a trial, had nothing been changed.
    pub fn unchanged(&self, outcome: &Outcome) -> Result<Engine<'a>, Unreadable> {
        let mut engine = self.case.engine.fork();
        engine.drop_later_events();
        engine.play(Some(outcome.case.engine.now().saturating_sub(1)))?;
        Ok(engine)
    }

    /// `None` where Hadoop would not start on the changed settings, or would refuse the refresh or the action.
    pub fn run<T>(
        &self,
        changes: &[&Change],
        read: impl FnOnce(Outcome) -> Result<T, Unreadable>,
    ) -> Result<Option<T>, Unreadable> {
        let present = self.case.engine;
        let values = changes.iter().flat_map(|change| change.values.clone()).collect::<Vec<_>>();
        let settings = present.live().settings.with(&values);
        if !values.is_empty() && queues::load(&settings, present.config().profile)?.accepted().is_none() {
            return Ok(None);
        }
        let acts = || changes.iter().filter_map(|change| change.act.as_ref());
        let needs_restart = values.iter().any(|(name, value)| self.needs_restart(name, value));
        if needs_restart || acts().any(|act| matches!(act, Act::Earlier)) {
            return self.run_from_start(&values, read);
        }
        let again = self.resubmission(changes);
        let mut engine: Engine<'_> = present.fork();
        let mut app = self.case.app;
        engine.drop_later_events();
        let refreshes = !values.is_empty() || acts().any(|act| matches!(act, Act::Refresh));
        if refreshes && engine.refresh_with(&settings)?.is_err() {
            return Ok(None);
        }
        for act in acts() {
            let is_done = match act {
                Act::Move(queue) => engine.move_app(app, queue, None).is_ok(),
                Act::Kill(other) => engine.kill(*other, None).is_ok(),
                Act::AddNodes(count, size, label) => {
                    for _ in 0..*count {
                        engine.add_node(size, label);
                    }
                    true
                }
                Act::Refresh | Act::Earlier | Act::Resubmit(_) => true,
            };
            if !is_done {
                return Ok(None);
            }
        }
        if let Some(again) = &again {
            let _ = engine.kill(app, None);
            app = engine.submit(again);
        }
        engine.settle();
        self.watch(engine, app, false, read).map(Some)
    }

    /// The scenario as it would have gone with these settings all along. For a snapshot, that is a restart.
    fn run_from_start<T>(
        &self,
        values: &[(String, String)],
        read: impl FnOnce(Outcome) -> Result<T, Unreadable>,
    ) -> Result<Option<T>, Unreadable> {
        let present = self.case.engine;
        let settings = present.setup().settings.with(values);
        let refreshes: Vec<Settings> = present.setup().refreshes.iter().map(|file| file.with(values)).collect();
        let loaded = queues::load(&settings, present.config().profile)?;
        let Some(config) = loaded.accepted() else { return Ok(None) };
        let mut engine = Engine::new(
            Setup { settings: &settings, config, refreshes: &refreshes, ..present.setup() },
            Options::default(),
        );
        match self.case.situation.at {
            Some(at) => _ = engine.play(Some(at))?,
            None => engine.play_events()?,
        }
        engine.drop_later_events();
        self.watch(engine, self.case.app, true, read).map(Some)
    }

    pub fn needs_restart(&self, name: &str, value: &str) -> bool {
        key_named(name).is_some_and(|key| self.case.engine.config().profile.needs_restart_for(key, value))
    }

    /// The application as it is submitted again, if it has to be.
    fn resubmission(&self, changes: &[&Change]) -> Option<Submission> {
        let app = self.case.engine.app(self.case.app);
        let engine = self.case.engine;
        let edits = || {
            changes
                .iter()
                .filter_map(|change| if let Some(Act::Resubmit(edit)) = &change.act { Some(edit) } else { None })
        };
        if app.stage != Stage::Rejected && app.refused_request.is_none() && edits().next().is_none() {
            return None;
        }
        let mut again = app.submission.clone();
        if again.found.is_some() {
            again.queue = self.case.leaf().map_or(again.queue, |leaf| engine.config().name_for_hadoop(leaf).into());
            let asks = again
                .asks
                .iter()
                .map(|ask| crate::cluster::Ask { label: Some(ask.label.clone().unwrap_or_default()), ..ask.clone() });
            again.asks = asks.collect::<Arc<_>>();
            again.label = Some("".into());
        }
        for edit in edits() {
            edit.apply(&mut again);
        }
        Some(again)
    }

    fn watch<T>(
        &self,
        mut engine: Engine,
        app: AppId,
        is_from_start: bool,
        read: impl FnOnce(Outcome) -> Result<T, Unreadable>,
    ) -> Result<T, Unreadable> {
        let first = engine.view().now();
        let last = first + if engine.view().live().tuning.preemption.is_some() { PREEMPTION_HORIZON } else { HORIZON };
        let mut gain = Gain::None;
        let mut after = 0;
        while engine.view().now() <= last && gain < Gain::Whole {
            let second = engine.view().now();
            engine.step(last)?;
            let unchanged =
                self.control.iter().take_while(|&&(at, _)| at <= second + MARGIN).last().map_or(0, |&(_, best)| best);
            let reached = level(engine.view(), app);
            if reached > unchanged {
                after = if gain == Gain::None { second - first } else { after };
                let is_refused = engine.view().app(app).refused_request.is_some();
                gain = if reached >= self.goal && !is_refused { Gain::Whole } else { Gain::Some };
            }
        }
        // What it asks for next, and what that costs others, shows a little later.
        engine.play(Some(engine.view().now().min(last) + if gain == Gain::Whole { 6 * MARGIN } else { 0 }))?;
        read(Outcome {
            case: Case { situation: self.case.situation, engine: engine.view(), app },
            gain,
            after,
            is_from_start,
        })
    }
}
