//! Which promises stood in each other's way, in all that was tried.

use std::collections::HashMap;

use super::trial::Tried;

/// A promise that the best change does not keep. Promises are named by their places in the list.
pub struct Conflict {
    pub promise: usize,
    /// The fewest others that a change which kept it has broken. Empty where no change kept it.
    pub breaks: Vec<usize>,
    /// What holds its applications back as the queues are, in sentences.
    pub cause: Option<String>,
}

pub fn conflicts(best: &Tried, all: &[Tried], promises: usize, causes: &HashMap<usize, String>) -> Vec<Conflict> {
    let conflict = |promise: usize| {
        let broken =
            |tried: &Tried| Vec::from_iter((0..promises).filter(|&other| best.keeps(other) && !tried.keeps(other)));
        let keepers = all.iter().filter(|tried| tried.keeps(promise));
        let breaks = keepers.map(broken).filter(|broken| !broken.is_empty()).min_by_key(Vec::len);
        Conflict { promise, breaks: breaks.unwrap_or_default(), cause: causes.get(&promise).cloned() }
    };
    (0..promises).filter(|&promise| !best.keeps(promise)).map(conflict).collect()
}
