//! The values that must be laid over some settings to make them the running cluster's. Over empty settings, those are
//! all the values that the replies reveal.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::reply::Fields;
use super::revealed::Revealed;
use super::{ClusterReport, Values};
use crate::algorithms::sort;
use crate::error::Unreadable;
use crate::hadoop::{Calculator, Inherit, Key, MEMORY, Partition, Profile, VCORES, ValueKind, classes, java, keys};
use crate::queues::{self, Acl, Capacity, Config, Limits, Queue, Right, Sizing, Totals, lineage};
use crate::settings::{Settings, View};

/// Correcting one value can change those that are inherited or derived from it. So each pass corrects only the values
/// that depend on no other difference, and the last pass corrects all that are left.
const PASSES: usize = 16;

/// The reply rounds a percentage.
const TOLERANCE: f32 = 1e-3;

/// A configuration that may be wrong yet, and its sizes on the cluster's nodes.
struct Candidate<'a> {
    settings: &'a Settings,
    config: &'a Config,
    /// `None` while it does not load.
    sizing: Option<Sizing>,
}

impl ClusterReport {
    pub fn drift(&self, base: &Settings, profile: Profile) -> Result<Values, Unreadable> {
        let revealed: Vec<Revealed> = self.revealed().into_iter().filter(|it| profile.has_key(it.key)).collect();
        let mut values = self.cluster_wide(base, profile);
        for passes_left in (0..PASSES).rev() {
            let settled: BTreeSet<&str> =
                values.iter().filter(|(_, value)| !value.is_empty()).map(|(key, _)| key.as_str()).collect();
            let mut differing = self.differing(&revealed, &base.with(&values), profile)?;
            let all = differing.len();
            differing.retain(|it| !settled.contains(it.full_name().as_str()));
            if passes_left > 0 {
                differing = causes(differing);
            }
            let mut new = Values::new();
            for guess in
                self.scheduler_wide(&differing, base, profile).into_iter().filter(|(key, _)| !has(&values, key))
            {
                let tried = base.with(&[&values[..], std::slice::from_ref(&guess)].concat());
                let explained = all.saturating_sub(self.differing(&revealed, &tried, profile)?.len());
                if explained > 1 || explained == 1 && base.find(View::Scheduler, &guess.0).is_some() {
                    new.push(guess);
                    break;
                }
            }
            if new.is_empty() {
                for it in differing {
                    // Where the file has a key of its own, the cluster more likely has none than another value.
                    let key = it.full_name();
                    let is_removable = base.find(View::Scheduler, &key).is_some_and(|id| base.is_removable(id));
                    let tries_without = is_removable
                        && passes_left > 0
                        && it.key != &keys::QUEUES
                        && it.key != &keys::CAPACITY
                        && !has(&values, &key);
                    new.push((key, if tries_without { String::new() } else { it.value.clone() }));
                }
            }
            new.retain(|pair| !values.contains(pair));
            if new.is_empty() {
                break;
            }
            values.retain(|(key, _)| !has(&new, key));
            values.append(&mut new);
            // The mode shows only in which of the two gives the reported sizes.
            let key = keys::LEGACY_MODE.global();
            let other = [&values[..], &[(key.clone(), "false".to_owned())]].concat();
            let is_open = profile.has_key(&keys::LEGACY_MODE)
                && !has(&values, &key)
                && base.find(View::Scheduler, &key).is_none();
            if is_open && self.missized(&base.with(&other), profile)? < self.missized(&base.with(&values), profile)? {
                values = other;
            }
        }
        Ok(values)
    }

