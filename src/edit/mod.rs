//! What `capsched edit` does to a scheduler's file.
//!
//! A [`Request`] lists [`Operation`]s. Each one changes a [`Draft`] in a few small steps, and the queues are read again
//! after every step, so that no step has to foresee what another does. `add`, `remove`, `relocate` and `split` change
//! the tree, and call on `queue_keys` for a queue's properties, on `follow` for the mappings, on `descendants` for
//! children that no longer fit, and on `maximums` for a maximum that a guarantee has outgrown. `access` and `map` are
//! about people. `migrate` writes the same settings in another way. Nothing here judges the result: that is the plan's job.

mod access;
mod add;
mod descendants;
mod draft;
mod follow;
mod inherited;
mod map;
mod maximums;
mod migrate;
mod queue_keys;
mod relocate;
mod remove;
mod request;
mod split;

pub use draft::{Draft, EditedFile};
pub use request::{Grant, Migration, Operation, Person, Request, Share};

use crate::error::{TenantError, Unreadable};

impl Request<'_> {
    /// `set` has the keys of `--set`, which are in the draft already.
    pub fn apply(&self, draft: &mut Draft, set: &[(String, String)]) -> Result<(), Unreadable> {
        let first = draft.now();
        // A key for a queue that is not there yet waits for that queue, so that nothing takes it for a leftover.
        let waiting = Vec::from_iter(set.iter().filter(|(key, _)| !first.reads(key)));
        draft.set_all(waiting.iter().map(|(key, _)| (key.as_str(), "")))?;
        let is_share = |it: &Operation| matches!(it, Operation::Add(..) | Operation::Resize(..));
        // Shares that are asked for together are worked out together, so that none is taken from another.
        for batch in self.operations.chunk_by(|a, b| is_share(a) && is_share(b)) {
            match &batch[0] {
                Operation::Add(..) | Operation::Resize(..) => add::add_and_resize(draft, batch, self)?,
                Operation::Remove(queue) => remove::remove(draft, queue, self)?,
                Operation::Rename(queue, name) => relocate::rename(draft, queue, name)?,
                Operation::Move(queue, parent) => relocate::move_under(draft, queue, parent)?,
                Operation::Split(queue, parts) => split::split(draft, queue, parts)?,
                Operation::Migrate(migration) => migrate::migrate(draft, *migration)?,
            }
        }
        draft.set_all(waiting.iter().map(|(key, value)| (key.as_str(), value.as_str())))?;
        type Deed = fn(&mut Draft, &str, &Person) -> Result<(), Unreadable>;
        let deeds: [(&str, &[Grant], Deed); 4] = [
            ("--disallow", self.disallowed, access::disallow),
            ("--allow", self.allowed, access::allow),
            ("--unmap", self.unmapped, map::unmap),
            ("--map", self.mapped, map::map),
        ];
        for (flag, grants, deed) in deeds {
            for grant in grants {
                let queue = match &grant.queue {
                    Some(name) => draft.now().config.named(name)?.path.clone(),
                    None => draft.only_subject().ok_or(TenantError::WhichQueue { flag })?,
                };
                grant.people.iter().try_for_each(|person| deed(draft, &queue, person))?;
            }
        }
        // This comes last, since a mapping and an ACL may be given in one command.
        access::note_refused(draft);
        Ok(())
    }
}
