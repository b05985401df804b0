//! The leaf that a submission would land in, worked out without submitting it.

use super::Live;
use crate::queues::placement::Applicant;
use crate::queues::{QueueKind, Uncreated};

impl Live<'_> {
    /// The leaf's path, whether it exists or would be created. `None` where the submission is rejected because no leaf
    /// takes it. ACLs, states and limits are not looked at.
    pub fn landing(&self, who: Applicant) -> Option<String> {
        let config = &self.config;
        let placed = config.place(who).ok()?;
        let (_, name) = config.names_of_queue(who, placed.as_ref());
        match self.to_create_for(&name, placed.as_ref()) {
            Some(Ok(new)) => {
                let first = new.first()?;
                self.check_room_under(config.parent(first)?).ok()?;
                (!config.lacks_mapping(first, placed.as_ref())).then_some(new.last()?.path.clone())
            }
            Some(Err(Uncreated::NoSuchParent | Uncreated::NotAllowed)) | None => {
                let mut queue = config.find_as_hadoop(&name).one()?;
                if queue.kind.value == QueueKind::Plan {
                    queue = config.find_as_hadoop(&format!("{name}-default")).one()?;
                }
                (queue.is_leaf() && !config.lacks_mapping(queue, placed.as_ref())).then(|| queue.path.clone())
            }
            Some(Err(_)) => None,
        }
    }
}
