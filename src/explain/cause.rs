//! The sentence that leads an answer.

use super::{Case, ExplainedState, Explanation, Holder, Reasons};
use crate::cluster::time;
use crate::diagnostic::Reason;
use crate::diagnostic::words::{count, percent};
use crate::engine::{Refusal, Stage, Why};

impl Case<'_> {
    pub(super) fn add_cause(self, explanation: &mut Explanation) {
        let Some(why) = self.engine.why(self.app) else { return explanation.summary = self.not_waiting() };
        let name = self.name();
        let reasons = Reasons(self.engine);
        explanation.reason = Some(why.reason());
        explanation.holders = self.holders(&why);
        // Under an AM limit only AMs count.
        if ![Reason::QueueAmLimit, Reason::UserAmLimit].contains(&why.reason()) {
            for holder in &mut explanation.holders {
                holder.containers = self.listed_containers(holder.number);
            }
        }
        (explanation.working, explanation.settings) = match &why {
            Why::Rejected(rejection) | Why::RequestRefused(rejection) => {
                (self.rejection_working(rejection), self.of_rejection(rejection))
            }
            Why::Refused(refusal) => (self.working(refusal).unwrap_or_default(), self.settings(refusal)),
            Why::AwaitsTurn => Default::default(),
        };
        explanation.summary = match &why {
            Why::Rejected(rejection) => match self.doubt(rejection) {
                Some((reason, text)) => {
                    explanation.reason = Some(reason);
                    explanation.state = ExplainedState::Unknown;
                    text
                }
                None => format!("{name} is rejected: {}", reasons.rejection(rejection)),
            },
            Why::RequestRefused(rejection) => {
                format!("{name} gets no container, and a real job would fail: {}", reasons.rejection(rejection))
            }
            Why::Refused(refusal) => {
                format!("{name} waits for {}: {}", self.awaited(), self.sentence(refusal, &explanation.holders))
            }
            Why::AwaitsTurn => format!("{name} waits for {}: {}", self.awaited(), reasons.why(self.app, &why)),
        };
    }

    pub(super) fn awaited(self) -> String {
        let app = self.engine.app(self.app);
        if app.stage == Stage::Accepted { "its AM".to_owned() } else { count(app.waiting(), self.task_noun(self.app)) }
    }

    fn not_waiting(self) -> String {
        let app = self.engine.app(self.app);
        let name = self.name();
        let queue = self.engine.queue(app.queue).path;
        let waited = app.started_at.map(|at| at - app.submission.at).filter(|&seconds| seconds > 1);
        let earlier = waited.map_or(String::new(), |seconds| {
            format!(
                "; it waited {} for its AM, which --at {} explains",
                time::text(seconds),
                time::text(app.submission.at + seconds / 2)
            )
        });
        let shortfall = self.shortfall().map(|text| format!(", but {text}"));
        match app.stage {
            _ if !self.situation.has_real_nodes => {
                format!("{name} is accepted in {queue}{}", shortfall.unwrap_or_default())
            }
            Stage::Accepted if app.started_at.is_some() => {
                format!("{name} does not wait: its AM is starting in {queue}, and has not asked for anything yet")
            }
            Stage::Running | Stage::Accepted => {
                // The API has a request only as Hadoop has rewritten it.
                let has =
                    if app.submission.found.is_some() { "asks for nothing more" } else { "has all that it asked for" };
                format!(
                    "{name} does not wait: it runs in {queue}{}{earlier}",
                    shortfall.unwrap_or_else(|| format!(", and {has}"))
                )
            }
            Stage::Killed if app.has_expired => {
                format!("{name} does not wait: it outlived the lifetime of {queue}, and was killed{earlier}")
            }
            Stage::Killed if app.has_outlived_booking => {
                format!("{name} does not wait: it outlived its booking, and was killed{earlier}")
            }
            stage => format!("{name} does not wait: it is {}{earlier}", stage.name()),
        }
    }

    fn sentence(self, refusal: &Refusal, holders: &[Holder]) -> String {
        let leaf = self.engine.app(self.app).queue;
        let reasons = Reasons(self.engine);
        let (Refusal::QueueAmLimit { partition, limit, used, .. }
        | Refusal::UserAmLimit { partition, limit, used, .. }) = refusal
        else {
            return reasons.refusal(self.app, leaf, refusal);
        };
        let who = match holders {
            [one] => format!("{} holds", one.app),
            [] => "others held".to_owned(),
            all => format!("{} hold", count(all.len(), "application")),
        };
        let (whose, how) = match (refusal, self.engine.limits(leaf)) {
            (Refusal::UserAmLimit { .. }, _) => (format!("{} ", self.user()), String::new()),
            (_, Some(limits)) if *limit == self.engine.am_limit(leaf, *partition) => {
                let label = self.label(*partition);
                (
                    String::new(),
                    format!(
                        " ({} of {})",
                        percent(limits.am_percent(label)),
                        self.amounts(&self.am_base(limits, label))
                    ),
                )
            }
            _ => Default::default(),
        };
        let [limit, used] = [limit, used].map(|amounts| self.amounts(amounts));
        format!(
            "{} allows {whose}{limit} of AMs{}{how} and {who} {used}",
            self.engine.queue(leaf).path,
            reasons.place(*partition)
        )
    }
}
