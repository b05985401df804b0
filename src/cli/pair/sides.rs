//! Opens, edits and reads the two sides.

use std::path::{Path, PathBuf};

use super::{CommonFlags, Format};
use crate::cli::Console;
use crate::cli::releases::release;
use crate::cluster::rest::{Mutation, MutationRefusal};
use crate::error::Unreadable;
use crate::hadoop::{Release, full_key};
use crate::input::{self, ClusterSource, Compared, Input, Options, Revision, live};
use crate::plan::Side;
use crate::queues::{self, Availability, Loaded, Store};

/// The options of both sides, and the edits that `--set` makes to the new one.
pub struct Shared {
    pub options: Options,
    pub edits: Vec<(String, String)>,
}

pub struct Pair<'a> {
    /// `None` for a first start.
    pub old: Option<ClusterSource<'a>>,
    pub new: ClusterSource<'a>,
    borrowed_site: Option<PathBuf>,
    /// The revision that the working file is compared with.
    pub revision: Option<Revision>,
    /// The new side has edits that its file lacks.
    pub is_edited: bool,
    has_set_keys: bool,
    /// The old and the new path of each queue that `edit` has renamed or moved.
    pub moves: Vec<(String, String)>,
    /// The same command would give the same pair, and can write its steps.
    pub can_be_repeated: bool,
    /// The new side is the old one with this change.
    mutation: Option<Mutation>,
    /// The file that the change was read from, and whether it is JSON.
    pub(super) body: Option<(PathBuf, bool)>,
    /// The configuration store that the change is sent to.
    pub(super) store: Option<Store>,
}

impl Shared {
    pub fn open_named(&self, old: &Path, new: &Path, console: &mut Console) -> Result<Pair<'_>, Unreadable> {
        let mut piped = None;
        if new.is_file() || new == Path::new("-") {
            let file = input::read_named(new, console.stdin)?;
            if Mutation::begins(&file.bytes) {
                let mutation = Mutation::read(&file.bytes).map_err(|why| Unreadable::unusable(&file.name, why))?;
                let old = console.open(old, &self.options)?;
                let mut pair = self.pair(Some(old.clone()), old)?;
                pair.new.config.name = format!("the result of {}", file.name);
                let body = Some((new.to_owned(), file.text().trim_start().starts_with('{')));
                return Ok(Pair { mutation: Some(mutation), body, ..pair });
            }
            piped = Some(file.bytes).filter(|_| new == Path::new("-"));
        }
        let mut open = |path: &Path| match &piped {
            Some(bytes) => ClusterSource::new(path, &self.options, &mut &bytes[..]),
            None => ClusterSource::new(path, &self.options, console.stdin),
        };
        if old == new {
            let both = open(new)?;
            return self.pair(Some(both.clone()), both);
        }
        let (old, new) = if live::is_cluster(old) == live::is_cluster(new) {
            (open(old)?, open(new)?)
        } else if live::is_cluster(old) {
            let Compared { cluster, file } = self.beside_cluster(old, open(new)?, console)?;
            (cluster, file)
        } else {
            let Compared { cluster, file } = self.beside_cluster(new, open(old)?, console)?;
            (file, cluster)
        };
        self.pair(Some(old), new)
    }

    /// A working file, and the same in a revision if that has it.
    pub fn open_against(
        &self,
        revision: &Revision,
        path: &Path,
        console: &mut Console,
    ) -> Result<Pair<'_>, Unreadable> {
        let new = ClusterSource::new(path, &self.options, console.stdin)?;
        let earlier = revision.earlier_path(path)?;
        let old = earlier.map(|path| ClusterSource::in_revision(revision.clone(), &path, &self.options)).transpose()?;
        Ok(Pair { revision: Some(revision.clone()), ..self.pair(old, new)? })
    }

    fn beside_cluster<'a>(
        &'a self,
        path: &Path,
        file: ClusterSource<'a>,
        console: &mut Console,
    ) -> Result<Compared<'a>, Unreadable> {
        let report = live::report(path, &self.options.access, None)?.unwrap_or_default();
        console.compare(&report, file, &self.options)
    }

    pub fn pair<'a>(&self, old: Option<ClusterSource<'a>>, new: ClusterSource<'a>) -> Result<Pair<'a>, Unreadable> {
        let (old, mut new) = match old {
            Some(old) => {
                let [old, new] = ClusterSource::as_sides([old, new]);
                (Some(old), new)
            }
            None => (None, new),
        };
        let borrowed_site = old.iter().chain([&new]).find_map(ClusterSource::borrowed_site);
        if !self.edits.is_empty() {
            new.rewrite(&mut |_, file| {
                for (key, value) in &self.edits {
                    file.set(&full_key(key), value);
                }
                Ok(())
            })?;
        }
        Ok(Pair {
            old,
            new,
            borrowed_site,
            revision: None,
            is_edited: !self.edits.is_empty(),
            has_set_keys: !self.edits.is_empty(),
            moves: Vec::new(),
            can_be_repeated: true,
            mutation: None,
            body: None,
            store: None,
        })
    }
}

