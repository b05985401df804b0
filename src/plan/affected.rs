//! An application that a change bears on.

use crate::engine::{AppId, EngineView};

#[derive(Clone, Debug)]
pub struct AffectedApp {
    pub app: String,
    pub user: String,
    pub queue: String,
    pub state: &'static str,
}

/// An application that a wait is for, and where it could be moved.
#[derive(Clone, Debug)]
pub struct Move {
    pub affected: AffectedApp,
    /// `None` for an application that was found on a cluster, of which nobody knows that.
    pub never_ends: Option<bool>,
    /// As this release wants it named. `None` when no queue has access and room.
    pub target: Option<String>,
}

pub(super) fn affected(engine: EngineView, app: AppId) -> AffectedApp {
    let queue = engine.queue(engine.app(app).queue).path.to_owned();
    let app = engine.app(app);
    AffectedApp {
        app: app.submission.name.clone(),
        user: app.submission.user.to_string(),
        queue,
        state: app.stage.name(),
    }
}
