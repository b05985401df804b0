//! `capsched cgroup`. The containers are sizes that were typed, an `app`'s, or that of a real directory.

mod app;
pub mod host;

use std::path::{Path, PathBuf};

use host::HostFlags;

use super::flags::{Format, HadoopFlag, InputFlags, OutputFlags};
use super::releases::{played, release};
use super::{Console, Exit, show};
use crate::cgroup::{Container, Crowd, Observation, Request, Site, Tally};
use crate::cluster::rest::ClusterReport;
use crate::cluster::{application_of, size};
use crate::error::{CgroupError, Unreadable};
use crate::input::{self, ClusterSource, Options, SCHEDULER_FILE, SITE_FILE, ScenarioFile, live};
use crate::queues;
use crate::render::cgroup::{json, text};

const EXAMPLES: &str = "Examples:
  capsched cgroup conf/ --vcores 2 --memory 4g --host-cores 16
  capsched cgroup http://rm:8088 --app application_1700000000000_0042 --host-cores 16
  capsched cgroup --observed /sys/fs/cgroup/cpu/hadoop-yarn/CONTAINER_ID --host-cores 16";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// A conf directory, a yarn-site.xml, a scenario, or a ResourceManager's URL [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// The vcores that are asked for; a list gives a table [default: 1]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    vcores: Vec<i64>,
    /// The memory that is asked for, as in 4g; a list gives a table [default: 1g]
    #[arg(long, value_name = "SIZE,…", value_delimiter = ',', value_parser = size::megabytes)]
    memory: Vec<i64>,
    /// Hold the request to this leaf's maximum too
    #[arg(long, conflicts_with = "granted")]
    queue: Option<String>,
    /// Take the sizes as granted, without the scheduler's rounding and limits
    #[arg(long)]
    granted: bool,
    /// The container is opportunistic
    #[arg(long)]
    opportunistic: bool,
    /// Share the node with these, as in 4x2,1x8, and give each container's CPU
    #[arg(long, value_name = "COUNTxVCORES,…", value_delimiter = ',', conflicts_with = "observed")]
    beside: Vec<Crowd>,
    /// Take the sizes from this application of a scenario or a running cluster
    #[arg(long, conflicts_with_all = ["vcores", "memory", "queue", "beside", "opportunistic"])]
    app: Option<String>,
    /// Compare with a container's real cgroup directory, or a copy, and say which quota throttles it
    #[arg(long, value_name = "DIR")]
    observed: Option<PathBuf>,
    /// Put this id in the paths
    #[arg(long, value_name = "ID")]
    container_id: Option<String>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let mut options = flags.input.options(flags.hadoop.as_slice())?;
    let observation = flags.observed.as_deref().map(input::read_cgroup).transpose()?;
    let names_site = !matches!(options.site, input::Site::Usual)
        || flags.path.as_ref().is_none_or(|path| path.join(SITE_FILE).exists());
    let (source, report, has_scheduler) = open(flags, &mut options, console)?;
    let input = source.input()?;
    let release = played(release(&source, console), console);
    let typed = Container::paired(&flags.memory, &flags.vcores, flags.opportunistic)?;
    let own = Container::of_scenario(source.document()).map_err(|fault| source.located(fault))?;
    let own = own.map(Container::checked).transpose()?;
    let is_granted = flags.granted || own.is_some() || typed.is_empty() && flags.beside.is_empty();
    let loaded = queues::load(&input.settings, release)?;
    let needs_config = !is_granted || flags.app.is_some() && report.is_none();
    if needs_config && !has_scheduler {
        return Err(CgroupError::NoScheduler.into());
    } else if needs_config && loaded.accepted().is_none() || !input.settings.faults.is_empty() {
        let is_json = flags.output.format == Format::Json;
        let terminal = console.terminal(&flags.output.color);
        return show::refuse(&source.project, input, release, &loaded, is_json, terminal, console);
    }
    let site = Site { settings: &input.settings, profile: release.profile() };
    let mut sheet = flags.host.sheet(&source, &input.name, site, observation.as_ref().map(|it| it.version))?;
    match (&flags.app, &report, loaded.accepted()) {
        (Some(name), Some(report), _) => sheet.add_tally(&Tally::of_running(report, name)?),
        (Some(name), None, Some(config)) => sheet.add_tally(&app::in_scenario(&source, &input, config, name)?),
        (.., config) => {
            let found = own.or(observation.as_ref().and_then(Observation::granted));
            let sizes = if typed.is_empty() { Vec::from_iter(found) } else { typed };
            if sizes.is_empty() && flags.beside.is_empty() && observation.is_none() {
                return Err(CgroupError::NoContainer.into());
            }
            sheet.add_request(&Request {
                sizes: &sizes,
                beside: &flags.beside,
                nodes: input.nodes.as_ref().map_or(&[], |nodes| nodes.groups()),
                config: config.filter(|_| !is_granted),
                queue: flags.queue.as_deref(),
            })?;
        }
    }
    let answer = &mut sheet.answer;
    if let Some(report) = &report {
        answer.reported_by = Some(report.name.clone());
        answer.remarks.extend((!names_site).then(|| {
            match report.site {
                Some(_) => {
                    "The NodeManager's settings are the ResourceManager's copy of them; --site names a node's own."
                        .to_owned()
                }
                None => {
                    "The site's settings were not served, so Hadoop's defaults stand for them; --site names a node's."
                        .to_owned()
                }
            }
        }));
    }
    let of_directory = || flags.observed.as_ref()?.file_name()?.to_str().filter(|name| name.starts_with("container_"));
    if let Some(id) = flags.container_id.as_deref().or_else(of_directory) {
        answer.container_id = id.to_owned();
    }
    if let Some(observation) = observation {
        answer.observe(observation, loaded.accepted().is_none_or(|config| config.calculator().is_dominant()));
    }
    let answer = sheet.finish()?;
    console.print(&match flags.output.format {
        Format::Text => text::render(&answer, console.terminal(&flags.output.color)),
        Format::Json => json::document(&answer),
    })?;
    Ok(answer.faults.is_empty().into())
}

