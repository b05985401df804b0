//! The output of `recommend`, as `text` or `json`. This file has what both say, and `doubts` how far it can be trusted.

mod doubts;
pub mod json;
pub mod text;

use super::plan::PlanReport;
use super::test::expected;
use crate::cluster::{NodeGroup, NodesFlag};
use crate::diagnostic::words::{self, count, decimal};
use crate::hadoop::{PREFIX, Release};
use crate::queues::Config;
use crate::recommend::{Recommendation, Request, key_of};
use crate::settings::{Cited, Settings, View};

pub struct Advice<'a> {
    pub name: &'a str,
    /// As they are now.
    pub settings: &'a Settings,
    pub config: &'a Config,
    pub release: Release,
    pub nodes: &'a [NodeGroup],
    pub request: Request<'a>,
    pub found: &'a Recommendation,
    pub plan: Option<&'a PlanReport>,
    pub is_written: bool,
}

fn total(nodes: &[NodeGroup]) -> u32 {
    nodes.iter().map(|group| group.count).sum()
}

/// As `--nodes` takes it.
fn nodes_flag(group: &NodeGroup) -> String {
    NodesFlag::Group(group.clone()).to_string()
}

impl Advice<'_> {
    /// `None` where the promises hold in a replay that rests on applications whose demand is not known.
    pub fn is_met(&self) -> Option<bool> {
        let is_met = self.found.is_met();
        (!is_met || !self.found.is_guessed || self.request.promises.is_empty()).then_some(is_met)
    }

    fn promise(&self, at: usize) -> String {
        let promise = &self.request.promises[at];
        promise.name.clone().unwrap_or_else(|| expected(promise))
    }

    /// The value that a key has now, and its line if it has one of its own.
    fn present(&self, key: &str) -> Cited {
        let own = self
            .settings
            .find(View::Scheduler, key)
            .and_then(|id| Cited::of(self.settings, self.config.profile, id, None));
        own.unwrap_or_else(|| {
            let inherited = self.config.owner(key).and_then(|queue| {
                let name = key.strip_prefix(PREFIX)?.strip_prefix(&queue.path)?.strip_prefix('.')?;
                Some(self.config.settings_of(self.settings, queue).into_iter().find(|it| it.name == name)?.value)
            });
            let default = || key_of(key).and_then(|key| key.default).unwrap_or("").to_owned();
            Cited::by_default(key.to_owned(), &inherited.unwrap_or_else(default))
        })
    }

    /// The answer, in a sentence or two.
    fn summary(&self) -> String {
        let found = self.found;
        let changes = match found.steps.len() {
            1 => "one change".to_owned(),
            steps => count(steps, "change"),
        };
        let [verb, shortens] = if found.steps.len() == 1 { ["keeps", "makes"] } else { ["keep", "make"] };
        let all = found.promises.len();
        let promises = match all {
            1 => "the promise".to_owned(),
            2 => "both promises".to_owned(),
            _ => format!("all {all} promises"),
        };
        let loss = match self.request.loss {
            Some(crate::cluster::Loss::Rack) => ", even without any one rack".to_owned(),
            Some(crate::cluster::Loss::Nodes(lost)) => format!(", even without {}", count(lost, "node")),
            None => String::new(),
        };
        let narrowly = if found.noise.as_ref().is_some_and(|noise| noise.is_narrow()) { ", but narrowly" } else { "" };
        let answer = match (found.min_nodes.as_deref(), &found.noise) {
            (_, Some(noise)) if all == 0 && !found.steps.is_empty() => {
                format!("{changes} {shortens} the usual application {}% faster.", decimal(noise.gain * 100.0, 0))
            }
            _ if all == 0 && !found.steps.is_empty() => format!("{changes} {shortens} applications faster."),
            _ if all == 0 => "no change is recommended, since none that was tried is clearly better.".to_owned(),
            (Some(nodes), _) if self.request.seeks_min_nodes => {
                let [needed, now] = [total(nodes), total(self.nodes)];
                let how = match found.min_nodes_unchanged.as_deref() {
                    _ if found.steps.is_empty() => "as the queues are".to_owned(),
                    Some(unchanged) => format!("with {changes}, and {} without", total(unchanged)),
                    None => format!("with {changes}, and no number of nodes does without"),
                };
                let keep = if needed == 1 { "keeps" } else { "keep" };
                let comma = if loss.is_empty() { "" } else { "," };
                format!("{} {keep} {promises}{loss}{comma} {how}. The cluster has {now}.", count(needed, "node"))
            }
            _ if found.is_met() && found.steps.is_empty() => {
                format!("no change is needed: the queues keep {promises}{loss}{narrowly}.")
            }
            _ if found.is_met() => format!("{changes} {verb} {promises}{loss}{narrowly}."),
            (nodes, _) => {
                let kept = found.promises.iter().filter(|[_, after]| after.holds).count();
                let best = if found.steps.is_empty() { String::new() } else { format!(" The best keeps {kept}.") };
                let with = if found.steps.is_empty() { "As the queues are" } else { "With it" };
                let nodes = match nodes {
                    Some(nodes) => {
                        format!(" {with}, {} would do in place of {}.", count(total(nodes), "node"), total(self.nodes))
                    }
                    None if found.was_stopped => String::new(),
                    None => " More nodes would not do it either.".to_owned(),
                };
                let lead = if found.was_stopped {
                    "the search was stopped before it found a change that"
                } else {
                    "no change that was tried"
                };
                format!("{lead} keeps {promises}{loss}.{best}{nodes}")
            }
        };
        if found.is_guessed {
            format!(
                "Finished applications do not tell what they asked for, so this is only an estimate. In a replay of their totals, {answer}"
            )
        } else {
            words::sentence(answer.trim_end_matches('.'))
        }
    }

    /// What stands in the way of a promise that is not kept.
    fn conflict(&self, promise: usize) -> Option<String> {
        let conflict = self.found.conflicts.iter().find(|conflict| conflict.promise == promise)?;
        let others = conflict.breaks.iter().map(|&other| format!("\"{}\"", self.promise(other)));
        Some(if conflict.breaks.is_empty() {
            let cause = conflict.cause.as_ref().map_or(String::new(), |cause| format!(" {cause}"));
            format!("No change that was tried keeps it.{cause}")
        } else {
            format!("It conflicts with {}: what keeps this one breaks that.", words::list(others, "and"))
        })
    }
}
