//! Plays a scenario, and stops at each second that an expectation looks at.

use super::{Amount, Claim, Expectation, Subject};
use crate::algorithms::sort;
use crate::diagnostic::Reason;
use crate::document::Fault;
use crate::engine::{AppId, Engine, EngineView, PartitionId, QueueSerial, Stage, Why};
use crate::hadoop::{MEMORY, Partition};

#[derive(Debug, Default)]
pub struct Outcome {
    /// The first, if it failed.
    pub failure: Option<Failure>,
    /// How many of its applications failed.
    pub failures: usize,
}

#[derive(Debug)]
pub struct Failure {
    pub at: u32,
    pub app: Option<AppId>,
    pub actual: Actual,
    /// The limit that binds, and the application that it holds back.
    pub because: Option<(AppId, Why)>,
}

#[derive(Debug)]
pub enum Actual {
    NotSubmitted,
    InQueue(String),
    State(Stage),
    Reason(Option<Reason>),
    /// It had not started, or not finished, in time.
    Late,
    Preempted(u64),
    /// In MB: what is held, what was expected, and the most that the queue may hold.
    Holds {
        held: i64,
        bound: i64,
        maximum: i64,
    },
}

/// One outcome for each expectation. Without `until`, the scenario is played until nothing more can happen.
pub fn judge(engine: &mut Engine, expectations: &[Expectation]) -> Result<Vec<Outcome>, Fault> {
    let workload = engine.workload();
    let mut checks: Vec<(Option<u32>, usize, Option<usize>)> = Vec::new();
    for (number, expectation) in expectations.iter().enumerate() {
        checks.extend(expectation.subjects().into_iter().map(|app| (expectation.second(app, workload), number, app)));
    }
    sort::by_key(&mut checks, |&(at, number, app)| (at.is_none(), at, number, app));
    let mut end = None;
    let mut play_to = |engine: &mut Engine, second: Option<u32>| {
        let last = engine.play(second.or(workload.last_second()).or(end));
        let last = last.map_err(|error| Fault::unplaced(error.to_string()))?;
        end = second.is_none().then_some(last);
        Ok(last)
    };
    let mut outcomes: Vec<Outcome> = expectations.iter().map(|_| Outcome::default()).collect();
    let mut misnamed = Vec::new();
    for (at, number, app) in checks {
        let at = play_to(engine, at)?;
        let engine = engine.view();
        let app = app.map(AppId::at);
        let expectation = &expectations[number];
        let actual = match (&expectation.subject, app) {
            (Subject::Queue { name, user }, _) => {
                misnamed.extend(engine.config().named(name).is_err().then_some((name, expectation)));
                Look { engine, expectation }.at_queue(name, user.as_deref())?
            }
            (_, Some(app)) if engine.is_submitted(app) => Look { engine, expectation }.at_app(app)?,
            _ => Some((Actual::NotSubmitted, None)),
        };
        if let Some((actual, because)) = actual {
            outcomes[number].failures += 1;
            outcomes[number].failure.get_or_insert(Failure { at, app, actual, because });
        }
    }
    play_to(engine, None)?;
    // A queue may be yet to be created when it is looked at, and holds nothing then. One that never exists is a slip.
    for (name, expectation) in misnamed {
        engine.view().config().named(name).map_err(|why| expectation.fault(why.to_string()))?;
    }
    Ok(outcomes)
}

impl Expectation {
    fn fault(&self, message: String) -> Fault {
        Fault { line: self.line, column: self.column, message }
    }
}

/// `None` when the expectation holds.
type Verdict = Option<(Actual, Option<(AppId, Why)>)>;

struct Look<'a> {
    engine: EngineView<'a>,
    expectation: &'a Expectation,
}

impl Look<'_> {
    fn at_app(&self, number: AppId) -> Result<Verdict, Fault> {
        let engine = self.engine;
        let app = self.engine.app(number);
        let unless = |holds: bool, actual: Actual| Some(actual).filter(|_| !holds);
        let actual = match &self.expectation.claim {
            // A bound would hold of one that never ran.
            Claim::LandsIn(_) | Claim::PreemptedAtMost(_) | Claim::HoldsAtMost(_) if app.stage == Stage::Rejected => {
                Some(Actual::State(app.stage))
            }
            Claim::LandsIn(name) => {
                let path = engine.queue(app.queue).path;
                let is_there = engine.config().find(name).one().is_some_and(|queue| queue.path == path);
                return Ok(unless(is_there, Actual::InQueue(path.to_owned())).map(|actual| (actual, None)));
            }
            Claim::State(state) => unless(app.stage.reported() == *state, Actual::State(app.stage)),
            Claim::Reason(reason) => {
                let actual = engine.why(number).as_ref().map(Why::reason);
                unless(actual == Some(*reason), Actual::Reason(actual))
            }
            Claim::StartsWithin(_) => unless(app.started_at.is_some(), Actual::Late),
            Claim::FinishesWithin(_) => unless(app.finished_at.is_some(), Actual::Late),
            Claim::PreemptedAtMost(_) | Claim::HoldsAtLeast(_) | Claim::HoldsAtMost(_) => {
                self.of_holder(app.queue, app.preemptions, |partition| engine.held_by(number, partition)[MEMORY])?
            }
        };
        Ok(actual.map(|actual| (actual, engine.why(number).map(|why| (number, why)))))
    }

    fn at_queue(&self, name: &str, user: Option<&str>) -> Result<Verdict, Fault> {
        let engine = self.engine;
        let Ok(queue) = engine.config().named(name).map(|queue| engine.serial(queue.id)) else {
            return Ok(self.of_holder(QueueSerial::ROOT, 0, |_| 0)?.map(|actual| (actual, None)));
        };
        let is_own = |&app: &AppId| {
            let app = engine.app(app);
            engine.lineage(app.queue).any(|above| above == queue)
                && user.is_none_or(|user| *app.submission.user == *user)
        };
        let apps = engine.app_ids().filter(is_own);
        let preempted = apps.clone().map(|app| engine.app(app).preemptions).sum();
        let actual = self.of_holder(queue, preempted, |partition| {
            apps.clone().map(|app| engine.held_by(app, partition)[MEMORY]).sum()
        })?;
        let is_short = matches!(self.expectation.claim, Claim::HoldsAtLeast(_));
        Ok(actual.map(|actual| (actual, apps.filter(|_| is_short).find_map(|app| Some((app, engine.why(app)?))))))
    }

    fn of_holder(
        &self,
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
        Ok(match self.expectation.claim {
            Claim::PreemptedAtMost(most) if preempted > most => Some(Actual::Preempted(preempted)),
            Claim::HoldsAtLeast(least) if held < megabytes(least) => holds(megabytes(least)),
            Claim::HoldsAtMost(most) if held > megabytes(most) => holds(megabytes(most)),
            _ => None,
        })
    }
}
