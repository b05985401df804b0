//! What a ResourceManager still knows of an application that has ended.

use serde_json::Value;

use super::reply::{self, Fields};
use crate::cluster::Framework;
use crate::cluster::traces::{RecordedApp, Spent, instant};
use crate::error::ReplyError;

/// A list of applications, sorted by whether they have ended.
#[derive(Default)]
pub struct Finished {
    pub apps: Vec<RecordedApp>,
    /// Without totals, since theirs still grow.
    pub unfinished: Vec<RecordedApp>,
    /// How many lack a user, a queue or their times. A secured cluster hides those from whoever may not see them.
    pub hidden: usize,
}

impl Finished {
    pub fn read(bytes: &[u8]) -> Result<Self, ReplyError> {
        let reply = reply::parse(bytes)?;
        let mut list = Self::default();
        for listed in reply.all("apps.app").iter().chain(reply.all("app")) {
            match Self::app(listed) {
                Some(app) if app.totals.is_some() => list.apps.push(app),
                Some(app) if app.ended.is_none() => list.unfinished.push(app),
                _ => list.hidden += 1,
            }
        }
        Ok(list)
    }

    /// One entry of the list. It has totals only if it has ended.
    ///
    /// Hadoop: `AppInfo`.
    pub fn app(app: &Value) -> Option<RecordedApp> {
        let time = |key| app.whole(key).and_then(instant);
        let amount = |key| app.whole(key).map(|amount| amount.max(0) as u64);
        let or_none = |key| amount(key).unwrap_or(0);
        let ended = time("finishedTime");
        let totals = ended.and(amount("memorySeconds")).map(|memory_seconds| Spent {
            memory_seconds: memory_seconds as f64,
            vcore_seconds: or_none("vcoreSeconds") as f64,
            containers: None,
            preempted_containers: or_none("numAMContainerPreempted") + or_none("numNonAMContainerPreempted"),
            preempted_memory_seconds: or_none("preemptedMemorySeconds") as f64,
        });
        Some(RecordedApp {
            id: app.text("id")?,
            user: app.text("user").filter(|user| !user.is_empty())?,
            queue: app.text("queue")?,
            label: app.text("appNodeLabelExpression").unwrap_or_default().trim().into(),
            priority: i32::try_from(or_none("priority")).unwrap_or(i32::MAX),
            framework: app.text("applicationType").and_then(|name| Framework::named(&name)),
            submitted: time("startedTime")?,
            launched: time("launchTime"),
            ended,
            totals: totals.map(Spent::credible),
            ..RecordedApp::default()
        })
    }
}
