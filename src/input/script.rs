//! Everything that is needed to play an input: its events, and the settings that each refresh reads.

use super::{ClusterSource, Input};
use crate::cluster::{Action, NodeGroup, Refresh, Registration, SubmitFlag, Workload};
use crate::diagnostic::words::{self, quoted};
use crate::document::{Fault, Node};
use crate::engine::Setup;
use crate::error::{ScenarioError, Unreadable, UsageError};
use crate::expect::{self, Expectation, Goal, Setting};
use crate::hadoop::{Partition, keys};
use crate::queues::Config;
use crate::settings::Settings;

/// What `--submit` is added to when the input is no scenario.
static NO_SCENARIO: Node = Node::NULL;

pub struct Script<'a> {
    input: &'a Input,
    config: &'a Config,
    workload: &'a Workload,
    refreshes: Vec<Settings>,
    /// For each refresh, whether it reads the file that the scenario starts on.
    pub rereads: Vec<bool>,
    labels_enabled: bool,
    /// What was assumed.
    pub remarks: Vec<String>,
}

impl ClusterSource<'_> {
    pub fn document(&self) -> &Node {
        self.scenario.as_ref().map_or(&NO_SCENARIO, |file| &file.scenario.document)
    }

    pub fn located(&self, fault: Fault) -> Unreadable {
        Unreadable::located(&self.name, fault)
    }

    /// The scenario's expectations, and then those of `--goal`.
    pub fn expectations(
        &self,
        input: &Input,
        workload: &Workload,
        goals: &[Goal],
    ) -> Result<Vec<Expectation>, Unreadable> {
        let unseen = self.scenario.as_ref().and_then(|file| file.scenario.unseen.as_deref()).unwrap_or_default();
        let setting = Setting { workload, users: &input.users, unseen };
        let mut all = expect::read(self.document(), setting).map_err(|fault| self.located(fault))?;
        for goal in goals {
            all.extend(goal.read(setting).map_err(UsageError::Goal)?);
        }
        Ok(all)
    }

    pub fn workload(&self, input: &Input, submits: &[SubmitFlag]) -> Result<Workload, Unreadable> {
        let nodes = input.nodes.as_ref().ok_or(ScenarioError::NoNodes)?;
        Workload::read(self.document(), submits, nodes).map_err(|fault| self.located(fault))
    }

    pub fn script<'a>(
        &self,
        input: &'a Input,
        config: &'a Config,
        workload: &'a Workload,
    ) -> Result<Script<'a>, Unreadable> {
        let passed_over = self.scenario.iter().flat_map(|file| &file.scenario.passed_over);
        let mut remarks: Vec<String> = passed_over.map(|fault| fault.in_file(&self.name)).collect();
        remarks.extend(self.unknown().iter().cloned());
        remarks.extend(unknown_place(input, workload).map(|fault| fault.in_file(&self.name)));
        let switch = config.cluster.labels_enabled;
        let label = a_label(input, workload).filter(|_| !switch.value);
        if let Some(label) = label {
            let key = keys::LABELS_ENABLED.name;
            if switch.origin.is_known(&input.settings) {
                return Err(ScenarioError::LabelsOff { file: self.name.clone(), label: label.to_string() }.into());
            }
            remarks.push(format!("{key} is taken to be true, since the cluster has the label {label}"));
        }
        let registration = Registration::read(&input.settings, config.profile);
        // Nodes that a running cluster has are registered already.
        if let Some(why) =
            node_groups(input, workload).find_map(|it| registration.refusal_of(it)).filter(|_| !self.is_snapshot())
        {
            return Err(ScenarioError::NodesTooSmall { file: self.name.clone(), refusal: why }.into());
        }
        check_resources(config, workload).map_err(|fault| self.located(fault))?;
        let (refreshes, rereads) = self.refreshes(config, workload)?.into_iter().unzip();
        Ok(Script {
            input,
            config,
            workload,
            refreshes,
            rereads,
            labels_enabled: switch.value || label.is_some(),
            remarks,
        })
    }

    /// A queue's state is changed in the file that was last given, whether Hadoop took that or not.
    fn refreshes(&self, config: &Config, workload: &Workload) -> Result<Vec<(Settings, bool)>, Unreadable> {
        let mut file = None;
        let mut states = Vec::new();
        let read = |refresh: &Refresh| {
            match refresh {
                Refresh::File(name) => {
                    let Some(scenario) = &self.scenario else {
                        return Err(self.located(name.fault("a refresh needs a scenario")));
                    };
                    let path = scenario.beside(name.text().map_err(|fault| self.located(fault))?);
                    // The file that it starts on may have edits that are not on disk.
                    let is_own = self.writable_path().is_ok_and(|own| super::real(own) == super::real(&path));
                    let config = (!is_own).then(|| self.config_of(&path, &scenario.checkout)).transpose();
                    file = config.map_err(|error| self.located(name.fault(error.to_string())))?.zip(Some(path));
                    states.clear();
                }
                Refresh::State { queue, state } => {
                    let name = queue.text().map_err(|fault| self.located(fault))?;
                    let path = match config.named(name) {
                        Ok(queue) => &queue.path,
                        Err(_) if file.is_some() && name.starts_with("root.") => name,
                        Err(why) => return Err(self.located(queue.fault(why.to_string()))),
                    };
                    states.push((keys::STATE.on(path), state.name().to_owned()));
                }
            }
            let (config, path) =
                file.as_ref().map_or((&self.config, self.config_path.as_deref()), |(file, path)| (file, Some(path)));
            Ok((self.settings(config, path, &states)?, file.is_none()))
        };
        workload.refreshes.iter().map(read).collect()
    }
}

