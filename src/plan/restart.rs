//! What a ResourceManager that starts on the new side makes of it.

use super::recovery::{Recovery, Work};
use super::{Side, refresh};
use crate::diagnostic::Finding;
use crate::error::Unreadable;
use crate::queues::{Live, Store};

pub struct Restart {
    /// Why it does not read the file, or as one of a pair never becomes active on it.
    pub refusals: Vec<Finding>,
    pub recovery: Recovery,
}

impl Restart {
    /// `old` is what the applications were submitted on. `pair` is the store of an HA pair, if there is one.
    pub(super) fn judge(old: Option<&Side>, new: &Side, pair: Option<Store>, work: Work) -> Result<Self, Unreadable> {
        let mut refusals = new.refusals.to_vec();
        if let Some(store) = pair.filter(|_| new.starts) {
            refusals = first_transition(new, store)?;
        }
        let recovery = old.map_or_else(Recovery::default, |old| Recovery::after_start([old, new], work));
        Ok(Self { refusals, recovery })
    }

    pub fn is_accepted(&self) -> bool {
        self.refusals.is_empty() && !self.recovery.is_fatal
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.refusals.iter().chain(&self.recovery.findings)
    }
}

/// One of a pair starts as a standby, and so must refresh from the file to the same file. A few files fail at that.
fn first_transition(new: &Side, store: Store) -> Result<Vec<Finding>, Unreadable> {
    let Some(config) = new.config else { return Ok(Vec::new()) };
    let mut standby = Live::standby(new.settings, config.clone(), store);
    let outcome = standby.transition_to_active(new.settings)?;
    let in_a_pair = |it: Finding| it.led_in_by("neither of a pair becomes active: ");
    Ok(refresh::refusals([new, new], &standby, new.settings, outcome).into_iter().map(in_a_pair).collect())
}
