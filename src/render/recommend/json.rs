//! `recommend --format json`.

use serde::Serialize;

use super::{Advice, nodes_flag, total};
use crate::expect::{Figure, Took};
use crate::recommend::{self, Effect, HeldOut};
use crate::render::json::{JSON_VERSION, Object, json_text};
use crate::render::plan::json::Cluster;
use crate::render::test::expected;

/// The output of `capsched recommend --format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Document<'a, P> {
    /// The version of this format.
    version: u32,
    /// The scenario or the configuration.
    path: &'a str,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// Whether every promise holds with `set`, and true where there are none. Null where they hold in the replay, but that
    /// rests on applications that are known only by their totals.
    met: Option<bool>,
    /// The answer in words.
    summary: String,
    /// Each key to change, in full, with its new value. Where `met` is false, this is the best change that was found.
    set: Object<&'a str>,
    /// The same keys, change by change.
    changes: Vec<Change<'a>>,
    /// A scenario's own, and then those of `--goal`.
    promises: Vec<Promise<'a>>,
    /// The promises that the change does not keep.
    conflicts: Vec<Conflict>,
    /// With `--min-nodes`, or where no change keeps every promise: the fewest nodes that keep them with `set`. Null where
    /// no number does.
    min_nodes: Option<u32>,
    /// Those nodes, each entry as `--nodes` takes it.
    nodes: Vec<String>,
    /// With `--min-nodes`: the fewest that keep the promises without any change.
    min_nodes_unchanged: Option<u32>,
    /// Each leaf. Where `held_out` is not null, the figures are of those applications.
    queues: Vec<Queue<'a>>,
    /// The same for all leaves together.
    total: Sides,
    /// The applications that the change was not tuned on. Null where it was tuned on all.
    held_out: Option<Rest>,
    /// What shifting the arrivals a little does. Null where that was not tried.
    noise: Option<Noise>,
    /// How far the answer can be trusted, in sentences.
    caveats: Vec<String>,
    /// How many runs were played.
    trials: usize,
    /// Whether Ctrl-C or `--budget` ended the search.
    stopped: bool,
    /// Whether the file was written.
    written: bool,
    /// What `edit` would say of the change. Null where there is none.
    plan: Option<&'a P>,
}

/// One change, which may be of several keys.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Change<'a> {
    /// Each key in full, with its new value.
    set: Object<&'a str>,
    /// The same keys with the values that are in effect now.
    was: Object<String>,
    /// Why it is recommended.
    reason: &'a str,
    /// What it allows that others may mind.
    costs: Option<&'a str>,
}

/// One promise.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Promise<'a> {
    /// The name that the scenario gives it, or else what is expected.
    name: String,
    /// What is expected, in words.
    expected: String,
    /// Without the change.
    before: Verdict<'a>,
    /// With the change.
    after: Verdict<'a>,
}

/// How a promise fares.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Verdict<'a> {
    /// Whether it holds.
    passed: bool,
    /// What it came to, in seconds, containers or MB. Null for a time that was not reached, and for other claims.
    value: Option<i64>,
    /// With `--lose`: the nodes without which it fares worst.
    lost: Option<&'a str>,
    /// Whether it holds among the applications that were held out.
    passed_held_out: Option<bool>,
    /// What it came to among those.
    value_held_out: Option<i64>,
}

/// A promise that is not kept.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Conflict {
    /// Its name.
    promise: String,
    /// The promises that break where it is kept. Empty where no change keeps it.
    with: Vec<String>,
    /// What holds its applications back as the queues are.
    cause: Option<String>,
}

/// One leaf.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Queue<'a> {
    /// Its full path.
    path: &'a str,
    /// `gains`, `loses`, `mixed` or `none`. A change counts if it is one of 5% in the mean time, of a tenth and a minute in
    /// `wait_p95`, or a doubling of preemptions.
    effect: &'static str,
    #[serde(flatten)]
    sides: Sides,
}

/// The figures without the change and with it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Sides {
    /// Without the change.
    before: Figures,
    /// With the change, and with `--min-nodes` on those nodes.
    after: Figures,
}

/// Times are in seconds, and null where the applications did not all get so far.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Figures {
    /// The guarantee, in percent of the cluster's memory.
    guarantee: f64,
    /// How many applications there are.
    apps: usize,
    /// The 95th percentile of the time from submission until the AM starts.
    wait_p95: Option<u32>,
    /// The mean time from submission to finish.
    mean_time: Option<u32>,
    /// The sum of those times.
    total_time: Option<u64>,
    /// The containers that preemption killed.
    preempted: u64,
    /// The containers that applications without an end still wait for when the run ends.
    lacking: u64,
}

/// The applications that were held out.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Rest {
    /// How many applications the change was tuned on.
    tuned_on: usize,
    /// How many it was tested on.
    apps: usize,
    /// The second at which the first of those is submitted.
    from: u32,
}

