//! The hosts and containers that can exist. Anything else is a slip, and would overflow the arithmetic.

use super::{Container, Host};
use crate::error::CgroupError;

/// No host or container has more cores or vcores.
const MOST_CORES: u32 = 1_000_000;

impl Host {
    pub fn checked(self) -> Result<Self, CgroupError> {
        if let Some(cores) = self.cores.into_iter().chain(self.processors).find(|it| !(1..=MOST_CORES).contains(it)) {
            Err(CgroupError::HostCores { cores, most: MOST_CORES })
        } else if self.cores.zip(self.processors).is_some_and(|(cores, processors)| processors < cores) {
            Err(CgroupError::FewerProcessors)
        } else {
            Ok(self)
        }
    }
}

impl Container {
    pub fn checked(self) -> Result<Self, CgroupError> {
        if !(1..=MOST_CORES.into()).contains(&self.vcores) {
            Err(CgroupError::Vcores { vcores: self.vcores, most: MOST_CORES })
        } else if !(1..=i32::MAX.into()).contains(&self.memory) {
            Err(CgroupError::Memory { memory: self.memory, most: i32::MAX })
        } else {
            Ok(self)
        }
    }
}
