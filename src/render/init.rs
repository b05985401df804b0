//! The `capsched.toml` that `init` writes, and what it says about it.

use std::path::Path;

use serde_json::Value;

use super::Terminal;
use crate::diagnostic::words;
use crate::hadoop::Release;
use crate::input::{BASELINE_FILE, SCHEDULER_FILE};

pub struct Cluster {
    /// From the top of the repository.
    pub file: String,
    /// `None` when no release loads it.
    pub release: Option<Release>,
}

pub fn settings(usual: Release, clusters: &[Cluster]) -> String {
    // A JSON string is also a TOML string.
    let pattern = |path: &str| Value::from(globset::escape(path)).to_string();
    let mut text = format!("version = 1\nhadoop = \"{usual}\"\nbaseline = \"{BASELINE_FILE}\"\n");
    let refused: String =
        clusters.iter().filter(|it| it.release.is_none()).map(|it| format!("  {},\n", pattern(&it.file))).collect();
    if !refused.is_empty() {
        text += &format!(
            "\n# Hadoop would not start on these. Mend each one, then take it off this list.\nexclude = [\n{refused}]\n"
        );
    }
    for (file, release) in clusters.iter().filter_map(|it| Some((&it.file, it.release?))) {
        let directory = file.strip_suffix(SCHEDULER_FILE).and_then(|path| path.strip_suffix('/'));
        let has_others_below =
            |directory: &&str| clusters.iter().any(|it| it.file != *file && Path::new(&it.file).starts_with(directory));
        text += &format!(
            "\n[[cluster]]\npath = {}\n",
            pattern(directory.filter(|it| !has_others_below(it)).unwrap_or(file))
        );
        if release != usual {
            text += &format!("hadoop = \"{release}\" # {usual} refuses this file\n");
        }
        text += "# nodes = \"10x64g:16\" # count x memory : vcores, for the rules about sizes\n";
    }
    text
}

pub fn summary(file: &Path, usual: Release, clusters: &[Cluster], terminal: Terminal) -> String {
    let line = |cluster: &Cluster| match cluster.release {
        Some(release) if release == usual => format!("{}: Hadoop {release}", cluster.file),
        Some(release) => format!("{}: Hadoop {release}, since {usual} refuses it", cluster.file),
        None => format!(
            "{}: EXCLUDED, since Hadoop would not start on it; capsched check on this file says why",
            cluster.file
        ),
    };
    let lines: String = clusters.iter().map(|cluster| terminal.paragraph("- ", &line(cluster))).collect();
    let head = format!("Wrote {} for {}:", file.display(), words::count(clusters.len(), "cluster"));
    let next = "See that each release is the one you run, give the nodes, and commit it with the baseline.";
    terminal.paragraph("", &head) + &lines + &terminal.paragraph("", next)
}
