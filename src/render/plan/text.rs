//! Pages for a terminal.

use owo_colors::Style;

use super::page::{Block, GLUE, Line, Mood, Page, Section, Topic};
use super::report::PlanReport;
use crate::render::{Terminal, safe};

impl PlanReport {
    pub fn text(&self) -> String {
        let mut parts: Vec<String> = self.pages().map(|one| page(one, self.terminal)).collect();
        parts.extend(self.total().map(|total| total + "\n"));
        parts.join("\n")
    }

    /// All but the last line of each page, for a format whose own output has no room for it.
    pub fn details(&self) -> String {
        let plain = Terminal { color: false, ..self.terminal };
        self.pages().flat_map(|page| &page.sections).map(|one| section(one, plain) + "\n").collect()
    }
}

fn page(page: &Page, terminal: Terminal) -> String {
    let mut parts = Vec::from_iter(
        (!page.title.is_empty()).then(|| terminal.paint(&terminal.paragraph("", &page.title), Style::new().bold())),
    );
    parts.extend(page.sections.iter().map(|one| section(one, terminal)).filter(|text| !text.is_empty()));
    let style = match page.mood {
        Mood::Good => Style::new().green(),
        Mood::Careful => Style::new().yellow(),
        Mood::Bad => Style::new().red(),
    };
    // The verdict stays on one line, so that a log can be searched for it.
    parts.extend((!page.verdict.is_empty()).then(|| terminal.paint(&safe(&page.verdict), style.bold()) + "\n"));
    parts.join("\n")
}

fn section(section: &Section, terminal: Terminal) -> String {
    let heading = terminal.paint(section.topic.heading(), Style::new().bold().underline()) + "\n";
    let mut text = if section.topic == Topic::Diff { String::new() } else { heading };
    for (at, one) in section.blocks.iter().enumerate() {
        let stands_apart = |block: &Block| matches!(block, Block::Finding(..) | Block::Tree(_));
        let is_apart = at > 0 && (matches!(one, Block::Finding(..)) || stands_apart(&section.blocks[at - 1]));
        text += &(if is_apart { "\n" } else { "" }.to_owned() + &block(one, terminal));
    }
    text
}

fn block(block: &Block, terminal: Terminal) -> String {
    match block {
        Block::Paragraph(text) | Block::Sameness(text) => terminal.paragraph("", text),
        Block::Item(marker, text) => terminal.paragraph(&format!("{marker} "), text),
        Block::Command(command) => format!("     {}\n", terminal.paint(&safe(command), Style::new().cyan())),
        Block::Tree(lines) => tree(lines, terminal),
        Block::Patch(patch) => {
            patch.lines().map(|line| terminal.paint(line, style(line.chars().next().unwrap_or(' '))) + "\n").collect()
        }
        Block::Finding(text, _) => text.clone(),
    }
}

fn style(mark: char) -> Style {
    match mark {
        '+' => Style::new().green(),
        '-' => Style::new().red(),
        '~' => Style::new().yellow(),
        _ => Style::new(),
    }
}

pub fn tree(lines: &[Line], terminal: Terminal) -> String {
    let line = |line: &Line| {
        // However deep the tree, half the width is left for the text.
        let lead = format!("{} {}", line.mark, " ".repeat((2 * line.depth).min(terminal.width / 2)));
        let further = " ".repeat(lead.len() + 2);
        let text = safe(&line.text);
        let text = textwrap::fill(&text, terminal.wrapping().initial_indent(&lead).subsequent_indent(&further));
        let own = if line.is_heading { style(line.mark).bold() } else { style(line.mark) };
        terminal.paint(&text.replace(GLUE, " "), own) + "\n"
    };
    lines.iter().map(line).collect()
}
