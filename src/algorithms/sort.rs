//! Stable sorting for lists that are sorted once or twice in a run.
//!
//! Each call of a slice's own `sort_by` adds about 15 KB to the binary. These functions sort the items' numbers instead,
//! which takes one copy of that code for all callers.

use std::cmp::Ordering;
use std::collections::BTreeMap;

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = order_of(items.len(), &|a, b| compare(&items[a], &items[b]));
    arrange(order, &mut |a, b| items.swap(a, b));
}

/// Works each key out once.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    let order = order_of(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    arrange(order, &mut |a, b| items.swap(a, b));
}

/// As `collect`, which would compile a sort of its own for each caller.
pub fn into_map<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// For each place, the number of the item that belongs there.
fn order_of(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Follows each cycle of the order, and marks a place as done by making it point to itself.
fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place);
            if from == start {
                break;
            }
            swap(place, from);
            place = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(items in prop::collection::vec((0..8u8, any::<u8>()), 0..60)) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            let mut by_key = items.clone();
            super::by_key(&mut by_key, |item| item.0);
            prop_assert_eq!(&by_key, &expected);
            let mut compared = items;
            super::by(&mut compared, |a, b| a.0.cmp(&b.0));
            prop_assert_eq!(compared, expected);
        }
    }
}
