//! `capsched usage`.

use std::path::{Path, PathBuf};

use super::flags::{ColorFlag, HadoopFlag, InputFlags};
use super::releases::release;
use super::{Console, Exit, show};
use crate::cluster::Nodes;
use crate::cluster::traces::Traces;
use crate::diagnostic::words::shell_word;
use crate::error::Unreadable;
use crate::input::{self, Input};
use crate::queues;
use crate::render::usage::{Reported, csv, html, json, notes, text};
use crate::usage::{NodesOverTime, Report, Zone};

#[derive(clap::Args)]
pub struct Flags {
    /// Settings in any form, a conf directory or a scenario [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// One or more files: a recording, a ResourceManager's summary log, or its list of finished apps or of nodes
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    workload: Vec<PathBuf>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    input: InputFlags,
    /// The zone of hours and weekdays: a name such as Europe/Berlin, or an offset such as +05:30
    #[arg(long, value_name = "ZONE", default_value = "UTC", allow_hyphen_values = true, help_heading = "Output")]
    timezone: Zone,
    /// For a terminal, programs, a spreadsheet or tenants
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    color: ColorFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let options = flags.input.options(flags.hadoop.as_slice())?;
    // `--workload` takes every word after it, as a shell's pattern needs, and so also a configuration that follows.
    let mut workload = flags.workload.clone();
    let is_path = |&at: &usize| flags.path.is_none() && input::stands_for_settings(&workload[at], &options);
    let late_path = (1..workload.len()).rfind(is_path).map(|at| workload.remove(at));
    let path = show::path(flags.path.as_ref().or(late_path.as_ref()), console)?;
    let terminal = console.terminal(&flags.color);
    let source = console.open(&path, &options)?;
    let release = release(&source, console);
    let input = source.input()?;
    let loaded = queues::load(&input.settings, release)?;
    let Some(config) = loaded.accepted() else {
        return show::refuse(&source.project, input, release, &loaded, flags.format == Format::Json, terminal, console);
    };
    let traces = input::read_recorded(&workload)?;
    let nodes = nodes(&input, &traces, !options.nodes.is_empty())?;
    // They are part of the report, but they may also say why there is none.
    let report = Report::new(&input.settings, config, &traces.recorded, &nodes, &flags.timezone).inspect_err(|_| {
        for remark in &traces.remarks {
            console.remark(remark);
        }
    })?;
    let word = |path: &Path| shell_word(&path.to_string_lossy());
    let hadoop = flags.hadoop.iter().map(|release| format!("--hadoop {}", shell_word(&release.name)));
    let reported = Reported {
        report: &report,
        name: &input.name,
        input: Vec::from_iter([word(&path)].into_iter().chain(hadoop).chain(flags.input.repeated())).join(" "),
        workload: Vec::from_iter(workload.iter().map(|path| format!("--workload {}", word(path)))).join(" "),
        remarks: &traces.remarks,
    };
    let text = match flags.format {
        Format::Text => text::render(&reported, terminal),
        Format::Json => json::document(&reported),
        Format::Html => html::render(&reported),
        Format::Csv => {
            for note in notes::all(&reported) {
                console.remark(&note);
            }
            csv::render(&report)
        }
    };
    console.print(&text).map(|()| Exit::Fine)
}

/// `--nodes` comes first, then a recording's, then a list of nodes, and then those that the configuration comes with.
fn nodes(input: &Input, traces: &Traces, has_flag: bool) -> Result<NodesOverTime, Unreadable> {
    let mut changes = Vec::new();
    if !has_flag {
        let listed = [(0, traces.nodes.clone())];
        let known = if traces.recorded.nodes.is_empty() && !traces.nodes.is_empty() {
            &listed[..]
        } else {
            &traces.recorded.nodes
        };
        for (since, groups) in known {
            changes.push((*since, Nodes::new(groups.clone())?));
        }
    }
    if changes.is_empty() {
        changes.extend(input.nodes.clone().map(|nodes| (0, nodes)));
    }
    Ok(NodesOverTime { changes, are_recorded: !has_flag && !traces.recorded.nodes.is_empty() })
}
