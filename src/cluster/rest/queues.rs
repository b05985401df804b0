//! The queues of the scheduler's reply, and their use.

use serde_json::Value;

use super::reply::Fields;
use crate::algorithms::sort;
use crate::cluster::{ReportedQueueState, Size};
use crate::error::ReplyError;
use crate::hadoop::{OwnedPartition, Partition};
use crate::queues::MOST_QUEUES;

const LONGEST_PATH: usize = 2000;

#[derive(Debug)]
pub struct LiveQueue {
    pub name: String,
    pub path: String,
    pub depth: usize,
    /// Their places in the list.
    pub children: Vec<usize>,
    /// As replied, less the children.
    pub(super) fields: Value,
}

/// A queue in one partition. Shares are in percent of the partition. What a release does not report is `None`.
#[derive(Debug, Default)]
pub struct LivePart {
    pub capacity: Option<f64>,
    pub maximum_capacity: Option<f64>,
    pub used_capacity: Option<f64>,
    pub guaranteed: Option<Size>,
    pub maximum: Option<Size>,
    pub used: Option<Size>,
    pub pending: Option<Size>,
    pub reserved: Option<Size>,
    pub am_used: Option<Size>,
    pub am_limit: Option<Size>,
}

pub(super) fn label_of(entry: &Value) -> OwnedPartition {
    entry.text("partitionName").unwrap_or_default().into()
}

impl LiveQueue {
    pub(super) fn tree(scheduler: &Value) -> Result<Vec<Self>, ReplyError> {
        let other = match scheduler.text("type").as_deref() {
            Some("fairScheduler") => Some("the Fair Scheduler"),
            Some("fifoScheduler") => Some("the FIFO Scheduler"),
            _ if scheduler.get("rootQueue").is_some() => Some("the Fair Scheduler"),
            _ if scheduler.get("queueName").is_none() => Some("a scheduler that has no queues"),
            _ => None,
        };
        if let Some(other) = other {
            return Err(ReplyError::OtherScheduler { scheduler: other });
        }
        let mut all = Vec::new();
        Self::add(scheduler, None, &mut all)?;
        Ok(all)
    }

    fn add(queue: &Value, parent: Option<usize>, all: &mut Vec<Self>) -> Result<(), ReplyError> {
        let name = queue.text("queueName").unwrap_or_default();
        let number = all.len();
        // Some releases put the path there.
        let name = name.rsplit('.').next().unwrap_or_default().to_owned();
        let (path, depth) =
            parent.map_or(("root".to_owned(), 0), |at| (format!("{}.{name}", all[at].path), all[at].depth + 1));
        if number == MOST_QUEUES || path.len() > LONGEST_PATH {
            return Err(ReplyError::TooManyQueues { queues: MOST_QUEUES, path_bytes: LONGEST_PATH });
        }
        let own =
            queue.as_object().into_iter().flatten().filter(|(key, _)| !["queues", "health"].contains(&key.as_str()));
        let fields = own.map(|(key, value)| (key.clone(), value.clone())).collect();
        if let Some(at) = parent {
            all[at].children.push(number);
        }
        all.push(Self { name, path, depth, children: Vec::new(), fields });
        let mut children: Vec<&Value> = queue.all("queues.queue").iter().filter(|it| it.is_object()).collect();
        sort::by_key(&mut children, |child| child.text("queueName"));
        children.into_iter().try_for_each(|child| Self::add(child, Some(number), all))
    }

    /// A parent that has yet to create its first child is none.
    pub fn is_leaf(&self) -> bool {
        let has = |field| self.fields.get(field).is_some();
        self.children.is_empty() && self.depth > 0 && (has("userLimitFactor") || !has("capacities"))
    }

    pub fn is_created(&self) -> bool {
        self.fields.is("isAutoCreatedLeafQueue", "true")
            || self.fields.text("creationMethod").is_some_and(|it| it.starts_with("dynamic"))
    }

    pub fn state(&self) -> Option<ReportedQueueState> {
        self.fields.text("state").map(Into::into)
    }

    /// How many applications are activated, and how many are not.
    pub fn applications(&self) -> Option<(i64, i64)> {
        let (active, waiting) =
            self.fields.whole("numActiveApplications").zip(self.fields.whole("numPendingApplications"))?;
        Some((active, waiting.max(self.fields.whole("numApplications").unwrap_or(0).saturating_sub(active))))
    }

    /// Its entry for each partition. Before 2.8 the queue's own fields are the default partition's.
    pub(super) fn shares(&self) -> &[Value] {
        Some(self.fields.all("capacities.queueCapacitiesByPartition"))
            .filter(|all| !all.is_empty())
            .unwrap_or(std::slice::from_ref(&self.fields))
    }

    pub fn labels(&self) -> impl Iterator<Item = OwnedPartition> {
        let is_used =
            |entry: &&Value| ["used", "pending"].iter().any(|key| entry.size(key).is_some_and(|it| it.memory > 0));
        self.shares()
            .iter()
            .chain(self.fields.all("resources.resourceUsagesByPartition").iter().filter(is_used))
            .map(label_of)
    }

    pub fn part(&self, label: &Partition) -> LivePart {
        let share = self.shares().iter().find(|entry| label_of(entry) == label);
        let usage =
            self.fields.all("resources.resourceUsagesByPartition").iter().find(|entry| label_of(entry) == label);
        // Root has only the shares of its parent, which are the same.
        let percent =
            |absolute, own| share?.number(absolute).or_else(|| share.filter(|_| self.depth <= 1)?.number(own));
        let older = |key| self.fields.size(key).filter(|_| label.is_default());
        let amounts = |key| usage?.size(key);
        LivePart {
            capacity: percent("absoluteCapacity", "capacity"),
            maximum_capacity: percent("absoluteMaxCapacity", "maxCapacity"),
            used_capacity: share
                .and_then(|it| it.number(if self.depth == 0 { "usedCapacity" } else { "absoluteUsedCapacity" })),
            guaranteed: share.and_then(|it| it.size("effectiveMinResource")),
            maximum: share.and_then(|it| it.size("effectiveMaxResource")),
            used: amounts("used").or_else(|| older("resourcesUsed")),
            pending: amounts("pending"),
            reserved: amounts("reserved"),
            am_used: amounts("amUsed").or_else(|| older("usedAMResource")).filter(|_| self.is_leaf()),
            am_limit: amounts("amLimit").or_else(|| older("AMResourceLimit")).filter(|_| self.is_leaf()),
        }
    }
}