/// A label that the cluster is to have.
fn a_label<'a>(input: &'a Input, workload: &'a Workload) -> Option<&'a Partition> {
    let first = input.nodes.iter().flat_map(|nodes| nodes.groups()).map(|group| &*group.label);
    let later = workload.events.iter().filter_map(|event| event.action.label());
    input.labels.iter().map(|label| &*label.name).chain(first).chain(later).find(|label| !label.is_default())
}

/// Those at the start, then those that events add.
fn node_groups<'a>(input: &'a Input, workload: &'a Workload) -> impl Iterator<Item = &'a NodeGroup> {
    let added = workload
        .events
        .iter()
        .filter_map(|event| if let Action::AddNodes(group) = &event.action { Some(group) } else { None });
    input.nodes.iter().flat_map(|nodes| nodes.groups()).chain(added)
}

/// Hadoop takes any name in a blacklist, so one that is neither a node nor a rack is only remarked on.
fn unknown_place(input: &Input, workload: &Workload) -> Option<Fault> {
    let groups: Vec<&NodeGroup> = node_groups(input, workload).collect();
    let count: u32 = groups.iter().map(|group| group.count).sum();
    let is_known = |place: &&String| {
        let number = place.strip_prefix("node").and_then(|number| number.parse().ok());
        number.is_some_and(|number| (1..=count).contains(&number))
            || groups.iter().any(|group| group.rack_name() == *place)
    };
    let (app, place) =
        workload.apps.iter().find_map(|app| Some((app, app.blacklist.iter().find(|it| !is_known(it))?)))?;
    Some(app.fault(format!("{} in the blacklist of {} is no node or rack, and has no effect", quoted(place), app.name)))
}

/// A client cannot even build a request for a resource that the cluster does not declare.
fn check_resources(config: &Config, workload: &Workload) -> Result<(), Fault> {
    let types = &config.cluster.types;
    for app in &workload.apps {
        if let Some(name) =
            app.asks.iter().flat_map(|ask| ask.size.custom.keys()).find(|name| !types.custom().contains(name))
        {
            let meant = words::closest(name, types.custom().iter().map(String::as_str));
            let hint = meant.map_or_else(
                || format!("declare it in {}", keys::RESOURCE_TYPES.name),
                |meant| format!("did you mean {meant}?"),
            );
            return Err(app.fault(format!(
                "{} asks for {}, which the cluster does not have; {hint}",
                app.name,
                quoted(name)
            )));
        }
    }
    Ok(())
}

impl Script<'_> {
    pub fn setup(&self) -> Setup<'_> {
        let Self { input, config, workload, refreshes, .. } = self;
        let nodes = input.nodes.as_ref().map_or(&[][..], |nodes| nodes.groups());
        let settings = &input.settings;
        let labels = &input.labels[..];
        let users = &input.users;
        Setup { settings, config, refreshes, nodes, labels, labels_enabled: self.labels_enabled, users, workload }
    }
}
