//! Plays a scenario, and stops at each second that an expectation looks at.

use super::{Amount, Claim, Delays, Expectation, Milestone, Subject, Took, Verdict, access, percentiles, sizes};
use crate::algorithms::sort;
use crate::cluster::{MOST_SECONDS, Workload};
use crate::diagnostic::Reason;
use crate::document::Fault;
use crate::engine::{AppId, Engine, EngineView, PartitionId, QueueSerial, Stage, Watcher, Why};
use crate::hadoop::{MEMORY, Partition};

#[derive(Debug, Default)]
pub struct Outcome {
    /// The first, if it failed.
    pub failure: Option<Failure>,
    /// The applications that it failed for.
    pub failed_apps: Vec<AppId>,
    /// What was measured, whether it holds or not. Of several applications, it is that of the worst.
    pub figure: Option<Figure>,
    /// How far it is from holding: 0 if it holds, and about 1 for each time that a figure is out by a factor of three.
    pub shortfall: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Time(Took),
    Preempted(u64),
    Megabytes(i64),
}

#[derive(Debug)]
pub struct Failure {
    pub at: u32,
    pub app: Option<AppId>,
    pub actual: Actual,
    /// The limit that binds, and the application that it holds back.
    pub because: Option<(AppId, Why)>,
    /// For a claim about finishing, once [`super::add_delays`] has looked for them.
    pub delays: Option<Delays>,
}

impl Failure {
    pub(super) fn new(at: u32, actual: Actual) -> Self {
        Self { at, app: None, actual, because: None, delays: None }
    }
}

#[derive(Debug)]
pub enum Actual {
    NotSubmitted,
    InQueue(String),
    State(Stage),
    Reason(Option<Reason>),
    /// It had not started, or not finished, in time.
    Late,
    /// Of a percentile: so many of all were late, and it came to this.
    TooManyLate {
        late: usize,
        all: usize,
        took: Took,
    },
    /// It is about no application at all.
    NoApps,
    Preempted(u64),
    /// In MB: what is held, what was expected, and the most that the queue may hold.
    Holds {
        held: i64,
        bound: i64,
        maximum: i64,
    },
    /// Of a claim that needs no workload.
    Configured(Verdict),
}

/// How far a time is over its limit. One that was not reached is taken to be twice as long.
pub(super) fn lateness(took: Took, within: u32) -> f64 {
    let seconds = f64::from(took.seconds.max(within + 1)) * if took.is_unreached { 2.0 } else { 1.0 };
    ((seconds + 1.0) / (f64::from(within) + 1.0)).ln()
}

/// The second, the expectation and the application of each look. A percentile also looks at each application when its
/// time is up, since only then can it see what holds that back.
fn checks(expectations: &[Expectation], workload: &Workload) -> Vec<(Option<u32>, usize, Option<usize>)> {
    let mut checks = Vec::new();
    for (number, expectation) in expectations.iter().enumerate() {
        checks.extend(expectation.subjects().into_iter().map(|app| (expectation.second(app, workload), number, app)));
        if let Claim::Percentile { within, .. } = expectation.claim {
            let last = expectation.at.or(workload.last_second()).unwrap_or(MOST_SECONDS);
            let deadlines = workload.apps.iter().map(|app| app.at.saturating_add(within)).enumerate();
            checks.extend(deadlines.filter(|&(_, at)| at < last).map(|(app, at)| (Some(at), number, Some(app))));
        }
    }
    sort::by_key(&mut checks, |&(at, number, app)| (at.is_none(), at, number, app));
    checks
}

