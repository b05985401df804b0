//! The layout of the text about one queue, one user, or who has access.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};
use owo_colors::Style;

use crate::diagnostic::Span;
use crate::queues::Origin;
use crate::render::show::Shown;
use crate::render::{Terminal, safe};
use crate::settings::Layer;

pub struct Page<'a> {
    pub shown: &'a Shown<'a>,
    terminal: Terminal,
    text: String,
}

impl<'a> Page<'a> {
    pub fn new(shown: &'a Shown, terminal: Terminal) -> Self {
        Self { shown, terminal, text: String::new() }
    }

    pub fn heading(&mut self, text: &str) {
        self.text += &format!("\n{}", self.terminal.paint(&self.terminal.paragraph("", text), Style::new().bold()));
    }

    pub fn line(&mut self, lead: &str, text: &str) {
        self.text += &self.terminal.paragraph(lead, text);
    }

    /// A named fact; further lines about the same one have no name.
    pub fn fact(&mut self, name: &str, text: &str) {
        self.line(&format!("  {name:<14} "), text);
    }

    /// A fact of several lines.
    pub fn facts(&mut self, name: &str, lines: impl IntoIterator<Item = String>) {
        for (at, line) in lines.into_iter().enumerate() {
            self.fact(if at == 0 { name } else { "" }, &line);
        }
    }

    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = Table::new();
        let width = u16::try_from(self.terminal.width).unwrap_or(u16::MAX);
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| spaced(safe(cell))).collect::<Vec<_>>()));
        for column in table.column_iter_mut() {
            column.set_padding((2, 0));
        }
        // Keys stay whole unless they would leave no room for their values.
        if table.column_max_content_widths().first().is_some_and(|&keys| keys <= width / 5 * 3) {
            table.set_constraints([ColumnConstraint::ContentWidth]);
        }
        self.text.extend(table.lines().map(|line| line.trim_end().to_owned() + "\n"));
    }

    pub fn append(&mut self, other: Page) {
        self.text += &other.text;
    }

    /// Without the remarks on sizes, for a text that has none.
    pub fn into_text(self) -> String {
        self.text
    }

    pub fn finish(mut self) -> String {
        let caveats: String = self.shown.caveats().iter().map(|caveat| self.terminal.paragraph("", caveat)).collect();
        if !caveats.is_empty() {
            self.text += &format!("\n{}", self.terminal.paint(&caveats, Style::new().dimmed()));
        }
        self.text
    }
}

impl Shown<'_> {
    /// "line 12" in the scheduler's own file, and the file's name too in any other.
    pub(super) fn place(&self, span: Span) -> String {
        let settings = &self.input.settings;
        let (file, line) = settings.sources.place(span);
        match std::path::Path::new(file).file_name() {
            Some(name) if file != settings.sources.place(settings.root_element).0 => {
                format!("{}:{line}", name.display())
            }
            _ => format!("line {line}"),
        }
    }

    pub(super) fn origin(&self, origin: Origin) -> String {
        let Some(property) = origin.property().map(|property| &self.input.settings[property]) else {
            return "Hadoop's default".to_owned();
        };
        let place =
            if property.layer == Layer::Override { "--set".to_owned() } else { self.place(property.value_span) };
        match origin {
            Origin::Inherited(ancestor, _) => format!("from {}, {place}", self.config[ancestor].path),
            Origin::Wider(_) => format!("global, {place}"),
            _ => place,
        }
    }
}

/// A long list gets a space after each comma, where it can then be broken.
fn spaced(cell: String) -> String {
    if cell.len() > 14 && !cell.contains(' ') { cell.replace(',', ", ") } else { cell }
}
