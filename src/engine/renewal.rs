//! A reservation counts the heartbeats that it waits through, and the count earns its request further reservations.
//!
//! In a second at rest nothing else happens, so such seconds are counted without being played.

use super::Engine;
use super::ids::{AppId, AskId, NodeId};
use super::state::AskState;

impl AskState {
    /// Hadoop's count stops at the largest `int`.
    fn starved_after(&self, heartbeats: u64) -> u32 {
        (u64::from(self.starved) + heartbeats).min(i32::MAX as u64) as u32
    }

    /// What its reservations counted in that second, if they were last renewed then.
    fn renewals_in(&self, second: u32) -> u64 {
        if self.renewed_at == second { self.renewals.into() } else { 0 }
    }
}

impl Engine<'_> {
    fn may_reserve_after(&self, app: AppId, ask: AskId, heartbeats: u64) -> bool {
        let request = &self.apps[app].attempt.asks[ask];
        self.has_earned_reservation(&self.apps[app], request, request.starved_after(heartbeats))
    }

    /// Waiting changes nothing until it lets the request reserve one more node.
    pub(super) fn renew(&mut self, app: AppId, ask: AskId) {
        let heartbeats = 1 + self.roster.idle_rounds;
        let earns = !self.may_reserve_after(app, ask, 0) && self.may_reserve_after(app, ask, heartbeats.into());
        let request = &mut self.apps[app].attempt.asks[ask];
        request.starved = request.starved_after(heartbeats.into());
        request.renewals = (request.renewals_in(self.now) as u32).saturating_add(heartbeats);
        request.renewed_at = self.now;
        if earns {
            self.changed_in(self.apps[app].queue);
        }
    }

    /// The request whose oldest reservation is on this node.
    fn first_reserver(&self, node: NodeId) -> Option<(AppId, AskId)> {
        let slot = self.nodes[node].reserved?;
        let (app, ask, _) = self.containers[slot].place();
        (self.apps[app].attempt.asks[ask].reservations.first() == Some(&slot)).then_some((app, ask))
    }

    /// Counts up to `most` further seconds like the one that was just `played`, and says how many. It stops before the
    /// first in which a request earns a reservation.
    pub(super) fn renew_at_rest(&mut self, played: u32, mut most: u32) -> u32 {
        if self.roster.reserved == 0 || most == 0 {
            return most;
        }
        let mut requests = Vec::new();
        let mut rest = 0..self.nodes.len();
        while let Some(node) = self.skips.next_reserved(rest.clone()) {
            rest.start = node.index() + 1;
            requests.extend(self.first_reserver(node));
        }
        for &(app, ask) in &requests {
            let each = self.apps[app].attempt.asks[ask].renewals_in(played);
            let has_earned = |seconds: u32| self.may_reserve_after(app, ask, each * u64::from(seconds));
            if !has_earned(0) && has_earned(most) {
                let mut too_many = std::mem::take(&mut most);
                while most + 1 < too_many {
                    let middle = most.midpoint(too_many);
                    *if has_earned(middle) { &mut too_many } else { &mut most } = middle;
                }
            }
        }
        for (app, ask) in requests {
            let request = &mut self.apps[app].attempt.asks[ask];
            request.starved = request.starved_after(request.renewals_in(played) * u64::from(most));
        }
        most
    }
}
