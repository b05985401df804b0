//! The two versions of cgroups, and the files that each has.

use super::quota::Quota;

/// A name and its content.
pub type File = (&'static str, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    One = 1,
    Two = 2,
}

#[derive(Debug, thiserror::Error)]
#[error("the version of cgroups is 1 or 2")]
pub struct UnknownVersion;

impl std::str::FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        match text.trim_start_matches(['v', 'V']) {
            "1" => Ok(Self::One),
            "2" => Ok(Self::Two),
            _ => Err(UnknownVersion),
        }
    }
}

impl Version {
    /// The file with the CPU weight, and what one vcore adds to it.
    pub(super) fn weight(self) -> (&'static str, i64) {
        if self == Self::One { ("cpu.shares", 1024) } else { ("cpu.weight", 100) }
    }

    /// The least and the most weight that the kernel keeps.
    pub(super) fn weights(self) -> (i64, i64) {
        if self == Self::One { (2, 1 << 18) } else { (1, 10_000) }
    }

    /// The files with the hard limit and the soft one.
    pub(super) fn memory_files(self) -> [&'static str; 2] {
        if self == Self::One {
            ["memory.limit_in_bytes", "memory.soft_limit_in_bytes"]
        } else {
            ["memory.max", "memory.low"]
        }
    }

    pub(super) fn quota_files(self, quota: Quota) -> Vec<File> {
        let time = |none: &str| quota.time.map_or(none.to_owned(), |time| time.to_string());
        match self {
            Self::One => vec![("cpu.cfs_period_us", quota.period.to_string()), ("cpu.cfs_quota_us", time("-1"))],
            Self::Two => vec![("cpu.max", format!("{} {}", time("max"), quota.period))],
        }
    }
}
