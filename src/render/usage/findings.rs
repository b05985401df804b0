//! Each finding in words: what happened, in the operator's numbers, and then what to do.

use serde::Serialize;

use super::Reported;
use super::words::{self, duration, floats, percent, share_of_time};
use crate::diagnostic::words::{count, list};
use crate::hadoop::{MEMORY, Resources};
use crate::usage::{Certainty, Figures, Finding, FindingKind, Origin, PartitionUse, Report, Times};

/// The text and the page lead with so many, of which so many may be of one kind.
const MOST_SHOWN: usize = 6;
const MOST_OF_A_KIND: usize = 2;
/// Of several idle queues, so many are named.
const MOST_IDLE: usize = 4;

#[derive(Serialize)]
pub struct Worded {
    /// A few words that can stand alone.
    pub headline: String,
    pub evidence: String,
    pub advice: String,
}

/// What leads a report.
#[derive(Serialize)]
pub struct Lead {
    pub findings: Vec<Worded>,
    pub others: Vec<Worded>,
    /// Why there is no finding.
    pub remark: Option<String>,
    pub next: Option<Step>,
}

#[derive(Serialize)]
pub struct Step {
    pub purpose: &'static str,
    pub command: String,
}

pub fn lead(reported: &Reported) -> Lead {
    let report = reported.report;
    let remark = match report.findings.len() {
        0 if !report.has_nodes => {
            Some("Without the nodes, use cannot be held against guarantees: give --nodes.".to_owned())
        }
        0 if report.period.is_polled => Some("Nothing stands out.".to_owned()),
        0 => Some("Nothing stands out in the means and the waits.".to_owned()),
        _ => None,
    };
    let is_wrong = |it: &Finding| matches!(it.kind, FindingKind::WrongNodes | FindingKind::WrongQueues);
    let fits_work = report.has_nodes && !report.findings.iter().any(is_wrong);
    let next = if report.period.is_polled {
        (fits_work && !report.findings.is_empty()).then(|| Step {
            purpose: "To have changes found and tried on this work:",
            command: format!("capsched recommend {} {}", reported.input, reported.workload),
        })
    } else {
        Some(Step {
            purpose: "To see peaks and starvation, and then have capsched recommend try changes, record the demand:",
            command: "capsched record RESOURCE_MANAGER_URL -o week.jsonl --for 7d".to_owned(),
        })
    };
    let all = &report.findings;
    let is_fresh = |&at: &usize| all[..at].iter().filter(|it| it.kind == all[at].kind).count() < MOST_OF_A_KIND;
    let (first, others) = all.split_at((0..all.len().min(MOST_SHOWN)).take_while(is_fresh).count());
    let [findings, others] = [first, others].map(|part| part.iter().map(|it| worded(report, it)).collect());
    Lead { findings, others, remark, next }
}

pub fn worded(report: &Report, finding: &Finding) -> Worded {
    let partition = &report.partitions[finding.partition];
    let figures = &partition.queues[finding.queues[0]];
    let subject = Subject { report, partition, figures, path: &report.member(figures).path };
    let (headline, evidence, advice) = match (finding.kind, figures.times()) {
        (FindingKind::WrongNodes, _) => subject.wrong_nodes(),
        (FindingKind::WrongQueues, _) => subject.wrong_queues(&finding.queues),
        (FindingKind::Full, times) => subject.full(times),
        (FindingKind::Idle, _) => subject.idle(&finding.queues),
        (FindingKind::DominantUser, _) => subject.dominant_user(),
        (FindingKind::Starved, Some(times)) => subject.starved(times),
        (FindingKind::AtMaximum, Some(times)) => subject.at_maximum(times),
        (FindingKind::HeldBack, Some(times)) => subject.held_back(times),
        (FindingKind::LongWaits, _) | (_, None) => subject.long_waits(),
    };
    Worded { headline: format!("{headline}{}.", partition.name.qualifier()), evidence, advice }
}

