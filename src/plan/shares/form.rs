//! Capacities as numbers that can be shared out, whichever form they are written in.
//!
//! A [`Form`] gives each child a size in each resource, out of a whole. Where all siblings write a resource in one way,
//! a size is just the number that is written. Where a vector mixes ways, it is what that number comes to.

use super::{apportion, text};
use crate::error::ShareError;
use crate::hadoop::{MEMORY, Partition, Resources, VCORES, java};
use crate::queues::{Amount, Capacity, Config, Mode, Queue, Sizing};

/// A percentage that has to be worked out is rounded to so many steps in 1.
const FINE_STEPS: f64 = 10_000.0;

/// How a parent's children write their capacities.
pub struct Form {
    /// The way in which a new child's memory is written.
    pub mode: Mode,
    /// What they share: one number, or one for each resource.
    pub wholes: Vec<f64>,
    columns: Vec<Column>,
    is_legacy: bool,
    /// One of them is a list with a percentage or a weight in it.
    has_vector: bool,
}

/// How they write one resource.
#[derive(Clone, Copy)]
struct Column {
    /// The way in which a new child's part is written.
    mode: Mode,
    has_amounts: bool,
    is_mixed: bool,
    /// The size that one percent stands for, and a weight of 1.
    percent: f64,
    weight: f64,
}

impl Form {
    /// `total` is what the nodes have in that partition, if they are known.
    pub fn of(
        config: &Config,
        parent: &Queue,
        label: &Partition,
        total: Option<&Resources>,
    ) -> Result<Self, ShareError> {
        let is_list = |child: &Queue| child.share(label).is_some_and(|share| share.capacity.is_list());
        let usual = usual_mode(config, parent);
        let is_by_resource = usual == Mode::Absolute || config.children(parent).any(is_list);
        let resources = if is_by_resource { config.cluster.types.names().len() } else { 1 };
        Self::with(config, parent, (label, total), resources, usual)
    }

    /// `usual` is the way of writing where no child has a share.
    pub(super) fn with(
        config: &Config,
        parent: &Queue,
        (label, total): (&Partition, Option<&Resources>),
        resources: usize,
        usual: Mode,
    ) -> Result<Self, ShareError> {
        let is_legacy = config.cluster.legacy_mode;
        let capacities = || config.children(parent).filter_map(|child| child.share(label)).map(|share| &share.capacity);
        let has_vector = capacities().any(|it| it.is_list() && it.text.contains(['%', 'w']));
        let is_shared = capacities().any(Capacity::is_some);
        let own = amounts_of_parent(config, parent, label, total);
        let (mut wholes, mut columns) = (Vec::new(), Vec::new());
        for resource in 0..resources {
            let sum = |mode| -> f64 {
                let all = capacities().map(|it| written(it, resource, is_legacy));
                all.filter(|it| it.mode() == mode).map(Amount::number).sum()
            };
            let modes = [Mode::Percentage, Mode::Weight, Mode::Absolute];
            let [percents, weights, amounts] = modes.map(sum);
            let used = Vec::from_iter(modes.into_iter().filter(|&mode| sum(mode) > 0.0));
            let mode = used.first().copied().unwrap_or(if is_shared { Mode::Absolute } else { usual });
            let is_mixed = used.len() > 1;
            if is_legacy && (is_mixed || capacities().any(|it| it.is_vector_only() && it.weight.is_none())) {
                return Err(ShareError::MixedForms { parent: parent.path.clone() });
            }
            let has_amounts = amounts > 0.0 || mode == Mode::Absolute;
            let whole = match (&own, mode) {
                (Some(own), _) if has_amounts => own[resource] as f64,
                (None, Mode::Absolute) => amounts,
                (None, _) if has_amounts => return Err(ShareError::NeedsNodes { parent: parent.path.clone() }),
                (_, Mode::Weight) if weights > 0.0 => weights,
                _ => 100.0,
            };
            // Amounts are served first, percentages share what they leave, and weights share the rest.
            let pool = (whole - amounts).max(0.0);
            let rest = pool * (1.0 - percents / 100.0).max(0.0);
            let weight = if is_mixed && weights > 0.0 { rest / weights } else { 1.0 };
            wholes.push(whole);
            columns.push(Column { mode, has_amounts, is_mixed, percent: pool / 100.0, weight });
        }
        Ok(Self { mode: columns[MEMORY].mode, wholes, columns, is_legacy, has_vector })
    }

