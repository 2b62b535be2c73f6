//! Godot's shading language: parameters, includes, what the plan learns, limits and errors.

use crate::files::compile_files;
use crate::properties::{assert_sound, config};
use crate::reparse;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use spritefx::compiler::{CompileError, Compiled, Options, ShaderSource, compile};
use spritefx::describe::Source;
use spritefx::{Blend, Effect, Filter, ShaderEffect, Wrap};

const TYPE: &str = "shader_type canvas_item;";
const SAMPLES: [&str; 2] = [
    include_str!("../dialects/godot_4.gdshader"),
    include_str!("../dialects/godot_3.shader"),
];

fn source(text: &str) -> ShaderSource {
    ShaderSource::text("test", format!("{TYPE}\n{text}"))
}

fn try_godot(text: &str) -> Result<Compiled, CompileError> {
    compile(&[source(text)], &Options::default())
}

fn godot(text: &str) -> Effect {
    let compiled = try_godot(text).unwrap_or_else(|error| panic!("{error}"));
    compiled.effect
}

fn shared(effect: &Effect) -> Vec<&str> {
    let params = effect.params.iter().filter(|param| param.shared);
    params.map(|param| &*param.name).collect()
}

#[test]
fn the_derive_gives_typed_parameters() {
    #[derive(ShaderEffect)]
    #[shader(path = "tests/dialects/godot_4.gdshader")]
    struct Ripple;

    let params = RippleParams::DEFAULT.with_strength(7.0);
    assert_eq!(params.strength(), 0.1);
    assert_eq!(params.style(), RippleStyle::Bars);
    assert_eq!(RippleStyle::Bars as i32, 5);
    assert_eq!(params.tint(), [1.0, 0.8, 0.6, 1.0]);
    let path = ShaderSource::file("tests/dialects/godot_4.gdshader");
    let compiled = compile(&[path], &Options::default()).unwrap().effect;
    assert_eq!(Ripple::EFFECT.params, compiled.params);
    assert_eq!(Ripple::EFFECT.textures, compiled.textures);
    assert_eq!(Ripple::EFFECT.blend, Some(Blend::Additive));
}

