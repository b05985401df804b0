//! `capsched edit`.

use std::path::PathBuf;

use super::flags::release;
use super::pair::{self, CommonFlags};
use super::plan::PlanFlags;
use super::{Console, Exit, show};
use crate::hadoop::NamedRelease;
use crate::input::{self, Opened, Projects};
use crate::plan::shares::{Resizing, Wish};
use crate::queues;
use crate::settings::{Unreadable, edit};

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
    /// Write the file, if Hadoop would start on it
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    common: CommonFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let (path, shared) = (show::path(flags.path.as_ref(), console)?, flags.common.shared()?);
    let old = console.open(&path, &shared.options, &mut Projects::default())?;
    let target = flags.write.then(|| old.writable_path().map(PathBuf::from)).transpose()?;
    let mut pair = shared.pair(Some(old.clone()), old.clone())?;
    resize(flags, &mut pair.new, flags.common.hadoop.as_ref(), console)?;
    let (bytes, mut report) = (pair.new.config.bytes.clone(), flags.common.report(false, console));
    pair.is_edited = !flags.write;
    pair.can_be_repeated = !flags.write;
    pair.mutate(&flags.common, console)?;
    let plan = flags.plan.add(pair, &flags.common, None, &mut report, console)?;
    let name = &old.config.name;
    report.add_patch(&old.xml_name(), [&edit::text(&old.config.bytes), &edit::text(&bytes)]);
    let outcome = match target {
        None => "nothing was written; --write does that".to_owned(),
        Some(_) if !plan.restart.refusals.is_empty() => {
            format!("{name} was not written, since Hadoop would not start on it")
        }
        Some(path) => input::replace(&path, &old.kept_bytes_for(&bytes)?).map(|()| format!("wrote {name}"))?,
    };
    flags.common.print(&report, console)?;
    console.remark(&outcome);
    Ok(plan.passes().into())
}

fn resize(
    flags: &Flags,
    opened: &mut Opened,
    hadoop: Option<&NamedRelease>,
    console: &mut Console,
) -> Result<(), Unreadable> {
    let release = release(hadoop, &opened.project, console);
    pair::rewrite(opened, |input, file| {
        let loaded = queues::load(&input.settings, release)?;
        let config =
            loaded.config.ok_or_else(|| Unreadable(format!("{} has no queues to take a share from", input.name)))?;
        let label = flags
            .partition
            .as_deref()
            .filter(|&label| label != "default" || config.partitions().contains(label))
            .unwrap_or("");
        let total = input.nodes.as_ref().and_then(|nodes| nodes.totals(&config.cluster.types).remove(label));
        let resizing =
            Resizing { added: &flags.add, resized: &flags.resize, from: &flags.from, kept: &flags.keep, label, total };
        resizing.apply(&config, file).map_err(Unreadable)
    })
}
