//! Runs `git`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::error::GitError;
use crate::input::files::MOST_MEGABYTES;

fn start(directory: &Path, arguments: &[&str]) -> Result<Child, GitError> {
    let mut command = Command::new("git");
    command.arg("-C").arg(Path::new(".").join(directory)).args(arguments);
    // A hook's GIT_DIR would make any directory the top of the working tree.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    child.map_err(|error| GitError::Start(error.into()))
}

/// The output of a command, or what Git says is wrong.
pub fn output(directory: &Path, arguments: &[&str]) -> Result<String, GitError> {
    let output = start(directory, arguments)?.wait_with_output().map_err(|error| GitError::Wait(error.into()))?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if output.status.success() {
        Ok(said.trim_end_matches('\n').to_owned())
    } else {
        Err(GitError::Complaint(complaint.lines().next().unwrap_or("").trim_start_matches("fatal: ").to_owned()))
    }
}

/// The fields of a command that was given `-z`.
pub fn fields(directory: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, GitError> {
    Ok(output(directory, arguments)?.split_terminator('\0').map(PathBuf::from).collect())
}

pub enum Object {
    File(Vec<u8>),
    Directory,
    /// A link that leads out of the repository.
    Outside,
    Missing,
}

/// One `git cat-file` for all the objects that are asked for, since a process for each would cost more than the rest.
pub struct Objects {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Objects {
    pub fn new(top: &Path) -> Result<Self, GitError> {
        let mut child = start(top, &["cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"])?;
        let replies = BufReader::new(child.stdout.take().ok_or(GitError::NoOutput)?);
        Ok(Self { child, replies })
    }

    /// `name` is `COMMIT:path`. After an error, the replies are out of step.
    pub fn get(&mut self, name: &str) -> Result<Object, GitError> {
        let broken = |error: io::Error| GitError::Pipe(error.into());
        let requests = self.child.stdin.as_mut().filter(|_| !name.contains('\n'));
        requests.ok_or(GitError::LineEndInName)?.write_all(format!("{name}\n").as_bytes()).map_err(broken)?;
        let mut head = String::new();
        self.replies.read_line(&mut head).map_err(broken)?;
        if head.ends_with(" missing\n") || head.ends_with(" submodule\n") {
            return Ok(Object::Missing);
        }
        let parts = head.trim_end().split_once(' ').and_then(|(kind, size)| Some((kind, size.parse::<u64>().ok()?)));
        let (kind, size) = parts.ok_or(GitError::Stopped)?;
        if size > MOST_MEGABYTES << 20 {
            return Err(GitError::TooLarge { megabytes: MOST_MEGABYTES });
        }
        let mut bytes = vec![0; size as usize + 1];
        self.replies.read_exact(&mut bytes).map_err(broken)?;
        bytes.pop();
        Ok(match kind {
            "blob" => Object::File(bytes),
            "tree" => Object::Directory,
            "symlink" => Object::Outside,
            _ => Object::Missing,
        })
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
