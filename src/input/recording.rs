//! The file that `record` appends to.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cluster::recording::{Ending, Header, Line, Poll, Recorder, VERSION, read_lines};
use crate::error::{FileError, RecordingError, Unreadable};

/// It is locked while this lives, and the system lifts the lock however the process ends.
pub struct RecordingFile {
    path: PathBuf,
    file: File,
    /// This run made the file, and has written nothing to it yet.
    is_unused: bool,
    has_header: bool,
    ending: Ending,
}

impl RecordingFile {
    /// With what the file knows already. Nothing in it changes before the first [`Self::append`].
    pub fn open(path: &Path) -> Result<(Self, Recorder), Unreadable> {
        let name = path.display().to_string();
        let failed = |error: io::Error| FileError::Write { path: path.to_owned(), cause: error.into() };
        let is_new = path.symlink_metadata().is_err();
        if name == "-" || path.exists() && !path.is_file() {
            return Err(RecordingError::NotRegular { path: path.to_owned() }.into());
        }
        let file = OpenOptions::new().read(true).append(true).create(true).open(path).map_err(failed)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(RecordingError::Busy { path: path.to_owned() }.into()),
            Err(TryLockError::Error(error)) => return Err(failed(error).into()),
            Ok(()) => {}
        }
        let mut recorder = Recorder::default();
        let mut has_header = false;
        let ending = read_lines(&name, &mut BufReader::new(&file), &mut |line| {
            match line {
                Line::Header => has_header = true,
                Line::Poll(poll) => recorder.add(poll),
            }
            Ok(())
        })?;
        Ok((Self { path: path.to_owned(), file, is_unused: is_new && !has_header, has_header, ending }, recorder))
    }

    /// The line is on the disk when this returns.
    pub fn append(&mut self, poll: &Poll) -> Result<(), Unreadable> {
        self.write(poll).map_err(|error| FileError::Write { path: self.path.clone(), cause: error.into() }.into())
    }

    fn write(&mut self, poll: &Poll) -> io::Result<()> {
        let mut bytes = Vec::new();
        match std::mem::replace(&mut self.ending, Ending::Whole) {
            Ending::Torn { after, .. } => self.file.set_len(after)?,
            Ending::Unterminated => bytes.push(b'\n'),
            Ending::Whole => {}
        }
        if !std::mem::replace(&mut self.has_header, true) {
            add_line(&mut bytes, &Header { capsched_recording: VERSION })?;
        }
        add_line(&mut bytes, poll)?;
        self.file.write_all(&bytes)?;
        self.is_unused = false;
        self.file.sync_data()
    }
}

fn add_line(bytes: &mut Vec<u8>, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *bytes, line)?;
    bytes.write_all(b"\n")
}

impl Drop for RecordingFile {
    /// A wrong address leaves no empty file behind.
    fn drop(&mut self) {
        if self.is_unused {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
