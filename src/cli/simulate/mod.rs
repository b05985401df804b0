//! `capsched simulate`.

mod stream;

use std::path::PathBuf;

use clap::ValueEnum;
use stream::JsonStream;

use super::Progress;
use super::cgroup::host::HostFlags;
use super::flags::{ColorFlag, HadoopFlag, InputFlags};
use super::releases::{played, release};
use super::{Console, Exit, show};
use crate::algorithms::sort;
use crate::cgroup::{Sheet, Site, Tally};
use crate::cluster::{SubmitFlag, Until};
use crate::engine::{Engine, Options, Usage};
use crate::error::{NameError, ScenarioError, Unreadable, UsageError};
use crate::input::{self, ClusterSource, Script};
use crate::queues;
use crate::render::cgroup;
use crate::render::simulate::{Bounds, Followed, History, Played, Roster, against, csv, html, json, text, trace};

#[derive(clap::Args)]
pub struct Flags {
    /// A scenario; or with --submit or --workload, settings in any form [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// Submit an application, as in queue=etl,user=ann,containers=100x4g:2,duration=10m; also name, am, priority, label, at, repeat and every
    #[arg(long, value_name = "KEY=VALUE,…")]
    submit: Vec<SubmitFlag>,
    /// Play a recording, a Scheduler Load Simulator trace, or a ResourceManager's summary log or list of finished apps; or take the nodes from a list of either
    #[arg(long, value_name = "FILE")]
    workload: Vec<PathBuf>,
    /// The last second to play, as in 90 or 10m, or "done" [default: the scenario's; done with --submit or --workload]
    #[arg(long, value_name = "TIME")]
    until: Option<Until>,
    /// Play the same work on this configuration too, and show who gains and who loses by it
    #[arg(long, value_name = "OTHER_CONFIG")]
    against: Option<PathBuf>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    /// Show the cgroup values of the containers that are granted
    #[arg(long, conflicts_with = "against")]
    cgroups: bool,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    input: InputFlags,
    /// Give each wait of this application, with its span and its reason; it narrows --trace and a page's timeline
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    app: Vec<String>,
    /// List every decision and every wait
    #[arg(long, conflicts_with = "against", help_heading = "Output")]
    trace: bool,
    /// For a terminal, programs, a spreadsheet or tenants
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    color: ColorFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    if flags.format == Format::Csv && (flags.trace || flags.cgroups || flags.against.is_some() || !flags.app.is_empty())
    {
        return Err(UsageError::CsvWithDetails.into());
    }
    if flags.format == Format::Html && (flags.trace || flags.cgroups) {
        return Err(UsageError::HtmlWithDetails.into());
    }
    let path = show::path(flags.path.as_ref(), console)?;
    let options = flags.input.options(flags.hadoop.as_slice())?;
    let source = console.open(&path, &options)?;
    let release = played(release(&source, console), console);
    let refuse = |source: &ClusterSource, input, loaded, console: &mut Console| {
        show::refuse(
            &source.project,
            input,
            release,
            loaded,
            flags.format == Format::Json,
            console.terminal(&flags.color),
            console,
        )
    };
    let mut input = source.input()?;
    let loaded = queues::load(&input.settings, release)?;
    let Some(config) = loaded.accepted() else { return refuse(&source, input, &loaded, console) };
    let mut traces = input::read_traces(&flags.workload, config)?;
    input.take_nodes(&mut traces, !options.nodes.is_empty())?;
    for remark in &traces.remarks {
        console.remark(remark);
    }
    let submits = traces.events(&flags.submit);
    if !source.is_scenario() && submits.is_empty() {
        return Err(ScenarioError::NothingToPlay { file: input.name }.into());
    }
    let workload = source.workload(&input, &submits)?;
    let promises = source.expectations(&input, &workload, &[]).unwrap_or_default();
    if promises.iter().any(|promise| promise.claim.needs_no_workload()) {
        console.remark(&format!("simulate does not judge what {} expects; capsched test does", input.name));
    }
    let names = || workload.apps.iter().map(|app| app.name.as_str());
    if let Some(unknown) = flags.app.iter().find(|&name| !names().any(|own| own == name)) {
        return Err(NameError::of_app(unknown, names()).into());
    }
    let script = source.script(&input, config, &workload)?;
    let Some(other) = &flags.against else {
        let site = Site { settings: &input.settings, profile: release.profile() };
        let sheet = flags.cgroups.then(|| flags.host.sheet(&source, &input.name, site, None)).transpose()?;
        return report(&[(&input.name, &script)], sheet, None, flags, console);
    };
    let name = source.config.name.clone();
    let source = source.with_config(other)?;
    for remark in &source.remarks() {
        console.remark(remark);
    }
    let mut other_input = source.input()?;
    other_input.take_nodes(&mut traces, !options.nodes.is_empty())?;
    let other_loaded = queues::load(&other_input.settings, release)?;
    let Some(other_config) = other_loaded.accepted() else {
        return refuse(&source, other_input, &other_loaded, console);
    };
    let doubt = other_input.doubt_access([config, other_config], &workload);
    let other_script = source.script(&other_input, other_config, &workload)?;
    report(&[(&name, &script), (&source.config.name, &other_script)], None, doubt, flags, console)
}

