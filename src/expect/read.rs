//! Reads the `expect` list. An entry with several claims gives one expectation for each.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::Milestone::{Finish, Start};
use super::{Access, Amount, Bound, Claim, Expectation, Milestone, Quota, Subject};
use crate::cluster::{MOST_SECONDS, Unseen, Workload, format, time};
use crate::diagnostic::Reason;
use crate::diagnostic::words::{self, quoted};
use crate::document::{Fault, Node, Value};
use crate::engine::Stage;

type Read = fn(&Node) -> Result<Claim, Fault>;

/// What a claim can be made of.
#[derive(PartialEq, Eq)]
enum About {
    App,
    AppOrQueue,
    /// An application or a queue, at a moment that must be given.
    Moment,
}

const CLAIMS: [(&str, About, Read); 16] = [
    ("lands_in", About::App, |node| node.string().map(Claim::LandsIn)),
    ("state", About::App, |node| one_of(node, &Stage::REPORTED, Stage::name).map(Claim::State)),
    ("reason", About::App, |node| one_of(node, Reason::OF_APPS, Reason::name).map(Claim::Reason)),
    ("starts_within", About::AppOrQueue, |node| node.seconds().map(Claim::StartsWithin)),
    ("finishes_within", About::AppOrQueue, |node| node.seconds().map(Claim::FinishesWithin)),
    ("wait_p50", About::AppOrQueue, |node| percentile(node, Start, 50)),
    ("wait_p90", About::AppOrQueue, |node| percentile(node, Start, 90)),
    ("wait_p95", About::AppOrQueue, |node| percentile(node, Start, 95)),
    ("wait_p99", About::AppOrQueue, |node| percentile(node, Start, 99)),
    ("finish_p50", About::AppOrQueue, |node| percentile(node, Finish, 50)),
    ("finish_p90", About::AppOrQueue, |node| percentile(node, Finish, 90)),
    ("finish_p95", About::AppOrQueue, |node| percentile(node, Finish, 95)),
    ("finish_p99", About::AppOrQueue, |node| percentile(node, Finish, 99)),
    ("preempted_at_most", About::AppOrQueue, |node| node.whole().map(Claim::PreemptedAtMost)),
    ("holds_at_least", About::Moment, |node| amount(node).map(Claim::HoldsAtLeast)),
    ("holds_at_most", About::Moment, |node| amount(node).map(Claim::HoldsAtMost)),
];

const SIZES: [(&str, Bound); 2] =
    [("guarantee_at_least", Bound::GuaranteeAtLeast), ("maximum_at_most", Bound::MaximumAtMost)];
const RIGHTS: [(&str, Access); 2] = [("may_submit", Access::MaySubmit), ("may_not_submit", Access::MayNotSubmit)];

/// What the expectations are about.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub workload: &'a Workload,
    /// Those whose groups are known.
    pub users: &'a BTreeMap<String, Vec<String>>,
    /// What a snapshot could not see of its cluster.
    pub unseen: &'a [Unseen],
}

fn percentile(node: &Node, of: Milestone, percent: u8) -> Result<Claim, Fault> {
    Ok(Claim::Percentile { of, percent, within: node.seconds()? })
}

/// `--goal`: one entry of `expect` on the command line, as in `queue=adhoc,wait_p95=60s`.
#[derive(Clone, Debug)]
pub struct Goal(Node);

/// What is wrong with one `--goal`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GoalError {
    #[error("{} is not KEY=VALUE, as in queue=adhoc,wait_p95=60s", quoted(.0))]
    NotKeyValue(String),
    #[error("{0} is given twice; each promise takes a --goal of its own")]
    Twice(String),
    #[error("{}", .0.message)]
    Entry(Fault),
}

impl FromStr for Goal {
    type Err = GoalError;

