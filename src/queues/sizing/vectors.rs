//! Sizing by capacity vectors. For each resource, absolute amounts are served first, percentages share what they
//! leave, and weights share the rest. Within a mode, siblings are served in order until nothing is left.

use super::history::{Entitlement, History};
use super::part::Part;
use crate::hadoop::{MEMORY, Partition, Resources};
use crate::queues::{Amount, Capacity, Config, Mode, Queue, QueueKind, Vector};

/// Hadoop: `ResourceCalculationDriver.calculateResources`.
pub fn size(config: &Config, history: &History, label: &Partition, total: &Resources, parts: &mut [Part]) {
    if config.root().share(label).is_some() {
        parts[0].take_all(total);
    }
    let is_sized = |queue: &Queue| queue.share(label).is_some_and(|share| !share.is_bare);
    for parent in config.queues.iter().filter(|queue| !queue.children.is_empty()) {
        let above = parts[parent.id.index()].clone();
        let claims: Vec<Claim> = config.children(parent).filter_map(|child| Claim::of(child, history, label)).collect();
        if is_sized(parent) {
            for resource in 0..total.kinds() {
                share_out(parent, &above, &claims, resource, total[resource] as f64, parts);
            }
        }
        for child in config.children(parent).filter(|child| is_sized(child)) {
            // Shares are normally worked back from the sizes. But a ResourceManager that started in legacy mode keeps
            // the written ones (`refresh/legacy-to-vector-mode`), and so does a plan while its partition is empty.
            let part = &mut parts[child.id.index()];
            match history.began_in_legacy_mode.then(|| Claim::of(child, history, label)) {
                Some(None) => {}
                Some(Some(claim)) if !claim.has_amount() => {
                    part.fractions.place_under(Some(&above), part.fractions.capacity);
                }
                _ if matches!(child.kind.value, QueueKind::Plan | QueueKind::Unbooked) && total.is_zero() => {}
                _ => {
                    part.derive_shares(config, total, &above);
                    part.place_under(Some(&above), 0.0);
                    part.absolute_capacity = part.capacity * above.absolute_capacity;
                }
            }
        }
    }
}

/// What one child asks for.
struct Claim {
    index: usize,
    least: Vector,
    most: Option<Vector>,
}

impl Claim {
    fn of(queue: &Queue, history: &History, label: &Partition) -> Option<Self> {
        let share = queue.share(label)?;
        let plain = |capacity: &Capacity| Vector::percent(capacity.fraction() * 100.0);
        let (least, most) = if queue.kind.value == QueueKind::Plan {
            // A plan has only its plain percentages, whatever vector is written.
            (plain(&share.capacity), Some(plain(&share.maximum)))
        } else if history.of(queue.id).share(label).entitlement == Entitlement::Revoked {
            // A managed parent takes the capacity back by writing 0% over the vector
            // (`refresh/managed-parent-weighted-in-vector-mode`).
            (Vector::percent(0.0), Some(plain(&share.maximum)))
        } else {
            (share.capacity.vector.clone()?, share.maximum.vector.clone())
        };
        Some(Self { index: queue.id.index(), least, most })
    }

    fn has_amount(&self) -> bool {
        self.least.amounts().iter().any(|amount| amount.mode() == Mode::Absolute)
    }
}

/// Divides one resource of the parent among its children. The products keep Hadoop's order of factors, since each is
/// floored and a last bit can cost a megabyte.
fn share_out(parent: &Queue, above: &Part, claims: &[Claim], resource: usize, total: f64, parts: &mut [Part]) {
    let has = above.guaranteed[resource] as f64;
    let may_use = above.maximum[resource] as f64;
    let in_mode = |mode| claims.iter().filter(move |claim| claim.least[resource].mode() == mode);
    let asked = in_mode(Mode::Absolute).fold(0i64, |sum, claim| (sum as f64 + claim.least[resource].number()) as i64);
    let weights: f64 = in_mode(Mode::Weight).map(|claim| claim.least[resource].number()).sum();
    let is_managed = parent.is_managed_parent();
    let shrink = if is_managed || asked == 0 {
        1.0
    } else {
        f64::from(asked.min(above.guaranteed[resource]) as f32 / asked as f32)
    };
    let mut left = has;
    for mode in [Mode::Absolute, Mode::Percentage, Mode::Weight] {
        let pool = left;
        for claim in in_mode(mode) {
            let part = &mut parts[claim.index];
            let least = match claim.least[resource] {
                // A queue that has no memory is given nothing else either.
                _ if resource != MEMORY && part.guaranteed[MEMORY] == 0 => 0.0,
                Amount::Absolute(amount) => (shrink * (pool / has) * amount).floor(),
                Amount::Percent(percent) => (total * (has / total * (pool / has) * percent / 100.0)).floor(),
                Amount::Weight(weight) if weight / weights == 1.0 => pool,
                Amount::Weight(weight) => (total * (has / total * (pool / has) * (weight / weights)) + 0.5).floor(),
            };
            let most = match claim.most.as_ref().map(|most| most[resource]) {
                Some(Amount::Percent(percent)) => (total * (may_use / total * percent / 100.0)).floor(),
                Some(amount) => amount.number().floor(),
                None => 0.0,
            };
            let most = match most {
                0.0 => may_use,
                most if most.is_nan() && total > 0.0 => 0.0,
                most => most.min(may_use),
            };
            // Dividing nothing gives NaN, which Hadoop turns into 0 as well.
            let least = match if least.is_nan() { 0.0 } else { least.min(most) } {
                least if least > left && is_managed => 0.0,
                least => least.min(left),
            };
            part.guaranteed[resource] = least as i64;
            part.maximum[resource] = most as i64;
            left -= least;
        }
    }
}
