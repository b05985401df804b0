//! A finding, for a terminal or a program.

mod excerpt;
mod json;
pub mod text;

pub use json::Located;
