//! Settings and clusters for the tests in this folder.

use super::{Config, Totals, load};
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, Profile, Resources};
use crate::settings::{Builder, File, Files, Settings};

struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _: &str) -> Result<Option<File>, Unreadable> {
        Ok(None)
    }
}

/// Each line is `key=value`, with the key as it stands after the scheduler's prefix.
fn settings(lines: &[&str]) -> Settings {
    let mut xml = String::from("<configuration>");
    for line in lines {
        let (key, value) = line.split_once('=').unwrap();
        xml += &format!("<property><name>{PREFIX}{key}</name><value>{value}</value></property>");
    }
    xml += "</configuration>";
    Builder::default().finish(&File::new("capacity-scheduler.xml", xml.into_bytes()), &NoFiles).unwrap()
}

/// The configuration, or `None` if Hadoop refuses it.
pub fn config(profile: impl Into<Profile>, lines: &[&str]) -> Option<Config> {
    load(&settings(lines), profile.into()).unwrap().accepted().cloned()
}

/// A cluster with only the default partition.
pub fn totals(memory: i64, vcores: i64) -> Totals {
    Totals::from([(Default::default(), Resources::from_iter([memory, vcores]))])
}
