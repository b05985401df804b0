//! What is due in later seconds.

use std::collections::{BTreeMap, BTreeSet};

use super::Handle;
use crate::algorithms::sort;
use crate::engine::ids::{AppId, NodeId};

/// Containers with their nodes.
type Ends = Vec<(NodeId, Handle)>;

/// Most containers end within this many seconds, and are filed without a search.
const NEAR: u32 = 1 << 10;

#[derive(Clone)]
pub struct Timers {
    /// Containers that their node reports as ended, by second. It has the seconds of those in `near` too.
    ends: BTreeMap<u32, Ends>,
    /// By the remainder of the second.
    near: Vec<Ends>,
    now: u32,
    spare: Ends,
    /// By second, with their applications: containers that were never launched, and `None` for a lifetime.
    expiries: BTreeMap<u32, Vec<(AppId, Option<Handle>)>>,
    /// When AMs next do something of their own accord.
    pub wakes: BTreeSet<(u32, AppId)>,
    pub unhealthy: Vec<NodeId>,
}

impl Default for Timers {
    fn default() -> Self {
        let near = vec![Vec::new(); NEAR as usize];
        Self {
            ends: BTreeMap::new(),
            near,
            now: 0,
            spare: Vec::new(),
            expiries: BTreeMap::new(),
            wakes: BTreeSet::new(),
            unhealthy: Vec::new(),
        }
    }
}

impl Timers {
    #[inline(always)]
    pub fn end_at(&mut self, second: u32, node: NodeId, container: Handle) {
        let near = &mut self.near[(second % NEAR) as usize];
        let is_near = second - self.now < NEAR;
        if is_near && !near.is_empty() { near } else { self.list(second, is_near) }.push((node, container));
    }

    #[inline(never)]
    fn list(&mut self, second: u32, is_near: bool) -> &mut Ends {
        let far = self.ends.entry(second).or_default();
        let near = &mut self.near[(second % NEAR) as usize];
        if is_near {
            *near = std::mem::take(&mut self.spare);
        }
        if is_near { near } else { far }
    }

    pub fn expire_at(&mut self, second: u32, app: AppId, container: Option<Handle>) {
        self.expiries.entry(second).or_default().push((app, container));
    }

    /// The first second in which something is due.
    pub fn next(&self) -> Option<u32> {
        let wake = self.wakes.first().map(|(second, _)| second);
        [self.ends.keys().next(), self.expiries.keys().next(), wake].into_iter().flatten().min().copied()
    }

    /// An application's containers before its lifetime.
    pub fn take_expiries(&mut self, now: u32) -> Vec<(AppId, Option<Handle>)> {
        let mut due = self.expiries.remove(&now).unwrap_or_default();
        sort::by_key(&mut due, |&(app, container)| (app, container.is_none(), container));
        due
    }

    /// The containers that end now, in the order reported, and the nodes that turn unhealthy, the last first.
    pub fn take_node_news(&mut self, now: u32) -> (Ends, Vec<NodeId>) {
        let mut ends = std::mem::take(&mut self.near[(now % NEAR) as usize]);
        let mut unhealthy = std::mem::take(&mut self.unhealthy);
        ends.append(&mut self.ends.remove(&now).unwrap_or_default());
        ends.sort_unstable_by_key(|&(node, _)| node);
        for of_one_node in ends.chunk_by_mut(|a, b| a.0 == b.0) {
            of_one_node.sort_unstable();
        }
        sort::by(&mut unhealthy, |a, b| b.cmp(a));
        unhealthy.dedup();
        self.now = now;
        (ends, unhealthy)
    }

    pub fn recycle(&mut self, mut ends: Ends) {
        if ends.capacity() > self.spare.capacity() {
            ends.clear();
            self.spare = ends;
        }
    }
}
