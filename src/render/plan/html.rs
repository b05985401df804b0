//! Pages for tenants: the verdict, the queues before and after, and then all that the text says.

use serde::Serialize;

use super::page::{Block, GLUE, Line, Mood};
use super::picture::Picture;
use super::report::{PlanReport, Reported};

use crate::render::html;

/// What `page.html` shows.
#[derive(Serialize)]
struct Document<'a> {
    title: html::Title,
    gaps: Vec<&'a str>,
    clusters: Vec<Cluster<'a>>,
}

#[derive(Serialize)]
struct Cluster<'a> {
    /// Only in a sweep. A lone cluster's is the title.
    heading: Option<&'a str>,
    class: &'static str,
    sign: &'static str,
    verdict: &'a str,
    sameness: Option<&'a str>,
    pictures: &'a [Picture],
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    heading: &'static str,
    parts: Vec<Part>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    Paragraph(String),
    /// In a fixed-width font, with their spaces kept.
    Lines(Vec<String>),
    /// The browser wraps these, so that they keep their indents on a narrow screen.
    Tree(Vec<TreeLine>),
}

#[derive(Serialize)]
struct TreeLine {
    mark: char,
    depth: usize,
    text: String,
    is_heading: bool,
}

impl PlanReport {
    pub fn html(&self) -> String {
        let title = match &self.clusters[..] {
            [one] if !self.is_sweep() => html::Title::new(
                "Changes to the queues of",
                one.page.old_name.as_ref().unwrap_or(&one.page.name),
                one.page.heading().to_owned(),
            ),
            _ => {
                html::Title { heading: "Changes to the queues".to_owned(), subtitle: self.total().unwrap_or_default() }
            }
        };
        let document = Document {
            title,
            gaps: self.gaps().map(|(_, why)| why).collect(),
            clusters: self.clusters.iter().map(|one| cluster(one, self.is_sweep())).collect(),
        };
        html::render(include_str!("page.html"), &document)
    }
}

fn cluster(Reported { page, pictures, .. }: &Reported, has_heading: bool) -> Cluster<'_> {
    let (class, sign) = match page.mood {
        Mood::Good => ("good", "✓"),
        Mood::Careful => ("careful", "⚠"),
        Mood::Bad => ("bad", "✕"),
    };
    let sections = page.sections.iter().map(|section| Section {
        heading: section.topic.heading(),
        parts: section.blocks.iter().filter_map(part).collect(),
    });
    Cluster {
        heading: has_heading.then(|| page.heading()),
        class,
        sign,
        verdict: &page.verdict,
        sameness: page.sameness(),
        pictures,
        sections: sections.collect(),
    }
}

fn part(block: &Block) -> Option<Part> {
    let line = |&Line { mark, depth, ref text, is_heading }: &Line| TreeLine {
        mark,
        depth,
        text: text.replace(GLUE, " "),
        is_heading,
    };
    Some(match block {
        Block::Sameness(_) => return None,
        Block::Paragraph(text) | Block::Finding(_, text) => Part::Paragraph(text.clone()),
        Block::Item(marker, text) => Part::Paragraph(format!("{marker} {text}")),
        Block::Command(command) => Part::Lines(vec![command.clone()]),
        Block::Tree(all) => Part::Tree(all.iter().map(line).collect()),
        Block::Patch(patch) => Part::Lines(patch.lines().map(String::from).collect()),
    })
}
