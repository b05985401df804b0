//! Weights and percentages that Hadoop's 32-bit floats turn into the very same fractions.
//!
//! A guarantee is rounded down from such a fraction, so a last bit can cost a megabyte, a vcore or an application.

use crate::diagnostic::words::decimal;

/// No more decimals than this can change a 32-bit percentage that is worth writing.
const MOST_PLACES: usize = 9;
/// Where the exact share has no short decimal, as a third has none.
const USUAL_PLACES: usize = 6;

/// The shortest percentage that Hadoop reads as `fraction`, or else the nearest.
pub fn percent(fraction: f32) -> String {
    let text = |places| decimal(f64::from(fraction) * 100.0, places);
    let is_exact = |text: &String| text.parse::<f32>().is_ok_and(|percent| percent / 100.0 == fraction);
    (0..=MOST_PLACES).map(text).find(is_exact).unwrap_or_else(|| text(USUAL_PLACES))
}

/// The percentages as weights. They stay the numbers that the operator knows, unless ten or a hundred times those come
/// closer to the fractions that they gave.
pub fn weights(percents: &[f64]) -> Vec<String> {
    let scaled = |factor: f64| Vec::from_iter(percents.iter().map(|percent| decimal(percent * factor, USUAL_PLACES)));
    let is_exact = |texts: &Vec<String>| {
        let weights = Vec::from_iter(texts.iter().filter_map(|text| text.parse::<f32>().ok()));
        let sum: f32 = weights.iter().sum();
        weights.iter().zip(percents).all(|(weight, &percent)| weight / sum == percent as f32 / 100.0)
    };
    let texts = [1.0, 10.0, 100.0].map(scaled).into_iter().find(is_exact).unwrap_or_else(|| scaled(1.0));
    texts.into_iter().map(|text| text + "w").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_exact_numbers_are_chosen() {
        assert_eq!([0.25, 0.3, 1.0 / 3.0].map(percent), ["25", "30", "33.333334"]);
        assert_eq!(weights(&[12.5, 87.5]), ["12.5w", "87.5w"]);
    }
}