    fn differing<'a, 'r>(
        &self,
        revealed: &'a [Revealed<'r>],
        settings: &Settings,
        profile: Profile,
    ) -> Result<Vec<&'a Revealed<'r>>, Unreadable> {
        let loaded = queues::load(settings, profile)?;
        let sizing = loaded.accepted().map(|config| Sizing::new(config, &self.totals(config)));
        let candidate = loaded.config.as_ref().map(|config| Candidate { settings, config, sizing });
        let mut all = Vec::new();
        for own in revealed.chunk_by(|a, b| a.queue == b.queue) {
            match candidate.as_ref().and_then(|it| Some((it, it.config.at_path(own[0].queue)?))) {
                Some((candidate, twin)) => all.extend(candidate.differing(twin, own)),
                None => all.extend(own.iter().filter(|it| is_needed(it))),
            }
        }
        Ok(all)
    }

    /// Values for the whole scheduler, each of which might account for a difference in several queues. They matter only
    /// beside a file, where a value on each queue would pass for an edit of each.
    fn scheduler_wide(&self, differing: &[&Revealed], file: &Settings, profile: Profile) -> Values {
        let mut guesses = Values::new();
        if file.find(View::Scheduler, &keys::QUEUES.on("root")).is_none() {
            return guesses;
        }
        for it in differing.iter().filter(|it| profile.is_scheduler_wide(it.key)) {
            if !has(&guesses, &it.key.global()) {
                guesses.push((it.key.global(), it.value.clone()));
            }
        }
        let limits = differing.iter().filter(|it| it.key == &keys::APPLICATIONS);
        let shares = limits.filter_map(|it| {
            Some((self.queue(it.queue)?.part(Partition::DEFAULT).capacity?, it.value.parse::<f64>().ok()?))
        });
        if let Some((percent, limit)) = shares.filter(|&(percent, _)| percent > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            // A queue's limit is cut to a whole number, so the cluster's is most likely the round number nearby.
            let rounded = |step: f64| ((limit * 100.0 / percent / step).round() * step).to_string();
            guesses.extend([100.0, 1.0].map(|step| (keys::CLUSTER_APPLICATIONS.global(), rounded(step))));
        }
        guesses
    }

    fn cluster_wide(&self, base: &Settings, profile: Profile) -> Values {
        let has = |key: &Key| base.value(profile, View::Scheduler, &key.global()).map(|value| value.text.into_owned());
        let is_on = |key: &Key| has(key).and_then(|text| java::boolean(&text)) == Some(true);
        let mut values = Values::new();
        let is_dominant = has(&keys::CALCULATOR).is_some_and(|class| class.trim() == classes::CALCULATORS[1]);
        if let Some(counts) = self.counts_vcores().filter(|&counts| counts != is_dominant) {
            values.push((keys::CALCULATOR.global(), classes::CALCULATORS[usize::from(counts)].to_owned()));
        }
        let custom: BTreeSet<&String> = self.live_nodes().flat_map(|node| node.total.custom.keys()).collect();
        if !custom.is_empty() && has(&keys::RESOURCE_TYPES).is_none() {
            values.push((keys::RESOURCE_TYPES.global(), custom.into_iter().cloned().collect::<Vec<_>>().join(",")));
        }
        // `/conf` has the values of the start, which a refresh may have changed.
        for (field, key) in [("memory", &keys::MAXIMUM_MB), ("vCores", &keys::MAXIMUM_VCORES)] {
            let most = self.queues.iter().filter_map(|queue| queue.fields.one("maximumAllocation")?.whole(field)).max();
            let set = has(key).as_deref().or(key.default).and_then(java::integer);
            values.extend(most.filter(|&most| Some(most) > set).map(|most| (key.global(), most.to_string())));
        }
        let preempts = self.queues.iter().any(|queue| queue.fields.is("preemptionDisabled", "false"));
        let has_labels = self.live_nodes().any(|node| !node.label.is_default())
            || self.labels.as_ref().is_some_and(|it| !it.is_empty());
        let switches = [(&keys::MONITOR, preempts), (&keys::LABELS_ENABLED, has_labels)];
        values.extend(
            switches
                .into_iter()
                .filter(|&(key, is)| is && !is_on(key))
                .map(|(key, _)| (key.global(), "true".to_owned())),
        );
        values
    }

    fn totals(&self, config: &Config) -> Totals {
        let mut totals = Totals::new();
        for node in self.snapshot_nodes() {
            let total = totals.entry(node.label).or_insert_with(|| config.cluster.types.zero());
            total.add(&node.total.resources(&config.cluster.types));
        }
        totals
    }

    /// How many queues these settings do not give the memory that the reply has for them; all, if they do not load.
    pub(super) fn missized(&self, settings: &Settings, profile: Profile) -> Result<usize, Unreadable> {
        let loaded = queues::load(settings, profile)?;
        let Some(config) = loaded.accepted() else { return Ok(usize::MAX) };
        let sizing = Sizing::new(config, &self.totals(config));
        let is_off = |live: &&super::LiveQueue| {
            let has_created_sibling = || {
                self.queues
                    .iter()
                    .any(|it| it.is_created() && live.path.starts_with(&it.path[..it.path.len() - it.name.len()]))
            };
            let Some(queue) = config.at_path(&live.path) else { return false };
            let is_off = live.labels().any(|label| {
                let told = live.part(&label);
                let own = sizing.part(queue, &label);
                let pairs = [(told.guaranteed, &own.guaranteed), (told.maximum, &own.maximum)];
                pairs.iter().any(|(told, own)| {
                    told.as_ref().is_some_and(|told| (told.memory - own[MEMORY]).abs() > 2 + told.memory / 1000)
                })
            });
            is_off && !has_created_sibling()
        };
        Ok(self.queues.iter().filter(is_off).count())
    }
}

