//! Where things come from. A path and the flags become one [`Input`], the same for every command.

mod discover;
mod files;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use discover::{below, default_path};
use files::ConfDirectory;

use crate::cluster::{NodeLabel, Nodes, NodesFlag, Scenario};
use crate::hadoop::PREFIX;
use crate::settings::{Builder, File, Layer, Settings, Unreadable};

pub const SCHEDULER_FILE: &str = "capacity-scheduler.xml";

#[derive(Clone, Debug, Default)]
pub enum Site {
    /// The one beside an XML file, or the one that a scenario names.
    #[default]
    Usual,
    File(PathBuf),
    None,
}

/// What the operator adds to the files.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub site: Site,
    pub set: Vec<(String, String)>,
    pub nodes: Vec<NodesFlag>,
}

#[derive(Debug)]
pub struct Input {
    /// The XML file or scenario, as the operator would name it.
    pub name: String,
    pub settings: Settings,
    /// `None` when nobody said what the nodes are.
    pub nodes: Option<Nodes>,
    pub labels: Vec<NodeLabel>,
    pub users: BTreeMap<String, Vec<String>>,
}

impl Input {
    /// Reads an XML file, a conf directory or a scenario; `-` stands for `stdin`.
    pub fn read(path: &Path, options: &Options, stdin: &mut dyn Read) -> Result<Self, Unreadable> {
        let path = &if path.is_dir() { files::join(path, SCHEDULER_FILE) } else { path.to_owned() };
        let is_stdin = path == Path::new("-");
        let file = if is_stdin { files::read_all("<stdin>", stdin)? } else { files::read(path)? };
        let name = file.name.clone();
        let mut builder = Builder::default();
        let (settings, scenario) = if is_scenario(path, &file) {
            let scenario = read_scenario(&mut builder, &file)?;
            let beside = |name: &String| files::join(files::directory(path), name);
            let (config, site) = (beside(&scenario.config), scenario.site.as_ref().map(beside));
            (layer(builder, &files::read(&config)?, Some(&config), site, options)?, Some(scenario))
        } else {
            let path = Some(path.as_path()).filter(|_| !is_stdin);
            let site = path.map(|path| path.with_file_name("yarn-site.xml")).filter(|site| site.exists());
            (layer(builder, &file, path, site, options)?, None)
        };
        let (mut nodes, labels, users) = scenario.map(|it| (Some(it.nodes), it.labels, it.users)).unwrap_or_default();
        if !options.nodes.is_empty() && settings.faults.is_empty() {
            let groups = options.nodes.iter().map(|flag| flag.group(&settings)).collect::<Result<_, _>>();
            nodes = Some(groups.and_then(Nodes::new).map_err(Unreadable)?);
        }
        Ok(Self { name, settings, nodes, labels, users })
    }
}

/// By its ending, or where it has none of the usual ones, by a first line that only JSON or a scenario has.
fn is_scenario(path: &Path, file: &File) -> bool {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if ["json", "yaml", "yml"].iter().any(|known| extension == *known) => true,
        Some(extension) if extension == "xml" => false,
        _ => {
            let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
            let first = text
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty() && !["#", "//", "```"].iter().any(|remark| line.starts_with(remark)))
                .unwrap_or("");
            let is_json = first.strip_prefix('{').is_some_and(|rest| !rest.starts_with(['{', '%', '#']));
            is_json
                || first == "---"
                || first.split_once(':').is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_lowercase()))
        }
    }
}

fn read_scenario(builder: &mut Builder, file: &File) -> Result<Scenario, Unreadable> {
    let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
    let scenario = Scenario::parse(&text).map_err(|why| Unreadable(format!("{}: {why}", file.name)))?;
    let source = builder.source(&file.name, &text, true);
    for (key, value, place) in &scenario.set {
        let span = source.span(place.clone());
        builder.set(Layer::Scenario, (key, span), (value, span));
    }
    Ok(scenario)
}

/// Lays the site's files, the scheduler's and the overrides on one another.
fn layer(
    mut builder: Builder,
    config: &File,
    config_path: Option<&Path>,
    usual_site: Option<PathBuf>,
    options: &Options,
) -> Result<Settings, Unreadable> {
    let site = match &options.site {
        Site::Usual => usual_site,
        Site::File(path) if path.is_dir() => Some(path.join("yarn-site.xml")),
        Site::File(path) => Some(path.clone()),
        Site::None => None,
    };
    if let Some(site) = &site {
        builder.site(&files::read(site)?, &ConfDirectory::of(site))?;
    }
    let mut types =
        [site.as_deref(), config_path].into_iter().flatten().map(|path| path.with_file_name("resource-types.xml"));
    if let Some(types) = types.find(|types| types.exists() && !matches!(options.site, Site::None)) {
        builder.resource_types(&files::read(&types)?, &ConfDirectory::of(&types))?;
    }
    for (key, value) in &options.set {
        let source = builder.source("--set", &format!("{key}={value}"), false);
        let name = if key.starts_with("root.") { &[PREFIX, key].concat() } else { key };
        let spans = [0..key.len(), key.len() + 1..key.len() + 1 + value.len()].map(|place| source.span(place));
        builder.set(Layer::Override, (name, spans[0]), (value, spans[1]));
    }
    builder.finish(config, &ConfDirectory::of(config_path.unwrap_or(Path::new(""))))
}
