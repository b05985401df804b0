//! `capsched diff`.

use std::path::{Path, PathBuf};

use super::pair::{self, CommonFlags, Format, Pair, PairFlags};
use super::{Console, Exit};
use crate::error::{Unreadable, UsageError};
use crate::input::ClusterSource;
use crate::plan::diff;
use crate::render::plan::PlanReport;
use crate::render::safe;

/// What Git gives a diff driver for a side that is not there.
const NO_FILE: &str = "/dev/null";

#[derive(clap::Args)]
pub struct Flags {
    /// OLD and NEW: settings in any form, conf directories or REV:path. With one or none, the working file and HEAD
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give a line diff of the settings, each spelt one way
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    pair: PairFlags,
    #[command(flatten)]
    common: CommonFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    if flags.text && flags.common.format == Format::Json {
        return Err(UsageError::TextWithJson.into());
    }
    if flags.common.format == Format::Mutation {
        return Err(UsageError::MutationInDiff.into());
    }
    // Git's arguments are the path, then each side's file, hash and mode; after a rename, the new path and a remark.
    if let ([path, old, _, _, new, _, _, rest @ ..], false) = (&flags.paths[..], flags.pair.is_sweep()) {
        return drive(
            flags,
            GitSide { path, copy: old },
            GitSide { path: rest.first().unwrap_or(path), copy: new },
            console,
        );
    }
    if let ([path], true) = (&flags.paths[..], console.is_diff_driver) {
        return console.print(&format!("{} is unmerged.\n", safe(&path.to_string_lossy()))).map(|()| Exit::Fine);
    }
    pair::each((&flags.common, &flags.pair), (&flags.paths, false), console, |pair, report, console| {
        add(flags, &pair, report, console)
    })
}

fn add(flags: &Flags, pair: &Pair, report: &mut PlanReport, console: &mut Console) -> Result<Exit, Unreadable> {
    let (old, new) = pair.read(None, console)?;
    let before = old.as_ref().map(|old| old.side());
    let after = new.side();

    report.add_diff((before.as_ref(), &after), &diff::between(before.as_ref(), &after), flags.text);
    Ok(after.starts.into())
}

/// One side, as Git hands it to a diff driver.
struct GitSide<'a> {
    path: &'a Path,
    /// A temporary file with its content.
    copy: &'a Path,
}

/// Git stops at any exit code but 0, and would then show none of the other files.
fn drive(flags: &Flags, old: GitSide, new: GitSide, console: &mut Console) -> Result<Exit, Unreadable> {
    let shared = flags.common.shared()?;
    let mut report = flags.common.report(false, console);
    let open = |&GitSide { path, copy }: &GitSide, prefix: &str| {
        let open = || ClusterSource::of_copy(&format!("{prefix}/{}", path.display()), path, copy, &shared.options);
        (copy != Path::new(NO_FILE)).then(open).transpose()
    };
    let mut compare = || match (open(&old, "a")?, open(&new, "b")?) {
        (old, Some(new)) => add(flags, &shared.pair(old, new)?, &mut report, console),
        (_, None) => Ok(report.add_deleted(&old.path.display().to_string(), true).into()),
    };
    match compare() {
        Ok(_) => flags.common.print(&report, console)?,
        Err(error) => _ = console.trouble(&error),
    }
    Ok(flags.pair.exit(Exit::Fine, &report))
}
