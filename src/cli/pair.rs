//! The two sides that `diff`, `plan` and `edit` compare, and where they come from.

use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice, ValueEnum};

use super::flags::{InputFlags, release};
use super::{Console, Exit, show};
use crate::hadoop::{NamedRelease, PREFIX, Release};
use crate::input::{self, Input, Opened, Options, Projects, Revision, SCHEDULER_FILE};
use crate::plan::Side;
use crate::queues::{self, Loaded};
use crate::render::plan::Report;
use crate::settings::{Rewrite, Unreadable};

#[derive(Args)]
pub struct PairFlags {
    /// Cover every cluster in or below PATH that has changed since the merge base with this revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Give exit code 3 when there are changes
    #[arg(long)]
    exit_code: bool,
}

/// What all three commands take.
#[derive(Args)]
pub struct CommonFlags {
    /// One of 2.10, 3.2, 3.3, 3.4 and 3.5 [default: 3.4]
    #[arg(long, value_name = "RELEASE")]
    pub hadoop: Option<NamedRelease>,
    #[command(flatten)]
    input: InputFlags,
    /// For people, for programs, or for a pull request
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    pub format: Format,
    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t, help_heading = "Output")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

/// The options of both sides, and the edits that `--set` makes to the new one.
pub struct Shared {
    pub options: Options,
    edits: Vec<(String, String)>,
}

impl CommonFlags {
    pub fn shared(&self) -> Result<Shared, Unreadable> {
        let mut options = self.input.options()?;
        let edits = options.set.extract_if(.., |(key, _)| input::full_key(key).starts_with(PREFIX)).collect();
        Ok(Shared { options, edits })
    }

    pub fn print(&self, report: &Report, console: &mut Console) -> Result<(), Unreadable> {
        console.print(&match self.format {
            Format::Text => report.text(),
            Format::Json => report.json(),
            Format::Markdown => report.markdown(),
        })
    }
}

pub struct Pair<'a> {
    /// `None` for a first start.
    pub old: Option<Opened<'a>>,
    pub new: Opened<'a>,
    borrowed_site: Option<PathBuf>,
    is_edited: bool,
}

/// What is to be compared, before it is opened.
pub enum Subject {
    Named([PathBuf; 2]),
    /// A file that the working tree has, and the same in a revision.
    Against(Revision, PathBuf),
    /// A file that only the revision has.
    Deleted(PathBuf),
}

impl PairFlags {
    pub fn is_sweep(&self) -> bool {
        self.since.is_some()
    }

    /// With one path or none, `is_alone` compares a file with itself, and otherwise with `HEAD`.
    pub fn subjects(&self, paths: &[PathBuf], is_alone: bool, console: &Console) -> Result<Vec<Subject>, Unreadable> {
        let file = |path: PathBuf| if path.is_dir() { input::join(&path, SCHEDULER_FILE) } else { path };
        match (&self.since, paths) {
            (None, [old, new]) if old == new && old == Path::new("-") => {
                Err(Unreadable("only one side can be standard input".into()))
            }
            (None, [old, new]) => Ok(vec![Subject::Named([old.clone(), new.clone()])]),
            (None, [] | [_]) => {
                let path = show::path(paths.first(), console)?;
                Ok(vec![match Revision::named_in(&path)? {
                    _ if is_alone => Subject::Named([path.clone(), path]),
                    Some((_, own)) => Subject::Named([path, own]),
                    None => {
                        let advice = |error: Unreadable| Unreadable(format!("{error}; name two files, OLD and NEW"));
                        Subject::Against(Revision::new("HEAD", &path).map_err(advice)?, file(path))
                    }
                }])
            }
            (Some(since), [] | [_]) => sweep(since, paths.first().map_or(Path::new("."), PathBuf::as_path)),
            (Some(_), _) => Err(Unreadable("--since takes one directory at most".to_owned())),
            (None, _) => Err(Unreadable("name at most two files, OLD and NEW".to_owned())),
        }
    }

    /// Changes count only where nothing has failed.
    pub fn exit(&self, exit: Exit, report: &Report) -> Exit {
        if exit == Exit::Fine && self.exit_code && report.has_changes() { Exit::Changes } else { exit }
    }
}

fn sweep(since: &str, path: &Path) -> Result<Vec<Subject>, Unreadable> {
    let base = Revision::merge_base(since, path)?;
    if path.is_file() {
        return Ok(vec![Subject::Against(base, path.to_owned())]);
    }
    let (mut projects, mut subjects) = (Projects::default(), Vec::new());
    let (now, then) = (if path.exists() { input::below(path)? } else { Vec::new() }, base.find(path, SCHEDULER_FILE)?);
    if now.is_empty() && then.is_empty() {
        return Err(Unreadable(format!("there is no {SCHEDULER_FILE} in or below {}", path.display())));
    }
    let mut gone: Vec<PathBuf> = then.into_iter().filter(|file| !file.exists()).collect();
    for file in now.iter().take(if gone.is_empty() { 0 } else { usize::MAX }) {
        let earlier = base.earlier_path(file)?;
        gone.retain(|other| Some(other) != earlier.as_ref());
    }
    for file in now.into_iter().chain(gone) {
        if !projects.of(&file)?.is_excluded {
            subjects.push(if file.exists() { Subject::Against(base.clone(), file) } else { Subject::Deleted(file) });
        }
    }
    Ok(subjects)
}

