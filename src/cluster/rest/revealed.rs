//! The settings that the scheduler's reply gives away.

use serde_json::Value;

use super::queues::label_of;
use super::reply::{Fields, scalar};
use super::{ClusterReport, LiveQueue};
use crate::cluster::{ReportedQueueState, Size};
use crate::diagnostic::words::decimal;
use crate::hadoop::{Key, OwnedPartition, PREFIX, Partition, keys};

pub struct Revealed<'r> {
    pub queue: &'r str,
    pub key: &'static Key,
    pub label: OwnedPartition,
    /// The key after the queue's path.
    pub name: String,
    pub value: String,
}

impl Revealed<'_> {
    pub fn full_name(&self) -> String {
        [PREFIX, self.queue, ".", &self.name].concat()
    }
}

/// Each field, and the key whose value in effect it is.
static PLAIN: [(&str, &Key); 12] = [
    ("queuePriority", &keys::PRIORITY),
    ("maxParallelApps", &keys::PARALLEL_APPS),
    ("userLimit", &keys::USER_PERCENT),
    ("userLimitFactor", &keys::USER_FACTOR),
    ("defaultPriority", &keys::DEFAULT_PRIORITY),
    ("maxApplicationLifetime", &keys::MAXIMUM_LIFETIME),
    ("defaultApplicationLifetime", &keys::DEFAULT_LIFETIME),
    ("maximumAllocation.memory", &keys::ALLOCATION_MB),
    ("maximumAllocation.vCores", &keys::ALLOCATION_VCORES),
    ("maxApplications", &keys::APPLICATIONS),
    ("preemptionDisabled", &keys::NO_PREEMPTION),
    ("defaultNodeLabelExpression", &keys::DEFAULT_LABEL),
];

/// The field of each kind of template, and the prefix of its keys.
const TEMPLATES: [(&str, &str); 4] = [
    ("leafQueueTemplate", "leaf-queue-template."),
    ("autoQueueTemplateProperties", "auto-queue-creation-v2.template."),
    ("autoQueueLeafTemplateProperties", "auto-queue-creation-v2.leaf-template."),
    ("autoQueueParentTemplateProperties", "auto-queue-creation-v2.parent-template."),
];

/// Hadoop divides a percentage by 100 and multiplies it again, so 30 comes back as 30.000002.
fn written(percent: f64) -> String {
    let comes_back = |text: &String| text.parse::<f32>().is_ok_and(|it| it / 100.0 * 100.0 == percent as f32);
    (0..6).map(|places| decimal(percent, places)).find(comes_back).unwrap_or_else(|| decimal(percent, 5))
}

fn brackets(size: &Size) -> String {
    let custom: String = size.custom.iter().map(|(name, amount)| format!(",{name}={amount}")).collect();
    format!("[memory={},vcores={}{custom}]", size.memory, size.vcores)
}

/// A share's `capacity`, and its `maximum-capacity` unless that is only worked back from sizes.
fn capacities(share: &Value) -> [Option<String>; 2] {
    let absolute = |key| share.size(key).filter(|size| size.memory > 0).as_ref().map(brackets);
    let entries = share.all("queueCapacityVectorInfo.capacityVectorEntries");
    let amounts: Vec<String> = entries.iter().filter_map(|entry| entry.text("resourceValue")).collect();
    let is_absolute = |amount: &String| amount.ends_with(|c: char| c.is_ascii_digit());
    let from_vector = match amounts.first() {
        _ if amounts.iter().all(is_absolute) => None,
        Some(first) if amounts.iter().all(|amount| amount == first) => {
            let number = first.trim_end_matches(['%', 'w']).parse().ok();
            number.map(|number| decimal(number, 5) + if first.ends_with('w') { "w" } else { "" })
        }
        _ => share.text("queueCapacityVectorInfo.configuredCapacityVector").map(|it| it.replace("memory-mb", "memory")),
    };
    let weight = share.number("weight").filter(|&weight| weight >= 0.0).map(|weight| decimal(weight, 5) + "w");
    let is_sized = absolute("configuredMinResource").is_some();
    let capacity = from_vector.or_else(|| absolute("configuredMinResource")).or(weight);
    let percent = |key| share.number(key).map(written);
    let maximum = absolute("configuredMaxResource").or_else(|| percent("maxCapacity").filter(|_| !is_sized));
    [capacity.or_else(|| percent("capacity")), maximum]
}

