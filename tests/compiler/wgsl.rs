//! WGSL as a language for effects: what its declarations become, its errors and its limits.

mod errors;
mod limits;
mod mutations;

use crate::reparse;
use spritefx::compiler::{CompileError, Compiled, Options, Resolver, ShaderSource, compile};
use spritefx::{Effect, ShaderEffect};
use std::path::Path;
use std::sync::Arc;

const MAIN: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f";
const TEXTURE: &str = "@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;";

/// `MAIN` stands for the entry point's head, and `BIND` for a binding of its own.
fn expand(text: &str) -> String {
    let mut pieces = text.split("BIND");
    let first = pieces.next().unwrap().to_owned();
    let bound = pieces.zip(0..).fold(first, |text, (piece, index)| {
        format!("{text}@group(1) @binding({index}){piece}")
    });
    bound.replace("MAIN", MAIN)
}

fn try_wgsl(text: &str) -> Result<Compiled, CompileError> {
    let source = ShaderSource::text("test.wgsl", expand(text));
    compile(&[source], &Options::default())
}

fn effect(text: &str) -> Effect {
    let effect = try_wgsl(text)
        .unwrap_or_else(|error| panic!("{error}"))
        .effect;
    reparse(&effect.passes[0].shader.wgsl);
    effect
}

fn params(effect: &Effect) -> Vec<String> {
    let params = effect.params.iter();
    params
        .map(|it| format!("{} {} {:?}", it.ty, it.name, it.default_numbers()))
        .collect()
}