/// The trace and the time series are printed as they come, since they can be longer than memory.
fn play<'w>(
    name: &str,
    script: &'w Script,
    (granted, stream): (&mut Tally, &mut JsonStream),
    flags: &Flags,
    console: &mut Console,
) -> Result<Played<'w>, Unreadable> {
    for remark in &script.remarks {
        console.remark(remark);
    }
    let setup = script.setup();
    let format = flags.format;
    // The run of `--against` is not streamed, so it keeps its allocations for the JSON document.
    let keeps_allocations = format == Format::Json && setup.workload.trace && !stream.takes_allocations();
    let mut engine = Engine::new(
        setup,
        Options {
            keeps_allocations: keeps_allocations || flags.cgroups || stream.takes_allocations(),
            keeps_decisions: flags.trace,
            keeps_refusals: flags.trace,
            ..Options::default()
        },
    );
    let usual = if setup.workload.until.is_none() && !(flags.submit.is_empty() && flags.workload.is_empty()) {
        Some(Until::Done)
    } else {
        setup.workload.end()
    };
    let mut usage = Usage::default();
    let mut series = csv::Series::new(engine.view());
    let mut last = None;
    let mut history = History::new(match &flags.app[..] {
        [] if flags.trace || format == Format::Html => Followed::All,
        [] => Followed::None,
        names => Followed::Named(names.to_vec()),
    });
    let mut first_nodes = None;
    let mut allocations = keeps_allocations.then(Vec::new);
    if let Some(until) = flags.until.or(usual) {
        let until = until.second();
        let shows_progress = format != Format::Csv && !flags.trace;
        let played = engine.play_watched(until, &mut |engine, second| {
            let allocated = engine.take_allocations();
            let decisions = engine.take_decisions();
            if shows_progress {
                (console.progress)(Progress::Played { second, last: until });
            }
            let mut touched = engine.take_touched();
            let engine = engine.view();
            first_nodes.get_or_insert_with(|| Roster::of(engine));
            let turns = history.observe_apps(engine, second);
            let rows = if flags.trace { trace::rows(engine, &history, &decisions, &turns) } else { Vec::new() };
            for one in allocated.iter().filter(|_| flags.cgroups) {
                granted.add_allocation(engine, one);
            }
            stream.add(engine, &allocated, &rows, console)?;
            if let Some(all) = &mut allocations {
                all.extend(allocated);
            }
            let lines = match format {
                Format::Json => String::new(),
                Format::Text => {
                    for queue in touched {
                        usage.observe(engine, queue, second);
                    }
                    rows.iter().map(trace::DecisionRow::line).collect()
                }
                Format::Html => {
                    for queue in touched {
                        history.observe_queue(engine, queue, second);
                    }
                    String::new()
                }
                Format::Csv => {
                    sort::by(&mut touched, Ord::cmp);
                    for queue in touched {
                        series.observe(engine, queue, second, false);
                    }
                    series.take()
                }
            };
            if lines.is_empty() { Ok(()) } else { console.print(&lines) }
        });
        (console.progress)(Progress::Over);
        last = Some(played?);
    }

    if format == Format::Csv {
        for queue in engine.view().queues() {
            series.observe(engine.view(), queue.serial, last.unwrap_or(0), true);
        }
        console.print(&series.take())?;
    }
    Ok(Played { name: name.to_owned(), engine, allocations, usage, history, first_nodes, doubt: None, last })
}

fn report(
    runs: &[(&str, &Script)],
    mut sheet: Option<Sheet>,
    doubt: Option<String>,
    flags: &Flags,
    console: &mut Console,
) -> Result<Exit, Unreadable> {
    let mut granted = Tally::default();
    let is_json = flags.format == Format::Json;
    let lists_allocations = is_json && (flags.trace || runs[0].1.setup().workload.trace);
    let mut streams = [JsonStream::new(is_json && flags.trace, lists_allocations)?, JsonStream::default()];
    streams[0].begin(console)?;
    let runs = runs
        .iter()
        .zip(&mut streams)
        .map(|((name, script), stream)| play(name, script, (&mut granted, stream), flags, console));
    let mut runs = runs.collect::<Result<Vec<_>, _>>()?;
    if let Some(other) = runs.get_mut(1) {
        other.doubt = doubt;
    }
    let [stream, _] = streams;
    let played = &runs[0];
    let other = runs.get(1);
    let terminal = console.terminal(&flags.color);
    if let Some(sheet) = &mut sheet {
        sheet.add_tally(&granted);
    }
    let cgroups = sheet.map(Sheet::finish).transpose()?;
    let text = match (flags.format, other) {
        (Format::Json, _) => json::document(played, other, cgroups.as_ref().map(cgroup::json::value)),
        (Format::Text, Some(other)) => {
            let note = Bounds::of(played).map(|bounds| terminal.paragraph("", bounds.note()) + "\n");
            note.unwrap_or_default() + &against::render(played, other, terminal)
        }
        (Format::Text, None) => {
            let cgroups = cgroups.map_or(String::new(), |it| format!("\n{}", cgroup::text::brief(&it, terminal)));
            format!("{}{}{cgroups}", if flags.trace { "\n" } else { "" }, text::render(played, terminal))
        }
        (Format::Html, _) => html::render(&runs, &Vec::from_iter(console.remarked.iter().cloned())),
        (Format::Csv, _) => {
            if let Some(bounds) = Bounds::of(played) {
                console.remark(bounds.note());
            }
            String::new()
        }
    };
    stream.finish(&text, console)?;
    Ok(Exit::Fine)
}
