//! `capsched rules`.

use super::flags::{Format, OutputFlags};
use super::{Console, Exit};
use crate::error::Unreadable;
use crate::render::rules::{self, RulePage};

#[derive(clap::Args)]
pub struct Flags {
    /// Explain this rule, with an example
    #[arg(value_parser = crate::lint::known_name)]
    rule: Option<&'static str>,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let entries: Vec<RulePage> =
        RulePage::all().filter(|entry| flags.rule.is_none_or(|name| name == entry.name)).collect();
    let terminal = console.terminal(&flags.output.color);
    console.print(&match (flags.output.format, flags.rule) {
        (Format::Json, _) => rules::json(&entries),
        (Format::Text, None) => rules::list(&entries, terminal),
        (Format::Text, Some(_)) => {
            entries.iter().map(|entry| rules::page(entry, terminal)).collect::<Vec<_>>().join("\n")
        }
    })?;
    Ok(Exit::Fine)
}
