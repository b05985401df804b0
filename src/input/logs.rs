//! Files of recorded work, which may be compressed, and logs that are larger than any other input may be.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::files::MOST_MEGABYTES;
use super::reads;
use crate::cluster::traces::summary;
use crate::error::{FileError, LimitError, Unreadable};
use crate::settings::File;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// Of summaries in one file. Hadoop rotates a log at 256 MB.
const MOST_MEGABYTES_KEPT: u64 = 512;

/// A file of recorded work, unpacked as it is read.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>, Unreadable> {
    reads::note(path);
    let name = path.display().to_string();
    let file =
        std::fs::File::open(path).map_err(|error| FileError::Open { name: name.clone(), cause: error.into() })?;
    let mut file = BufReader::new(file);
    let is_compressed = start_of(&name, &mut file)?.starts_with(&GZIP);
    Ok(if is_compressed { Box::new(BufReader::new(MultiGzDecoder::new(file))) } else { Box::new(file) })
}

/// The first bytes, which are still there to be read.
pub fn start_of<'a>(name: &str, file: &'a mut dyn BufRead) -> Result<&'a [u8], FileError> {
    file.fill_buf().map_err(|error| FileError::Read { name: name.to_owned(), cause: error.into() })
}

/// Of a log that passes the usual limit only the summaries of applications are kept, each on the line that it had.
pub fn read(name: &str, mut rest: Box<dyn BufRead>) -> Result<File, Unreadable> {
    let unread = |error: io::Error| FileError::Read { name: name.to_owned(), cause: error.into() };
    let too_large = |megabytes| LimitError::File { name: name.to_owned(), megabytes };
    let most = MOST_MEGABYTES << 20;
    let mut start = Vec::new();
    if rest.by_ref().take(most + 1).read_to_end(&mut start).map_err(unread)? as u64 <= most {
        return Ok(File::new(name, start));
    }
    let mut log = start.as_slice().chain(rest);
    let mut kept = Vec::new();
    let mut line = Vec::new();
    while log.by_ref().take(most).read_until(b'\n', &mut line).map_err(unread)? > 0 {
        kept.extend_from_slice(if summary::is_in(&line) { &line } else { b"\n" });
        if line.len() as u64 == most {
            return Err(too_large(MOST_MEGABYTES).into());
        } else if kept.len() as u64 > MOST_MEGABYTES_KEPT << 20 {
            return Err(too_large(MOST_MEGABYTES_KEPT).into());
        }
        line.clear();
    }
    if summary::is_in(&kept) { Ok(File::new(name, kept)) } else { Err(too_large(MOST_MEGABYTES).into()) }
}