struct List<'r> {
    queue: &'r LiveQueue,
    all: Vec<Revealed<'r>>,
}

impl List<'_> {
    fn add(&mut self, key: &'static Key, label: &Partition, value: Option<String>) {
        self.add_as(key, label, key.for_label(label).into_owned(), value);
    }

    fn add_as(&mut self, key: &'static Key, label: &Partition, name: String, value: Option<String>) {
        self.all.extend(value.map(|value| Revealed {
            queue: &self.queue.path,
            key,
            label: label.to_owned(),
            name,
            value,
        }));
    }

    fn add_shares(&mut self) {
        let queue = self.queue;
        let is_root = self.queue.depth == 0;
        for share in queue.shares() {
            let label = label_of(share);
            let [capacity, maximum] = capacities(share);
            // Hadoop lists a partition, with no share of it, once a queue has only asked about it.
            let is_named = label.is_default()
                || ["absoluteMaxCapacity", "capacity", "weight"].iter().any(|key| share.number(key) > Some(0.0));
            if is_root {
                self.add(&keys::CAPACITY, &label, (is_named && !label.is_default()).then(|| "100".to_owned()));
            } else if is_named {
                self.add(&keys::CAPACITY, &label, capacity);
                self.add(&keys::MAXIMUM_CAPACITY, &label, maximum);
                let percent = share.number("maxAMLimitPercentage").filter(|_| queue.is_leaf());
                self.add(&keys::AM_PERCENT, &label, percent.map(|percent| decimal(percent / 100.0, 6)));
            }
        }
    }

    fn add_access(&mut self) {
        let fields = &self.queue.fields;
        for (kind, key) in [("SUBMIT_APP", &keys::SUBMIT_ACL), ("ADMINISTER_QUEUE", &keys::ADMINISTER_ACL)] {
            let acl = fields.all("queueAcls.queueAcl").iter().find(|acl| acl.is("accessType", kind));
            let text = acl.and_then(|acl| acl.text("accessControlList"));
            self.add(key, Partition::DEFAULT, text.map(|text| crate::queues::Acl::parse(&text).text()));
        }
        let labels: Vec<String> = fields.all("nodeLabels").iter().filter_map(scalar).collect();
        // An empty list is left out of the reply, and is written as a space.
        let is_told = self.queue.depth > 0 && (!labels.is_empty() || fields.get("capacities").is_some());
        self.add(
            &keys::LABELS,
            Partition::DEFAULT,
            is_told.then(|| if labels.is_empty() { " ".to_owned() } else { labels.join(",") }),
        );
        for user in fields.all("users.user") {
            let name = keys::USER_WEIGHT.name.replace("<name>", &user.text("username").unwrap_or_default());
            self.add_as(&keys::USER_WEIGHT, Partition::DEFAULT, name, user.text("userWeight"));
        }
    }

    fn add_creation(&mut self, children: &[&LiveQueue]) {
        let queue = self.queue;
        let fields = &self.queue.fields;
        let created = children.iter().filter(|child| child.fields.is("isAutoCreatedLeafQueue", "true"));
        let is_flexible = fields.is("autoCreationEligibility", "flexible");
        let is_managed = !is_flexible && !queue.is_leaf() && (children.is_empty() || created.clone().next().is_some());
        self.add(&keys::MANAGED, Partition::DEFAULT, (queue.depth > 0).then(|| is_managed.to_string()));
        self.add(
            &keys::FLEXIBLE,
            Partition::DEFAULT,
            fields.get("autoCreationEligibility").map(|_| is_flexible.to_string()),
        );
        for (field, prefix) in TEMPLATES.into_iter().filter(|_| is_flexible || is_managed) {
            for property in fields.one(field).map_or(&[][..], |template| template.all("property")) {
                let name = property.text("name").unwrap_or_default();
                let name = [prefix, name.strip_prefix(prefix).unwrap_or(&name)].concat();
                self.add_as(&keys::MANAGED, Partition::DEFAULT, name, property.text("value"));
            }
        }
        // Hadoop 3.2 shows no template, but a leaf that has its capacity does.
        let model = created
            .filter(|_| fields.get("leafQueueTemplate").is_none())
            .find(|it| it.fields.number("capacity") > Some(0.0));
        if let Some(model) = model {
            let is_plain = |it: &Revealed| {
                [&keys::CAPACITY, &keys::MAXIMUM_CAPACITY, &keys::AM_PERCENT, &keys::USER_FACTOR, &keys::USER_PERCENT]
                    .contains(&it.key)
            };
            for own in of_queue(model, &[]).into_iter().filter(is_plain).filter(|it| !it.key.is_default(&it.value)) {
                self.add_as(&keys::MANAGED, Partition::DEFAULT, [TEMPLATES[0].1, &own.name].concat(), Some(own.value));
            }
        }
    }
}

