//! Library algorithms behind functions that are not generic, so that each is compiled once and not once for each caller.

pub mod diff;
mod percentile;
pub mod sort;

pub use percentile::{percentile, weighted_percentile};
