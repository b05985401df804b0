//! `capsched.toml`: what a repository says once, for everyone who runs capsched in it.
//!
//! [`Projects`] finds the [`ProjectFile`] that an input is under. Its sections add up to the input's [`Project`].

mod file;
mod pattern;
mod section;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use file::ProjectFile;
pub use section::Section;
use toml::Spanned;

use super::checkout::Checkout;
use super::test_files::is_scenario;
use super::{Revision, SCHEDULER_FILE, paths, reads};
use crate::algorithms::sort;
use crate::cluster::NodesFlag;
use crate::error::{PathError, Unreadable};
use crate::hadoop::NamedRelease;
use crate::lint::Selection;

pub const PROJECT_FILE: &str = "capsched.toml";

/// A `[set]` table, with the text that its values point into.
type Set = (Arc<str>, BTreeMap<String, Spanned<String>>);

/// What the nearest `capsched.toml` says of one input. It is empty when there is none.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub file: PathBuf,
    pub section: Section,
    pub is_excluded: bool,
    pub(super) releases: Vec<NamedRelease>,
    pub(super) nodes: Vec<NodesFlag>,
    pub(super) sets: Vec<Set>,
    /// The files that take turns on this cluster, the input among them.
    pub variants: Vec<PathBuf>,
    /// The site beside that cluster's path, for a variant that has none beside it.
    pub(super) site_of_variants: Option<PathBuf>,
    /// Where several clusters are made from this one file: all of them, and the one that was asked for.
    pub instances: Vec<String>,
    pub instance: Option<String>,
    /// The input is read in a revision that gave it another release or other nodes, or said less of it.
    pub was_otherwise: bool,
}

impl Project {
    pub fn exists(&self) -> bool {
        !self.file.as_os_str().is_empty()
    }

    pub fn selection(&self) -> Selection {
        Selection { levels: self.section.rules.clone(), ignores: self.section.ignore.clone(), ..Selection::default() }
    }

    /// The project for reading a revision, whose own `capsched.toml` gave `then`. The files and values that it named
    /// count. Where it named none, today's count: adding a first `site` or `vars` describes a cluster, and does not
    /// change it.
    fn in_revision(mut self, then: Self) -> Self {
        let releases = |it: &Self| Vec::from_iter(it.releases.iter().map(|named| named.release));
        let is_same_cluster = releases(&self) == releases(&then) && self.nodes == then.nodes;
        let own = &mut self.section;
        let earlier = then.section;
        let named = |it: &Section| {
            [it.site.is_some(), it.base.is_some(), it.pick.is_some(), it.groups_file.is_some(), !it.vars.is_empty()]
        };
        self.was_otherwise = !is_same_cluster || named(own) != named(&earlier) || own.set.keys().ne(earlier.set.keys());
        own.site = earlier.site.or(own.site.take());
        own.base = earlier.base.or(own.base.take());
        own.pick = earlier.pick.or(own.pick.take());
        own.groups_file = earlier.groups_file.or(own.groups_file.take());
        if !earlier.vars.is_empty() {
            own.vars = earlier.vars;
        }
        for (_, set) in &mut self.sets {
            set.retain(|key, _| !earlier.set.contains_key(key));
        }
        self.sets.extend(then.sets);
        self
    }
}

/// By directory, and by commit unless it is the working tree's.
type Known = HashMap<(PathBuf, String), Result<Arc<ProjectFile>, Unreadable>>;

/// The `capsched.toml` files of a run, each read once.
#[derive(Clone, Default)]
pub struct Projects {
    files: Arc<Mutex<Known>>,
    directories: Arc<Mutex<HashMap<PathBuf, Marks>>>,
}

/// What a directory holds that ends the search for a `capsched.toml`.
#[derive(Clone, Copy)]
struct Marks {
    has_project: bool,
    is_repository: bool,
    is_submodule: bool,
}

impl Projects {
    fn read(&self, directory: &Path, checkout: &Checkout) -> Result<Arc<ProjectFile>, Unreadable> {
        let read = || {
            let path = paths::relative(&directory.join(PROJECT_FILE), Path::new(""));
            let file = checkout.read(&path)?;
            ProjectFile::parse(path, &file.text()).map(Arc::new)
        };
        let commit = checkout.0.as_ref().map_or(String::new(), |revision| revision.commit.clone());
        let mut known = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((directory.to_owned(), commit)).or_insert_with(read).clone()
    }

