//! What a queue gets in one partition, in words, for every table and picture.

use crate::diagnostic::words::decimal;
use crate::hadoop::{MEMORY, Partition};
use crate::queues::{Limits, Load, Queue, QueueKind, State};
use crate::wording::Scale;

/// A guarantee or a maximum.
pub struct Extent {
    /// As a fraction of the partition. Without nodes it may stand on an assumed size.
    pub share: f32,
    /// The same in percent, where it can be known.
    pub percent: Option<f64>,
    /// An item for each resource; none where they would only repeat the share.
    pub sizes: Vec<String>,
}

pub struct Figures<'a> {
    pub guarantee: Extent,
    pub maximum: Extent,
    /// For a leaf that takes applications.
    pub limits: Option<Limits<'a>>,
    pub am_limit: Vec<String>,
    pub one_user: Vec<String>,
    pub marks: Vec<&'static str>,
}

pub fn percent(percent: f64) -> String {
    format!("{}%", decimal(percent, if percent.abs() < 1.0 { 2 } else { 1 }))
}

impl<'a> Figures<'a> {
    pub fn of(scale: Scale<'a>, queue: &'a Queue, label: &Partition) -> Self {
        let part = scale.sizing.part(queue, label);
        let limits = Limits::of(scale.config, scale.sizing, queue);
        let rejects = limits.is_some_and(|limits| scale.rejects_all(limits));
        let marks = [
            (rejects && queue.state.value == State::Running, "rejects all"),
            (queue.state.value == State::Stopped, "stopped"),
            (queue.kind.value == QueueKind::Plan, "reservable"),
            (
                scale.config.lineage(queue).any(|it| it.tenant.as_ref().is_some_and(|it| it.is_inactive.value)),
                "inactive",
            ),
            (!queue.may_use(label), "no access"),
        ];
        let known = |share: f32, is_known: bool| (is_known && share.is_finite()).then(|| f64::from(share) * 100.0);
        let knows_maximum = scale.has_nodes || part.maximum[MEMORY] == 0 || scale.is_share(part.maximum[MEMORY]);
        let size = |amounts| if scale.has_nodes || queue.needs_node_sizes { scale.each(amounts) } else { Vec::new() };
        let limits = limits.filter(|_| !rejects);
        Self {
            guarantee: Extent {
                share: part.absolute_capacity,
                percent: known(part.absolute_capacity, !scale.lacks_nodes_for(queue)),
                sizes: size(&part.guaranteed),
            },
            maximum: Extent {
                share: part.absolute_maximum,
                percent: known(part.absolute_maximum, knows_maximum),
                sizes: size(&part.maximum),
            },
            limits,
            am_limit: limits.map_or_else(Vec::new, |limits| scale.each(&limits.am_limit(label, Load::Idle))),
            one_user: limits.map_or_else(Vec::new, |limits| scale.each(&limits.user_most(label, Load::Idle, 1))),
            marks: marks.into_iter().filter(|&(applies, _)| applies).map(|(_, mark)| mark).collect(),
        }
    }

    /// A name, with what stands out.
    pub fn marked(&self, name: &str) -> String {
        if self.marks.is_empty() { name.to_owned() } else { format!("{name} ({})", self.marks.join(", ")) }
    }

    pub fn brief(&self) -> String {
        format!("{}, up to {}", self.guarantee.brief(), self.maximum.brief())
    }
}

impl Extent {
    pub fn words(&self) -> String {
        match (self.percent.map(percent), self.sizes.join(", ")) {
            (Some(share), size) if !size.is_empty() => format!("{share} ({size})"),
            (share, size) => share.unwrap_or(size),
        }
    }

    fn brief(&self) -> String {
        self.percent.map(percent).or_else(|| self.sizes.first().cloned()).unwrap_or_default()
    }
}
