//! Claims about a queue's guarantee and maximum. They are read off the sizes that `show` prints, and need no application.

use std::fmt;

use super::judge::{Figure, Outcome};
use super::{Expectation, Verdict};
use crate::cluster::size;
use crate::diagnostic::words::{self, decimal, quoted};
use crate::document::{Fault, Node};
use crate::engine::EngineView;
use crate::hadoop::{MEMORY, Partition, Resources, VCORES, keys};
use crate::queues::{Queue, Sizing};
use crate::wording::{Scale, Sizes};

/// Hadoop multiplies shares as 32-bit floats, which are out by up to this part of the result.
const FLOAT_ERROR: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    GuaranteeAtLeast,
    MaximumAtMost,
}

/// How much of a partition is promised.
#[derive(Clone, Debug)]
pub enum Quota {
    /// Of each resource that the scheduler counts.
    Percent(f64),
    /// Only the resources that are named are judged.
    Amounts(Vec<(Resource, i64)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Memory,
    Vcores,
    Custom(String),
}

impl Quota {
    /// Reads `25%`, `350g`, `80 vcores`, `yarn.io/gpu=4`, or several amounts as in `350g:80:yarn.io/gpu=4`.
    pub(super) fn read(node: &Node) -> Result<Self, Fault> {
        let text = node.text()?;
        // A bare number is MB elsewhere, but nobody promises a queue 350 MB.
        if text.split(':').next().is_some_and(|first| first.trim().parse().is_ok_and(|bare: f64| bare != 0.0)) {
            return Err(node.fault(format!("{} needs a unit, as in 350g, 25% or 80 vcores", quoted(text))));
        } else if let Some(percent) = super::read::percent(node)? {
            return Ok(Self::Percent(percent));
        }
        let fault = || node.fault(format!("{} is not an amount such as 350g, 25%, 80 vcores or 350g:80", quoted(text)));
        let whole = |number: &str| number.trim().parse::<u32>().map(i64::from).map_err(|_| fault());
        let amount = |(place, part): (usize, &str)| {
            let vcores = ["vcores", "vcore", "vc"].iter().find_map(|unit| part.trim().strip_suffix(unit));
            Ok(match (part.split_once('='), vcores) {
                (Some((name, number)), _) => (Resource::Custom(name.trim().to_owned()), whole(number)?),
                (None, Some(number)) => (Resource::Vcores, whole(number)?),
                (None, None) if place == 0 => (Resource::Memory, size::megabytes(part).map_err(|_| fault())?),
                (None, None) if place == 1 => (Resource::Vcores, whole(part)?),
                (None, None) => return Err(fault()),
            })
        };
        text.split(':').enumerate().map(amount).collect::<Result<_, _>>().map(Self::Amounts)
    }
}

impl fmt::Display for Quota {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = |(resource, amount): &(Resource, i64)| match resource {
            Resource::Memory if amount % 1024 == 0 => format!("{} GB", amount / 1024),
            Resource::Memory => words::exact_memory(*amount),
            Resource::Vcores => words::count(amount, "vcore"),
            Resource::Custom(name) => format!("{amount} {name}"),
        };
        match self {
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Amounts(all) => f.write_str(&words::list(all.iter().map(one), "and")),
        }
    }
}

impl Expectation {
    /// The partition of a claim about a queue's size. Without `label`, it is the one in which the queue's applications
    /// run when they name none.
    pub fn partition_for<'a>(&'a self, engine: EngineView, queue: &'a Queue) -> &'a Partition {
        match self.label.as_deref() {
            Some(label) => engine.config().partition_called(label),
            None => queue.home_partition(),
        }
    }
}

/// One resource of a queue, beside what was promised.
struct Measure {
    resource: usize,
    has: f64,
    promised: f64,
    /// What Hadoop's rounding may have taken or added.
    slack: f64,
    words: String,
}

