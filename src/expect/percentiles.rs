//! Claims about a share of many applications.

use super::judge::{Actual, Failure, Figure, Outcome, lateness};
use super::{Expectation, Milestone, Subject, Took};
use crate::engine::{AppId, EngineView, Why};

impl Expectation {
    /// Whether an application that has been submitted is among those that it is about.
    pub fn covers(&self, engine: EngineView, app: AppId) -> bool {
        let submission = engine.app(app).submission;
        submission.at >= self.since
            && !self.claim.needs_no_workload()
            && match &self.subject {
                Subject::Apps(_, apps) => apps.binary_search(&app.index()).is_ok(),
                Subject::Queue { name, user } => {
                    let top = || engine.config().find(name).one().map(|queue| engine.serial(queue.id));
                    user.as_deref().is_none_or(|user| *submission.user == *user)
                        && top().is_some_and(|top| engine.lineage(engine.bound_for(app)).any(|it| it == top))
                }
            }
    }
}

/// `delays` says what held each late application back when its time was up.
pub(super) fn judge(
    engine: EngineView,
    expectation: &Expectation,
    (of, percent, within): (Milestone, u8, u32),
    last: u32,
    delays: &[(AppId, Why)],
) -> Outcome {
    let own = engine.apps().filter(|app| expectation.covers(engine, app.id));
    let times: Vec<(AppId, Took)> = own.filter_map(|app| Some((app.id, of.took(app, last, within)?))).collect();
    let failure = |actual, because| Some(Failure { because, ..Failure::new(last, actual) });
    // A claim about nothing would hold of a queue that is misspelt, or that a mapping has emptied.
    let Some(took) = Took::percentile(times.iter().map(|&(_, took)| took), percent) else {
        return Outcome { failure: failure(Actual::NoApps, None), shortfall: 1.0, ..Outcome::default() };
    };
    let figure = Some(Figure::Time(took));
    if took.is_within(within) {
        return Outcome { figure, ..Outcome::default() };
    }
    let late: Vec<AppId> = times.iter().filter(|(_, took)| !took.is_within(within)).map(|&(app, _)| app).collect();
    let count = |why: &Why| delays.iter().filter(|(_, other)| other.reason() == why.reason()).count();
    let mut reasons = Vec::<&(AppId, Why)>::new();
    for delay in delays {
        reasons.extend(Some(delay).filter(|_| reasons.iter().all(|(_, known)| known.reason() != delay.1.reason())));
    }
    let commonest = reasons.into_iter().rev().max_by_key(|(_, why)| count(why)).cloned();
    Outcome {
        failure: failure(Actual::TooManyLate { late: late.len(), all: times.len(), took }, commonest),
        // The share that is late goes on falling where the percentile itself does not move.
        shortfall: lateness(took, within) + late.len() as f64 / times.len() as f64,
        figure,
        failed_apps: late,
    }
}
