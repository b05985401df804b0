//! `simulate --format json` as a stream, since its two long lists can be longer than memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::cli::Console;
use crate::engine::{Allocation, EngineView};
use crate::error::{FileError, Unreadable};
use crate::render::simulate::json;
use crate::render::simulate::trace::DecisionRow;

/// The decisions are printed as they come. The allocations come at the same time, so they wait in a temporary file.
#[derive(Default)]
pub struct JsonStream {
    /// `None` unless they are listed.
    decisions: Option<json::List>,
    allocations: Option<(json::List, BufWriter<File>)>,
}

fn failed(error: io::Error) -> Unreadable {
    FileError::Spool(error.into()).into()
}

impl JsonStream {
    pub fn new(lists_decisions: bool, lists_allocations: bool) -> Result<Self, Unreadable> {
        let spool = lists_allocations.then(tempfile::tempfile).transpose().map_err(failed)?;
        Ok(Self {
            decisions: lists_decisions.then(|| json::List::new("decisions")),
            allocations: spool.map(|file| (json::List::new("allocations"), BufWriter::new(file))),
        })
    }

    pub fn takes_allocations(&self) -> bool {
        self.allocations.is_some()
    }

    /// Prints the beginning of the document, if a list is to follow.
    pub fn begin(&self, console: &mut Console) -> Result<(), Unreadable> {
        console.print(if self.has_lists() { json::OPENING } else { "" })
    }

    fn has_lists(&self) -> bool {
        self.decisions.is_some() || self.takes_allocations()
    }

    /// Adds what the engine has done in a second to the lists.
    pub fn add(
        &mut self,
        engine: EngineView,
        allocations: &[Allocation],
        decisions: &[DecisionRow],
        console: &mut Console,
    ) -> Result<(), Unreadable> {
        if let Some((list, spool)) = &mut self.allocations {
            for one in allocations {
                spool.write_all(list.allocation(engine, one).as_bytes()).map_err(failed)?;
            }
        }
        match &mut self.decisions {
            Some(list) if !decisions.is_empty() => {
                console.print(&decisions.iter().map(|row| list.decision(row)).collect::<String>())
            }
            _ => Ok(()),
        }
    }

    /// `document` has all the other keys.
    pub fn finish(self, document: &str, console: &mut Console) -> Result<(), Unreadable> {
        let rest = document.strip_prefix(json::OPENING).filter(|_| self.has_lists()).unwrap_or(document);
        if let Some(list) = &self.decisions {
            console.print(&list.end())?;
        }
        if let Some((list, spool)) = self.allocations {
            let mut file = spool.into_inner().map_err(|it| failed(it.into_error()))?;
            file.rewind().map_err(failed)?;
            let mut rows = BufReader::new(file);
            let mut part = String::new();
            while rows.read_line(&mut part).map_err(failed)? > 0 {
                if part.len() > 1 << 16 {
                    console.print(&std::mem::take(&mut part))?;
                }
            }
            console.print(&(part + &list.end()))?;
        }
        console.print(rest)
    }
}
