//! Nodes and work that cannot be played, and names that stand for nothing in them.

use crate::diagnostic::words::{self, quoted};
use crate::hadoop::{Release, keys};

/// What stops a run, apart from a fault at one place in the scenario.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ScenarioError {
    #[error(
        "--lose rack needs nodes in several racks; give each group of a scenario's nodes its \"rack\", or lose a number of nodes"
    )]
    OneRack,
    #[error("--lose {lost} leaves none of the {nodes} nodes")]
    LosesAll { lost: usize, nodes: usize },
    #[error("{file} is no scenario")]
    NotAScenario { file: String },
    #[error("the nodes are not known; give them, as in --nodes 10x64g:16")]
    NoNodes,
    /// A bare count of nodes takes their size from the site. `example` has a size, and is written as the count was.
    #[error("{cause}; give the size, as in {example}")]
    NodeSize { example: String, cause: SizeError },
    /// `refusal` is that of the ResourceManager.
    #[error("{file}: {refusal}; give larger nodes, or lower the minimum allocation")]
    NodesTooSmall { file: String, refusal: String },
    #[error("{file}: no node can have the label {label} while {} is false; set it to true", keys::LABELS_ENABLED.name)]
    LabelsOff { file: String, label: String },
    #[error(
        "there is nothing to play on {file}; name a scenario, or add --submit queue=etl,user=ann,containers=100x4g:2,duration=10m"
    )]
    NothingToPlay { file: String },
    #[error("{file} has nothing to test; a scenario lists that under \"expect\"")]
    NothingToTest { file: String },
    #[error(
        "{file} has no application to explain; give an application's id, a URL, a scenario, --diagnostics FILE, or --submit user=ann,queue=etl,am=4g"
    )]
    NothingToExplain { file: String },
    #[error("{file} has no queues")]
    NoQueues { file: String },
    #[error("--standby: no ResourceManager of Hadoop {release} starts on {file}: {refusal}")]
    StandbyRefused { file: String, release: Release, refusal: String },
    #[error("Hadoop {release} does not start on {file}: {refusal}")]
    Refused { file: String, release: Release, refusal: String },
}

/// The size of a node or a container cannot be told.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SizeError {
    #[error("\"{0}\" is not an amount of memory, such as 8192, 512m or 64g")]
    NotMemory(String),
    #[error("\"{0}\" is not a whole number")]
    NotWhole(String),
    #[error("\"{0}\" is not RESOURCE=AMOUNT")]
    NotResource(String),
    #[error("the amount {amount} is not from 0 to {most}")]
    OutOfRange { amount: i64, most: i64 },
    #[error("expected COUNTxMEMORY:VCORES[:LABEL], as in 10x64g:16, or a bare COUNT")]
    NotNodes,
    #[error("{key} is not a whole number")]
    SettingNotWhole { key: String },
    #[error("the NodeManagers take {key} from their hardware")]
    FromHardware { key: &'static str },
    #[error("a bare count of nodes needs the NodeManager's size from a yarn-site.xml")]
    NoSite,
}

/// A name that the operator gave stands for nothing, or for several things.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NameError {
    #[error("{name} could be {}; give the full path", words::list(.paths, "or"))]
    AmbiguousQueue { name: String, paths: Vec<String> },
    #[error("there is no queue {name}; did you mean {closest}?")]
    MisspeltQueue { name: String, closest: String },
    #[error("there is no queue {name}; there are {}", words::list(.known, "and"))]
    UnknownQueue { name: String, known: Vec<String> },
    #[error("{path} is a parent; name a leaf")]
    NotALeaf { path: String },
    #[error("there is no partition {name}; choose {}", words::list(.known, "or"))]
    UnknownPartition { name: String, known: Vec<String> },
    #[error("there is no application {}; it is submitted at {at}, so give a later --at", quoted(.name))]
    LaterApp { name: String, at: String },
    #[error("there is no application {}; did you mean {closest}?", quoted(.name))]
    MisspeltApp { name: String, closest: String },
    #[error("there is no application {}; there is none", quoted(.name))]
    NoApps { name: String },
    #[error("there is no application {}; there are {}", quoted(.name), words::list(.known, "and"))]
    UnknownApp { name: String, known: Vec<String> },
}

impl NameError {
    /// For an application that is none of the `known` ones. An id that is nearly the same is another application's.
    pub fn of_app<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Self {
        let closest = words::closest(name, known.clone().filter(|it| !it.starts_with("application_")));
        let name = name.to_owned();
        match closest {
            Some(meant) => Self::MisspeltApp { name, closest: meant.to_owned() },
            None if known.clone().next().is_none() => Self::NoApps { name },
            None => Self::UnknownApp { name, known: known.map(String::from).collect() },
        }
    }
}