    fn from_str(flag: &str) -> Result<Self, GoalError> {
        let text = |text: &str| Node::of(Value::Text(text.trim().to_owned()));
        let mut entries = Vec::<(Node, Node)>::new();
        for item in flag.split(',').filter(|item| !item.trim().is_empty()) {
            let (key, value) = item.split_once('=').ok_or_else(|| GoalError::NotKeyValue(item.to_owned()))?;
            if entries.iter().any(|(given, _)| given.text().is_ok_and(|given| given == key.trim())) {
                return Err(GoalError::Twice(key.trim().to_owned()));
            }
            entries.push((text(key), text(value)));
        }
        let entry = Node::of(Value::Map(entries));
        entry.exactly(&format::EXPECTATION).map_err(GoalError::Entry)?;
        Ok(Self(entry))
    }
}

impl Goal {
    pub fn read(&self, setting: Setting) -> Result<Vec<Expectation>, Fault> {
        read_entry(&self.0, setting)
    }
}

pub fn read(scenario: &Node, setting: Setting) -> Result<Vec<Expectation>, Fault> {
    Ok(scenario
        .list("expect", |entry| read_entry(entry.exactly(&format::EXPECTATION)?, setting))?
        .into_iter()
        .flatten()
        .collect())
}

/// A claim with its subject, and the value that makes it.
type Made<'a> = (Subject, Claim, &'a Node);

fn read_entry(entry: &Node, setting: Setting) -> Result<Vec<Expectation>, Fault> {
    let workload = setting.workload;
    if let Some((key, _)) = entry.entries()?.iter().find(|(_, value)| matches!(value.value, Value::Null)) {
        return Err(key.fault(format!("{} has no value", key.text()?)));
    }
    let landing = landing(entry, setting)?;
    let mut made = of_workload(entry, workload, landing.is_some())?;
    made.extend(landing.into_iter().chain(sizes(entry)?).chain(rights(entry)?));
    if made.is_empty() {
        subject(entry, workload)?;
        let keys = [&CLAIMS.map(|it| it.0)[..], &SIZES.map(|it| it.0), &RIGHTS.map(|it| it.0)].concat().join(", ");
        return Err(entry.fault(format!("this expects nothing; give it one of {keys}")));
    }
    let expectation = |(subject, claim, value): Made| {
        refuse_unseen(&claim, setting.unseen).map_err(|why| value.fault(why))?;
        if let (Claim::Access(_), Some(label)) = (&claim, entry.get("label")) {
            return Err(label.fault("who may submit does not depend on a label; give this claim an entry without one"));
        }
        let expectation = Expectation {
            name: entry.optional("name", Node::string)?,
            subject,
            claim,
            since: 0,
            at: entry.optional("at", Node::seconds)?,
            label: entry.optional("label", Node::string)?,
            line: value.line,
            column: value.column,
        };
        let last = expectation.last_second(workload);
        let most = workload.last_second().unwrap_or(MOST_SECONDS);
        if let Some(last) = last.filter(|&last| last > most) {
            let [last, most] = [last, most].map(time::text);
            return Err(value.fault(format!("this is judged at {last}, but the scenario is played only until {most}")));
        }
        Ok(expectation)
    };
    made.into_iter().map(expectation).collect()
}

/// The claims about the workload's applications. `lands_in` is among them unless it `is_landing_made` already.
fn of_workload<'a>(entry: &'a Node, workload: &Workload, is_landing_made: bool) -> Result<Vec<Made<'a>>, Fault> {
    let mut all = Vec::new();
    for (key, about, read) in CLAIMS {
        let Some(value) = entry.get(key).filter(|_| key != "lands_in" || !is_landing_made) else { continue };
        let subject = subject(entry, workload)?;
        if about == About::App && matches!(subject, Subject::Queue { .. }) {
            let or_user = if key == "lands_in" { ", or give a \"user\"" } else { "" };
            return Err(value.fault(format!("{key} is about an application; name one with \"app\"{or_user}")));
        }
        if about == About::Moment && entry.get("at").is_none() {
            return Err(value.fault(format!("{key} is about one moment; give it with \"at\"")));
        }
        // Which applications a queue has is known only once they have been placed, so they are judged together.
        let claim = match (read(value)?, &subject) {
            (Claim::StartsWithin(within), Subject::Queue { .. }) => {
                Claim::Percentile { of: Start, percent: 100, within }
            }
            (Claim::FinishesWithin(within), Subject::Queue { .. }) => {
                Claim::Percentile { of: Finish, percent: 100, within }
            }
            (claim, _) => claim,
        };
        all.push((subject, claim, value));
    }
    Ok(all)
}

