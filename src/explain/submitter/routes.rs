//! The ways in which an application might get into a queue.

use super::Submitter;
use crate::queues::placement::{Action, Mapping, Subject, queue_name};
use crate::queues::{Config, Grant, Queue, QueueKind, Right};

/// What a submission says that decides where it goes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub queue: Option<String>,
    /// The application's name, where a mapping goes by that.
    pub application: Option<String>,
}

impl Route {
    pub fn naming(queue: &str) -> Self {
        Self { queue: Some(queue.to_owned()), application: None }
    }

    /// The usual way to a leaf, or to a new leaf with a name like `new_name` under a parent that creates queues.
    pub fn to(config: &Config, queue: &Queue, new_name: &str) -> Self {
        let name = config.name_for_hadoop(queue);
        if queue.is_leaf() {
            return Self::naming(name);
        }
        let mut leaf = new_name.to_owned();
        while config.children(queue).any(|child| child.name == leaf) {
            leaf.push('_');
        }
        Self::naming(&format!("{name}.{leaf}"))
    }

    /// A client that is given no queue sends `default`.
    pub fn queue_sent(&self) -> &str {
        self.queue.as_deref().unwrap_or("default")
    }

    /// Unless the route has a name, it is one that no mapping is written for.
    pub fn application_sent(&self) -> &str {
        self.application.as_deref().unwrap_or("APPLICATION")
    }
}

/// A name for a new queue that no key is likely to mention.
const FREE_NAME: &str = "NAME";

impl Submitter<'_> {
    /// `path` is that of a leaf, of a parent that creates queues, or of a leaf that is yet to be created.
    pub(super) fn usual_route_to(self, path: &str) -> Route {
        let config = self.engine.config();
        config.at_path(path).map_or_else(|| Route::naming(path), |it| Route::to(config, it, &queue_name(self.user)))
    }

    pub(super) fn other_routes_to(self, path: &str) -> Vec<Route> {
        let config = self.engine.config();
        let mappings = &config.placement.mappings;
        let queue = config.at_path(path);
        let mut paths = vec![path.to_owned()];
        if let Some(parent) = queue.filter(|it| !it.is_leaf()) {
            let levels = 1..=self.access().levels_below(parent);
            let free = levels.map(|levels| format!("{path}{}", format!(".{FREE_NAME}").repeat(levels)));
            paths = free.chain(self.granted_paths(parent)).collect();
        }
        // A rule can put the name that a job gives below any parent.
        let uses_name = |mapping: &Mapping| matches!(&mapping.action, Action::Place { target, .. } if target.contains("%specified"));
        let ends = |path: &String| {
            let all = path.rmatch_indices('.').map(|(at, _)| Route::naming(&path[at + 1..]));
            Vec::from_iter(all.take(if mappings.iter().any(uses_name) { usize::MAX } else { 1 }))
        };
        let mut named = Vec::from_iter(paths.iter().map(|path| Route::naming(path)).chain(paths.iter().flat_map(ends)));
        // A reservable queue stands for the leaf that holds what is not booked.
        let plan = queue.and_then(|leaf| config.parent(leaf)).filter(|parent| parent.kind.value == QueueKind::Plan);
        named.extend(plan.map(|it| Route::naming(config.name_for_hadoop(it))));

        // Any other rule for an application sends it to the same place, whichever queue it names.
        let needs_both = mappings.iter().any(|it| matches!(it.subject, Subject::Application(_)) && uses_name(it));
        let unnamed = [Route::default()];
        let routes = || unnamed.iter().chain(named.iter().filter(|_| needs_both));
        let called = |name: String| routes().map(move |it| Route { application: Some(name.clone()), ..it.clone() });
        let by_application = Vec::from_iter(self.application_names(path).into_iter().flat_map(called));
        [named, by_application].concat()
    }

    /// The new queues whose own ACL may let the user in, where that of any other new leaf need not.
    fn granted_paths(self, parent: &Queue) -> Vec<String> {
        let own = queue_name(self.user);
        let may_name = |grant: &&Grant| {
            let acl = &grant.acl.value;
            acl.allows(self.user, self.groups.unwrap_or_default())
                || self.groups.is_none() && !acl.groups.is_empty()
                || acl.unresolved().is_some()
        };
        let grants = self.access().grants(parent, Right::Submit);
        let holders = grants.iter().filter(|it| it.is_of_created_queue()).filter(may_name).filter_map(Grant::holder);
        holders.map(|path| path.replace('*', &own)).flat_map(|path| [format!("{path}.{own}"), path]).collect()
    }

    /// The names under which a mapping might send an application to the queue at `path`.
    fn application_names(self, path: &str) -> Vec<String> {
        let mut names = Vec::new();
        for mapping in &self.engine.config().placement.mappings {
            match &mapping.subject {
                Subject::Application(name) if name == "%application" => {}
                Subject::Application(name) if name.starts_with('%') => {
                    names.extend([self.user.to_owned(), queue_name(self.user)]);
                    names.extend(self.groups.unwrap_or_default().iter().cloned());
                }
                Subject::Application(name) => names.push(name.clone()),
                _ => {}
            }
            if matches!(&mapping.action, Action::Place { target, .. } if target.contains("%application")) {
                names.extend([path.rsplit('.').next().unwrap_or(path), path].map(String::from));
            }
        }
        names
    }
}
