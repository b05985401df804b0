//! Keys that are set on the path of a created queue, and which of them Hadoop passes over.

use crate::hadoop::{USER_INFIX, keys};
use crate::queues::{Config, Queue, QueueKind, TemplateKind};

/// What counts in place of such a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overridden {
    /// The template, whether or not it has the key.
    TemplateAlone,
    /// The same key in the template.
    ByTemplate,
    /// The default of flexible leaves, even if the template has the key.
    ByDefault,
}

impl Config {
    /// `key` is what follows the path of a queue that `parent` creates.
    pub fn overridden(&self, parent: &Queue, kind: TemplateKind, key: &str) -> Option<Overridden> {
        let by_template = parent.template(kind, key).map(|_| Overridden::ByTemplate);
        if parent.kind.value != QueueKind::Managed {
            let is_reset =
                kind == TemplateKind::Leaves && [keys::USER_FACTOR.name, keys::AM_PERCENT.name].contains(&key);
            let is_acl = [keys::SUBMIT_ACL.name, keys::ADMINISTER_ACL.name].contains(&key);
            return if is_reset { Some(Overridden::ByDefault) } else { by_template.filter(|_| is_acl) };
        }
        let is_size = key
            .rsplit('.')
            .next()
            .is_some_and(|last| [keys::CAPACITY.name, keys::MAXIMUM_CAPACITY.name].contains(&last));
        if !self.profile.managed_leaves_read_own_keys() || is_size && self.cluster.legacy_mode {
            Some(Overridden::TemplateAlone)
        } else {
            by_template.filter(|_| !key.starts_with(USER_INFIX))
        }
    }
}
