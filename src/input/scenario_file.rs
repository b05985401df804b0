//! A scenario with its place.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::checkout::Checkout;
use super::resolve::{NodeList, SiteFile, Statement};
use super::{Projects, SCHEDULER_FILE, paths};
use crate::cluster::{Given, Scenario};
use crate::document::{Node, write};
use crate::error::Unreadable;
use crate::settings::{Original, Place};

pub struct ScenarioFile {
    pub(super) scenario: Scenario,
    pub(super) name: String,
    pub(super) text: Arc<str>,
    /// Empty for one that capsched has made up.
    pub(super) path: PathBuf,
    pub(super) checkout: Checkout,
}

impl ScenarioFile {
    pub(super) fn read(document: Node, text: &Place, path: &Path, checkout: &Checkout) -> Result<Rc<Self>, Unreadable> {
        let Original { name, text: all } = &*text.original;
        let scenario = Scenario::read(document, text).map_err(|fault| Unreadable::located(name, fault))?;
        Ok(Rc::new(Self {
            scenario,
            name: name.clone(),
            text: all.clone(),
            path: path.to_owned(),
            checkout: checkout.clone(),
        }))
    }

    /// One that capsched has made up. A file that it names is looked for in the current directory.
    pub fn of(name: &str, document: &serde_json::Value) -> Result<Rc<Self>, Unreadable> {
        let text = Place::all(name, write::yaml(document));
        let document = Node::parse(text.text()).map_err(|fault| Unreadable::located(name, fault))?;
        Self::read(document, &text, Path::new(""), &Checkout::default())
    }

    pub(super) fn is_made_up(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    /// It was made from a running cluster, or from a message of one.
    pub(super) fn is_snapshot(&self) -> bool {
        self.is_made_up() || self.scenario.unseen.is_some()
    }

    /// The path of a file that it names.
    pub(super) fn beside(&self, name: &str) -> PathBuf {
        beside(&self.path, name)
    }

    pub(super) fn statement(&self) -> Statement {
        let Scenario { site, has_no_site, release, nodes, users, .. } = &self.scenario;
        let site = site.as_ref().map(|site| match site {
            Given::Path(name) => SiteFile::At(self.beside(name), self.checkout.clone()),
            Given::Inline(xml) => SiteFile::Inline { files: vec![xml.clone()], is_whole: !self.is_snapshot() },
        });
        Statement {
            site: site.or(has_no_site.then_some(SiteFile::None)),
            releases: Vec::from_iter(release.clone()),
            nodes: nodes.clone().map(NodeList::Listed),
            users: users.clone(),
        }
    }
}

fn beside(scenario: &Path, name: &str) -> PathBuf {
    paths::join(paths::directory(scenario), name)
}

/// The file that a scenario's `config` names. The usual name stands for the cluster of that directory, in any form.
pub(super) fn config_at(
    scenario: &Path,
    name: &str,
    checkout: &Checkout,
    projects: &Projects,
) -> Result<PathBuf, Unreadable> {
    match beside(scenario, name) {
        path if name == SCHEDULER_FILE && !checkout.has_file(&path) => projects.file_in(paths::directory(&path)),
        path => projects.file_at(&path, checkout),
    }
}

/// The files that a scenario's events refresh to.
pub(super) fn refreshed_files(scenario: &Path, document: &Node) -> Vec<PathBuf> {
    let events = document.get("events").map_or(&[][..], Node::items);
    events.iter().filter_map(|event| Some(beside(scenario, event.get("refresh")?.text().ok()?))).collect()
}
