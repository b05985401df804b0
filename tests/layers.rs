//! Each folder of the library depends only on those that `lib.rs` declares before it, and comments name real cases.

#[test]
fn folders_depend_only_on_earlier_ones() {
    let library = std::fs::read_to_string("src/lib.rs").unwrap();
    let order: Vec<&str> =
        library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    assert_eq!(order.first(), Some(&"diagnostic"));
    for (rank, folder) in order.iter().enumerate() {
        for file in ignore::Walk::new(format!("src/{folder}")).flatten().filter(|entry| entry.path().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let paths = text
                .split("crate::")
                .skip(1)
                .map(|rest| rest.strip_prefix('{').map_or(rest.split(':').next(), |list| list.split('}').next()));
            for used in paths.flatten().flat_map(|names| names.split([',', ';'])).map(str::trim) {
                assert!(!order[rank + 1..].contains(&used), "{} uses {used}", file.path().display());
            }
        }
    }
}

#[test]
fn the_architecture_lists_the_folders_in_that_order() {
    let library = include_str!("../src/lib.rs");
    let page = include_str!("../ARCHITECTURE.md");
    let declared = library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let layout = page.split("\n## ").find(|section| section.starts_with("Layout")).unwrap();
    let listed = layout.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(declared));
}

#[test]
fn the_recorded_cases_that_comments_name_are_there() {
    let groups: Vec<String> = std::fs::read_dir("conformance/cases")
        .unwrap()
        .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
        .collect();
    let mut named = 0;
    for file in ignore::Walk::new("src").flatten().filter(|entry| entry.path().extension() == Some("rs".as_ref())) {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let comments = text.lines().filter(|line| line.trim_start().starts_with("//"));
        for quoted in comments.flat_map(|line| line.split('`').skip(1).step_by(2)) {
            if quoted
                .split_once('/')
                .is_some_and(|(group, case)| groups.iter().any(|it| it == group) && case.contains('-'))
            {
                assert!(
                    std::path::Path::new("conformance/cases").join(quoted).is_dir(),
                    "{}: {quoted}",
                    file.path().display()
                );
                named += 1;
            }
        }
    }
    assert!(named > 0);
}
