//! An application can pass every test and still get nothing, since a larger request ahead of it ends the queue's turn or
//! keeps room from its siblings. Only playing on tells that from a short wait.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{Decision, Engine, Options, Refusal};

/// Every node is offered in each second, so this many without an allocation are a standstill.
const SECONDS: u32 = 3;

/// Each application's last refusal; `None` while containers are still being placed.
type Refusals = Option<HashMap<usize, Refusal>>;

/// Kept for one moment: a second, and a count of changes.
pub(super) type Standstill = RefCell<Option<((u32, u64), Refusals)>>;

impl Engine<'_> {
    fn play_on(&self) -> Refusals {
        let mut engine = self.clone();
        engine.drop_later_events();
        engine.options = Options { keeps_allocations: false, keeps_decisions: true, plays_every_heartbeat: true };
        engine.decisions.clear();
        for app in &mut engine.apps {
            app.traced = None;
        }
        engine.settle();
        let mut refusals = HashMap::new();
        while engine.now < self.now + SECONDS {
            engine.step(self.now + SECONDS).ok()?;
            for entry in engine.decisions.drain(..) {
                match entry.decision {
                    Decision::Allocated { .. } | Decision::Ended { .. } => return None,
                    Decision::PassedOver(refusal) => _ = refusals.insert(entry.app, refusal),
                    _ => {}
                }
            }
        }
        Some(refusals)
    }

    pub(super) fn test_standstill(&self, app: usize, partition: usize) -> Result<(), Refusal> {
        let moment = (self.now, self.changes);
        if self.standstill.borrow().as_ref().is_none_or(|(known, _)| *known != moment) {
            self.standstill.replace(Some((moment, self.play_on())));
        }
        let known = self.standstill.borrow();
        match known.as_ref().and_then(|(_, all)| all.as_ref()).map(|all| all.get(&app)) {
            None | Some(Some(Refusal::Locality { needed: Some(_), .. })) => Ok(()),
            Some(Some(refusal @ Refusal::UserLimit { .. })) => Err(refusal.clone()),
            Some(_) => Err(Refusal::RoomWithheld { partition, free: self.free_in(partition) }),
        }
    }
}
