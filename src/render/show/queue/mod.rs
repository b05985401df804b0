//! One queue in full, a section to a file.

mod access;
mod applications;
mod capacity;
mod page;
mod settings;
mod users;

use page::Page;

use super::Shown;
use crate::cluster::Size;
use crate::queues::{Kind, Limits, Queue};
use crate::render::Terminal;

pub fn render(shown: &Shown, queue: &Queue, only: Option<&str>, am: Option<&Size>, terminal: Terminal) -> String {
    let mut page = Page::new(shown, terminal);
    page.line("", &shown.title());
    let kind = match queue.kind.value {
        Kind::Leaf => "a leaf",
        Kind::Parent if queue.flexible.value => "a parent that creates queues on demand",
        Kind::Parent => "a parent",
        Kind::Managed => "a managed parent, which creates its leaves on demand",
        Kind::Plan => "a reservable queue",
        Kind::Unbooked => "the leaf that holds what its reservable parent has not booked",
    };
    page.heading(&format!("{} is {kind}, {}", queue.path, queue.state.value.name()));
    settings::descriptions(&mut page, queue);
    settings::table(&mut page, queue);
    settings::templates(&mut page, queue);
    let labels =
        shown.partitions().into_iter().filter(|&label| only.map_or(queue.share(label).is_some(), |only| only == label));
    for label in labels {
        let scale = shown.scale(label);
        page.heading(&shown.partition_title(label));
        capacity::shares(&mut page, scale, queue, label);
        if let Some(limits) = Limits::of(shown.config, scale.sizing, queue) {
            applications::masters(&mut page, scale, limits, label, am);
            users::limits(&mut page, scale, limits, label);
        }
    }
    let scale = shown.scale("");
    if let Some(limits) = Limits::of(shown.config, scale.sizing, queue) {
        applications::limits(&mut page, scale, limits);
    }
    access::rights(&mut page, queue);
    access::mappings(&mut page, queue);
    page.finish()
}
