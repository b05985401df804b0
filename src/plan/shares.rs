//! The arithmetic of `edit`: gives some queues a share of their parent, and takes it from their siblings.

use std::collections::BTreeSet;

use crate::diagnostic::words::{self, quoted};
use crate::hadoop::{Resources, keys};
use crate::queues::{Config, Kind, Mode, Queue};
use crate::settings::Rewrite;

/// Hadoop's test of a sum is a little coarser than this.
const PLACES: usize = 6;

/// `QUEUE=PERCENT`.
#[derive(Clone, Debug)]
pub struct Wish {
    pub queue: String,
    pub percent: f64,
}

impl std::str::FromStr for Wish {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (queue, share) = text.split_once('=').ok_or("expected QUEUE=PERCENT, as in root.ml=15")?;
        let percent = share.trim().trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
        let percent =
            percent.ok_or_else(|| format!("{} is not a percentage of the parent, from 0 to 100", quoted(share)))?;
        Ok(Self { queue: queue.trim().to_owned(), percent })
    }
}

pub struct Resizing<'a> {
    pub added: &'a [Wish],
    pub resized: &'a [Wish],
    /// The only siblings that give or take, if any are named.
    pub from: &'a [String],
    pub kept: &'a [String],
    pub label: &'a str,
    /// What the nodes have in that partition, if they are known.
    pub total: Option<Resources>,
}

pub(super) fn text(number: f64) -> String {
    words::decimal(number, PLACES)
}

/// Parts of `total` in the proportions of `weights`, or equal if those are all 0, that add up to it exactly. They are
/// in hundredths, but for what finer digits `total` has.
pub(super) fn divide(total: f64, weights: &[f64]) -> Vec<f64> {
    apportion(total, weights, 100.0)
}

fn apportion(total: f64, weights: &[f64], per_unit: f64) -> Vec<f64> {
    let sum: f64 = weights.iter().sum();
    let exact = |at: usize| total * per_unit * if sum > 0.0 { weights[at] / sum } else { 1.0 / weights.len() as f64 };
    let mut parts: Vec<f64> = (0..weights.len()).map(|at| (exact(at) + 1e-6).floor()).collect();
    let (mut left, mut order) = (total * per_unit - parts.iter().sum::<f64>(), Vec::from_iter(0..weights.len()));
    order.sort_by(|&a, &b| (exact(b) - parts[b]).total_cmp(&(exact(a) - parts[a])));
    for at in order {
        let more = left.clamp(0.0, 1.0);
        (parts[at], left) = (parts[at] + more, left - more);
    }
    parts.into_iter().map(|part| part / per_unit).collect()
}

/// A queue that gets a set share: its parent, its name, and the percent.
type Target<'c> = (&'c Queue, String, f64);

