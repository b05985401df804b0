//! The lines of recordings, gathered into what happened.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::BufRead;
use std::ops::Range;

use super::format::{AppChange, Cause, Poll, Shape};
use super::reader::{Ending, Line, read_lines};
use crate::cluster::traces::{Demand, Recorded, RecordedApp, Sample};
use crate::cluster::{Framework, NodeGroup, NodeLabel, time};
use crate::diagnostic::words::count;
use crate::error::{LineError, RecordingError, Unreadable};

pub const UNLISTED_WORK: &str = "the nodes held memory for applications that were not listed, so the recording lacks them; \
     with yarn.webapp.filter-entity-list-by-user, only a user in yarn.admin.acl sees all";

/// An AM's container lives a little longer than its application runs, so less work than this beside it counts as none.
const SECONDS_OF_SLACK: f64 = 3.0;

/// What a replay needs to know of a recording beside what is in `Recorded`.
#[derive(Default)]
pub struct Circumstances {
    /// Each stretch of polls, with the milliseconds between them.
    watches: Vec<(Range<i64>, i64)>,
    /// The first poll after each failover.
    failovers: Vec<i64>,
    /// The nodes that changed at each poll, by id.
    pub nodes: Vec<(i64, BTreeMap<String, Option<Shape>>)>,
    pub labels: Vec<NodeLabel>,
    /// The latest version of Hadoop.
    pub hadoop: Option<String>,
    /// The applications that were killed, failed or were forgotten.
    pub cut_short: BTreeSet<String>,
    pub unmanaged: BTreeSet<String>,
}

impl Circumstances {
    pub fn span(&self) -> Option<Range<i64>> {
        Some(self.watches.first()?.0.start..self.watches.last()?.0.end)
    }

    pub fn remark_on_gaps(&self) -> Option<String> {
        let gaps: i64 = self.watches.windows(2).map(|pair| pair[1].0.start - pair[0].0.end).sum();
        (self.watches.len() > 1).then(|| {
            let seconds = time::rough(u32::try_from(gaps / 1000).unwrap_or(u32::MAX));
            format!(
                "the recording has {}, of {seconds} in all, in which demand was not seen",
                count(self.watches.len() - 1, "gap")
            )
        })
    }

    /// The milliseconds between polls at this time.
    pub fn pause_at(&self, at: i64) -> i64 {
        let begun = self.watches.partition_point(|(watch, _)| watch.start <= at);
        self.watches.get(begun.saturating_sub(1)).map_or(0, |&(_, every)| every)
    }

    pub fn has_failover_within(&self, times: Range<i64>) -> bool {
        self.failovers.iter().any(|&at| times.start < at && self.poll_before(at) < times.end)
    }

    /// The last poll before this time, or the time itself for the first poll of all.
    pub fn poll_before(&self, at: i64) -> i64 {
        let earlier = self.watches.partition_point(|(watch, _)| watch.start < at);
        match self.watches[..earlier].last() {
            Some((watch, _)) if at > watch.end => watch.end,
            Some((watch, every)) => (at - every).max(watch.start),
            None => at,
        }
    }
}

#[derive(Default)]
struct AppStory {
    latest: AppChange,
    samples: Vec<Sample>,
    /// The queues that it was moved from.
    earlier_queues: Vec<String>,
    /// The times after its first launch in which it was back in ACCEPTED. The last may have no end yet.
    without_am: Vec<Range<i64>>,
    /// Stands for its launch where the release reports none.
    running_since: Option<i64>,
}

#[derive(Default)]
pub struct Timeline {
    circumstances: Circumstances,
    labels: BTreeMap<String, bool>,
    apps: HashMap<String, AppStory>,
    has_unlisted: bool,
    /// The next poll is the first of a file, and so has all that there is.
    is_new_file: bool,
    remarks: Vec<String>,
}

impl Timeline {
    /// Several files must come in order of time.
    pub fn read(&mut self, name: &str, from: &mut dyn BufRead) -> Result<(), Unreadable> {
        let mut is_watching = false;
        let ending = read_lines(name, from, &mut |line| match line {
            Line::Header => {
                self.is_new_file = true;
                Ok(())
            }
            Line::Poll(poll) if !is_watching && poll.watch.is_none() => Err(LineError::NoWatch),
            Line::Poll(poll) => {
                is_watching = true;
                self.add(poll)
            }
        })?;
        if let Ending::Torn { line, .. } = ending {
            self.remarks.push(format!("left out of {name}: line {line}, which is the last and is not whole"));
        }
        if is_watching { Ok(()) } else { Err(RecordingError::NoPoll { file: name.to_owned() }.into()) }
    }

