//! A scenario: a configuration together with the cluster that it runs on, in JSON or YAML.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{NodeGroup, Nodes, Size, Unseen, format, strays};
use crate::document::{Fault, Node, Value};
use crate::hadoop::{NamedRelease, OwnedPartition, PREFIX, full_key};
use crate::settings::{Entry, File, Place};

pub struct Scenario {
    pub config: Given,
    /// `None` leaves it to the cluster, unless the scenario `has_no_site`.
    pub site: Option<Given>,
    pub has_no_site: bool,
    pub release: Option<NamedRelease>,
    /// `None` unless it is a snapshot.
    pub unseen: Option<Vec<Unseen>>,
    /// Remarks to repeat with each answer.
    pub unknown: Vec<String>,
    /// Site settings, each with the place of its value in the scenario's text.
    pub set: Vec<(String, String, Range<usize>)>,
    /// Each user's groups, the primary one first.
    pub users: BTreeMap<String, Vec<String>>,
    pub labels: Vec<NodeLabel>,
    /// `None` leaves them to the cluster.
    pub nodes: Option<Nodes>,
    /// Keys that mean nothing here.
    pub passed_over: Vec<Fault>,
    pub document: Node,
}

/// How a scenario gives a file.
pub enum Given {
    Path(String),
    /// The settings themselves.
    Inline(File),
}

impl Given {
    fn read(node: &Node, file: &Place) -> Result<Self, Fault> {
        let Value::Map(entries) = &node.value else { return node.string().map(Self::Path) };

        Ok(Self::Inline(Entry::file(&inline_settings(entries, file)?, &file.at(node.bytes.clone()))))
    }
}

#[derive(Clone, Debug)]
pub struct NodeLabel {
    pub name: OwnedPartition,
    pub is_exclusive: bool,
}

impl Scenario {
    pub fn read(document: Node, file: &Place) -> Result<Self, Fault> {
        let text = file.text();
        let given = |node: &Node| Given::read(node, file);
        let keys =
            || format::SCENARIO.keys.iter().map(|key| key.name).filter(|name| !["$schema", "version"].contains(name));
        let is_known = |(key, _): &(Node, Node)| keys().any(|known| key.text().is_ok_and(|key| key == known));
        if !document.entries().is_ok_and(|entries| entries.is_empty() || entries.iter().any(is_known)) {
            return Err(Fault::unplaced(format!(
                "it has no setting that begins with {PREFIX}, and none of a scenario's keys, such as config and nodes; if it \
                 holds a template's variables, name the template and give this file with --vars"
            )));
        }
        let mut passed_over = strays::harmless(&document, &format::SCENARIO, text)?;
        let is_release =
            |it: &&Node| it.text().is_ok_and(|text| text.contains('.') && text.parse::<NamedRelease>().is_ok());
        if let Some(version) = document.get("version").filter(is_release).filter(|_| document.get("hadoop").is_none()) {
            return Err(version.fault("version is that of the file's format; did you mean \"hadoop\"?"));
        }
        let groups = document.list("nodes", |node| {
            passed_over.extend(strays::harmless(node, &format::NODES, text)?);
            NodeGroup::read(node)
        })?;
        let wants_site = document.get("site").and_then(|site| site.boolean().ok());
        let entries = |name| document.get(name).map_or(Ok(&[][..]), Node::entries);
        let set = entries("set")?.iter().map(|(key, value)| {
            let place = text.floor_char_boundary(value.bytes.start)..text.floor_char_boundary(value.bytes.end);
            Ok((key.string()?, value.string()?, place))
        });
        let users = entries("users")?.iter().map(|(user, groups)| Ok((user.string()?, groups.each(Node::string)?)));
        let labels = document.list("labels", |label| {
            passed_over.extend(strays::harmless(label, &format::LABEL, text)?);
            let name = label.get("name").ok_or_else(|| label.fault("a label needs a name"))?.string()?;
            Ok(NodeLabel {
                name: name.into(),
                is_exclusive: label.optional("exclusive", Node::boolean)?.unwrap_or(true),
            })
        })?;
        Ok(Self {
            config: document.optional("config", given)?.unwrap_or(match document.get("container") {
                // No scheduler has a say in a container that is granted already.
                Some(_) => Given::Inline(Entry::file(&[], &file.at(0..0))),
                None => Given::Path("capacity-scheduler.xml".to_owned()),
            }),
            site: document.get("site").filter(|_| wants_site.is_none()).map(given).transpose()?,
            has_no_site: wants_site == Some(false),
            release: document.optional("hadoop", |name| name.read(str::parse))?,
            unseen: Unseen::read_all(&document)?,
            unknown: document.list("unknown", Node::string)?,
            set: set.collect::<Result<_, _>>()?,
            users: users.collect::<Result<_, _>>()?,
            labels,
            nodes: document
                .optional("nodes", |_| Nodes::new(groups).map_err(|why| Fault::unplaced(why.to_string())))?,
            passed_over,
            document,
        })
    }
}

impl NodeGroup {
    pub fn rack_name(&self) -> &str {
        if self.rack.is_empty() { "/default-rack" } else { &self.rack }
    }

    pub(super) fn read(node: &Node) -> Result<Self, Fault> {
        let text = |name| Ok(node.optional(name, Node::string)?.unwrap_or_default());
        let count = node.optional("count", Node::whole)?.unwrap_or(1);
        Ok(Self {
            count,
            size: Size::read(node)?,
            label: text("label")?.into(),
            rack: text("rack")?,
            host: text("host")?,
        })
    }
}

impl Size {
    /// From the keys `memory`, `vcores` and `resources`.
    pub fn read(node: &Node) -> Result<Self, Fault> {
        let memory = node.optional("memory", Node::megabytes)?.unwrap_or(1024);
        let vcores: u32 = node.optional("vcores", Node::whole)?.unwrap_or(1);
        let custom = node.get("resources").map_or(Ok(&[][..]), Node::entries)?;
        let custom = custom.iter().map(|(name, amount)| Ok((name.string()?, amount.whole()?)));
        Self::new(memory, vcores.into(), custom.collect::<Result<_, _>>()?).map_err(|why| node.fault(why.to_string()))
    }
}

/// A map's keys, in full or from root, with their places in `file`.
pub fn inline_settings(entries: &[(Node, Node)], file: &Place) -> Result<Vec<Entry>, Fault> {
    let entry = |(key, value): &(Node, Node)| {
        let [name_at, value_at] = [key, value].map(|node| file.at(node.bytes.clone()));
        Ok(Entry::new((&full_key(key.text()?), &name_at), (value.text()?, &value_at)))
    };
    entries.iter().map(entry).collect()
}
