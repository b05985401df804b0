//! How access control lists pass down the tree.

use super::{Config, Queue, Right, lineage};

impl Config {
    /// The queues whose lists count for `queue`, nearest first. Hadoop finds them by cutting the path at each dot, and
    /// so misses a parent that another queue of the same name hides (`start/namesake-parent-hides-acl`).
    pub fn acl_holders<'c>(&'c self, queue: &'c Queue) -> impl Iterator<Item = &'c Queue> {
        // Hadoop's authorizer never forgets a queue, so an orphan's deleted parent still counts
        // (`refresh/orphan-keeps-the-acl-of-its-parent`).
        let removed = move |path: &str| self.parent(queue).filter(|parent| parent.is_removed && parent.path == path);
        lineage(&queue.path)
            .filter_map(move |path| self.at_path(path).filter(|it| !self.is_hidden(it)).or_else(|| removed(path)))
    }

    /// Whether a list of this one kind names the user, enforced or not.
    pub fn lists(&self, queue: &Queue, right: Right, user: &str, groups: &[String]) -> bool {
        self.acl_holders(queue).any(|holder| holder.acl(right).value.allows(user, groups))
    }
}
