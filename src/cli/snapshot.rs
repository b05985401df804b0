//! `capsched snapshot`.

use std::path::PathBuf;

use super::flags::{Format, HadoopFlag, InputFlags};
use super::releases::modelled;
use super::{Console, Exit};
use crate::diagnostic::words::count;
use crate::document::write;
use crate::error::{ClusterError, Unreadable};
use crate::input::{self, Input, Over, live};
use crate::render::json_text;

#[derive(clap::Args)]
#[command(after_help = "Example: capsched snapshot http://rm:8088 --config conf/ -o cluster.yaml")]
pub struct Flags {
    /// A ResourceManager's URL, or a directory of its saved replies [default: the one that $HADOOP_CONF_DIR names]
    #[arg(value_name = "URL")]
    path: Option<PathBuf>,
    /// The cluster's configuration, for what the API does not show, such as mappings
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    input: InputFlags,
    /// Write the scenario to this file [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Replace the file even if what it holds would be lost
    #[arg(long, requires = "output", help_heading = "Output")]
    force: bool,
    /// YAML as text, or JSON [default: by the file's ending]
    #[arg(long, value_enum, help_heading = "Output")]
    format: Option<Format>,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let options = flags.input.options(flags.hadoop.as_slice())?;
    let (report, config) = match &flags.path {
        Some(path) => {
            let none = || ClusterError::NeitherUrlNorReplies { path: path.clone() };
            (live::report(path, &options.access, None)?.ok_or_else(none)?, flags.config.clone())
        }
        None => live::report_from_host(flags.config.as_ref().or(console.hadoop_conf_dir.as_ref()), &options, None)?,
    };
    let file = config.map(|path| Input::read(&path, &options, console.stdin)).transpose()?;
    let release = live::release(&report, flags.hadoop.as_ref().map(|named| modelled(named, console)));
    let mut scenario = report.snapshot(file.as_ref().map(|input| &input.settings), release)?;
    if !options.users.is_empty() {
        scenario["users"] = serde_json::json!(options.users);
    }
    let is_named_json = flags.output.as_ref().is_some_and(|path| path.extension().is_some_and(|it| it == "json"));
    let is_json = flags.format.map_or(is_named_json, |format| format == Format::Json);
    let text = if is_json { json_text(&scenario) } else { write::yaml(&scenario) };
    let Some(path) = &flags.output else { return console.print(&text).map(|()| Exit::Fine) };
    input::write(path, text.as_bytes(), Over::Output { force: flags.force })?;
    let nodes = report.nodes.iter().flatten().filter(|it| it.is_live());
    let apps = report.apps.iter().flatten().filter(|it| it.is_scheduled());
    let counts =
        [count(report.queues.len(), "queue"), count(nodes.count(), "node"), count(apps.count(), "application")];
    console.remark(&format!("wrote {} to {}", crate::diagnostic::words::list(counts, "and"), path.display()));
    Ok(Exit::Fine)
}
