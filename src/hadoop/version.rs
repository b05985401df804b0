//! Version numbers down to the patch, and ranges of them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }

    const fn is_before(self, other: Self) -> bool {
        if self.major != other.major {
            self.major < other.major
        } else if self.minor != other.minor {
            self.minor < other.minor
        } else {
            self.patch < other.patch
        }
    }
}

/// The versions from the one in which a fact arrived, up to the first one without it.
#[derive(Clone, Copy)]
pub(super) struct Versions {
    arrived: Version,
    left: Option<Version>,
}

pub(super) const fn since(major: u32, minor: u32, patch: u32) -> Versions {
    Versions { arrived: Version::new(major, minor, patch), left: None }
}

pub(super) const fn until(major: u32, minor: u32, patch: u32) -> Versions {
    since(0, 0, 0).until(major, minor, patch)
}

impl Versions {
    pub const fn until(self, major: u32, minor: u32, patch: u32) -> Self {
        Self { left: Some(Version::new(major, minor, patch)), ..self }
    }

    pub const fn contains(self, version: Version) -> bool {
        let has_left = matches!(self.left, Some(left) if !version.is_before(left));
        !version.is_before(self.arrived) && !has_left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_its_first_version_and_not_its_last() {
        let range = since(2, 9, 1).until(3, 3, 5);
        let rows = [((2, 9, 0), false), ((2, 9, 1), true), ((2, 10, 0), true), ((3, 3, 4), true), ((3, 3, 5), false)];
        for ((major, minor, patch), expected) in rows {
            assert_eq!(range.contains(Version::new(major, minor, patch)), expected, "{major}.{minor}.{patch}");
        }
    }
}