struct Files(Vec<(&'static str, Vec<u8>)>);

impl Resolver for Files {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        Ok(file.ok_or(std::io::ErrorKind::NotFound)?.1.clone())
    }
}

/// Compiles the first file.
fn from_files(files: Vec<(&'static str, Vec<u8>)>) -> Compiled {
    let first = ShaderSource::file(files[0].0);
    let options = Options {
        resolver: Arc::new(Files(files)),
        ..Options::default()
    };
    compile(&[first], &options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_derive_takes_wgsl_in_structs_stacks_and_enums() {
    #[derive(ShaderEffect)]
    #[shader(path = "tests/shaders/wgsl/outline.wgsl")]
    struct Line;

    #[derive(ShaderEffect, Clone, Copy)]
    #[allow(dead_code)]
    enum Look {
        Plain,
        #[shader(stack = ["tests/shaders/wgsl/twist.wgsl", "flash"])]
        Dizzy {
            twist_angle: f32,
            flash_amount: f32,
        },
    }

    let line = LineParams::default()
        .with_thickness(99.0)
        .with_corners(true);
    assert_eq!((line.thickness(), line.corners()), (64.0, true));
    let paths: Vec<_> = Look::EFFECT.params.iter().map(|it| it.path()).collect();
    assert_eq!(
        paths,
        ["variant", "dizzy.twist.angle", "dizzy.flash.amount"]
    );
}

#[test]
fn members_uniforms_and_overrides_are_parameters() {
    let effect = effect(
        "struct Light { color: vec3f, /* @param = vec3<f32>(1, 0.5, 0) color */ pad0: f32 }
        struct Params {
            // @group \"Shape\"
            // @param 0..9 = 3
            @size(16) step: i32,
            mvp: mat4x4f,
            time: f32,
            clock: f32, // @input time
            padding: f32, // It is read, so it fills no gap.
            _gap: u32,
            lights: array<Light, 2>,
            größe: f32,
            unread: f32
        }
        struct Other { step: u32 } // @param = true
        BIND var<uniform> params: Params;
        // @group(1) @binding(9) var<uniform> old: f32;
        BIND var<uniform> other: Other;
        BIND var<uniform> tint: vec4f; // @param = 1
        BIND var<uniform> camera: mat4x4f;
        override level = 0.5; // @param 0..1
        override doubled = 2 * level;
        override lanes = 64;
        @compute @workgroup_size(lanes) fn work() {}
        @vertex fn vertex() -> @builtin(position) vec4f { return camera * params.mvp[0]; }
        MAIN { return vec4(params.time, params.clock, params.padding, doubled); }",
    );
    let expected = [
        "int step [3.0]",
        "float padding [0.0]",
        "vec3 lights_0_color [1.0, 0.5, 0.0]",
        "vec3 lights_1_color [1.0, 0.5, 0.0]",
        "float gr_e [0.0]",
        "float unread [0.0]",
        "bool other_step [1.0]",
        "vec4 tint [1.0, 1.0, 1.0, 1.0]",
        "float level [0.5]",
    ];
    assert_eq!(params(&effect), expected);
    assert!(effect.params.iter().all(|it| it.group == "Shape"));
}

#[test]
fn textures_take_the_channels_in_order() {
    let effect = effect(
        "BIND var palette: texture_2d<f32>; // @texture \"Colours\" nearest
        BIND var first: texture_external;
        BIND var taken: texture_2d<f32>; // @input channel1
        BIND var depth: texture_depth_2d;
        BIND var sky: texture_cube<f32>;
        BIND var layers: texture_2d_array<f32>;
        BIND var fifth: texture_3d<f32>;
        BIND var s: sampler;
        MAIN {
            return textureSampleBaseClampToEdge(first, s, uv) + textureLoad(taken, vec2(0), 0)
                + textureSample(sky, s, uv.xyy) + textureSample(palette, s, uv)
                + textureGather(0, layers, s, uv, textureNumLayers(layers) - 1)
                + textureLoad(layers, vec2(0), 1, 0) + textureSample(fifth, s, uv.xyy, vec3(1));
        }",
    );
    let inputs = effect.passes[0].shader.inputs.iter();
    let mut read: Vec<String> = inputs
        .map(|input| match input.source {
            spritefx::describe::Source::Texture(slot) => {
                format!(
                    "{} {:?}",
                    effect.textures[slot as usize].name, input.dimension
                )
            }
            other => panic!("{other:?}"),
        })
        .collect();
    read.sort();
    read.dedup();
    let expected = [
        "channel0 D2",
        "channel1 D2",
        "channel2 Cube",
        "channel3 D2Array",
        "fifth D3",
        "palette D2",
    ];
    assert_eq!(read, expected);
}

#[test]
fn the_plan_sees_through_wgsl() {
    let sprite = |body: &str| {
        let read = "var c = textureSample(image, image_sampler, uv);";
        effect(&format!("{TEXTURE} MAIN {{ {read} {body} return c; }}"))
            .sprite
            .clone()
            .unwrap()
    };
    for (body, shrinks) in [
        ("", true),
        ("if c.a < 0.5 { discard; } c.a = 1;", true),
        (
            "c = textureLoad(image, vec2i(uv * vec2f(textureDimensions(image))), 0);",
            true,
        ),
        (
            "c = textureSample(image, image_sampler, vec2(uv.x, 1 - uv.y));",
            false,
        ),
    ] {
        assert_eq!(sprite(body).keeps_transparency, shrinks, "{body}");
    }
    for (body, is_guarded) in [
        ("for (var i = 0; i < 9; i++) { c.r += 1; }", false),
        (
            "if c.r > 0 { for (var x = 0.0; x < 9; x += 0.5) { c.r += x; } }",
            false,
        ),
        (
            "for (var i = 0u; c.g < 2 && i < 9; i++) { if c.r > 1 { continue; } c *= 2; }",
            false,
        ),
        (
            "var i = 0; loop { c *= 2; continuing { i++; break if i >= 4; } }",
            false,
        ),
        ("loop { c *= 2; if c.r > 1 { break; } }", true),
        (
            "for (var i = 0; i < 9; i++) { i -= i32(c.r); c *= 2; }",
            true,
        ),
        (
            "var i = 0; while i < 9 { if c.r > 1 { continue; } i++; }",
            true,
        ),
    ] {
        assert_eq!(
            sprite(body).wgsl.contains("iterations"),
            is_guarded,
            "{body}"
        );
    }
}

/// A value of a GLSL type, in WGSL.
fn zero_of(ty: &str) -> Option<String> {
    Some(match ty {
        "float" | "int" | "uint" => format!("{}32()", &ty[..1]),
        "bool" => "false".into(),
        "sampler2D" => "image".into(),
        _ if ty.starts_with("vec") => format!("{ty}f()"),
        _ if ty.starts_with("mat") => format!("{ty}x{}f()", &ty[3..]),
        _ if ty[1..].starts_with("vec") => format!("{}{}()", &ty[1..], &ty[..1]),
        _ => return None,
    })
}

#[test]
fn wgsl_can_call_every_helper_of_the_library() {
    for file in spritefx_effects::INCLUDES {
        let heads = file
            .source
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic));
        let call = |head: &str| {
            let (name, parameters) = head
                .strip_suffix(") {")?
                .split_once(' ')?
                .1
                .split_once('(')?;
            let types = parameters
                .split(", ")
                .filter_map(|it| it.split(' ').rev().nth(1));
            let arguments: Vec<String> = types.map(zero_of).collect::<Option<_>>()?;
            Some(format!("_ = {name}({});", arguments.join(", ")))
        };
        let calls: String = heads.filter_map(call).collect();
        assert!(!calls.is_empty());
        let include = format!("// @include <spritefx/{}.glsl>", file.name);
        effect(&format!(
            "{include}\n{TEXTURE} MAIN {{ {calls} return vec4f(); }}"
        ));
    }
}

#[test]
fn wgsl_includes_files_of_both_languages() {
    let main = expand(
        "// @include \"parts/shared.wgsl\"
        // @padding LIMIT
        fn hidden() -> f32 { return 1; }
        MAIN {
            var both = vec2f();
            split(pair(1).first, &both);
            let SCALE = size_f32(both.x) + size_vec2f(both) + hidden() + from_wgsl();
            return vec4(SCALE * LIMIT);
        }",
    );
    let shared = "// @include \"tools.glsl\"\n// @include \"shared.wgsl\"
        fn from_wgsl() -> f32 { return 2; }";
    let tools = "#define SCALE 2.0
        uniform float uGain; // @param = 3
        const float LIMIT = 4.0;
        struct Pair { float first, second; };
        Pair pair(float x) { return Pair(x, uGain); }
        void split(float x, out vec2 both) { both = vec2(x, SCALE); }
        float size(float x) { return x; }
        float size(vec2 x) { return x.y; }
        vec4 hidden() { return vec4(0); }";
    let compiled = from_files(vec![
        ("fx/main.wgsl", main.into()),
        ("fx/parts/shared.wgsl", shared.into()),
        ("fx/parts/tools.glsl", tools.into()),
    ]);
    assert_eq!(params(&compiled.effect), ["float gain [3.0]"]);
    assert_eq!(compiled.files.len(), 3);
}

#[test]
fn wgsl_works_as_people_save_it() {
    let clean = include_str!("../shaders/wgsl/outline.wgsl");
    let utf16 = format!("\u{feff}{clean}");
    let wgsl_of = |name, bytes: Vec<u8>| {
        let effect = from_files(vec![(name, bytes)]).effect;
        (params(&effect), effect.passes[0].shader.wgsl.to_string())
    };
    let expected = wgsl_of("line.wgsl", clean.into());
    for (name, bytes) in [
        (
            "line.WGSL",
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        ),
        ("line.wgsl", clean.replace(' ', "\u{a0}").into()),
        (
            "line.wgsl",
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "line.wgsl",
            [b"/* /* caf\xe9 */ void */ // \\\n", clean.as_bytes()].concat(),
        ),
        ("line.txt", clean.into()),
    ] {
        assert!(wgsl_of(name, bytes) == expected, "{name}");
    }
}

#[test]
fn a_default_in_wgsl_can_be_written_back() {
    let text = expand(
        "struct P {\n  a: f32, // @param = 2\n  b: vec2<f32>,\n}
        BIND var<uniform> p: P;\nMAIN { return vec4f(); }",
    );
    let compiled = from_files(vec![("p.wgsl", text.into())]);
    let edit = |origin: &Option<spritefx::compiler::Origin>| {
        let origin = origin.clone().unwrap();
        let mut line = origin.text;
        line.replace_range(origin.range, &format!("{}7", origin.prefix));
        line
    };
    let lines: Vec<String> = compiled.origins.iter().map(edit).collect();
    assert_eq!(
        lines,
        ["  a: f32, // @param = 7", "  b: vec2<f32>, // @param = 7"]
    );
}

#[test]
fn the_whole_shaders_of_the_docs_compile() {
    let blocks = include_str!("../../docs/wgsl.md").split("```");
    let shaders = blocks.filter_map(|block| block.strip_prefix("wgsl"));
    let whole = shaders.filter(|shader| shader.contains("@fragment"));
    assert_eq!(whole.map(effect).count(), 2);
}
