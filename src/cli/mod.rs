//! The command line. The process's streams and environment come in as a [`Console`], so nothing here prints or exits.

mod cgroup;
mod check;
mod convert;
mod diff;
mod edit;
mod explain;
mod fix;
mod flags;
mod generate;
mod help;
mod init;
mod pair;
mod plan;
mod promises;
mod recommend;
mod record;
mod releases;
mod rules;
mod show;
mod simulate;
mod snapshot;
mod test;
mod usage;
mod values;
mod variants;
mod wait;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cluster::rest::ClusterReport;
use crate::error::{ClusterError, FileError, Unreadable};
use crate::input::{self, ClusterSource, Compared, Options};
use crate::render::{Terminal, safe};

pub struct Console<'a> {
    pub stdin: &'a mut dyn Read,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    /// Hears how far a long job has come.
    pub progress: &'a mut dyn FnMut(Progress),
    /// Lets this much time pass, and returns how long the process has run.
    pub sleep: &'a mut dyn FnMut(Duration) -> Duration,
    /// How long after 1970 the process began.
    pub began: Duration,
    /// From this call on, Ctrl-C raises the flag and no longer ends the process. A second one does.
    pub catch_interrupt: &'a dyn Fn(Arc<AtomicBool>),
    /// The terminal's columns, when they are known.
    pub width: Option<usize>,
    /// Standard output is a terminal, and `NO_COLOR` is not set.
    pub wants_color: bool,
    pub hadoop_conf_dir: Option<PathBuf>,
    /// Git has started the process as a diff driver.
    pub is_diff_driver: bool,
    /// What standard error has been told, so that it hears nothing twice.
    pub remarked: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub enum Progress {
    /// With the last second, if that is known.
    Played {
        second: u32,
        last: Option<u32>,
    },
    /// So many changes, in a search for remedies.
    Tried(usize),
    /// So many runs, in a search for a recommendation.
    Searched(usize),
    Over,
}

/// The exit codes. Of the first three, the mildest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Fine = 0,
    Findings = 1,
    /// The tool could not do its job.
    Trouble = 2,
    /// With `--exit-code`, in the place of `Fine`.
    Changes = 3,
}

impl From<bool> for Exit {
    fn from(passes: bool) -> Self {
        if passes { Self::Fine } else { Self::Findings }
    }
}

/// Tells what Hadoop YARN will do with a capacity-scheduler.xml, before Hadoop sees it
#[derive(Parser)]
#[command(name = "capsched", bin_name = "capsched", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Exit codes: 0 fine; 1 a warning, a failed test, plan or wait, or a file that Hadoop refuses; 2 capsched could not do its job; 3 changes, with --exit-code.";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say whether a ResourceManager would start on a configuration, and find what it would accept by mistake
    #[command(after_help = "Examples:
  capsched check conf/ --hadoop 3.3
  capsched check - --stdin-filename conf/capacity-scheduler.xml --format concise")]
    Check(check::Flags),
    /// Show what each queue and each user really gets
    #[command(after_help = "Example: capsched show conf/ --nodes 10x64g:16 --queue etl")]
    Show(show::Flags),
    /// Show what changes in effect between two configurations, with all that follows from it
    #[command(after_help = "Example: capsched diff old.xml new.xml")]
    Diff(diff::Flags),
    /// Say whether a refresh, a restart and a failover would take a change, who is hurt, and in which steps to get there
    #[command(after_help = "Example: capsched plan old.xml new.xml --nodes 10x64g:16")]
    Plan(plan::Flags),
    /// Poll a cluster until queues have drained, or until it has a file's queues
    #[command(after_help = "Example: capsched wait http://rm:8088 --drained root.etl --for 2h")]
    Wait(wait::Flags),
    /// Add, resize, rename, move, split or remove a queue, let people in, or migrate the file, and print the plan
    #[command(after_help = "Example: capsched edit conf/ --add root.risk=10 --like adhoc --allow g:risk --map g:risk")]
    Edit(edit::Flags),
    /// Play a workload on an embedded scheduler, container for container as Hadoop would
    #[command(after_help = "Example: capsched simulate scenario.yaml --until 1h")]
    Simulate(simulate::Flags),
    /// Say whether the promises in scenarios still hold, such as a guarantee, who may submit or how soon a job starts
    #[command(after_help = "Example: capsched test scenarios/")]
    Test(test::Flags),
    /// Report what each queue really used, and which were idle or starved
    #[command(after_help = "Example: capsched usage conf/ --workload week.jsonl")]
    Usage(usage::Flags),
    /// Find the smallest change that keeps some promises, or the fewest nodes that do
    #[command(after_help = "Example: capsched recommend conf/ --workload week.jsonl --goal 'queue=adhoc,wait_p95=60s'")]
    Recommend(recommend::Flags),
    /// Say why an application is pending or rejected, and which change would let it run
    Explain(explain::Flags),
    /// Show the CPU shares, quota and memory limit that a NodeManager gives a container
    Cgroup(cgroup::Flags),
    /// Save a running cluster as a scenario, with no secrets
    Snapshot(snapshot::Flags),
    /// Poll a cluster and append what its applications hold and ask for to a file, for use as a --workload
    #[command(after_help = "Example: capsched record http://rm:8088 -o week.jsonl --for 7d")]
    Record(record::Flags),
    /// Write the settings in another form
    #[command(after_help = "Example: capsched convert conf/ --to emr")]
    Convert(convert::Flags),
    /// Write capsched.toml and a baseline for a repository, so that only new mistakes block
    #[command(after_help = "Example: capsched init")]
    Init(init::Flags),
    /// List the rules, or explain a rule or a property
    #[command(after_help = "Examples:
  capsched rules capacity-sum
  capsched rules root.etl.user-limit-factor")]
    Rules(rules::Flags),
    /// Print a shell's completion script
    #[command(after_help = "Example: capsched completions bash")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example: capsched man")]
    Man,
}

