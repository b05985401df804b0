//! `check --fix` and `check --diff`.

use super::Console;
use crate::diagnostic::{Safety, words};
use crate::error::{FileError, Unreadable};
use crate::input::{ClusterSource, Input};
use crate::lint::{Verdict, fix};
use crate::render::check::diff;
use crate::settings::edit;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Fixes")]
#[group(id = "fixes")]
pub struct Flags {
    /// Apply the fixes that leave Hadoop's behaviour as it is
    #[arg(long, group = "fixing")]
    pub fix: bool,
    /// Print the fixes as a diff, and change nothing
    #[arg(long, group = "fixing")]
    pub diff: bool,
    /// Also those that change what Hadoop does, such as mending a misspelt key
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
}

impl Flags {
    pub fn is_on(&self) -> bool {
        self.fix || self.diff
    }

    /// Applies or prints the fixes. Returns whether `--diff` has printed any.
    pub fn run(
        &self,
        source: &mut ClusterSource,
        judge: impl Fn(&Input) -> Result<Vec<Verdict>, Unreadable>,
        console: &mut Console,
    ) -> Result<bool, Unreadable> {
        if !self.is_on() {
            return Ok(false);
        }
        let name = &source.config.name;
        let before = &source.config.bytes;
        let allowed = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let (fixed, count) = fix::settle(name, before, allowed, |bytes| judge(&source.input_with(bytes)?))?;
        if self.diff {
            console.print(&diff::unified([&source.xml_name(); 2], &edit::text(before), &edit::text(&fixed)))?;
            console.remark(&format!("{name}: would make {}", words::count(count, "change")));
            return Ok(count > 0);
        }
        source.writable_path().map_err(|_| FileError::NotFixable { name: name.clone() })?;
        if count > 0 {
            source.write_edit(&fixed)?;
            console.remark(&format!("{name}: made {}", words::count(count, "change")));
            *source = source.reopen()?;
        }
        Ok(false)
    }
}
