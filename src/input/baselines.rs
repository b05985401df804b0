//! The baseline files of a run, each read once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::files;
use crate::lint::baseline::Baseline;
use crate::settings::Unreadable;

pub const BASELINE_FILE: &str = "capsched-baseline.json";

#[derive(Default)]
pub struct Baselines(BTreeMap<PathBuf, Baseline>);

impl Baselines {
    /// The baseline at `path`, and its name for `input`, which is the same from any working directory.
    pub fn open(&mut self, path: &Path, input: &str, may_be_new: bool) -> Result<(&mut Baseline, String), Unreadable> {
        let baseline = match self.0.entry(path.to_owned()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) if may_be_new && !path.exists() => place.insert(Baseline::default()),
            Entry::Vacant(place) => place.insert(
                Baseline::parse(&files::read_text(path)?)
                    .map_err(|why| Unreadable(format!("{}: {why}", path.display())))?,
            ),
        };
        Ok((baseline, files::with_slashes(&files::relative(Path::new(input), files::directory(path)))))
    }

    /// Writes each one back, and says how many findings it holds.
    pub fn write(self) -> Result<Vec<(PathBuf, usize)>, Unreadable> {
        let write = |(path, mut baseline): (PathBuf, Baseline)| {
            baseline.keep_files(|file| files::directory(&path).join(file).exists() || file.ends_with(super::STDIN));
            files::replace(&path, baseline.text().as_bytes())?;
            Ok((path, baseline.size()))
        };
        self.0.into_iter().map(write).collect()
    }
}