    /// What an earlier file left standing, and the first poll of this one lacks, has gone in between.
    fn end_what_is_missing(&self, poll: &mut Poll) {
        let nodes: BTreeMap<_, _> = self.circumstances.nodes.iter().flat_map(|(_, changed)| changed).collect();
        for (id, _) in nodes.into_iter().filter(|(_, node)| node.is_some()) {
            poll.nodes.entry(id.clone()).or_insert(None);
        }
        for (id, _) in self.apps.iter().filter(|(_, story)| story.latest.ended.is_none()) {
            let forgotten = || Box::new(AppChange { forgotten: Some(true), ..AppChange::default() });
            poll.apps.entry(id.clone()).or_insert_with(forgotten);
        }
    }

    fn add(&mut self, mut poll: Poll) -> Result<(), LineError> {
        if std::mem::take(&mut self.is_new_file) {
            self.end_what_is_missing(&mut poll);
        }
        let Circumstances { watches, failovers, nodes, hadoop, .. } = &mut self.circumstances;
        let before = watches.last().map_or(poll.at, |(watch, _)| watch.end);
        if poll.at < before {
            return Err(LineError::Backwards);
        }
        if let Some(watch) = poll.watch {
            watches.push((poll.at..poll.at, i64::from(watch.every.max(1)) * 1000));
            failovers.extend((watch.after == Cause::Failover).then_some(poll.at));
            *hadoop = watch.hadoop;
        } else if let Some((watch, _)) = watches.last_mut() {
            watch.end = poll.at;
        }
        nodes.extend((!poll.nodes.is_empty()).then_some((poll.at, poll.nodes)));
        self.labels.extend(poll.labels);
        self.has_unlisted |= poll.unlisted.is_some();
        for (id, mut change) in poll.apps {
            let is_introduced = change.user.as_ref().is_some_and(|user| !user.is_empty())
                && change.queue.is_some()
                && (change.submitted.is_some() || change.hidden.is_some());
            if !is_introduced && !self.apps.contains_key(&id) {
                return Err(LineError::Stranger(id));
            }
            let story = self.apps.entry(id).or_default();
            if change.state.as_deref() == Some("RUNNING") && story.running_since.is_none() {
                // Only one that is new has `submitted`, and that was never seen to wait.
                story.running_since = change.submitted.or(Some(poll.at));
            }
            if let Some(containers) = change.containers.take() {
                // `collect` would keep the room for four that the parser has taken, in each of a week's samples.
                let mut demands = Vec::with_capacity(containers.len());
                demands.extend(containers.into_iter().map(Demand::from));
                story.samples.push(Sample { at: poll.at, demands });
            }
            if change.forgotten == Some(true) {
                change.ended = story.latest.ended.or(Some(before));
            }
            // A queue is only settled once the application has been accepted.
            let is_placed = story.latest.am.is_some();
            let is_moved = is_placed && change.queue.is_some() && change.queue != story.latest.queue;
            story.earlier_queues.extend(story.latest.queue.clone().filter(|_| is_moved));
            match (story.latest.state.as_deref(), change.state.as_deref(), story.without_am.last_mut()) {
                (Some("RUNNING"), Some("ACCEPTED"), _) => story.without_am.push(poll.at..i64::MAX),
                (Some("ACCEPTED"), Some("RUNNING"), Some(span)) => span.end = poll.at,
                _ => {}
            }
            story.latest.update(*change);
        }
        Ok(())
    }

    /// Adds what happened to `recorded`, and says what the recording lacks.
    pub fn finish(mut self, recorded: &mut Recorded, remarks: &mut Vec<String>) -> Circumstances {
        remarks.append(&mut self.remarks);
        remarks.extend(self.shortcomings());
        let mut circumstances = self.circumstances;
        let labels = self.labels.into_iter().map(|(name, is_exclusive)| NodeLabel { name: name.into(), is_exclusive });
        circumstances.labels = labels.collect();
        recorded.watched.extend(circumstances.watches.iter().map(|(watch, _)| watch.clone()));
        recorded.nodes.extend(groups_over_time(&circumstances.nodes));
        let start = circumstances.span().map_or(0, |span| span.start);
        for (id, story) in self.apps {
            let latest = &story.latest;
            if latest.ended.is_some() && latest.state.as_deref() != Some("FINISHED") {
                circumstances.cut_short.insert(id.clone());
            }
            circumstances.unmanaged.extend((latest.unmanaged == Some(true)).then(|| id.clone()));
            let hidden_in = latest.queue.iter().filter(|_| latest.submitted.is_none());
            let uncounted = |queue: &String| RecordedApp {
                queue: queue.clone(),
                user: latest.user.clone().unwrap_or_default(),
                ..RecordedApp::default()
            };
            recorded.unfinished.extend(hidden_in.chain(&story.earlier_queues).map(uncounted));
            recorded.apps.extend(story.app(id, start));
        }
        circumstances
    }

