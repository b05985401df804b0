//! Library algorithms behind functions that are not generic, so that each is compiled once and not once for each caller.

pub mod diff;
pub mod sort;
