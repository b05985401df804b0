//! `capsched edit`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{Directory, Run, run, xml};

const THREE: &[&str] =
    &["root.queues=prod,etl,adhoc", "root.prod.capacity=55", "root.etl.capacity=30", "root.adhoc.capacity=15"];

fn edit(before: &str, flags: &str) -> (Run, String) {
    let files = Directory::with(&[("capacity-scheduler.xml", before)]);
    let run = run(&["edit", files.path()].into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
    (run, std::fs::read_to_string(files.file("capacity-scheduler.xml")).unwrap())
}

fn written(before: &[&str], flags: &str) -> String {
    let (run, after) = edit(&xml(before), &format!("{flags} --write"));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    after
}

#[test]
fn the_share_comes_from_the_siblings_in_proportion_and_adds_up() {
    let added = [
        "root.queues=prod,etl,adhoc,ml",
        "root.prod.capacity=55",
        "root.etl.capacity=23.33",
        "root.adhoc.capacity=11.67",
        "root.ml.capacity=10",
    ];
    assert_eq!(written(THREE, "--add root.ml=10 --from etl,adhoc"), xml(&added));
    assert_eq!(
        written(THREE, "--resize etl=40 --keep prod"),
        xml(&[THREE[0], THREE[1], "root.etl.capacity=40", "root.adhoc.capacity=5"])
    );
    assert_eq!(
        written(THREE, "--resize prod=10%"),
        xml(&[THREE[0], "root.prod.capacity=10", "root.etl.capacity=60", "root.adhoc.capacity=30"])
    );
}

#[test]
fn weights_amounts_and_labels_keep_their_form() {
    let pair = |a: &str, b: &str| {
        ["root.queues=a,b".to_owned(), format!("root.a.capacity={a}"), format!("root.b.capacity={b}")]
    };
    let check = |before: [String; 3], flags, after: [String; 3]| {
        assert_eq!(written(&before.each_ref().map(String::as_str), flags), xml(&after.each_ref().map(String::as_str)));
    };
    check(pair("1w", "3w"), "--resize a=40", pair("1.6w", "2.4w"));
    check(
        pair("[memory=1000,vcores=2]", "[memory=3000,vcores=8]"),
        "--resize a=50",
        pair("[memory=2000,vcores=5]", "[memory=2000,vcores=5]"),
    );
    let labelled =
        ["root.accessible-node-labels.gpu.capacity=100", "root.prod.accessible-node-labels.gpu.capacity=100"];
    let after = written(&[THREE, &labelled].concat(), "--resize etl=25 --partition gpu");
    assert!(
        after.contains("root.etl.accessible-node-labels.gpu.capacity</name>\n    <value>25<")
            && after.contains("<value>75<")
    );
    assert!(after.contains("root.etl.capacity</name>\n    <value>30<"));
}

#[test]
fn comments_and_layout_stay() {
    let property = |key: &str, value: &str| {
        format!("\t<property><name>yarn.scheduler.capacity.root.{key}</name><value>{value}</value></property>")
    };
    let file = |queues, own: String| {
        format!("\u{feff}<!-- top -->\r\n<configuration>\r\n{}\r\n{own}</configuration>", property("queues", queues))
    };
    let before = file("a", property("a.capacity", "100") + " <!-- all -->\r\n");
    let after =
        file("a,b", format!("{} <!-- all -->\r\n{}\r\n", property("a.capacity", "75"), property("b.capacity", "25")));
    assert_eq!(edit(&before, "--add b=25 --write").1, after);
}

#[test]
fn nothing_is_written_without_the_flag_or_where_hadoop_would_not_start() {
    let (run, after) = edit(&xml(THREE), "--add ml=10");
    assert!(
        run.code == 0
            && after == xml(THREE)
            && run.stdout.contains("+    <value>10</value>")
            && run.stdout.ends_with("all accept it.\n")
    );
    let capped = xml(&[THREE, &["root.etl.maximum-capacity=35"]].concat());
    let (run, after) = edit(&capped, "--resize etl=40 --hadoop 3.3 --write");
    assert_eq!((run.code, after), (1, capped));
}

#[test]
fn an_impossible_wish_is_refused_with_its_numbers() {
    let cases = [
        ("--add ml=20 --from adhoc", "20% of root is asked, but the siblings that do not give leave only 15%"),
        ("--resize etl=40 --keep prod,adhoc", "must be 30%, not 40%"),
        ("--add etl=5", "root.etl is there already"),
        ("--resize elt=5", "did you mean etl?"),
        ("--add ml=5 --from ads", "which are prod, etl and adhoc"),
        ("--add ml=5 --partition gpu", "there is no partition gpu"),
        ("--add ml=NaN", "not a percentage"),
        ("--resize etl=5 --resize etl=6", "two shares"),
    ];
    for (flags, message) in cases {
        let (run, after) = edit(&xml(THREE), &format!("{flags} --write"));
        assert!(run.code == 2 && run.stderr.contains(message) && after == xml(THREE), "{flags}: {}", run.stderr);
    }
}

#[test]
fn a_comment_within_a_value_stays() {
    let after = written(&["root.queues=a<!-- ours -->", "root.a.capacity=100"], "--add b=10");
    assert!(after.contains("<value>a,b<!-- ours --></value>"), "{after}");
}