fn has(values: &Values, key: &str) -> bool {
    values.iter().any(|(own, _)| own == key)
}

/// It decides which queues there are, of which kind and size.
fn is_shape(it: &Revealed) -> bool {
    [&keys::QUEUES, &keys::CAPACITY, &keys::MANAGED, &keys::FLEXIBLE].contains(&it.key)
}

/// For a queue that is not there yet. What may follow from other settings waits for a later pass.
fn is_needed(it: &Revealed) -> bool {
    let is_default =
        it.key != &keys::CAPACITY && it.name == it.key.for_label(&it.label) && it.key.is_default(&it.value);
    (is_shape(it) || it.key == &keys::MAXIMUM_CAPACITY || it.key == &keys::LABELS)
        && !it.value.is_empty()
        && !is_default
}

/// The differences that no other accounts for. The shape of the tree comes first, then each setting on the highest queue
/// where it differs, and last the limits on applications, which follow from all the rest.
fn causes<'a, 'r>(mut differing: Vec<&'a Revealed<'r>>) -> Vec<&'a Revealed<'r>> {
    let rank = |it: &Revealed| if is_shape(it) { 0 } else { 1 + u8::from(it.key == &keys::APPLICATIONS) };
    let first = differing.iter().map(|it| rank(it)).min();
    differing.retain(|it| Some(rank(it)) == first);
    let all: HashSet<(&str, &str)> = differing.iter().map(|it| (it.queue, it.name.as_str())).collect();
    let is_inherited = |it: &Revealed| {
        it.key.inherit == Inherit::Parent && lineage(it.queue).skip(1).any(|above| all.contains(&(above, &it.name)))
    };
    differing.iter().copied().filter(|it| !is_inherited(it)).collect()
}

fn items(text: &str) -> BTreeSet<&str> {
    java::trimmed_list(text).collect()
}

