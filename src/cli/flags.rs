//! The flags that every command shares, and the objects that they become.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ColorChoice, ValueEnum};

use super::Console;
use crate::cluster::NodesFlag;
use crate::hadoop::{Release, UnknownRelease};
use crate::input::{Options, Site};

#[derive(Args)]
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
}

impl InputFlags {
    pub fn options(&self) -> Options {
        let usual = if self.no_site { Site::None } else { Site::Usual };
        Options { site: self.site.clone().map_or(usual, Site::File), set: self.set.clone(), nodes: self.nodes.clone() }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// For people or for programs
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// A release as the operator named it.
#[derive(Clone)]
pub struct NamedRelease {
    name: String,
    release: Release,
}

impl FromStr for NamedRelease {
    type Err = UnknownRelease;

    fn from_str(name: &str) -> Result<Self, UnknownRelease> {
        Ok(Self { name: name.trim().to_owned(), release: name.parse()? })
    }
}

impl NamedRelease {
    /// The release that stands for it, with a word to the operator if that is another one.
    pub fn modelled(&self, console: &mut Console) -> Release {
        if !self.name.split('.').take(2).eq(self.release.name().split('.')) {
            console.remark(&format!("Hadoop {} is modelled as {}, and may differ from it", self.name, self.release));
        }
        self.release
    }
}
