//! What Hadoop's own message says, where nothing can be replayed.

use super::cited::Citer;
use super::{ExplainedState, Explanation};
use crate::cluster::{AppState, Clue, Paste, RejectionClue, Size, SkipClue};
use crate::diagnostic::Reason;
use crate::diagnostic::words::{self, decimal};
use crate::engine::Stage;
use crate::hadoop::keys;
use crate::queues::Config;
use crate::settings::Settings;

const FULL: f64 = 99.99;

fn amounts(size: &Size) -> String {
    words::memory(size.memory)
}

impl Paste {
    /// The reason that the message names, or that its figures leave no doubt of.
    pub fn reason(&self) -> Option<Reason> {
        match self.clue.as_ref()? {
            Clue::Rejected { reason, .. } => Some(reason.reason()),
            Clue::TooLarge { .. } => Some(Reason::RequestTooLarge),
            Clue::AmLimit { is_users, .. } => Some(if *is_users { Reason::UserAmLimit } else { Reason::QueueAmLimit }),
            Clue::NoNodes => Some(Reason::NoNodes),
            Clue::Activated { total, .. } if total.memory == 0 => Some(Reason::NoNodes),
            Clue::Activated { maximum, .. } if *maximum == 0.0 => Some(Reason::NoPartitionCapacity),
            Clue::Activated { used, .. } if *used >= FULL => Some(Reason::PartitionFull),
            Clue::Activated { used, maximum, .. } if used + (100.0 - FULL) >= *maximum => Some(Reason::QueueMaximum),
            Clue::Activated { remark, .. } => remark.map(SkipClue::reason),
            Clue::Launching | Clue::NoExecutors | Clue::FairScheduler => None,
        }
    }

    /// The sentence, its arithmetic, and what the message leaves open.
    fn words(&self) -> (String, Vec<String>, Vec<String>) {
        let app = self.app.as_deref().unwrap_or("The application");
        let queue = self.queue.as_deref().unwrap_or("its queue");
        let place = if self.partition.is_default() {
            "the default partition".to_owned()
        } else {
            format!("partition {}", self.partition)
        };
        let mut working = Vec::new();
        let mut open = Vec::new();
        let summary = match &self.clue {
            Some(Clue::Rejected { reason, limit }) => format!("{app} is rejected: {}", self.rejection(*reason, *limit)),
            Some(Clue::TooLarge { asked, most, is_am }) => {
                let [asked, most] = if asked.memory > most.memory {
                    [asked, most].map(|it| format!("{} MB", it.memory))
                } else {
                    [asked, most]
                        .map(|it| if it.custom.is_empty() { words::count(it.vcores, "vcore") } else { it.to_string() })
                };
                open.push("The largest container is the least of the cluster's maximum, the queue's and the largest node; the message does not say which.".to_owned());
                let what = is_am.map_or("a container", |is_am| if is_am { "an AM" } else { "executors" });
                format!("{app} is refused: it asks for {what} of {asked}, and the largest has {most}")
            }
            Some(Clue::AmLimit { is_users, limit, used, .. }) => {
                let wanted = self.am.clone().unwrap_or_default();
                let sum = used.memory + wanted.memory;
                if *is_users {
                    open.push("The message has what all AMs in the queue hold, and not this user's part.".to_owned());
                } else if sum > limit.memory {
                    working.push(format!(
                        "{} MB held + {} MB wanted = {sum} MB, which is more than {} MB",
                        used.memory, wanted.memory, limit.memory
                    ));
                    working.extend((limit.memory > 0).then(|| {
                        format!(
                            "The limit would have to be {} times as large",
                            decimal((sum as f64 * 100.0 / limit.memory as f64).ceil() / 100.0, 2)
                        )
                    }));
                } else {
                    working.push(format!(
                        "{} vcores held + {} wanted is more than {}",
                        used.vcores, wanted.vcores, limit.vcores
                    ));
                }
                open.push(
                    "The message does not say which applications hold the AMs, or when they will end.".to_owned(),
                );
                let whose =
                    if *is_users { format!("{} ", self.user.as_deref().unwrap_or("its user")) } else { String::new() };
                format!(
                    "{app} waits for its AM: {queue} allows {whose}{} of AMs, the queue's AMs hold {}, and this one needs {}",
                    amounts(limit),
                    amounts(used),
                    amounts(&wanted)
                )
            }
            Some(Clue::NoNodes) => format!(
                "{app} waits for its AM: the cluster has no healthy node; yarn node -list -all shows their states"
            ),
            Some(Clue::Activated { total, used, maximum, .. }) => {
                let [used, maximum] = [used, maximum].map(|percent| decimal(*percent, 2));
                working.push(format!("It has passed the AM limits, and {queue} holds {used}% of {place}, which has {}, and may hold {maximum}%", amounts(total)));
                let why = match self.reason() {
                    Some(Reason::NoNodes) => format!("{place} has no nodes"),
                    Some(Reason::NoPartitionCapacity) => format!("{queue} has no capacity in {place}"),
                    Some(Reason::PartitionFull) => format!("{queue} holds all of {place}"),
                    Some(Reason::QueueMaximum) => format!("{queue} is at its maximum of {maximum}%"),
                    Some(Reason::UserLimit) => "its user is at the user limit".to_owned(),
                    Some(_) => {
                        "the last node that it was offered is on its blacklist, or not one that it takes".to_owned()
                    }
                    None => {
                        open.push("It may be partition-full, no-node-fits, user-limit, or the maximum of the queue or an ancestor, if the AM would pass that. The message has nothing on other queues, users or nodes.".to_owned());
                        "it has passed the AM limits, and the message does not say what keeps it from a node".to_owned()
                    }
                };
                format!("{app} waits for its AM: {why}")
            }
            Some(Clue::Launching) => format!(
                "{app} does not wait for the scheduler: its AM has a container, and has yet to start or to register; see the AM's log"
            ),
            Some(Clue::NoExecutors) => {
                format!("{app} runs and waits for executors, and Spark's message does not say why")
            }
            Some(Clue::FairScheduler) => format!("{app} waits in the Fair Scheduler, which capsched does not model"),
            None if self.state == Some(AppState::Accepted) => {
                open.push(format!("From 3.3, {} leaves the diagnostics empty; before 2.8 they always are; and a client may have cut them off.", keys::PARALLEL_APPS.name));
                format!("{app} waits for its AM, and the text does not say why")
            }
            None if self.state == Some(AppState::Running) => {
                format!("{app} runs; the text does not say whether it waits for containers")
            }
            None => format!(
                "{app} does not wait for the scheduler: it is {}, and the text names no rejection",
                self.state.as_ref().map_or("not ACCEPTED", AppState::name)
            ),
        };
        (summary, working, open)
    }

