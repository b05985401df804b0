//! A real cgroup: whether it is what the settings give, and which quota throttles it.

use std::collections::BTreeMap;

use super::quota::Quota;
use super::{Container, File, Node, Version, Written, cores};
use crate::diagnostic::words::{count, decimal};
use crate::hadoop::keys;

/// Throttling in fewer of its periods than this explains no complaint.
const NOTICEABLE: f64 = 0.01;

/// Version 1 shows no limit as a number near 2^63.
const UNLIMITED: i64 = 1 << 62;

/// A directory's files, by name.
#[derive(Default)]
pub struct Reading(pub BTreeMap<String, String>);

pub struct Observation {
    pub name: String,
    pub version: Version,
    pub container: Reading,
    pub parent: Reading,
}

pub struct Comparison {
    pub is_parent: bool,
    pub file: &'static str,
    pub expected: String,
    pub found: String,
}

impl Comparison {
    pub fn agrees(&self) -> bool {
        self.expected == self.found
    }
}

/// From `cpu.stat`, since the cgroup was made.
pub struct Throttling {
    pub periods: u64,
    pub throttled: u64,
    pub seconds: f64,
}

impl Throttling {
    fn share(&self) -> f64 {
        self.throttled as f64 / self.periods.max(1) as f64
    }

    pub fn text(&self) -> String {
        let share = decimal(self.share() * 100.0, 1);
        let seconds = decimal(self.seconds, 1);
        format!("throttled in {} of {} ({share}%), for {seconds} s", self.throttled, count(self.periods, "period"))
    }
}

impl Reading {
    pub const FILES: [&str; 11] = [
        "cpu.shares",
        "cpu.cfs_period_us",
        "cpu.cfs_quota_us",
        "cpu.weight",
        "cpu.max",
        "cpu.stat",
        "memory.limit_in_bytes",
        "memory.soft_limit_in_bytes",
        "memory.swappiness",
        "memory.max",
        "memory.low",
    ];

    fn number(&self, file: &str) -> Option<i64> {
        self.0.get(file)?.parse().ok()
    }

    /// The first file that does not hold what the kernel puts there.
    pub fn garbled(&self) -> Option<&str> {
        let is_sound = |file: &str, text: &str| match file {
            "cpu.stat" => {
                text.lines().all(|line| line.split_whitespace().nth(1).is_some_and(|it| it.parse::<u64>().is_ok()))
            }
            "cpu.max" => self.quota().is_some(),
            _ => text == "max" || text.parse::<i64>().is_ok(),
        };
        self.0.iter().find(|(file, text)| !is_sound(file, text)).map(|(file, _)| file.as_str())
    }

    pub fn version(&self) -> Option<Version> {
        let has = |files: &[&str]| files.iter().any(|&file| self.0.contains_key(file));
        let one = has(&["cpu.shares", "cpu.cfs_quota_us"]).then_some(Version::One);
        one.or(has(&["cpu.weight", "cpu.max"]).then_some(Version::Two))
    }

    fn quota(&self) -> Option<Quota> {
        let (time, period) = match self.0.get("cpu.max") {
            Some(both) => both.split_once(' ')?,
            None => (self.0.get("cpu.cfs_quota_us")?.as_str(), self.0.get("cpu.cfs_period_us")?.as_str()),
        };
        let time = if ["max", "-1"].contains(&time) { None } else { Some(time.parse().ok()?) };
        Some(Quota { time, period: period.parse().ok().filter(|&period| period > 0)? })
    }