#[test]
fn hints_groups_and_doc_comments_describe_parameters() {
    let effect = godot(
        "const float MOST = 4.0;
        group_uniforms Edge.inner_line;
        /**
         * How thick,
         * @param in texels.
         */
        uniform float width : hint_range(-1, MOST, .5) = 2;
        uniform int count : hint_range(9, 1);
        group_uniforms;
        uniform vec4 unset : source_color;
        uniform highp vec3 palette[2] : source_color = { vec3(1, 0, 0), vec3(0.5) };
        uniform int mode : hint_enum(\"One thing\", \"Far:10\", \"Next\") = 7;
        global uniform float wind;
        uniform float precision = 1f; // @param 0..2 \"Label\"
        uniform float Wind : hint_range(0, 1) = 010; // @param shared",
    );
    let lines = effect.params.iter().map(|param| {
        let flags = [(param.color, " color"), (param.shared, " shared")];
        format!(
            "{} {} [{}] = {} step {:?}{} '{}' in '{}': {}",
            param.ty,
            param.name,
            param.range_text(),
            param.text(&param.default_numbers()),
            param.step,
            flags.map(|(is, word)| if is { word } else { "" }).concat(),
            param.label,
            param.group,
            param.doc
        )
    });
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn sampler_hints_say_how_a_texture_is_read() {
    let effect = godot(
        "uniform sampler2D plain;
        uniform sampler2D tiles : filter_nearest, repeat_enable, hint_default_black, source_color;
        uniform sampler2D backdrop[2] : hint_normal, filter_linear_mipmap; // @texture clamp
        void fragment() {
            COLOR = texture(plain, UV) + texture(tiles, UV) + texture(backdrop[1], UV);
        }",
    );
    let inputs = effect.passes[0].shader.inputs.iter().map(|input| {
        let Source::Texture(slot) = input.source else {
            panic!("{input:?} reads no texture");
        };
        let slot = &effect.textures[slot as usize];
        (&*slot.name, slot.blank, input.filter, input.wrap)
    });
    let normal = [128, 128, 255, 255];
    let expected = [
        ("plain", [255; 4], None, None),
        (
            "tiles",
            [0, 0, 0, 255],
            Some(Filter::Nearest),
            Some(Wrap::Repeat),
        ),
        (
            "backdrop_2_1",
            normal,
            Some(Filter::Mipmap),
            Some(Wrap::Clamp),
        ),
    ];
    assert_eq!(inputs.collect::<Vec<_>>(), expected);
}

#[test]
fn uniforms_become_shared_only_when_a_sprite_has_no_room() {
    let declarations = "uniform vec4 unread; uniform vec4 colors[8]; uniform float a;
        instance uniform vec4 own; uniform vec4 b;";
    let body = "COLOR = colors[int(a)] + own + b;";
    let few = godot("uniform vec4 colors[8]; void fragment() { COLOR = colors[3]; }");
    assert!(shared(&few).is_empty());
    // Moving the corners binds the uniforms a second time.
    let many = try_godot(&format!(
        "// @travel a\n{declarations}
        void vertex() {{ VERTEX.x += a; }} void fragment() {{ {body} }}"
    ));
    let many = many.unwrap();
    assert_eq!(shared(&many.effect), ["unread", "colors"]);
    assert!(matches!(&many.notes[..], [note] if note.ends_with("`shared`: `colors`")));
}

#[test]
fn whatever_it_reads_a_shader_with_many_uniforms_suits_every_kind_of_sprite() {
    let declarations: String = (0..60).map(|n| format!("uniform float u{n};")).collect();
    let sum: String = (0..60).map(|n| format!(" + u{n}")).collect();
    let corner = "varying vec2 v; void vertex() { v = VERTEX; }";
    let world = "varying vec2 v; void vertex() { v = (MODEL_MATRIX * vec4(VERTEX, 0, 1)).xy; }";
    for (head, value) in [
        ("", "UV"),
        ("", "SCREEN_UV"),
        (corner, "v"),
        (world, "v"),
        (world, "v + FRAGCOORD.xy"),
    ] {
        let effect = godot(&format!(
            "{declarations} {head} void fragment() {{
                COLOR += texture(TEXTURE, {value} * TIME {sum});
            }}"
        ));
        let sprite = effect.sprite.as_ref().unwrap();
        assert!(!sprite.extended_wgsl.is_empty(), "{head} {value}");
    }
}

#[test]
fn the_plan_sees_through_godots_conventions() {
    let keeps_transparency = |body: &str| {
        let effect = godot(&format!("void fragment() {{ {body} }}"));
        effect.sprite.as_ref().unwrap().keeps_transparency
    };
    assert!(keeps_transparency("COLOR.rgb *= 0.5;"));
    assert!(keeps_transparency(
        "vec2 uv = UV; COLOR = texture(TEXTURE, uv);"
    ));
    assert!(!keeps_transparency("COLOR = texture(TEXTURE, UV * 0.5);"));

    let reads_picture = |body: &str| {
        let effect = godot(&format!("void fragment() {{ {body} }}"));
        !effect.passes[0].shader.inputs.is_empty()
    };
    for (body, expected) in [
        ("COLOR = vec4(UV, 0, 1);", false),
        ("COLOR.rgb = vec3(1); COLOR.a = COLOR.r;", false),
        (
            "if (UV.x > 0.5) { COLOR = vec4(1); } else { discard; }",
            false,
        ),
        ("COLOR.rgb = vec3(1);", true),
        ("COLOR.rgb = vec3(COLOR.a); COLOR.a = 1.0;", true),
        ("if (UV.x > 0.5) { COLOR = vec4(1); }", true),
        ("if (UV.x > 0.5) { return; } COLOR = vec4(1);", true),
        (
            "for (int i = 0; i < 2; i++) { COLOR *= 0.5; } COLOR.a = 1.0;",
            true,
        ),
    ] {
        assert_eq!(reads_picture(body), expected, "{body}");
    }
}

