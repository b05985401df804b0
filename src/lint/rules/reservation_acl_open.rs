use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "reservation-acl-open",
    severity: Severity::Warning,
    summary: "`acl_submit_reservations` keeps nobody out.",
    why: "The ACL applies only if both `yarn.acl.enable` and `yarn.acl.reservation-enable` are on. Whoever may \
          administer reservations may also make them, and that is everyone unless `acl_administer_reservations` is \
          set.",
    example: Example {
        given: &[
            "site yarn.resourcemanager.reservation-system.enable=true",
            "site yarn.acl.enable=true",
            "site yarn.acl.reservation-enable=true",
            "root.etl.reservable=true",
            "root.etl.acl_submit_reservations=ann",
        ],
        bad: &[],
        good: &["root.etl.acl_administer_reservations=yarn"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (plan, terms) in cx.plans() {
        let [may_book, may_administer] = terms.acls.each_ref().map(|acl| acl.value.text() == "*");
        let help = match (crate::queues::ReservationPolicy::enforces_acls(cx.settings, cx.config), may_administer) {
            _ if may_book => continue,
            (false, _) => {
                format!(
                    "set {} and {} to true in yarn-site.xml; Hadoop then rejects every application to a queue that is not reservable",
                    keys::ACLS_ENABLED.name,
                    keys::RESERVATION_ACLS.name
                )
            }
            (true, true) => format!("set {} too", keys::RESERVATION_ADMINISTER_ACL.name),
            (true, false) => continue,
        };
        let finding = RULE.finding(format!("anyone may book {}, whatever this list says", plan.path));
        found.push(finding.at(cx.settings, terms.acls[0].origin, "keeps nobody out").help(help));
    }
}
