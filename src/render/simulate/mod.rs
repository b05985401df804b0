//! The output of `simulate`: a `text` report, the `trace`, `csv`, `json`, `html`, and two runs `against` each other,
//! with the size of the `effect`.

pub mod against;
mod bounds;
pub mod csv;
mod effect;
mod history;
pub mod html;
pub mod json;
mod life;
mod played;
mod story;
pub mod text;
pub mod trace;
mod waits;

pub use bounds::Bounds;
pub use history::{Followed, History};
pub use played::{Played, Roster};