/// One outcome for each expectation. Without `until`, the scenario is played until nothing more can happen. `after` is
/// called with each second that is played.
pub fn judge<'w>(
    engine: &mut Engine<'w>,
    expectations: &[Expectation],
    after: &mut Watcher<'_, 'w>,
) -> Result<Vec<Outcome>, Fault> {
    let workload = engine.workload();
    let mut end = None;
    let mut play_to = |engine: &mut Engine<'w>, second: Option<u32>| {
        let last = engine.play_watched(second.or(workload.last_second()).or(end), after);
        let last = last.map_err(|error| Fault::unplaced(error.to_string()))?;
        end = second.is_none().then_some(last);
        Ok(last)
    };
    let mut outcomes: Vec<Outcome> = expectations.iter().map(|_| Outcome::default()).collect();
    let mut delays = vec![Vec::new(); expectations.len()];
    let mut misnamed = Vec::new();
    for (at, number, app) in checks(expectations, workload) {
        let at = play_to(engine, at)?;
        let engine = engine.view();
        let app = app.map(AppId::at);
        let expectation = &expectations[number];
        if let (Subject::Queue { name, user }, None) = (&expectation.subject, app) {
            if let Claim::Size(bound, quota) = &expectation.claim {
                outcomes[number] = sizes::judge(engine, expectation, name, *bound, quota);
                continue;
            } else if let (Claim::Access(claim), Some(user)) = (&expectation.claim, user) {
                let verdict = access::judge(engine, user, name, claim)?;
                outcomes[number] = verdict.map_or_else(Outcome::default, |verdict| verdict.outcome(engine));
                continue;
            }
            misnamed.extend(engine.config().named(name).is_err().then_some((name, expectation)));
        }
        match (&expectation.claim, app) {
            (&Claim::Percentile { of, percent, within }, None) => {
                outcomes[number] = percentiles::judge(engine, expectation, (of, percent, within), at, &delays[number]);
            }
            (&Claim::Percentile { of, within, .. }, Some(app)) => {
                let is_late = of.took(engine.app(app), at, within).is_some_and(|took| took.is_unreached);
                if is_late && expectation.covers(engine, app) {
                    delays[number].extend(engine.why_at_a_glance(app).map(|why| (app, why)));
                }
            }
            _ => Look { engine, expectation, outcome: &mut outcomes[number] }.at(at, app)?,
        }
    }
    let last = play_to(engine, None)?;
    // A queue may be yet to be created when it is looked at, and holds nothing then. One that never exists is a slip.
    for (name, expectation) in misnamed {
        engine.view().config().named(name).map_err(|why| expectation.fault(why.to_string()))?;
    }
    for (expectation, outcome) in expectations.iter().zip(&mut outcomes) {
        measure_times(engine.view(), expectation, last, outcome);
    }
    Ok(outcomes)
}

/// How late an application was shows only at the end.
fn measure_times(engine: EngineView, expectation: &Expectation, last: u32, outcome: &mut Outcome) {
    let (of, within) = match expectation.claim {
        Claim::StartsWithin(within) => (Milestone::Start, within),
        Claim::FinishesWithin(within) => (Milestone::Finish, within),
        _ => return,
    };
    let took = |app: AppId| of.took(engine.is_submitted(app).then(|| engine.app(app))?, last, 0);
    let all = expectation.subjects().into_iter().flatten().map(AppId::at);
    outcome.figure = all.clone().filter_map(took).max().map(Figure::Time);
    let late = outcome.failed_apps.iter().map(|&app| took(app).map_or(1.0, |took| lateness(took, within)));
    outcome.shortfall = late.sum::<f64>() / all.count().max(1) as f64;
}

impl Expectation {
    fn fault(&self, message: String) -> Fault {
        Fault { line: self.line, column: self.column, message }
    }
}

/// One look at a claim that is no percentile. Its methods give what is so, or `None` where the claim holds.
struct Look<'a> {
    engine: EngineView<'a>,
    expectation: &'a Expectation,
    outcome: &'a mut Outcome,
}

