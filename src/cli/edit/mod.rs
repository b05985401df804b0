//! `capsched edit`.

mod operations;
mod outcome;
mod people;
mod short_keys;

use std::path::PathBuf;

use operations::Operations;
pub use outcome::{Edited, Writing};

use super::pair::{CommonFlags, Pair};
use super::plan::PlanFlags;
use super::releases::release;
use super::{Console, Exit, show};
use crate::edit::{Draft, Grant, Request};
use crate::error::{EditError, TenantError, Unreadable};
use crate::hadoop::{Release, full_key};
use crate::input::Editing;

#[derive(clap::Args)]
pub struct Flags {
    /// Settings in any form, or a conf directory [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    #[command(flatten)]
    operations: Operations,
    /// Copy this leaf's limits and label access to each added queue, but not who may submit
    #[arg(long, value_name = "SIBLING", requires = "add")]
    like: Option<String>,
    /// Only these siblings give or take the difference of --add and --resize [default: all]
    #[arg(long, value_name = "SIBLING", value_delimiter = ',')]
    from: Vec<String>,
    /// Only these siblings take the share of a removed queue [default: all]
    #[arg(long, value_name = "SIBLING", value_delimiter = ',', requires = "remove")]
    to: Vec<String>,
    /// These siblings keep their shares
    #[arg(long, value_name = "SIBLING", value_delimiter = ',')]
    keep: Vec<String>,
    /// Add or resize in this node label's partition
    #[arg(long, value_name = "LABEL")]
    partition: Option<String>,
    /// Let users and groups submit, as in etl=u:ann,g:risk; without QUEUE, to the one that is added or changed
    #[arg(long, value_name = "[QUEUE=]WHO", value_parser = people::grant)]
    allow: Vec<Grant>,
    /// Take users and groups out of a queue's acl_submit_applications
    #[arg(long, value_name = "[QUEUE=]WHO", value_parser = people::grant)]
    disallow: Vec<Grant>,
    /// Send the jobs of users and groups to a queue, by a mapping that is placed where it is reached
    #[arg(long, value_name = "[QUEUE=]WHO", value_parser = people::grant)]
    map: Vec<Grant>,
    /// Remove the mappings of users and groups to a queue
    #[arg(long, value_name = "[QUEUE=]WHO", value_parser = people::grant)]
    unmap: Vec<Grant>,
    /// Write the file, if Hadoop would start on it and no guard forbids the change
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    common: CommonFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let shared = flags.common.shared()?;
    let path = show::path(flags.path.as_ref(), console)?;
    let old = console.open(&path, &shared.options)?;
    let release = release(&old, console);
    short_keys::refuse(&old, release, &shared.options.set)?;
    let grants = [&flags.allow, &flags.disallow, &flags.map, &flags.unmap];
    if flags.operations.0.is_empty() && grants.iter().all(|all| all.is_empty()) && shared.edits.is_empty() {
        return Err(TenantError::NothingAsked.into());
    }
    let edit = |file| {
        let mut pair = shared.pair(Some(old.clone()), file)?;
        let (notes, obstacle) = flags.apply(&mut pair, release, &shared.edits)?;
        Ok((pair, notes, obstacle))
    };
    let (pair, notes, obstacle) = match edit(old.clone()) {
        // The keys are in an included file. The plan and the values are still worth having.
        Err(obstacle @ Unreadable::Edit(EditError::WithoutEffect { .. })) => {
            edit(old.flattened()?).map(|(pair, notes, _)| (pair, notes, Some(obstacle)))?
        }
        other => other?,
    };
    let is_writable = obstacle.map_or_else(|| old.check_writable(&pair.new.config.bytes), Err);
    let values = old.values_to_set(&pair.new)?;
    let writing = if flags.write && is_writable.is_ok() { Writing::IfAllowed } else { Writing::Never };
    let mut edited = Edited::plan(&old, pair, (&flags.plan, &flags.common), writing, console)?;
    edited.report.add_edit(notes, values, is_writable.is_ok());
    flags.common.print(&edited.report, console)?;
    match is_writable {
        Err(obstacle) if flags.write => return Err(obstacle),
        Err(obstacle) => console.remark(&format!("nothing was written, and --write would be refused: {obstacle}")),
        Ok(()) => console.remark(&edited.outcome),
    }
    Ok(edited.passes.into())
}

impl Flags {
    /// Edits the new side in memory, to which `set` has been applied already. Returns what was done, and any reason that
    /// it has met why the result may not be written.
    fn apply(
        &self,
        pair: &mut Pair,
        release: Release,
        set: &[(String, String)],
    ) -> Result<(Vec<String>, Option<Unreadable>), Unreadable> {
        let request = Request {
            operations: &self.operations.0,
            from: &self.from,
            to: &self.to,
            kept: &self.keep,
            like: self.like.as_deref(),
            partition: self.partition.as_deref(),
            allowed: &self.allow,
            disallowed: &self.disallow,
            mapped: &self.map,
            unmapped: &self.unmap,
        };
        let input = pair.new.editable_input()?;
        let mut file = Editing { source: &mut pair.new, obstacle: None };
        let set = Vec::from_iter(set.iter().map(|(key, value)| (full_key(key), value.clone())));
        let mut draft = Draft::new(&mut file, (input.settings, release.profile()), input.nodes.as_ref(), &input.users)?;
        request.apply(&mut draft, &set)?;
        pair.moves = draft.moves();
        Ok((draft.notes, file.obstacle))
    }
}
