//! The baseline files of a run, each read once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::{Over, files, paths};
use crate::error::Unreadable;
use crate::lint::baseline::Baseline;

pub const BASELINE_FILE: &str = "capsched-baseline.json";

#[derive(Default)]
pub struct Baselines(BTreeMap<PathBuf, Stored>);

#[derive(Default)]
struct Stored {
    baseline: Baseline,
    /// `None` for a file that is still to be written.
    bytes: Option<Vec<u8>>,
}

impl Stored {
    fn read(path: &Path) -> Result<Self, Unreadable> {
        let file = files::read(path)?;
        let baseline = Baseline::parse(&file.text()).map_err(|why| Unreadable::in_file(&file.name, why))?;
        Ok(Self { baseline, bytes: Some(file.bytes) })
    }
}

/// Stands between a file and one of the clusters that are made from it.
const OF_INSTANCE: &str = "#";

impl Baselines {
    /// The baseline at `path`, and its name for `input`, which is the same from any working directory.
    pub fn open(
        &mut self,
        path: &Path,
        (input, instance): (&str, Option<&str>),
        may_be_new: bool,
    ) -> Result<(&mut Baseline, String), Unreadable> {
        let stored = match self.0.entry(path.to_owned()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) if may_be_new && !path.exists() => place.insert(Stored::default()),
            Entry::Vacant(place) => place.insert(Stored::read(path)?),
        };
        let file = paths::with_slashes(&paths::relative(Path::new(input), paths::directory(path)));
        Ok((&mut stored.baseline, file + &instance.map_or(String::new(), |name| [OF_INSTANCE, name].concat())))
    }

    /// Writes each one back, and says how many findings it holds.
    pub fn write(self) -> Result<Vec<(PathBuf, usize)>, Unreadable> {
        let write = |(path, Stored { mut baseline, bytes }): (PathBuf, Stored)| {
            let exists = |file: &str| paths::directory(&path).join(file).exists() || file.ends_with(super::STDIN);
            baseline
                .keep_files(|name| exists(name) || name.rsplit_once(OF_INSTANCE).is_some_and(|(file, _)| exists(file)));
            super::write(&path, baseline.text().as_bytes(), bytes.as_deref().map_or(Over::Nothing, Over::Edited))?;
            Ok((path, baseline.size()))
        };
        self.0.into_iter().map(write).collect()
    }
}