    /// Whether all capacities are percentages, or all are weights, or all are absolute resources.
    pub fn is_plain(&self) -> bool {
        !self.has_vector && !self.columns.iter().any(|column| column.is_mixed)
    }

    /// Whether the sizes in a resource are real amounts of it.
    pub(super) fn has_amounts(&self, resource: usize) -> bool {
        self.columns[resource].has_amounts
    }

    /// The queue's size in each resource.
    pub fn amounts(&self, queue: &Queue, label: &Partition) -> Vec<f64> {
        let size = |(resource, column): (usize, &Column)| match self.written(Some(queue), label, resource) {
            Some(Amount::Percent(percent)) => percent * column.percent,
            Some(Amount::Weight(weight)) => weight * column.weight,
            Some(Amount::Absolute(amount)) => amount,
            None => 0.0,
        };
        self.columns.iter().enumerate().map(size).collect()
    }

    fn written(&self, queue: Option<&Queue>, label: &Partition, resource: usize) -> Option<Amount> {
        Some(written(&queue?.share(label)?.capacity, resource, self.is_legacy)).filter(|it| it.number() > 0.0)
    }

    /// The steps in 1 to which a size is rounded. Weights are often small, so they get more decimals.
    pub fn per_unit(&self, resource: usize) -> f64 {
        match self.columns[resource] {
            Column { is_mixed: true, .. } | Column { mode: Mode::Weight, .. } => FINE_STEPS,
            Column { mode: Mode::Percentage, .. } => 100.0,
            Column { mode: Mode::Absolute, .. } => 1.0,
        }
    }

    pub fn rounded(&self, resource: usize, amount: f64) -> f64 {
        if self.columns[resource].mode == Mode::Absolute { amount.round() } else { amount }
    }

    /// The capacity of one child of a plain form.
    pub fn text(&self, config: &Config, amounts: &[f64]) -> String {
        spell(config, &Vec::from_iter(amounts.iter().map(|&size| amount(self.mode, size))), false)
    }

    /// The capacities that give all children these sizes, each in the ways that it has now. A new child is `None`. The
    /// answer is `None` for one whose capacity can stay.
    pub(super) fn texts(
        &self,
        config: &Config,
        label: &Partition,
        rows: &[(Option<&Queue>, &[f64])],
    ) -> Vec<Option<String>> {
        let mut cells = vec![Vec::new(); rows.len()];
        for (resource, column) in self.columns.iter().enumerate() {
            let mode = |queue| self.written(queue, label, resource).map_or(column.mode, Amount::mode);
            let sizes = |wanted| -> Vec<f64> {
                rows.iter()
                    .map(|&(queue, sizes)| if mode(queue) == wanted { sizes[resource].max(0.0) } else { 0.0 })
                    .collect()
            };
            let amounts = Vec::from_iter(sizes(Mode::Absolute).into_iter().map(f64::round));
            let percents = percentages(sizes(Mode::Percentage), self.wholes[resource] - amounts.iter().sum::<f64>());
            let weights = sizes(Mode::Weight);
            for (at, &(queue, _)) in rows.iter().enumerate() {
                cells[at].push(match mode(queue) {
                    Mode::Percentage => Amount::Percent(percents[at]),
                    Mode::Weight if column.weight > 0.0 => Amount::Weight(weights[at] / column.weight),
                    Mode::Weight => self.written(queue, label, resource).unwrap_or(Amount::Weight(0.0)),
                    Mode::Absolute => Amount::Absolute(amounts[at]),
                });
            }
        }
        let capacity = |(&(queue, _), cells): (&(Option<&Queue>, _), Vec<Amount>)| {
            let was = |resource| text(self.written(queue, label, resource).map_or(0.0, Amount::number));
            let stays = queue.is_some() && cells.iter().enumerate().all(|(at, it)| was(at) == text(it.number()));
            let was_list = queue.and_then(|queue| queue.share(label)).is_some_and(|share| share.capacity.is_list());
            (!stays).then(|| spell(config, &cells, was_list))
        };
        rows.iter().zip(cells).map(capacity).collect()
    }
}

