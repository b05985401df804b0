//! `capsched show`.

use std::path::{Path, PathBuf};

use super::flags::{ColorFlag, HadoopFlag, InputFlags};
use super::releases::release;
use super::{Console, Exit};
use crate::cluster::Size;
use crate::diagnostic::Severity;
use crate::error::{NameError, ScenarioError, ShowError, Unreadable};
use crate::explain::idle::Job;
use crate::hadoop::{Partition, Release};
use crate::input::{self, ClusterSource, Input, Project, Projects, live};
use crate::lint;
use crate::queues::{self, Config, Loaded};
use crate::render::Terminal;
use crate::render::check::{self, Checked};
use crate::render::show::audit::Audit;
use crate::render::show::user::{Prospects, Question};
use crate::render::show::{self, Shown};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["queue", "user"]).multiple(true))]
pub struct Flags {
    /// Settings in any form, a conf directory, a scenario, a ResourceManager's URL, or - for standard input [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// Show one queue in full, by its path or a short name that only it has
    #[arg(long)]
    queue: Option<String>,
    /// Show the queues that this user may use and why, where their applications land, and their limits there
    #[arg(long, value_name = "USER")]
    user: Option<String>,
    /// List everyone who can submit or administer in a queue or below it, as in prod or 'root.prod.**'
    #[arg(long, value_name = "QUEUES", conflicts_with_all = ["subject", "partition", "am", "container"])]
    access: Option<String>,
    /// With --queue or --user, count how many executors of this size one application gets; include their memory overhead
    #[arg(long, value_name = "MEMORY[:VCORES]", requires = "subject")]
    container: Option<Size>,
    /// Show only this node label; "default" is the nodes without one
    #[arg(long, value_name = "LABEL")]
    partition: Option<String>,
    /// The size of an AM, for counting applications and executors [default: the minimum allocation]
    #[arg(long, value_name = "MEMORY[:VCORES]", requires = "subject")]
    am: Option<Size>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    input: InputFlags,
    /// For a terminal, programs, tenants, a wiki or a spreadsheet
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    color: ColorFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
    Markdown,
    Csv,
}

impl Flags {
    /// Refuses a question that the format would leave unanswered.
    fn check(&self) -> Result<(), ShowError> {
        let is_sheet_or_page = !matches!(self.format, Format::Text | Format::Json);
        let refusal = |flag, formats| Err(ShowError::Format { flag, formats });
        match self {
            Self { user: Some(name), .. } if name.trim().is_empty() => Err(ShowError::NoUser),
            Self { user: Some(_), .. } if is_sheet_or_page => refusal("--user", "text or json"),
            Self { container: Some(_), .. } if is_sheet_or_page => refusal("--container", "text or json"),
            Self { access: Some(_), format: Format::Html, .. } => refusal("--access", "text, json, markdown or csv"),
            _ => Ok(()),
        }
    }

