use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "acl-open-ancestor",
    severity: Severity::Warning,
    summary: "An ACL restricts nobody, because an ancestor's ACL or an `acl_administer_queue` is open to everyone.",
    why: "A queue's ACLs only add to those of its ancestors, and root's are open to everyone unless they are set. \
          Whoever may administer a queue may also submit to it.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.default.acl_submit_applications=*",
            "root.etl.acl_submit_applications=ann",
        ],
        bad: &[],
        good: &["root.acl_submit_applications=␣", "root.acl_administer_queue=yarn"],
    },
    needs: Needs::Acls,
    check,
};

type Lists = BTreeSet<(QueueId, Right)>;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    // An empty list on root has a finding of its own.
    let emptied = cx.emptied_root_acls();
    let is_emptied = |right| emptied.iter().any(|&(it, _)| it == right);
    // The restricted lists and the open ones that void them, by the highest open queue.
    let mut faults = BTreeMap::<QueueId, (Lists, Lists)>::new();
    for queue in &config.queues {
        for (right, opened_by) in
            [(Right::Submit, &[Right::Submit, Right::Administer][..]), (Right::Administer, &[Right::Administer])]
        {
            let own = queue.acl(right);
            if own.origin.is_default() || own.value.everyone {
                continue;
            }
            let lists =
                config.acl_holders(queue).flat_map(|holder| opened_by.iter().map(move |&right| (holder, right)));
            let open: Lists = lists
                .filter(|&(holder, right)| holder.acl(right).value.everyone && !(holder.is_root() && is_emptied(right)))
                .map(|(holder, right)| (holder.id, right))
                .collect();
            if let Some(&(highest, _)) = open.first() {
                let (restricted, all_open) = faults.entry(highest).or_default();
                restricted.insert((queue.id, right));
                all_open.extend(open);
            }
        }
    }
    found.extend(faults.iter().map(|(&highest, (restricted, open))| finding(cx, highest, restricted, open)));
}

fn finding(cx: &Context, highest: QueueId, restricted: &Lists, open: &Lists) -> Finding {
    let settings = cx.settings;
    let config = cx.config;
    let paths: BTreeSet<&str> = restricted.iter().map(|&(queue, _)| config[queue].path.as_str()).collect();
    let is_open = |right| open.contains(&(highest, right));
    let may = match (is_open(Right::Submit), is_open(Right::Administer)) {
        (true, true) => "submit to and administer",
        (true, false) => "submit to",
        _ if restricted.iter().any(|&(_, right)| right == Right::Submit) => "administer, and so submit to,",
        _ => "administer",
    };
    let is_default = open.iter().any(|&(queue, right)| config[queue].acl(right).origin.is_default());
    let message = format!(
        "the ACLs of {} keep nobody out: everyone may {may} {}{}, and lists only add to one another",
        words::list(&paths, "and"),
        config[highest].path,
        if is_default { " by default" } else { "" },
    );
    let keys =
        words::list(open.iter().map(|&(queue, right)| format!("{}.{}", config[queue].path, right.key().name)), "and");
    let mut finding =
        RULE.finding(message).help(format!("set {keys} to {}, or to the administrators alone", cx.acl_of_nobody()));
    finding.queue = restricted.first().map(|&(queue, _)| config[queue].path.clone());
    let origins = |lists: &Lists| -> Vec<Origin> {
        lists.iter().map(|&(queue, right)| config[queue].acl(right).origin).collect()
    };
    let finding = origins(restricted)
        .into_iter()
        .fold(finding, |finding, origin| finding.at_member(settings, origin, "restricts nobody"));
    origins(open).into_iter().fold(finding, |finding, origin| finding.at(settings, origin, "open to everyone"))
}
