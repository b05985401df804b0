//! What the site says about a ResourceManager's end: whether a standby takes over, and whether applications come back.

use super::Sourced;
use super::reader::{At, SettingsReader};
use crate::hadoop::{Key, Profile, keys};
use crate::settings::Settings;

/// Where a ResourceManager finds the scheduler's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    File,
    /// `zk` or `fs`, which both of a pair read.
    Shared,
    /// `leveldb` or `memory`, of which each ResourceManager has its own.
    Local,
}

/// A switch that is not known to be off counts as on, since that is the case in which a change can do harm.
#[derive(Clone, Copy, Debug)]
pub struct Availability {
    pub has_standby: bool,
    pub recovers: bool,
    /// The key that makes recovery end the ResourceManager where it would kill an application.
    pub fails_fast: Option<&'static Key>,
    pub store: Store,
}

impl Availability {
    pub fn read(settings: &Settings, profile: impl Into<Profile>) -> Self {
        let reader = &mut SettingsReader::new(settings, profile.into());
        let may_be_on = |switch: Sourced<bool>| switch.value || switch.origin.is_default() && !settings.has_whole_site;
        let fail_fast = Self::fail_fast_key(reader);
        Self {
            has_standby: may_be_on(reader.boolean(&keys::HA, At::Global)),
            recovers: may_be_on(reader.boolean(&keys::RECOVERY, At::Global)),
            fails_fast: reader.boolean(fail_fast, At::Global).value.then_some(fail_fast),
            store: match &*reader.text(&keys::STORE, At::Global).value {
                "file" => Store::File,
                "leveldb" | "memory" => Store::Local,
                _ => Store::Shared,
            },
        }
    }

    fn fail_fast_key(reader: &mut SettingsReader) -> &'static Key {
        if reader.has(&keys::APPLICATION_FAIL_FAST) {
            &keys::APPLICATION_FAIL_FAST
        } else if reader.boolean(&keys::MANAGER_FAIL_FAST, At::Global).is_own() {
            &keys::MANAGER_FAIL_FAST
        } else {
            &keys::FAIL_FAST
        }
    }
}