    /// Cached, since hundreds of clusters share the directories above them.
    fn marks(&self, directory: &Path) -> Marks {
        let mut known = self.directories.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(directory.to_owned()).or_insert_with(|| {
            let git = directory.join(".git").metadata().ok().map(|git| git.is_dir());
            let has_project = directory.join(PROJECT_FILE).exists();
            Marks { has_project, is_repository: git == Some(true), is_submodule: git == Some(false) }
        })
    }

    /// Looks beside `input` and above it, as far as the top of its Git repository.
    pub fn file_over(&self, input: &Path) -> Result<Option<Arc<ProjectFile>>, Unreadable> {
        for name in [paths::absolute(input), paths::lexical(input)] {
            let mut is_in_submodule = false;
            for directory in name.ancestors().skip(1) {
                reads::note(&directory.join(PROJECT_FILE));
                let marks = self.marks(directory);
                if marks.has_project {
                    match self.read(directory, &Checkout::default()) {
                        Ok(file) if is_in_submodule && !file.has_section_for(input) => break,
                        Err(_) if is_in_submodule => break,
                        file => return file.map(Some),
                    }
                }
                // The repository around a submodule has a say only where a section of its own is for the input.
                is_in_submodule |= marks.is_submodule;
                if marks.is_repository {
                    break;
                }
            }
        }
        Ok(None)
    }

    pub fn of(&self, input: &Path) -> Result<Project, Unreadable> {
        self.of_cluster(input, None, None, &Checkout::default())
    }

    /// For a scheduler's file, the `scenario` that runs on it if there is one, and one of the file's instances.
    pub(super) fn of_cluster(
        &self,
        input: &Path,
        scenario: Option<&Path>,
        instance: Option<&str>,
        checkout: &Checkout,
    ) -> Result<Project, Unreadable> {
        let file = match (self.file_over(input)?, scenario) {
            (None, Some(scenario)) => self.file_over(scenario)?,
            (file, _) => file,
        };
        let Some(file) = file else { return Ok(Project::default()) };
        let now = file.project(input, scenario, instance)?;
        if checkout.0.is_none() {
            return Ok(now);
        }
        // The file may have made several clusters then, of which this is the one that is left.
        let instance = now.instance.clone().or_else(|| file.sole_instance(input));
        let then =
            self.read(&file.directory, checkout).and_then(|then| then.project(input, scenario, instance.as_deref()));
        // An instance that is new has no earlier settings, and those of the others are not its own.
        let is_own = |then: &Project| now.instance.is_none() || then.instance == now.instance;
        let then = then.ok().filter(is_own).unwrap_or_default();
        Ok(now.in_revision(then))
    }

    /// Whether a revision had a cluster in this file, which the working tree may lack.
    pub(super) fn was_cluster(&self, file: &Path, revision: &Revision) -> bool {
        let checkout = Checkout(Some(revision.clone()));
        let name = paths::absolute(file);
        let mut directories = name.ancestors().skip(1).take_while(|directory| directory.starts_with(&revision.top));
        let mut nearest = || directories.find_map(|directory| self.read(directory, &checkout).ok());
        file.ends_with(SCHEDULER_FILE) || nearest().is_some_and(|project| project.declares(file))
    }

    pub fn is_cluster(&self, file: &Path) -> Result<bool, Unreadable> {
        Ok(file.ends_with(SCHEDULER_FILE) || self.file_over(file)?.is_some_and(|project| project.declares(file)))
    }

    /// The file that a path stands for, which may be a directory's.
    pub(super) fn file_at(&self, path: &Path, checkout: &Checkout) -> Result<PathBuf, Unreadable> {
        let is_directory = checkout.0.as_ref().map_or(Ok(path.is_dir()), |revision| revision.is_dir(path))?;
        if is_directory { self.file_in(path) } else { Ok(path.to_owned()) }
    }

    /// The file that a directory stands for: its `capacity-scheduler.xml`, or else the one cluster declared in it.
    pub fn file_in(&self, directory: &Path) -> Result<PathBuf, Unreadable> {
        let usual = paths::join(directory, SCHEDULER_FILE);
        if usual.exists() {
            return Ok(usual);
        }
        let Some(project) = self.file_over(&usual)? else { return Ok(usual) };
        let entries = Path::new(".").join(directory).read_dir().into_iter().flatten().flatten();
        let mut declared: Vec<PathBuf> = entries.map(|entry| paths::join(directory, entry.file_name())).collect();
        declared.retain(|file| file.is_file() && project.declares(file) && !is_scenario(file));
        sort::by(&mut declared, Ord::cmp);
        match &declared[..] {
            [] => Ok(usual),
            [only] => Ok(only.clone()),
            all => Err(PathError::SeveralDeclared { usual, declared: all.to_vec() }.into()),
        }
    }
}