#[test]
fn what_vertex_computes_leaves_the_fragment_stage() {
    let effect = godot(
        "varying float v; void vertex() { v = tanh(UV.x * TIME); }
        void fragment() { COLOR.r = v; }",
    );
    let (module, _) = reparse(&effect.sprite.as_ref().unwrap().wgsl);
    let has_tanh = |stage| {
        let mut module = module.clone();
        module.entry_points.retain(|entry| entry.stage == stage);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        format!("{:?}", module.functions).contains("Tanh")
    };
    assert!(has_tanh(naga::ShaderStage::Vertex));
    assert!(!has_tanh(naga::ShaderStage::Fragment));
}

#[test]
fn the_last_stage_with_a_blend_gives_a_stacks() {
    let blend =
        |stages: &[ShaderSource]| compile(stages, &Options::default()).map(|it| it.effect.blend);
    let [add, sub] = ["add", "sub"].map(|mode| source(&format!("render_mode blend_{mode};")));
    let flash = ShaderSource::file("flash");
    assert_eq!(blend(&[source("render_mode blend_mix;")]).unwrap(), None);
    let stack = [add.clone(), sub, flash.clone()];
    assert_eq!(blend(&stack).unwrap(), Some(Blend::Subtractive));
    let glow = ShaderSource::variant("glow", [add.clone()]);
    let alike = [glow.clone(), ShaderSource::variant("hit", [flash, add])];
    assert_eq!(blend(&alike).unwrap(), Some(Blend::Additive));
    let unlike = [glow, ShaderSource::variant("plain", [])];
    insta::assert_snapshot!(blend(&unlike).unwrap_err());
}

#[test]
fn includes_follow_res_paths_and_come_once() {
    let main = b"#include \"res://lib/a.gdshaderinc\"\n#include \"res://lib/a.gdshaderinc\"\n\
        shader_type canvas_item;";
    let common = b"#include \"b.gdshaderinc\"";
    let [one, two] = [b"uniform float k = 1.0;", b"uniform float k = 2.0;"];
    let k = |files: &[(&str, &[u8])]| {
        let compiled = compile_files(files).unwrap_or_else(|error| panic!("{error}"));
        compiled.effect.params[0].default_numbers()[0]
    };
    let mut files: Vec<(&str, &[u8])> = vec![
        ("game/fx/main.gdshader", main),
        ("game/lib/a.gdshaderinc", common),
        ("game/lib/b.gdshaderinc", one),
        ("game/fx/lib/a.gdshaderinc", two),
    ];
    // With no project, the nearest folder that has the path.
    assert_eq!(k(&files), 2.0);
    files.push(("game/project.godot", b"config_version=5"));
    assert_eq!(k(&files), 1.0);
    assert_eq!(
        k(&[("fx/main.gdshader", main), ("fx/a.gdshaderinc", two)]),
        2.0
    );

    let missing = compile_files(&[("main.gdshader", main)]).unwrap_err();
    let missing = missing.to_string();
    assert!(
        missing.starts_with("error: cannot find `lib/a.gdshaderinc`"),
        "{missing}"
    );
    let broken = compile_files(&[
        ("main.gdshader", main),
        ("a.gdshaderinc", b"\nuniform flaot k;"),
    ]);
    assert!(broken.unwrap_err().to_string().contains("a.gdshaderinc:2:"));
}

#[test]
fn conditions_take_godots_macros_words_and_strings() {
    let effect = godot(
        "#define MODE \"soft // edge\"
        #define ON true
        #pragma disable_preprocessor
        #if CURRENT_RENDERER == RENDERER_FORWARD_PLUS and (MODE == \"soft // edge\" or false)
        uniform float first;
        #endif
        #if MODE == \"hard\" or not ON or defined(GL_ES)
        uniform float second;
        #endif",
    );
    let names: Vec<_> = effect.params.iter().map(|param| &param.name).collect();
    assert_eq!(names, ["first"]);
}

#[test]
fn a_backslash_joins_lines_but_does_not_continue_a_comment() {
    let effect = godot("#define NAME \\\n kept\n// A drawing: /\\\nuniform float NAME;");
    assert_eq!(effect.params[0].name, "kept");
}

#[test]
fn a_note_says_that_there_are_no_occluders() {
    let compiled = try_godot("void fragment() { COLOR.r = texture_sdf(UV); }").unwrap();
    assert!(matches!(&compiled.notes[..], [note] if note.contains("no occluders")));
}

