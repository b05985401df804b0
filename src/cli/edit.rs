//! `capsched edit`.

use std::path::PathBuf;

use super::pair::{CommonFlags, Pair};
use super::plan::{PlanFlags, Planner};
use super::releases::release;
use super::{Console, Exit, show};
use crate::diagnostic::words;
use crate::error::{ShareError, Unreadable};
use crate::hadoop::Partition;
use crate::input::{ClusterSource, PROJECT_FILE};
use crate::plan::shares::{Resizing, Wish};
use crate::queues;
use crate::render::plan::PlanReport;
use crate::settings::edit;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("wishes").required(true).multiple(true)))]
pub struct Flags {
    /// An XML file or a conf directory [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// Add a leaf with this share of its parent, as in root.ml=15
    #[arg(long, value_name = "QUEUE=PERCENT", group = "wishes")]
    add: Vec<Wish>,
    /// Give a queue this share of its parent
    #[arg(long, value_name = "QUEUE=PERCENT", group = "wishes")]
    resize: Vec<Wish>,
    /// Only these siblings give or take the difference [default: all]
    #[arg(long, value_name = "QUEUE", value_delimiter = ',')]
    from: Vec<String>,
    /// These siblings keep their shares
    #[arg(long, value_name = "QUEUE", value_delimiter = ',')]
    keep: Vec<String>,
    /// Change the shares of this node label
    #[arg(long, value_name = "LABEL")]
    partition: Option<String>,
    /// Write the file, if Hadoop would start on it and no guard forbids the change
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    common: CommonFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let path = show::path(flags.path.as_ref(), console)?;
    let shared = flags.common.shared()?;
    let old = console.open(&path, &shared.options)?;
    if flags.write {
        old.writable_path()?;
    }
    let mut pair = shared.pair(Some(old.clone()), old.clone())?;
    resize(flags, &mut pair.new, console)?;
    let writing = if flags.write { Writing::IfAllowed } else { Writing::Never };
    let edited = Edited::plan(&old, pair, (&flags.plan, &flags.common), writing, console)?;
    flags.common.print(&edited.report, console)?;
    console.remark(&edited.outcome);
    Ok(edited.passes.into())
}

/// When an edit is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    Never,
    /// Hadoop starts on it, and no guard forbids it. The operator chose it, and may take steps to get there.
    IfAllowed,
    IfThePlanPasses,
}

/// The plan for an edit, which `recommend` makes too.
pub struct Edited {
    pub report: PlanReport,
    pub passes: bool,
    pub is_written: bool,
    /// What became of the file.
    pub outcome: String,
}

impl Edited {
    /// The pair's new side is `old` with the edit.
    pub fn plan(
        old: &ClusterSource,
        mut pair: Pair,
        (flags, common): (&PlanFlags, &CommonFlags),
        writing: Writing,
        console: &mut Console,
    ) -> Result<Self, Unreadable> {
        let write = writing != Writing::Never;
        let bytes = pair.new.config.bytes.clone();
        let site = pair.new.site_edit.clone();
        let mut report = common.report(false, console);
        if write {
            old.refuse_overrides(&bytes)?;
        }
        pair.is_edited = !write;
        pair.can_be_repeated = !write;
        pair.mutate(common, console)?;
        let (plan, passes) = Planner::new(flags, common, None, &[]).add(pair, &mut report, console)?;
        let name = &old.config.name;
        report.add_patch(&old.xml_name(), [&edit::text(&old.config.bytes), &edit::text(&bytes)]);
        let unwritten = |report, outcome| Ok(Self { report, passes, is_written: false, outcome });
        if !write {
            return unwritten(report, "nothing was written; --write does that".to_owned());
        } else if !plan.restart.refusals.is_empty() {
            return unwritten(report, format!("{name} was not written, since Hadoop would not start on it"));
        } else if !plan.guards.is_empty() {
            return unwritten(
                report,
                format!("{name} was not written, since a guard of {PROJECT_FILE} forbids the change"),
            );
        } else if !passes && writing == Writing::IfThePlanPasses {
            return unwritten(report, format!("{name} was not written, since the plan fails"));
        }
        let mut names = Vec::from_iter(site.write()?);
        if names.is_empty() || bytes != old.config.bytes {
            old.write_edit(&bytes)?;
            names.push(name);
        }
        Ok(Self { report, passes, is_written: true, outcome: format!("wrote {}", words::list(names, "and")) })
    }
}

fn resize(flags: &Flags, source: &mut ClusterSource, console: &mut Console) -> Result<(), Unreadable> {
    let release = release(source, console);
    source.rewrite(&mut |input, file| {
        let loaded = queues::load(&input.settings, release)?;
        let config = loaded.config.ok_or_else(|| ShareError::NoQueues { file: input.name.clone() })?;
        let label = flags
            .partition
            .as_deref()
            .filter(|&label| label != "default" || config.partitions().contains(Partition::of(label)))
            .map_or(Partition::DEFAULT, Partition::of);
        let total = input.nodes.as_ref().and_then(|nodes| nodes.totals(&config.cluster.types).remove(label));
        let resizing =
            Resizing { added: &flags.add, resized: &flags.resize, from: &flags.from, kept: &flags.keep, label, total };
        resizing.apply(&config, file)
    })
}