impl Look<'_> {
    fn at(&mut self, second: u32, app: Option<AppId>) -> Result<(), Fault> {
        let engine = self.engine;
        let expectation = self.expectation;
        let actual = match (&expectation.subject, app) {
            (Subject::Queue { name, .. }, _) => self.at_queue(name)?,
            (_, Some(app)) if engine.is_submitted(app) => self.at_app(app)?,
            _ => Some(Actual::NotSubmitted),
        };
        let Some(actual) = actual else { return Ok(()) };
        let ratio = |more: i64, less: i64| (more - less) as f64 / more as f64;
        self.outcome.shortfall += match (&actual, &expectation.claim) {
            (&Actual::Holds { held, bound, .. }, _) => ratio(held.max(bound), held.min(bound)),
            (&Actual::Preempted(lost), &Claim::PreemptedAtMost(most)) => ((lost + 1) as f64 / (most + 1) as f64).ln(),
            _ => 1.0,
        };
        let own = engine.app_ids().filter(|&other| app.is_none() && expectation.covers(engine, other));
        self.outcome.failed_apps.extend(app.into_iter().chain(own));
        if self.outcome.failure.is_none() {
            let is_short = matches!(expectation.claim, Claim::HoldsAtLeast(_));
            let is_held_up =
                !matches!(actual, Actual::NotSubmitted | Actual::InQueue(_)) && (app.is_some() || is_short);
            let mut suspects = self.outcome.failed_apps.iter().filter(|_| is_held_up);
            let because = suspects.find_map(|&app| Some((app, engine.why(app)?)));
            self.outcome.failure = Some(Failure { app, because, ..Failure::new(second, actual) });
        }
        Ok(())
    }

    fn at_app(&mut self, number: AppId) -> Result<Option<Actual>, Fault> {
        let engine = self.engine;
        let app = self.engine.app(number);
        let unless = |holds: bool, actual: Actual| Some(actual).filter(|_| !holds);
        Ok(match &self.expectation.claim {
            // A bound would hold of one that never ran.
            Claim::LandsIn(_) | Claim::PreemptedAtMost(_) | Claim::HoldsAtMost(_) if app.stage == Stage::Rejected => {
                Some(Actual::State(app.stage))
            }
            Claim::LandsIn(name) => {
                let path = engine.queue(app.queue).path;
                let is_there = engine.config().find(name).one().is_some_and(|queue| queue.path == path);
                unless(is_there, Actual::InQueue(path.to_owned()))
            }
            Claim::State(state) => unless(app.stage.reported() == *state, Actual::State(app.stage)),
            Claim::Reason(reason) => {
                let actual = engine.why(number).as_ref().map(Why::reason);
                unless(actual == Some(*reason), Actual::Reason(actual))
            }
            Claim::StartsWithin(_) => unless(app.started_at.is_some(), Actual::Late),
            Claim::FinishesWithin(_) => unless(app.finished_at.is_some(), Actual::Late),
            Claim::Percentile { .. } | Claim::Size(..) | Claim::Access(_) => None,
            Claim::PreemptedAtMost(_) | Claim::HoldsAtLeast(_) | Claim::HoldsAtMost(_) => {
                self.of_holder(app.queue, app.preemptions, |partition| engine.held_by(number, partition)[MEMORY])?
            }
        })
    }

    fn at_queue(&mut self, name: &str) -> Result<Option<Actual>, Fault> {
        let engine = self.engine;
        let expectation = self.expectation;
        let Ok(queue) = engine.config().named(name).map(|queue| engine.serial(queue.id)) else {
            return self.of_holder(QueueSerial::ROOT, 0, |_| 0);
        };
        let apps = engine.app_ids().filter(|&app| expectation.covers(engine, app));
        let preempted = apps.clone().map(|app| engine.app(app).preemptions).sum();
        self.of_holder(queue, preempted, |partition| {
            apps.clone().map(|app| engine.held_by(app, partition)[MEMORY]).sum()
        })
    }

    fn of_holder(
        &mut self,
        queue: QueueSerial,
        preempted: u64,
        held_in: impl Fn(PartitionId) -> i64,
    ) -> Result<Option<Actual>, Fault> {
        let engine = self.engine;
        let partitions = match self.expectation.label.as_deref() {
            None => engine.partition_ids().collect(),
            Some(label) => {
                let partition = engine
                    .partition_named(Partition::of(label))
                    .or((label == "default").then_some(PartitionId::DEFAULT));
                partition
                    .map(|partition| vec![partition])
                    .ok_or_else(|| self.expectation.fault(format!("no node has the label {label}")))?
            }
        };
        let sum = |of: &dyn Fn(PartitionId) -> i64| partitions.iter().copied().map(of).sum::<i64>();
        let held = sum(&held_in);
        let maximum = sum(&|partition| engine.account(queue, partition).maximum[MEMORY]);
        let megabytes = |amount: Amount| match amount {
            Amount::Megabytes(megabytes) => megabytes,
            Amount::Percent(percent) => {
                (sum(&|partition| engine.partition(partition).total[MEMORY]) as f64 * percent / 100.0).round() as i64
            }
        };
        let holds = |bound| Some(Actual::Holds { held, bound, maximum });
        if self.outcome.failure.is_none() {
            let is_count = matches!(self.expectation.claim, Claim::PreemptedAtMost(_));
            self.outcome.figure = Some(if is_count { Figure::Preempted(preempted) } else { Figure::Megabytes(held) });
        }
        Ok(match self.expectation.claim {
            Claim::PreemptedAtMost(most) if preempted > most => Some(Actual::Preempted(preempted)),
            Claim::HoldsAtLeast(least) if held < megabytes(least) => holds(megabytes(least)),
            Claim::HoldsAtMost(most) if held > megabytes(most) => holds(megabytes(most)),
            _ => None,
        })
    }
}
