//! The baseline files of a run, each read once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::{Over, files, paths};
use crate::diagnostic::{Severity, words};
use crate::error::Unreadable;
use crate::lint::Verdict;
use crate::lint::baseline::Baseline;

pub const BASELINE_FILE: &str = "capsched-baseline.json";

#[derive(Default)]
pub struct Baselines(BTreeMap<PathBuf, Stored>);

#[derive(Default)]
struct Stored {
    baseline: Baseline,
    /// `None` for a file that is still to be written.
    bytes: Option<Vec<u8>>,
    /// How many findings this run has recorded for each file.
    recorded: BTreeMap<String, usize>,
}

impl Stored {
    fn read(path: &Path) -> Result<Self, Unreadable> {
        let file = files::read(path)?;
        let baseline = Baseline::parse(&file.text()).map_err(|why| Unreadable::in_file(&file.name, why))?;
        Ok(Self { baseline, bytes: Some(file.bytes), recorded: BTreeMap::new() })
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

    /// Replaces what the baseline at `path` knows of `input` with its findings of at least this severity.
    pub fn record<'v>(
        &mut self,
        path: &Path,
        input: (&str, Option<&str>),
        verdicts: impl IntoIterator<Item = &'v Verdict>,
        least: Severity,
    ) -> Result<(), Unreadable> {
        let (baseline, file) = self.open(path, input, true)?;
        let findings = baseline.record(&file, verdicts, least);
        self.0.entry(path.to_owned()).or_default().recorded.insert(file, findings);
        Ok(())
    }

    /// Writes each one back, and says what it holds.
    pub fn write(self) -> Result<Vec<String>, Unreadable> {
        let write = |(path, Stored { mut baseline, bytes, recorded }): (PathBuf, Stored)| {
            let exists = |file: &str| paths::directory(&path).join(file).exists() || file.ends_with(super::STDIN);
            baseline
                .keep_files(|name| exists(name) || name.rsplit_once(OF_INSTANCE).is_some_and(|(file, _)| exists(file)));
            super::write(&path, baseline.text().as_bytes(), bytes.as_deref().map_or(Over::Nothing, Over::Edited))?;
            let kept = match baseline.other_files(|file| recorded.contains_key(file)) {
                0 => String::new(),
                files => format!(", and kept those of {}", words::count(files, "other file")),
            };
            let findings = words::count(recorded.values().sum::<usize>(), "finding");
            Ok(format!("wrote {} with {findings}{kept}", path.display()))
        };
        self.0.into_iter().map(write).collect()
    }
}
