//! A value that is a list with commas, edited so that its line breaks and indents stay.

use std::fmt;

pub struct List {
    /// The white space before the first item, and after the last.
    margins: [String; 2],
    /// Each with the white space that follows the comma before it.
    items: Vec<(String, String)>,
}

impl List {
    pub fn of(text: &str) -> Self {
        let (before, rest) = split_indent(text);
        let body = rest.trim_end();
        let items = body.split_terminator(',').map(split_indent).map(|(gap, item)| (gap.to_owned(), item.to_owned()));
        let mut list = Self { margins: [before.to_owned(), rest[body.len()..].to_owned()], items: items.collect() };
        // The first item needs a gap too, once another is put before it.
        let gap = list.gap();
        if let Some(first) = list.items.first_mut() {
            first.0 = gap;
        }
        list
    }

    fn gap(&self) -> String {
        let of_lines = Some(&self.margins[0]).filter(|margin| margin.contains('\n'));
        self.items.get(1).map(|(gap, _)| gap).or(of_lines).cloned().unwrap_or_default()
    }

    pub fn position(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        self.items.iter().position(|(_, item)| is_it(item.trim_end()))
    }

    /// At the end, if no place is given.
    pub fn insert(&mut self, at: Option<usize>, item: &str) {
        self.items.insert(at.unwrap_or(self.items.len()), (self.gap(), item.to_owned()));
    }

    /// Replaces each item with what `change` gives, and takes it out if that is nothing.
    pub fn change(&mut self, change: impl Fn(&str) -> Option<String>) {
        self.items.retain_mut(|(_, written)| {
            let item = written.trim_end();
            change(item).map(|new| new + &written[item.len()..]).map(|new| *written = new).is_some()
        });
    }
}

fn split_indent(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start().len())
}

/// A list without items is no text at all, which unsets its key.
impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(((_, first), others)) = self.items.split_first() else { return Ok(()) };
        write!(f, "{}{first}", self.margins[0])?;
        for (gap, item) in others {
            write!(f, ",{gap}{item}")?;
        }
        f.write_str(&self.margins[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_stays() {
        let mut list = List::of("\n  a,\n  b\n");
        list.insert(Some(0), "first");
        list.change(|item| (item != "b").then(|| item.to_uppercase()));
        assert_eq!(list.to_string(), "\n  FIRST,\n  A\n");
        let mut list = List::of("a, b,");
        list.insert(None, "c");
        assert_eq!(list.to_string(), "a, b, c");
        list.change(|_| None);
        assert_eq!(list.to_string(), "");
    }
}
