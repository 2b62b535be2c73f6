//! Files on disk and in memory: includes, and the ways that people save them.

use spritefx::compiler::{CompileError, Compiled, Options, Resolver, ShaderSource, compile};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Compiles the first of some files.
pub fn compile_files(files: &[(&str, &[u8])]) -> Result<Compiled, CompileError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    compile(
        &[ShaderSource::file(files[0].0)],
        &Options {
            root: folder.path().into(),
            ..Options::default()
        },
    )
}

const CLEAN: &str = "// A note\n#define HALF \\\n    0.5\n\
    uniform float uAmount; // @param 0..1 = 0.4 \"Stärke\"\n\
                     void mainImage(out vec4 O, vec2 U) {\n    O = vec4(uAmount * HALF);\n}\n";

#[test]
fn however_a_file_is_saved_it_gives_the_same_effect() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.trim_end().into(),
        CLEAN.replace(' ', "\t").into_bytes(),
        CLEAN.replace(' ', "\u{a0}").into_bytes(),
        CLEAN.replace("O =", "O\u{200b} =").into_bytes(),
        [b"// caf\xe9 \xff\n", CLEAN.as_bytes()].concat(),
        utf16,
    ];
    let clean = compile_files(&[("a.glsl", CLEAN.as_bytes())])
        .unwrap()
        .effect;
    for (index, bytes) in saved.iter().enumerate() {
        assert!(
            compile_files(&[("a.glsl", bytes)]).unwrap().effect == clean,
            "variant {index}"
        );
    }
}

#[test]
fn includes_are_found_beside_their_file_and_bring_their_annotations() {
    let compiled = compile_files(&[
        (
            "fx/main.glsl",
            b"#include \"lib/a.glsl\"\n#include \"lib/b.glsl\"\n\
             void mainImage(out vec4 O, vec2 U) { O = vec4(k); }",
        ),
        (
            "fx/lib/a.glsl",
            b"#ifndef A\n#define A\n#include \"../lib/b.glsl\"\n#endif",
        ),
        (
            "fx/lib/b.glsl",
            b"#pragma once\n#include \"a.glsl\"\nuniform float k; // @param 1..2",
        ),
    ]);
    assert_eq!(compiled.unwrap().effect.params[0].range, Some((1.0, 2.0)));
}

#[test]
fn errors_name_the_included_file_the_cycle_or_where_it_looked() {
    let message = |files: &[(&str, &[u8])]| compile_files(files).unwrap_err().to_string();
    let in_include = message(&[
        ("a.glsl", b"#include \"b.glsl\""),
        ("b.glsl", b"\r\n\r\nfloat x = 1;"),
    ]);
    assert!(in_include.contains("--> b.glsl:3:11"), "{in_include}");
    let cycle = message(&[
        ("a.glsl", b"#include \"b.glsl\""),
        ("b.glsl", b"#include \"a.glsl\""),
    ]);
    assert!(
        cycle.starts_with("error: include cycle: a.glsl -> b.glsl -> a.glsl"),
        "{cycle}"
    );
    let missing = message(&[("fx/a.glsl", b"#include \"gone.glsl\"")]);
    assert!(
        missing.contains("looked for") && missing.contains("gone.glsl"),
        "{missing}"
    );
    assert!(
        message(&[("a.fs", b"/*{\"INPUTS\":[]}*/"), ("a.vs", b"")])
            .contains("its own vertex shader, `a.vs`")
    );
    assert!(message(&[("a.png", spritefx_effects::WIZARD_PNG)]).contains("not a text file"));
}

#[test]
fn a_json_header_may_have_the_spaces_of_a_web_page() {
    let clean =
        r#"/*{ "INPUTS": [{ "NAME": "k", "TYPE": "float", "LABEL": "A b" }] }*/ void main() {}"#;
    let effect = |text: &str| compile_files(&[("a.fs", text.as_bytes())]).unwrap().effect;
    assert!(effect(&clean.replace(' ', "\u{a0}")) == effect(clean));
}