pub fn run(arguments: impl IntoIterator<Item = OsString>, console: &mut Console) -> Exit {
    let arguments = Vec::from_iter(arguments);
    // Before anything else, since any message about an argument would repeat it.
    if arguments.iter().any(|argument| input::live::holds_password(&argument.to_string_lossy())) {
        return console.trouble(&ClusterError::HoldsPassword.into());
    }
    let outcome = match parse(&arguments, console) {
        Ok(Cli { command }) => input::as_one_command(|| match command {
            Command::Check(flags) => check::run(&flags, console),
            Command::Show(flags) => show::run(&flags, console),
            Command::Diff(flags) => diff::run(&flags, console),
            Command::Plan(flags) => plan::run(&flags, console),
            Command::Wait(flags) => wait::run(&flags, console),
            Command::Edit(flags) => edit::run(&flags, console),
            Command::Simulate(flags) => simulate::run(&flags, console),
            Command::Test(flags) => test::run(&flags, console),
            Command::Usage(flags) => usage::run(&flags, console),
            Command::Recommend(flags) => recommend::run(&flags, console),
            Command::Explain(flags) => explain::run(&flags, console),
            Command::Cgroup(flags) => cgroup::run(&flags, console),
            Command::Snapshot(flags) => snapshot::run(&flags, console),
            Command::Record(flags) => record::run(&flags, console),
            Command::Convert(flags) => convert::run(&flags, console),
            Command::Init(flags) => init::run(&flags, console),
            Command::Rules(flags) => rules::run(&flags, console),
            Command::Completions { shell } => generate::completions(shell, console),
            Command::Man => generate::man(console),
        }),
        Err(usage) if usage.use_stderr() => {
            let _ = write!(console.stderr, "{usage}");
            Ok(Exit::Trouble)
        }
        Err(help) => console.print(&help.to_string()).map(|()| Exit::Fine),
    };
    outcome.unwrap_or_else(|error| console.trouble(&error))
}

fn parse(arguments: &[OsString], console: &mut Console) -> Result<Cli, clap::Error> {
    let mut matches = Cli::command().try_get_matches_from(arguments).map_err(|error| {
        // Arranging the help costs more than parsing does, so it is done only when that is asked for.
        let is_help = |error: &clap::Error| error.kind() == ErrorKind::DisplayHelp;
        let arranged = is_help(&error).then(|| help::command().try_get_matches_from(arguments).err());
        arranged.flatten().filter(is_help).unwrap_or(error)
    })?;
    for remark in help::remarks(&matches) {
        console.remark(&remark);
    }
    Cli::from_arg_matches_mut(&mut matches)
}

impl Console<'_> {
    /// For work on another thread, whose remarks are made when its turn comes.
    fn aside<T>(work: impl FnOnce(&mut Console) -> T) -> (T, BTreeSet<String>) {
        let mut own = Console {
            stdin: &mut io::empty(),
            stdout: &mut io::sink(),
            stderr: &mut io::sink(),
            progress: &mut |_| {},
            sleep: &mut |_| Duration::ZERO,
            began: Duration::ZERO,
            catch_interrupt: &|_| {},
            width: None,
            wants_color: false,
            hadoop_conf_dir: None,
            is_diff_driver: false,
            remarked: BTreeSet::new(),
        };
        (work(&mut own), own.remarked)
    }

    /// A reader that has gone away is no error, and does not change the exit code.
    fn print(&mut self, text: &str) -> Result<(), Unreadable> {
        match self.stdout.write_all(text.as_bytes()).and_then(|()| self.stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(FileError::Output(error.into()).into()),
            _ => Ok(()),
        }
    }

    fn remark(&mut self, text: &str) {
        if !self.remarked.insert(text.to_owned()) {
            return;
        }
        // There is nowhere left to report a failure of standard error.
        let _ = writeln!(self.stderr, "capsched: {}", safe(text));
    }

    /// Text that is laid out already, for standard error.
    fn note(&mut self, text: &str) {
        let _ = self.stderr.write_all(text.as_bytes());
    }

    /// Opens an input, and says what was assumed about it.
    fn open<'a>(&mut self, path: &Path, options: &'a Options) -> Result<ClusterSource<'a>, Unreadable> {
        let source = ClusterSource::new(path, options, self.stdin)?;
        for remark in &source.remarks() {
            self.remark(remark);
        }
        Ok(source)
    }

    /// Sets a running cluster beside a file, and says what the comparison cannot cover.
    fn compare<'a>(
        &mut self,
        report: &ClusterReport,
        file: ClusterSource<'a>,
        options: &'a Options,
    ) -> Result<Compared<'a>, Unreadable> {
        let compared = Compared::new(report, file, options)?;
        if report.stored.is_none() {
            self.remark(&format!("only what the API shows is compared, which leaves out {}", report.unrevealed("and")));
        }
        Ok(compared)
    }

    fn trouble(&mut self, error: &Unreadable) -> Exit {
        self.remark(&error.to_string());
        Exit::Trouble
    }

    fn terminal(&self, &flags::ColorFlag { color }: &flags::ColorFlag) -> Terminal {
        let color = color == clap::ColorChoice::Always || color == clap::ColorChoice::Auto && self.wants_color;
        Terminal { width: self.width.unwrap_or(80).clamp(40, 1000), color }
    }
}