struct Subject<'a> {
    report: &'a Report<'a>,
    partition: &'a PartitionUse<'a>,
    figures: &'a Figures<'a>,
    path: &'a str,
}

/// A headline, the evidence and the advice.
type Parts = (String, String, String);

impl Subject<'_> {
    fn size(&self, amounts: &[f64]) -> String {
        words::size(self.report, self.partition, amounts)
    }

    fn limit(&self, amounts: &Option<Resources>) -> String {
        self.size(&amounts.as_ref().map(floats).unwrap_or_default())
    }

    fn guarantee(&self) -> String {
        let least = if self.figures.certainty == Certainty::AtLeast { "at least " } else { "" };
        format!("{least}{}", self.limit(&self.figures.guaranteed))
    }

    fn time(&self, time: i64) -> String {
        format!("{} ({} of the time)", duration(time), share_of_time(self.report, time))
    }

    /// What held a queue up while the cluster had room, and what to do about it.
    fn own_limits(&self, time: i64, of_ams: i64) -> (&'static str, String) {
        let is_created = self.report.member(self.figures).origin == Origin::Created;
        let whose = if is_created { "its template's" } else { "its" };
        if of_ams * 2 > time {
            (
                "It was mostly AMs that waited.",
                format!("Try raising {whose} maximum-am-resource-percent, or max-parallel-apps if that is set."),
            )
        } else {
            (
                "Running applications waited for more.",
                format!("Try raising {whose} user-limit-factor, or smaller containers."),
            )
        }
    }

    fn wrong_nodes(&self) -> Parts {
        let Figures { mean, guaranteed, .. } = self.figures;
        (
            "More was used than the nodes have".to_owned(),
            format!(
                "The mean use was {}, and they have {}, so no comparison here holds.",
                self.size(mean),
                self.limit(guaranteed)
            ),
            "Give the nodes of that time with --nodes.".to_owned(),
        )
    }

    fn wrong_queues(&self, queues: &[usize]) -> Parts {
        let all = || queues.iter().map(|&at| &self.partition.queues[at]);
        let share = all().map(|it| it.mean[MEMORY]).sum::<f64>() / self.partition.queues[0].mean[MEMORY];
        let paths = list(all().map(|it| &self.report.member(it).path), "and");
        (
            "Much work ran in queues that the configuration lacks".to_owned(),
            format!("Of the memory that was used, {} went to {paths}, so no queue is called idle.", percent(share)),
            "Give the configuration of that time.".to_owned(),
        )
    }

    fn full(&self, times: Option<Times>) -> Parts {
        let Figures { mean, guaranteed, .. } = self.figures;
        let mean = format!("The mean use was {} of {}.", self.size(mean), self.limit(guaranteed));
        let waited =
            times.map(|it| format!("Applications waited for {} with no room left. ", self.time(it.waiting_while_full)));
        (
            format!("The cluster was {}", if times.is_some() { "full" } else { "nearly full on average" }),
            waited.unwrap_or_default() + &mean,
            "Other shares only change who waits then: add nodes, or move work to quieter hours.".to_owned(),
        )
    }

    fn starved(&self, times: Times) -> Parts {
        let starved = times.starved.unwrap_or(0);
        let preemption = self.report.config.cluster.preemption;
        let (cause, advice) = if times.starved_by_others * 2 < starved {
            let (who, advice) = self.own_limits(starved - times.starved_by_others, times.only_ams_starved);
            (format!("For most of that the cluster had room. {who}"), advice)
        } else {
            let change = if preemption.value {
                "Let preemption take more or sooner"
            } else if preemption.origin.is_default() {
                "Turn preemption on if it is off"
            } else {
                "Turn preemption on"
            };
            ("Other queues held the room.".to_owned(), format!("{change}, or lower the maximums of those that borrow."))
        };
        (
            format!("{} was starved", self.path),
            format!("It waited for {} while under its guarantee of {}. {cause}", self.time(starved), self.guarantee()),
            advice,
        )
    }

    fn at_maximum(&self, times: Times) -> Parts {
        let maximum = self.limit(&self.figures.maximum);
        (
            format!("{} was held at its maximum", self.path),
            format!(
                "For {} it wanted more than its {maximum} while the cluster had room.",
                self.time(times.at_maximum_with_room)
            ),
            "Raise its maximum-capacity, unless that room is kept free on purpose.".to_owned(),
        )
    }

    fn held_back(&self, times: Times) -> Parts {
        let maximum = self.limit(&self.figures.maximum);
        let (who, advice) = self.own_limits(times.held_back, times.only_ams_held_back);
        (
            format!("{} left room unused", self.path),
            format!(
                "It waited for {} below its maximum of {maximum} while the cluster had room. {who}",
                self.time(times.held_back)
            ),
            advice,
        )
    }

    fn dominant_user(&self) -> Parts {
        let Figures { users, user_count, waits_of_others, .. } = self.figures;
        let (name, share) = users.first().map_or(("", 0.0), |user| (user.name, user.share));
        let wait = waits_of_others.map_or(String::new(), |waits| words::wait(waits.p95));
        (
            format!("One user dominates {}", self.path),
            format!(
                "{name} had {} of its memory, and {} waited {wait} at the 95th percentile.",
                percent(share),
                count(user_count - 1, "other user")
            ),
            "Try a lower minimum-user-limit-percent or fair ordering, or give that user a queue.".to_owned(),
        )
    }

    fn long_waits(&self) -> Parts {
        let evidence = self.figures.waits.map_or(String::new(), |waits| {
            let [median, p95] = [waits.median, waits.p95].map(words::wait);
            match waits.known {
                1 => format!("Its one application waited {median} for its AM."),
                known => format!("Of {known} waits for an AM, the median was {median} and the 95th percentile {p95}."),
            }
        });
        (
            format!("Applications waited long in {}", self.path),
            evidence,
            "Try a larger guarantee or a larger AM share.".to_owned(),
        )
    }

    fn idle(&self, queues: &[usize]) -> Parts {
        let all = Vec::from_iter(queues.iter().map(|&at| &self.partition.queues[at]));
        let advice = |whose: &str| {
            if all.iter().all(|it| it.polled.is_some()) {
                format!("If this period is typical, give part of {whose} to the queues that wait or borrow.")
            } else {
                format!("Totals hide bursts and jobs that still run, so record the demand before you lower {whose}.")
            }
        };
        if let [only] = all[..] {
            let used = match &only.polled {
                _ if !only.is_used() => "nothing".to_owned(),
                Some(it) => {
                    format!("{} on average and {} at its peak", self.size(&only.mean), self.size(&floats(&it.peak)))
                }
                None => format!("{} on average", self.size(&only.mean)),
            };
            let evidence = format!("It is guaranteed {}, and used {used}.", self.guarantee());
            return (
                format!("{} was {}idle", self.path, if only.is_used() { "mostly " } else { "" }),
                evidence,
                advice("its guarantee"),
            );
        }
        let guarantee = |it: &Figures| it.guaranteed.as_ref().map_or(0.0, |amounts| amounts[MEMORY] as f64);
        let memory = |amount| words::amount(MEMORY, amount);

        let more = (all.len() > MOST_IDLE).then(|| format!("{} more", all.len() - MOST_IDLE));
        let guaranteed: f64 = all.iter().copied().map(guarantee).sum();
        (
            format!("{} queues were mostly idle", all.len()),
            format!(
                "{} are guaranteed {}, which is {} of the memory, and on average they used {}.",
                list(all.iter().take(MOST_IDLE).map(|it| &self.report.member(it).path).chain(&more), "and"),
                memory(guaranteed),
                percent(guaranteed / guarantee(&self.partition.queues[0])),
                self.size(&[all.iter().map(|it| it.mean[MEMORY]).sum()]),
            ),
            advice("their guarantees"),
        )
    }
}
