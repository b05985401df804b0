//! Whether waiting will help. A copy of the engine plays on, and then others are ended to see whose end would.

use super::{Case, Reasons, called};
use crate::cluster::time;
use crate::engine::{AppId, Decision, Ending, Engine, EngineView, Stage, TraceEntry, Why};
use crate::error::Unreadable;

const LONGEST: u32 = 86_400;

/// After others have been ended, room is handed out within this many seconds.
const SOON: u32 = 120;

const MOST_TRIED: usize = 5;

pub struct Outlook {
    /// `None` where that turns on when other applications end, which is not known.
    pub helps: Option<bool>,
    pub after: Option<u32>,
    pub text: String,
}

/// A wait that ended with a container.
struct Served {
    after: u32,
    /// Those of its last second, after the endings of the few before.
    decisions: Vec<TraceEntry>,
}

impl Case<'_> {
    /// Plays until it gets a container.
    fn wait(self, engine: &mut Engine, longest: u32) -> Result<Option<Served>, Unreadable> {
        let first = engine.view().now();
        let last = first.saturating_add(longest);
        let is_served = |it: &TraceEntry| it.app == self.app && matches!(it.decision, Decision::Allocated { .. });
        let mut decisions = Vec::new();
        engine.keep_decisions();
        while engine.view().now() <= last && engine.view().app(self.app).stage.is_unfinished() {
            let second = engine.view().now();
            engine.step(last)?;
            decisions.extend(engine.take_decisions());
            if decisions.iter().any(is_served) {
                return Ok(Some(Served { after: second + 1 - first, decisions }));
            }
            // Room that is taken back is free two seconds after the kill.
            decisions.retain(|it| it.at + 5 > second && matches!(it.decision, Decision::Ended { .. }));
            if engine.view().is_at_end() {
                break;
            }
        }
        Ok(None)
    }

    fn is_served_without(self, others: &[AppId]) -> Result<bool, Unreadable> {
        let mut engine = self.engine.fork();
        engine.drop_later_events();
        for &other in others {
            let _ = engine.kill(other, None);
        }
        engine.settle();
        Ok(self.wait(&mut engine, SOON)?.is_some())
    }

    pub(super) fn outlook(self) -> Result<Option<Outlook>, Unreadable> {
        let Some(why @ (Why::Refused(_) | Why::AwaitsTurn)) = self.engine.why(self.app) else { return Ok(None) };
        let mut later = self.engine.fork();
        let served = self.wait(&mut later, LONGEST)?;
        let engine = later.view();
        let is_found = self.engine.app(self.app).submission.found.is_some();
        let next = if self.engine.app(self.app).stage == Stage::Accepted { "its AM" } else { "its next container" };
        if let Some(Served { after, decisions }) = served {
            let ended = decisions.iter().rev().filter_map(|it| match it.decision {
                Decision::Ended { ending, .. } => Some((ending, &engine.app(it.app).submission.name, it.app)),
                _ => None,
            });
            let cause = ended.min_by_key(|&(ending, ..)| ending != Ending::Preempted);
            if let Some((Ending::Preempted, name, _)) = cause.filter(|_| is_found) {
                let text = format!(
                    "Perhaps: preemption takes containers from {name}, and in the replay it gets {next} within {}. That needs enough room on one node, and the API does not show which containers are where.",
                    time::text(after)
                );
                return Ok(Some(Outlook { helps: None, after: None, text }));
            }
            let when = match cause {
                Some((Ending::Preempted, name, _)) => format!(", when preemption takes a container from {name}"),
                Some((.., app)) if app == self.app => ", when one of its own ends".to_owned(),
                Some((_, name, app)) if !engine.app(app).stage.is_unfinished() => {
                    format!(", when {} ends", called(name))
                }
                Some((_, name, _)) => format!(", when a container of {name} ends"),
                None => String::new(),
            };
            let doubt = if is_found && matches!(why, Why::AwaitsTurn) {
                " If it has waited longer, the cause is one that the API does not show."
            } else {
                ""
            };
            return Ok(Some(Outlook {
                helps: Some(true),
                after: Some(after),
                text: format!("Yes: it gets {next} within {}{when}.{doubt}", time::text(after)),
            }));
        }
        let holders = self.holders(&why);
        let mut when = None;
        for holder in holders.iter().filter(|holder| holder.number != self.app).take(MOST_TRIED) {
            if when.is_none() && self.is_served_without(&[holder.number])? {
                when = Some(format!("{} ends", called(&holder.app)));
            }
        }
        let others: Vec<AppId> = self.engine.app_ids().filter(|&other| other != self.app).collect();
        if when.is_none() && self.is_served_without(&others)? {
            when = Some("enough other applications end".to_owned());
        }
        let turns_over =
            self.engine.app(self.app).running() > 0 && holders.iter().any(|holder| holder.number == self.app);
        let own = if turns_over { "; it gets a container only as one of its own ends" } else { "" };
        let preempted = |engine: EngineView| engine.apps().map(|app| app.preemptions).sum::<u64>();
        let killed = match preempted(engine) > preempted(self.engine) {
            _ if engine.app(self.app).has_expired => " Its queue's lifetime kills it first.",
            true => " Preemption kills containers meanwhile, and none of that room reaches it.",
            false => "",
        };
        let (helps, text) = match when {
            Some(when) if is_found => {
                (None, format!("Yes, once {when}, or perhaps some containers do; how long they will run is not known."))
            }
            Some(when) => (Some(false), format!("Only once {when}, which does not happen within a day.{killed}")),
            None => (Some(false), format!("No: it would wait even with the cluster to itself{own}.{killed}")),
        };
        let is_for_room = holders.iter().any(|holder| holder.borrows && holder.number != self.app);
        let fault = Reasons(engine).preemption_fault().filter(|_| is_for_room);
        let text = [text].into_iter().chain(fault).collect::<Vec<_>>().join(" ");
        Ok(Some(Outlook { helps, after: None, text }))
    }
}
