//! Mistakes that must not compile, each with its message.

use std::path::Path;

#[test]
fn mistakes() {
    // Paths in the derive start from the crate that trybuild makes, so the shaders go there.
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/spritefx-macros");
    std::fs::create_dir_all(&scratch).unwrap();
    for shader in std::fs::read_dir("tests/ui/shaders")
        .unwrap()
        .map(Result::unwrap)
    {
        std::fs::copy(shader.path(), scratch.join(shader.file_name())).unwrap();
    }
    let cases = trybuild::TestCases::new();
    cases.pass("tests/ui/pass/*.rs");
    cases.compile_fail("tests/ui/*.rs");
}