#[test]
fn the_version_comes_from_words_then_the_extension_then_the_project() {
    // Only Godot 4 starts `COLOR` with the texture.
    let is_four = |name: &str, head: &str, project: &[u8]| {
        let text = format!("{TYPE} {head} void fragment() {{ COLOR.r = 1.0; }}");
        let compiled = compile_files(&[(name, text.as_bytes()), ("project.godot", project)]);
        !compiled.unwrap().effect.passes[0].shader.inputs.is_empty()
    };
    let [three, four] = [b"config_version=4\r\n", b"config_version=5\r\n"];
    assert!(is_four("a.gdshader", "", b""));
    assert!(is_four(
        "a.gdshader",
        "uniform sampler2D SCREEN_TEXTURE;",
        four
    ));
    assert!(is_four("a.shader", "uniform vec4 c : source_color;", three));
    assert!(!is_four("a.shader", "", four));
    assert!(!is_four("a.gdshader", "", three));
    assert!(!is_four("a.gdshader", "uniform vec4 c : hint_color;", four));
}

#[test]
fn however_a_file_is_saved_it_gives_the_same_effect() {
    let effect = |bytes: &[u8]| compile_files(&[("a.txt", bytes)]).unwrap().effect;
    let clean = SAMPLES[0];
    let marked = format!("\u{feff}{clean}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        marked.into_bytes(),
        utf16,
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        format!("/* A licence */\n// and a note\n#define A\n{clean}").into_bytes(),
    ];
    let expected = effect(clean.as_bytes());
    for (index, bytes) in saved.iter().enumerate() {
        assert!(effect(bytes) == expected, "variant {index}");
    }
}

#[test]
fn glsl_may_still_name_a_shader_type() {
    let effect = crate::compiled("uniform int shader_type;", "O = vec4(shader_type);").effect;
    assert_eq!(effect.params[0].name, "shader_type");
}