fn user_name(node: &Node) -> Result<String, Fault> {
    match node.text()? {
        name if name.is_empty() || name.contains([' ', ',', ':', '*']) => Err(node.fault(format!(
            "{} is not the name of one user; write several as a list, and a group as one of its members",
            quoted(name)
        ))),
        name => Ok(name.to_owned()),
    }
}

/// `lands_in`, unless it is about applications that the workload has.
fn landing<'a>(entry: &'a Node, setting: Setting) -> Result<Option<Made<'a>>, Fault> {
    let (Some(value), Some(written), None) = (entry.get("lands_in"), entry.get("user"), entry.get("app")) else {
        return Ok(None);
    };
    let name = written.text()?;
    let naming = entry.optional("queue", Node::string)?;
    let users = || setting.workload.apps.iter().map(|app| &*app.user);
    // A name that is nearly one of the events' is more likely a slip than another user, unless her groups are given.
    let is_of_events = users().any(|known| known == name)
        || !setting.users.contains_key(name) && words::closest(name, users()).is_some();
    if is_of_events && naming.is_none() {
        return Ok(None);
    }
    let subject = Subject::Queue { name: value.string()?, user: Some(user_name(written)?) };
    Ok(Some((subject, Claim::Access(Access::LandsIn { naming }), value)))
}

fn sizes(entry: &Node) -> Result<Vec<Made<'_>>, Fault> {
    let mut all = Vec::new();
    for (key, bound) in SIZES {
        let Some(value) = entry.get(key) else { continue };
        let (Some(queue), None) = (entry.get("queue"), entry.get("user").or(entry.get("app"))) else {
            return Err(
                value.fault(format!("{key} is about a whole queue; name one with \"queue\", and no user or app"))
            );
        };
        let subject = Subject::Queue { name: queue.string()?, user: None };
        all.push((subject, Claim::Size(bound, Quota::read(value)?), value));
    }
    Ok(all)
}

/// An entry for a user lists queues, and one for a queue lists users.
fn rights(entry: &Node) -> Result<Vec<Made<'_>>, Fault> {
    let mut all = Vec::new();
    for (key, access) in RIGHTS {
        let Some(value) = entry.get(key) else { continue };
        let usage = || value.fault(format!("write {{user: USER, {key}: QUEUE}} or {{queue: QUEUE, {key}: USER}}"));
        if value.items().is_empty() {
            return Err(usage());
        }
        for item in value.items() {
            let (user, queue) = match (entry.get("user"), entry.get("queue"), entry.get("app")) {
                _ if item.boolean().is_ok() => return Err(usage()),
                (Some(user), None, None) => (user, item),
                (None, Some(queue), None) => (item, queue),
                _ => return Err(usage()),
            };
            let subject = Subject::Queue { name: queue.string()?, user: Some(user_name(user)?) };
            all.push((subject, Claim::Access(access.clone()), item));
        }
    }
    Ok(all)
}

/// A snapshot has stand-ins for what it could not see, on which no promise may rest.
fn refuse_unseen(claim: &Claim, unseen: &[Unseen]) -> Result<(), String> {
    let lacking = match claim {
        Claim::Access(_) if unseen.contains(&Unseen::Mappings) => "mappings",
        Claim::Access(_) if unseen.contains(&Unseen::Site) => "yarn-site.xml",
        Claim::Size(..) if unseen.contains(&Unseen::Nodes) => "nodes",
        _ => return Ok(()),
    };
    Err(format!(
        "this snapshot lacks the cluster's {lacking}; put the promise in a scenario on the cluster's own files"
    ))
}