    pub fn throttling(&self) -> Option<Throttling> {
        let figure = |name: &str| {
            self.0.get("cpu.stat")?.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok())
        };
        let seconds =
            figure("throttled_time").map(|it| it as f64 / 1e9).or(figure("throttled_usec").map(|it| it as f64 / 1e6));
        Some(Throttling { periods: figure("nr_periods")?, throttled: figure("nr_throttled")?, seconds: seconds? })
    }

    /// The limit in cores, if it has held the cgroup back.
    fn binding_quota(&self) -> Option<f64> {
        self.quota()?.cores().filter(|_| self.throttling().is_some_and(|it| it.share() >= NOTICEABLE))
    }

    /// In the form that the NodeManager writes.
    fn as_written(&self, file: &str) -> Option<String> {
        let is_size = file.starts_with("memory.") && !file.ends_with("swappiness");
        match self.number(file).filter(|_| is_size) {
            Some(UNLIMITED..) => Some("max".to_owned()),
            Some(bytes) if bytes % (1 << 20) == 0 => Some(format!("{}M", bytes >> 20)),
            _ => self.0.get(file).cloned(),
        }
    }

    /// Where the NodeManager writes no quota there should be none, whatever the period.
    fn compare(&self, is_parent: bool, version: Version, mut files: Vec<File>) -> Vec<Comparison> {
        let unlimited = self.quota().and_then(|quota| version.quota_files(Quota { time: None, ..quota }).pop());
        files.extend(unlimited.filter(|(name, _)| files.iter().all(|(own, _)| own != name)));
        let compared = |(file, expected)| Some(Comparison { is_parent, file, expected, found: self.as_written(file)? });
        files.into_iter().filter_map(compared).collect()
    }
}

impl Observation {
    /// The size that its weight and memory limit stand for. `memory` is 0 where there is no limit to tell it by.
    pub fn granted(&self) -> Option<Container> {
        let (file, each) = self.version.weight();
        let (least, _) = self.version.weights();
        let weight = self.container.number(file)?;
        let bytes = self.container.number(self.version.memory_files()[0]);
        let memory = bytes.filter(|bytes| (0..UNLIMITED).contains(bytes)).map_or(0, |bytes| bytes >> 20);
        Some(Container { memory, vcores: (weight / each).max(1), is_opportunistic: weight == least })
    }

    pub fn compare(&self, node: &Node, written: &Written) -> Vec<Comparison> {
        let (file, _) = self.version.weight();
        let kept =
            |(name, value): &File| (*name, if *name == file { written.weight.to_string() } else { value.clone() });
        // Without a limit there is no size to expect one of.
        let is_known = |(name, _): &&File| written.container.memory > 0 || !self.version.memory_files().contains(name);
        let mut all = self.parent.compare(true, self.version, node.parent_files());
        all.extend(self.container.compare(false, self.version, written.files().filter(is_known).map(kept).collect()));
        all
    }

    /// Which quota binds, by name and in words, and what to change.
    pub fn verdict(&self, counts_vcores: bool) -> (&'static str, String, Vec<String>) {
        let own = self.container.binding_quota();
        let parent = self.parent.binding_quota();
        let more = if counts_vcores {
            "Ask for more vcores: the quota grows with them.".to_owned()
        } else {
            format!(
                "Ask for more vcores, and set {} to DominantResourceCalculator, without which every container is granted 1.",
                keys::CALCULATOR.global()
            )
        };
        let of_own = [
            more,
            format!(
                "Or set {} to false and restart the NodeManager, so that containers may use idle CPU.",
                keys::CGROUP_STRICT.name
            ),
        ];
        let of_parent =
            [format!("Raise {} and restart the NodeManager, or run less on the node.", keys::NODE_CPU_PERCENT.name)];
        let is_limited = |it: &Reading| it.quota().is_none_or(|quota| quota.time.is_some());
        let lacks_figures = |it: &Reading| is_limited(it) && it.quota().zip(it.throttling()).is_none();
        let (name, text, changes) = match (own.map(cores), parent.map(cores)) {
            (Some(own), Some(all)) => ("both", format!("Both quotas bind: the container's of {own}, and that of {all} for all containers."), [&of_own[..], &of_parent].concat()),
            (Some(own), None) => ("container", format!("The container's own quota of {own} binds."), of_own.into()),
            (None, Some(all)) => {
                let text = format!("The quota of {all} for all containers binds. Its figures go back to the NodeManager's start, so read them twice to see that they still grow.");
                ("parent", text, of_parent.into())
            }
            _ if lacks_figures(&self.container) => ("unknown", "Without the container's quota and cpu.stat, throttling cannot be told.".to_owned(), Vec::new()),
            _ if lacks_figures(&self.parent) => {
                ("unknown", "No quota of its own holds it back. For the parent's, copy the cpu.* files of the directory above it too.".to_owned(), Vec::new())
            }
            _ => ("none", "No quota holds it back. If it is short of CPU, other containers or the host's own processes are taking it.".to_owned(), Vec::new()),
        };
        (name, text, changes)
    }
}
