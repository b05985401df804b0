//! A finding as a `miette` diagnostic.

use std::fmt::Display;

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use owo_colors::Style;

use super::excerpt::Excerpts;
use crate::diagnostic::{Finding, Safety, Severity, Sources, words};
use crate::render::{Terminal, safe};

/// More labels than this would bury the message. JSON has them all.
const MOST_LABELS: usize = 20;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Diagnosis {
    message: String,
    help: String,
    excerpts: Excerpts,
}

impl Diagnostic for Diagnosis {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(&self.help))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels.iter().cloned()))
    }
}

pub fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => Style::new().red().bold(),
        Severity::Warning => Style::new().yellow().bold(),
        Severity::Note => Style::new().cyan().bold(),
    }
}

/// `aside` follows the message, for what is true of the finding in this run only.
pub fn render(finding: &Finding, aside: &str, sources: &Sources, terminal: Terminal) -> String {
    let mut excerpts = Excerpts::default();
    for label in finding.labels.iter().take(MOST_LABELS) {
        excerpts.add(sources, label, terminal.width.saturating_sub(10));
    }
    let mut help = safe(&finding.help);
    if let Some(what) = &finding.depends_on {
        help += &format!("\nThis depends on {}", safe(what));
    }
    match finding.fix.as_ref().map(|fix| fix.safety) {
        Some(Safety::Safe) => help += "\n--fix does this",
        Some(Safety::Unsafe) => help += "\n--diff --unsafe-fixes shows a fix",
        None => {}
    }
    if let Some(more) = finding.labels.len().checked_sub(MOST_LABELS).filter(|&more| more > 0) {
        help += &format!("\n--format json lists {}", words::count(more, "more line"));
    }
    let mut theme = if terminal.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.characters.error = format!("{}[{}]:", finding.severity.name(), finding.rule);
    if terminal.color {
        theme.styles.error = style(finding.severity);
    }
    let wrapping = terminal.wrapping();
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(terminal.width + 2)
        .with_context_lines(1)
        .with_break_words(wrapping.break_words)
        .with_word_separator(wrapping.word_separator)
        .with_word_splitter(wrapping.word_splitter);
    let report = Diagnosis { message: safe(&finding.message) + aside, help, excerpts };
    let mut text = String::new();
    if handler.render_report(&mut text, &report).is_err() {
        text = format!("{}\n{}", report.message, report.help);
    }
    text.trim_start().lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}
