//! `show` as a page for tenants: a view for each parent, with its chart, its children, and the details of the one chosen.

use serde::Serialize;

use super::Shown;
use super::summary::Fact;
use crate::algorithms::sort;
use crate::diagnostic::{Finding, Severity};
use crate::hadoop::Partition;
use crate::queues::Queue;
use crate::render::figures::Figures;
use crate::render::html;
use crate::render::html::gauge::Gauge;
use crate::render::html::icicle::{Chart, Icicle};

/// Sizing a new leaf copies the whole tree, so only this many parents get figures for theirs.
const MOST_PREVIEWS: usize = 200;

/// What `page.html` shows.
#[derive(Serialize)]
struct Page<'a> {
    title: html::Title,
    partitions: Vec<Link>,
    views: Vec<View<'a>>,
    /// Every queue by its name, for a reader who does not know where it is.
    index: Vec<Entry<'a>>,
    caveats: Vec<String>,
}

#[derive(Serialize)]
struct Link {
    id: String,
    text: String,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: String,
    name: &'a str,
    path: &'a str,
}

/// One parent in one partition. The page shows one view at a time.
#[derive(Serialize)]
struct View<'a> {
    partition: String,
    /// The partition's name alone.
    label: &'a str,
    /// From the page's top queue down to the parent.
    lineage: Vec<Link>,
    chart: Chart,
    children: Vec<Child>,
    /// The parent, and those children that have no view of their own.
    queues: Vec<Details<'a>>,
}

#[derive(Serialize)]
struct Child {
    mark: &'static str,
    link: Link,
    gauge: Gauge,
    guarantee: String,
    maximum: String,
}

#[derive(Serialize)]
struct Details<'a> {
    id: String,
    path: String,
    /// It is the queue whose view this is.
    is_parent: bool,
    descriptions: Vec<String>,
    facts: Vec<Fact>,
    /// The facts of the first leaf that it would create.
    new_leaf: Vec<Fact>,
    /// The same queue in other partitions.
    elsewhere: Vec<Link>,
    findings: &'a [ShownFinding<'a>],
}

#[derive(Clone, Serialize)]
struct ShownFinding<'a> {
    is_note: bool,
    severity: &'static str,
    rule: &'static str,
    message: &'a str,
    help: &'a str,
}

/// What the rules say of one queue.
#[derive(Clone, Default)]
struct Flagged<'a> {
    findings: Vec<ShownFinding<'a>>,
    /// It or a queue below it has a warning.
    is_warned: bool,
}

/// Which queues the page has in each partition, and their anchors.
struct Anchors<'a> {
    /// The page opens on the first. With each, for every queue, whether it is shown there.
    partitions: Vec<(&'a Partition, Vec<bool>)>,
}

impl<'a> Anchors<'a> {
    fn new(shown: &'a Shown, top: &Queue, only: Option<&'a Partition>) -> Self {
        let mut partitions = Vec::from_iter(shown.chosen(only).map(|label| (label, shown.in_partition(label))));
        let first = partitions.iter().position(|(label, has)| *label == top.home_partition() && has[top.id.index()]);
        if let Some(first) = first {
            partitions[..=first].rotate_right(1);
        }
        // The top queue has a view in every partition, if only to say that it has nothing there.
        for (_, has) in &mut partitions {
            has[top.id.index()] = true;
        }
        Self { partitions }
    }

    fn of(&self, queue: &Queue) -> impl Iterator<Item = &'a Partition> + Clone {
        let at = queue.id.index();
        self.partitions.iter().filter(move |(_, has)| has[at]).map(|&(label, _)| label)
    }

    /// The partition on which a queue opens: the one in which its applications run, if the page has it there.
    fn home(&self, queue: &Queue) -> Option<&'a Partition> {
        self.of(queue).find(|&label| label == queue.home_partition()).or_else(|| self.of(queue).next())
    }

    /// The path, and in a partition other than the queue's own also that, as in `root.ml@gpu`.
    fn id(&self, queue: &Queue, label: &Partition) -> String {
        let path = anchor(&queue.path);
        if self.home(queue) == Some(label) { path } else { format!("{path}@{}", anchor(label.as_str())) }
    }
}

/// A name that needs no escaping in a URL or a style sheet. Any other character becomes `~`, its code and another `~`.
fn anchor(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._-".contains(c);
    name.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("~{:x}~", u32::from(c)) }).collect()
}

/// Makes the views of one partition.
struct PartitionViews<'a> {
    shown: &'a Shown<'a>,
    top: &'a Queue,
    anchors: &'a Anchors<'a>,
    label: &'a Partition,
    /// By queue, like `flagged`.
    is_shown: &'a [bool],
    flagged: &'a [Flagged<'a>],
    /// The parents whose new leaf is given figures.
    previewed: &'a [&'a Queue],
}

