//! How far a recommendation can be trusted, in sentences.

use super::Advice;
use crate::cluster::time;
use crate::diagnostic::words::{self, count, decimal};
use crate::expect::{Amount, Claim, Expectation, Quota};

use crate::recommend::{HeldOut, Noise, QueueFigures};

impl Advice<'_> {
    pub(super) fn doubts(&self) -> Vec<String> {
        let found = self.found;
        let stopped = found.was_stopped.then(|| {
            let better =
                if self.request.seeks_min_nodes { "a smaller cluster may do" } else { "a better change may exist" };
            format!("The search was stopped after {}, so {better}.", count(found.trials, "run"))
        });
        let ran_out = (found.ran_out && !found.was_stopped && !self.request.is_patient).then(|| {
            let hope = if found.is_met() { "a smaller change may do" } else { "there is more to try" };
            format!("The search ended after {}, and {hope}. --budget 10m lets it go on.", count(found.trials, "run"))
        });
        let totals = found.is_guessed.then(|| {
            let unknown = self.request.setup.workload.apps.iter().filter(|app| app.is_demand_unknown).count();
            format!(
                "Only totals are known of {}, so each asks for the mean of what it was given. Its waits may be off either \
                 way, and no promise can be confirmed. capsched record sees the demand.",
                count(unknown, "application")
            )
        });
        let ruled_out = (!found.ruled_out_by.is_empty() && !found.is_met()).then(|| {
            let rules = words::list(&found.ruled_out_by, "and");
            format!("Some changes were not tried, since check or plan would report {rules}.")
        });
        let others = (found.broke_others && !found.is_met())
            .then(|| "Some changes would do, but break what another scenario of the repository expects.".to_owned());
        let racks = (found.racks > 1)
            .then(|| format!("The nodes are spread over {} racks in today's proportions.", found.racks));
        let noise = found.noise.as_ref().map(|noise| self.of_noise(noise));
        [
            stopped,
            ran_out,
            totals,
            self.of_held_out(),
            noise,
            self.of_shares(),
            self.of_endless(),
            racks,
            ruled_out,
            others,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The table's times say nothing of these.
    fn of_endless(&self) -> Option<String> {
        let worse = self.found.queues.iter().filter(|queue| queue.sides[1].lacking > queue.sides[0].lacking);
        let lacks = worse.map(|QueueFigures { path, sides: [before, after] }| {
            format!("{} in {path}, in place of {}", count(after.lacking, "container"), before.lacking)
        });
        Some(Vec::from_iter(lacks))
            .filter(|all| !all.is_empty())
            .map(|all| format!("Applications that never end are left waiting for {}.", words::list(all, "and")))
    }

    fn of_shares(&self) -> Option<String> {
        let is_share = |promise: &Expectation| {
            matches!(promise.claim, Claim::HoldsAtLeast(Amount::Percent(_)) | Claim::Size(_, Quota::Percent(_)))
        };
        let is_resized = self.found.min_nodes.is_some() || self.request.loss.is_some();
        (is_resized && self.request.promises.iter().any(is_share))
            .then(|| "A promise in percent is of the nodes that there are, and so shrinks with them.".to_owned())
    }

    fn of_held_out(&self) -> Option<String> {
        let untested = "so the change is not tested on work that it was not tuned on";
        match self.found.held_out {
            _ if self.found.steps.is_empty() => None,
            HeldOut::NotAsked => None,
            HeldOut::TooFewApps => Some(format!("The workload has too few applications to hold some out, {untested}.")),
            HeldOut::Indivisible => Some(format!(
                "A promise is about one moment, or has no application in the last third of the work, {untested}."
            )),
            HeldOut::Retuned => Some(format!(
                "What was tuned on the first two thirds of the work failed on the rest. This was tuned on all of it, \
                 {untested}, and other work may well need another."
            )),
            HeldOut::Tested { tuned_on, rest, from } => Some(format!(
                "The change was tuned on the first {}, and tested on the {rest} that came from {} on. The queues' figures \
                 are of those.",
                count(tuned_on, "application"),
                time::rough(from)
            )),
        }
    }

    fn of_noise(&self, noise: &Noise) -> String {
        let shifting = format!("With arrivals shifted by up to {}", time::text(noise.shift));
        let [gain, spread] = [noise.gain, noise.spread].map(|part| decimal(part * 100.0, 1));
        let [before, after] = noise.kept;
        let runs = noise.runs;
        if self.request.promises.is_empty() {
            return if self.found.steps.is_empty() {
                format!(
                    "The best change gained {gain}%, which is within the noise. {shifting}, the times vary by {spread}% \
                     without any change."
                )
            } else {
                format!(
                    "{shifting}, the times vary by {spread}% without any change, so the gain of {gain}% is more than noise."
                )
            };
        }
        let luck = if noise.is_narrow() { ", which is a narrow margin" } else { "" };
        let hold = if self.request.promises.len() == 1 { "the promise holds" } else { "the promises hold" };
        let with = format!("{shifting}, {hold} in {after} of {runs} further runs");
        if self.found.steps.is_empty() || self.request.seeks_min_nodes {
            format!("{with}{luck}.")
        } else if noise.keeps_promises_too() {
            format!("{with} with the change, but also in {before} without it, so the gain is within the noise.")
        } else {
            format!("{with} with the change{luck}, and in {before} without it.")
        }
    }
}
