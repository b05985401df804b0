//! One queue in full, a section to a file.

mod access;
mod applications;
mod capacity;
mod settings;
mod users;

pub(super) use access::describe as describe_mapping;
pub(super) use applications::bound;

use super::Shown;
use super::layout::Page;
use crate::cluster::Size;
use crate::explain::idle::{Executors, Job};
use crate::hadoop::Partition;
use crate::queues::{Limits, Queue, QueueKind};
use crate::render::Terminal;

pub fn render(
    shown: &Shown,
    queue: &Queue,
    only: Option<&Partition>,
    am: Option<&Size>,
    executors: Option<(&Executors, Job)>,
    terminal: Terminal,
) -> String {
    let mut page = Page::new(shown, terminal);
    page.line("", &shown.title());
    let kind = match queue.kind.value {
        QueueKind::Leaf => "a leaf",
        QueueKind::Parent if queue.flexible.value => "a parent that creates queues on demand",
        QueueKind::Parent => "a parent",
        QueueKind::Managed => "a managed parent, which creates its leaves on demand",
        QueueKind::Plan => "a reservable queue",
        QueueKind::Unbooked => "the leaf that holds what its reservable parent has not booked",
    };
    page.heading(&format!("{} is {kind}, {}", queue.path, queue.state.value.name()));
    for text in shown.descriptions(queue) {
        page.line("  ", &text);
    }
    if let Some((executors, job)) = executors {
        page.facts("executors", shown.executor_lines(executors, job));
    }
    let label = only.unwrap_or(queue.home_partition());
    // The heading has the state.
    for (name, text) in shown.summary(queue, label).iter().skip(1) {
        page.fact(name, text);
    }
    if let Some(facts) = shown.summary_of_new_leaf(queue, label) {
        page.heading("The first leaf that it would create");
        for (name, text) in &facts {
            page.fact(name, text);
        }
    }
    settings::table(&mut page, queue);
    settings::templates(&mut page, queue);
    let labels =
        shown.partitions().into_iter().filter(|&label| only.map_or(queue.share(label).is_some(), |only| only == label));
    let labels: Vec<&Partition> = labels.collect();
    figures(&mut page, queue, &labels, am, "");
    if let Some((config, leaf)) =
        shown.config.with_new_leaf(&shown.input.settings, queue).filter(|_| labels.contains(&Partition::DEFAULT))
    {
        let grown = shown.with_config(&config);
        let mut more = Page::new(&grown, terminal);
        figures(&mut more, &config[leaf], &[Partition::DEFAULT], am, "The first new leaf. ");
        page.append(more);
    }
    access::rights(&mut page, queue);
    access::mappings(&mut page, queue);
    page.finish()
}

/// The formulas with their numbers; `lead` begins each heading.
fn figures(page: &mut Page, queue: &Queue, labels: &[&Partition], am: Option<&Size>, lead: &str) {
    let shown = page.shown;
    for &label in labels {
        let scale = shown.scale(label);
        page.heading(&format!("{lead}{}", shown.partition_title(label)));
        if queue.share(label).is_none() {
            let why = if queue.may_use(label) { "has no capacity key for it" } else { "may not use it" };
            page.line("  ", &format!("{} {why}, so gets nothing here.", queue.path));
            continue;
        }
        capacity::shares(page, scale, queue, label);
        if let Some(limits) = Limits::of(shown.config, scale.sizing, queue).filter(|&limits| !scale.rejects_all(limits))
        {
            applications::masters(page, scale, limits, label, am);
            users::limits(page, scale, limits, label);
        }
    }
    let scale = shown.scale(Partition::DEFAULT);
    if let Some(limits) = Limits::of(shown.config, scale.sizing, queue) {
        page.heading(&format!("{lead}Applications"));
        applications::limits(page, scale, limits);
    }
}
