//! Who an access control list lets in.

use std::collections::BTreeSet;
use std::fmt;

use crate::diagnostic::words;
use crate::queues::Acl;

impl fmt::Display for Acl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |noun, names: &BTreeSet<String>| {
            let plural = if names.len() == 1 { "" } else { "s" };
            let all: Vec<&str> = names.iter().map(String::as_str).collect();
            (!names.is_empty()).then(|| format!("{noun}{plural} {}", all.join(", ")))
        };
        match (self.everyone, self.is_nobody()) {
            (true, _) => f.write_str("everyone"),
            (_, true) => f.write_str("nobody"),
            _ => {
                let parts = [named("user", &self.users), named("group", &self.groups)];
                f.write_str(&words::list(parts.into_iter().flatten(), "and"))
            }
        }
    }
}