impl Resizing<'_> {
    pub fn apply(&self, config: &Config, file: &mut Rewrite) -> Result<(), String> {
        let mut labels = config.partitions();
        labels.extend(
            config.queues.iter().flat_map(|queue| &queue.labels.value).map(String::as_str).filter(|&it| it != "*"),
        );
        if !labels.contains(self.label) && self.total.as_ref().is_none_or(Resources::is_zero) {
            let names = labels.iter().map(|label| if label.is_empty() { "default" } else { label });
            return Err(format!("there is no partition {}; choose {}", self.label, words::list(names, "or")));
        }
        let resized = self.resized.iter().map(|wish| {
            let queue = config.named(&wish.queue)?;
            Ok((config.parent(queue).ok_or("root always has everything")?, queue.name.clone(), wish.percent))
        });
        let mut targets =
            self.added.iter().map(|wish| new_queue(config, wish)).chain(resized).collect::<Result<Vec<_>, _>>()?;
        targets.sort_by_key(|(parent, ..)| parent.id);
        if let Some((_, name, _)) = targets
            .iter()
            .enumerate()
            .find_map(|(at, own)| targets[..at].iter().find(|it| (it.0.id, &it.1) == (own.0.id, &own.1)))
        {
            return Err(format!("{name} is given two shares"));
        }
        let siblings = || targets.iter().flat_map(|(parent, ..)| config.children(parent));
        let is_free = |queue: &&Queue| {
            !targets.iter().any(|(parent, name, _)| queue.parent == Some(parent.id) && queue.name == *name)
        };
        let named = |names: &[String]| -> Result<BTreeSet<&str>, String> {
            let find = |name: &String| {
                let found = siblings()
                    .filter(is_free)
                    .find(|it| it.name == *name || it.path == *name)
                    .map(|it| it.path.as_str());
                found.ok_or_else(|| match words::list(siblings().filter(is_free).map(|it| &it.name), "and") {
                    others if others.is_empty() => format!("{name} is not a sibling: there is none"),
                    others => format!("{name} is not among the siblings that can give, which are {others}"),
                })
            };
            names.iter().map(find).collect()
        };
        let (from, kept) = (named(self.from)?, named(self.kept)?);
        let gives = |queue: &Queue| {
            is_free(&queue) && !kept.contains(&*queue.path) && (from.is_empty() || from.contains(&*queue.path))
        };
        targets.chunk_by(|a, b| a.0.id == b.0.id).try_for_each(|targets| self.share_out(config, targets, &gives, file))
    }

    fn share_out(
        &self,
        config: &Config,
        targets: &[Target],
        gives: &dyn Fn(&Queue) -> bool,
        file: &mut Rewrite,
    ) -> Result<(), String> {
        let (parent, label) = (targets[0].0, self.label);
        let form = Form::of(config, parent, label, self.total.as_ref())?;
        let is_target = |queue: &Queue| targets.iter().any(|(_, name, _)| queue.name == *name);
        let mut donors: Vec<&Queue> = config.children(parent).filter(|it| gives(it) && it.may_use(label)).collect();
        let has_some = |queue: &&Queue| form.amounts(queue, label).iter().any(|&amount| amount > 0.0);
        // Siblings that have nothing are given the rest only where they are named.
        if donors.iter().any(has_some) || self.from.is_empty() && donors.len() > 1 {
            donors.retain(has_some);
        }
        let others =
            || config.children(parent).filter(|it| !is_target(it) && !donors.iter().any(|donor| donor.id == it.id));
        let mut values = vec![Vec::new(); targets.len() + donors.len()];
        for (resource, &whole) in form.wholes.iter().enumerate() {
            let own: Vec<f64> = targets.iter().map(|target| form.rounded(whole * target.2 / 100.0)).collect();
            let held: f64 = others().map(|it| form.amounts(it, label)[resource]).sum();
            let left = whole - held - own.iter().sum::<f64>();
            if left < -1e-6 || donors.is_empty() && left > 1e-6 && form.mode != Mode::Absolute {
                let [asked, free] = [own.iter().sum(), whole - held].map(|it| words::decimal(it / whole * 100.0, 2));
                return Err(match donors.is_empty() {
                    true => format!(
                        "no sibling gives or takes (see --from), so the share under {} must be {free}%, not {asked}%",
                        parent.path
                    ),
                    false => format!(
                        "{asked}% of {} is asked, but the siblings that do not give leave only {free}%",
                        parent.path
                    ),
                });
            }
            let weights: Vec<f64> = donors.iter().map(|it| form.amounts(it, label)[resource]).collect();
            // What absolute amounts leave unclaimed is used up first, and stays unclaimed otherwise.
            let unclaimed = whole - config.children(parent).map(|it| form.amounts(it, label)[resource]).sum::<f64>();
            let left =
                if form.mode == Mode::Absolute { left.min((left - unclaimed).max(weights.iter().sum())) } else { left };
            let parts = apportion(left.max(0.0), &weights, form.per_unit());
            values.iter_mut().zip(own.into_iter().chain(parts)).for_each(|(all, one)| all.push(one));
        }
        let paths = targets.iter().map(|(_, name, _)| format!("{}.{name}", parent.path));
        for (path, amounts) in paths.chain(donors.iter().map(|it| it.path.clone())).zip(values) {
            match config.at_path(&path) {
                Some(queue)
                    if form.amounts(queue, label).iter().map(|it| text(*it)).eq(amounts.iter().map(|it| text(*it))) =>
                {
                    continue;
                }
                Some(queue) if !queue.may_use(label) => {
                    return Err(format!("{path} may not use the label {label}; add it to its {}", keys::LABELS.name));
                }
                Some(_) => {}
                None => {
                    file.extend_list(&keys::QUEUES.on(&parent.path, ""), &path[parent.path.len() + 1..]);
                    let plain = Form::of(config, parent, "", None)?;
                    file.set(&keys::CAPACITY.on(&path, ""), &plain.text(config, &vec![0.0; plain.wholes.len()]));
                }
            }
            file.set(&keys::CAPACITY.on(&path, label), &form.text(config, &amounts));
        }
        Ok(())
    }
}