fn subject(entry: &Node, workload: &Workload) -> Result<Subject, Fault> {
    let user = entry.optional("user", |user| {
        let users = || workload.apps.iter().map(|app| &*app.user);
        let name = user.text()?;
        users().find(|&known| known == name).map(String::from).ok_or_else(|| user.fault(unknown("user", name, users())))
    })?;
    match (entry.get("app"), entry.get("queue"), user) {
        (Some(_), Some(queue), _) => {
            Err(queue.fault("name an app or a queue, not both; lands_in says where an application goes"))
        }
        (Some(app), None, None) => {
            let name = app.text()?;
            let apps = workload
                .apps
                .iter()
                .enumerate()
                .filter(|(_, app)| app.name == name || !name.is_empty() && *app.stream == *name);
            let numbers: Vec<usize> = apps.map(|(number, _)| number).collect();
            let names = workload.apps.iter().flat_map(|app| [app.name.as_str(), &app.stream]);
            if numbers.is_empty() {
                Err(app.fault(unknown("application", name, names)))
            } else {
                Ok(Subject::Apps(name.to_owned(), numbers))
            }
        }
        (None, Some(queue), user) => Ok(Subject::Queue { name: queue.string()?, user }),
        (None, None, Some(user)) => {
            let apps = workload.apps.iter().enumerate().filter(|(_, app)| *app.user == user);
            Ok(Subject::Apps(format!("each application of {user}"), apps.map(|(number, _)| number).collect()))
        }
        (Some(app), None, Some(_)) => Err(app.fault("name an app or a user, not both")),
        (None, None, None) => Err(entry.fault("say what this is about, with \"app\", \"user\" or \"queue\"")),
    }
}

fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let hint = words::closest(name, known).map_or(String::new(), |meant| format!("; did you mean {}?", quoted(meant)));
    format!("the scenario's events have no {noun} {}{hint}", quoted(name))
}

fn one_of<T: Copy>(node: &Node, all: &[T], name: fn(T) -> &'static str) -> Result<T, Fault> {
    let text = node.text()?;
    all.iter().copied().find(|&one| name(one).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<&str> = all.iter().copied().map(name).collect();
        let meant = words::closest(text, names.iter().copied());
        let hint = meant
            .map_or_else(|| format!("write one of {}", names.join(", ")), |meant| format!("did you mean {meant}?"));
        node.fault(format!("{} is not known here; {hint}", quoted(text)))
    })
}

/// `None` for an amount that is not a percentage. A small bare number is refused, since it was most likely meant as one.
pub(super) fn percent(node: &Node) -> Result<Option<f64>, Fault> {
    let text = node.text()?;

    match text.strip_suffix('%').map(|percent| percent.trim().parse()) {
        Some(Ok(percent @ 0.0..=100.0)) => Ok(Some(percent)),
        Some(_) => Err(node.fault(format!("{} is not a percentage from 0 to 100", quoted(text)))),
        None if text.parse().is_ok_and(|bare: f64| bare > 0.0 && bare <= 100.0) => {
            Err(node.fault(format!("{text} alone would be MB; give it a unit, as in 16g or 60%")))
        }
        None => Ok(None),
    }
}

fn amount(node: &Node) -> Result<Amount, Fault> {
    percent(node)?.map_or_else(|| node.megabytes().map(Amount::Megabytes), |percent| Ok(Amount::Percent(percent)))
}

impl Expectation {
    /// The second after which one of its applications, or its queue, is looked at; `None` for the last one played.
    pub(super) fn second(&self, app: Option<usize>, workload: &Workload) -> Option<u32> {
        match (&self.claim, app.map(|app| workload.apps[app].at)) {
            (Claim::StartsWithin(time) | Claim::FinishesWithin(time), Some(at)) => Some(at.saturating_add(*time)),
            (Claim::LandsIn(_), at) => self.at.or(at),
            _ => self.at,
        }
    }

    pub(super) fn subjects(&self) -> Vec<Option<usize>> {
        match (&self.subject, &self.claim) {
            (Subject::Queue { .. }, _) | (_, Claim::Percentile { .. }) => vec![None],
            (Subject::Apps(_, apps), _) => apps.iter().copied().map(Some).collect(),
        }
    }

    pub(super) fn last_second(&self, workload: &Workload) -> Option<u32> {
        self.subjects().into_iter().filter_map(|app| self.second(app, workload)).max()
    }
}
