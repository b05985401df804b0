//! The queues as Markdown for a wiki, and as CSV for a spreadsheet.

use super::Shown;
use crate::diagnostic::words::decimal;
use crate::hadoop::{Partition, Resources};
use crate::queues::{Load, Queue};
use crate::render::figures::Figures;
use crate::render::markdown::escape;
use crate::render::sheet::{self, as_text};

fn queues<'a>(shown: &'a Shown, top: &Queue, label: &Partition) -> impl Iterator<Item = &'a Queue> + use<'a> {
    let is_shown = shown.in_partition(label);
    shown.config.subtree(top).iter().filter(move |queue| is_shown[queue.id.index()])
}

pub fn markdown(shown: &Shown, top: &Queue, only: Option<&Partition>) -> String {
    let mut text = format!("# {}\n", escape(&shown.title()));
    for label in shown.chosen(only) {
        text += &format!("\n## {}\n\n", escape(&shown.partition_title(label)));
        text += "| Queue | Guaranteed | Maximum | AM limit (idle cluster) | One user (idle cluster) | Who may submit |\n|---|--:|--:|--:|--:|---|\n";
        for queue in queues(shown, top, label) {
            let it = Figures::of(shown.scale(label), queue, label);
            let who = if queue.takes_applications() { shown.submitters(queue) } else { String::new() };
            let cells = [
                it.marked(&queue.path),
                it.guarantee.words(),
                it.maximum.words(),
                it.am_limit.join(", "),
                it.one_user.join(", "),
                who,
            ];
            text += &format!("| {} |\n", cells.map(|cell| escape(&cell)).join(" | "));
        }
    }
    let legend = "Shares are of the partition. A busy cluster may allow AMs and one user less.".to_owned();
    text + &[legend].into_iter().chain(shown.caveats()).map(|line| format!("\n{}\n", escape(&line))).collect::<String>()
}

/// A figure that is not known is an empty cell.
pub fn csv(shown: &Shown, top: &Queue, only: Option<&Partition>) -> String {
    let names = shown.config.cluster.types.names();
    let first = [
        "queue",
        "partition",
        "leaf",
        "state",
        "absolute_capacity",
        "absolute_maximum_capacity",
        "max_applications",
        "may_submit",
    ];
    let amounts = ["guaranteed", "maximum", "am_limit", "one_user"]
        .into_iter()
        .flat_map(|what| names.iter().map(move |name| as_text(&format!("{what}_{name}"))));
    let mut rows = vec![first.map(String::from).into_iter().chain(amounts).collect::<Vec<_>>()];
    for label in shown.chosen(only) {
        let scale = shown.scale(label);
        for queue in queues(shown, top, label) {
            let it = Figures::of(scale, queue, label);
            let part = scale.sizing.part(queue, label);
            let [capacity, maximum] = [it.guarantee.percent, it.maximum.percent]
                .map(|share| share.map_or(String::new(), |share| decimal(share, 4)));
            let applications = it
                .limits
                .filter(|_| !scale.lacks_nodes_for(queue))
                .map_or(String::new(), |limits| limits.applications().to_string());
            let mut row = vec![
                as_text(&queue.path),
                as_text(label.as_str()),
                queue.is_leaf().to_string(),
                queue.state.value.name().to_owned(),
            ];
            row.extend([capacity, maximum, applications, as_text(&shown.submitters(queue))]);
            let limits = [
                it.limits.map(|it| it.am_limit(label, Load::Idle)),
                it.limits.map(|it| it.user_most(label, Load::Idle, 1)),
            ];
            for amounts in [Some(part.guaranteed.clone()), Some(part.maximum.clone())].into_iter().chain(limits) {
                let cell = |resource: usize| {
                    let is_known =
                        |all: &&Resources| !scale.is_share(all[resource]) && scale.resources().any(|it| it == resource);
                    amounts.as_ref().filter(is_known).map_or(String::new(), |all| all[resource].to_string())
                };
                row.extend((0..names.len()).map(cell));
            }
            rows.push(row);
        }
    }
    sheet::csv(rows)
}
