//! A queue's place in one configuration. A refresh gives the queues new ids.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct QueueId(u32);

impl QueueId {
    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The queue's place in [`super::Config::queues`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
