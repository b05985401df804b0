use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "vendor-key",
    severity: Severity::Note,
    summary: "A key is a vendor's, or a scheduler-wide one that Apache Hadoop does not have.",
    why: "It does nothing on Apache Hadoop, though a distribution or a patched scheduler may read it.",
    example: Example {
        given: &[],
        bad: &["default.minimum-user-limit-percent=100"],
        good: &["root.default.minimum-user-limit-percent=100"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let foreign = cx.written.iter().filter(|written| written.is_set()).filter_map(|written| match written.meaning {
        Meaning::Vendor(vendor) => Some((Some(vendor), written.id)),
        Meaning::Unknown if written.suggestion.is_none() && cx.config.owner(&written.property.name).is_none() => {
            Some((None, written.id))
        }
        _ => None,
    });
    for (vendor, keys) in grouped(foreign) {
        let whose = vendor.map_or("which may be a vendor's".to_owned(), |vendor| format!("a vendor key from {vendor}"));
        let finding = RULE
            .finding(format!(
                "Apache Hadoop does not read {}, {whose}",
                words::list(keys.iter().map(|&key| cx.name(key)), "or")
            ))
            .help("delete it, unless your distribution documents it");
        found.push(keys.iter().fold(finding, |finding, &key| finding.at_name(cx.settings, key, "not Apache Hadoop's")));
    }
}
