//! What all text output shares: width, colour, and keeping a file's text from acting on the terminal.

use owo_colors::{OwoColorize, Style};

use crate::diagnostic::words::acts;

#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub width: usize,
    pub color: bool,
}

impl Terminal {
    pub fn paint(self, text: &str, style: Style) -> String {
        if self.color { text.style(style).to_string() } else { text.to_owned() }
    }

    /// A paragraph made safe and wrapped, after `lead` on its first line and as many spaces on the others.
    pub fn paragraph(self, lead: &str, text: &str) -> String {
        let lead = safe(lead);
        let text = safe(text);
        let indent = " ".repeat(textwrap::core::display_width(&lead));
        textwrap::fill(&text, self.wrapping().initial_indent(&lead).subsequent_indent(&indent)) + "\n"
    }

    /// Keys and paths are never broken, so that they can be copied.
    pub(super) fn wrapping<'a>(self) -> textwrap::Options<'a> {
        textwrap::Options::new(self.width)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
    }
}

/// Text on one line, with control characters and changes of direction spelt out.
pub fn safe(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
        if acts(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
        safe
    })
}