fn new_queue<'c>(config: &'c Config, wish: &Wish) -> Result<Target<'c>, String> {
    let (parent, name) = wish.queue.rsplit_once('.').unwrap_or(("root", &wish.queue));
    let parent = config.named(parent)?;
    if name.is_empty() || name.contains(|c: char| c == ',' || c.is_whitespace() || c.is_control()) {
        Err(format!("{} cannot be a queue's name", quoted(name)))
    } else if config.children(parent).any(|child| child.name == name) {
        Err(format!("{}.{name} is there already; use --resize", parent.path))
    } else if matches!(parent.kind.value, Kind::Managed | Kind::Plan) {
        Err(format!("{} makes its own children, and takes none from the file", parent.path))
    } else {
        Ok((parent, name.to_owned(), wish.percent))
    }
}

/// How a parent's children write their capacities.
struct Form {
    mode: Mode,
    /// What they share: one number, or one for each resource.
    wholes: Vec<f64>,
}

impl Form {
    fn of(config: &Config, parent: &Queue, label: &str, total: Option<&Resources>) -> Result<Self, String> {
        let capacities = || config.children(parent).filter_map(|child| child.share(label)).map(|share| &share.capacity);
        let modes: BTreeSet<Mode> = capacities().filter(|it| it.is_some()).map(|it| it.mode()).collect();
        if modes.len() > 1
            || capacities().any(|it| {
                it.is_vector_only() && it.weight.is_none() || it.resources.is_some() && it.text.contains(['%', 'w'])
            })
        {
            return Err(format!(
                "the children of {} have vectors or a mix of forms, so edit them by hand",
                parent.path
            ));
        }
        let mode = modes.first().copied().unwrap_or(if parent.is_absolute { Mode::Absolute } else { Mode::Percentage });
        let mut form = Self {
            mode,
            wholes: vec![100.0; if mode == Mode::Absolute { config.cluster.types.names().len() } else { 1 }],
        };
        let sum = |resource| config.children(parent).map(|child| form.amounts(child, label)[resource]).sum::<f64>();
        let of_nodes = total
            .filter(|total| parent.is_root() && !total.is_zero())
            .map(|it| it.iter().map(|&it| it as f64).collect());
        let own = of_nodes.unwrap_or_else(|| form.amounts(parent, label));
        form.wholes = match mode {
            Mode::Percentage => return Ok(form),
            Mode::Absolute if own.iter().any(|&amount| amount > 0.0) => own,
            _ => (0..form.wholes.len()).map(sum).collect(),
        };
        Ok(form)
    }

    fn amounts(&self, queue: &Queue, label: &str) -> Vec<f64> {
        let capacity = queue.share(label).map(|share| &share.capacity);
        let amounts = capacity.and_then(|capacity| match self.mode {
            Mode::Percentage => Some(vec![capacity.written_percent()]),
            Mode::Weight => Some(vec![crate::hadoop::java::widened(capacity.weight?)]),
            Mode::Absolute => Some(capacity.resources.as_ref()?.iter().map(|&amount| amount as f64).collect()),
        });
        amounts.unwrap_or_else(|| vec![0.0; self.wholes.len()])
    }

    /// Weights are often small, so they get more decimals.
    fn per_unit(&self) -> f64 {
        match self.mode {
            Mode::Percentage => 100.0,
            Mode::Weight => 10_000.0,
            Mode::Absolute => 1.0,
        }
    }

    fn rounded(&self, amount: f64) -> f64 {
        if self.mode == Mode::Absolute { amount.round() } else { amount }
    }

    fn text(&self, config: &Config, amounts: &[f64]) -> String {
        let items =
            config.cluster.types.names().iter().zip(amounts).enumerate().filter(|&(at, (_, &it))| at < 2 || it > 0.0);
        match self.mode {
            Mode::Percentage => text(amounts[0]),
            Mode::Weight => text(amounts[0]) + "w",
            Mode::Absolute => format!(
                "[{}]",
                items.map(|(_, (name, amount))| format!("{name}={amount}")).collect::<Vec<_>>().join(",")
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_exactly() {
        let parts = |total, weights: &[f64]| divide(total, weights).into_iter().map(text).collect::<Vec<_>>();
        assert_eq!(parts(100.0, &[1.0, 1.0, 1.0]), ["33.34", "33.33", "33.33"]);
        assert_eq!(parts(66.667, &[2.0, 0.0, 1.0]), ["44.447", "0", "22.22"]);
        assert_eq!(parts(10.0, &[0.0, 0.0]), ["5", "5"]);
    }
}
