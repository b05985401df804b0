//! What is still to be dealt with, in this second or a later one.

use super::timers::Timers;
use crate::engine::ids::{AppId, QueueSerial};

#[derive(Clone, Default)]
pub struct Agenda {
    /// The place of the workload's first event that has not been played.
    pub next_event: usize,
    pub timers: Timers,
    /// Applications whose AM container was just allocated.
    pub new_masters: Vec<AppId>,
    /// Applications whose AM container has just ended.
    pub lost_masters: Vec<AppId>,
    /// Applications whose AM has something to hear at its next heartbeat.
    pub with_news: Vec<AppId>,
    /// Leaves whose user limit may have changed in this second.
    pub unsettled: Vec<QueueSerial>,
}
