//! A queue's settings as they are in effect, each with its origin.

use std::borrow::Cow;

use crate::hadoop::{Key, MEMORY, OrderingPolicy, VCORES, java, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Capacity, Config, Origin, Queue, QueueKind, Right, Sourced};
use crate::settings::Settings;

#[derive(Debug)]
pub struct Setting {
    pub key: &'static Key,
    /// The key after the queue's path.
    pub name: Cow<'static, str>,
    pub value: String,
    pub origin: Origin,
}

struct List<'c> {
    config: &'c Config,
    all: Vec<Setting>,
}

impl List<'_> {
    fn add<T: ToString + Clone>(&mut self, key: &'static Key, value: &Sourced<T>) {
        self.add_as(key, key.name, value);
    }

    fn add_as<T: ToString + Clone>(
        &mut self,
        key: &'static Key,
        name: impl Into<Cow<'static, str>>,
        value: &Sourced<T>,
    ) {
        if self.config.profile.has_key(key) {
            self.all.push(Setting { key, name: name.into(), value: value.value.to_string(), origin: value.origin });
        }
    }
}

impl Config {
    /// Every setting that this release reads for this kind of queue.
    pub fn settings_of(&self, settings: &Settings, queue: &Queue) -> Vec<Setting> {
        let mut list = List { config: self, all: Vec::with_capacity(32) };
        if !queue.listing.is_default() {
            let names: Vec<&str> = self.children(queue).map(|child| child.name.as_str()).collect();
            list.add(&keys::QUEUES, &Sourced { value: names.join(","), origin: queue.listing });
        }
        self.add_shares(&mut list, queue);
        list.add(&keys::STATE, &queue.state.map(|state| state.name()));
        list.add(&keys::PRIORITY, &queue.priority);
        list.add(&keys::ORDERING_POLICY, &queue.ordering);
        list.add(
            &keys::LABELS,
            &queue.labels.clone().map(|labels| Vec::from_iter(labels.iter().map(String::as_str)).join(",")),
        );
        list.add(&keys::DEFAULT_LABEL, &queue.default_label.clone().unwrap_or_default());
        list.add(&keys::ALLOCATION_MB, &queue.maximum_allocation[MEMORY]);
        list.add(&keys::ALLOCATION_VCORES, &queue.maximum_allocation[VCORES]);
        for (name, most) in self.cluster.types.names().iter().zip(&queue.maximum_allocation).skip(VCORES + 1) {
            list.add_as(&keys::ALLOCATION, format!("{} of {name}", keys::ALLOCATION.name), most);
        }
        list.add(&keys::PARALLEL_APPS, &queue.parallel_apps);
        if let Some(leaf) = &queue.leaf {
            list.add(&keys::APPLICATIONS, &leaf.applications);
            list.add(&keys::USER_PERCENT, &leaf.user_percent);
            list.add(&keys::USER_FACTOR, &leaf.user_factor);
            list.add(&keys::DEFAULT_PRIORITY, &leaf.default_priority);
        }
        for (user, weight) in &queue.user_weights {
            list.add_as(&keys::USER_WEIGHT, keys::USER_WEIGHT.name.replace("<name>", user), weight);
        }
        for right in [Right::Submit, Right::Administer] {
            list.add(right.key(), queue.acl(right));
        }
        list.add(&keys::MAXIMUM_LIFETIME, &queue.maximum_lifetime);
        list.add(&keys::DEFAULT_LIFETIME, &queue.default_lifetime);
        list.add(&keys::NO_PREEMPTION, &queue.no_preemption);
        list.add(&keys::NO_INTRA_PREEMPTION, &queue.no_intra_preemption);
        let mut reader = SettingsReader::new(settings, self.profile);
        for key in keys_of_kind(queue) {
            let text =
                reader.text(key, At::Queue(settings.queue(&queue.path))).map(|text| java::trim(&text).to_owned());
            match key.kind {
                crate::hadoop::ValueKind::Boolean => {
                    list.add(key, &reader.boolean(key, At::Queue(settings.queue(&queue.path))));
                }
                _ if text.value.is_empty() => {}
                _ => list.add(key, &text),
            }
        }
        if let Some(tenant) = &queue.tenant {
            list.add(&keys::TENANT_USER_APPS, &tenant.running_per_user);
            list.add(&keys::TENANT_PENDING, &tenant.pending);
            list.add(&keys::TENANT_AM_POOL, &tenant.ams.pool.clone().map(|pool| pool.name().to_owned()));
            list.add(&keys::TENANT_CROSSES, &tenant.tasks.crosses);
            list.add(&keys::TENANT_AM_CROSSES, &tenant.ams.crosses);
            list.add(
                &keys::TENANT_ACTIVITY,
                &tenant.is_inactive.map(|is_inactive| if is_inactive { "INACTIVE" } else { "ACTIVE" }),
            );
        }
        list.all
    }

    fn add_shares(&self, list: &mut List, queue: &Queue) {
        // Root has everything, whatever is written for it.
        let text = |capacity: &Capacity| {
            if queue.is_root() && capacity.resources.is_none() && java::float(&capacity.text) != Some(capacity.percent)
            {
                Sourced {
                    value: format!("{} ({} is ignored)", capacity.percent, capacity.text),
                    origin: capacity.origin,
                }
            } else {
                Sourced { value: capacity.text.to_string(), origin: capacity.origin }
            }
        };
        for share in &queue.shares {
            let name = |key: &Key| key.for_label(&share.label);
            list.add_as(&keys::CAPACITY, name(&keys::CAPACITY), &text(&share.capacity));
            list.add_as(&keys::MAXIMUM_CAPACITY, name(&keys::MAXIMUM_CAPACITY), &text(&share.maximum));
            if queue.is_leaf() {
                list.add_as(&keys::AM_PERCENT, name(&keys::AM_PERCENT), &share.am_percent);
            }
        }
    }
}

/// Keys that only one kind of queue has, and that no formula needs.
fn keys_of_kind(queue: &Queue) -> Vec<&'static Key> {
    let mut all = vec![&keys::NODE_SORTING];
    match queue.kind.value {
        QueueKind::Leaf | QueueKind::Unbooked => {
            all.push(&keys::PRIORITY_ACL);
            all.extend((queue.ordering.value == OrderingPolicy::Fair).then_some(&keys::SIZE_BASED_WEIGHT));
        }
        QueueKind::Parent => all.push(&keys::ZERO_SUM),
        QueueKind::Managed => all.extend([&keys::MANAGED, &keys::MANAGED_QUEUES, &keys::MANAGED_STRICT]),
        QueueKind::Plan => all.extend([&keys::RESERVABLE].iter().chain(keys::PLAN)),
    }
    if queue.flexible.value {
        all.extend([&keys::FLEXIBLE, &keys::FLEXIBLE_QUEUES, &keys::FLEXIBLE_DEPTH]);
    }
    all
}
