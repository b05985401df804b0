//! The top of a page: what it is and of which cluster, with the file as a subtitle.

use serde::Serialize;

/// Names of files and folders that many clusters share, and which so tell a reader nothing.
const COMMON_NAMES: &[&str] = &[
    "old",
    "new",
    "before",
    "after",
    "current",
    "proposed",
    "capacity-scheduler",
    "yarn-site",
    "scenario",
    "cluster",
    "snapshot",
    "blueprint",
    "values",
    "conf",
    "config",
    "etc",
    "hadoop",
    "yarn",
    "templates",
    "<stdin>",
];

/// What `layout.html` needs as its `title`.
#[derive(Serialize)]
pub struct Title {
    pub heading: String,
    pub subtitle: String,
}

impl Title {
    /// `what` is the beginning of the heading, such as "Queues of", and `path` is where the cluster was read from.
    pub fn new(what: &str, path: &str, subtitle: String) -> Self {
        Self { heading: format!("{what} {}", cluster_name(path).unwrap_or("the cluster")), subtitle }
    }
}

/// The host of a URL, or else the last part of the path that is the cluster's own, without its extensions.
fn cluster_name(path: &str) -> Option<&str> {
    if let Some((_, address)) = path.split_once("://") {
        return address.split(['/', ',']).next().and_then(|authority| authority.rsplit('@').next());
    }
    // A Git revision stands before a colon.
    let path = path.split_once(':').map_or(path, |(_, own)| own);
    let (folders, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let file = file.strip_suffix(".j2").unwrap_or(file);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut parts = [stem].into_iter().chain(folders.rsplit(['/', '\\']));
    parts.find(|part| !part.trim_matches('.').is_empty() && !COMMON_NAMES.contains(part))
}

#[cfg(test)]
mod tests {
    use super::cluster_name;

    #[test]
    fn a_cluster_is_called_by_the_part_of_its_path_that_is_its_own() {
        for (path, name) in [
            ("clusters/prod/conf/capacity-scheduler.xml", Some("prod")),
            ("HEAD:eu.west/capacity-scheduler.xml.j2", Some("eu.west")),
            ("examples/month-end.yaml", Some("month-end")),
            ("https://rm1.example.com:8090/cluster", Some("rm1.example.com:8090")),
            ("/etc/hadoop/conf/capacity-scheduler.xml", None),
            ("../capacity-scheduler.xml", None),
            ("<stdin>", None),
        ] {
            assert_eq!(cluster_name(path), name, "{path}");
        }
    }
}
