//! Where an application was bound, and whether its rejection turns on groups or mappings that are not known.

use super::{Case, Reasons};
use crate::diagnostic::Reason;
use crate::engine::{Rejection, Stage};
use crate::queues::placement::{Applicant, Mapping};
use crate::queues::{Queue, Right};

impl<'a> Case<'a> {
    /// The name that the mappings give the submission, and the one that does so.
    pub(super) fn mapped(self) -> Option<(String, &'a Mapping)> {
        let submission = self.engine.app(self.app).submission;
        let who = Applicant {
            user: self.user(),
            groups: self.engine.groups(self.user()),
            application: self.name(),
            queue: &submission.queue,
        };
        let (placed, mapping) = self.engine.config().mapped(who).ok()?.filter(|_| submission.found.is_none())?;
        Some((if self.engine.config().profile.has_full_paths() { placed.path() } else { placed.leaf }, mapping))
    }

    /// The queue that it is in, or that it was bound for.
    pub(super) fn target(self) -> Option<&'a Queue> {
        let named =
            || self.mapped().map_or_else(|| self.engine.app(self.app).submission.queue.to_string(), |(name, _)| name);
        self.leaf().or_else(|| self.engine.config().find_as_hadoop(&named()).one())
    }

    pub(super) fn has_group_mappings(self) -> bool {
        let config = self.engine.config();
        let named = &*self.engine.app(self.app).submission.queue;
        let may_apply = named == "default"
            || config.placement.overrides.value
            || self.engine.app(self.app).stage == Stage::Rejected && !config.profile.has_mapping_rules();
        let is_settled = |mapping: &&Mapping| {
            self.mapped().is_some_and(|(_, own)| std::ptr::eq(own, *mapping) && !own.turns_on_groups())
        };
        may_apply && config.placement.mappings.iter().take_while(|it| !is_settled(it)).any(Mapping::turns_on_groups)
    }

    pub(super) fn groups_with_access(self, queue: &Queue) -> Vec<&'a String> {
        let Some(queue) = self.engine.config().at_path(&queue.path) else { return Vec::new() };
        let acls = self
            .engine
            .config()
            .acl_holders(queue)
            .flat_map(|holder| [Right::Submit, Right::Administer].map(|right| holder.acl(right)));
        acls.flat_map(|acl| &acl.value.groups).collect()
    }

    /// The reason that stands for a rejection which something unknown could undo, and the sentence.
    pub(super) fn doubt(self, rejection: &Rejection) -> Option<(Reason, String)> {
        let name = self.name();
        let user = self.user();
        let is_astray = matches!(
            rejection,
            Rejection::UnknownQueue { .. } | Rejection::AmbiguousQueue { .. } | Rejection::NotALeaf(_)
        );
        if self.may_be_mapped() && (is_astray || &*self.engine.app(self.app).submission.queue == "default") {
            let why = Reasons(self.engine).rejection(rejection);
            return Some((
                Reason::MappingsUnknown,
                format!(
                    "Whether {name} is accepted depends on the mappings, which the API does not show; give them with --config. If none takes it, {why}"
                ),
            ));
        }
        let text = format!(
            "Whether {name} is accepted depends on the groups of {user}; give them with --groups {}=GROUP,…",
            crate::diagnostic::words::shell_word(user)
        );
        self.turns_on_groups(rejection).then_some((Reason::GroupsUnknown, text))
    }

    pub(super) fn may_be_mapped(self) -> bool {
        !self.situation.knows_mappings
            && !self.situation.knows_groups
            && self.engine.app(self.app).submission.found.is_none()
    }

    fn turns_on_groups(self, rejection: &Rejection) -> bool {
        let by_acl = match rejection {
            Rejection::AclDenied { queue, .. } => {
                self.listed(queue).is_some_and(|queue| !self.groups_with_access(queue).is_empty())
            }
            Rejection::PriorityDenied { .. } => true,
            _ => false,
        };
        !self.knows_groups()
            && self.engine.app(self.app).submission.found.is_none()
            && (by_acl || self.has_group_mappings())
    }

    /// The queue with this path, or the nearest one above it that exists.
    pub(super) fn listed(self, path: &str) -> Option<&'a Queue> {
        self.engine.config().at_or_above(path)
    }
}
