//! JSON or YAML as a tree of text in which each value knows its place, so that any [`Fault`] can name its line.
//!
//! [`Node::parse`] hands a text to `json` or `yaml`, which build the tree within the same `limits`. `write` makes YAML.

mod json;
mod limits;
mod node;
mod parse;
pub mod write;
mod yaml;

pub use node::{Fault, Node, Value};
