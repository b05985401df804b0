//! The questions of one poll of `record`. They are few, however many applications there are.

use super::manager::{API, Failure, Manager, UNFINISHED};
use super::{Access, Address};
use crate::cluster::application_id;
use crate::cluster::recording::{Look, Recorder};
use crate::cluster::rest::ClusterReport;
use crate::error::{ClusterError, RequestError, Unreadable};

/// Of applications that are asked about one by one, in each poll.
const MOST_LISTED: usize = 5;
const MOST_SOUGHT: usize = 20;
/// A node takes about 2 kB of a reply, so the nodes of a larger cluster are asked for only once in so many milliseconds.
const FEW_NODES: usize = 200;
const NODES_EVERY: i64 = 60_000;
/// A reply's date has whole seconds, so the clocks are taken to agree within this many milliseconds.
const CLOCK_TOLERANCE: i64 = 2_000;

pub struct Watcher<'a> {
    access: &'a Access,
    urls: Vec<String>,
    /// The one that answered last, which spares each poll the search for it and the challenge for a ticket.
    manager: Option<Manager<'a>>,
    /// How far the ResourceManager's clock is ahead of ours.
    skew: i64,
    nodes_at: Option<i64>,
}

impl<'a> Watcher<'a> {
    pub fn new(urls: &[String], access: &'a Access) -> Result<Self, Unreadable> {
        let urls = urls.iter().map(|url| Ok(Address::new(url)?.name())).collect::<Result<_, Unreadable>>()?;
        Ok(Self { access, urls, manager: None, skew: 0, nodes_at: None })
    }

    /// Those that were given, and those to which a standby has sent us.
    pub fn addresses(&self) -> &[String] {
        &self.urls
    }

    /// `clock` gives our own time, in milliseconds since 1970.
    pub fn look(&mut self, recorder: &mut Recorder, clock: &mut dyn FnMut() -> i64) -> Result<Look, Unreadable> {
        if let Some(manager) = self.manager.take()
            && let Ok(look) = self.ask(manager, recorder, clock)
        {
            return Ok(look);
        }
        self.nodes_at = None;
        let mut faults = Vec::new();
        for url in self.urls.clone() {
            let mut manager = Manager::at(&url, self.access)?;
            let found = manager.find_scheduler(&mut ClusterReport::default());
            match found.and_then(|()| self.ask(manager, recorder, clock)) {
                Ok(look) => return Ok(look),
                Err(failure) if failure.cause.may_pass() => faults.push(failure.into()),
                Err(failure) => return Err(failure.into()),
            }
        }
        Err(ClusterError::NoneAnswers(faults).into())
    }

    fn ask(
        &mut self,
        mut manager: Manager<'a>,
        recorder: &mut Recorder,
        clock: &mut dyn FnMut() -> i64,
    ) -> Result<Look, Failure> {
        let mut report = ClusterReport::default();
        let asked = clock();
        manager.need(&format!("{API}/apps?states={UNFINISHED}"), &mut report)?;
        let answered = clock();
        let agreeing = asked + self.skew - CLOCK_TOLERANCE..=answered + self.skew + CLOCK_TOLERANCE;
        if let Some(date) = manager.date.filter(|date| !agreeing.contains(date)) {
            self.skew = date + 500 - asked.midpoint(answered);
        }
        let at = (asked.midpoint(answered) + self.skew).max(recorder.last_poll().unwrap_or(0));

        // One that ends between the two questions is in both replies, and in the other order it would be in neither.
        let since = recorder.since(at);
        let mut ended = ClusterReport::default();
        let query = format!("states=FINISHED,FAILED,KILLED&finishedTimeBegin={since}&deSelects=resourceRequests");
        manager.need(&format!("{API}/apps?{query}"), &mut ended)?;
        report.take_later_apps(ended);
        manager.need(&format!("{API}/info"), &mut report)?;
        if recorder.node_count() <= FEW_NODES || self.nodes_at.is_none_or(|last| at - last >= NODES_EVERY) {
            manager.need(&format!("{API}/nodes?states=RUNNING,DECOMMISSIONING"), &mut report)?;
            self.nodes_at = Some(at);
        }
        if recorder.lacks_a_label(&report) {
            manager.want(&format!("{API}/get-node-labels"), &mut report);
        }
        // An id becomes part of an address.
        for id in recorder.missing(&report).iter().filter_map(|id| application_id(id)).take(MOST_SOUGHT) {
            match manager.need(&format!("{API}/apps/{id}"), &mut report) {
                Err(Failure { cause: RequestError::NoApi, .. }) => {}
                outcome => outcome?,
            }
        }

        report.name = manager.address.name();
        let mut look = Look { at, report, since };
        for id in recorder.choose_to_list(&look, MOST_LISTED).iter().filter_map(|id| application_id(id)) {
            // The poll stands without these, and says which sizes it has estimated.
            if manager.add_attempt(id, true, &mut look.report).is_err() {
                break;
            }
        }
        if !self.urls.contains(&look.report.name) {
            self.urls.push(look.report.name.clone());
        }
        self.manager = Some(manager);
        Ok(look)
    }
}
