//! Groups of equal nodes.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use super::Size;
use crate::error::{LimitError, ScenarioError, SizeError};
use crate::hadoop::{Key, OwnedPartition, Partition, Release, ResourceTypes, Resources, java, keys};
use crate::queues::{MOST_PARTITIONS, Totals};
use crate::settings::{Settings, View};

const MOST_NODES: u32 = 1_000_000;

/// What a NodeManager offers when it is told nothing and does not look at its hardware.
const DEFAULT_MB: i64 = 8192;
pub const DEFAULT_VCORES: i64 = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeGroup {
    pub count: u32,
    pub size: Size,
    /// Empty for the default partition.
    pub label: OwnedPartition,
    /// Empty for the default rack.
    pub rack: String,
    /// Its real name, if that is known.
    pub host: String,
}

#[derive(Clone, Debug, Default)]
pub struct Nodes(Vec<NodeGroup>);

impl Nodes {
    pub fn new(groups: Vec<NodeGroup>) -> Result<Self, LimitError> {
        if groups.iter().map(|group| u64::from(group.count)).sum::<u64>() > MOST_NODES.into() {
            return Err(LimitError::Nodes(MOST_NODES));
        } else if groups.iter().map(|group| &group.label).collect::<HashSet<_>>().len() > MOST_PARTITIONS {
            return Err(LimitError::NodePartitions(MOST_PARTITIONS));
        }
        Ok(Self(groups))
    }

    pub fn groups(&self) -> &[NodeGroup] {
        &self.0
    }

    pub fn count(&self, label: &Partition) -> u32 {
        self.0.iter().filter(|group| group.label == label).map(|group| group.count).sum()
    }

    /// Whether the two have as many nodes of each size and label, however they are grouped and named.
    pub fn is_like(&self, other: &Self) -> bool {
        let alike = |nodes: &Self, one: &NodeGroup| -> u32 {
            nodes.0.iter().filter(|it| (&it.size, &it.label) == (&one.size, &one.label)).map(|it| it.count).sum()
        };
        self.0.iter().chain(&other.0).all(|group| alike(self, group) == alike(other, group))
    }

    pub fn totals(&self, types: &ResourceTypes) -> Totals {
        let mut totals = Totals::new();
        for group in &self.0 {
            let total = totals.entry(group.label.clone()).or_insert_with(|| types.zero());
            *total = total.plus(&group.size.resources(types).map(|amount| amount * i64::from(group.count)));
        }
        totals
    }

    /// The most of each resource on any node, in any partition: the cap on every container.
    pub fn largest(&self, types: &ResourceTypes) -> Option<Resources> {
        let sizes = self.0.iter().filter(|group| group.count > 0).map(|group| group.size.resources(types));
        sizes.reduce(|most, size| most.zip(&size, i64::max))
    }
}

/// One `--nodes`: a whole group, or a count of the nodes that `yarn-site.xml` describes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodesFlag {
    Group(NodeGroup),
    Count(u32),
}

/// Reads `COUNT` or `COUNTxMEMORY:VCORES[:LABEL][:RESOURCE=AMOUNT…]`.
impl FromStr for NodesFlag {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (count, rest) = text.split_once(['x', 'X', '×']).map_or((text, None), |(count, rest)| (count, Some(rest)));
        let count = count.trim().parse().map_err(|_| SizeError::NotNodes)?;
        let Some(rest) = rest else { return Ok(Self::Count(count)) };
        let mut parts: Vec<&str> = rest.split(':').collect();
        if parts.get(1).is_none_or(|vcores| vcores.contains('=')) {
            return Err(SizeError::NotNodes);
        }
        let label = if parts.get(2).is_some_and(|part| !part.contains('=')) { parts.remove(2) } else { "" };
        Ok(Self::Group(NodeGroup {
            count,
            size: parts.join(":").parse()?,
            label: label.trim().into(),
            ..NodeGroup::default()
        }))
    }
}

/// In the form that it is read from.
impl fmt::Display for NodesFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Group(NodeGroup { count, size: Size { memory, vcores, custom }, label, .. }) => {
                let (amount, unit) = if memory % 1024 == 0 { (memory / 1024, 'g') } else { (*memory, 'm') };
                write!(f, "{count}x{amount}{unit}:{vcores}")?;
                label.label().map_or(Ok(()), |label| write!(f, ":{label}"))?;
                custom.iter().try_for_each(|(name, amount)| write!(f, ":{name}={amount}"))
            }
        }
    }
}

/// Where the operator has written a [`NodesFlag`].
#[derive(Clone, Copy)]
pub enum NodesOption {
    Nodes,
    ToNodes,
    ProjectFile,
}

impl NodesOption {
    fn example(self, count: u32) -> String {
        let group = format!("{count}x64g:16");
        match self {
            Self::Nodes => format!("--nodes {group}"),
            Self::ToNodes => format!("--to-nodes {group}"),
            Self::ProjectFile => format!("nodes = \"{group}\" in capsched.toml"),
        }
    }
}

impl NodesFlag {
    pub fn group(&self, settings: &Settings, option: NodesOption) -> Result<NodeGroup, ScenarioError> {
        match self {
            Self::Group(group) => Ok(group.clone()),
            &Self::Count(count) => {
                let size = node_manager(settings)
                    .map_err(|cause| ScenarioError::NodeSize { example: option.example(count), cause })?;
                Ok(NodeGroup { count, size, ..NodeGroup::default() })
            }
        }
    }
}

/// A node as `yarn-site.xml` describes it, if that sets its memory.
pub fn node_of_site(settings: &Settings) -> Option<Size> {
    let memory = settings.value(Release::default().profile(), View::Site, keys::NODE_MB.name)?;
    java::integer::<i64>(&memory.text).filter(|&megabytes| megabytes > 0)?;
    node_manager(settings).ok()
}

/// The size with which a NodeManager would register on these settings, or with none set if they do not tell.
pub fn likely_node(settings: &Settings) -> Size {
    node_manager(settings).unwrap_or_else(|_| Size::bounded(DEFAULT_MB, DEFAULT_VCORES, []))
}

fn node_manager(settings: &Settings) -> Result<Size, SizeError> {
    let text = |name: &str| settings.value(Release::default().profile(), View::Site, name).map(|value| value.text);
    let number = |name: &str| {
        text(name)
            .map(|text| java::integer(&text).ok_or_else(|| SizeError::SettingNotWhole { key: name.to_owned() }))
            .transpose()
    };
    let detects = text(keys::NODE_DETECTION.name).and_then(|text| java::boolean(&text)) == Some(true);
    let amount = |key: &Key, default: i64| match number(key.name)? {
        Some(amount) if amount != -1 => Ok(amount),
        _ if detects => Err(SizeError::FromHardware { key: key.name }),
        _ if !settings.has_site => Err(SizeError::NoSite),
        _ => Ok(default),
    };
    let prefix = keys::NODE_RESOURCE.name.trim_end_matches("<name>");
    let custom =
        settings.under(prefix).map(|(id, name)| Ok((name.to_owned(), number(&settings[id].name)?.unwrap_or(0))));
    Size::new(
        amount(&keys::NODE_MB, DEFAULT_MB)?,
        amount(&keys::NODE_VCORES, DEFAULT_VCORES)?,
        custom.collect::<Result<_, SizeError>>()?,
    )
}
