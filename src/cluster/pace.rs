//! When a real application asks for its containers, and how long it keeps them.

use crate::document::{Fault, Node, Value};

use super::format;

/// The seconds that an AM spends without containers of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overhead {
    /// From its launch until it registers.
    pub startup: u32,
    /// From the end of its last container until it unregisters.
    pub shutdown: u32,
}

/// When an AM makes a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cue {
    /// So many of the application's containers must have completed.
    pub after: u64,
    /// Seconds from then, or from the AM's registration.
    pub delay: u32,
}

/// A stretch of work for containers that are kept from one task to the next, as Spark's executors are. The more of them
/// the application has, the sooner it is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// How many containers it can keep busy. With none, it is a pause.
    pub count: u32,
    /// How long one container would take over it, or how long the pause is.
    pub seconds: u32,
}

fn seconds(node: &Node, key: &str) -> Result<u32, Fault> {
    Ok(node.optional(key, Node::seconds)?.unwrap_or(0))
}

impl Overhead {
    pub(super) fn read(am: &Node) -> Result<Self, Fault> {
        Ok(Self { startup: seconds(am, "startup")?, shutdown: seconds(am, "shutdown")? })
    }
}

impl Cue {
    pub(super) fn read(request: &Node) -> Result<Self, Fault> {
        Ok(Self { after: request.optional("after", Node::whole)?.unwrap_or(0), delay: seconds(request, "delay")? })
    }
}

impl Stretch {
    /// A request's `work`. A bare time is one stretch for `count` containers.
    pub(super) fn read_all(request: &Node, count: u32) -> Result<Vec<Self>, Fault> {
        if let Some(duration) = request.get("duration").filter(|_| request.get("work").is_some()) {
            return Err(duration.fault("containers have a duration each, or work together, and not both"));
        }
        request.list("work", |node| {
            if matches!(node.value, Value::Text(_)) {
                return Ok(Self { count, seconds: node.seconds()? });
            }
            let time = node.exactly(&format::STRETCH)?.get("time");
            Ok(Self {
                count: node.optional("count", Node::whole)?.unwrap_or(count),
                seconds: time.ok_or_else(|| node.fault("a stretch of work needs \"time\""))?.seconds()?,
            })
        })
    }
}
