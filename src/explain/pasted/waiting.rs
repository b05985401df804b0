//! An application that has no AM yet.

use super::{Evidence, says};
use crate::cluster::Size;
use crate::diagnostic::Reason;
use crate::diagnostic::words::{count, decimal, memory};
use crate::explain::Explanation;
use crate::hadoop::{Partition, keys};
use crate::settings::Cited;

impl Evidence<'_> {
    pub(super) fn waits(self, reason: Option<Reason>, why: &str) -> Explanation {
        says(reason, format!("{} waits for its AM: {why}", self.app()))
    }

    /// The figures are the limit that binds, and what all AMs of the queue hold.
    pub(super) fn am_limit(self, is_users: bool, figures: Option<(&Size, &Size)>) -> Explanation {
        let reason = Some(if is_users { Reason::UserAmLimit } else { Reason::QueueAmLimit });
        let queue = self.queue();
        let whose = if is_users { format!("{} ", self.user()) } else { String::new() };
        let mut answer = match figures.zip(self.paste.am.as_ref()) {
            None => self.waits(reason, &format!("with it, AMs would hold more than {queue} allows {whose}for them")),
            Some(((limit, used), wanted)) => {
                let by_vcores = !is_users && used.memory + wanted.memory <= limit.memory;
                let amount = |size: &Size| if by_vcores { count(size.vcores, "vcore") } else { memory(size.memory) };
                let [limit_text, used_text, wanted_text] = [limit, used, wanted].map(amount);
                let why = format!(
                    "{queue} allows {whose}{limit_text} of AMs{}, the queue's AMs hold {used_text}, and this one \
                     needs {wanted_text}",
                    self.paste.partition.qualifier()
                );
                let working = if is_users { Vec::new() } else { sum_against_limit(limit, used, wanted) };
                Explanation { working, ..self.waits(reason, &why) }
            }
        };
        if is_users {
            answer.unknown.push("The message has what all AMs in the queue hold, and not this user's part.".to_owned());
        }
        answer
            .unknown
            .push("The message does not say which applications hold the AMs, or when they will end.".to_owned());
        if figures.is_some_and(|(limit, _)| limit.memory == 0) {
            return self.without_am_share(answer);
        }
        let also = if is_users { format!(" or {}", keys::USER_FACTOR.name) } else { String::new() };
        answer.advice.push(format!(
            "Raise {}{also} of {queue} and refresh, or wait until one of its applications ends",
            keys::AM_PERCENT.name
        ));
        answer
    }

    /// Any share of nothing is nothing, so raising the share is no cure.
    fn without_am_share(self, mut answer: Explanation) -> Explanation {
        let (queue, label) = (self.queue(), &*self.paste.partition);
        let place = label.in_words();
        answer.working.push(format!(
            "A limit of 0 means that {queue} has no capacity in {place}, or that this has no nodes, unless {} is 0 itself",
            keys::AM_PERCENT.name
        ));
        answer.advice.push(format!(
            "Set {} of {queue} and of each queue above it, and refresh; and see with yarn node -list that {place} has nodes",
            keys::CAPACITY.for_label(label)
        ));
        answer
    }

    pub(super) fn no_nodes(self) -> Explanation {
        let why = "the cluster has no healthy node";
        let mut answer = match (&self.paste.app, &self.paste.state) {
            (None, None) => says(Some(Reason::NoNodes), format!("No application can start: {why}")),
            _ => self.waits(Some(Reason::NoNodes), why),
        };
        if self.paste.node_managers == Some(0) {
            answer.working.push("The ResourceManager had 0 NodeManagers when it was asked".to_owned());
        }
        answer.advice.push(
            "Run yarn node -list -all. A node that is UNHEALTHY most often has a full disk; one that is missing has \
             not started or cannot reach the ResourceManager, and its log says why"
                .to_owned(),
        );
        answer
    }

    pub(super) fn launching(self) -> Explanation {
        let summary = format!(
            "{} does not wait for the scheduler: its AM has a container, and has yet to start or to register; \
             see the AM's log",
            self.app()
        );
        says(None, summary)
    }

    /// The text does not have the diagnostics.
    pub(super) fn accepted(self) -> Explanation {
        let mut answer = says(None, format!("{} waits for its AM, and the text does not say why", self.app()));
        answer
            .working
            .extend(self.paste.node_managers.map(|nodes| format!("The cluster had {}", count(nodes, "NodeManager"))));
        let id = self.paste.app.as_deref().unwrap_or("APPLICATION_ID");
        answer
            .advice
            .push(format!("Paste the output of yarn application -status {id}, whose diagnostics usually say why"));
        answer
    }

    /// Every other cause writes diagnostics, in the releases that have this one.
    pub(super) fn undiagnosed(self) -> Explanation {
        let limits = self.parallel_app_limits();
        let key = keys::PARALLEL_APPS.name;
        if limits.is_empty() {
            let open = format!("From 3.3, {key} leaves the diagnostics empty; before 2.8 they always are.");
            return Explanation { unknown: vec![open], ..self.accepted() };
        }
        let why = format!(
            "as many applications run as {key} allows, which is the one limit that leaves the diagnostics empty"
        );
        let advice = format!("Raise {key} and refresh, or wait until one of those applications ends");
        Explanation { settings: limits, advice: vec![advice], ..self.waits(Some(Reason::MaxParallelApps), &why) }
    }

    /// Those that the files set for its queue, the queues above it, or its user.
    fn parallel_app_limits(self) -> Vec<Cited> {
        let Some((citer, leaf)) = self.citer().zip(self.leaf()) else { return Vec::new() };
        if !citer.config.profile.has_key(&keys::PARALLEL_APPS) {
            return Vec::new();
        }
        let of_queues =
            citer.config.lineage(leaf).filter_map(|queue| citer.on(queue, &keys::PARALLEL_APPS, Partition::DEFAULT));
        let of_user = citer.written(&keys::USER_PARALLEL_APPS.global().replace("<name>", self.user()));
        let of_user = of_user.unwrap_or_else(|| citer.global(&keys::USERS_PARALLEL_APPS));
        let mut all: Vec<Cited> = of_queues.chain([of_user]).filter(|limit| !limit.is_default).collect();
        all.dedup();
        all
    }
}

pub(super) fn opens_session() -> Explanation {
    let summary =
        "Hive is opening a Tez session, which takes until its AM runs, and the text does not say why that waits";
    let advice =
        "Find its id with yarn application -list -appStates ACCEPTED, and paste the output of yarn application -status";
    Explanation { advice: vec![advice.to_owned()], ..says(None, summary.to_owned()) }
}

fn sum_against_limit(limit: &Size, used: &Size, wanted: &Size) -> Vec<String> {
    let sum = used.memory + wanted.memory;
    if sum <= limit.memory {
        return vec![format!("{} vcores held + {} wanted is more than {}", used.vcores, wanted.vcores, limit.vcores)];
    }
    let times = (sum as f64 * 100.0 / limit.memory as f64).ceil() / 100.0;
    let arithmetic = format!(
        "{} MB held + {} MB wanted = {sum} MB, which is more than {} MB",
        used.memory, wanted.memory, limit.memory
    );
    let factor = (limit.memory > 0).then(|| format!("The limit would have to be {} times as large", decimal(times, 2)));
    [arithmetic].into_iter().chain(factor).collect()
}
