//! The generated Rust, as a build script gets it.

use spritefx_codegen::generate;

const SHADER: &str = r#"
uniform vec3 uColor;        // @param 0..1 = 1, 0.5, 0 color "``` assert!(false) ``` */ <b>"
uniform int uShape;         // @param circle|ring = ring
uniform mat2 uAxes;         // @param = 1 shared
uniform sampler2D uPalette; // @texture "Palette" nearest

void mainImage(out vec4 fragColor, in vec2 fragCoord) { fragColor = texture(uPalette, fragCoord); }
"#;

/// Formats the code, without the WGSL, which has snapshots of its own, or the folder's name.
fn generated(item: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shape.glsl"), SHADER).unwrap();
    let generated = generate(item, folder.path()).unwrap();
    assert_eq!(generated.files, [folder.path().join("shape.glsl")]);
    let code = generated.code.replace(
        &folder
            .path()
            .display()
            .to_string()
            .escape_default()
            .to_string(),
        "ROOT",
    );
    let shorten = |line: &str| match line.split_once("WGSL: &'static str = ") {
        Some((start, _)) => format!("{start}WGSL: &'static str = \"...\";"),
        None if line.contains("derivative_uniformity") => "\"...\",".into(),
        None => line.to_owned(),
    };
    prettyplease::unparse(&syn::parse_file(&code).unwrap())
        .lines()
        .map(shorten)
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn unit_struct() {
    insta::assert_snapshot!(generated(
        r#"#[shader(path = "shape.glsl")] pub struct Shape;"#
    ));
}

#[test]
fn own_struct_of_a_stack() {
    insta::assert_snapshot!(generated(
        r#"#[shader(stack = ["shape.glsl", "flash"])] struct Hit { flash_amount: f32 }"#
    ));
}

#[test]
fn a_missing_file_says_where_it_looked() {
    let folder = tempfile::tempdir().unwrap();
    let message = generate(
        r#"#[shader(path = "gone.glsl")] struct Gone;"#,
        folder.path(),
    )
    .unwrap_err()
    .to_string();
    assert_eq!(
        message,
        format!(
            "cannot find `gone.glsl`: looked for {}",
            folder.path().join("gone.glsl").display()
        )
    );
}

#[test]
fn an_enum_loses_the_attributes_of_its_variants() {
    let code = generated(r#"enum Look { Plain, #[shader(path = "shape.glsl")] Shaped }"#);
    assert!(
        code.starts_with("enum Look {\n    Plain,\n    Shaped,\n}"),
        "{code}"
    );
}
