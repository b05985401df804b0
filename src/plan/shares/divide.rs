//! Rounded parts that add up to their whole.

use crate::algorithms::sort;
use crate::diagnostic::words;

/// Hadoop's test of a sum is a little coarser than this.
const PLACES: usize = 6;

pub fn text(number: f64) -> String {
    words::decimal(number, PLACES)
}

/// Parts of `total` in the proportions of `weights`, or equal if those are all 0, that add up to it exactly. They are
/// in hundredths, but for what finer digits `total` has.
pub fn divide(total: f64, weights: &[f64]) -> Vec<f64> {
    apportion(total, weights, 100.0)
}

/// As `divide`, with all the decimals that are written.
pub fn divide_finely(total: f64, weights: &[f64]) -> Vec<f64> {
    apportion(total, weights, 10f64.powi(PLACES as i32))
}

/// As `divide`, with `per_unit` steps to 1.
pub fn apportion(total: f64, weights: &[f64], per_unit: f64) -> Vec<f64> {
    let sum: f64 = weights.iter().sum();
    let exact = |at: usize| total * per_unit * if sum > 0.0 { weights[at] / sum } else { 1.0 / weights.len() as f64 };
    let mut parts: Vec<f64> = (0..weights.len()).map(|at| (exact(at) + 1e-6).floor()).collect();
    let mut left = total * per_unit - parts.iter().sum::<f64>();
    let mut order = Vec::from_iter(0..weights.len());
    sort::by(&mut order, |&a, &b| (exact(b) - parts[b]).total_cmp(&(exact(a) - parts[a])));
    for at in order {
        let more = left.clamp(0.0, 1.0);
        parts[at] += more;
        left -= more;
    }
    parts.into_iter().map(|part| part / per_unit).collect()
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
