//! All that is known of some containers on one kind of host.

use super::{Comparison, Container, Fault, Force, Node, Observation, Portion, Site, Step, Version, Written};

/// Containers of one size on nodes of one kind.
pub struct Row<'a> {
    pub node: Node<'a>,
    /// `None` where it is taken as granted.
    pub asked: Option<Container>,
    /// From that to the size in `written`.
    pub grant: Vec<Step>,
    pub written: Written,
    /// `None` for a size that stands for itself.
    pub count: Option<u32>,
    /// With `--beside`.
    pub portion: Option<Portion>,
}

pub struct Answer<'a> {
    pub source: String,
    pub site: Site<'a>,
    /// The name of a source that has no lines to point to.
    pub reported_by: Option<String>,
    pub version: Version,
    pub force: Force,
    pub container_id: String,
    pub rows: Vec<Row<'a>>,
    /// Sizes that Hadoop refuses, or what stops the NodeManager.
    pub faults: Vec<Fault>,
    pub observed: Option<Observed>,
    pub remarks: Vec<String>,
}

pub struct Observed {
    pub observation: Observation,
    pub compared: Vec<Comparison>,
    pub counts_vcores: bool,
}

impl Answer<'_> {
    /// Among several sizes, the directory is held against the one that it is most like.
    pub fn observe(&mut self, observation: Observation, counts_vcores: bool) {
        let all = self.rows.iter().map(|row| observation.compare(&row.node, &row.written));
        let compared = all.min_by_key(|all| all.iter().filter(|it| !it.agrees()).count()).unwrap_or_default();
        self.observed = Some(Observed { observation, compared, counts_vcores });
    }
}
