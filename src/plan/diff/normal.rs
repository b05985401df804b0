//! A side's settings, each spelt one way, so that two that mean the same are the same text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::hadoop::{Key, PREFIX, Scope, java, keys};
use crate::plan::Side;
use crate::plan::spelling::{List, Normal, spelt};
use crate::queues::{Amount, Capacity, Config, Origin, Queue, Right, State, TemplateKind, Tuning};
use crate::settings::{Layer, PropertyId, View};
use crate::wording::Setting;

pub fn capacity(side: &Side, queue: &Queue, capacity: &Capacity) -> String {
    let Some(cluster) = side.config.map(|config| &config.cluster) else { return capacity.text.to_string() };
    let list = |amounts: Vec<String>| {
        let items = cluster.types.names().iter().zip(amounts).filter(|(_, amount)| amount != "0");
        format!("[{}]", items.map(|(name, amount)| format!("{name}={amount}")).collect::<Vec<_>>().join(","))
    };
    let amount = |amount: &Amount| match amount {
        Amount::Absolute(number) => number.to_string(),
        Amount::Percent(number) => format!("{}%", *number as f32),
        Amount::Weight(number) => format!("{}w", *number as f32),
    };
    match (capacity.weight, &capacity.resources, &capacity.vector) {
        (Some(weight), ..) => format!("{weight}w"),
        (_, _, Some(vector)) if !cluster.legacy_mode && capacity.text.starts_with('[') && !queue.is_root() => {
            list(vector.amounts().iter().map(amount).collect())
        }
        (_, Some(resources), _) => list(resources.iter().map(i64::to_string).collect()),
        _ if queue.is_root() || java::float(&capacity.text).is_some() => capacity.percent.to_string(),
        _ => capacity.text.to_string(),
    }
}

/// The catalogue's key that a name ends with, the longest if several do.
fn queue_key(name: &str) -> Option<&'static Key> {
    let ends = |key: &&&Key| name.strip_suffix(key.name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let of_queues = keys::ALL.iter().filter(|key| key.is_of_queue());
    of_queues.filter(ends).max_by_key(|key| key.name.len()).copied()
}

/// Whether a queue's key only spells out its default.
pub fn is_default(side: &Side, name: &str, id: PropertyId) -> bool {
    let is_of_queue = |key: &&Key| side.at_path(name[..name.len() - key.name.len()].trim_end_matches('.')).is_some();
    written(side, queue_key(name).filter(is_of_queue), id, View::Scheduler).is_default
}

fn written(side: &Side, key: Option<&'static Key>, id: PropertyId, view: View) -> Normal {
    Normal::new(key, &side.settings.expand(side.profile, view, id).text, Origin::Set(id))
}

/// Made when it is needed, since the lists of a large tree together take many times the tree's memory.
pub fn of_queue(side: &Side, queue: &Queue) -> List {
    let Some(config) = side.config else { return List::new() };
    let normal = |setting: Setting| {
        let is_open = setting.name == keys::PRIORITY_ACL.name && setting.value == "*";
        let is_default = is_open || setting.key.is_default(&setting.value);
        (setting.name, Normal { value: setting.value, origin: setting.origin, meaning: None, key: None, is_default })
    };
    let mut list: List = config.settings_of(side.settings, queue).into_iter().map(normal).collect();
    list.remove(keys::QUEUES.name);
    let mut respell = |name: &str, value: String, meaning| {
        if let Some(normal) = list.get_mut(name) {
            normal.value = value;
            normal.meaning = meaning;
        }
    };
    respell(keys::STATE.name, if side.is_stopped(queue) { State::Stopped } else { State::Running }.name().into(), None);
    for share in &queue.shares {
        for (key, value) in [(&keys::CAPACITY, &share.capacity), (&keys::MAXIMUM_CAPACITY, &share.maximum)] {
            respell(&key.for_label(&share.label), capacity(side, queue, value), None);
        }
    }
    for acl in [Right::Submit, Right::Administer] {
        respell(acl.key().name, queue.acl(acl).value.text(), Some(queue.acl(acl).value.to_string()));
    }
    // Root has all of a label whether it says so or not.
    for share in queue.shares.iter().filter(|_| queue.is_root() && side.profile.root_owns_its_labels()) {
        list.entry(keys::CAPACITY.for_label(&share.label)).and_modify(|normal| normal.is_default = true);
    }
    for template in &queue.templates {
        let prefix = match template.kind {
            _ if !queue.flexible.value => "leaf-queue-template",
            TemplateKind::Leaves => "auto-queue-creation-v2.leaf-template",
            TemplateKind::Parents => "auto-queue-creation-v2.parent-template",
            TemplateKind::Both => "auto-queue-creation-v2.template",
        };
        let normal = Normal::new(queue_key(&template.key), &template.value.value, template.value.origin);
        list.insert(format!("{prefix}.{}", template.key).into(), Normal { is_default: false, ..normal });
    }
    let rare = [
        (&keys::EXCLUSIVE_PARTITIONS, queue.is_leaf()),
        (&keys::MANAGED_POLICY, queue.creates_queues()),
        (&keys::FLEXIBLE_REMOVAL, queue.flexible.value),
    ];
    for (key, _) in rare.into_iter().filter(|&(key, applies)| applies && side.profile.has_key(key)) {
        let id = side.settings.find(View::Scheduler, &key.on(&queue.path));
        list.extend(id.map(|id| (key.name.into(), written(side, Some(key), id, View::Scheduler))));
    }
    if queue.flexible.value || queue.is_managed_parent() && side.profile.managed_leaves_read_own_keys() {
        add_written_ahead(&mut list, side, config, queue);
    }
    list
}

