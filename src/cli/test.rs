//! `capsched test`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::{ChangedFlag, ColorFlag, InputFlags, ReleasesFlag};
use super::{Console, Exit, promises};
use crate::cluster::Loss;
use crate::error::Unreadable;
use crate::input::{self, Naming};
use crate::render::test::{self, Suite, junit, text};

#[derive(clap::Args)]
pub struct Flags {
    /// Scenarios, directories to search for those that have "expect", or files that scenarios read [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    hadoop: ReleasesFlag,
    /// Play each scenario without one rack at a time, or without so many of its largest nodes
    #[arg(long, value_name = "rack|COUNT")]
    lose: Option<Loss>,
    #[command(flatten)]
    changed: ChangedFlag,
    #[command(flatten)]
    input: InputFlags,
    /// For people, programs or a CI service
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    color: ColorFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let options = flags.input.options(&flags.hadoop.all)?;
    let coverage = input::to_test(&flags.paths, flags.changed.or(Naming::Outright), &options);
    for remark in &coverage.remarks {
        console.remark(remark);
    }
    let mut suites = Vec::new();
    let mut unplayable = Vec::new();
    let mut give_up = |path: &Path, fault: &Unreadable, console: &mut Console| {
        console.trouble(fault);
        unplayable.push(Suite::unplayable(path, fault.to_string()));
    };
    for (path, fault) in &coverage.faults {
        give_up(path, fault, console);
    }
    for (run, path) in coverage.clusters.iter().flat_map(|run| run.files.iter().map(move |path| (run, path))) {
        let options = run.options(&options);
        // One scenario that cannot be read must not hide the results of the others.
        match console.open(path, &options).and_then(|source| promises::play(&source, flags.lose, console)) {
            Ok(own) => {
                for suite in own.iter().filter(|_| flags.format == Format::Text) {
                    console.print(&text::suite(suite, console.terminal(&flags.color)))?;
                }
                suites.extend(own);
            }
            Err(fault) => give_up(path, &fault, console),
        }
    }
    let exit =
        if unplayable.is_empty() { suites.iter().all(|suite| suite.failures() == 0).into() } else { Exit::Trouble };
    console.print(&match flags.format {
        // A CI service shows only the report.
        Format::Junit => junit::document(&Vec::from_iter(suites.into_iter().chain(unplayable))),
        _ if suites.is_empty() && exit == Exit::Trouble => String::new(),
        Format::Text => text::summary(&suites, unplayable.len() - coverage.faults.len(), &coverage),
        Format::Json => test::json(&suites),
    })?;
    Ok(exit)
}