    fn rejection(&self, reason: RejectionClue, limit: Option<i64>) -> String {
        let queue = self.queue.as_deref().unwrap_or("its queue");
        let user = self.user.as_deref().unwrap_or("its user");
        let most = limit.map_or("its most".to_owned(), |limit| words::count(limit, "application"));
        match reason {
            RejectionClue::UnknownQueue => format!(
                "there is no queue {queue}; names are case-sensitive, and before 3.3 only the last part of a path counts"
            ),
            RejectionClue::AmbiguousQueue => format!("several queues are called {queue}; give the full path"),
            RejectionClue::NotALeaf => format!("{queue} is a parent, and only a leaf takes applications"),
            RejectionClue::QueueStopped => format!("{queue} or a queue above it is STOPPED"),
            RejectionClue::AclDenied => format!("no ACL of {queue} or above it names {user}"),
            RejectionClue::PriorityDenied => format!("{} does not give {user} this priority", keys::PRIORITY_ACL.name),
            RejectionClue::MaxApplications if limit.is_none() => {
                "the cluster has as many applications as maximum-applications allows".to_owned()
            }
            RejectionClue::MaxApplications => {
                format!("{queue} has {most}, which is its limit; a queue without capacity takes none")
            }
            RejectionClue::MaxApplicationsPerUser => {
                format!("{queue} has {most} of {user}, which is the limit for one user")
            }
            RejectionClue::PlacementRejected => "the mappings reject it, or need groups that its user lacks".to_owned(),
            RejectionClue::QueueNotCreated => format!("{queue} cannot be created"),
            _ if self.partition.is_default() => {
                format!("it asks for a label, but {} is false", keys::LABELS_ENABLED.name)
            }
            _ => format!("the cluster lacks the label {}, or {queue} may not use it", self.partition),
        }
    }

    /// With a configuration, it points to the lines that decide the reason.
    pub fn explain(&self, file: Option<(&Config, &Settings)>) -> Explanation {
        let (summary, working, unknown) = self.words();
        let reason = self.reason();
        let queue = file.zip(self.queue.as_ref()).and_then(|((config, _), name)| config.find(name).one());
        let cite = |((config, settings), reason)| {
            Citer { config, settings, live: None, reported_by: None }.of_reason(reason, queue, &self.partition)
        };
        let state = match &self.clue {
            Some(Clue::Rejected { .. }) => ExplainedState::App(Stage::Rejected),
            Some(Clue::TooLarge { .. }) if self.state != Some(AppState::Running) => {
                ExplainedState::App(Stage::Rejected)
            }
            Some(Clue::NoExecutors) => ExplainedState::App(Stage::Running),
            Some(_) if self.state.is_none() => ExplainedState::App(Stage::Accepted),
            _ => self.state.as_ref().map_or(ExplainedState::Unknown, ExplainedState::reported),
        };
        Explanation {
            app: self.app.clone().unwrap_or_default(),
            user: self.user.clone(),
            state,
            queue: queue.map(|queue| queue.path.clone()).or(self.queue.clone()),
            settings: file.zip(reason).map(cite).unwrap_or_default(),
            reason,
            summary,
            working,
            unknown,
            ..Explanation::default()
        }
    }
}
