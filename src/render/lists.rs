//! Ordered sets and groups, made from lists. Each type of `BTreeMap` would add about 15 KB to the binary.

use crate::algorithms::sort;

/// Each item once, in order.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    sort::by(&mut items, T::cmp);
    items.dedup();
    items
}

/// Each key once, in order, with its values in the order in which they came.
pub fn grouped<K: Ord, V>(mut pairs: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    sort::by(&mut pairs, |(a, _), (b, _)| a.cmp(b));
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.last_mut().filter(|(last, _)| *last == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}