/// A queue in one partition, and which of its two sizes is looked at.
struct Look<'a> {
    engine: EngineView<'a>,
    queue: &'a Queue,
    label: &'a Partition,
    bound: Bound,
    scale: Scale<'a>,
    nominal: &'a Sizing,
}

pub(super) fn judge(engine: EngineView, expectation: &Expectation, name: &str, bound: Bound, quota: &Quota) -> Outcome {
    let queue = match engine.config().named(name) {
        Ok(queue) => queue,
        Err(why) => return Verdict::no_queue(&why).outcome(engine),
    };
    let label = expectation.partition_for(engine, queue);
    let has_nodes = engine.nodes().next().is_some();
    let sizes = Sizes::of_running(engine.live(), has_nodes.then(|| engine.sizing().totals()));
    let scale = sizes.scale(label);
    let partition = label.in_words();
    if has_nodes && !scale.has_nodes {
        return Verdict::broken(format!("{partition} has no nodes"), None).outcome(engine);
    } else if !has_nodes && !engine.config().partitions().contains(label) {
        return Verdict::broken(format!("no queue has a share of {partition}"), None).outcome(engine);
    }
    let look = Look { engine, queue, label, bound, scale, nominal: &sizes.nominal };
    let measures: Result<Vec<Measure>, Verdict> = match quota {
        Quota::Percent(percent) => scale.resources().map(|resource| look.share(resource, *percent)).collect(),
        Quota::Amounts(all) => all.iter().map(|(resource, amount)| look.amount(resource, *amount)).collect(),
    };
    let measures = match measures {
        Ok(measures) => measures,
        Err(verdict) => return verdict.outcome(engine),
    };
    let is_of_memory = matches!(quota, Quota::Amounts(_)) && measures.iter().all(|it| it.resource == MEMORY);
    let figure = measures.first().filter(|_| is_of_memory).map(|it| Figure::Megabytes(it.has as i64));
    let miss =
        |it: &Measure| if bound == Bound::GuaranteeAtLeast { it.promised - it.has } else { it.has - it.promised };
    let Some(broken) = measures.iter().find(|it| miss(it) > it.slack) else {
        return Outcome { figure, ..Outcome::default() };
    };
    let verb = if bound == Bound::GuaranteeAtLeast { "is guaranteed" } else { "has a maximum of" };
    let place =
        if label.is_default() && engine.partitions().len() == 1 { String::new() } else { format!(" in {partition}") };
    let verdict = Verdict::broken(format!("{} {verb} {}{place}", queue.path, broken.words), Some(look.cause()));
    Outcome { figure, shortfall: miss(broken) / broken.has.max(broken.promised), ..verdict.outcome(engine) }
}

