//! `capsched record`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::flags::{AccessFlags, Format, OutputFlags};
use super::{Console, Exit};
use crate::cluster::recording::{Cause, Look, Poll, Recorder, UNLISTED_WORK, Watch};
use crate::cluster::time;
use crate::error::{ClusterError, RecordingError, Unreadable, UsageError};
use crate::input::live::{self, Watcher};
use crate::input::{Options, RecordingFile};
use crate::render::record::{HIDDEN_ADVICE, Summary};

/// A pause is taken in parts, so that Ctrl-C is soon heard.
const LONGEST_NAP: Duration = Duration::from_millis(200);
/// Where nothing changes, a bare time is written once in so many milliseconds, to show that the cluster was watched.
const LONGEST_SILENCE: i64 = 60_000;
/// A poll that comes this many milliseconds late leaves a gap.
const LONGEST_DELAY: i64 = 30_000;

#[derive(clap::Args)]
pub struct Flags {
    /// A ResourceManager's URL, or each of a pair's [default: those that $HADOOP_CONF_DIR names]
    #[arg(value_name = "URL")]
    urls: Vec<PathBuf>,
    /// The recording, which is made or resumed
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    file: PathBuf,
    /// The time between polls
    #[arg(long, value_name = "TIME", value_parser = time::seconds, default_value = "15s")]
    every: u32,
    /// Stop after this long, as in 7d [default: at Ctrl-C]
    #[arg(long = "for", value_name = "TIME", value_parser = time::seconds)]
    limit: Option<u32>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    if flags.every == 0 {
        return Err(UsageError::NoPause.into());
    } else if let Some(path) = flags.urls.iter().find(|url| !live::is_url(url)) {
        return Err(ClusterError::NotAUrl { path: path.clone() }.into());
    }
    let options = Options { access: flags.access.access()?, ..Options::default() };
    let urls = match &flags.urls[..] {
        [] => live::urls_of_host(console.hadoop_conf_dir.as_ref(), &options)?,
        urls => urls.iter().map(|url| url.to_string_lossy().into_owned()).collect(),
    };
    let watcher = Watcher::new(&urls, &options.access)?;
    let (file, recorder) = RecordingFile::open(&flags.file)?;
    let summary = Summary::new(&flags.file);
    let mut run = Run { flags, watcher, file, recorder, summary, written_at: None, outage: None };
    let interrupted = Arc::new(AtomicBool::new(false));
    (console.catch_interrupt)(interrupted.clone());
    let is_interrupted = || interrupted.load(Ordering::Relaxed);

    let every = Duration::from_secs(flags.every.into());
    let mut due = (console.sleep)(Duration::ZERO);
    let end = flags.limit.map_or(Duration::MAX, |seconds| due + Duration::from_secs(seconds.into()));
    loop {
        let is_last = is_interrupted() || due >= end;
        run.poll(console)?;
        if is_last {
            break;
        }
        // A slow ResourceManager is not asked the more often for it.
        let mut now = (console.sleep)(Duration::ZERO);
        due = if now < due + every { due + every } else { now + every }.min(end);
        while now < due && !is_interrupted() {
            now = (console.sleep)((due - now).min(LONGEST_NAP));
        }
    }
    run.end_watch()?;
    let text = match flags.output.format {
        Format::Text => run.summary.text(console.terminal(&flags.output.color)),
        Format::Json => run.summary.json(),
    };
    console.print(&text)?;
    Ok(run.summary.is_complete().into())
}

struct Run<'a> {
    flags: &'a Flags,
    watcher: Watcher<'a>,
    file: RecordingFile,
    recorder: Recorder,
    summary: Summary,
    /// The time of the last line that this run wrote.
    written_at: Option<i64>,
    /// Why the last poll failed.
    outage: Option<String>,
}

impl Run<'_> {
    fn poll(&mut self, console: &mut Console) -> Result<(), Unreadable> {
        let mut clock = || (console.began + (console.sleep)(Duration::ZERO)).as_millis() as i64;
        match self.watcher.look(&mut self.recorder, &mut clock) {
            Ok(look) => self.record(&look, console),
            // A wrong address would be waited on for ever. Later even a refusal may pass, as when a ticket is renewed.
            Err(why) if self.written_at.is_none() => Err(why),
            Err(why) => {
                let why = why.to_string();
                console.remark(&format!("no answer, and still trying: {why}"));
                self.summary.set_outage(&why);
                self.outage = Some(why);
                self.end_watch()
            }
        }
    }

    fn record(&mut self, look: &Look, console: &mut Console) -> Result<(), Unreadable> {
        if self.written_at.is_none() {
            let Flags { file, every, .. } = self.flags;
            if let Some(addresses) = self.recorder.other_cluster(&look.report, self.watcher.addresses()) {
                return Err(RecordingError::OtherCluster { path: file.clone(), addresses }.into());
            }
            let verb = if self.recorder.last_poll().is_some() { "resuming the recording of" } else { "recording" };
            let every = time::text(*every);
            console.remark(&format!(
                "{verb} {} in {}, every {every}; Ctrl-C ends it",
                look.report.name,
                file.display()
            ));
        }
        let watch = self.gap_before(look).map(|after| Watch {
            after,
            every: self.flags.every,
            hadoop: look.report.version.clone(),
            active_since: look.report.active_since,
            addresses: self.watcher.addresses().to_vec(),
        });
        if watch.is_some() && self.written_at.is_some() {
            self.end_watch()?;
            // The next outage is to be told of, even if it has the same cause.
            console.remarked.retain(|remark| self.outage.as_ref().is_none_or(|why| !remark.ends_with(why)));
            let seconds = (look.at - self.recorder.last_poll().unwrap_or(look.at)) / 1000;
            let gap = time::rough(u32::try_from(seconds).unwrap_or(u32::MAX));
            console.remark(&format!("{} answers, after gap {} of {gap}", look.report.name, self.summary.gaps() + 1));
        }
        self.outage = None;
        let poll = self.recorder.changes(look, watch);
        if poll.has_news() || self.written_at.is_none_or(|at| poll.at - at >= LONGEST_SILENCE) {
            self.write(&poll)?;
        }
        if poll.apps.values().any(|app| app.hidden == Some(true)) {
            console
                .remark(&format!("the ResourceManager hides what some applications hold and ask for; {HIDDEN_ADVICE}"));
        }
        if poll.unlisted.is_some() {
            console.remark(UNLISTED_WORK);
        }
        self.summary.add(&poll, self.recorder.last_poll());
        self.recorder.add(poll);
        Ok(())
    }

    fn gap_before(&self, look: &Look) -> Option<Cause> {
        let due = self.recorder.last_poll().unwrap_or(look.at) + i64::from(self.flags.every) * 1000;
        if self.recorder.has_failed_over(&look.report) {
            Some(Cause::Failover)
        } else if self.written_at.is_none() {
            Some(Cause::Start)
        } else {
            (self.outage.is_some() || look.at > due + LONGEST_DELAY).then_some(Cause::Outage)
        }
    }

    /// Writes the time of the last poll, if that found nothing to write.
    fn end_watch(&mut self) -> Result<(), Unreadable> {
        match self.recorder.last_poll().filter(|&at| Some(at) != self.written_at) {
            Some(at) => self.write(&Poll { at, ..Poll::default() }),
            None => Ok(()),
        }
    }

    fn write(&mut self, poll: &Poll) -> Result<(), Unreadable> {
        self.written_at = Some(poll.at);
        self.file.append(poll)
    }
}
