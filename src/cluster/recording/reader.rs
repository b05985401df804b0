//! A recording's bytes as checked lines. They are read one at a time, since a file may be larger than memory.

use std::io::{BufRead, Read};

use super::format::{Header, Poll, VERSION};
use crate::cluster::traces::instant;
use crate::error::{FileError, LineError, RecordingError, Unreadable};

const BOM: &[u8] = b"\xef\xbb\xbf";
const MARK: &[u8] = b"\"capsched_recording\"";
const MOST_MEGABYTES_IN_A_LINE: u64 = 64;

pub enum Line {
    Header,
    Poll(Poll),
}

/// How a file ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// The last line is whole but for its line feed.
    Unterminated,
    /// The recorder was killed while it wrote this line, which begins after so many bytes.
    Torn {
        line: u64,
        after: u64,
    },
}

/// Whether a file that begins so is a recording, of any version.
pub fn is_recording(start: &[u8]) -> bool {
    let start = start.strip_prefix(BOM).unwrap_or(start).trim_ascii_start();
    start.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(MARK))
}

/// A header may come again, so that recordings can be joined with `cat`.
pub fn read_lines(
    name: &str,
    from: &mut dyn BufRead,
    take: &mut dyn FnMut(Line) -> Result<(), LineError>,
) -> Result<Ending, Unreadable> {
    let most = MOST_MEGABYTES_IN_A_LINE << 20;
    let mut bytes = Vec::new();
    let mut after = 0;
    let mut has_header = false;
    for line in 1.. {
        bytes.clear();
        let read = (&mut *from).take(most).read_until(b'\n', &mut bytes);
        let length = read.map_err(|error| FileError::Read { name: name.to_owned(), cause: error.into() })? as u64;
        let located = |cause| RecordingError::Line { file: name.to_owned(), line, cause };
        let text = bytes.strip_prefix(BOM).unwrap_or(&bytes).trim_ascii();
        let is_last = !bytes.ends_with(b"\n");
        if length == 0 {
            break;
        } else if !has_header && !text.is_empty() && !is_recording(text) {
            return Err(RecordingError::Foreign { file: name.to_owned() }.into());
        } else if length == most {
            return Err(located(LineError::TooLong { megabytes: MOST_MEGABYTES_IN_A_LINE }).into());
        }
        if !text.is_empty() {
            has_header = true;
            match parse(text) {
                Err(LineError::Json { .. }) if is_last => return Ok(Ending::Torn { line, after }),
                parsed => parsed.and_then(&mut *take).map_err(located)?,
            }
        }
        if is_last {
            return Ok(Ending::Unterminated);
        }
        after += length;
    }
    Ok(Ending::Whole)
}

fn parse(text: &[u8]) -> Result<Line, LineError> {
    if is_recording(text) {
        let Header { capsched_recording: version } = serde_json::from_slice(text)?;
        return if version == VERSION { Ok(Line::Header) } else { Err(LineError::Version { version, known: VERSION }) };
    }
    let poll: Poll = serde_json::from_slice(text)?;
    let of_apps = poll.apps.values().flat_map(|app| [app.submitted, app.launched, app.ended]).flatten();
    match of_apps.chain([poll.at]).find(|&time| instant(time).is_none()) {
        Some(time) => Err(LineError::NoTime(time)),
        None => Ok(Line::Poll(poll)),
    }
}
