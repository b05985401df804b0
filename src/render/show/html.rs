//! `show` as a page for tenants: a view for each parent, with its chart, its children, and the details of the one chosen.

use serde::Serialize;

use super::Shown;
use crate::cluster::time;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::Partition;
use crate::queues::Queue;
use crate::render::figures::Figures;
use crate::render::html;
use crate::render::html::gauge::Gauge;
use crate::render::html::icicle::{Chart, Icicle};

/// What `page.html` shows.
#[derive(Serialize)]
struct Page<'a> {
    title: html::Title,
    partitions: Vec<Link>,
    views: Vec<View<'a>>,
    caveats: Vec<String>,
}

#[derive(Serialize)]
struct Link {
    id: String,
    text: String,
}

/// One parent in one partition. The page shows one view at a time.
#[derive(Serialize)]
struct View<'a> {
    partition: String,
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
    facts: Vec<(&'static str, String)>,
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

/// Makes the views of one partition.
struct PartitionViews<'a> {
    shown: &'a Shown<'a>,
    top: &'a Queue,
    /// The partition's place among those on the page.
    number: usize,
    label: &'a Partition,
    /// By queue.
    flagged: &'a [Flagged<'a>],
}

pub fn render(shown: &Shown, top: &Queue, only: Option<&Partition>, findings: &[Finding]) -> String {
    let flagged = by_queue(shown, findings);
    let title =
        html::Title::new("Queues of", shown.input.instance.as_ref().unwrap_or(&shown.input.name), shown.title());
    let mut page = Page { title, partitions: Vec::new(), views: Vec::new(), caveats: shown.caveats() };
    for (number, label) in shown.chosen(only).enumerate() {
        let partition = PartitionViews { shown, top, number, label, flagged: &flagged };
        page.partitions.push(partition.link(top, shown.partition_title(label)));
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
    fn id(&self, queue: &Queue) -> String {
        format!("p{}q{}", self.number, queue.id.index())
    }

    fn link(&self, queue: &Queue, text: String) -> Link {
        Link { id: self.id(queue), text }
    }

    fn mark(&self, queue: &Queue) -> &'static str {
        if self.flagged[queue.id.index()].is_warned { "⚠ " } else { "" }
    }

    fn views(&self) -> Vec<View<'a>> {
        let config = self.shown.config;
        let is_shown = self.shown.in_partition(self.label);
        let has_view =
            |queue: &Queue| queue.id == self.top.id || queue.children.iter().any(|child| is_shown[child.index()]);
        let view = |parent: &Queue| {
            let children: Vec<&Queue> =
                config.children(&config[parent.id]).filter(|it| is_shown[it.id.index()]).collect();
            let leaves = children.iter().filter(|child| !has_view(child)).map(|leaf| self.details(leaf, false));
            View {
                partition: self.shown.partition_title(self.label),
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
            link: &|queue| Some(self.id(queue)),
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
        Details {
            id: self.id(queue),
            path: queue.path.clone(),
            is_parent,
            facts: self.facts(queue),
            findings: &self.flagged[queue.id.index()].findings,
        }
    }

    fn facts(&self, queue: &Queue) -> Vec<(&'static str, String)> {
        let shown = self.shown;
        let scale = shown.scale(self.label);
        let it = Figures::of(scale, queue, self.label);
        let mut facts = vec![
            ("State", it.marked(queue.state.value.name())),
            ("Guaranteed", it.guarantee.words()),
            ("Maximum", it.maximum.words()),
        ];
        if let Some(limits) = it.limits {
            facts.extend([("One user", it.one_user.join(", ")), ("AMs", it.am_limit.join(", "))]);
            let counts = || format!("{}, and {} for one user", limits.applications(), limits.applications_per_user());
            facts.extend((!scale.lacks_nodes_for(queue)).then(|| ("Applications", counts())));
            facts.push(("Largest container", scale.exact().inline(&shown.largest_container(queue))));
            let lifetime = u32::try_from(queue.maximum_lifetime.value).ok().filter(|&seconds| seconds > 0);
            facts.extend(lifetime.map(|seconds| ("Killed after", time::text(seconds))));
            facts.push((
                "Preempted",
                if shown.config.preemption_disabled(queue) { "never" } else { "above its guarantee" }.to_owned(),
            ));
        }
        facts.extend(
            (!queue.children.is_empty())
                .then(|| ("Below it", words::count(shown.config.subtree(queue).len() - 1, "queue"))),
        );
        facts.extend(shown.bookable(queue).map(|text| ("Bookings", text)));
        facts.extend(queue.creates_queues().then(|| ("New queues", "created on demand".to_owned())));
        facts.extend(queue.takes_applications().then(|| ("Who may submit", shown.submitters(queue))));
        facts
    }
}
