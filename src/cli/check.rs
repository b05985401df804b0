//! `capsched check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::flags::{Format, InputFlags, NamedRelease, OutputFlags};
use super::{Console, Exit};
use crate::diagnostic::Severity;
use crate::hadoop::Release;
use crate::input::{self, Input, SCHEDULER_FILE};
use crate::render::check::{Checked, json, text};
use crate::settings::Unreadable;
use crate::{lint, queues};

#[derive(clap::Args)]
pub struct Flags {
    /// XML files, scenarios, directories to search, or - for standard input [default: ., then $HADOOP_CONF_DIR]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// One or more of 2.10, 3.2, 3.3, 3.4 and 3.5 [default: 3.4]
    #[arg(long, value_name = "RELEASE", value_delimiter = ',')]
    hadoop: Vec<NamedRelease>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let chosen: BTreeSet<Release> = flags.hadoop.iter().map(|named| named.modelled(console)).collect();
    let (options, terminal) = (flags.input.options(), console.terminal(flags.output.color));
    let (mut exit, mut entries) = (Exit::Fine, Vec::new());
    let mut worst: Vec<Option<Severity>> = Vec::new();
    for path in files(&flags.paths, console)? {
        // One file that will not open must not hide the verdicts on the others.
        let checked = match Input::read(&path, &options, console.stdin).and_then(|input| check(input, &chosen)) {
            Ok(checked) => checked,
            Err(error) => {
                exit = console.trouble(&error);
                continue;
            }
        };
        let severity =
            checked.verdicts.iter().flat_map(|verdict| &verdict.findings).map(|finding| finding.severity).max();
        match flags.output.format {
            Format::Json => entries.extend(json::entries(&checked)),
            Format::Text => {
                let gap = if worst.last().is_some_and(|last| last.or(severity).is_some()) { "\n" } else { "" };
                console.print(&(gap.to_owned() + &text::file(&checked, terminal)))?;
            }
        }
        worst.push(severity);
    }
    let count = |severity| worst.iter().filter(|&&worst| worst == Some(severity)).count();
    let (refused, warned) = (count(Severity::Error), count(Severity::Warning));
    match flags.output.format {
        Format::Json if !worst.is_empty() => console.print(&json::document(&entries))?,
        Format::Text if worst.len() > 1 => console.print(&text::summary(worst.len(), refused, warned, terminal))?,
        _ => {}
    }
    Ok(exit.max(if refused + warned > 0 { Exit::Findings } else { Exit::Fine }))
}

fn files(paths: &[PathBuf], console: &Console) -> Result<Vec<PathBuf>, Unreadable> {
    let has_any = |directory: &Path| input::below(directory).map_or(true, |found| !found.is_empty());
    let paths =
        if paths.is_empty() { &[input::default_path(console.hadoop_conf_dir.as_deref(), has_any)?] } else { paths };
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { input::below(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            return Err(Unreadable(format!("there is no {SCHEDULER_FILE} in or below {}", path.display())));
        }
        files.extend(found);
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

fn check(input: Input, chosen: &BTreeSet<Release>) -> Result<Checked, Unreadable> {
    let judge = || {
        let (judged, others): (Vec<Release>, Vec<Release>) = match chosen.is_empty() {
            true => Release::ALL.into_iter().partition(|&release| release == Release::default()),
            false => (chosen.iter().copied().collect(), Vec::new()),
        };
        let verdicts = judged.into_iter().map(|release| lint::judge(&input.settings, release));
        let loads = |release| Ok((release, queues::load(&input.settings, release)?.refusals.is_empty()));
        Ok((verdicts.collect::<Result<_, _>>()?, others.into_iter().map(loads).collect::<Result<_, _>>()?))
    };
    let (verdicts, others) = judge().map_err(|error: Unreadable| Unreadable(format!("{}: {error}", input.name)))?;
    Ok(Checked { input, verdicts, others })
}
