//! What a tenant needs to know of one queue. The text of `--queue` begins with these facts and the page shows them, so the
//! two cannot differ.

use super::{MOST_USERS, Scale, Shown};
use crate::cluster::time;
use crate::diagnostic::words;
use crate::hadoop::{PREFIX, Partition, VCORES};
use crate::queues::{Limits, Load, Queue};
use crate::render::figures::Figures;

/// A name, and what is said under it.
pub type Fact = (&'static str, String);

/// One figure for an idle cluster and one for a busy cluster, unless they are the same.
pub fn by_load(figure: impl Fn(Load) -> String) -> String {
    match [Load::Idle, Load::Busy].map(figure) {
        [idle, busy] if idle == busy => format!("{idle} on an idle or a busy cluster"),
        [idle, busy] => format!("{idle} on an idle cluster, and {busy} on a busy cluster"),
    }
}

/// What a user of this weight may hold.
pub fn user_limit(scale: Scale, limits: Limits, label: &Partition, weight: f32) -> String {
    let most = |load, users| scale.inline(&limits.weighted_user_most(label, load, users, weight));
    let alone = by_load(|load| most(load, 1));
    let (users, more) = match limits.users_at_least_share(MOST_USERS) {
        Some(users) => (users, " or more"),
        None => (MOST_USERS, ""),
    };
    match most(Load::Busy, users) {
        shared if shared == most(Load::Busy, 1) => alone,
        shared => format!("{alone}, where it falls to {shared} among {users}{more} active users"),
    }
}

/// An application that asks for no lifetime of its own gets the default one.
pub fn lifetime(queue: &Queue) -> Option<String> {
    let [default, maximum] = [&queue.default_lifetime, &queue.maximum_lifetime].map(|seconds| {
        (seconds.value > 0).then(|| u32::try_from(seconds.value).map_or(format!("{} s", seconds.value), time::text))
    });
    match (default?, maximum) {
        (default, Some(maximum)) if default == maximum => Some(default),
        (default, Some(maximum)) => Some(format!("{default}, unless the application asks for longer, up to {maximum}")),
        (default, None) => Some(format!("{default}, unless the application asks for longer")),
    }
}

impl Shown<'_> {
    pub(super) fn summary(&self, queue: &Queue, label: &Partition) -> Vec<Fact> {
        let scale = self.scale(label);
        let figures = Figures::of(scale, queue, label);
        let mut facts = vec![("state", figures.marked(queue.state.value.name()))];
        facts.extend(runs_on(queue, label).map(|text| ("runs on", text)));
        facts.extend([("guaranteed", figures.guarantee.words()), ("maximum", figures.maximum.words())]);
        if let Some(limits) = figures.limits {
            facts.push(("one user", user_limit(scale, limits, label, 1.0)));
            facts.extend(weights(scale, limits, label).map(|text| ("user weights", text)));
            facts.push(("AM limit", by_load(|load| scale.inline(&limits.am_limit(label, load)))));
            facts.extend(self.accepted(queue).map(|text| ("applications", text)));
            facts.extend(self.parallel_apps(queue).map(|text| ("at once", text)));
            facts.push(("containers", format!("up to {}", self.largest_in_words(queue))));
            facts.extend(lifetime(queue).map(|text| ("killed after", text)));
            facts.push(("preemption", self.preemption(queue).to_owned()));
        } else if !queue.is_leaf() {
            facts.extend(self.parallel_apps(queue).map(|text| ("at once", text)));
        }
        let below = self.config.subtree(queue).len() - 1;
        facts.extend((below > 0).then(|| ("below it", words::count(below, "queue"))));
        facts.extend(queue.creates_queues().then(|| ("new queues", "are created on demand".to_owned())));
        facts.extend(self.bookable(queue).map(|text| ("bookings", text)));
        // A new leaf's lists are among its parent's.
        if queue.takes_applications() && !queue.is_created {
            facts.push(("who may submit", self.submitters(queue)));
        }
        facts
    }

    /// The facts of the first leaf that a parent would create, if it would have a share of the partition.
    pub(super) fn summary_of_new_leaf(&self, parent: &Queue, label: &Partition) -> Option<Vec<Fact>> {
        let (config, leaf) = self.config.with_new_leaf(&self.input.settings, parent)?;
        let leaf = &config[leaf];
        leaf.share(label)?;
        Some(self.with_config(&config).summary(leaf, label))
    }

    /// The `<description>` of each of the queue's own keys, after the key's name.
    pub(super) fn descriptions(&self, queue: &Queue) -> Vec<String> {
        let settings = &self.input.settings;
        let described = settings.under(&[PREFIX, &queue.path, "."].concat()).filter_map(|(property, name)| {
            let words = settings[property].description.iter().flat_map(|text| text.split_whitespace());
            let text = words.collect::<Vec<_>>().join(" ");
            let is_own = || self.config.owner(&settings[property].name).is_some_and(|owner| owner.path == queue.path);
            (!text.is_empty() && is_own()).then(|| format!("{name}: {text}"))
        });
        described.collect()
    }

    /// The limits that count applications, which are the same in every partition. `None` where they need nodes.
    fn counting<'q>(&'q self, leaf: &'q Queue) -> Option<Limits<'q>> {
        let scale = self.scale(Partition::DEFAULT);
        Limits::of(self.config, scale.sizing, leaf).filter(|_| !scale.lacks_nodes_for(leaf))
    }

    fn accepted(&self, leaf: &Queue) -> Option<String> {
        let limits = self.counting(leaf)?;
        let [all, each] = [limits.applications(), limits.applications_per_user()];
        let counts = format!("{all} running or waiting, and {each} of one user");
        Some(if limits.enforces_applications() { counts } else { "any number".to_owned() })
    }

    /// `None` where that needs nodes, or is not limited.
    pub(super) fn applications_of_one_user(&self, leaf: &Queue) -> Option<i32> {
        self.counting(leaf)
            .filter(Limits::enforces_applications)
            .map(|it| it.applications_per_user().min(it.applications()))
    }

    /// The `max-parallel-apps` that bind the queue: the least on the way up to root, and those of users.
    fn parallel_apps(&self, queue: &Queue) -> Option<String> {
        let cluster = &self.config.cluster;
        let least = self.config.lineage(queue).min_by_key(|it| it.parallel_apps.value);
        let of_queue = least.filter(|it| it.parallel_apps.value < i32::MAX).map(|it| {
            let shared = if it.id == queue.id { String::new() } else { format!(" in all of {}", it.path) };
            format!("{}{shared}", words::count(it.parallel_apps.value, "application"))
        });
        let each = Some(cluster.parallel_apps_per_user.value).filter(|&most| most < i32::MAX);
        let each = each.map(|most| format!("{most} of each user over all queues"));
        let named = cluster
            .parallel_apps_by_user
            .iter()
            .map(|(user, most)| format!("{} of {user} over all queues", most.value));
        let of_users = each.into_iter().chain(named).filter(|_| queue.is_leaf());
        let all: Vec<String> = of_queue.into_iter().chain(of_users).collect();
        (!all.is_empty()).then(|| format!("max-parallel-apps allows {}", words::list(all, "and")))
    }

    /// Hadoop holds a request to the largest number of vcores even where the calculator does not count them.
    pub(super) fn largest_in_words(&self, queue: &Queue) -> String {
        let largest = self.largest_container(queue);
        let limited =
            (0..largest.kinds()).filter(|&resource| resource <= VCORES || (1..i64::MAX).contains(&largest[resource]));
        words::list(limited.map(|resource| self.config.cluster.types.exact(resource, largest[resource])), "and")
    }

    fn preemption(&self, queue: &Queue) -> &'static str {
        let config = self.config;
        if !config.cluster.preemption.value {
            "off for the whole cluster"
        } else if config.cluster.observes_only.value {
            "only logged, since observe_only is on"
        } else if config.preemption_disabled(queue) {
            "this queue's containers are never taken"
        } else if config.intra_queue_preemption_disabled(queue) {
            "containers beyond the guarantee can be taken for other queues"
        } else {
            "containers can be taken for other queues, and for this one's other applications"
        }
    }
}

