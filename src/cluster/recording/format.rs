//! The lines of a recording. Users keep these files, so a key never changes its meaning. A reader passes over keys that it
//! does not know, so only a change that would mislead an older reader takes a new [`VERSION`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cluster::traces::{Demand, Spent};
use crate::cluster::{NodeGroup, Size};
use crate::hadoop::OwnedPartition;

pub const VERSION: u32 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub capsched_recording: u32,
}

/// Each further line is one whole poll, so a line that was cut short loses nothing that the next poll cannot find again.
#[derive(Default, Serialize, Deserialize)]
pub struct Poll {
    /// In milliseconds since 1970 on the ResourceManager's clock, as all times are.
    pub at: i64,
    /// Nothing was watched between the line before and this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
    /// Whether each label is exclusive.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, bool>,
    /// By id. One that has left is null.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub nodes: BTreeMap<String, Option<Shape>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub apps: BTreeMap<String, Box<AppChange>>,
    /// The MB that the nodes held for applications that were not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<i64>,
}

impl Poll {
    pub fn has_news(&self) -> bool {
        let Self { at: _, watch, labels, nodes, apps, unlisted } = self;
        watch.is_some() || !labels.is_empty() || !nodes.is_empty() || !apps.is_empty() || unlisted.is_some()
    }
}

/// The start of a stretch of polls.
#[derive(Clone, Serialize, Deserialize)]
pub struct Watch {
    pub after: Cause,
    /// The seconds between polls.
    pub every: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hadoop: Option<String>,
    /// When the ResourceManager became active, which tells it from any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_since: Option<i64>,
    /// Those that were given, and the one that answered.
    #[serde(default)]
    pub addresses: Vec<String>,
}

/// Why the time before a [`Watch`] was not watched.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The recorder did not run.
    Start,
    /// A ResourceManager has become active, by a failover or a restart.
    Failover,
    /// None answered, or the recorder was held up.
    #[serde(other)]
    Outage,
}

/// A node or an AM.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shape {
    pub memory: i64,
    pub vcores: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resources: BTreeMap<String, i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rack: String,
}

impl Shape {
    pub fn new(size: &Size, label: &str) -> Self {
        let Size { memory, vcores, custom } = size.clone();
        Self { memory, vcores, resources: custom, label: label.to_owned(), rack: String::new() }
    }

    pub fn group(&self, count: u32) -> NodeGroup {
        NodeGroup {
            count,
            size: self.size(),
            label: self.label.as_str().into(),
            rack: self.rack.clone(),
            host: String::new(),
        }
    }

    pub fn size(&self) -> Size {
        Size::bounded(self.memory, self.vcores, self.resources.clone())
    }
}

/// Containers of one size in one partition. Flattening a [`Shape`] into this would slow the reading of most lines.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Containers {
    memory: i64,
    vcores: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    resources: BTreeMap<String, i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    held: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pending: u32,
}

impl Containers {
    pub fn size(&self) -> Size {
        Size::bounded(self.memory, self.vcores, self.resources.clone())
    }
}

impl From<Demand> for Containers {
    fn from(Demand { size: Size { memory, vcores, custom }, label, held, pending }: Demand) -> Self {
        Self { memory, vcores, resources: custom, label: label.to_string(), held, pending }
    }
}

impl From<Containers> for Demand {
    fn from(Containers { memory, vcores, resources, label, held, pending }: Containers) -> Self {
        // The default one takes no memory of its own.
        let label = if label.is_empty() { OwnedPartition::default() } else { label.into() };
        Self { size: Size::bounded(memory, vcores, resources), label, held, pending }
    }
}

/// The ResourceManager's own sums, with the AM.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    memory_seconds: u64,
    vcore_seconds: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    preempted_containers: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    preempted_memory_seconds: u64,
}

impl From<Spent> for Totals {
    fn from(spent: Spent) -> Self {
        Self {
            memory_seconds: spent.memory_seconds as u64,
            vcore_seconds: spent.vcore_seconds as u64,
            preempted_containers: spent.preempted_containers,
            preempted_memory_seconds: spent.preempted_memory_seconds as u64,
        }
    }
}

impl From<Totals> for Spent {
    fn from(totals: Totals) -> Self {
        Self {
            memory_seconds: totals.memory_seconds as f64,
            vcore_seconds: totals.vcore_seconds as f64,
            containers: None,
            preempted_containers: totals.preempted_containers,
            preempted_memory_seconds: totals.preempted_memory_seconds as f64,
        }
    }
}

macro_rules! app_change {
    ($($(#[$about:meta])* $key:ident: $kind:ty,)*) => {
        /// What is new of an application. A key that is absent keeps its value.
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        pub struct AppChange {
            $($(#[$about])* #[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$kind>,)*
        }

        impl AppChange {
            /// Only the keys in which it differs.
            pub fn since(self, known: &Self) -> Self {
                Self { $($key: self.$key.filter(|new| known.$key.as_ref() != Some(new)),)* }
            }

            pub fn update(&mut self, change: Self) {
                $(self.$key = change.$key.or(self.$key.take());)*
            }
        }
    };
}

app_change! {
    user: String,
    queue: String,
    #[serde(rename = "type")]
    kind: String,
    priority: i32,
    label: String,
    /// The ResourceManager's ACLs keep its times and containers from the recorder.
    hidden: bool,
    /// Its AM runs outside the cluster.
    unmanaged: bool,
    submitted: i64,
    am: Shape,
    launched: i64,
    state: String,
    /// All that it holds and asks for beside its AM.
    containers: Vec<Containers>,
    /// At some poll, only the sum and the number of the containers that it held were known.
    estimated: bool,
    ended: i64,
    /// They are written once its last container has gone.
    totals: Totals,
    /// The ResourceManager no longer knows it, so nothing more will come.
    forgotten: bool,
}

impl AppChange {
    /// Nothing more will be written of it.
    pub fn is_closed(&self) -> bool {
        self.totals.is_some() || self.forgotten == Some(true) || self.hidden == Some(true) && self.ended.is_some()
    }
}
