//! Pages for a pull request: the verdicts first, long parts folded, and all within one comment.

use super::page::{Block, Mood, Page, Section, Topic};
use super::report::PlanReport;
use super::text;
use crate::algorithms::sort;
use crate::render::markdown::escape;
use crate::render::{Terminal, safe};

/// GitHub takes 65,536 characters in a comment. The rest is left for whoever posts it.
const MOST_BYTES: usize = 60_000;
/// A section of more lines is folded.
const MOST_OPEN_LINES: usize = 15;
const CUT: &str = "\n_The rest is left out to fit a comment; run capsched for all of it._\n";

impl PlanReport {
    pub fn markdown(&self) -> String {
        let mut rows: Vec<String> =
            self.gaps().map(|(mood, why)| format!("- {} {}\n", sign(mood), escape(why))).collect();
        // What fails comes first, so that it is never cut.
        let (mut pages, others): (Vec<&Page>, Vec<&Page>) = self.pages().partition(|page| page.mood == Mood::Bad);
        pages.extend(others);
        rows.extend(pages.iter().map(|page| {
            let sameness = page.sameness().map_or(String::new(), |text| format!(" {}", escape(text)));
            format!("- {} **{}**: {}{sameness}\n", sign(page.mood), escape(&page.name), escape(&page.verdict))
        }));
        let total = self.total().map_or(String::new(), |total| total + "\n\n");
        let mut all = format!("## capsched\n\n{total}{}", fit(rows, MOST_BYTES / 2));
        for (at, page) in pages.iter().enumerate() {
            let room = MOST_BYTES.saturating_sub(all.len()) / (pages.len() - at).min(10);
            if room < 2_000 {
                return all + CUT;
            }
            all += &self::page(page, room);
        }
        all
    }
}

fn sign(mood: Mood) -> char {
    match mood {
        Mood::Good => '✅',
        Mood::Careful => '⚠',
        Mood::Bad => '❌',
    }
}

/// As many whole parts as fit in `room`.
fn fit(parts: impl IntoIterator<Item = String>, room: usize) -> String {
    let mut text = String::new();
    for part in parts {
        if text.len() + part.len() + CUT.len() > room {
            return text + CUT;
        }
        text += &part;
    }
    text
}

/// Short sections get all that they need, and the long ones share the rest.
fn page(page: &Page, room: usize) -> String {
    let title = fit([format!("\n### {}\n", escape(page.heading()))], room / 4);
    let mut order = Vec::from_iter(0..page.sections.len());
    sort::by_key(&mut order, |&at| section(&page.sections[at], room).len());
    let mut left = room - title.len();
    let mut texts = vec![String::new(); order.len()];
    for (done, &at) in order.iter().enumerate() {
        texts[at] = section(&page.sections[at], left / (order.len() - done));
        left = left.saturating_sub(texts[at].len());
    }
    title + &texts.concat()
}

fn section(section: &Section, room: usize) -> String {
    let room = room.saturating_sub(100);
    let body = fit(section.blocks.iter().map(|one| block(one, room * 3 / 4)), room);
    let title = section.topic.heading();
    match body.lines().filter(|line| !line.is_empty()).count() {
        0 => String::new(),
        lines if lines > MOST_OPEN_LINES || section.topic == Topic::Runbook => {
            format!("\n<details><summary>{title}</summary>\n{body}\n</details>\n")
        }
        _ => format!("\n#### {title}\n{body}"),
    }
}

fn block(block: &Block, room: usize) -> String {
    match block {
        Block::Paragraph(text) => format!("\n{}\n", escape(text)),
        Block::Sameness(_) => String::new(),
        Block::Item(marker, text) => format!("\n{marker} {}\n", escape(text)),
        Block::Finding(_, line) => format!("\n- {}\n", escape(line)),
        Block::Command(command) => fenced("sh", &safe(command), "   ", room),
        Block::Tree(lines) => fenced("diff", &text::tree(lines, Terminal { width: 100, color: false }), "", room),
        Block::Patch(patch) => fenced("diff", patch, "", room),
    }
}

/// The fence is longer than any run of backticks within.
fn fenced(language: &str, text: &str, indent: &str, room: usize) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let lines = fit(text.lines().map(|line| format!("{indent}{line}\n")), room);
    let (lines, cut) = lines.strip_suffix(CUT).map_or((lines.as_str(), ""), |lines| (lines, CUT));
    format!("\n{indent}{fence}{language}\n{lines}{indent}{fence}\n{cut}")
}
