//! A scenario with its place, and how one is told from a configuration.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::STDIN;
use super::files::{self, Checkout};
use crate::cluster::Scenario;
use crate::settings::{File, Unreadable};

pub struct ScenarioFile {
    pub(super) scenario: Scenario,
    pub(super) name: String,
    pub(super) text: String,
    path: PathBuf,
    pub(super) checkout: Checkout,
}

impl ScenarioFile {
    pub(super) fn parse(file: File, path: &Path, checkout: &Checkout) -> Result<Rc<Self>, Unreadable> {
        let text = encoding_rs::UTF_8.decode(&file.bytes).0.into_owned();
        let scenario = Scenario::parse(&text).map_err(|fault| Unreadable(fault.in_file(&file.name)))?;
        Ok(Rc::new(Self { scenario, name: file.name, text, path: path.to_owned(), checkout: checkout.clone() }))
    }

    /// The path of a file that it names.
    pub(super) fn beside(&self, name: &str) -> PathBuf {
        files::join(files::directory(&self.path), name)
    }

    pub(super) fn site(&self) -> Option<(PathBuf, Checkout)> {
        Some((self.beside(self.scenario.site.as_ref()?), self.checkout.clone()))
    }
}

/// A scenario without the configuration that it names.
pub fn read_scenario(path: &Path, stdin: &mut dyn Read) -> Result<Rc<ScenarioFile>, Unreadable> {
    let file = if path == Path::new("-") { files::read_all(STDIN, stdin)? } else { files::read(path)? };
    match is_scenario(path, &file) {
        true => ScenarioFile::parse(file, path, &Checkout::default()),
        false => Err(Unreadable(format!("{} is no scenario", file.name))),
    }
}

pub(super) fn has_scenario_ending(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["json", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// By its ending, or where it has none of the usual ones, by a first line that only JSON or a scenario has.
pub(super) fn is_scenario(path: &Path, file: &File) -> bool {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        _ if has_scenario_ending(path) => true,
        Some(extension) if extension == "xml" => false,
        _ => {
            let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
            let first = text
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty() && !["#", "//", "```"].iter().any(|remark| line.starts_with(remark)))
                .unwrap_or("");
            let is_json = first.strip_prefix('{').is_some_and(|rest| !rest.starts_with(['{', '%', '#']));
            is_json
                || first == "---"
                || first.split_once(':').is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_lowercase()))
        }
    }
}
