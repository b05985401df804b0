//! The marks on a plan's page, and the figures beside them.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::pair::Pair;
use common::{two_queues, xml};

const DOMINANT: &str = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
const NODES: &[&str] = &["--nodes", "10x64g:16"];

fn page(old: &str, new: &str, flags: &[&str]) -> String {
    Pair::new(old, new).run(&[flags, &["--format", "html"]].concat()).stdout
}

/// Each queue of the table, after its mark.
fn marked(page: &str) -> Vec<&str> {
    page.split(r#"colspan="3">"#)
        .skip(1)
        .filter_map(|rest| rest.split_once('<')?.0.into())
        .filter(|text: &&str| text.contains(" root"))
        .collect()
}

fn absolute(etl: &str) -> String {
    let etl = format!("root.etl.capacity=[{etl}]");
    xml(&[DOMINANT, "root.queues=default,etl", "root.default.capacity=[memory=64Gi,vcores=16]", &etl])
}

#[test]
fn a_guarantee_is_marked_by_its_amount_and_not_by_its_share() {
    let doubled = [NODES, &["--to-nodes", "20x64g:16"]].concat();
    assert_eq!(marked(&page(&two_queues(&[]), &two_queues(&[]), &doubled)), ["▲ root.default", "▲ root.etl"]);
    // The amounts stay. The maximum doubles, and the limit on applications, which follows the share, halves.
    let fixed = absolute("memory=384Gi,vcores=96");
    assert_eq!(marked(&page(&fixed, &fixed, &doubled)), ["▽△ root.default", "▽△ root.etl"]);
}

#[test]
fn each_resource_counts_and_the_text_has_the_same_figures() {
    let pair = Pair::new(&absolute("memory=384Gi,vcores=96"), &absolute("memory=128Gi,vcores=100"));
    let html = pair.run(&[NODES, &["--format", "html"]].concat()).stdout;
    assert_eq!(marked(&html), ["▼▲ root.etl"]);
    assert!(html.contains("▼▲ guarantee</th><td>384 GB, 96 vc</td><td>128 GB, 100 vc</td>"), "{html}");
    for format in ["text", "markdown"] {
        let words = pair.run(&[NODES, &["--format", format]].concat()).words();
        assert!(words.contains("guarantee 384 GB, 96 vc → 128 GB, 100 vc; AM limit (busy cluster)"), "{words}");
    }
}

#[test]
fn a_lower_limit_and_lost_access_have_a_mark() {
    let closed =
        ["root.acl_submit_applications= ", "root.acl_administer_queue= ", "root.etl.acl_submit_applications=ann,bob"];
    for setting in [
        "maximum-capacity=80",
        "user-limit-factor=0.5",
        "minimum-user-limit-percent=25",
        "max-parallel-apps=3",
        "maximum-application-lifetime=60",
        "user-settings.ann.weight=0.5",
        "acl_submit_applications=ann",
        "accessible-node-labels=gpu",
        "state=STOPPED",
    ] {
        let edit = format!("root.etl.{setting}");
        let [old, new] = [two_queues(&closed), two_queues(&[&closed[..], &[&edit]].concat())];
        assert_eq!(marked(&page(&old, &new, NODES)), ["▽ root.etl"], "{setting}");
        assert_eq!(marked(&page(&new, &old, NODES)), ["△ root.etl"], "{setting}");
    }
}

#[test]
fn a_change_below_the_charts_last_level_is_marked_above() {
    let mut lines = vec!["root.queues=a,b".to_owned()];
    for top in ["root.a", "root.b"] {
        lines.push(format!("{top}.capacity=50"));
        for above in ["", ".c", ".c.c", ".c.c.c"] {
            lines.extend([format!("{top}{above}.queues=c"), format!("{top}{above}.c.capacity=100")]);
        }
    }
    let lines = Vec::from_iter(lines.iter().map(String::as_str));
    let edits = ["root.a.c.c.c.c.maximum-applications=5", "root.b.c.c.c.c.maximum-applications=5"];
    let html = page(&xml(&lines), &xml(&[&lines[..], &edits].concat()), NODES);
    assert_eq!(html.matches(">●1 c</text>").count(), 4, "{html}");
    assert!(html.contains("changes within it: root.a.c.c.c.c"));
}
