//! Generated code turns wgpu's checks off, so crates of different versions must never meet.

use serde_json::Value;
use std::process::Command;

#[test]
fn every_crate_pins_its_siblings_to_its_own_version() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let pinned = concat!("=", env!("CARGO_PKG_VERSION"));
    let mut count = 0;
    for package in packages {
        assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));
        for dependency in package["dependencies"].as_array().unwrap() {
            let name = &dependency["name"];
            // Cargo leaves a development dependency with no version out of the published crate.
            // Those that form a cycle could not be published otherwise.
            let is_unpublished = dependency["kind"] == "dev" && dependency["req"] == "*";
            if !is_unpublished && packages.iter().any(|sibling| sibling["name"] == *name) {
                assert_eq!(dependency["req"], pinned, "{name} in {}", package["name"]);
                count += 1;
            }
        }
    }
    assert!(count >= packages.len() - 1);
}
