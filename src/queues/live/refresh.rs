//! `refreshQueues`: Hadoop reads the new file's queues, holds them against the running tree, applies them one by one,
//! and only then reads the mappings and the other settings. So a refusal in the last steps leaves changes behind.

use super::merge::Merge;
use super::{Live, RunState, Unrefreshed};
use crate::hadoop::keys;
use crate::queues::load::tuning;
use crate::queues::reader::{At, Running, SettingsReader};
use crate::queues::tuning::runs_preemption;
use crate::queues::{Config, Queue, QueueKind, Sizing, load, placement, refusals};
use crate::settings::{Settings, Unreadable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occupant {
    /// `max-parallel-apps` holds it back. It keeps a queue draining, but earns a managed leaf no capacity.
    pub is_parked: bool,
    /// Lower is older.
    pub number: usize,
}

/// What a queue has been used for.
#[derive(Clone, Default)]
pub struct Use {
    /// The least of the applications in or below it.
    pub oldest: Option<Occupant>,
    /// The partitions that it has ever asked for or held a container in.
    pub labels: Vec<String>,
}

/// By serial number.
pub type Uses<'a> = &'a [Use];

impl Config {
    /// The labels that both files size, if `next` switches legacy mode off. The cluster must have them.
    pub fn labels_leaving_legacy_mode<'c>(&self, next: &'c Self) -> impl Iterator<Item = &'c str> {
        let leaves = self.cluster.legacy_mode && !next.cluster.legacy_mode;
        let labels = next.root().shares.iter().map(|share| share.label.as_str());
        labels.filter(move |label| leaves && !label.is_empty() && self.root().share(label).is_some())
    }
}

fn first_refusal(reader: SettingsReader, config: &Config) -> Option<Unrefreshed> {
    load::refusals_of(reader, Some(config)).into_iter().next().map(|finding| Unrefreshed::File(Box::new(finding)))
}

impl<'s> Live<'s> {
    /// The outer error is no verdict: the file passes one of capsched's limits.
    ///
    /// Hadoop: `CapacityScheduler.reinitialize`.
    pub fn refresh(
        &mut self,
        settings: &'s Settings,
        sizing: &Sizing,
        uses: Uses,
    ) -> Result<Result<(), Unrefreshed>, Unreadable> {
        if self.tuning.has_store {
            return Ok(Err(Unrefreshed::Store));
        }
        let outcome = self.apply(settings, sizing, uses)?;
        if outcome.is_ok() {
            return Ok(self.finish(settings));
        }
        if self.config.profile.rolls_refresh_back() && settings.faults.is_empty() {
            // If the way back is refused too, what was applied stays.
            let _ = self.apply(self.settings, &Sizing::new(&self.config, &sizing.totals()), uses)?;
        }
        Ok(outcome)
    }

    /// The settings that are read last. A refusal here takes nothing back.
    fn finish(&mut self, settings: &'s Settings) -> Result<(), Unrefreshed> {
        let profile = self.config.profile;
        let mut reader = SettingsReader::new(settings, profile);
        tuning::check_heartbeat(&mut reader);
        let had_monitor = runs_preemption(&mut SettingsReader::new(self.settings, profile));
        if profile.refresh_starts_monitors() && !had_monitor && runs_preemption(&mut reader) {
            tuning::check_preemption(&mut reader);
        }
        let is_new = |plan: &&Queue| !self.plans.contains(&plan.path) && self.config.cluster.reservations.value;
        let plans: Vec<&Queue> = self.config.plans().filter(is_new).collect();
        plans.iter().for_each(|plan| tuning::check_plan(&mut reader, plan));
        (self.settings, self.tuning) = (settings, self.tuning.refreshed(settings, profile));
        first_refusal(reader, &self.config).map_or(Ok(()), Err)?;
        self.plans.extend(plans.into_iter().map(|plan| plan.path.clone()));
        Ok(())
    }

