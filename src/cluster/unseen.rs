//! What a snapshot could not see of its cluster. Answers turn on this list, and never on the remarks beside it.

use crate::document::{Fault, Node};
use serde::{Deserialize, Serialize};

/// The version of the snapshots that are written today.
pub const SNAPSHOT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unseen {
    Release,
    Nodes,
    Applications,
    /// The sizes and requests of other users' applications.
    ApplicationSizes,
    /// The API never has these.
    Groups,
    Mappings,
    Site,
}

impl Unseen {
    /// `None` for a scenario that is no snapshot.
    pub(super) fn read_all(document: &Node) -> Result<Option<Vec<Self>>, Fault> {
        let Some(list) = document.get("unseen") else { return Ok(from_before_versions(document)) };
        if let Some(version) = document.optional("version", Node::whole::<u32>)?.filter(|&it| it != SNAPSHOT_VERSION) {
            return Err(Fault::unplaced(format!("this snapshot has version {version}, which needs a newer capsched")));
        }
        let read = |item: &Node| item.read(|name| serde_json::from_value(name.into()));
        list.each(read).map(Some)
    }
}

/// The migration of a snapshot without a version, which said what it had not seen only in the sentences under `unknown`.
fn from_before_versions(document: &Node) -> Option<Vec<Unseen>> {
    const BEGINNINGS: [(&str, Unseen); 6] = [
        ("No reply names the release", Unseen::Release),
        ("The nodes are not listed", Unseen::Nodes),
        ("The applications are not listed", Unseen::Applications),
        ("The ResourceManager hides the sizes", Unseen::ApplicationSizes),
        ("The API does not show mappings", Unseen::Mappings),
        ("The site's settings, such as", Unseen::Site),
    ];
    let remarks = document.get("unknown")?.items();
    let is_said =
        |beginning: &str| remarks.iter().any(|remark| remark.text().is_ok_and(|it| it.starts_with(beginning)));
    let mut unseen: Vec<Unseen> =
        BEGINNINGS.iter().filter(|(beginning, _)| is_said(beginning)).map(|&(_, it)| it).collect();

    // A person may have written remarks there too. A snapshot holds its settings, and names the hosts of its nodes.
    let any_has = |list: &str, key: &str| {
        document.get(list).is_some_and(|all| all.items().iter().any(|it| it.get(key).is_some()))
    };
    let holds_settings = document.get("config").is_some_and(|config| config.text().is_err());
    let is_of_a_cluster =
        any_has("events", "found") || holds_settings && (remarks.is_empty() || any_has("nodes", "host"));
    if unseen.is_empty() && !is_of_a_cluster {
        return None;
    }
    unseen.push(Unseen::Groups);
    Some(unseen)
}
