//! `--submit`: one submission on the command line, turned into the event that a scenario would have.

use std::str::FromStr;
use std::sync::Arc;

use super::{Size, Submission, time};
use crate::diagnostic::words;
use crate::document::{Fault, Node, Value};
use crate::error::SizeError;

const KEYS: [&str; 12] = [
    "name",
    "user",
    "queue",
    "priority",
    "label",
    "am",
    "containers",
    "duration",
    "at",
    "repeat",
    "every",
    "reservation",
];

#[derive(Clone, Debug)]
pub struct SubmitFlag(pub(super) Arc<Node>);

/// What is wrong with one `--submit`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SubmitFlagError {
    #[error("\"{0}\" is not KEY=VALUE")]
    NotKeyValue(String),
    #[error("{0} is given twice; each application takes a --submit of its own")]
    Twice(String),
    #[error("\"{key}\" is not a key; did you mean {closest}?")]
    Misspelt { key: String, closest: &'static str },
    #[error("\"{0}\" is not a key; the keys are {keys}", keys = KEYS.join(", "))]
    UnknownKey(String),
    #[error("a duration needs containers, as in containers=10x4g")]
    DurationAlone,
    #[error("containers={0} is not COUNTxMEMORY[:VCORES], as in 100x4g:2")]
    Containers(String),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Time(#[from] time::TimeError),
    /// A scenario would have this fault in the same submission.
    #[error("{}", .0.message)]
    Submission(Fault),
}

impl SubmitFlag {
    /// An event that capsched has made up, and which is on no line.
    pub(super) fn of(event: &serde_json::Value) -> Self {
        fn node(value: &serde_json::Value) -> Value {
            match value {
                serde_json::Value::Null => Value::Null,
                serde_json::Value::String(text) => Value::Text(text.clone()),
                serde_json::Value::Array(items) => Value::List(items.iter().map(node).map(Node::of).collect()),
                serde_json::Value::Object(all) => {
                    Value::Map(all.iter().map(|(key, value)| entry(key, node(value))).collect())
                }
                other => Value::Text(other.to_string()),
            }
        }
        Self(Node::of(node(event)).into())
    }
}

type Entries = Vec<(Node, Node)>;

fn entry(key: &str, value: Value) -> (Node, Node) {
    (Node::of(Value::Text(key.to_owned())), Node::of(value))
}

fn text(key: &str, value: impl ToString) -> (Node, Node) {
    entry(key, Value::Text(value.to_string()))
}

/// Reads `queue=etl,user=ann,containers=100x4g:2,duration=10m`. A duration is of the requests before it that have none.
impl FromStr for SubmitFlag {
    type Err = SubmitFlagError;

    fn from_str(flag: &str) -> Result<Self, SubmitFlagError> {
        let mut event = Entries::new();
        let mut submit = Entries::new();
        let mut asks = Vec::<Entries>::new();
        let mut timed = 0;
        let mut last_duration = None;
        for item in flag.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').ok_or_else(|| SubmitFlagError::NotKeyValue(item.to_owned()))?;
            match (key.trim(), value.trim()) {
                (key, _)
                    if submit.iter().chain(&event).any(|(given, _)| given.text().is_ok_and(|given| given == key)) =>
                {
                    return Err(SubmitFlagError::Twice(key.to_owned()));
                }
                ("containers", value) => asks.push(containers(value)?),
                ("duration", value) => {
                    last_duration = Some(time::seconds(value)?);
                    for ask in &mut asks[timed..] {
                        ask.push(text("duration", value));
                    }
                    timed = asks.len();
                }
                (key @ ("at" | "every"), value) => event.push(text(key, time::seconds(value)?)),
                ("repeat", value) => event.push(text("repeat", value)),
                (key, value) if KEYS.contains(&key) => submit.push(text(key, value)),
                (key, _) => {
                    return Err(match words::closest(key, KEYS) {
                        Some(closest) => SubmitFlagError::Misspelt { key: key.to_owned(), closest },
                        None => SubmitFlagError::UnknownKey(key.to_owned()),
                    });
                }
            }
        }
        match last_duration {
            Some(_) if asks.is_empty() => return Err(SubmitFlagError::DurationAlone),
            Some(seconds) if timed == 0 => {
                for ask in &mut asks {
                    ask.push(text("duration", seconds));
                }
            }
            _ => {}
        }
        submit.push(entry("containers", Value::List(asks.into_iter().map(|ask| Node::of(Value::Map(ask))).collect())));
        let (key, submit) = entry("submit", Value::Map(submit));
        Submission::read(&submit, 0, 0).map_err(SubmitFlagError::Submission)?;
        event.push((key, submit));
        Ok(Self(Node::of(Value::Map(event)).into()))
    }
}

/// Reads `COUNT` or `COUNTxMEMORY[:VCORES][:RESOURCE=AMOUNT…]`.
fn containers(value: &str) -> Result<Entries, SubmitFlagError> {
    let (count, size) = value.split_once(['x', 'X', '×']).unwrap_or((value, "1g"));
    let form = |_| SubmitFlagError::Containers(value.to_owned());
    let count: u32 = count.trim().parse().map_err(form)?;
    let size: Size = size.parse()?;
    let custom = size.custom.iter().map(|(name, amount)| text(name, amount)).collect();
    Ok(vec![
        text("count", count),
        text("memory", size.memory),
        text("vcores", size.vcores),
        entry("resources", Value::Map(custom)),
    ])
}
