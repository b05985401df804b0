//! Files on disk, and their paths.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::Revision;
use crate::settings::{File, Files, Unreadable};

pub const MOST_MEGABYTES: u64 = 64;
const MOST_PASTED_MEGABYTES: usize = 2;

pub fn read(path: &Path) -> Result<File, Unreadable> {
    let name = path.display().to_string();
    let mut file = std::fs::File::open(path).map_err(|error| Unreadable(format!("cannot open {name}: {error}")))?;
    let size = file.metadata().map_or(0, |about| about.len().min(MOST_MEGABYTES << 20));
    read_into(Vec::with_capacity(size as usize + 1), &name, &mut file)
}

pub fn read_all(name: &str, from: &mut dyn Read) -> Result<File, Unreadable> {
    read_into(Vec::new(), name, from)
}

fn read_into(mut bytes: Vec<u8>, name: &str, from: &mut dyn Read) -> Result<File, Unreadable> {
    let most = MOST_MEGABYTES << 20;
    match from.take(most + 1).read_to_end(&mut bytes) {
        Err(error) => Err(Unreadable(format!("cannot read {name}: {error}"))),
        Ok(length) if length as u64 > most => {
            Err(Unreadable(format!("{name} passes the limit of {MOST_MEGABYTES} MB")))
        }
        Ok(_) => Ok(File::new(name, bytes)),
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn read_text(path: &Path) -> Result<String, Unreadable> {
    Ok(read(path)?.text().into_owned())
}

/// A file, or standard input for `-`.
pub fn read_named(path: &Path, stdin: &mut dyn Read) -> Result<File, Unreadable> {
    if path == Path::new("-") { read_all(super::STDIN, stdin) } else { read(path) }
}

pub fn read_pasted(path: &Path, stdin: &mut dyn Read) -> Result<String, Unreadable> {
    let file = read_named(path, stdin)?;
    if file.bytes.len() > MOST_PASTED_MEGABYTES << 20 {
        let advice = "only the last message counts, so give the end of it, as tail does";
        return Err(Unreadable(format!("{} passes the limit of {MOST_PASTED_MEGABYTES} MB; {advice}", file.name)));
    }
    Ok(file.text().into_owned())
}

/// Writes a whole file or nothing. A link stays a link, and the file keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Unreadable> {
    replace_all([(path, bytes)])
}

/// None is replaced until all are written, so that a full disk or an interruption leaves no mix of old and new.
pub fn replace_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), Unreadable> {
    let failed = |path: &Path, error| Unreadable(format!("cannot write {}: {error}", path.display()));
    let write = |path: &Path, bytes| -> std::io::Result<_> {
        let target = path.canonicalize().unwrap_or_else(|_| absolute(path));
        // Not a private file, as a temporary one is by default.
        let mut file = tempfile::Builder::new().make_in(directory(&target), |path| std::fs::File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            if old.permissions().readonly() {
                return Err(std::io::Error::other("it is read-only"));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok((file.into_temp_path(), target))
    };
    let written = files.into_iter().map(|(path, bytes)| write(path, bytes).map_err(|error| failed(path, error)));
    let written: Vec<_> = written.collect::<Result<_, _>>()?;
    written.into_iter().try_for_each(|(file, target)| file.persist(&target).map_err(|it| failed(&target, it.error)))
}

fn real(directory: &Path) -> PathBuf {
    Path::new(".").join(directory).canonicalize().unwrap_or_else(|_| directory.to_owned())
}

/// The file's own name stays, even if it is a link.
pub fn absolute(file: &Path) -> PathBuf {
    real(directory(file)).join(file.file_name().unwrap_or_default())
}

pub fn relative(file: &Path, to: &Path) -> PathBuf {
    pathdiff::diff_paths(absolute(file), real(to)).unwrap_or_else(|| file.to_owned())
}

/// The same on every system.
pub fn with_slashes(path: &Path) -> String {
    tidy(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn directory(of: &Path) -> &Path {
    of.parent().unwrap_or(Path::new(""))
}

/// Joins without a leading `./`, which would only lengthen every message.
pub fn join(directory: &Path, name: impl AsRef<Path>) -> PathBuf {
    tidy(&directory.join(name))
}

pub fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}

/// Where an input's files are: in a revision, or else on disk.
#[derive(Clone, Default)]
pub struct Checkout(pub Option<Revision>);

impl Checkout {
    /// For a file that goes with the scheduler's. One that Git ignores is taken from disk.
    pub fn find(&self, path: &Path) -> Result<Option<File>, Unreadable> {
        match &self.0 {
            Some(revision) if revision.has(path)? || !revision.ignores(path) => revision.file(path),
            _ => path.is_file().then(|| read(path)).transpose(),
        }
    }

    pub fn read(&self, path: &Path) -> Result<File, Unreadable> {
        let Some(revision) = &self.0 else { return read(path) };
        revision.file(path)?.ok_or_else(|| Unreadable(format!("there is no {} in {}", path.display(), revision.name)))
    }

    pub fn is_dir(&self, path: &Path) -> Result<bool, Unreadable> {
        self.0.as_ref().map_or(Ok(path.is_dir()), |revision| revision.is_dir(path))
    }

    pub fn beside(&self, file: &Path) -> ConfDirectory<'_> {
        ConfDirectory(directory(file).to_owned(), self)
    }
}

/// The conf directory, which is on the ResourceManager's class path and so is where it finds what a file names.
pub struct ConfDirectory<'a>(PathBuf, &'a Checkout);

impl Files for ConfDirectory<'_> {
    fn open(&self, name: &str) -> Result<Option<File>, Unreadable> {
        let path = Path::new(name.strip_prefix("file://").or_else(|| name.strip_prefix("file:")).unwrap_or(name));
        if name.contains("://") && !name.starts_with("file:") {
            return Err(Unreadable(format!("{name} is not fetched: only local files are read")));
        }
        // An absolute path is the cluster host's. In a repository, that file is kept beside the others.
        let beside = path.file_name().filter(|_| path.is_absolute()).map(|name| self.0.join(name));
        let mut places = beside.into_iter().chain([self.0.join(path), path.to_owned()]);
        places.find_map(|place| self.1.find(&place).transpose()).transpose()
    }
}