/// How a parent's children are written in the default partition, which legacy mode asks of them in every other.
pub(super) fn usual_mode(config: &Config, parent: &Queue) -> Mode {
    let capacities = config.children(parent).filter_map(|child| child.share(Partition::DEFAULT)).map(|it| &it.capacity);
    let modes = capacities.filter(|it| it.is_some() || it.weight.is_some());
    match modes.map(|it| written(it, MEMORY, config.cluster.legacy_mode).mode()).min() {
        Some(mode) => mode,
        None if parent.is_absolute => Mode::Absolute,
        // In legacy mode it creates queues only beside weighted ones.
        None if parent.flexible.value => Mode::Weight,
        None => Mode::Percentage,
    }
}

fn written(capacity: &Capacity, resource: usize, is_legacy: bool) -> Amount {
    match capacity.vector.as_ref().filter(|_| !is_legacy).map(|vector| vector[resource]) {
        Some(absolute @ Amount::Absolute(_)) => absolute,
        Some(relative) => amount(relative.mode(), java::widened(relative.number() as f32)),
        None => match capacity.mode() {
            Mode::Percentage => Amount::Percent(capacity.written_percent()),
            Mode::Weight => Amount::Weight(capacity.weight.map_or(0.0, java::widened)),
            Mode::Absolute => Amount::Absolute(capacity.resources.as_ref().map_or(0.0, |all| all[resource] as f64)),
        },
    }
}

fn amount(mode: Mode, number: f64) -> Amount {
    match mode {
        Mode::Percentage => Amount::Percent(number),
        Mode::Weight => Amount::Weight(number),
        Mode::Absolute => Amount::Absolute(number),
    }
}

/// What the parent has to hand out, where that is known.
fn amounts_of_parent(
    config: &Config,
    parent: &Queue,
    label: &Partition,
    total: Option<&Resources>,
) -> Option<Resources> {
    let total = total.filter(|total| !total.is_zero());
    let own = match (parent.share(label).and_then(|share| share.capacity.resources.as_deref()), total) {
        (_, Some(total)) if parent.is_root() => total.clone(),
        (Some(own), _) if parent.is_absolute => own.clone(),
        (_, Some(total)) if !config.cluster.legacy_mode => {
            Sizing::new(config, &[(label.to_owned(), total.clone())].into()).part(parent, label).guaranteed.clone()
        }
        _ => return None,
    };
    (!own.is_zero()).then_some(own)
}

/// The sizes in percent of `pool`. Those that need rounding still add up as they should.
fn percentages(sizes: Vec<f64>, pool: f64) -> Vec<f64> {
    match pool {
        100.0 => sizes,
        ..1e-9 => vec![0.0; sizes.len()],
        _ => {
            apportion((sizes.iter().sum::<f64>() / pool * 100.0 * FINE_STEPS).round() / FINE_STEPS, &sizes, FINE_STEPS)
        }
    }
}

/// One percentage or weight where that says it all, and otherwise a list.
fn spell(config: &Config, cells: &[Amount], as_list: bool) -> String {
    let one = |cell: &Amount| match cell {
        Amount::Percent(percent) => text(*percent) + "%",
        Amount::Weight(weight) => text(*weight) + "w",
        Amount::Absolute(amount) => text(*amount),
    };
    if !as_list && cells[MEMORY].mode() != Mode::Absolute && cells.iter().all(|it| one(it) == one(&cells[MEMORY])) {
        return one(&cells[MEMORY]).trim_end_matches('%').to_owned();
    }
    let named = config.cluster.types.names().iter().zip(cells).enumerate();
    let items = named.filter(|&(resource, (_, cell))| resource <= VCORES || cell.number() > 0.0);
    format!("[{}]", Vec::from_iter(items.map(|(_, (name, cell))| format!("{name}={}", one(cell)))).join(","))
}