impl Candidate<'_> {
    fn differing<'a, 'r>(&self, queue: &Queue, revealed: &'a [Revealed<'r>]) -> Vec<&'a Revealed<'r>> {
        let own = self
            .config
            .settings_of(self.settings, queue)
            .into_iter()
            .map(|setting| (setting.name.into_owned(), setting.value));
        let own: BTreeMap<String, String> = sort::into_map(own);
        revealed.iter().filter(|it| !self.agrees(queue, own.get(&it.name).map(String::as_str), it)).collect()
    }

    fn agrees(&self, queue: &Queue, own: Option<&str>, it: &Revealed) -> bool {
        let config = self.config;
        let share = queue.share(&it.label);
        let limits = self.sizing.as_ref().and_then(|sizing| Limits::of(config, sizing, queue));
        match it.key.kind {
            _ if it.key == &keys::QUEUES => {
                config.children(queue).map(|child| child.name.as_str()).collect::<BTreeSet<_>>() == items(&it.value)
            }
            _ if it.key == &keys::CAPACITY => {
                share.is_some_and(|share| queue.is_root() || self.is_capacity(&share.capacity, &it.value))
            }
            _ if it.key == &keys::MAXIMUM_CAPACITY => share.is_none_or(|share| {
                let inherited = share
                    .ceiling
                    .as_ref()
                    .map(|ceiling| Capacity { resources: Some(ceiling.value.clone().into()), ..Capacity::default() });
                // Outside legacy mode, and for absolute queues, the percentage is worked back from sizes.
                let is_derived =
                    !it.value.starts_with('[') && (queue.is_absolute || share.maximum.text.starts_with('['));
                is_derived || self.is_capacity(inherited.as_ref().unwrap_or(&share.maximum), &it.value)
            }),
            _ if it.key == &keys::APPLICATIONS => {
                // The limit moves by one with the last bit of a share, and with the queues that are created beside it.
                let has_moving_share = config.lineage(queue).skip(1).any(|above| above.flexible.value);
                let told: Option<i64> = java::integer(&it.value);
                limits.zip(told).is_none_or(|(limits, told)| {
                    let off = (i64::from(limits.applications()) - told).abs();
                    off == 0 || limits.leaf.applications.value < 0 && (has_moving_share || off == 1 && told > 100)
                })
            }
            _ if it.key == &keys::NO_PREEMPTION => config.preemption_disabled(queue).to_string() == it.value,
            _ if it.name.contains("template.") => {
                let rest = it.name.split_once("template.").map_or("", |(_, rest)| rest);
                queue.templates.iter().any(|own| own.key == rest && own.value.value.trim() == it.value.trim())
            }
            ValueKind::Acl => {
                let right = if it.key == Right::Submit.key() { Right::Submit } else { Right::Administer };
                queue.acl(right).value == Acl::parse(&it.value)
            }
            ValueKind::List => own.is_none_or(|own| items(own) == items(&it.value)),
            _ if it.key == &keys::AM_PERCENT && own.is_none() => true,
            _ => it.key.means_the_same(own.or(it.key.default).unwrap_or(""), &it.value),
        }
    }

    fn is_capacity(&self, own: &Capacity, told: &str) -> bool {
        let is_near = |own: f32, told: &str| java::float(told).is_some_and(|told| (own - told).abs() < TOLERANCE);
        let told_as = Capacity { text: told.into(), ..Capacity::default() };
        let amount =
            |text: &str| (java::float(text.trim_end_matches(['%', 'w'])), text.ends_with('%'), text.ends_with('w'));
        match (&own.resources, told.strip_suffix('w')) {
            (_, Some(weight)) => own.weight.is_some_and(|own| is_near(own, weight)),
            (Some(amounts), _) if told.starts_with('[') && !told.contains(['%', 'w']) => {
                told_as.items().all(|(name, told)| {
                    let resource = self.config.cluster.types.index(name);
                    let is_ignored = resource == Some(VCORES) && self.config.calculator() == Calculator::MemoryOnly;
                    is_ignored || resource.map(|resource| amounts[resource]) == told.parse::<i64>().ok()
                })
            }
            _ if told.starts_with('[') => told_as.items().all(|(name, told)| {
                own.items()
                    .any(|(own_name, own)| own_name.trim_end_matches("-mb") == name && amount(own) == amount(told))
            }),
            _ if !own.is_some() => is_near(0.0, told),
            _ => own.weight.is_none() && !own.in_brackets && is_near(own.percent, told),
        }
    }
}