/// For a queue with a default label, and for any queue in a partition that its applications have to ask for.
fn runs_on(queue: &Queue, label: &Partition) -> Option<String> {
    let home = queue.home_partition();
    let lack = if queue.share(home).is_none() { ", where it has no capacity" } else { "" };
    match (queue.takes_applications(), home == label) {
        (false, _) => None,
        (_, true) => home.label().map(|_| format!("{}, its default label{lack}", home.in_words())),
        (_, false) => Some(format!("{}{lack}, unless an application asks for {}", home.in_words(), label.in_words())),
    }
}

/// Each weight other than 1, with those who have it and their limit.
fn weights(scale: Scale, limits: Limits, label: &Partition) -> Option<String> {
    let mut all: Vec<(f32, Vec<&str>)> = Vec::new();
    for (user, weight) in limits.queue.user_weights.iter().filter(|(_, weight)| weight.value != 1.0) {
        match all.iter_mut().find(|(known, _)| *known == weight.value) {
            Some((_, users)) => users.push(user),
            None => all.push((weight.value, vec![user])),
        }
    }
    let words = |(weight, users): &(f32, Vec<&str>)| {
        format!("{weight} for {}, who may hold {}", users.join(", "), user_limit(scale, limits, label, *weight))
    };
    (!all.is_empty()).then(|| all.iter().map(words).collect::<Vec<_>>().join("; "))
}
