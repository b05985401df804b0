//! Pages for tenants: the verdict, the queues before and after, and then all that the text says.

use super::page::{Block, Mood};
use super::report::{PlanReport, Reported};
use super::text;
use crate::render::Terminal;
use crate::render::html::{self, escape};

impl PlanReport {
    pub fn html(&self) -> String {
        let title = match &self.clusters[..] {
            [one] if !self.is_sweep() => one.page.heading().to_owned(),
            _ => self.total().unwrap_or_default(),
        };
        let page = |Reported { page, pictures, .. }: &Reported| {
            let (class, sign) = match page.mood {
                Mood::Good => ("good", "✓"),
                Mood::Careful => ("careful", "⚠"),
                Mood::Bad => ("bad", "✕"),
            };
            let heading =
                if self.is_sweep() { format!("<h2>{}</h2>\n", escape(page.heading())) } else { String::new() };
            let verdict = (!page.verdict.is_empty()).then(|| format!("{sign} {}", page.verdict));
            let sections = page.sections.iter().map(|section| {
                format!(
                    "<h2>{}</h2>\n{}",
                    section.topic.heading(),
                    section.blocks.iter().map(block).collect::<String>()
                )
            });
            heading
                + &html::paragraphs(&format!("verdict {class}"), verdict)
                + &pictures.concat()
                + &sections.collect::<String>()
        };
        html::page(
            &title,
            "",
            &(html::paragraphs("verdict bad", self.gaps().map(|(_, why)| why))
                + &self.clusters.iter().map(page).collect::<String>()),
        )
    }
}

fn block(block: &Block) -> String {
    let lines = |text: &str| format!("<pre>{}</pre>\n", text.lines().map(escape).collect::<Vec<_>>().join("\n"));
    match block {
        Block::Paragraph(text) | Block::Finding(_, text) => html::paragraphs("", [text]),
        Block::Item(marker, text) => html::paragraphs("", [format!("{marker} {text}")]),
        Block::Command(command) => format!("<pre>{}</pre>\n", escape(command)),
        Block::Tree(all) => lines(&text::tree(all, Terminal { width: 120, color: false })),
        Block::Patch(patch) => lines(patch),
    }
}