#[test]
fn past_a_limit() {
    let many = |count: usize, item: &str| -> String {
        let items = (0..count).map(|index| item.replace('#', &index.to_string()));
        items.collect()
    };
    let in_fragment = |body: String| format!("void fragment() {{ {body} }}");
    for (text, expected) in [
        (
            many(33, "varying float v#;") + "void vertex() {}",
            "at most 32 varyings",
        ),
        (
            format!("uniform int a : hint_enum({});", many(257, "\"#\",")),
            "from 1 to 256 names",
        ),
        (
            "uniform sampler2D t[9]; uniform int i;".to_owned()
                + &in_fragment(many(40, "texture(t[i], ") + "UV" + &many(40, ").xy") + ";"),
            "too many combinations of samplers",
        ),
        (many(20_000, "uniform float a#;"), "16 KiB of uniforms"),
        (many(20_000, "uniform sampler2D a#;"), "too many textures"),
        (
            in_fragment(many(50_000, "{") + &many(50_000, "}")),
            "limit of 256",
        ),
        (
            format!(
                "uniform float a : hint_range({});",
                many(50_000, "(") + &many(50_000, ")")
            ),
            "limit of 256",
        ),
        (
            format!("uniform float a : {};", many(50_000, "x#,")),
            "unknown hint",
        ),
        (
            format!("render_mode {}x;", many(50_000, "x#,")),
            "no render mode",
        ),
        (many(50_000, "\\\""), "cannot be used outside a comment"),
    ] {
        let error = try_godot(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {:.300}", error);
    }
    let varyings = many(32, "varying vec4 v#;");
    let [writes, reads] = [many(32, "v# = vec4(UV, #, 1);"), many(32, "COLOR += v#;")];
    let at_limit = godot(&format!(
        "{varyings} void vertex() {{ {writes} }} {}",
        in_fragment(reads)
    ));
    reparse(&at_limit.sprite.as_ref().unwrap().wgsl);
}

#[test]
fn errors() {
    let whole = [
        "shader_type spatial;",
        "shader_type canvas_iten;",
        "shader_type canvas_item\nvoid fragment() {}",
        "shader_type;",
        "void fragment() {}",
    ];
    let parts = [
        "void light() {\n\tLIGHT = vec4(1.0);\n}",
        "render_mode light_only;",
        "render_mode blend_ad;",
        "render_mode blend_add, blend_mul;",
        "render_mode unshaded,",
        "group_uniforms 3;",
        "uniform float a : hint_rang(0, 1);",
        "uniform float a : = 1.0;",
        "uniform float a : hint_range(0, 1;",
        "uniform float a : hint_range(1);",
        "uniform float a : hint_range(0, TIME);",
        "uniform float a : source_color;",
        "uniform bool a : hint_range(0, 1);",
        "uniform float a : hint_enum(\"A\");",
        "uniform int a : hint_enum(A, B);",
        "uniform int a : hint_enum();",
        "uniform vec4 a : filter_nearest;",
        "uniform sampler3D a : hint_screen_texture;",
        "uniform sampler2D a : hint_depth_texture;",
        "uniform float a = 1.0\nuniform float b : hint_range(0, 1);",
        "#include \"uid://c4f2\"",
        "uniform float spritefx_time;",
        "vec4 fragment(vec2 uv) { return vec4(1.0); }",
        "void vertex() {\n\tdiscard;\n}",
        "void vertex() {\n\tVERTEX.x += dFdx(UV.x);\n}",
        "void vertex() {\n\tVERTEX.x += texture(TEXTURE, UV).a;\n}",
        "uniform sampler2D t[2];\nvoid fragment() {\n\tint i; texture(t[i++], UV);\n}",
        "void vertex() {\n\tvertex();\n}",
        "void fragment() {\n\tTIME = 1.0;\n}",
        "void fragment() {\n\tCOLOR.xy = SCREEN_UW;\n}",
        "void fragment() {\n\tCOLOR = vec4(1.0)\n}",
    ];
    let texts =
        (whole.map(String::from).into_iter()).chain(parts.map(|it| format!("{TYPE}\n{it}")));
    let error = |text: String| {
        let source = ShaderSource::text("test.gdshader", &text);
        let result = compile(&[source], &Options::default());
        let error = result
            .err()
            .unwrap_or_else(|| panic!("this compiles: {text}"));
        error.to_string()
    };
    insta::assert_snapshot!(texts.map(error).collect::<Vec<_>>().join("\n\n----\n\n"));
}

const PIECES: &[&str] = &[
    ":",
    ",",
    ";",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "=",
    "?",
    "\"",
    "/**",
    "*/",
    "\n#",
    "é",
    "0",
    "00u",
    " uniform ",
    " varying ",
    " flat ",
    " instance ",
    " render_mode ",
    " group_uniforms ",
    " void ",
    " vertex",
    " fragment",
    " COLOR",
    " VERTEX",
    " UV",
    " TEXTURE",
    " NORMAL",
    " return;",
    " discard;",
    " hint_range",
    " const ",
];

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_damaged_shader_never_panics(
        sample in select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..4),
    ) {
        let mut words: Vec<&str> = sample.split_inclusive([' ', '\n', '(', ';']).collect();
        for (place, removed, piece) in edits {
            let start = 2 + place.index(words.len() - 2);
            words.splice(start..(start + removed).min(words.len()), [piece]);
        }
        assert_sound(&words.concat());
    }
}

#[test]
fn notes_say_why_it_is_godot_3_and_that_a_travel_is_missing() {
    let notes = |name: &str, text: &str| {
        let source = ShaderSource::text(name, format!("shader_type canvas_item;\n{text}"));
        let compiled = spritefx::compiler::compile(&[source], &Default::default());
        compiled.unwrap().notes.join("\n")
    };
    assert_eq!(
        notes("a.gdshader", "uniform vec4 c : hint_color;"),
        "a.gdshader is read as Godot 3, because it has `hint_color`"
    );
    assert!(notes("a.shader", "").ends_with("ends in `.shader`"));
    let moves = "void vertex() { VERTEX.x += 2.0; }";
    assert!(notes("a.gdshader", moves).contains("no `// @travel"));
    assert_eq!(notes("a.gdshader", &format!("// @travel 2\n{moves}")), "");
    assert_eq!(notes("a.gdshader", "void vertex() { UV *= 2.0; }"), "");
}