fn of_queue<'r>(queue: &'r LiveQueue, children: &[&LiveQueue]) -> Vec<Revealed<'r>> {
    let mut list = List { queue, all: Vec::new() };
    let fields = &queue.fields;
    let listed: Vec<&str> =
        children.iter().filter(|child| !child.is_created()).map(|child| child.name.as_str()).collect();
    list.add(&keys::QUEUES, Partition::DEFAULT, Some(listed.join(",")));
    list.add_shares();
    // No file can say DRAINING, which is what a stopped queue is until it is empty.
    let written = |state| if state == ReportedQueueState::Draining { ReportedQueueState::Stopped } else { state };
    list.add(&keys::STATE, Partition::DEFAULT, queue.state().map(|state| written(state).to_string()));
    list.add(
        &keys::ORDERING_POLICY,
        Partition::DEFAULT,
        fields.text("orderingPolicyInfo").map(|it| it.replace(" with sizeBasedWeight", "")),
    );
    for (field, key) in PLAIN {
        // Root's largest container is the cluster's.
        let is_own = queue.depth > 0 || !field.starts_with("maximumAllocation");
        list.add(
            key,
            Partition::DEFAULT,
            fields
                .text(field)
                .filter(|_| is_own)
                .map(|text| text.strip_suffix(".0").map_or(text.clone(), String::from)),
        );
    }
    list.add_access();
    list.add_creation(children);
    list.all
}

impl ClusterReport {
    /// Created queues follow from their templates, and are left out.
    pub(super) fn revealed(&self) -> Vec<Revealed<'_>> {
        let children = |queue: &LiveQueue| queue.children.iter().map(|&child| &self.queues[child]).collect::<Vec<_>>();
        self.queues
            .iter()
            .filter(|queue| !queue.is_created())
            .flat_map(|queue| of_queue(queue, &children(queue)))
            .collect()
    }

    /// Whether every resource counts. The memory-only calculator gives each limit and each request one vcore, so this is
    /// `None` only where the other would too.
    pub(super) fn counts_vcores(&self) -> Option<bool> {
        let leaves = || self.queues.iter().filter(|queue| queue.is_leaf());
        let limits = leaves().flat_map(|leaf| {
            let of_users = leaf.fields.all("users.user").iter().map(|user| user.size("userResourceLimit"));
            of_users.chain([leaf.fields.size("AMResourceLimit")]).flatten()
        });
        let requests = self.apps.iter().flatten().filter(|app| app.is_scheduled()).flat_map(|app| &app.requests);
        let sizes: Vec<Size> = limits.chain(requests.map(|request| request.size.clone())).collect();
        let total = self.live_nodes().fold(Size::default(), |sum, node| sum.plus(&node.total));
        let would_be_more = |limit: Size| limit.memory as f64 * total.vcores as f64 > 2.0 * total.memory as f64;
        if sizes.iter().any(|size| size.vcores > 1) || !total.custom.is_empty() {
            Some(true)
        } else {
            let of_users = leaves()
                .flat_map(|leaf| leaf.fields.all("users.user"))
                .filter_map(|user| user.size("userResourceLimit"));
            of_users
                .chain(leaves().filter_map(|leaf| leaf.fields.size("AMResourceLimit")))
                .any(would_be_more)
                .then_some(false)
        }
    }
}
