//! A file before it is read, and the way to those that it names.

use std::borrow::Cow;
use std::sync::Arc;

use super::Copied;
use crate::error::Unreadable;

/// A file's bytes, and the name to show for it.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where its XML came from, if it stands for a file in another form.
    pub copied: Option<Arc<Copied>>,
}

impl File {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), bytes, copied: None }
    }

    /// The same file after an edit.
    pub fn with(&self, bytes: &[u8]) -> Self {
        Self { name: self.name.clone(), bytes: bytes.to_vec(), copied: self.copied.clone() }
    }

    /// UTF-8, or what a byte-order mark says.
    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}

/// Finds the files that a configuration names.
pub trait Files {
    /// `None` when there is no such file.
    fn open(&self, name: &str) -> Result<Option<File>, Unreadable>;
}

impl Copied {
    pub fn into_file(self, name: &str) -> File {
        File { name: name.to_owned(), bytes: self.xml.clone().into_bytes(), copied: Some(Arc::new(self)) }
    }
}
