//! A week on a shared cluster: six departments of ten teams each, 200 nodes and 10,000 applications.

use std::f64::consts::TAU;

use serde_json::{Value, json};

pub const DAY: u32 = 86_400;
const APPS: usize = 10_000;
const TEAMS: usize = 10;

/// What a department runs. Counts and seconds are medians, and both have long tails.
struct Department {
    name: &'static str,
    capacity: u32,
    maximum: u32,
    /// Its percentage of all applications.
    apps: f64,
    /// The hour at which it submits most, and how far its rate swings about the mean.
    peak: (f64, f64),
    works_at_weekends: bool,
    containers: f64,
    gigabytes: &'static [u32],
    seconds: f64,
    ordering: &'static str,
}

#[rustfmt::skip]
const DEPARTMENTS: [Department; 6] = [
    Department { name: "etl", capacity: 32, maximum: 100, apps: 18.0, peak: (2.0, 0.8), works_at_weekends: true,
                 containers: 100.0, gigabytes: &[2, 4, 4, 6], seconds: 900.0, ordering: "fifo" },
    Department { name: "ml", capacity: 26, maximum: 80, apps: 7.0, peak: (15.0, 0.5), works_at_weekends: false,
                 containers: 14.0, gigabytes: &[8, 12, 16, 24], seconds: 3600.0, ordering: "fifo" },
    Department { name: "ads", capacity: 17, maximum: 50, apps: 13.0, peak: (11.0, 0.5), works_at_weekends: true,
                 containers: 40.0, gigabytes: &[4, 6, 8], seconds: 1000.0, ordering: "fifo" },
    Department { name: "search", capacity: 13, maximum: 60, apps: 10.0, peak: (13.0, 0.6), works_at_weekends: false,
                 containers: 50.0, gigabytes: &[3, 4, 8], seconds: 1000.0, ordering: "fifo" },
    Department { name: "bi", capacity: 8, maximum: 16, apps: 22.0, peak: (9.0, 0.9), works_at_weekends: false,
                 containers: 30.0, gigabytes: &[2, 4], seconds: 600.0, ordering: "fair" },
    Department { name: "adhoc", capacity: 4, maximum: 20, apps: 30.0, peak: (14.0, 0.9), works_at_weekends: false,
                 containers: 16.0, gigabytes: &[1, 2, 4], seconds: 420.0, ordering: "fair" },
];

/// The teams' percentages of their department. They submit in the same proportions.
const SHARES: [u32; TEAMS] = [22, 16, 13, 11, 9, 8, 7, 6, 4, 4];

/// Teams that have outgrown a setting.
const SHORT: [(&str, &str, &str); 5] = [
    ("adhoc.adhoc0", "maximum-am-resource-percent", "0.005"),
    ("bi.bi0", "maximum-capacity", "22"),
    ("bi.bi1", "user-limit-factor", "0.5"),
    ("ads.ads0", "maximum-capacity", "25"),
    ("etl.etl1", "user-limit-factor", "1"),
];

/// SplitMix64, so that the week does not depend on a library's version.
struct Dice(u64);

impl Dice {
    /// Above 0 and below 1.
    fn part(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed ^ mixed >> 31) >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        (self.part() * count as f64) as usize
    }

    fn by_percent(&mut self, percentages: &[f64]) -> usize {
        let mut left = self.part() * 100.0;
        let is_hit = |percentage: &f64| {
            left -= percentage;
            left < 0.0
        };
        percentages.iter().position(is_hit).unwrap()
    }

    /// Log-normal, and cut off at `most` times the median.
    fn around(&mut self, median: f64, spread: f64, most: f64) -> u32 {
        let normal = (-2.0 * self.part().ln()).sqrt() * (TAU * self.part()).cos();
        (median * (spread * normal).exp().min(most)).ceil() as u32
    }
}

impl Department {
    fn arrival(&self, dice: &mut Dice) -> u32 {
        let (hour, swing) = self.peak;
        loop {
            let day = dice.part() * 7.0;
            let weekend = if day >= 5.0 && !self.works_at_weekends { 0.3 } else { 1.0 };
            if dice.part() * (1.0 + swing) < weekend * (1.0 + swing * (TAU * (day - hour / 24.0)).cos()) {
                return (day * f64::from(DAY)) as u32;
            }
        }
    }

    fn submission(&self, number: usize, dice: &mut Dice) -> Value {
        let queue = format!("{}{}", self.name, dice.by_percent(&SHARES.map(f64::from)));
        let count = dice.around(self.containers, 1.1, 25.0);
        let mut request = |count: u32| {
            let gigabytes = self.gigabytes[dice.below(self.gigabytes.len())];
            let seconds = dice.around(self.seconds, 0.7, 5.0);
            json!({ "count": count, "memory": gigabytes * 1024, "vcores": gigabytes.div_ceil(4), "duration": seconds })
        };
        let containers = [request(count), request(count.div_ceil(4))];
        json!({ "at": self.arrival(dice), "submit": {
            "name": format!("app{number}"),
            "user": format!("{queue}-{}", dice.below(4).min(dice.below(4))),
            "queue": queue,
            "am": { "memory": 2048 },
            "containers": containers[..1 + dice.below(2)],
        }})
    }
}

pub fn config() -> String {
    let mut settings = vec![
        ("root.queues".to_owned(), DEPARTMENTS.map(|department| department.name).join(",")),
        ("maximum-applications".into(), "100000".into()),
        ("maximum-am-resource-percent".into(), "0.2".into()),
    ];
    for Department { name, capacity, maximum, ordering, .. } in DEPARTMENTS {
        let teams: Vec<String> = (0..TEAMS).map(|team| format!("{name}{team}")).collect();
        settings.push((format!("root.{name}.capacity"), capacity.to_string()));
        settings.push((format!("root.{name}.maximum-capacity"), maximum.to_string()));
        settings.push((format!("root.{name}.queues"), teams.join(",")));
        for (team, share) in teams.iter().zip(SHARES) {
            let own = [
                ("capacity", share.to_string()),
                ("user-limit-factor", "10".into()),
                ("minimum-user-limit-percent", "25".into()),
                ("ordering-policy", ordering.into()),
            ];
            settings.extend(own.map(|(key, value)| (format!("root.{name}.{team}.{key}"), value)));
        }
    }
    for (queue, key, value) in SHORT {
        let key = format!("root.{queue}.{key}");
        settings.retain(|(other, _)| *other != key);
        settings.push((key, value.into()));
    }
    super::xml(&settings)
}

pub fn scenario() -> Value {
    let mut dice = Dice(1);
    let submission = |number| {
        let department = dice.by_percent(&DEPARTMENTS.map(|department| department.apps));
        DEPARTMENTS[department].submission(number, &mut dice)
    };
    let mut events: Vec<Value> = (0..APPS).map(submission).collect();
    events.sort_by_key(|event| event["at"].as_u64());
    json!({
        "set": { "yarn.scheduler.maximum-allocation-mb": "32768", "yarn.scheduler.maximum-allocation-vcores": "8" },
        "nodes": [{ "count": 200, "memory": 65536, "vcores": 32 }],
        "events": events,
        "until": "done",
    })
}

/// One for each team that is short. Each fails as configured, and holds once that team's setting is generous.
pub fn promises() -> Value {
    json!([
        { "queue": "adhoc0", "wait_p95": 60 },
        { "queue": "bi0", "wait_p90": 30 },
        { "queue": "bi1", "finish_p90": 2400 },
        { "queue": "ads0", "wait_p95": 180 },
        { "queue": "etl1", "finish_p95": 4500 },
    ])
}
