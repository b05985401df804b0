//! What is said about a file, and where.
//!
//! [`Sources`] holds the text of every file read, and a [`Span`] points into one of them. A [`Finding`] is one
//! message with its labelled spans. [`Refusal`] names each way in which Hadoop declines to start, and [`Reason`]
//! each in which it holds an application back.

mod finding;
mod reason;
mod refusal;
mod source;
mod template;
pub mod words;

pub use finding::{Finding, Fix, Label, Member, Safety, Severity};
pub use reason::Reason;
pub use refusal::Refusal;
pub use source::{Position, Source, SourceId, Sources, Span};
pub use template::Template;
