//! CSV for spreadsheets.

use super::safe;

pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    for row in rows {
        let _ = writer.write_record(row);
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// A spreadsheet would run a cell that begins like a formula. Some split cells at a semicolon too.
pub fn as_text(name: &str) -> String {
    let cell = |part: &str| {
        format!(
            "{}{part}",
            if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) { "'" } else { "" }
        )
    };
    safe(name).split(';').map(cell).collect::<Vec<_>>().join(";")
}