impl Look<'_> {
    fn size_in(&self, sizing: &Sizing, resource: usize) -> i64 {
        if self.can_borrow_all() {
            return sizing.total(self.label)[resource];
        }
        let part = sizing.part(self.queue, self.label);
        let size: &Resources = if self.bound == Bound::GuaranteeAtLeast { &part.guaranteed } else { &part.maximum };
        if self.queue.may_use(self.label) { size[resource] } else { 0 }
    }

    /// No maximum holds for requests without a label that run on the idle nodes of a non-exclusive one.
    fn can_borrow_all(&self) -> bool {
        let mut labels = self.engine.setup().labels.iter();
        self.bound == Bound::MaximumAtMost && labels.any(|it| *it.name == *self.label && !it.is_exclusive)
    }

    fn needs_nodes(&self) -> Verdict {
        let path = &self.queue.path;
        Verdict::unknown(format!(
            "that depends on the nodes for {path}, and none are given; give them under \"nodes\", in capsched.toml or with \
             --nodes"
        ))
    }

    /// Each level of the tree may cut off a part of a megabyte, so that 70% of 640 GB is 1 MB short of 448 GB.
    fn memory_slack(&self, megabytes: f64) -> f64 {
        self.engine.config().lineage(self.queue).skip(1).count() as f64 + megabytes * FLOAT_ERROR
    }

    fn share(&self, resource: usize, percent: f64) -> Result<Measure, Verdict> {
        let words = |share: f64| match &self.engine.config().cluster.types.names()[resource] {
            _ if resource == MEMORY => format!("{}%", decimal(share, 3)),
            name => format!("{}% of the {name}", decimal(share, 3)),
        };
        // A share that the file gives as such is judged before Hadoop rounds it to whole vcores.
        let nominal = if self.can_borrow_all() { Sizing::NOMINAL } else { self.size_in(self.nominal, resource) };
        let is_share = nominal == 0 || Scale { has_nodes: false, ..self.scale }.is_share(nominal);
        if is_share && !self.queue.needs_node_sizes {
            let has = nominal as f64 * 100.0 / Sizing::NOMINAL as f64;
            return Ok(Measure { resource, has, promised: percent, slack: has * FLOAT_ERROR, words: words(has) });
        } else if !self.scale.has_nodes {
            return Err(self.needs_nodes());
        }
        let total = self.scale.total[resource] as f64;
        let has = self.size_in(self.scale.sizing, resource) as f64;
        let slack = if resource == MEMORY { self.memory_slack(has) } else { has * FLOAT_ERROR };
        Ok(Measure {
            resource,
            has,
            promised: total * percent / 100.0,
            slack,
            words: words(has * 100.0 / total.max(1.0)),
        })
    }

    fn amount(&self, named: &Resource, promised: i64) -> Result<Measure, Verdict> {
        let config = self.engine.config();
        let types = &config.cluster.types;
        let resource = match named {
            Resource::Memory => MEMORY,
            Resource::Vcores => VCORES,
            Resource::Custom(name) => types.names().iter().position(|known| known == name).ok_or_else(|| {
                let hint = words::suggestion(words::closest(name, types.names().iter().map(String::as_str)));
                Verdict::broken(format!("the cluster has no resource {}{hint}", quoted(name)), None)
            })?,
        };
        if resource >= config.calculator().counted(self.scale.total) {
            let cause = format!("{} is not the DominantResourceCalculator", keys::CALCULATOR.name);
            return Err(Verdict::broken("the scheduler shares out only memory".to_owned(), Some(cause)));
        } else if !self.scale.has_nodes {
            return Err(self.needs_nodes());
        }
        let has = self.size_in(self.scale.sizing, resource);
        let words = match resource {
            MEMORY if words::memory(has) != words::memory(promised) => words::memory(has),
            _ => types.exact(resource, has),
        };
        let slack = if resource == MEMORY { self.memory_slack(has as f64) } else { 0.0 };
        Ok(Measure { resource, has: has as f64, promised: promised as f64, slack, words })
    }

    /// The settings that the size comes from, from the queue up to root's child.
    fn cause(&self) -> String {
        let config = self.engine.config();
        let live = self.engine.live();
        if self.can_borrow_all() {
            return format!("the label {} is not exclusive, so any queue can borrow all of its idle nodes", self.label);
        } else if !self.queue.may_use(self.label) {
            return format!("{} may not use the label {}", self.queue.path, self.label);
        }
        let key = if self.bound == Bound::GuaranteeAtLeast { &keys::CAPACITY } else { &keys::MAXIMUM_CAPACITY };
        let name = key.for_label(self.label);
        let setting = |queue: &Queue| {
            let own = config.settings_of(live.file_of(queue), queue).into_iter().find(|it| it.name == name);
            format!("{} for {}", own.map_or("not set".to_owned(), |it| it.value.trim().to_owned()), queue.path)
        };
        let settings = words::list(config.lineage(self.queue).filter(|queue| !queue.is_root()).map(setting), "and");
        let whole = self.scale.has_nodes.then(|| format!("the nodes have {}", self.scale.inline(self.scale.total)));
        let settings = (!self.queue.is_root()).then(|| format!("{name} is {settings}"));
        let parts = Vec::from_iter(settings.into_iter().chain(whole));
        if parts.is_empty() { "root has all of the nodes".to_owned() } else { parts.join(", and ") }
    }
}
