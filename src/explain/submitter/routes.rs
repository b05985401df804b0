//! The ways in which an application might get into a queue.

use super::Submitter;
use super::doubt::has_variable;
use crate::queues::placement::{Subject, queue_name};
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

impl Submitter<'_> {
    /// To a leaf, to a new leaf of a parent that creates queues, or to a leaf at `path` that is yet to be created. The
    /// usual way comes first.
    pub fn routes_to(self, path: &str) -> Vec<Route> {
        let config = self.engine.config();
        let own = queue_name(self.user);
        let name = path.rsplit('.').next().unwrap_or(path);
        let mut routes = match config.at_path(path) {
            Some(parent) if !parent.is_leaf() => {
                let others = self.granted_paths(parent).into_iter().chain([own.clone()]).map(|it| Route::naming(&it));
                [Route::to(config, parent, &own)].into_iter().chain(others).collect()
            }
            Some(leaf) => {
                // A reservable queue stands for the leaf that holds what is not booked.
                let plan = config.parent(leaf).filter(|parent| parent.kind.value == QueueKind::Plan);
                let both = |queue: &Queue| [Route::to(config, queue, &own), Route::naming(&queue.name)];
                both(leaf).into_iter().chain(plan.map(|it| Route::naming(config.name_for_hadoop(it)))).collect()
            }
            None => vec![Route::naming(path), Route::naming(name)],
        };
        routes.push(Route::default());
        routes.dedup();
        let names = self
            .mapped_names()
            .into_iter()
            .chain(config.placement.turns_on_names().then_some([name, path]).into_iter().flatten());
        let called = |name: &str| -> Vec<Route> {
            routes.iter().map(|route| Route { application: Some(name.to_owned()), ..route.clone() }).collect()
        };
        let by_name = Vec::from_iter(names.flat_map(called));
        [routes, by_name].concat()
    }

    /// The new queues whose own ACL may let the user in, where that of any other new leaf need not.
    fn granted_paths(self, parent: &Queue) -> Vec<String> {
        let own = queue_name(self.user);
        let may_name = |grant: &&Grant| {
            let acl = &grant.acl.value;
            acl.allows(self.user, self.groups.unwrap_or_default())
                || self.groups.is_none() && !acl.groups.is_empty()
                || acl.users.iter().chain(&acl.groups).any(|name| has_variable(name))
        };
        let grants = self.access().grants(parent, Right::Submit);
        let holders = grants.iter().filter(|it| it.is_of_created_queue()).filter(may_name).filter_map(Grant::holder);
        holders.map(|path| path.replace('*', &own)).flat_map(|path| [format!("{path}.{own}"), path]).collect()
    }

    /// The names of applications that a mapping is written for.
    fn mapped_names<'s>(&'s self) -> Vec<&'s str> {
        let mappings = &self.engine.config().placement.mappings;
        let name = |subject: &'s Subject| match subject {
            Subject::Application(name) if !name.contains('%') => Some(name.as_str()),
            _ => None,
        };
        mappings.iter().filter_map(|mapping| name(&mapping.subject)).collect()
    }
}