impl Shared {
    /// `None` for a file that is deleted.
    pub fn open(
        &self,
        subject: &Subject,
        projects: &mut Projects,
        console: &mut Console,
    ) -> Result<Option<Pair<'_>>, Unreadable> {
        let mut open = |path: &Path, projects: &mut _| Opened::new(path, &self.options, projects, console.stdin);
        let (old, new) = match subject {
            Subject::Deleted(_) => return Ok(None),
            Subject::Named([old, new]) if old == new => {
                let new = open(new, projects)?;
                (Some(new.clone()), new)
            }
            Subject::Named([old, new]) => (Some(open(old, projects)?), open(new, projects)?),
            Subject::Against(revision, path) => {
                let new = open(path, projects)?;
                let old = revision
                    .earlier_path(path)?
                    .map(|path| Opened::in_revision(revision.clone(), &path, &self.options, projects));
                (old.transpose()?, new)
            }
        };
        self.pair(old, new).map(Some)
    }

    pub fn pair<'a>(&self, mut old: Option<Opened<'a>>, mut new: Opened<'a>) -> Result<Pair<'a>, Unreadable> {
        let borrowed_site = old.as_mut().and_then(|old| old.borrow_from(&mut new));
        if !self.edits.is_empty() {
            rewrite(&mut new, |_, file| {
                self.edits.iter().for_each(|(key, value)| file.set(&input::full_key(key), value));
                Ok(())
            })?;
        }
        Ok(Pair { old, new, borrowed_site, is_edited: !self.edits.is_empty() })
    }
}

/// Edits an input's scheduler file, in memory.
pub fn rewrite(
    opened: &mut Opened,
    edit: impl FnOnce(&Input, &mut Rewrite) -> Result<(), Unreadable>,
) -> Result<(), Unreadable> {
    let input = opened.input()?;
    let cannot = |why: &str| Unreadable(format!("{} cannot be edited: {why}", opened.config.name));
    if let Some(fault) = input.settings.faults.first() {
        return Err(cannot(&fault.message));
    }
    let mut file = Rewrite::new(&input.settings);
    edit(&input, &mut file)?;
    let bytes =
        file.apply(&opened.config.bytes).ok_or_else(|| cannot("its encoding cannot be written back unchanged"))?;
    if let Some(key) = file.first_without_effect(&opened.input_with(&bytes)?.settings) {
        return Err(cannot(&format!("{key} is final, or set where this file cannot change it")));
    }
    opened.config.bytes = bytes;
    Ok(())
}

/// A side, read.
pub struct Read {
    pub name: String,
    pub input: Input,
    pub release: Release,
    pub loaded: Loaded,
}

impl Read {
    pub fn new(opened: &Opened, release: Release) -> Result<Self, Unreadable> {
        let input = opened.input()?;
        Ok(Self { name: opened.config.name.clone(), loaded: queues::load(&input.settings, release)?, input, release })
    }

    pub fn side(&self) -> Side<'_> {
        Side::new(
            (&self.name, &self.input.settings),
            (self.release, &self.loaded),
            self.input.nodes.as_ref(),
            &self.input.users,
        )
    }
}

impl Pair<'_> {
    /// `later` is the new side's release, where that is another.
    pub fn read(
        &self,
        flags: &CommonFlags,
        later: Option<Release>,
        console: &mut Console,
    ) -> Result<(Option<Read>, Read), Unreadable> {
        self.new.project.remarks.iter().for_each(|remark| console.remark(remark));
        if let Some(site) = &self.borrowed_site {
            console.remark(&format!("only one side has a site file, so {} stands for both", site.display()));
        }
        if self.is_edited {
            console.remark(&format!("the new side is {} with the keys of --set", self.new.config.name));
        }
        let release = release(flags.hadoop.as_ref(), &self.new.project, console);
        Ok((
            self.old.as_ref().map(|old| Read::new(old, release)).transpose()?,
            Read::new(&self.new, later.unwrap_or(release))?,
        ))
    }
}

/// Runs `one` on each subject, and prints the report. In a sweep, one that cannot be read does not hide the others.
pub fn each(
    (flags, pair_flags): (&CommonFlags, &PairFlags),
    subjects: &[Subject],
    mut report: Report,
    console: &mut Console,
    mut one: impl FnMut(Pair, &mut Report, &mut Console) -> Result<Exit, Unreadable>,
) -> Result<Exit, Unreadable> {
    let (shared, mut projects, mut exit) = (flags.shared()?, Projects::default(), Exit::Fine);
    for subject in subjects {
        let outcome = shared.open(subject, &mut projects, console).and_then(|pair| match (pair, subject) {
            (Some(pair), _) if !(pair_flags.is_sweep() && pair.is_untouched()?) => one(pair, &mut report, console),
            (None, Subject::Deleted(path)) => Ok(report
                .add_deleted(&path.display().to_string(), projects.of(path)?.section.plan.allows_delete())
                .into()),
            _ => Ok(Exit::Fine),
        });
        exit = exit.max(match outcome {
            Err(error) if pair_flags.is_sweep() => {
                report.add_unreadable(&error.0);
                console.trouble(&error)
            }
            outcome => outcome?,
        });
    }
    flags.print(&report, console)?;
    Ok(pair_flags.exit(exit, &report))
}

impl Pair<'_> {
    /// Every file that the two sides read is the same.
    fn is_untouched(&self) -> Result<bool, Unreadable> {
        let Some(old) = self.old.as_ref().filter(|old| old.config.bytes == self.new.config.bytes) else {
            return Ok(false);
        };
        let (old, new) = (old.input()?, self.new.input()?);
        let [old, new] = [&old, &new].map(|input| input.settings.sources.iter().map(|source| &source.text));
        Ok(old.eq(new))
    }
}