/// Further runs, with each application submitted a little later.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Noise {
    /// The most seconds by which a submission was delayed.
    shift: u32,
    /// How many such runs there were.
    runs: usize,
    /// In how many of them every promise held without the change.
    kept_before: usize,
    /// The same with the change.
    kept_after: usize,
    /// By how many percent the best change makes the usual application faster, as a geometric mean.
    gain: f64,
    /// By how many percent shifting alone changes that.
    spread: f64,
    /// Whether shifting alone can do what the change does.
    within_noise: bool,
}

fn seconds(took: Option<Took>) -> Option<u32> {
    took.filter(|took| !took.is_unreached).map(|took| took.seconds)
}

fn percent(part: f64) -> f64 {
    (part * 10_000.0).round() / 100.0
}

fn sides(sides: [recommend::Figures; 2]) -> Sides {
    let [before, after] = sides.map(|side| Figures {
        guarantee: percent(side.guarantee),
        apps: side.apps,
        wait_p95: seconds(side.wait_p95),
        mean_time: seconds(side.mean_time),
        total_time: seconds(side.mean_time).map(|_| side.total_seconds),
        preempted: side.preempted,
        lacking: side.lacking,
    });
    Sides { before, after }
}

fn verdict(verdict: &recommend::Verdict) -> Verdict<'_> {
    let value = |figure| match figure {
        Figure::Time(took) => seconds(Some(took)).map(i64::from),
        Figure::Preempted(lost) => lost.try_into().ok(),
        Figure::Megabytes(held) => Some(held),
    };
    Verdict {
        passed: verdict.holds,
        value: verdict.figure.and_then(value),
        lost: verdict.lost.as_deref(),
        passed_held_out: verdict.on_rest.map(|(holds, _)| holds),
        value_held_out: verdict.on_rest.and_then(|(_, figure)| value(figure?)),
    }
}

fn set<'a>(values: impl IntoIterator<Item = &'a (String, String)>) -> Object<&'a str> {
    values.into_iter().map(|(key, value)| (key, value.as_str())).collect()
}

pub fn document(advice: &Advice) -> String {
    let found = advice.found;
    let changes = found.steps.iter().map(|step| Change {
        set: set(&step.values),
        was: step.values.iter().map(|(key, _)| (key, advice.present(key).value)).collect(),
        reason: &step.reason,
        costs: Some(step.costs.as_str()).filter(|costs| !costs.is_empty()),
    });
    let promises = found.promises.iter().enumerate().map(|(at, [before, after])| Promise {
        name: advice.promise(at),
        expected: expected(&advice.request.promises[at]),
        before: verdict(before),
        after: verdict(after),
    });
    let conflicts = found.conflicts.iter().map(|conflict| Conflict {
        promise: advice.promise(conflict.promise),
        with: conflict.breaks.iter().map(|&other| advice.promise(other)).collect(),
        cause: conflict.cause.clone(),
    });
    let queues = found.queues.iter().map(|queue| Queue {
        path: &queue.path,
        effect: match queue.effect() {
            Effect::Gains => "gains",
            Effect::Loses => "loses",
            Effect::Mixed => "mixed",
            Effect::None => "none",
        },
        sides: sides(queue.sides),
    });
    let noise = found.noise.as_ref().map(|noise| Noise {
        shift: noise.shift,
        runs: noise.runs,
        kept_before: noise.kept[0],
        kept_after: noise.kept[1],
        gain: percent(noise.gain),
        spread: percent(noise.spread),
        within_noise: if found.promises.is_empty() {
            noise.hides_gain()
        } else {
            noise.keeps_promises_too() && !found.steps.is_empty()
        },
    });
    json_text(&Document::<Cluster> {
        version: JSON_VERSION,
        path: advice.name,
        hadoop: advice.release.line_or_vendor(),
        met: advice.is_met(),
        summary: advice.summary(),
        set: set(found.steps.iter().flat_map(|step| &step.values)),
        changes: changes.collect(),
        promises: promises.collect(),
        conflicts: conflicts.collect(),
        min_nodes: found.min_nodes.as_deref().map(total),
        nodes: found.min_nodes.iter().flatten().map(nodes_flag).collect(),
        min_nodes_unchanged: found.min_nodes_unchanged.as_deref().map(total),
        queues: queues.collect(),
        total: sides(found.total),
        held_out: match found.held_out {
            HeldOut::Tested { tuned_on, rest, from } => Some(Rest { tuned_on, apps: rest, from }),
            _ => None,
        },
        noise,
        caveats: advice.doubts(),
        trials: found.trials,
        stopped: found.was_stopped,
        written: advice.is_written,
        plan: advice.plan.and_then(|plan| plan.only_json()),
    })
}
