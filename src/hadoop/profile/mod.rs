//! How one Hadoop differs from another.
//!
//! A [`Fact`] is one such difference, and the table in `facts` says of which [`Version`](super::Version)s it is true. A [`Profile`] is
//! the set of facts that hold for one Hadoop: those of an Apache version, with any that a vendor has added or taken
//! away. Code asks a profile for a fact, and never compares versions. A [`Release`](super::Release) is one of the lines on which cases
//! are recorded, and stands for the profile of that line's recorded version. [`Asked`] is a profile that remembers
//! which releases would have given the same answers.

mod asked;
mod facts;
mod set;

pub use asked::Asked;
pub use facts::Fact;
pub use set::Profile;
