//! The output of `diff`, `plan` and `edit`, for one cluster or several.
//!
//! A `report` has a `page` for each cluster. `tree`, `placement`, `sameness`, `verdicts`, `steps` and `runbook` put a result
//! into the words of a page, `duties` adds variants and promises to it, and `sweep` sums several up. `text`, `markdown` and
//! `html` lay pages out, the last with a `picture` of the queues and their `marks`. `json` is for programs, and
//! `mutation` for a configuration store.

mod duties;
mod edit;
mod html;
pub(super) mod json;
mod markdown;
mod marks;
mod mutation;
mod page;
mod picture;
mod placement;
mod report;
mod resize;
mod runbook;
mod sameness;
mod steps;
mod sweep;
mod text;
mod tree;
mod verdicts;

pub use report::{Extra, PlanReport};
pub use runbook::{Delivery, NewFile};
pub use steps::step_file;
