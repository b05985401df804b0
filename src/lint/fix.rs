//! Applies the fixes that findings offer, until none is left.

use std::collections::BTreeSet;

use super::Verdict;
use crate::diagnostic::{Fix, Safety, Span};
use crate::error::{EditError, Unreadable};
use crate::settings::edit;

/// A fix can bring another finding to light, but never this many in turn.
const MOST_ROUNDS: usize = 20;
/// When the fixes do not work together, each is tried alone, which judges the file again.
const MOST_TRIED_ALONE: usize = 50;

/// The fixed file and the number of fixes in it. A fix that would add a refusal is left out.
pub fn settle(
    name: &str,
    original: &[u8],
    allowed: Safety,
    judge: impl Fn(&[u8]) -> Result<Vec<Verdict>, Unreadable>,
) -> Result<(Vec<u8>, usize), Unreadable> {
    let mut bytes = original.to_vec();
    let mut verdicts = judge(original)?;
    let mut applied = 0;
    'rounds: for _ in 0..MOST_ROUNDS {
        let fixes = apart(&verdicts, allowed);
        let alone = fixes.chunks(1).filter(|_| fixes.len() > 1).take(MOST_TRIED_ALONE);
        for batch in [&fixes[..]].into_iter().filter(|all| !all.is_empty()).chain(alone) {
            let edits: Vec<_> = batch.iter().flat_map(|fix| &fix.edits).collect();
            let why = || EditError::EncodingOfFix { file: name.to_string() };
            let edited = edit::apply(&bytes, &edits).ok_or_else(why)?;
            let after = judge(&edited)?;
            // A file that had no queues at all may show several faults once it has.
            let is_no_worse = |(old, new): (&Verdict, &Verdict)| {
                new.queues > 0 && (new.refusals.len() <= old.refusals.len() || old.queues == 0)
            };
            if edited != bytes && verdicts.iter().zip(&after).all(is_no_worse) {
                bytes = edited;
                verdicts = after;
                applied += batch.len();
                continue 'rounds;
            }
        }
        break;
    }
    Ok((bytes, applied))
}

/// The allowed fixes that touch no earlier one's text. The others are found again in the next round.
fn apart(verdicts: &[Verdict], allowed: Safety) -> Vec<Fix> {
    let mut taken = BTreeSet::<Span>::new();
    let offered = verdicts.iter().flat_map(Verdict::findings).filter_map(|finding| finding.fix.as_ref());
    let is_apart = |fix: &&Fix| {
        let overlaps = |span: &Span| {
            taken.range(..Span { start: span.end, ..*span }).next_back().is_some_and(|earlier| earlier.end > span.start)
        };
        let is_free = !fix.edits.iter().any(|(span, _)| overlaps(span));
        taken.extend(fix.edits.iter().map(|(span, _)| *span).filter(|_| is_free));
        is_free
    };
    offered.filter(|fix| fix.safety <= allowed).filter(is_apart).cloned().collect()
}
