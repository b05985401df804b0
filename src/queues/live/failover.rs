//! A standby becomes active: `AdminService.transitionToActive`.
//!
//! A standby built its queues when it started or last became standby, and no `refreshQueues` has reached it since. It
//! now refreshes from those queues to the file on its disk, before it has any node, label or application.

use super::{Live, RunState, Unrefreshed};
use crate::error::Unreadable;
use crate::queues::{Config, Store, Totals};
use crate::settings::Settings;

impl<'s> Live<'s> {
    /// A standby that started on these settings.
    pub fn standby(settings: &'s Settings, config: Config, store: Store) -> Self {
        let mut standby = Self::new(settings, config);
        // The cluster's labels are read from their store only after the transition
        // (`legacy-mode-ends-on-a-cluster-with-labels` in `conformance/failover`).
        standby.set_labels(Vec::new());
        standby.ignore_store();
        standby.validates_hierarchy = store == Store::File;
        standby
    }

    pub fn transition_to_active(&mut self, settings: &'s Settings) -> Result<Result<(), Unrefreshed>, Unreadable> {
        self.refresh(settings, &Totals::new(), &[])
    }

    /// Makes every queue RUNNING, as it would be on a standby that started before any was stopped.
    pub fn start_every_queue(&mut self) {
        for status in &mut self.tree.statuses {
            status.state = RunState::Running;
        }
    }
}