/// Returns the source, the report if it is a running cluster, and whether it has scheduler settings. A NodeManager's
/// conf directory may have none.
fn open<'a>(
    flags: &Flags,
    options: &'a mut Options,
    console: &mut Console,
) -> Result<(ClusterSource<'a>, Option<ClusterReport>, bool), Unreadable> {
    let by_id = flags.app.as_deref().and_then(application_of);
    let app = by_id.as_deref().or(flags.app.as_deref());
    let has_any = |here: &Path| [SCHEDULER_FILE, SITE_FILE].iter().any(|name| here.join(name).exists());
    let mut path =
        flags.path.clone().map_or_else(|| input::default_path(console.hadoop_conf_dir.as_deref(), has_any), Ok)?;
    let report = match live::report(&path, &options.access, app)? {
        None if path.is_dir() && by_id.is_some() => Some(live::report_from_host(Some(&path), options, app)?.0),
        report => report,
    };
    let is_site = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("yarn-site"));
    let site = if is_site { path.clone() } else { path.join(SITE_FILE) };
    let scheduler = site.with_file_name(SCHEDULER_FILE);
    let is_alone = (is_site || site.exists()) && !scheduler.exists();
    if (is_site || is_alone || report.is_some() && site.exists()) && matches!(options.site, input::Site::Usual) {
        options.site = input::Site::File(site.clone());
    }
    if is_site {
        path = scheduler;
    }
    let scenario = match &report {
        Some(report) => live::scenario(report, None, flags.hadoop.as_ref().map(|named| named.release))?,
        None if is_alone => {
            ScenarioFile::of(&site.display().to_string(), &serde_json::json!({ "config": { "root.queues": "" } }))?
        }
        None => return Ok((console.open(&path, options)?, None, true)),
    };
    let has_scheduler = report.is_some();
    Ok((ClusterSource::of_scenario(scenario, options)?, report, has_scheduler))
}
