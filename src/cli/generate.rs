//! `capsched completions` and `capsched man`.

use clap_complete::Shell;

use super::{Console, Exit, help};
use crate::error::{FileError, Unreadable};

pub fn completions(shell: Shell, console: &mut Console) -> Result<Exit, Unreadable> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut help::command(), "capsched", &mut script);
    console.print(&String::from_utf8_lossy(&script)).map(|()| Exit::Fine)
}

/// One page, with a section for each command.
pub fn man(console: &mut Console) -> Result<Exit, Unreadable> {
    let mut page = Vec::new();
    let mut top = help::command().disable_help_subcommand(true);
    top.build();
    let mut write = || -> std::io::Result<()> {
        let man = clap_mangen::Man::new(top.clone());
        man.render_title(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        page.extend(format!(".SH DESCRIPTION\n{}\n", super::AFTER_HELP).bytes());
        for command in top.get_subcommands() {
            let man = clap_mangen::Man::new(command.clone());
            let mut part = Vec::new();
            man.render_synopsis_section(&mut part)?;
            man.render_description_section(&mut part)?;
            man.render_options_section(&mut part)?;
            let part = String::from_utf8_lossy(&part).replace(".SH ", ".SS ");
            page.extend(format!(".SH \"CAPSCHED {}\"\n{part}", command.get_name().to_uppercase()).bytes());
        }
        Ok(())
    };
    write().map_err(|error| FileError::ManPage(error.into()))?;
    console.print(&String::from_utf8_lossy(&page)).map(|()| Exit::Fine)
}
