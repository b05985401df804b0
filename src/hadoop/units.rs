//! Hadoop's units of measure: `G` is decimal, `Gi` binary, and a small `m` is a thousandth.

/// Each unit's size, in trillionths.
fn size(unit: &str) -> Option<i128> {
    const DECIMAL: [&str; 10] = ["p", "n", "u", "m", "", "k", "M", "G", "T", "P"];
    const BINARY: [&str; 6] = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];
    let power = |units: &[&str]| units.iter().position(|&known| known == unit).map(|power| power as u32);
    power(&DECIMAL).map(|n| 1000i128.pow(n)).or_else(|| power(&BINARY).map(|n| 1024i128.pow(n) * 1000i128.pow(4)))
}

pub fn is_known(unit: &str) -> bool {
    size(unit).is_some()
}

/// `amount` of `unit` in mebibytes, truncated. `None` for an unknown unit or an overflow.
pub fn to_mebibytes(amount: i64, unit: &str) -> Option<i64> {
    (i128::from(amount).checked_mul(size(unit)?)? / size("Mi")?).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_and_binary_units_differ() {
        assert_eq!(
            ["G", "Gi", "m", "GB"].map(|unit| to_mebibytes(64, unit)),
            [Some(61035), Some(65536), Some(0), None]
        );
    }
}
