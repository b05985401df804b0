use super::prelude::*;
use crate::hadoop::ValueKind;

pub static RULE: Rule = Rule {
    name: "acl-stray-space",
    severity: Severity::Warning,
    summary: "A space in an ACL turns users into groups, or runs groups together.",
    why: "The first space in an ACL separates the users from the groups. So `ann, bob` makes bob a group, and \
          `ann eng ops` names one group called \"eng ops\". Docker strips a space at the start, which turns groups \
          into users.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
        ],
        bad: &["root.etl.acl_submit_applications=ann,␣bob"],
        good: &["root.etl.acl_submit_applications=ann,bob"],
    },
    needs: Needs::Acls,
    check,
};

/// A comma before the space keeps it, and names no user.
fn check_stripped(cx: &Context, found: &mut Vec<Finding>) {
    let Some(stripped) = &cx.settings.asides.stripped else { return };
    let stripped: BTreeSet<(&str, &str)> = stripped.iter().map(|(key, left)| (key.as_str(), left.as_str())).collect();
    for written in cx.written.iter() {
        let Some(key) = written.key().filter(|key| key.kind == ValueKind::Acl) else { continue };
        let name = &written.property.name;
        let left = written.property.value.as_deref().unwrap_or("");
        let is_in_effect = cx.settings.find(View::Scheduler, name).is_none_or(|id| id == written.id);
        // A queue's empty list names nobody, except on root, which `acl-empty` reports.
        let is_harmless = left == "*" || left.is_empty() && key.default != Some("*");
        if is_harmless || !is_in_effect || !stripped.contains(&(name, left)) {
            continue;
        }
        let (effect, meant) = match left {
            "" => ("is empty, and so open to everyone", ",".to_owned()),
            _ => ("names users, not groups", format!(", {left}")),
        };
        let finding = RULE
            .finding(format!("Docker strips the space at the start, so {} {effect}", cx.name(written.id)))
            .at(cx.settings, Origin::Set(written.id), "no space reaches Hadoop")
            .help(format!("write {}", quoted(&meant)));
        found.push(finding.fix(Safety::Unsafe, [cx.settings.replace_value(written.id, &meant)]));
    }
}

fn check(cx: &Context, found: &mut Vec<Finding>) {
    check_stripped(cx, found);
    for (queue, right, property, text) in cx.acls().filter(|(.., text)| !text.starts_with(['\n', '\t'])) {
        let acl = &queue.acl(right).value;
        if text.contains('\u{a0}') {
            let finding = RULE.finding("a no-break space is part of a name, and does not part users from groups");
            found.push(
                finding.at(cx.settings, Origin::Set(property), "it has one").help("type a plain space in its place"),
            );
            continue;
        }
        let Some((users, groups)) = text.split_once(' ').filter(|_| !acl.groups.is_empty()) else { continue };
        let (message, meant) =
            if users.ends_with(',') && users != "," || groups.trim_start().starts_with(',') && !users.is_empty() {
                let joined = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
                (format!("the space at the comma makes this list mean {acl}"), joined)
            } else if let Some(group) = acl.groups.iter().find(|group| group.contains(' ')) {
                let joined = groups.split([' ', ',']).filter(|name| !name.is_empty()).collect::<Vec<_>>().join(",");
                (format!("{} is read as the name of one group", quoted(group)), format!("{users} {joined}"))
            } else {
                continue;
            };
        // Directory groups such as "domain users" do have spaces, so that case is never fixed unasked.
        let fix = [cx.settings.replace_value(property, &meant).filter(|_| text.contains(", ") || text.contains(" ,"))];
        let finding = RULE.finding(message).at(cx.settings, Origin::Set(property), "one space parts users from groups");
        found.push(finding.help(format!("write {}", quoted(&meant))).fix(Safety::Unsafe, fix));
    }
}
