//! Percentiles by nearest rank, so each is a value that occurred.

/// The least value that `percent` of the values do not exceed. `None` if there are none.
pub fn percentile<T: Copy>(sorted: &[T], percent: f64) -> Option<T> {
    sorted.get(rank(sorted.len() as u64, percent) as usize - 1).copied()
}

/// The same where each value counts as often as its weight says, such as the time for which it held.
pub fn weighted_percentile<T: Copy>(sorted: &[(T, u64)], percent: f64) -> Option<T> {
    let rank = rank(sorted.iter().map(|&(_, weight)| weight).sum(), percent);
    let mut passed = 0;
    sorted.iter().find_map(|&(value, weight)| {
        passed += weight;
        (passed >= rank).then_some(value)
    })
}

/// From 1. Multiplying first keeps a whole percentage exact: 0.07 times 100 is a little over 7.
fn rank(count: u64, percent: f64) -> u64 {
    ((count as f64 * percent / 100.0).ceil() as u64).min(count).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rank_is_rounded_up() {
        let values = [15, 20, 35, 40, 50];
        let found = [0.0, 30.0, 40.0, 50.0, 100.0].map(|percent| percentile(&values, percent));
        assert_eq!(found, [15, 20, 20, 35, 50].map(Some));
        assert_eq!(percentile(&Vec::from_iter(1..=100), 7.0), Some(7));
        assert_eq!(percentile::<u32>(&[], 50.0), None);
    }

    #[test]
    fn a_weight_counts_as_so_many_values() {
        let values = [(0, 95), (7, 0), (9, 5)];
        assert_eq!([95.0, 95.1].map(|percent| weighted_percentile(&values, percent)), [Some(0), Some(9)]);
        assert_eq!(weighted_percentile(&[(1, 0)], 50.0), None);
    }
}
