//! Finding configurations when the operator names a directory, or nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::scenario_file::has_scenario_ending;
use super::{BASELINE_FILE, PROJECT_FILE, Projects, SCHEDULER_FILE, SITE_FILE, TYPES_FILE, files};
use crate::settings::Unreadable;

/// The wanted files below a directory that Git does not ignore, in order of path.
fn search(directory: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Unreadable> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let mut found = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(|error| Unreadable(format!("cannot search {}: {error}", directory.display())))?;
        if is_wanted(entry.path()) && !entry.path().is_dir() {
            found.push(files::tidy(entry.path()));
        }
    }
    Ok(found)
}

pub fn below(directory: &Path) -> Result<Vec<PathBuf>, Unreadable> {
    let mut found = search(directory, |path| path.ends_with(SCHEDULER_FILE))?;
    // The file of a conf directory named outright counts even where it is ignored, as a rendered one often is.
    let own = files::join(directory, SCHEDULER_FILE);
    if found.is_empty() && own.is_file() {
        found.push(own);
    }
    Ok(found)
}

/// As `below`, where finding none is an error.
pub fn some_below(directory: &Path) -> Result<Vec<PathBuf>, Unreadable> {
    let found = Some(below(directory)?).filter(|found| !found.is_empty());
    found.ok_or_else(|| Unreadable(format!("there is no {SCHEDULER_FILE} in or below {}", directory.display())))
}

/// The current directory if it `has` a configuration, and else `$HADOOP_CONF_DIR`.
pub fn default_path(conf_dir: Option<&Path>, has: impl Fn(&Path) -> bool) -> Result<PathBuf, Unreadable> {
    let here = Path::new(".");
    Some(here).filter(|here| has(here)).or(conf_dir).map(Path::to_owned).ok_or_else(|| {
        Unreadable(format!(
            "there is no {SCHEDULER_FILE} here and HADOOP_CONF_DIR is not set; name a file or a directory"
        ))
    })
}

/// The inputs that `paths` stand for, each once. A commit hook names the files that changed, whichever they are.
pub fn to_check(
    paths: &[PathBuf],
    force_exclude: bool,
    conf_dir: Option<&Path>,
    projects: &mut Projects,
) -> Result<Vec<PathBuf>, Unreadable> {
    let has_any = |directory: &Path| below(directory).map_or(true, |found| !found.is_empty());
    let paths = if paths.is_empty() { &[default_path(conf_dir, has_any)?] } else { paths };
    let mut inputs = Vec::new();
    for path in paths {
        let is_one_of = |names: [&str; 2]| path.is_file() && names.iter().any(|name| path.ends_with(name));
        let (found, is_search) = if path.is_dir() {
            (some_below(path)?, true)
        } else if is_one_of([PROJECT_FILE, BASELINE_FILE]) {
            (below(&Path::new(".").join(files::directory(path)))?, true)
        } else if is_one_of([SITE_FILE, TYPES_FILE]) {
            (readers_of(path, projects)?, true)
        } else {
            (vec![path.clone()], false)
        };
        for input in found {
            if !((is_search || force_exclude) && projects.of(&input)?.is_excluded) {
                inputs.push(input);
            }
        }
    }
    let mut seen = BTreeSet::new();
    inputs.retain(|input| seen.insert(files::absolute(input)));
    Ok(inputs)
}

/// The configuration beside a site file, and those that `capsched.toml` gives a site in its directory.
fn readers_of(site_file: &Path, projects: &mut Projects) -> Result<Vec<PathBuf>, Unreadable> {
    let mut readers: Vec<PathBuf> =
        Some(site_file.with_file_name(SCHEDULER_FILE)).filter(|it| it.exists()).into_iter().collect();
    if let Some(top) = projects.of(site_file)?.file.parent() {
        let home = |file: &Path| files::absolute(file).with_file_name("");
        for input in below(&Path::new(".").join(top))? {
            if projects.of(&input)?.section.site.is_some_and(|site| home(&site) == home(site_file)) {
                readers.push(input);
            }
        }
    }
    Ok(readers)
}

/// The scenarios that `paths` stand for. In a directory, those are the JSON and YAML files with keys like `expect` and
/// `submit`. They are told loosely by their text, so that one with a slip in it is reported and not passed over.
pub fn to_test(paths: &[PathBuf], projects: &mut Projects) -> Result<Vec<PathBuf>, Unreadable> {
    let is_test = |path: &Path| {
        let has_keys = |text: String| {
            let text = text.to_lowercase();
            let mut words = text.split(|c: char| !c.is_alphanumeric() && !"\"':".contains(c));
            let is_key = |word: &str, start: &str| {
                word.contains([':', '"']) && word.split(['"', '\'', ':']).any(|it| it.starts_with(start))
            };
            words.clone().any(|word| is_key(word, "expect")) && words.any(|word| is_key(word, "submit"))
        };
        has_scenario_ending(path) && files::read_text(path).is_ok_and(has_keys)
    };
    let (mut scenarios, here) = (Vec::new(), [PathBuf::from(".")]);
    for path in if paths.is_empty() { &here } else { paths } {
        let found = if path.is_dir() { search(path, is_test)? } else { vec![path.clone()] };
        if found.is_empty() {
            return Err(Unreadable(format!("there is no scenario with \"expect\" in or below {}", path.display())));
        }
        for scenario in found {
            if !(scenarios.contains(&scenario) || path.is_dir() && projects.of(&scenario)?.is_excluded) {
                scenarios.push(scenario);
            }
        }
    }
    Ok(scenarios)
}
