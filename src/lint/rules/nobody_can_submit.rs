use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "nobody-can-submit",
    severity: Severity::Warning,
    summary: "No ACL lets anyone submit to a running leaf.",
    why: "Once ACLs are enforced, every submission to the leaf is rejected, since `yarn.admin.acl` does not allow \
          submitting. The finding is a note if only root's administrators may submit, or if the leaf is `default`.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=␣",
            "root.default.acl_submit_applications=*",
        ],
        bad: &[],
        good: &["root.etl.acl_submit_applications=␣data-eng"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    // Where root's list is open to administer, acl-open-ancestor speaks.
    if config.root().acl(Right::Administer).value.everyone {
        return;
    }
    let grants = |queue: &Queue, right| !queue.acl(right).value.is_nobody();
    let is_closed = |leaf: &&Queue| {
        !config.acl_holders(leaf).any(|it| grants(it, Right::Submit) || !it.is_root() && grants(it, Right::Administer))
    };
    let closed: Vec<&Queue> = cx.leaves().filter(is_closed).collect();
    let Some(first) = closed.iter().find(|leaf| leaf.name != "default").or(closed.first()) else {
        return;
    };
    let has_admins = grants(config.root(), Right::Administer);
    let who = if has_admins { "only root's administrators" } else { "nobody" };
    let finding = RULE
        .finding(format!("{who} may submit to {}", words::list(closed.iter().map(|leaf| &leaf.path), "or")))
        .at(cx.settings, first.acl(Right::Submit).origin, "names nobody")
        .at_listing(cx.settings, config, first, "no list names anyone for it")
        .at(cx.settings, config.root().acl(Right::Submit).origin, "closed")
        .help(format!("name its users or groups in {}", keys::SUBMIT_ACL.on(&first.path)));
    found.push(finding.queue(&first.path).note_if(has_admins || first.name == "default"));
}
