//! `--fix` and `--diff`.

mod common;

use common::{Directory, run, run_with, two_queues};

const FILE: &str = "capacity-scheduler.xml";

#[test]
fn only_the_bytes_at_fault_change_in_any_encoding() {
    let utf16 = |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1 =
        |text: &str| format!("<?xml version='1.0' encoding='ISO-8859-1'?>{text}").chars().map(|c| c as u8).collect();
    let ways: [fn(&str) -> Vec<u8>; 4] =
        [|text| text.into(), |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), utf16, latin1];
    let text = |key: &str| format!("<!-- für Jörg -->\n{}", two_queues(&[&format!("root.etl.{key}=80")]));
    for save in ways {
        let directory = Directory::with(&[]);
        std::fs::write(directory.file(FILE), save(&text("maximum_capacity"))).unwrap();
        assert_eq!(run(&["check", directory.path(), "--fix"]).code, 1);
        assert_eq!(std::fs::read(directory.file(FILE)).unwrap(), save(&text("maximum_capacity")));
        assert_eq!(run(&["check", directory.path(), "--fix", "--unsafe-fixes"]).code, 0);
        assert_eq!(std::fs::read(directory.file(FILE)).unwrap(), save(&text("maximum-capacity")));
    }
}

#[test]
fn a_safe_fix_leaves_the_numbers_as_they_were() {
    let directory =
        Directory::with(&[(FILE, &two_queues(&["root.etl.maximum-capacity=70", "root.etl.maximum-capacity=80"]))]);
    let shown = || run(&["show", directory.path(), "--nodes", "10x64g:16"]).stdout;
    let before = shown();
    assert_eq!(run(&["check", directory.path(), "--fix"]).code, 0);
    assert_eq!(std::fs::read_to_string(directory.file(FILE)).unwrap(), two_queues(&["root.etl.maximum-capacity=80"]));
    assert_eq!(shown(), before);
}

#[test]
fn diff_previews_siblings_scaled_to_100() {
    let file = two_queues(&["root.queues=default,etl,ml", "root.ml.capacity=20"]).replacen(
        "default,etl<",
        "default,etl,ml<",
        1,
    );
    let result = run_with(&["check", "-", "--diff", "--unsafe-fixes"], &file, None);
    assert_eq!(result.code, 1);
    insta::assert_snapshot!(result.stdout);
    assert_eq!(run_with(&["check", "-", "--diff"], two_queues(&[]), None).code, 0);
    assert_eq!(run_with(&["check", "-", "--fix"], &file, None).code, 2);
}

#[cfg(unix)]
#[test]
fn a_link_and_its_files_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = Directory::with(&[("real.xml", &two_queues(&["root.etl.maximum_capacity=80"]))]);
    std::fs::set_permissions(directory.file("real.xml"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.xml", directory.file(FILE)).unwrap();
    assert_eq!(run(&["check", directory.path(), "--fix", "--unsafe-fixes"]).code, 0);
    assert!(std::path::Path::new(&directory.file(FILE)).is_symlink());
    assert_eq!(std::fs::metadata(directory.file("real.xml")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 2);
}
