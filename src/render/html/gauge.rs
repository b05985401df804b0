//! A bar that is solid up to a queue's guarantee, and hatched up to its maximum.

use serde::Serialize;

use crate::render::figures::{Extent, Figures};

/// Both are in percent of the bar's width.
#[derive(Serialize)]
pub struct Gauge {
    guarantee: String,
    maximum: String,
}

impl Gauge {
    pub fn new(figures: &Figures) -> Self {
        let width = |&Extent { share, .. }: &Extent| {
            format!("{:.1}", if share.is_finite() { share.clamp(0.0, 1.0) * 100.0 } else { 0.0 })
        };
        Self { guarantee: width(&figures.guarantee), maximum: width(&figures.maximum) }
    }
}
