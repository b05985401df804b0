//! Which NodeManagers a ResourceManager takes, as `ResourceTrackerService.registerNodeManager` decides.

use super::NodeGroup;
use crate::hadoop::{Key, MEMORY, Profile, VCORES, java, keys};
use crate::settings::{Settings, View};

/// The least memory and vcores of a node. They are the site's, whatever the scheduler's file says.
pub struct Registration {
    memory: i64,
    vcores: i64,
}

impl Registration {
    pub fn read(settings: &Settings, profile: Profile) -> Self {
        let least = |key: &Key| {
            let own = settings.value(profile, View::Site, key.name).map(|value| value.text.into_owned());
            own.as_deref().or(key.default).and_then(java::integer).unwrap_or(0)
        };
        Self { memory: least(&keys::MINIMUM_MB), vcores: least(&keys::MINIMUM_VCORES) }
    }

    /// Why a node with this much of `resource` is refused, if it is.
    pub fn refusal(&self, resource: usize, amount: i64) -> Option<String> {
        let (least, unit) = if resource == MEMORY { (self.memory, "MB") } else { (self.vcores, "vcores") };
        (amount < least).then(|| {
            format!("the ResourceManager shuts down each node of {amount} {unit}, since the smallest container has {least} {unit}")
        })
    }

    pub fn refusal_of(&self, group: &NodeGroup) -> Option<String> {
        self.refusal(MEMORY, group.size.memory)
            .or_else(|| self.refusal(VCORES, group.size.vcores))
            .filter(|_| group.count > 0)
    }
}
