//! Containers that a user books ahead of time.

use super::{MOST_SECONDS, Size, format, time};
use crate::document::{Fault, Node};

/// Placing a booking looks at each stretch of one duration in its window.
const MOST_STRETCHES: u32 = 10_000;

/// Times are seconds of the scenario.
#[derive(Clone, Debug)]
pub struct Booking {
    pub name: String,
    pub user: String,
    pub queue: String,
    pub at: u32,
    pub arrival: u32,
    pub deadline: u32,
    pub duration: u32,
    pub size: Size,
    pub count: u32,
    pub gang: u32,
}

impl Booking {
    pub(super) fn read(node: &Node, at: u32) -> Result<Self, Fault> {
        node.exactly(&format::BOOKING)?;
        let needed = |key: &str| node.get(key).ok_or_else(|| node.fault(format!("a booking needs \"{key}\"")));
        let name = needed("name")?;
        let containers = needed("containers")?.exactly(&format::BOOKED)?;
        if !name.text()?.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) || name.text()?.ends_with("-default")
        {
            return Err(
                name.fault("this names a queue, so it takes letters, digits, - and _, and does not end in -default")
            );
        }
        let arrival = node.optional("arrival", Node::seconds)?.unwrap_or(at);
        let duration = needed("duration")?.seconds()?;
        let deadline = node.optional("deadline", Node::seconds)?.unwrap_or(arrival.saturating_add(duration));
        if duration == 0
            || deadline.max(arrival) > MOST_SECONDS
            || deadline.saturating_sub(arrival) / duration > MOST_STRETCHES
        {
            let limit = time::text(MOST_SECONDS);
            return Err(node.fault(format!(
                "a booking needs a duration, an end within {limit}, and a window of at most {MOST_STRETCHES} durations"
            )));
        }
        let count = containers.optional("count", Node::whole::<u16>)?.map_or(1, u32::from);
        Ok(Self {
            name: name.string()?,
            user: node.optional("user", Node::string)?.unwrap_or_else(|| "user".to_owned()),
            queue: needed("queue")?.string()?,
            gang: node.optional("gang", Node::whole::<u16>)?.map_or(count, u32::from),
            size: Size::read(containers)?,
            at,
            arrival,
            deadline,
            duration,
            count,
        })
    }
}