    pub(super) fn reader<'n>(&self, settings: &'n Settings, sizing: &Sizing) -> SettingsReader<'n> {
        let mut reader = SettingsReader::new(settings, self.config.profile);
        reader.running = Some(Running { calculator: self.config.calculator(), totals: sizing.totals() });
        reader
    }

    /// Hadoop: `CapacitySchedulerQueueManager.reinitializeQueues`.
    fn apply(
        &mut self,
        settings: &'s Settings,
        sizing: &Sizing,
        uses: Uses,
    ) -> Result<Result<(), Unrefreshed>, Unreadable> {
        let profile = self.config.profile;
        let loaded = load::read(self.reader(settings, sizing))?;
        let mut new = match (loaded.refusals.into_iter().next(), loaded.config) {
            (Some(finding), _) => return Ok(Err(Unrefreshed::File(Box::new(finding)))),
            (None, None) => return Err(Unreadable("the new file has no queues".to_owned())),
            (None, Some(new)) => new,
        };
        if let Some(fault) = self.hierarchy_faults(&new, settings).next() {
            return Ok(Err(fault));
        }
        self.files.push(settings);
        new.cluster.began_in_legacy_mode = self.config.cluster.began_in_legacy_mode;
        new.cluster.priority_acls_enabled.value = self.config.cluster.priority_acls_enabled.value;
        new.cluster.largest_request = new.cluster.maximum_allocation.iter().map(|most| most.value).collect();
        let (placement, cluster) = (self.config.placement.clone(), self.config.cluster.clone());
        let lacks = |label: &&str| self.labels.as_ref().is_some_and(|all| !all.iter().any(|it| it == label));
        let lacking = self.config.labels_leaving_legacy_mode(&new).find(lacks);
        let lacking = lacking.map(|label| Unrefreshed::UnknownLabel(label.to_owned()));
        let fault = Merge::run(self, &new, settings, sizing, uses).or(lacking).or_else(|| {
            let mut reader = SettingsReader::new(settings, profile);
            placement::read(&mut reader);
            refusals::check_applied(&mut reader, &self.config);
            first_refusal(reader, &self.config)
        });
        if fault.is_some() {
            self.config.placement = placement;
            self.config.cluster.largest_request = cluster.maximum_allocation.iter().map(|most| most.value).collect();
        }
        Ok(fault.map_or(Ok(()), Err))
    }

    /// Every queue that cannot go, move or change its kind. Hadoop stops at the first.
    ///
    /// Hadoop: `CapacitySchedulerConfigValidator.validateQueueHierarchy`.
    pub fn hierarchy_faults(&self, new: &Config, settings: &Settings) -> impl Iterator<Item = Unrefreshed> {
        // A managed parent refuses to become another kind by itself (`store-makes-a-managed-parent-plain`).
        let counts = |fault: &Unrefreshed| self.validates_hierarchy || matches!(fault, Unrefreshed::ManagedToOther(_));
        self.config.queues.iter().filter_map(move |old| self.hierarchy_fault(old, new, settings)).filter(counts)
    }

    fn hierarchy_fault(&self, old: &Queue, new: &Config, settings: &Settings) -> Option<Unrefreshed> {
        let (profile, state, queue) = (new.profile, self.state(old.id), || old.path.clone());
        let is_managed = |queue: &Queue| queue.kind.value == QueueKind::Managed;
        if old.kind.value == QueueKind::Unbooked
            || old.is_removed
            || self.config.parent(old).is_some_and(is_managed) && old.is_created
            || self.config.is_hidden(old)
        {
            return None;
        }
        let now = if profile.has_full_paths() { new.at_path(&old.path) } else { new.find_as_hadoop(&old.name).one() };
        // A queue may go only once it has stopped and drained (`refresh/delete-after-draining-ends`). Some releases also
        // take the new file's word for it, in capitals only (`refresh/delete-and-stop-in-one-step-lower-case`).
        let written =
            SettingsReader::new(settings, profile).text(&keys::STATE, At::Queue(settings.queue(&old.path))).value;
        let is_stopped = state == RunState::Stopped || written == "STOPPED" && profile.stops_and_deletes_at_once();
        let Some(now) = now else {
            return (!is_stopped && !old.is_created).then(|| Unrefreshed::Deleted { queue: queue(), state });
        };
        if now.path != old.path {
            Some(Unrefreshed::Moved { from: queue(), to: now.path.clone() })
        } else if old.is_leaf() {
            let is_stopped =
                is_stopped || profile.converts_leaf_that_loads_stopped() && RunState::of(now) == RunState::Stopped;
            (!now.is_leaf() && !is_stopped).then(|| Unrefreshed::LeafToParent { queue: queue(), state })
        } else if is_managed(old) {
            (!is_managed(now)).then(|| Unrefreshed::ManagedToOther(queue()))
        } else {
            is_managed(now).then(|| Unrefreshed::ParentToManaged(queue()))
        }
    }
}
