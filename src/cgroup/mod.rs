//! What a NodeManager writes into cgroups, and what that means for a container.
//!
//! A [`Site`] reads the NodeManager's settings, and `force` tells whether they take effect. A [`Node`] is a NodeManager
//! that has started on a [`Host`]; it gives the `files`, whose limits are a `quota`. `grant` goes from a request to the size
//! that those are written for, `meaning` and `contention` from them to CPU time, and `observed` holds a real cgroup
//! against them. A [`Sheet`] puts these together as an [`Answer`], for a [`Request`] or for a [`Tally`] of what was granted.

mod answer;
mod bounds;
mod contention;
mod files;
mod force;
mod grant;
mod meaning;
mod node;
mod observed;
mod quota;
mod request;
mod scenario;
mod sheet;
mod site;
mod tally;
mod version;

pub use answer::{Answer, Observed, Row};
pub use contention::{Crowd, Portion};
pub use files::{Container, Written};
pub use force::Force;
pub use grant::Grant;
pub use node::{Host, Node};
pub use observed::{Comparison, Observation, Reading};
pub use request::Request;
pub use sheet::Sheet;
pub use site::Site;
pub use tally::Tally;
pub use version::{File, Version};

use crate::error::NeedsHost;
use crate::hadoop::Key;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Hadoop refuses: a sentence, what to do, and the settings at fault.
    Refused {
        message: String,
        help: String,
        keys: Vec<&'static Key>,
    },
    NeedsHost(NeedsHost),
}

impl Fault {
    fn refused(message: String, help: impl Into<String>, keys: &[&'static Key]) -> Self {
        Self::Refused { message, help: help.into(), keys: keys.to_vec() }
    }
}

/// One line of arithmetic, and the settings that it rests on.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub text: String,
    pub keys: Vec<&'static Key>,
}

impl Step {
    fn new(text: String, keys: &[&'static Key]) -> Self {
        Self { text, keys: keys.to_vec() }
    }
}

/// "0.8 of a core", "2.5 cores".
pub fn cores(amount: f64) -> String {
    let text = crate::diagnostic::words::decimal(amount, if amount < 0.1 { 4 } else { 2 });
    if amount < 0.995 { format!("{text} of a core") } else { crate::diagnostic::words::count(text, "core") }
}