/// A side, read.
pub struct Read {
    pub name: String,
    pub input: Input,
    pub release: Release,
    pub loaded: Loaded,
    hides_mappings: bool,
    moves: Vec<(String, String)>,
}

impl Read {
    pub fn new(source: &ClusterSource, release: Release) -> Result<Self, Unreadable> {
        let input = source.input()?;
        let mut loaded = queues::load(&input.settings, release)?;
        input.qualify(&mut loaded.refusals);
        Ok(Self {
            name: source.config.name.clone(),
            loaded,
            input,
            release,
            hides_mappings: source.hides_mappings,
            moves: Vec::new(),
        })
    }

    pub fn side(&self) -> Side<'_> {
        let mut side = Side::new(
            (&self.name, &self.input.settings),
            (self.release.profile(), &self.loaded),
            self.input.nodes.as_ref(),
            &self.input.users,
        );
        side.hides_mappings = self.hides_mappings;
        side.moves = &self.moves;
        side.is_in_doubt = self.input.doubt.is_some();
        side
    }
}

impl Pair<'_> {
    /// Applies the change that stands for the new side, or gives the reason for which Hadoop refuses it unread.
    pub fn mutate(
        &mut self,
        flags: &CommonFlags,
        console: &mut Console,
    ) -> Result<Option<MutationRefusal>, Unreadable> {
        if self.mutation.is_some() || flags.format == Format::Mutation {
            let site = self.old.as_ref().unwrap_or(&self.new).input()?.settings;
            let is_local = Availability::read(&site, Release::default()).store == Store::Local;
            self.store = Some(if is_local { Store::Local } else { Store::Shared });
            for side in self.old.iter_mut().chain([&mut self.new]) {
                *side = side.without_store();
            }
        }
        let Some(mutation) = self.mutation.take() else { return Ok(None) };
        let release = release(&self.new, console);
        self.new.mutate(&mutation, release)
    }

    /// Where the cluster keeps the scheduler's settings. `old` is this pair's old side.
    pub fn store(&self, old: Option<&Side>) -> Store {
        self.store.or(old.map(|old| old.availability().store)).unwrap_or(Store::File)
    }

    /// `later` is the new side's release, where that is another.
    pub fn read(&self, later: Option<Release>, console: &mut Console) -> Result<(Option<Read>, Read), Unreadable> {
        for remark in self.old.iter().chain([&self.new]).flat_map(ClusterSource::remarks) {
            console.remark(&remark);
        }
        if let Some(site) = &self.borrowed_site {
            console.remark(&format!("only one side has a site file, so {} stands for both", site.display()));
        }
        if self.has_set_keys {
            console.remark(&format!("the new side is {} with the keys of --set", self.new.config.name));
        }
        let earlier = self.old.as_ref().filter(|old| old.follows_document()).map(|old| release(old, console));
        let release = release(&self.new, console);
        Ok((
            self.old.as_ref().map(|old| Read::new(old, earlier.unwrap_or(release))).transpose()?,
            Read { moves: self.moves.clone(), ..Read::new(&self.new, later.unwrap_or(release))? },
        ))
    }

    pub(super) fn is_untouched(&self) -> Result<bool, Unreadable> {
        self.old.as_ref().map_or(Ok(false), |old| self.new.is_unchanged_since(old))
    }
}
