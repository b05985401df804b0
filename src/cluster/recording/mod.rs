//! The file that `capsched record` appends to, which `docs/record.md` describes.
//!
//! `format` has its lines, and `reader` checks them. A [`Recorder`] knows what the lines so far add up to, and turns each
//! [`Look`] at a cluster into a [`Poll`] of what has changed. [`Timeline`] turns the lines into what happened.

mod format;
mod reader;
mod recorder;
mod timeline;

pub use format::{AppChange, Cause, Header, Poll, Shape, VERSION, Watch};
pub use reader::{Ending, Line, is_recording, read_lines};
pub use recorder::{Look, Recorder};
pub use timeline::{Circumstances, Timeline, UNLISTED_WORK};