    /// The application that `--container` asks about.
    fn job<'a>(
        &'a self,
        input: &Input,
        config: &Config,
        label: Option<&'a Partition>,
    ) -> Result<Option<Job<'a>>, Unreadable> {
        let Some(container) = &self.container else { return Ok(None) };
        let mut resources = [container].into_iter().chain(&self.am).flat_map(|size| size.custom.keys());
        if let Some(name) = resources.find(|name| config.cluster.types.index(name).is_none()) {
            return Err(ShowError::UnknownResource { name: name.clone() }.into());
        }
        input.nodes.as_ref().ok_or(ScenarioError::NoNodes)?;
        Ok(Some(Job { container, am: self.am.as_ref(), label }))
    }
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    flags.check()?;
    let path = path(flags.path.as_ref(), console)?;
    let options = flags.input.options(flags.hadoop.as_slice())?;
    let format = flags.format;
    let terminal = console.terminal(&flags.color);
    let only = flags.partition.as_deref().map(Partition::of);
    let source = match live::report(&path, &options.access, None)? {
        // A store's reply alone is only a configuration.
        Some(report)
            if [&flags.queue, &flags.user, &flags.access].iter().all(|flag| flag.is_none())
                && matches!(format, Format::Text | Format::Json)
                && (report.stored.is_none() || !report.queues.is_empty()) =>
        {
            let text = if format == Format::Json {
                show::live::json(&report, only)
            } else {
                show::live::text(&report, only, terminal)
            };
            return console.print(&text).map(|()| Exit::Fine);
        }
        Some(report) => ClusterSource::of_scenario(live::scenario(&report, None, None)?, &options)?,
        None => console.open(&path, &options)?,
    };
    for remark in source.unknown() {
        console.remark(remark);
    }
    let input = source.input()?;
    let project = &source.project;
    let release = release(&source, console);
    let loaded = queues::load(&input.settings, release)?;
    let Some(config) = loaded.accepted() else {
        return refuse(project, input, release, &loaded, format == Format::Json, terminal, console);
    };
    let shown = Shown::new(&input, config, source.hides_mappings);
    let queue = flags.queue.as_deref().map(|name| config.named(name)).transpose()?;
    let partition = flags.partition.as_deref().map(|name| partition(&shown, name)).transpose()?;
    let top = queue.unwrap_or(config.root());
    let am = flags.am.as_ref();
    let job = flags.job(&input, config, partition)?;
    console.print(&if let Some(pattern) = &flags.access {
        let audit = Audit::new(&shown, pattern)?;
        match format {
            Format::Json => show::json::of_audit(&shown, &loaded, &audit),
            Format::Markdown => audit.markdown(),
            Format::Csv => audit.csv(),
            Format::Text | Format::Html => audit.text(terminal),
        }
    } else if let Some(name) = &flags.user {
        let prospects = Prospects::new(&shown, Question { name, top, partition, am, job })?;
        if format == Format::Json { show::json::of_user(&prospects, &loaded) } else { prospects.text(terminal) }
    } else {
        if job.is_some() && !top.takes_applications() {
            return Err(NameError::NotALeaf { path: top.path.clone() }.into());
        }
        let executors = job.map(|job| shown.idle_cluster().executors_in(top, job)).transpose()?;
        let executors = executors.as_ref();
        match (format, queue) {
            (Format::Json, _) => show::json::document(&shown, &loaded, queue, partition, am, executors),
            (Format::Text, Some(queue)) => {
                show::queue::render(&shown, queue, partition, am, executors.zip(job), terminal)
            }
            (Format::Text, None) => show::tree::render(&shown, partition, terminal),
            (Format::Markdown, _) => show::sheets::markdown(&shown, top, partition),
            (Format::Csv, _) => show::sheets::csv(&shown, top, partition),
            (Format::Html, _) => {
                let verdicts = lint::judge(input.review(&project.section.policy, &project.selection()), &[release])?;
                show::html::render(&shown, top, partition, &verdicts[0].lints)
            }
        }
    })?;
    if let Some(remark) = check::text::unresolved(&loaded.unresolved_names()).filter(|_| format == Format::Text) {
        console.print(&terminal.paragraph("", &remark))?;
    }
    Ok(Exit::Fine)
}

/// The one input of a command that searches no directory.
pub(super) fn path(given: Option<&PathBuf>, console: &Console) -> Result<PathBuf, Unreadable> {
    let has_one = |here: &Path| Projects::default().file_in(here).map_or(true, |file| file.exists());
    let usual = || input::default_path(console.hadoop_conf_dir.as_deref(), has_one);
    given.cloned().map_or_else(usual, Ok)
}

/// Says why a configuration does not load.
pub(super) fn refuse(
    project: &Project,
    input: Input,
    release: Release,
    loaded: &Loaded,
    as_json: bool,
    terminal: Terminal,
    console: &mut Console,
) -> Result<Exit, Unreadable> {
    console.print(&if as_json {
        show::json::refused(&input, release, loaded)
    } else {
        let mut verdicts = lint::judge(input.review(&project.section.policy, &project.selection()), &[release])?;
        input.qualify(&mut verdicts[0].refusals);
        check::text::file(
            &Checked { input, verdicts, others: Vec::new(), shows_notes: false, fail_on: Severity::Error },
            terminal,
        )
    })?;
    Ok(Exit::Findings)
}

fn partition<'s>(shown: &'s Shown, name: &str) -> Result<&'s Partition, Unreadable> {
    let all = shown.partitions();
    all.get(Partition::of(name)).copied().or((name == "default").then_some(Partition::DEFAULT)).ok_or_else(|| {
        let names = all.iter().map(|label| label.name());
        NameError::UnknownPartition { name: name.to_owned(), known: names.map(String::from).collect() }.into()
    })
}
