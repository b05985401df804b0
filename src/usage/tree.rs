//! The queues of a report: those of the configuration, and those that only the applications name.

use std::collections::HashMap;

use crate::algorithms::sort;
use crate::cluster::traces::RecordedApp;
use crate::hadoop::Partition;
use crate::queues::placement::{Applicant, Placed};
use crate::queues::{Found, Live, Queue, QueueId, Totals};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Configured,
    /// Its parent creates queues.
    Created,
    /// The configuration has no place for it. It may have been deleted or renamed since.
    Missing,
}

/// How well a queue's guarantee is known, where the nodes are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Exact,
    /// It shares its parent by weight with created queues, which come and go. With all of them there, it has least.
    AtLeast,
    Unknown,
}

pub struct Member {
    /// For a missing queue, as it was reported.
    pub path: String,
    pub parent: Option<usize>,
    pub depth: usize,
    pub is_leaf: bool,
    pub origin: Origin,
    /// It is a leaf of the configuration, or a parent that creates queues. So its guarantee is one that somebody chose.
    pub takes_applications: bool,
    /// An application in it or below it still ran, and is in none of its figures.
    pub has_unfinished: bool,
    pub(super) id: Option<QueueId>,
}

pub struct Tree {
    pub members: Vec<Member>,
}

/// Where an application ran: a queue of the live tree, or a missing one below it.
#[derive(Clone, PartialEq, Eq)]
struct Home {
    queue: QueueId,
    missing: Option<String>,
}

impl Tree {
    /// Creates the queues that the applications ran in. Returns the place of each of `apps` too.
    pub fn grow(
        live: &mut Live,
        totals: &Totals,
        apps: &[&RecordedApp],
        unfinished: &[RecordedApp],
    ) -> (Self, Vec<usize>) {
        let mut homes = HashMap::<&str, Home>::new();
        let mut missing = Vec::new();
        for app in apps.iter().copied().chain(unfinished) {
            homes.entry(&app.queue).or_insert_with(|| {
                let home = home_of(live, totals, app);
                missing.extend(home.missing.clone().map(|name| (home.queue, name)));
                home
            });
        }
        let mut tree = Self { members: Vec::new() };
        tree.add(live, live.config.root(), None, &missing);
        let places: HashMap<_, _> =
            tree.members.iter().zip(0..).map(|(it, at)| ((&it.path, it.id.is_some()), at)).collect();
        let place = |app: &RecordedApp| {
            let Home { queue, missing } = &homes[app.queue.as_str()];
            places[&(missing.as_ref().unwrap_or(&live.config[*queue].path), missing.is_none())]
        };
        let of_apps = apps.iter().copied().map(place).collect();
        let running: Vec<usize> = unfinished.iter().flat_map(|app| tree.lineage(place(app))).collect();
        for at in running {
            tree.members[at].has_unfinished = true;
        }
        (tree, of_apps)
    }

    fn add(&mut self, live: &Live, queue: &Queue, parent: Option<usize>, missing: &[(QueueId, String)]) {
        let at = self.members.len();
        let depth = parent.map_or(0, |parent| self.members[parent].depth + 1);
        self.members.push(Member {
            path: queue.path.clone(),
            parent,
            depth,
            is_leaf: queue.is_leaf(),
            origin: if queue.is_created { Origin::Created } else { Origin::Configured },
            takes_applications: !queue.is_created
                && (queue.is_leaf() || queue.children.iter().all(|&it| live.config[it].is_created)),
            has_unfinished: false,
            id: Some(queue.id),
        });
        let mut children = Vec::from_iter(live.config.children(queue));
        sort::by(&mut children, |a, b| a.path.cmp(&b.path));
        for child in children {
            self.add(live, child, Some(at), missing);
        }
        let mut names = Vec::from_iter(missing.iter().filter(|(above, _)| *above == queue.id).map(|(_, name)| name));
        sort::by(&mut names, Ord::cmp);
        self.members.extend(names.into_iter().map(|name| Member {
            path: name.clone(),
            parent: Some(at),
            depth: depth + 1,
            is_leaf: true,
            origin: Origin::Missing,
            takes_applications: false,
            has_unfinished: false,
            id: None,
        }));
    }

    /// A queue, then its ancestors.
    pub fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| self.members[at].parent)
    }

    /// The places of a queue and of all below it.
    pub fn subtree(&self, at: usize) -> std::ops::Range<usize> {
        let below = self.members[at + 1..].iter().take_while(|it| it.depth > self.members[at].depth);
        at..at + 1 + below.count()
    }
}

/// A managed parent that cannot give every leaf the template's capacity gives it to those that have work at the time.
pub fn certainty(live: &Live, queue: &Queue, label: &Partition) -> Certainty {
    let config = &live.config;
    let among_children = |parent: &Queue| {
        let created = || config.children(parent).filter(|child| child.is_created);
        if !parent.is_managed_parent() {
            if created().next().is_some() { Certainty::AtLeast } else { Certainty::Exact }
        } else if created().any(|leaf| live.is_withheld(leaf.id, label)) {
            Certainty::Unknown
        } else {
            Certainty::Exact
        }
    };
    config.lineage(queue).skip(1).map(among_children).max().unwrap_or(Certainty::Exact)
}

fn home_of(live: &mut Live, totals: &Totals, app: &RecordedApp) -> Home {
    let config = &live.config;
    let name = app.queue.as_str();
    let found = match config.find(name) {
        // Applications run only in leaves, so a parent of the same name is not meant.
        Found::Ambiguous(all) => match Vec::from_iter(all.into_iter().filter(|it| it.takes_applications()))[..] {
            [only] => Some(only),
            _ => None,
        },
        found => found.one(),
    };
    if let Some(queue) = found {
        return Home { queue: queue.id, missing: None };
    }
    let above = config.at_or_above(name).unwrap_or(config.root()).id;
    match create(live, totals, app) {
        Some(queue) => Home { queue, missing: None },
        None => Home { queue: above, missing: Some(name.to_owned()) },
    }
}

/// Before 3.3 a queue is reported by its short name, and only a mapping knows the parent of a created one.
fn create(live: &mut Live, totals: &Totals, app: &RecordedApp) -> Option<QueueId> {
    let name = app.queue.as_str();
    let queues = if name.starts_with("root.") {
        live.to_create(name).ok()?
    } else {
        let who = Applicant { user: &app.user, groups: &[], application: "", queue: name };
        let mapped = live.config.place_on_recovery(who).filter(|placed| placed.leaf == name);
        let placed = mapped.or_else(|| under_only_managed_parent(live, app))?;
        live.to_create_for(name, Some(&placed))?.ok()?
    };
    let sizing = live.sizing(totals);
    live.create(queues, &sizing).ok()
}

/// A mapping may turn on groups, which no log has. A leaf named after its user can still have only one parent.
fn under_only_managed_parent(live: &Live, app: &RecordedApp) -> Option<Placed> {
    let config = &live.config;
    let [parent] = Vec::from_iter(config.queues.iter().filter(|it| it.is_managed_parent()))[..] else { return None };
    (app.queue == app.user)
        .then(|| Placed { parent: Some(config.name_for_hadoop(parent).to_owned()), leaf: app.queue.clone() })
}
