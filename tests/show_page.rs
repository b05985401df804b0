//! What the page of `show` tells a tenant about one queue.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{run, run_with, two_queues};

/// The words of the part of the page to which an anchor leads.
fn article(page: &str, anchor: &str) -> String {
    let markup = page.split_once(&format!("<article id=\"{anchor}\"")).unwrap().1.split_once("</article>").unwrap().0;
    let texts = markup.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

fn fixture(path: &str, anchor: &str) -> String {
    article(&run(&["show", path, "--format", "html"]).stdout, anchor)
}

#[test]
fn a_leaf_has_the_same_facts_as_the_text() {
    let file = two_queues(&[
        "root.etl.maximum-application-lifetime=28800",
        "root.etl.default-application-lifetime=3600",
        "root.etl.user-limit-factor=2",
        "root.etl.user-settings.ann.weight=0.5",
        "root.etl.max-parallel-apps=3",
    ]);
    let show = |flags: &[&str]| run_with(&[&["show", "-", "--nodes", "10x10g:8"], flags].concat(), &file, None);
    let page = article(&show(&["--format", "html"]).stdout, "root.etl");
    let text = show(&["--queue", "etl"]).words();
    for fact in [
        "killed after 1h, unless the application asks for longer, up to 8h",
        "one user 100 GB on an idle cluster, and 60 GB on a busy cluster",
        "user weights 0.5 for ann, who may hold 60 GB on an idle or a busy cluster",
        "max-parallel-apps allows 3 applications",
        "AM limit 10 GB on an idle cluster, and 6 GB on a busy cluster",
    ] {
        assert!(page.contains(fact) && text.contains(fact), "{fact}\nin {page}\nand {text}");
    }
}

#[test]
fn a_queue_has_its_description_and_a_parent_its_first_leaf() {
    assert!(fixture("fixtures/analytics", "root.prod.etl").contains("Nightly loads. Owned by data-eng."));
    let users = fixture("fixtures/weights", "root.users");
    assert!(users.split_once("The first leaf that it would create").unwrap().1.contains("AM limit"), "{users}");
}

#[test]
fn a_queue_opens_on_the_partition_in_which_its_jobs_run() {
    let of = |anchor| fixture("fixtures/gpu/cluster.yaml", anchor);
    assert!(of("root.ml.training").contains("runs on partition gpu, its default label"));
    assert!(of("root.ml.training@").contains("unless an application asks for the default partition"));
}
