//! The flags that every command shares, and the objects that they become.

use std::ops::Deref;
use std::path::PathBuf;

use clap::{Args, ColorChoice, ValueEnum};

use super::releases::listed;
use crate::cluster::{NodesFlag, time};
use crate::diagnostic::words::shell_word;
use crate::error::{ClusterError, Unreadable};
use crate::forms::Form;
use crate::hadoop::NamedRelease;
use crate::input::live::Access;
use crate::input::{FormOptions, Naming, Options, SITE_FILE, Site, groups};

// `--hadoop`, for a command that works on one release. A doc comment here would replace each command's description.
#[derive(Args, Clone, Default)]
pub struct HadoopFlag {
    /// A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]
    #[arg(long, value_name = "RELEASE", help_heading = "Input")]
    hadoop: Option<NamedRelease>,
}

impl Deref for HadoopFlag {
    type Target = Option<NamedRelease>;

    fn deref(&self) -> &Self::Target {
        &self.hadoop
    }
}

// `--hadoop`, for a command that gives a verdict for each of several releases.
#[derive(Args, Default)]
pub struct ReleasesFlag {
    /// One or more releases, such as 3.3, 3.4.1, emr-6.15.0 or cdp-7.1.9 [default: the one that the document names, or 3.4]
    #[arg(id = "hadoop", long, value_name = "RELEASE", value_delimiter = ',', help_heading = "Input")]
    pub all: Vec<NamedRelease>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// The yarn-site.xml to read [default: the one beside the file]
    #[arg(long, value_name = "FILE")]
    site: Option<PathBuf>,
    /// Read no yarn-site.xml or resource-types.xml
    #[arg(long, conflicts_with = "site")]
    no_site: bool,
    /// Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml
    #[arg(long, value_name = "COUNTxMEMORY:VCORES[:LABEL]")]
    nodes: Vec<NodesFlag>,
    /// Give a user's groups, the primary one first
    #[arg(long, value_name = "USER=GROUP,…", value_parser = groups::membership)]
    groups: Vec<groups::Membership>,
    /// Read users' groups from lines such as "ann : etl bi", which hdfs groups prints
    #[arg(long, value_name = "FILE")]
    groups_file: Option<PathBuf>,
    /// The form of PATH [default: told from its content]
    #[arg(long, value_enum, value_name = "FORM", help_heading = "Other forms")]
    input_format: Option<Form>,
    /// Which settings to read where a document has several: their path in it, or a part that only they have
    #[arg(long, value_name = "KEYS", help_heading = "Other forms")]
    pick: Option<String>,
    /// Take PATH as overrides of this file [default for a fragment: its deploy tool's stock file, or Hadoop's]
    #[arg(long, value_name = "FILE", help_heading = "Other forms")]
    base: Option<PathBuf>,
    /// Render Jinja with the variables of this YAML or JSON file; a later one wins
    #[arg(long, value_name = "FILE", help_heading = "Other forms")]
    vars: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessFlags,
}

#[derive(Args, Clone, Default)]
pub struct AccessFlags {
    /// Ask as this user, on a cluster without Kerberos
    #[arg(long, value_name = "USER", help_heading = "ResourceManager")]
    user_name: Option<String>,
    /// Log in with the host's entry in this file, as in: machine knox login ann password secret
    #[arg(long, value_name = "FILE", help_heading = "ResourceManager")]
    netrc_file: Option<PathBuf>,
    /// Trust this PEM certificate for HTTPS
    #[arg(long, value_name = "FILE", help_heading = "ResourceManager")]
    ca_cert: Option<PathBuf>,
    /// How long to wait for each reply [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = time::seconds, help_heading = "ResourceManager")]
    timeout: Option<u32>,
}

impl InputFlags {
    /// `releases` are those of the command's own `--hadoop`.
    pub fn options(&self, releases: &[NamedRelease]) -> Result<Options, Unreadable> {
        listed(releases)?;
        let file = |path: &PathBuf| Site::File(if path.is_dir() { path.join(SITE_FILE) } else { path.clone() });
        let usual = if self.no_site { Site::None } else { Site::Usual };
        let listed = self.groups_file.as_deref().map(groups::read).transpose()?.unwrap_or_default();
        Ok(Options {
            releases: releases.to_vec(),
            site: self.site.as_ref().map_or(usual, file),
            set: self.set.clone(),
            nodes: self.nodes.clone(),
            users: listed.into_iter().chain(self.groups.clone()).collect(),
            access: self.access.access()?,
            forms: FormOptions {
                form: self.input_format,
                pick: self.pick.clone(),
                base: self.base.clone(),
                vars: self.vars.clone(),
            },
            ..Options::default()
        })
    }

    /// The flags that make up the configuration and its nodes, for a command to paste. A value of `--set` may be a secret,
    /// so only those of the scheduler's own keys are repeated.
    pub fn repeated(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.no_site.then(|| "--no-site".to_owned()));
        let mut add = |flag: &str, value: &str| all.push(format!("--{flag} {}", shell_word(value)));
        let files = [("site", &self.site), ("groups-file", &self.groups_file), ("base", &self.base)];
        let files = files.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
        for (flag, path) in files.chain(self.vars.iter().map(|path| ("vars", path))) {
            add(flag, &path.to_string_lossy());
        }
        for (key, value) in &self.set {
            let is_plain =
                ["root.", "yarn.scheduler.", "yarn.resourcemanager.scheduler."].iter().any(|it| key.starts_with(it));
            add("set", &format!("{key}={}", if is_plain { value } else { "VALUE" }));
        }
        for nodes in &self.nodes {
            add("nodes", &nodes.to_string());
        }
        for (user, groups) in &self.groups {
            add("groups", &format!("{user}={}", groups.join(",")));
        }
        if let Some(form) = self.input_format.and_then(|form| form.to_possible_value()) {
            add("input-format", form.get_name());
        }
        if let Some(pick) = &self.pick {
            add("pick", pick);
        }
        all
    }
}

impl AccessFlags {
    pub fn access(&self) -> Result<Access, ClusterError> {
        // curl's --user takes USER:PASSWORD, and this value goes into URLs. A parser's error would repeat it.
        if self.user_name.as_ref().is_some_and(|name| name.contains(':')) {
            return Err(ClusterError::PasswordInUserName);
        }
        Ok(Access {
            user_name: self.user_name.clone(),
            netrc_file: self.netrc_file.clone(),
            ca_cert: self.ca_cert.clone(),
            seconds: self.timeout,
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected KEY=VALUE")]
struct NotAnAssignment;

fn assignment(text: &str) -> Result<(String, String), NotAnAssignment> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or(NotAnAssignment)?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

#[derive(Args, Default)]
pub struct ChangedFlag {
    /// For a commit hook: the paths are files that changed, so cover whatever reads them and pass over the rest
    #[arg(long)]
    changed: bool,
}

impl ChangedFlag {
    pub fn or(&self, naming: Naming) -> Naming {
        if self.changed { Naming::Changed } else { naming }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// For people or for programs
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    #[command(flatten)]
    pub color: ColorFlag,
}

#[derive(Args, Clone, Default)]
pub struct ColorFlag {
    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t, help_heading = "Output")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}