#[test]
fn a_texture_may_name_its_default_image_and_a_label_ends_at_its_own_quote() {
    for (annotation, label, file) in [
        (r#""Noise" = "noise.png""#, "Noise", "noise.png"),
        (
            r#""Noise 2"="art\my noise.png" repeat"#,
            "Noise 2",
            "art/my noise.png",
        ),
        (
            r#"nearest = "../noise.png" "Grain""#,
            "Grain",
            "../noise.png",
        ),
        ("= 'noise.png'", "Noise", "noise.png"),
        (
            "\u{201c}Grain\u{201d} = \u{201c}a.png\u{201d}",
            "Grain",
            "a.png",
        ),
        (
            "'Bob's grain' = 'a.png' // it's fine",
            "Bob's grain",
            "a.png",
        ),
        (r#""The "big" one" = "a.png""#, r#"The "big" one"#, "a.png"),
        (r#""A 5" disk" = "a.png""#, r#"A 5" disk"#, "a.png"),
        (r#""Layer 2" repeat // the "old" one"#, "Layer 2", ""),
    ] {
        let head = format!("uniform sampler2D uNoise; // @texture {annotation}");
        let effect = crate::compiled(&head, "O = texture(uNoise, U);").effect;
        let slot = &effect.textures[4];
        assert_eq!((&*slot.label, &*slot.file), (label, file), "{annotation}");
    }
}

/// Files in memory, under `assets`.
struct Memory(&'static [(&'static str, &'static str)]);

impl Resolver for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with("locked.glsl") {
            return Err(io::Error::other("the archive is locked"));
        }
        let mut files = self.0.iter();
        let found = files.find(|(name, _)| Path::new("assets").join(name) == path);
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
    }
}

impl Memory {
    fn compile(self, stages: &[&str]) -> Result<Compiled, CompileError> {
        let options = Options {
            root: "assets".into(),
            resolver: Arc::new(self),
            ..Options::default()
        };
        let stages: Vec<_> = stages.iter().map(ShaderSource::file).collect();
        compile(&stages, &options)
    }
}

#[test]
fn a_resolver_supplies_stages_includes_buffers_and_common() {
    const FILES: &[(&str, &str)] = &[
        (
            "fx/trail.glsl",
            "// @common \"common.glsl\"\n// @buffer A \"./passes/a.glsl\"\n// @channel0 A
             void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U) * fade; }",
        ),
        ("fx/common.glsl", "#include \"../lib/fade.glsl\""),
        ("lib/fade.glsl", "#pragma once\nuniform float fade;"),
        (
            "fx/passes/a.glsl",
            "#include \"lib/fade.glsl\"\n#include <spritefx/noise.glsl>
             void mainImage(out vec4 O, vec2 U) { O = vec4(fade); }",
        ),
        // A file comes before the library's effect of its name.
        (
            "outline",
            "uniform float own; void main() { gl_FragColor = vec4(own); }",
        ),
    ];
    let compiled = Memory(FILES)
        .compile(&["fx/trail.glsl", "outline", "flash"])
        .unwrap();
    let params: Vec<_> = compiled
        .effect
        .params
        .iter()
        .map(|param| param.path())
        .collect();
    assert_eq!(params[..2], ["trail.fade", "outline.own"]);
    assert!(params[2].starts_with("flash."));
    assert!(compiled.effect.buffers[0].persistent);
    let all: Vec<PathBuf> = FILES
        .iter()
        .map(|(name, _)| Path::new("assets").join(name))
        .collect();
    assert_eq!(compiled.files, all);
}

#[test]
fn a_resolver_answers_for_vertex_shaders_and_its_errors_are_shown() {
    let message = |files| Memory(files).compile(&["a.fs"]).unwrap_err().to_string();
    for (files, expected) in [
        (
            &[("a.fs", "/*{\"INPUTS\":[]}*/"), ("a.vs", "")][..],
            "its own vertex shader",
        ),
        (
            &[("a.fs", "#include \"locked.glsl\"")],
            "the archive is locked",
        ),
        // It is on disk, in the current folder.
        (&[("a.fs", "#include \"../Cargo.toml\"")], "cannot find"),
    ] {
        assert!(message(files).contains(expected), "{}", message(files));
    }
}
