//! The words of a report, before `text`, `markdown` or `html` lays them out.

use crate::plan::Side;

/// The old side, unless this is a first start, and the new.
pub type Sides<'a> = (Option<&'a Side<'a>>, &'a Side<'a>);

/// A list of findings shows this many. JSON has them all.
pub const MOST_FINDINGS: usize = 20;

/// All that is said of one cluster.
pub struct Page {
    pub name: String,
    /// The name of the old side, if there is one. The new side's may be that of a change, and not of a cluster.
    pub old_name: Option<String>,
    /// Empty for a line diff, which names the files itself.
    pub title: String,
    pub sections: Vec<Section>,
    pub verdict: String,
    pub mood: Mood,
    pub has_changes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Good,
    Careful,
    Bad,
}

pub struct Section {
    pub topic: Topic,
    pub blocks: Vec<Block>,
}

/// In the order in which they stand on a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Edit,
    /// The changes as the only section of a `diff`, which a terminal shows without a heading.
    Diff,
    Nodes,
    Changes,
    NewFindings,
    Guards,
    Refresh,
    Restart,
    Failover,
    Impact,
    Variants,
    Promises,
    Steps,
    Runbook,
    Patch,
    Values,
}

pub enum Block {
    Paragraph(String),
    /// Whether changed keys come to nothing in effect. Markdown and HTML put it beside the verdict.
    Sameness(String),
    /// After its marker, such as "-" or "1.".
    Item(String, String),
    /// To be copied, under the last item.
    Command(String),
    Tree(Vec<Line>),
    /// A unified diff, safe to print.
    Patch(String),
    /// For a terminal, and as one line.
    Finding(String, String),
}

/// Stands for a space at which no line is broken. It is from Unicode's private use area, so no file has a reason to hold it.
pub const GLUE: &str = "\u{e000}";

/// A line of the tree of changes.
pub struct Line {
    /// `+`, `-`, `~`, or a space for what follows from another change.
    pub mark: char,
    pub depth: usize,
    pub text: String,
    /// It names a queue.
    pub is_heading: bool,
}

impl Line {
    pub fn new(mark: char, depth: usize, text: String) -> Self {
        Self { mark, depth, text, is_heading: false }
    }

    pub fn heading(mark: char, depth: usize, text: String) -> Self {
        Self { mark, depth, text, is_heading: true }
    }

    /// The lines under a heading of their own, or nothing if there are none.
    pub fn under(title: &str, mut lines: Vec<Self>) -> Vec<Self> {
        if !lines.is_empty() {
            lines.insert(0, Self::heading(' ', 0, title.to_owned()));
        }
        lines
    }
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Edit => "Edit",
            Self::Diff | Self::Changes => "Changes",
            Self::Nodes => "Nodes",
            Self::NewFindings => "New findings",
            Self::Guards => "Guards",
            Self::Refresh => "Refresh",
            Self::Restart => "Restart",
            Self::Failover => "Failover",
            Self::Impact => "Who is affected",
            Self::Variants => "Variants",
            Self::Promises => "Promises",
            Self::Steps => "Steps",
            Self::Runbook => "Runbook",
            Self::Patch => "The file",
            Self::Values => "Values to set",
        }
    }
}

impl Page {
    /// A page that is only its verdict, for a cluster that has no new side.
    pub fn of_verdict(name: &str, verdict: String, mood: Mood) -> Self {
        Self {
            name: name.to_owned(),
            old_name: None,
            title: name.to_owned(),
            sections: Vec::new(),
            verdict,
            mood,
            has_changes: true,
        }
    }

    pub fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    pub fn sameness(&self) -> Option<&str> {
        self.sections.iter().flat_map(|section| &section.blocks).find_map(|block| match block {
            Block::Sameness(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Adds to the section on `topic`, which is begun at its place if there is none yet.
    pub fn add(&mut self, topic: Topic, blocks: Vec<Block>) {
        let at = self.sections.partition_point(|section| section.topic < topic);
        match self.sections.get_mut(at).filter(|section| section.topic == topic) {
            Some(section) => section.blocks.extend(blocks),
            None => self.sections.insert(at, Section { topic, blocks }),
        }
    }
}
