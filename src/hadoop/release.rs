//! The lines of Apache releases that are held to a real Hadoop, and how an operator names one.

use std::fmt;
use std::str::FromStr;

use super::version::Version;

/// A line of Apache Hadoop releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Release {
    /// Hadoop 2.10, as 2.10.2 behaves.
    V2_10,
    /// Hadoop 3.2, as 3.2.4 behaves.
    V3_2,
    /// Hadoop 3.3, as 3.3.6 behaves.
    V3_3,
    /// Hadoop 3.4, as 3.4.2 behaves.
    #[default]
    V3_4,
    /// Hadoop 3.5, as 3.5.0 behaves.
    V3_5,
}

use Release::{V2_10, V3_2, V3_3, V3_4, V3_5};

impl Release {
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [V2_10, V3_2, V3_3, V3_4, V3_5];

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            V2_10 => "2.10",
            V3_2 => "3.2",
            V3_3 => "3.3",
            V3_4 => "3.4",
            V3_5 => "3.5",
        }
    }

    /// The patch release on which this line's cases are recorded.
    pub(super) const fn version(self) -> Version {
        match self {
            V2_10 => Version::new(2, 10, 2),
            V3_2 => Version::new(3, 2, 4),
            V3_3 => Version::new(3, 3, 6),
            V3_4 => Version::new(3, 4, 2),
            V3_5 => Version::new(3, 5, 0),
        }
    }

    pub(super) const fn nearest(version: Version) -> Self {
        match (version.major, version.minor) {
            (..=2, _) => V2_10,
            (3, 0..=2) => V3_2,
            (3, 3) => V3_3,
            (3, 4) => V3_4,
            _ => V3_5,
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A version that is neither Hadoop 2 nor Hadoop 3.
#[derive(Debug, thiserror::Error)]
#[error("expected a Hadoop 2 or 3 release: 2.10, 3.2, 3.3, 3.4 or 3.5")]
#[non_exhaustive]
pub struct UnknownRelease;

/// Reads `3.3` or `3.3.6`. Another release of Hadoop 2 or 3 gives the nearest one that is modelled.
impl FromStr for Release {
    type Err = UnknownRelease;

    fn from_str(version: &str) -> Result<Self, UnknownRelease> {
        let mut numbers = version.trim().split('.').map(|part| part.parse::<u32>().ok());
        match (numbers.next().flatten(), numbers.next().flatten()) {
            (Some(major @ (2 | 3)), Some(minor)) => Ok(Self::nearest(Version::new(major, minor, 0))),
            _ => Err(UnknownRelease),
        }
    }
}

/// A release as the operator named it, which may be one that is modelled as its neighbour.
#[derive(Clone, Debug)]
pub struct NamedRelease {
    pub name: String,
    pub release: Release,
}

impl FromStr for NamedRelease {
    type Err = UnknownRelease;

    fn from_str(name: &str) -> Result<Self, UnknownRelease> {
        Ok(Self { name: name.trim().to_owned(), release: name.parse()? })
    }
}
