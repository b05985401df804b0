//! Makes a chain of changes that works as small as it can be.

use crate::error::Unreadable;

/// Drops each lever that is not needed, and then lets each back to the lowest rung at which the chain still `works`.
/// Where a lever `is_ordered`, a higher rung does all that a lower one does, so the rung is found by halving.
pub fn ease<L: Clone>(
    mut chain: Vec<(L, usize)>,
    is_ordered: impl Fn(&L) -> bool,
    mut works: impl FnMut(&[(L, usize)]) -> Result<bool, Unreadable>,
) -> Result<Vec<(L, usize)>, Unreadable> {
    for at in (0..chain.len()).rev() {
        let mut without = chain.clone();
        without.remove(at);
        if !without.is_empty() && works(&without)? {
            chain = without;
        }
    }
    for at in (0..chain.len()).rev() {
        let mut low = 0;
        let mut high = chain[at].1;
        while low < high {
            let rung = if is_ordered(&chain[at].0) { low.midpoint(high) } else { low };
            chain[at].1 = rung;
            (low, high) = if works(&chain)? { (low, rung) } else { (rung + 1, high) };
        }
        chain[at].1 = high;
    }
    Ok(chain)
}
