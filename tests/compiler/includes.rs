//! The manual's reference of the library's includes agrees with their source.

use std::collections::BTreeSet;

#[test]
fn the_manual_has_the_signature_of_every_function_and_no_other() {
    let manual = include_str!("../../docs/includes.md");
    for file in spritefx_effects::INCLUDES {
        let is_function = |line: &&str| line.starts_with(char::is_alphabetic) && line.contains('(');
        let functions = file.source.lines().filter(is_function);
        let defined: BTreeSet<_> = functions.filter_map(|it| it.strip_suffix(" {")).collect();

        let heading = format!("{}.glsl", file.name);
        let section = manual.split("\n## ").find(|it| it.starts_with(&heading));
        let rows = section.unwrap_or_default().lines();
        let first_cells = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next());
        let documented: BTreeSet<_> = first_cells.filter(is_function).collect();
        assert!(!defined.is_empty());
        assert_eq!(documented, defined, "in {heading}");
    }
}
