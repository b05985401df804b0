//! `capsched explain`. The situation comes from a scenario or a what-if here, from a `running` cluster, or is `pasted`.

mod pasted;
mod running;

use std::path::{Path, PathBuf};

use super::flags::{Format, HadoopFlag, InputFlags, OutputFlags};
use super::releases::{played, release};
use super::{Console, Exit, Progress, show};
use crate::cluster::{MOST_SECONDS, Nodes, SubmitFlag, application_of, time};
use crate::engine::{Engine, Options};
use crate::error::{ScenarioError, Unreadable, UsageError};
use crate::explain::{Situation, ample_nodes};
use crate::hadoop::{Release, keys};
use crate::input::{self, ClusterSource, Input, live};
use crate::queues::{self, Config};
use crate::render::explain::{Answer, Subject, json, text};

const EXAMPLES: &str = "Examples:
  capsched explain application_1700000000000_0042
  capsched explain http://rm:8088 --config conf/
  yarn application -status ID | capsched explain --diagnostics -
  capsched explain conf/ --nodes 4x8g:8 --submit user=ann,queue=etl,am=4g";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// An application's or a job's id, a ResourceManager's URL, its saved replies, a scenario, or a configuration [default: ., then $HADOOP_CONF_DIR]
    path: Option<PathBuf>,
    /// The application, by its id or its name, or a booking [default: all that wait, by cause]
    #[arg(long)]
    app: Option<String>,
    /// The moment of a scenario, as in 90 or 10m [default: its end]
    #[arg(long, value_name = "TIME", value_parser = time::seconds)]
    at: Option<u32>,
    /// What if this were submitted, as in user=ann,queue=etl,am=4g,containers=10x8g; the last one is explained
    #[arg(long, value_name = "KEY=VALUE,…")]
    submit: Vec<SubmitFlag>,
    /// A client's or a daemon's log, the output of yarn application -status, or an error; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["submit", "at", "app"])]
    diagnostics: Option<PathBuf>,
    /// The cluster's configuration, to tie causes to lines and to add what the API does not show
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    #[command(flatten)]
    hadoop: HadoopFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// One run of the command.
struct Inquiry<'a, 'c> {
    flags: &'a Flags,
    options: &'a input::Options,
    console: &'a mut Console<'c>,
    /// An answer is fine, unless it is about a configuration that does not load.
    exit: Exit,
}

/// An input that is ready to be played.
struct Stage<'a> {
    source: ClusterSource<'a>,
    input: Input,
    release: Release,
    /// The name of a source that has no lines to point to.
    reported_by: Option<String>,
    has_real_nodes: bool,
}

/// `None` once the operator has been told that the configuration does not load.
type Outcome = Result<Option<Answer>, Unreadable>;

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    if flags.at > Some(MOST_SECONDS) {
        return Err(UsageError::AtTooLate { limit: time::text(MOST_SECONDS) }.into());
    }
    let options = flags.input.options(flags.hadoop.as_slice())?;
    let mut inquiry = Inquiry { flags, options: &options, console, exit: Exit::Fine };
    let Some(answer) = inquiry.answer()? else { return Ok(Exit::Findings) };
    let exit = inquiry.exit;
    console.print(&match flags.output.format {
        Format::Text => text::render(&answer, console.terminal(&flags.output.color)),
        Format::Json => json::document(&answer),
    })?;
    Ok(exit)
}

