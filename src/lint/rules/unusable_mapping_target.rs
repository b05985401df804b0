use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unusable-mapping-target",
    severity: Severity::Warning,
    summary: "A mapping leads to a queue that is stopped, missing or closed to that user.",
    why: "The application is rejected, or falls back to another queue. A user's access is checked only if their groups \
          are given, or if no ACL names a group. If the mapping is for a group that no ACL of the queue names, the \
          finding is a note.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
            "root.etl.acl_submit_applications=bob",
        ],
        bad: &["queue-mappings=u:ann:etl"],
        good: &["queue-mappings=u:bob:etl"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    for (mapping, _) in
        config.placement.mappings.iter().zip(config.placement.shadows()).filter(|(_, shadow)| shadow.is_none())
    {
        let Some(target) = mapping.target() else { continue };
        let new = |fault: String| {
            RULE.finding(format!("{} leads to {fault}", mapping.name)).at_mapping(cx.settings, mapping, "this mapping")
        };
        let target = match &mapping.subject {
            Subject::User(user) if config.profile.has_mapping_rules() => {
                target.replace("%user", &crate::queues::placement::queue_name(user))
            }
            Subject::User(_) if target.ends_with("%user") => {
                let help = format!(
                    "write the user's name in its place: Hadoop {} expands it only in a mapping for a group or for every user",
                    config.profile
                );
                found.push(new("a queue literally called %user".to_owned()).help(help));
                continue;
            }
            _ => target.to_owned(),
        };
        let (parent, name) =
            target.rsplit_once('.').map_or((None, &*target), |(parent, name)| (config.find(parent).one(), name));
        let queue = config.find(&target).one().or_else(|| config.at_path(&format!("{}.{name}", parent?.path)));
        match queue {
            Some(queue) if queue.state.value == State::Stopped => {
                let finding =
                    new(format!("{}, which is STOPPED", queue.path)).at(cx.settings, queue.state.origin, "stopped");
                found.push(finding.help("lead it to a running queue, or start this one").queue(&queue.path));
            }
            Some(queue) if queue.is_leaf() => found.extend(closed(cx, mapping, queue, &new)),
            None if target.contains('%') || !config.profile.has_mapping_rules() || creates(config, &target) => {}
            _ => found.push(new(format!("{target}, which is no leaf")).help("add that leaf, or lead it to another")),
        }
    }
}

fn creates(config: &Config, target: &str) -> bool {
    target.match_indices('.').any(|(at, _)| config.find(&target[..at]).one().is_some_and(Queue::creates_queues))
}

fn closed(cx: &Context, mapping: &Mapping, queue: &Queue, new: &dyn Fn(String) -> Finding) -> Option<Finding> {
    let cluster = &cx.config.cluster;
    let lists = || {
        cx.config
            .acl_holders(queue)
            .flat_map(|holder| [&holder.acl(Right::Submit).value, &holder.acl(Right::Administer).value])
    };
    let (who, is_sure) = match &mapping.subject {
        _ if cluster.authorizer.is_some() || !cluster.acls_enabled.value => return None,
        Subject::User(user) => {
            let groups =
                cx.users.get(user).map(Vec::as_slice).or(lists().all(|acl| acl.groups.is_empty()).then_some(&[]))?;
            (!lists().any(|acl| acl.allows(user, groups))).then(|| (user.clone(), true))?
        }
        Subject::Group(group) => (!lists().any(|acl| acl.everyone || acl.groups.contains(group)))
            .then(|| (format!("group {group}"), false))?,
        _ => return None,
    };
    let finding = new(format!("{}, but no ACL lets {who} submit there", queue.path)).at(
        cx.settings,
        queue.acl(Right::Submit).origin,
        format!("{who} is not here"),
    );
    Some(
        finding.help(format!("add {who} to {}", keys::SUBMIT_ACL.on(&queue.path))).queue(&queue.path).note_if(!is_sure),
    )
}
