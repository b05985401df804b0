//! A change of nodes in words.

use super::page::{Block, Mood};
use crate::cluster::Nodes;
use crate::diagnostic::words::{self, count};
use crate::hadoop::Partition;
use crate::plan::Resize;

/// It holds of every resize.
pub const UNCHECKED: &str = "Containers on a node that goes are lost, and what runs there now was not looked at.";

fn outline(nodes: &Nodes, label: &Partition) -> String {
    let own = || nodes.groups().iter().filter(|group| group.label == label);
    let memory = own().map(|group| group.size.memory * i64::from(group.count)).sum();
    let vcores: i64 = own().map(|group| group.size.vcores * i64::from(group.count)).sum();
    match nodes.count(label) {
        0 => "no node".to_owned(),
        number => format!("{} ({}, {})", count(number, "node"), words::memory(memory), count(vcores, "vcore")),
    }
}

pub fn partitions(resize: &Resize) -> impl Iterator<Item = Block> {
    resize.partitions.iter().map(|label| {
        let name =
            if label.is_default() { "The default partition".to_owned() } else { format!("The partition {label}") };
        let [old, new] = resize.nodes.each_ref().map(|nodes| outline(nodes, label));
        Block::Paragraph(if old == new {
            format!("{name} keeps {old}.")
        } else {
            format!("{name} goes from {old} to {new}.")
        })
    })
}

/// For a plan that does not fail. It is never called safe, since that depends on work that the plan may not know.
pub fn last_line(resize: &Resize, mood: Mood) -> (String, Mood) {
    let cautions = if mood == Mood::Good { "" } else { ", with the cautions above" };
    let falls = match resize.lower_guarantees {
        0 => "no leaf's guarantee falls".to_owned(),
        queues => format!("the guarantee falls in {}", count(queues, "queue")),
    };
    let text = format!("Hadoop accepts it on the new nodes{cautions}, and {falls}");
    (text, if resize.lower_guarantees > 0 { Mood::Careful } else { mood })
}
