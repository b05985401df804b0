//! A NodeManager's settings. Each is parsed only where the NodeManager would, so that a bad one stops only what it stops.

use super::Fault;
use crate::diagnostic::words::{self, quoted};
use crate::hadoop::{Key, Profile, java, keys};
use crate::settings::{Settings, View};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub settings: &'a Settings,
    pub profile: Profile,
}

impl Site<'_> {
    pub(super) fn text(self, key: &Key) -> String {
        let own = self.settings.value(self.profile, View::Site, key.name).filter(|_| self.profile.has_key(key));
        own.map_or(key.default.unwrap_or_default().to_owned(), |value| value.text.into_owned())
    }

    pub fn is_on(self, key: &Key) -> bool {
        java::boolean(&self.text(key)).unwrap_or(key.default == Some("true"))
    }

    fn stops(self, key: &'static Key, why: &str, help: &str) -> Fault {
        Fault::refused(
            format!("the NodeManager does not start: {} is {}, {why}", key.name, quoted(&self.text(key))),
            help,
            &[key],
        )
    }

    pub(super) fn integer(self, key: &'static Key) -> Result<i32, Fault> {
        java::integer(&self.text(key))
            .ok_or_else(|| self.stops(key, "which is not a whole number", "write digits alone"))
    }

    fn float(self, key: &'static Key) -> Result<f32, Fault> {
        java::float(&self.text(key)).ok_or_else(|| self.stops(key, "which is not a number", "write a plain number"))
    }

    pub(super) fn require(self, key: &'static Key, holds: bool, range: &str) -> Result<(), Fault> {
        if holds {
            Ok(())
        } else {
            Err(self.stops(key, &format!("which is not {range}"), &format!("write a number {range}")))
        }
    }

    pub fn cpu_percent(self) -> Result<i32, Fault> {
        let percent = self.integer(&keys::NODE_CPU_PERCENT)?;
        self.require(&keys::NODE_CPU_PERCENT, percent > 0, "from 1 to 100").map(|()| percent.min(100))
    }

    pub(super) fn multiplier(self) -> Result<f32, Fault> {
        let multiplier = self.float(&keys::NODE_MULTIPLIER)?;
        self.require(&keys::NODE_MULTIPLIER, multiplier > 0.0, "above 0").map(|()| multiplier)
    }

    pub fn soft_percent(self) -> Result<f32, Fault> {
        let percent = self.float(&keys::CGROUP_SOFT_PERCENT)?;
        let is_taken = percent.is_nan() || (0.0..=100.0).contains(&percent);
        self.require(&keys::CGROUP_SOFT_PERCENT, is_taken, "from 0 to 100").map(|()| percent)
    }

    pub fn swappiness(self) -> Result<i32, Fault> {
        let swappiness = self.integer(&keys::CGROUP_SWAPPINESS)?;
        self.require(&keys::CGROUP_SWAPPINESS, (0..=100).contains(&swappiness), "from 0 to 100").map(|()| swappiness)
    }

    /// In MB, where it is set.
    pub fn node_memory(self) -> Option<i64> {
        self.integer(&keys::NODE_MB).ok().filter(|&memory| memory > 0).map(i64::from)
    }

    /// The node's vcores follow from its hardware.
    pub fn detects_vcores(self) -> bool {
        self.is_on(&keys::NODE_DETECTION) && matches!(self.integer(&keys::NODE_VCORES), Ok(-1))
    }

    pub fn memory_beside_polling(self) -> Option<Fault> {
        let checks =
            Some(self.rival_checks()).filter(|checks| !checks.is_empty() && self.is_on(&keys::CGROUP_MEMORY))?;
        let message = format!(
            "the NodeManager does not start: Hadoop {} takes the memory cgroup or the memory checks, not both",
            self.profile
        );
        let help = format!("set {} to false", words::list(checks.iter().map(|key| key.name), "and"));
        Some(Fault::refused(message, help, &[&[&keys::CGROUP_MEMORY], &checks[..]].concat()))
    }

    /// The memory checks that are on, and that this release refuses beside the memory cgroup.
    pub(super) fn rival_checks(self) -> Vec<&'static Key> {
        let is_rival = |key: &&Key| self.profile.refuses_memory_cgroup_beside_polling() && self.is_on(key);
        [&keys::PHYSICAL_CHECK, &keys::VIRTUAL_CHECK].into_iter().filter(is_rival).collect()
    }
}
