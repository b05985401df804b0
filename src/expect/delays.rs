//! What held back an application that finished too late. By then it may have all that it asked for, so the run is played
//! once more and the application is watched from its submission on.

use std::cmp::Reverse;

use super::judge::{Actual, Outcome};
use super::{Claim, Expectation, Milestone};
use crate::algorithms::sort;
use crate::diagnostic::Reason;
use crate::document::Fault;
use crate::engine::{AppId, Engine, EngineView, Options, Stage};
use crate::explain::Reasons;

#[derive(Debug)]
pub struct Delays {
    pub app: AppId,
    /// From its submission until it ended, or until the run did.
    pub seconds: u32,
    /// One for each reason, the longest first.
    pub waits: Vec<Wait>,
}

#[derive(Debug)]
pub struct Wait {
    pub reason: Reason,
    /// In all, which may be in several stretches.
    pub seconds: u32,
    /// When it first waited for this reason, and the limit as it was then.
    pub first_at: u32,
    pub words: String,
}

struct Watched {
    outcome: usize,
    delays: Delays,
    /// The last second of its life.
    end: u32,
    /// Which of its waits is going on, and since when.
    open: Option<(usize, u32)>,
}

impl Watched {
    fn close(&mut self, second: u32) {
        if let Some((wait, since)) = self.open.take() {
            self.delays.waits[wait].seconds += second.min(self.end).saturating_sub(since);
        }
    }

    /// Nothing changes in the seconds that are not played, so a wait lasts until the next look.
    fn look(&mut self, engine: EngineView, second: u32) {
        self.close(second);
        let app = self.delays.app;
        let Some(why) = engine.is_submitted(app).then(|| engine.why_at_a_glance(app)).flatten() else { return };
        let waits = &mut self.delays.waits;
        let known = waits.iter().position(|wait| wait.reason == why.reason());
        if known.is_none() {
            waits.push(Wait {
                reason: why.reason(),
                seconds: 0,
                first_at: second,
                words: Reasons(engine).why(app, &why),
            });
        }
        self.open = Some((known.unwrap_or(waits.len() - 1), second));
    }
}

/// Adds its delays to each failure of a claim about finishing. Of several late applications, those of the slowest are told.
/// `played` is the run that gave the outcomes, at its end.
pub fn add_delays(played: EngineView, expectations: &[Expectation], outcomes: &mut [Outcome]) -> Result<(), Fault> {
    let last = played.setup().workload.last_second().unwrap_or(played.now().saturating_sub(1));
    let watch = |(number, (expectation, outcome)): (usize, (&Expectation, &Outcome))| {
        let failure = outcome.failure.as_ref()?;
        let late = match (&expectation.claim, &failure.actual) {
            (Claim::FinishesWithin(_), Actual::Late) => Vec::from_iter(failure.app),
            (Claim::Percentile { of: Milestone::Finish, .. }, Actual::TooManyLate { .. }) => {
                outcome.failed_apps.clone()
            }
            _ => return None,
        };
        let ran = late.into_iter().map(|app| played.app(app)).filter(|app| app.stage != Stage::Rejected);
        let lives = ran.map(|app| (app, app.finished_at.or(app.ended_at).unwrap_or(last)));
        let (app, end) = lives.max_by_key(|(app, end)| end.saturating_sub(app.submission.at))?;
        let delays = Delays { app: app.id, seconds: end.saturating_sub(app.submission.at), waits: Vec::new() };
        Some(Watched { outcome: number, delays, end, open: None })
    };
    let mut all = Vec::from_iter(expectations.iter().zip(&*outcomes).enumerate().filter_map(watch));
    let Some(end) = all.iter().map(|watched| watched.end).max() else { return Ok(()) };
    let mut engine = Engine::new(played.setup(), Options::default());
    let replay = engine.play_watched(Some(end), &mut |engine, second| {
        for watched in all.iter_mut().filter(|watched| second <= watched.end) {
            watched.look(engine.view(), second);
        }
        Ok(())
    });
    replay.map_err(|error| Fault::unplaced(error.to_string()))?;
    for mut watched in all {
        watched.close(end);
        watched.delays.waits.retain(|wait| wait.seconds > 0);
        sort::by_key(&mut watched.delays.waits, |wait| Reverse(wait.seconds));
        if let Some(failure) = &mut outcomes[watched.outcome].failure {
            failure.delays = Some(watched.delays);
        }
    }
    Ok(())
}
