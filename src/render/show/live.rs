//! `show` on a running cluster: the figures that its ResourceManager reports, with nothing worked out.

use std::collections::{BTreeMap, BTreeSet};

use owo_colors::Style;
use serde_json::{Value, json};

use crate::cluster::Size;
use crate::cluster::rest::{ClusterReport, LiveQueue};
use crate::diagnostic::words::{self, count, decimal};
use crate::render::{JSON_VERSION, Terminal, json_text, safe, table};

fn labels(report: &ClusterReport, only: Option<&str>) -> BTreeSet<String> {
    let is_wanted = |label: &String| only.is_none_or(|only| only == label || only == "default" && label.is_empty());
    report.queues.iter().flat_map(LiveQueue::labels).filter(is_wanted).collect()
}

fn tally<'a>(states: impl Iterator<Item = &'a String>) -> BTreeMap<&'a str, usize> {
    states.fold(BTreeMap::new(), |mut all, state| {
        *all.entry(state).or_default() += 1;
        all
    })
}

pub fn text(report: &ClusterReport, only: Option<&str>, terminal: Terminal) -> String {
    let version = report.version.as_ref().map_or(String::new(), |version| format!(": Hadoop {version}"));
    let mut text = terminal.paragraph("", &format!("{}{version}, as the ResourceManager reports it", report.name));
    let tallies = [
        ("node", report.nodes.as_ref().map(|all| tally(all.iter().map(|it| &it.state)))),
        ("application", report.apps.as_ref().map(|all| tally(all.iter().map(|it| &it.state)))),
    ];
    for (noun, states) in tallies.into_iter().filter_map(|(noun, states)| Some((noun, states?))) {
        let each = words::list(states.iter().map(|(state, number)| format!("{number} {state}")), "and");
        let total = count(states.values().sum::<usize>(), noun);
        text += &terminal.paragraph("", &if each.is_empty() { total } else { format!("{total}: {each}") });
    }
    let mut of_nodes = BTreeMap::<&str, (Size, Size)>::new();
    for node in report.nodes.iter().flatten().filter(|node| node.is_live()) {
        let (used, total) = of_nodes.entry(&node.label).or_default();
        (*used, *total) = (used.plus(&node.used), total.plus(&node.total));
    }
    let all = labels(report, only);
    for label in all.iter().map(String::as_str).chain(of_nodes.keys().copied().filter(|_| report.queues.is_empty())) {
        let name = if label.is_empty() { "Default partition".to_owned() } else { format!("Partition {label}") };
        let size = of_nodes.get(label).map(|(used, total)| {
            let custom = total
                .custom
                .iter()
                .map(|(name, all)| format!("; {} of {all} {name}", used.custom.get(name).unwrap_or(&0)));
            format!(
                ": {} of {} in use, and {} of {}{}",
                words::memory(used.memory),
                words::memory(total.memory),
                used.vcores,
                count(total.vcores, "vcore"),
                custom.collect::<String>()
            )
        });
        text += &format!(
            "\n{}",
            terminal.paint(&terminal.paragraph("", &(name + &size.unwrap_or_default())), Style::new().bold())
        );
        let rows: Vec<_> = report
            .queues
            .iter()
            .filter(|it| it.labels().any(|own| own == label))
            .map(|queue| row(queue, label))
            .collect();
        if !rows.is_empty() {
            text += &table::render(
                &["QUEUE", "CAP", "SIZE", "MAX", "USED", "PENDING", "AMS/LIMIT", "APPS"],
                &rows,
                1,
                terminal,
            );
        }
    }
    let legend = match report.queues.is_empty() {
        true => "There is no reply of /ws/v1/cluster/scheduler here, so no queues.",
        false => {
            "CAP and MAX are shares of the partition, and sizes are memory. APPS is activated + waiting; capsched explain says why they wait."
        }
    };
    text + "\n" + &terminal.paint(&terminal.paragraph("", legend), Style::new().dimmed())
}

fn row(queue: &LiveQueue, label: &str) -> Vec<String> {
    let part = queue.part(label);
    let state = queue.state().filter(|state| state != "RUNNING").map(|state| state.to_lowercase());
    let marks: Vec<String> = state.into_iter().chain(queue.is_created().then(|| "created".to_owned())).collect();
    let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
    let percent = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{}%", decimal(share, 1)));
    let memory = |size: &Option<Size>| size.as_ref().map(|size| words::memory(size.memory));
    vec![
        safe(&format!("{}{}{marks}", "  ".repeat(queue.depth), queue.name)),
        percent(part.capacity),
        memory(&part.guaranteed).unwrap_or_default(),
        percent(part.maximum_capacity),
        memory(&part.used).unwrap_or_else(|| percent(part.used_capacity)),
        memory(&part.pending).unwrap_or_default(),
        memory(&part.am_used)
            .zip(memory(&part.am_limit))
            .map(|(used, limit)| format!("{used}/{limit}"))
            .unwrap_or_default(),
        queue
            .applications()
            .filter(|_| label.is_empty())
            .map(|(active, waiting)| format!("{active} + {waiting}"))
            .unwrap_or_default(),
    ]
}

/// Under the keys that `show` has for a file. What the release does not report is left out.
pub fn json(report: &ClusterReport, only: Option<&str>) -> String {
    let labels = labels(report, only);
    let amounts = |size: Size| {
        [("memory".to_owned(), size.memory), ("vcores".to_owned(), size.vcores)]
            .into_iter()
            .chain(size.custom)
            .collect::<Value>()
    };
    let partition = |queue: &LiveQueue, label: &str| -> Value {
        let part = queue.part(label);
        let shares = [
            ("absolute_capacity", part.capacity),
            ("absolute_maximum_capacity", part.maximum_capacity),
            ("absolute_used_capacity", part.used_capacity),
        ];
        let sizes = [
            ("guaranteed", part.guaranteed),
            ("maximum", part.maximum),
            ("used", part.used),
            ("pending", part.pending),
            ("reserved", part.reserved),
            ("am_used", part.am_used),
            ("am_limit", part.am_limit),
        ];
        let shares = shares.into_iter().filter_map(|(key, share)| Some((key, json!((share? * 1e4).round() / 1e4))));
        shares.chain(sizes.into_iter().filter_map(|(key, size)| Some((key, amounts(size?))))).collect()
    };
    let row = |queue: &LiveQueue| {
        let mut row = json!({ "path": queue.path, "leaf": queue.is_leaf(), "created": queue.is_created() });
        queue.state().into_iter().for_each(|state| row["state"] = state.into());
        queue
            .applications()
            .into_iter()
            .for_each(|(active, waiting)| (row["active_apps"], row["pending_apps"]) = (active.into(), waiting.into()));
        row["partitions"] = queue
            .labels()
            .filter(|label| labels.contains(label))
            .map(|label| (label.clone(), partition(queue, &label)))
            .collect();
        row
    };
    json_text(&json!({
        "version": JSON_VERSION,
        "path": report.name,
        "hadoop": report.release().map(|named| named.release.name()),
        "loaded": true,
        "live": true,
        "queues": report.queues.iter().map(row).collect::<Value>(),
        "nodes": report.nodes.as_ref().map(|all| tally(all.iter().map(|it| &it.state))),
        "apps": report.apps.as_ref().map(|all| tally(all.iter().map(|it| &it.state))),
    }))
}
