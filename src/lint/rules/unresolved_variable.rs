use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unresolved-variable",
    severity: Severity::Warning,
    summary: "A `${…}` variable has no value.",
    why: "The variable stays in the value as text. For an environment variable or a common Java system property, the \
          finding is a note, since the ResourceManager's process may have a value for it. Where Hadoop needs a number, \
          it is an error.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
            "root.etl.acl_submit_applications=${etl.owners}",
        ],
        bad: &[],
        good: &["<property><name>etl.owners</name><value>ann,bob</value></property>"],
    },
    needs: Needs::Loaded,
    check,
};

const THE_PROCESS_OWN: [&str; 6] = ["env.", "user.", "java.", "hadoop.", "yarn.log.", "yarn.home."];

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (name, users) in grouped(cx.unresolved.iter().map(|(name, user)| (name, *user))) {
        let defined = cx.written.iter().map(|written| written.property.name.as_str());
        let help = match (found.len() < 100)
            .then(|| words::closest(name, defined))
            .flatten()
            .filter(|closest| closest != name)
        {
            Some(closest) => format!("did you mean ${{{closest}}}?"),
            None => format!(
                "define it as a property; if the ResourceManager has it, pass --set {}=…",
                words::shell_word(name)
            ),
        };
        let finding = RULE.finding(format!("${{{name}}} has no value")).help(help);
        let finding =
            users.iter().fold(finding, |finding, &user| finding.at(cx.settings, Origin::Set(user), "used here"));
        found.push(finding.note_if(THE_PROCESS_OWN.iter().any(|prefix| name.starts_with(prefix))));
    }
}
