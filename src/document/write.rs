//! A scenario as YAML for people to edit: a line for each setting, node and event.

use serde_json::Value;

pub fn yaml(scenario: &Value) -> String {
    let mut text = String::new();
    for (key, value) in scenario.as_object().into_iter().flatten() {
        text += &match value {
            Value::Array(items) if !items.is_empty() => {
                format!("{key}:\n{}", items.iter().map(|item| format!("  - {}\n", inline(item))).collect::<String>())
            }
            Value::Object(entries) if !entries.is_empty() => {
                format!(
                    "{key}:\n{}",
                    entries
                        .iter()
                        .map(|(key, value)| format!("  {}: {}\n", word(key), inline(value)))
                        .collect::<String>()
                )
            }
            _ => format!("{key}: {}\n", inline(value)),
        };
    }
    text
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => word(text),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            format!(
                "{{{}}}",
                entries
                    .iter()
                    .map(|(key, value)| format!("{}: {}", word(key), inline(value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        other => other.to_string(),
    }
}

/// In quotes unless every YAML reader takes it for text without them.
fn word(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c))
        && !["null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(&text.to_ascii_lowercase().as_str());
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    if is_plain { text.to_owned() } else { format!("\"{}\"", text.chars().map(escaped).collect::<String>()) }
}

#[cfg(test)]
mod tests {
    use super::super::Node;

    #[test]
    fn any_text_comes_back() {
        for text in ["", " ", "null", "3.10", "a: b #c", "é\u{202e}\u{1b}[0m\n\"\\", "*", "root.a-b"] {
            let written = super::yaml(&serde_json::json!({ "set": { text: text }, "events": [{ "name": text }] }));
            let read = Node::parse(&written).unwrap();
            assert_eq!(read.get("set").unwrap().get(text).unwrap().text().unwrap(), text);
            assert_eq!(read.get("events").unwrap().items()[0].get("name").unwrap().text().unwrap(), text);
        }
    }
}