    fn shortcomings(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let mut remark = |applies: fn(&AppStory) -> bool, sentence: fn(String) -> String| {
            let apps = self.apps.values().filter(|story| applies(story)).count();
            remarks.extend((apps > 0).then(|| sentence(count(apps, "application"))));
        };
        remark(
            |story| story.latest.submitted.is_none(),
            |apps| format!("left out: {apps} that the ResourceManager hid from the recorder, so the load is too low"),
        );
        remark(
            |story| story.latest.forgotten == Some(true),
            |apps| {
                format!(
                    "the ResourceManager forgot {apps}, or the end fell between two files; each is taken to have ended when it was last seen"
                )
            },
        );
        remark(
            |story| story.latest.submitted.and(story.running_since).is_some() && story.latest.launched.is_none(),
            |apps| format!("of {apps}, the ResourceManager reported no launch, so the wait is only as polls saw it"),
        );
        remark(
            |story| !story.earlier_queues.is_empty(),
            |apps| format!("{apps} changed queues, and each counts in its last"),
        );
        remark(
            |story| story.latest.estimated == Some(true),
            |apps| format!("of {apps}, the containers' sizes were at times estimated from their sum"),
        );
        remarks.extend(self.has_unlisted.then(|| UNLISTED_WORK.to_owned()));
        remarks
    }
}

impl AppStory {
    /// `None` for one that was always hidden. `start` is that of the recording.
    fn app(self, id: String, start: i64) -> Option<RecordedApp> {
        let Self { latest, samples, running_since, without_am, .. } = self;
        let submitted = latest.submitted?;
        let mut app = RecordedApp {
            id,
            user: latest.user?,
            queue: latest.queue?,
            label: latest.label.unwrap_or_default().into(),
            priority: latest.priority.unwrap_or(0),
            framework: latest.kind.and_then(|kind| Framework::named(&kind)),
            submitted,
            launched: latest.launched.or(running_since).map(|launched| launched.max(submitted)),
            ended: latest.ended.map(|ended| ended.max(submitted)),
            am: latest.am.map(|am| (am.size(), am.label.into())),
            totals: latest.totals.map(Into::into),
            samples,
            without_am,
        };
        // Its containers came and went between two polls, so only its totals are known.
        let is_never_seen_busy = app.samples.iter().all(|sample| sample.demands.is_empty());
        let slack = app.am.as_ref().map_or(0.0, |(am, _)| am.memory as f64 * SECONDS_OF_SLACK);
        let has_worked = match app.launched {
            Some(launched) => launched >= start && app.task_work().is_some_and(|work| work > slack),
            None => app.totals.is_some_and(|spent| spent.memory_seconds > 0.0),
        };
        if is_never_seen_busy && has_worked {
            app.samples.clear();
        }
        Some(app)
    }
}

/// Equal nodes are one group, so that a large cluster that often changes takes little room.
fn groups_over_time(changes: &[(i64, BTreeMap<String, Option<Shape>>)]) -> Vec<(i64, Vec<NodeGroup>)> {
    let mut nodes = HashMap::<&str, &Shape>::new();
    let mut counts = BTreeMap::<&Shape, u32>::new();
    let mut all = Vec::new();
    for (at, changed) in changes {
        for (id, node) in changed {
            if let Some(old) = nodes.remove(id.as_str()) {
                counts.entry(old).and_modify(|count| *count -= 1);
            }
            if let Some(new) = node {
                nodes.insert(id, new);
                *counts.entry(new).or_default() += 1;
            }
        }
        counts.retain(|_, count| *count > 0);
        all.push((*at, counts.iter().map(|(shape, &count)| shape.group(count)).collect()));
    }
    all
}
