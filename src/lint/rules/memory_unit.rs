use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "memory-unit",
    severity: Severity::Warning,
    summary: "An amount of memory has a unit that does not mean what it seems to.",
    why: "In a capacity, `64G` is a decimal amount, which is 61035 MB, and Hadoop does not know the unit in `64GB` at \
          all. In `maximum-allocation`, a bare number after `memory=` means bytes.",
    example: Example {
        given: &["root.default.capacity=[memory=16Gi,vcores=4]"],
        bad: &["root.etl.capacity=[memory=64G,vcores=16]"],
        good: &["root.etl.capacity=[memory=64Gi,vcores=16]"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let shares = cx.config.queues.iter().flat_map(|queue| queue.shares.iter().chain(&queue.template_shares));
    for capacity in shares.flat_map(|share| [&share.capacity, &share.maximum]).filter(|capacity| capacity.is_list()) {
        let memory = capacity.items().find(|(name, _)| cx.config.cluster.types.index(name) == Some(MEMORY));
        let (Some((name, amount)), Some(property)) = (memory, capacity.origin.property()) else { continue };
        let (digits, unit) = amount.split_at(amount.trim_end_matches(char::is_alphabetic).len());
        let binary = format!("{}i", unit.get(..1).unwrap_or_default().to_uppercase());
        if unit == binary || !units::is_known(&binary) {
            continue;
        }
        let in_vector = capacity
            .vector
            .as_ref()
            .filter(|_| !cx.config.cluster.legacy_mode)
            .map(|vector| vector[MEMORY].number() as i64);
        let taken = in_vector.or(capacity.resources.as_ref().map(|resources| resources[MEMORY])).unwrap_or(0);
        let meant = format!("{digits}{binary}");
        let fixed = capacity.text.replace(&format!("{name}={amount}"), &format!("{name}={meant}"));
        let finding = RULE.finding(format!("Hadoop takes {amount} as {taken} MB")).at_item(
            cx.settings,
            capacity.origin,
            amount,
            "not a binary unit",
        );
        found.push(
            finding.help(format!("write {meant}")).fix(Safety::Unsafe, [cx.settings.replace_value(property, &fixed)]),
        );
    }
    for queue in &cx.config.queues {
        let Sourced { value, origin: origin @ Origin::Set(property) } = queue.maximum_allocation[MEMORY] else {
            continue;
        };
        let text = cx.text(property);
        let is_bytes =
            |item: &str| item.trim().strip_prefix("memory=").is_some_and(|amount| amount.parse::<u64>().is_ok());
        if text.split(',').any(is_bytes) && value < cx.config.cluster.minimum_allocation[MEMORY] {
            let finding = RULE.finding(format!(
                "a bare number after memory= is bytes, so containers in {} may have {value} MB",
                queue.path
            ));
            let fix = [cx.settings.replace_value(property, &text.replace("memory=", "memory-mb="))];
            found.push(
                finding
                    .at(cx.settings, origin, "set here")
                    .help("write memory-mb= in its place")
                    .fix(Safety::Unsafe, fix),
            );
        }
    }
}
