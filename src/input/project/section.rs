//! The keys of `capsched.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::pattern::PathPattern;
use crate::diagnostic::Severity;
use crate::error::ProjectError;
use crate::lint::{Ignore, Level, Policy, RuleName};
use crate::plan::Guards;

const VERSION: u32 = 1;

/// Settings for capsched. Paths are relative to this file, and flags beat it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "capsched.toml")]
pub struct Section {
    /// The version of this format, 1. At the top only.
    version: Option<u32>,
    /// Files that a search of a directory passes over. At the top only.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>")]
    pub(super) exclude: Vec<PathPattern>,
    /// Settings for some of the files, laid over these in order. At the top only.
    #[serde(default)]
    pub(super) cluster: Vec<Section>,
    /// The directories or files that a cluster section is for. A file is thereby declared as a cluster.
    #[schemars(with = "Option<String>")]
    pub(super) path: Option<PathPattern>,
    /// Files that take turns on this cluster, such as those for day and night. In a cluster section only.
    #[serde(default)]
    pub(super) variants: Vec<PathBuf>,
    /// The release, such as "3.4", or several.
    pub hadoop: Option<Several>,
    /// The nodes, as for --nodes: "10x64g:16", or several groups.
    pub nodes: Option<Several>,
    /// The yarn-site.xml, when it is not beside the file.
    pub site: Option<PathBuf>,
    /// The whole file that a fragment of overrides is laid over, as for --base.
    pub base: Option<PathBuf>,
    /// The files of a Jinja template's variables, as for --vars.
    #[serde(default)]
    pub vars: Vec<PathBuf>,
    /// The users' groups, as for --groups-file.
    pub groups_file: Option<PathBuf>,
    /// Which settings to read where a document has several, as for --pick.
    pub pick: Option<String>,
    /// Settings and variables to override, as for --set. Put each key in quotes.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub set: BTreeMap<String, Spanned<String>>,
    /// The least severity that gives exit code 1.
    pub fail_on: Option<Severity>,
    /// The file of findings that do not block.
    pub baseline: Option<PathBuf>,
    /// A severity for each rule named.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, Level>>")]
    pub rules: BTreeMap<RuleName, Level>,
    #[serde(default)]
    pub ignore: Vec<Ignore>,
    #[serde(default)]
    pub policy: Policy,
    #[serde(default)]
    pub plan: Guards,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected text in quotes, or a list of such")]
pub enum Several {
    One(String),
    Many(Vec<String>),
}

pub(super) fn parse_each<T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>>(
    key: &'static str,
    value: &Option<Several>,
) -> Result<Vec<T>, ProjectError> {
    let items = match value {
        None => &[],
        Some(Several::One(one)) => std::slice::from_ref(one),
        Some(Several::Many(many)) => many,
    };
    items
        .iter()
        .map(|item| item.parse().map_err(|why| ProjectError::Value { key, value: item.clone(), cause: Arc::new(why) }))
        .collect()
}

impl Section {
    /// The least severity on which `check` fails, unless `--fail-on` says otherwise.
    pub fn check_fails_on(&self) -> Severity {
        self.fail_on.unwrap_or(Severity::Warning)
    }

    pub(super) fn exact_path(&self) -> Option<&Path> {
        self.path.as_ref()?.exact()
    }

    /// What tells this cluster from the others that are made from the same file.
    pub(super) fn instance(&self) -> Option<String> {
        let parts = self.vars.iter().map(|path| path.display().to_string()).chain(self.pick.clone());
        Some(Vec::from_iter(parts).join(", ")).filter(|name| !name.is_empty())
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let single = [&mut self.site, &mut self.baseline, &mut self.base, &mut self.groups_file];
        single.into_iter().flatten().chain(&mut self.vars)
    }

    pub(super) fn check(&self) -> Result<(), ProjectError> {
        let is_misplaced = |it: &Self| it.version.is_some() || !it.exclude.is_empty() || !it.cluster.is_empty();
        if let Some(version) = self.version.filter(|&version| version != VERSION) {
            Err(ProjectError::Version(version))
        } else if self.path.is_some() || self.cluster.iter().any(|cluster| cluster.path.is_none()) {
            Err(ProjectError::MisplacedPath)
        } else if self
            .cluster
            .iter()
            .chain([self])
            .flat_map(|it| &it.ignore)
            .any(|it| it.rule.is_none() && it.queue.is_none())
        {
            Err(ProjectError::EmptyIgnore)
        } else if self
            .cluster
            .iter()
            .chain([self])
            .filter_map(|it| it.plan.max_guarantee_cut)
            .any(|cut| !(0.0..=100.0).contains(&cut))
        {
            Err(ProjectError::GuaranteeCut)
        } else if self.cluster.iter().chain([self]).any(|it| !it.variants.is_empty() && it.exact_path().is_none()) {
            Err(ProjectError::MisplacedVariants)
        } else if self.cluster.iter().any(is_misplaced) {
            Err(ProjectError::OnlyAtTop)
        } else {
            Ok(())
        }
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.hadoop = other.hadoop.or(self.hadoop.take());
        self.nodes = other.nodes.or(self.nodes.take());
        self.base = other.base.or(self.base.take());
        self.pick = other.pick.or(self.pick.take());
        if !other.vars.is_empty() {
            self.vars = other.vars;
        }
        self.site = other.site.or(self.site.take());
        self.groups_file = other.groups_file.or(self.groups_file.take());
        self.baseline = other.baseline.or(self.baseline.take());
        self.fail_on = other.fail_on.or(self.fail_on);
        self.set.extend(other.set);
        self.rules.extend(other.rules);
        self.ignore.extend(other.ignore);
        self.policy.extend(&other.policy);
        self.plan.extend(&other.plan);
    }
}
