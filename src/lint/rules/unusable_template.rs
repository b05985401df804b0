use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "unusable-template",
    severity: Severity::Warning,
    summary: "A parent's template for auto-created queues has a value with which no leaf can be created.",
    why: "Hadoop reads most of a template only when it creates a queue. So the ResourceManager starts, and then \
          rejects each submission that needs a new queue.",
    example: Example {
        given: &["root.etl.auto-queue-creation-v2.enabled=true"],
        bad: &["root.etl.auto-queue-creation-v2.leaf-template.capacity=50"],
        good: &["root.etl.auto-queue-creation-v2.leaf-template.capacity=2w"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (parent, fault) in &cx.template_faults {
        let message = format!("no leaf can be created under {}: {}", parent.path, fault.message);
        found.push(Finding { rule: RULE.name, severity: RULE.severity, message, ..fault.clone() }.queue(&parent.path));
    }
}