pub fn render(shown: &Shown, top: &Queue, only: Option<&Partition>, findings: &[Finding]) -> String {
    let flagged = by_queue(shown, findings);
    let anchors = Anchors::new(shown, top, only);
    let queues = shown.config.subtree(top);
    let previewed = Vec::from_iter(queues.iter().filter(|queue| queue.creates_queues()).take(MOST_PREVIEWS));
    let listed = queues.iter().filter(|queue| anchors.home(queue).is_some());
    let mut index = Vec::from_iter(listed.map(|it| Entry { id: anchor(&it.path), name: &it.name, path: &it.path }));
    sort::by(&mut index, |a, b| (a.name, a.path).cmp(&(b.name, b.path)));
    let title =
        html::Title::new("Queues of", shown.input.instance.as_ref().unwrap_or(&shown.input.name), shown.title());
    let mut page = Page { title, partitions: Vec::new(), views: Vec::new(), index, caveats: shown.caveats() };
    for (label, is_shown) in &anchors.partitions {
        let partition =
            PartitionViews { shown, top, anchors: &anchors, label, is_shown, flagged: &flagged, previewed: &previewed };
        page.partitions.push(Link { id: anchors.id(top, label), text: shown.partition_title(label) });
        page.views.extend(partition.views());
    }
    html::render(include_str!("page.html"), &page)
}

/// A finding about no queue counts as root's.
fn by_queue<'a>(shown: &Shown, findings: &'a [Finding]) -> Vec<Flagged<'a>> {
    let config = shown.config;
    let mut all = vec![Flagged::default(); config.queues.len()];
    for finding in findings {
        let queue = finding.queue.as_deref().and_then(|path| config.at_path(path)).unwrap_or(config.root());
        let is_note = finding.severity == Severity::Note;
        all[queue.id.index()].findings.push(ShownFinding {
            is_note,
            severity: finding.severity.name(),
            rule: finding.rule,
            message: &finding.message,
            help: &finding.help,
        });
        for above in config.lineage(queue) {
            all[above.id.index()].is_warned |= !is_note;
        }
    }
    all
}

impl<'a> PartitionViews<'a> {
    /// Where a link to a queue leads. The default partition's chart has every queue, so there a leaf opens on the
    /// partition in which its applications run.
    fn target(&self, queue: &Queue) -> String {
        let is_leaf_in_default = self.label.is_default() && queue.children.is_empty() && queue.id != self.top.id;
        if is_leaf_in_default { anchor(&queue.path) } else { self.anchors.id(queue, self.label) }
    }

    fn link(&self, queue: &Queue, text: String) -> Link {
        Link { id: self.target(queue), text }
    }

    fn mark(&self, queue: &Queue) -> &'static str {
        if self.flagged[queue.id.index()].is_warned { "⚠ " } else { "" }
    }

    fn views(&self) -> Vec<View<'a>> {
        let config = self.shown.config;
        let is_shown = self.is_shown;
        let has_view =
            |queue: &Queue| queue.id == self.top.id || queue.children.iter().any(|child| is_shown[child.index()]);
        let view = |parent: &Queue| {
            let children: Vec<&Queue> =
                config.children(&config[parent.id]).filter(|it| is_shown[it.id.index()]).collect();
            let leaves = children.iter().filter(|child| !has_view(child)).map(|leaf| self.details(leaf, false));
            View {
                partition: self.shown.partition_title(self.label),
                label: self.label.name(),
                lineage: self.lineage(parent),
                chart: self.chart(parent),
                children: children.iter().map(|child| self.child(child)).collect(),
                queues: [self.details(parent, true)].into_iter().chain(leaves).collect(),
            }
        };
        config.subtree(self.top).iter().filter(|queue| has_view(queue)).map(view).collect()
    }

    fn lineage(&self, queue: &Queue) -> Vec<Link> {
        let upwards = self.shown.config.lineage(queue).filter(|it| it.id >= self.top.id);
        let mut links: Vec<Link> = upwards.map(|it| self.link(it, it.name.clone())).collect();
        links.reverse();
        links
    }

    fn chart(&self, parent: &Queue) -> Chart {
        let icicle = Icicle {
            scale: self.shown.scale(self.label),
            label: self.label,
            mark: &|queue| self.mark(queue),
            link: &|queue| Some(self.target(queue)),
        };
        icicle.draw(parent, icicle.height(parent))
    }

    fn child(&self, queue: &Queue) -> Child {
        let figures = Figures::of(self.shown.scale(self.label), queue, self.label);
        Child {
            mark: self.mark(queue),
            link: self.link(queue, figures.marked(&queue.name)),
            gauge: Gauge::new(&figures),
            guarantee: figures.guarantee.words(),
            maximum: figures.maximum.words(),
        }
    }

    fn details(&self, queue: &Queue, is_parent: bool) -> Details<'a> {
        let is_previewed = queue.creates_queues() && self.previewed.iter().any(|it| it.id == queue.id);
        let new_leaf = is_previewed.then(|| self.shown.summary_of_new_leaf(queue, self.label));
        let others = self.anchors.of(queue).filter(|&label| label != self.label);
        Details {
            id: self.anchors.id(queue, self.label),
            path: queue.path.clone(),
            is_parent,
            descriptions: self.shown.descriptions(queue),
            facts: self.shown.summary(queue, self.label),
            new_leaf: new_leaf.flatten().unwrap_or_default(),
            elsewhere: others.map(|it| Link { id: self.anchors.id(queue, it), text: it.name().to_owned() }).collect(),
            findings: &self.flagged[queue.id.index()].findings,
        }
    }
}