/// A key may be written ahead for a queue that a submission will create.
fn add_written_ahead(list: &mut List, side: &Side, config: &Config, parent: &Queue) {
    for (id, rest) in side.settings.under(&[PREFIX, &parent.path, "."].concat()) {
        let name = &side.settings[id].name;
        let key = queue_key(name).filter(|key| key.name != rest && !rest.starts_with("auto-queue-creation-v2."));
        if key.is_some() && config.owner(name).is_some_and(|owner| owner.id == parent.id) {
            list.entry(rest.to_owned().into()).or_insert_with(|| written(side, key, id, View::Scheduler));
        }
    }
}

impl Side<'_> {
    pub(super) fn scheduler_settings(&self) -> &List {
        self.scheduler_settings.get_or_init(|| read_scheduler_settings(self))
    }
}

/// By the name after the scheduler's prefix, or the full name where there is none.
fn read_scheduler_settings(side: &Side) -> List {
    if side.config.is_none() {
        return as_written(side);
    }
    let mut list = List::new();
    let settings = side.settings;
    let is_wide = |key: &Key| {
        matches!(key.scope, Scope::Site | Scope::EitherFile | Scope::Scheduler) || side.profile.is_scheduler_wide(key)
    };
    for &key in keys::ALL.iter().filter(|key| is_wide(key) && side.profile.has_key(key)) {
        let view = if key.scope == Scope::Site { View::Site } else { View::Scheduler };
        let full = key.global();
        let skipped = full.len() - key.name.len();
        if let Some((start, _)) = full.split_once("<name>") {
            let named = settings.under(start).map(|(id, _)| (id, &settings[id].name[skipped..]));
            list.extend(
                named
                    .filter(|(_, name)| key.is_named(name))
                    .map(|(id, name)| (name.to_owned().into(), written(side, Some(key), id, view))),
            );
        } else {
            let unset = || Normal::new(Some(key), key.default.unwrap_or(""), Origin::Default);
            list.insert(
                key.name.into(),
                settings.find(view, &full).map_or_else(unset, |id| written(side, Some(key), id, view)),
            );
        }
    }
    if let Some(normal) = list.get_mut(keys::ASYNC.name) {
        normal.value = Tuning::read(settings, side.profile).asynchronous_rounds.is_some().to_string();
    }
    // A ResourceManager's `/conf` spells out what this key takes from the other.
    if let Some(id) = settings.find(View::Site, keys::FAIL_FAST.name)
        && settings.find(View::Site, keys::MANAGER_FAIL_FAST.name).is_none()
    {
        list.insert(keys::MANAGER_FAIL_FAST.name.into(), written(side, Some(&keys::MANAGER_FAIL_FAST), id, View::Site));
    }
    if let Some((normal, file)) = list.get_mut(keys::MAPPING_FILE.name).zip(settings.mapping_file) {
        normal.value += &format!(" = {}", spelt(&keys::MAPPING_JSON, &settings.sources[file].text));
    }
    list
}

/// The scheduler's keys, for a side that has no queues to read them by.
pub fn as_written(side: &Side) -> List {
    let own = side.settings.under(PREFIX).filter(|&(id, _)| side.settings[id].layer >= Layer::Scheduler);
    own.map(|(id, name)| (name.to_owned().into(), written(side, queue_key(name), id, View::Scheduler))).collect()
}

/// For each side, one line for each setting that either side sets, in a fixed order. So a default that only one spells
/// out is the same line in both.
pub fn text(sides: [Option<&Side>; 2]) -> [String; 2] {
    let all = sides.map(|side| {
        let Some(side) = side else { return BTreeMap::new() };
        let lists = side.queues().iter().map(|queue| (queue.path.split('.').collect(), of_queue(side, queue)));
        let lists = [(Vec::new(), read_scheduler_settings(side))].into_iter().chain(lists);
        let entries = |(path, list): (Vec<_>, List)| list.into_iter().map(move |(name, it)| ((path.clone(), name), it));
        lists.flat_map(entries).collect::<BTreeMap<(Vec<&str>, Cow<str>), Normal>>()
    });
    let is_set = |it: &Normal| it.origin.is_own();
    [0, 1].map(|side| {
        let shown = all[side].iter().filter(|(key, it)| match all[1 - side].get(key) {
            Some(other) => is_set(it) || is_set(other) || it.value != other.value,
            None => is_set(it) && !it.is_default || key.1 == keys::CAPACITY.name,
        });
        let line = |((path, name), it): (&(Vec<&str>, Cow<str>), &Normal)| {
            let key = path.iter().copied().chain([&**name]).collect::<Vec<_>>().join(".");
            let quote = if it.meaning.is_some() { "\"" } else { "" };
            format!("{key} = {quote}{}{quote}\n", it.value.replace('\n', "\\n"))
        };
        shown.map(line).collect()
    })
}
