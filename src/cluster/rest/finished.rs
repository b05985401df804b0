//! What a ResourceManager still knows of an application that has ended.

use super::reply::{self, Fields};
use crate::error::ReplyError;
use crate::hadoop::OwnedPartition;

pub struct Finished {
    pub id: String,
    pub user: String,
    pub queue: String,
    pub label: OwnedPartition,
    pub priority: i64,
    /// In milliseconds since 1970.
    pub submitted: i64,
    pub seconds: f64,
    pub memory_seconds: f64,
    pub vcore_seconds: f64,
}

impl Finished {
    /// With the number of the other applications: those that go on, and those that never had a container.
    pub fn all(bytes: &[u8]) -> Result<(Vec<Self>, usize), ReplyError> {
        let reply = reply::parse(bytes)?;
        let apps: Vec<_> = reply.all("apps.app").iter().chain(reply.all("app")).collect();
        let read = |app: &&serde_json::Value| {
            let submitted = app.whole("startedTime")?;
            let ended = app.whole("finishedTime").filter(|&time| time > 0)?;
            let launched = app.whole("launchTime").filter(|&time| time > 0).unwrap_or(submitted);
            Some(Self {
                id: app.text("id")?,
                user: app.text("user")?,
                queue: app.text("queue")?,
                label: app.text("appNodeLabelExpression").unwrap_or_default().into(),
                priority: app.whole("priority").unwrap_or(0),
                submitted,
                seconds: (ended.saturating_sub(launched) as f64 / 1000.0).max(1.0),
                memory_seconds: app.number("memorySeconds").filter(|&amount| amount > 0.0)?,
                vcore_seconds: app.number("vcoreSeconds").unwrap_or(0.0),
            })
        };
        let all: Vec<Self> = apps.iter().filter_map(read).collect();
        let others = apps.len() - all.len();
        Ok((all, others))
    }
}