impl<'a> Inquiry<'a, '_> {
    fn answer(&mut self) -> Outcome {
        let flags = self.flags;
        let path = self.flags.path.as_deref();
        if flags
            .diagnostics
            .as_deref()
            .is_some_and(|file| file.as_os_str() == "-" && [path, flags.config.as_deref()].contains(&Some(file)))
        {
            return Err(UsageError::TwoInputsFromStdin.into());
        }
        if let Some(file) = &flags.diagnostics {
            return self.pasted(file);
        }
        // The ResourceManager knows a job, an attempt or a container only by its application's id.
        let by_id = flags.app.as_deref().and_then(application_of);
        let in_path = self.app_in_path();
        let app = flags.app.as_deref().or(in_path.as_deref());
        let live_app = by_id.as_deref().or(app);
        let is_id = |path: &Path| in_path.is_some() && path.to_str().and_then(application_of).is_some();
        if path.map_or(by_id.is_some(), is_id) {
            let conf = flags.config.as_ref().or(self.console.hadoop_conf_dir.as_ref());
            let (report, config) = live::report_from_host(conf, self.options, live_app)?;
            return self.running(&report, config.as_deref(), live_app, None);
        } else if let Some(report) =
            path.map(|path| live::report(path, &self.options.access, live_app)).transpose()?.flatten()
        {
            return self.running(&report, flags.config.as_deref(), live_app, None);
        }
        let source = self.open(&show::path(flags.path.as_ref().or(flags.config.as_ref()), self.console)?)?;
        let source = match flags.config.as_ref().filter(|_| path.is_some()) {
            Some(config) => source.with_config(config)?,
            None => source,
        };
        if !source.is_scenario() && flags.submit.is_empty() {
            return Err(ScenarioError::NothingToExplain { file: source.config.name }.into());
        }
        let mut stage = self.stage(source)?;
        if stage.input.nodes.is_none() {
            stage.has_real_nodes = false;
            let config = queues::load(&stage.input.settings, stage.release)?
                .config
                .filter(|it| it.queues.iter().all(|queue| !queue.needs_node_sizes));
            stage.input.nodes =
                config.and_then(|config| Nodes::new(ample_nodes(&config, may_have_labels(&config, &stage.input))).ok());
        }
        self.play(stage, |situation| explain(situation, app, !flags.submit.is_empty()).map(Some))
    }

    fn open(&mut self, path: &Path) -> Result<ClusterSource<'a>, Unreadable> {
        self.console.open(path, self.options)
    }

    fn stage(&mut self, source: ClusterSource<'a>) -> Result<Stage<'a>, Unreadable> {
        let release = played(release(&source, self.console), self.console);
        Ok(Stage { input: source.input()?, source, release, reported_by: None, has_real_nodes: true })
    }

    /// Brings the engine to the moment in question. `None` too where `read` has no use for the situation.
    fn play(
        &mut self,
        stage: Stage,
        read: impl FnOnce(&Situation) -> Result<Option<Subject>, Unreadable> + Send,
    ) -> Outcome {
        let Stage { source, mut input, release, reported_by, has_real_nodes } = stage;
        let flags = self.flags;
        let mut loaded = queues::load(&input.settings, release)?;
        let mut unknown = Vec::new();
        if let Some(authorizer) = loaded.accepted().and_then(|config| config.cluster.authorizer.clone()) {
            unknown.push(format!(
                "Access to queues is decided elsewhere, by {}, and is taken to be granted.",
                authorizer.value
            ));
            input.settings = input.settings.with(&[(keys::ACLS_ENABLED.global(), "false".to_owned())]);
            loaded = queues::load(&input.settings, release)?;
        }
        let Some(config) = loaded.accepted() else {
            let is_json = flags.output.format == Format::Json;
            let terminal = self.console.terminal(&flags.output.color);
            return show::refuse(&source.project, input, release, &loaded, is_json, terminal, self.console)
                .map(|_| None);
        };
        let workload = source.workload(&input, &flags.submit)?;
        let script = source.script(&input, config, &workload)?;
        let is_found = workload.apps.iter().any(|app| app.found.is_some()) || source.is_snapshot();
        let knows_groups = source.is_scenario() && !is_found;
        let mut situation = Situation {
            engine: Engine::new(script.setup(), Options::default()),
            at: None,
            knows_groups,
            knows_mappings: flags.config.is_some() || !source.hides_mappings,
            reported_by,
            has_real_nodes,
            tried: None,
        };
        match flags.at {
            None if workload.is_snapshot() => situation.engine.play_events()?,
            None if !flags.submit.is_empty() || source.is_snapshot() && workload.until.is_none() => {
                situation.settle()?;
            }
            at => {
                situation.at =
                    Some(situation.engine.play(at.or(workload.end().and_then(crate::cluster::Until::second)))?)
            }
        }
        let subject = situation.with_progress(&mut |count| (self.console.progress)(Progress::Tried(count)), read);
        (self.console.progress)(Progress::Over);
        let Some(subject) = subject? else { return Ok(None) };
        unknown.extend(script.remarks.iter().cloned());
        unknown.extend(input.settings.dialect.caveat());
        if !has_real_nodes {
            unknown.push("Whether there is room depends on the nodes; give them, as in --nodes 10x64g:16.".to_owned());
        }
        if !input.settings.has_site && !source.is_scenario() {
            unknown.push("No yarn-site.xml was read, so Hadoop's defaults stand for it; --site names one.".to_owned());
        }
        let at = situation.at.filter(|_| flags.at.is_some() || knows_groups);
        Ok(Some(Answer { source: input.name.clone(), release: Some(release), at, subject, unknown }))
    }
}

fn may_have_labels(config: &Config, input: &Input) -> bool {
    config.cluster.labels_enabled.value || !config.cluster.labels_enabled.origin.is_known(&input.settings)
}

fn explain(situation: &Situation, app: Option<&str>, is_what_if: bool) -> Result<Subject, Unreadable> {
    let apps = situation.view().apps();
    if let Some(booking) =
        app.filter(|name| situation.find(name).is_err()).and_then(|name| situation.explain_booking(name))
    {
        return Ok(Subject::One(Box::new(booking)));
    }
    // What `--submit` adds has no line.
    let added = apps.clone().rfind(|app| app.submission.line == 0).map(|app| app.id).filter(|_| is_what_if);
    match app.map(|name| situation.find(name)).transpose()?.or(added) {
        Some(app) => Ok(Subject::One(Box::new(situation.explain(app)?))),
        None => Ok(Subject::All(situation.groups()?, apps.clone().filter(|app| app.stage.is_unfinished()).count())),
    }
}
