//! Each folder of the library depends only on those that `lib.rs` declares before it.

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
    let (library, page) = (include_str!("../src/lib.rs"), include_str!("../ARCHITECTURE.md"));
    let declared = library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let layout = page.split("\n## ").find(|section| section.starts_with("Layout")).unwrap();
    let listed = layout.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(declared));
}
