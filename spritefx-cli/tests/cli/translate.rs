//! `translate`, for the languages whose overrides are applied.

use crate::{Folder, NO_GPU};

const MASKED: &str = "\
uniform float uLevel;
uniform sampler2D uMask; // @texture
void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U) * texture(uMask, U) * uLevel; }";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("masked.glsl", MASKED);
    folder
}

#[track_caller]
fn assert_has(code: &str, parts: &[&str]) {
    for part in parts {
        assert!(code.contains(part), "`{part}` is not in:\n{code}");
    }
}

#[test]
fn every_effect_translates_with_no_gpu() {
    let folder = folder();
    for effect in spritefx_effects::EFFECTS {
        for language in ["glsl", "glsl --stage vertex", "hlsl", "msl"] {
            let arguments = format!("translate {} --sprite --to {language}", effect.name);
            let (status, _, stderr) = folder.run_with(&arguments, &[NO_GPU]);
            assert_eq!(status, 0, "{arguments}: {stderr}");
        }
    }
}

#[test]
fn glsl_is_one_stage_and_lists_the_names_to_bind() {
    let folder = folder();
    let fragment = folder.ok("translate masked.glsl --to glsl");
    let vertex = folder.ok("translate masked.glsl --to glsl --stage vertex");
    assert!(fragment.starts_with("#version 300 es\n") && !fragment.contains("gl_Position"));
    assert_has(&vertex, &["#version 300 es\n", "gl_Position"]);

    let (code, bindings) = fragment.split_once("// Bindings:\n").unwrap();
    assert_has(bindings, &["parameters: ", "channel0: ", "mask: "]);
    for line in bindings.lines() {
        assert_has(code, &[line.rsplit(' ').next().unwrap()]);
    }
}

#[test]
fn hlsl_and_msl_have_both_stages_and_real_slots() {
    let folder = folder();
    let hlsl = folder.ok("translate masked.glsl --to hlsl --sprite");
    assert_has(&hlsl, &[" vs_main(", " fs_main(", "mask: t1"]);
    assert_has(&hlsl, &["register(b0)", "register(t1)", "register(t2)"]);

    let msl = folder.ok("translate masked.glsl --to msl");
    assert_has(&msl, &[" vs_main(", " fs_main(", "mask: texture(1)"]);
    assert_has(&msl, &["[[buffer(1)]]", "[[texture(1)]]", "[[sampler(1)]]"]);
    assert!(!msl.contains("fake"));
}

#[test]
fn flags_are_applied_and_a_sprite_keeps_its_alpha() {
    let folder = folder();
    for language in ["glsl", "hlsl", "msl", "spirv"] {
        let with =
            |options: &str| folder.ok(&format!("translate masked.glsl --to {language} {options}"));
        let sprite = with("--sprite");
        assert!(sprite == with("--sprite --output-flags alpha"));
        assert!(sprite != with("--sprite --output-flags none"));

        let plain = with("--output-flags none");
        assert_eq!(plain == with("--output-flags fxc"), language == "hlsl");
        let one = with("--input-flags mask=linear,mipmap:4");
        assert!(one != plain && one == with("--input-flags uMask=mipmap:4,linear"));
        assert!(one != with("--input-flags linear,mipmap:4"));
    }
}

#[test]
fn a_wrong_option_says_what_would_do() {
    let folder = folder();
    for (options, expected, words) in [
        ("msl --output-flags srgb", 2, "none, linear, alpha"),
        ("msl --input-flags mipmap", 2, "`mipmap:9`"),
        ("msl --input-flags mipmap:33", 2, "`mipmap:9`"),
        ("msl --input-flags masque=none", 1, "`channel0`, `mask`"),
        ("msl --stage vertex", 2, "for GLSL"),
        ("wgsl --output-flags alpha", 2, "overrides"),
    ] {
        let arguments = format!("translate masked.glsl --to {options}");
        let (status, _, stderr) = folder.run_with(&arguments, &[]);
        assert!(
            status == expected && stderr.contains(words),
            "{options}: {stderr}"
        );
    }
}
