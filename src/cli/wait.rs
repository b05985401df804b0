//! `capsched wait`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::{Format, InputFlags, OutputFlags};
use super::pair::Read;
use super::{Console, Exit};
use crate::cluster::rest::ClusterReport;
use crate::cluster::time;
use crate::error::{FormError, ScenarioError, Unreadable, UsageError};
use crate::input::live::{self, Detail, Unanswered};
use crate::input::{self, ClusterSource, Compared, Options};
use crate::plan::diff::{self, Change};
use crate::render::wait::Progress;

/// The pause between polls is a tenth of the time waited so far, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("condition").required(true)))]
pub struct Flags {
    /// A ResourceManager's URL, or each of a pair's [default: those that $HADOOP_CONF_DIR names]
    #[arg(value_name = "URL")]
    urls: Vec<PathBuf>,
    /// Wait until these queues are STOPPED and have no application left
    #[arg(long, value_name = "QUEUE", num_args = 1.., value_delimiter = ',', group = "condition")]
    drained: Vec<String>,
    /// Wait until the cluster's queues are those of this file, in all that its API shows
    #[arg(long, value_name = "FILE", group = "condition")]
    matches: Option<PathBuf>,
    /// Give up after this long, as in 30m [default: no limit]
    #[arg(long = "for", value_name = "TIME", value_parser = time::seconds)]
    limit: Option<u32>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    // The file is compared on the cluster's own nodes.
    let options = Options { nodes: Vec::new(), users: Default::default(), ..flags.input.options(&[])? };
    let file = flags.matches.as_ref().map(|path| open(path, &options, console)).transpose()?;
    // `--drained` takes every word after it, and so a URL that comes last.
    let (late_urls, drained): (Vec<&String>, Vec<&String>) =
        flags.drained.iter().partition(|it| live::is_url(Path::new(it)));
    if drained.is_empty() && file.is_none() {
        return Err(UsageError::NothingToDrain.into());
    }
    let named: Vec<PathBuf> = flags.urls.iter().cloned().chain(late_urls.into_iter().map(PathBuf::from)).collect();
    let urls = match &named[..] {
        [] => live::urls_of_host(console.hadoop_conf_dir.as_ref(), &options)?.into_iter().map(PathBuf::from).collect(),
        urls => urls.to_vec(),
    };
    let detail = if file.is_some() { Detail::Settings } else { Detail::Applications };
    let limit = flags.limit.map(|seconds| Duration::from_secs(seconds.into()));
    let began = (console.sleep)(Duration::ZERO);
    let mut last = None::<Progress>;
    loop {
        let outage = match live::poll(&urls, &options.access, detail) {
            Ok(report) => {
                last = Some(match &file {
                    Some(file) => {
                        Progress::of_match(&report, &file.config.name, &differences(&report, file, &options, console)?)
                    }
                    None => {
                        let queues: Result<Vec<_>, _> = drained.iter().map(|name| report.draining(name)).collect();
                        Progress::of_drain(&report, &queues?)
                    }
                });
                None
            }
            // Without a limit, a wrong address would be waited on for ever.
            Err(Unanswered { why, may_pass }) if !may_pass || last.is_none() && limit.is_none() => return Err(why),
            Err(Unanswered { why, .. }) => Some(why),
        };
        let waited = (console.sleep)(Duration::ZERO).saturating_sub(began);
        let left = limit.map_or(LONGEST_PAUSE, |limit| limit.saturating_sub(waited));
        match (&last, outage) {
            (Some(progress), None) if progress.holds() || left.is_zero() => {
                return finish(flags, progress, waited, console);
            }
            (Some(progress), None) => {
                for one in progress.summaries() {
                    console.remark(&format!("waiting: {one}"));
                }
            }
            (None, Some(why)) if left.is_zero() => return Err(why),
            (Some(progress), Some(why)) if left.is_zero() => {
                console.remark(&format!("{why}; what follows is from the last reply"));
                return finish(flags, progress, waited, console);
            }
            (_, why) => {
                if let Some(why) = &why {
                    console.remark(&format!("waiting: {why}"));
                }
            }
        }
        (console.sleep)((waited / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE).min(left));
    }
}

/// No cluster ever comes to match a file that Hadoop cannot read.
fn open<'a>(path: &Path, options: &'a Options, console: &mut Console) -> Result<ClusterSource<'a>, Unreadable> {
    let file = console.open(path, options)?;
    match file.input()?.settings.faults.first() {
        Some(fault) => Err(FormError::Broken { file: file.config.name, refusal: fault.message.clone() }.into()),
        None => Ok(file),
    }
}

fn differences(
    report: &ClusterReport,
    file: &ClusterSource,
    options: &Options,
    console: &mut Console,
) -> Result<Vec<Change>, Unreadable> {
    let release = live::release(report, None);
    let Compared { cluster, file } = console.compare(report, file.clone(), options)?;
    let cluster = Read::new(&cluster, release)?;
    let file = Read::new(&file, release)?;
    if let Some(refusal) = file.loaded.refusals.first() {
        return Err(
            ScenarioError::Refused { file: file.name.clone(), release, refusal: refusal.message.clone() }.into()
        );
    }
    Ok(input::unmatched(diff::between(Some(&cluster.side()), &file.side()).changes))
}

fn finish(flags: &Flags, progress: &Progress, waited: Duration, console: &mut Console) -> Result<Exit, Unreadable> {
    let seconds = u32::try_from(waited.as_secs()).unwrap_or(u32::MAX);
    let text = match flags.output.format {
        Format::Text => progress.text(seconds, console.terminal(&flags.output.color)),
        Format::Json => progress.json(seconds),
    };
    console.print(&text)?;
    Ok(progress.holds().into())
}
