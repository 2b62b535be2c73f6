//! The whole text of each error.

use super::try_wgsl;

/// One snapshot for a list of shaders. One with no entry point is given one.
fn rendered(shaders: &[&str]) -> String {
    let one = |shader: &&str| {
        let has_entry = ["MAIN", "@fragment", "@compute"]
            .iter()
            .any(|it| shader.contains(it));
        let entry = if has_entry {
            ""
        } else {
            "\nMAIN { return vec4f(); }"
        };
        let error = try_wgsl(&format!("{shader}{entry}")).err();
        error
            .unwrap_or_else(|| panic!("this compiles: {shader}"))
            .to_string()
    };
    let errors: Vec<String> = shaders.iter().map(one).collect();
    errors.join("\n\n----\n\n")
}

#[test]
fn language() {
    let errors = rendered(&[
        "MAIN {\n    let a = 1.0\n    return vec4(a);\n}",
        "MAIN {\n    return vec4(uv, 0, 1);",
        "MAIN {\n    return vec4(luma(uv.xyx));\n}",
        "MAIN {\n    let é: i32 = uv.x;\n}",
        "fn f(x: f32) {}\nMAIN {\n    f(uv);\n    return vec4f();\n}",
        "MAIN {\n    return uv;\n}",
        "fn a() {}\nfn a() {}",
        "/* /* never closed */",
        "#import bevy_sprite::mesh2d_vertex_output::VertexOutput",
        "#ifdef FAST",
        "[[stage(fragment)]] fn old() {}",
        "// @fragment",
        "@compute @workgroup_size(8) fn blur() {}",
        "MAIN { return vec4f(); }\n@fragment fn other() -> @location(0) vec4f { return vec4f(); }",
        "// @entry mian",
        "// @entry main\n// @entry other",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn includes() {
    let errors = rendered(&[
        "// @include noise",
        "// @include <spritefx/nois.glsl>",
        "// @include <spritefx/backdrop.glsl>\nfn f() { _ = behind(1); }",
        "// @include <spritefx/color.glsl>\nfn f() { _ = luma(vec2f()); }",
    ]);
    // The list of includes grows with the library.
    let errors = errors
        .lines()
        .filter(|line| !line.contains("it has "))
        .collect::<Vec<_>>()
        .join("\n");
    insta::assert_snapshot!(errors);
    let missing = try_wgsl("// @include \"absent.wgsl\"").unwrap_err();
    assert!(
        missing.diagnostics[0]
            .message
            .starts_with("cannot find `absent.wgsl`")
    );
    assert_eq!(
        missing.diagnostics[0].location.as_ref().unwrap().start,
        (1, 13)
    );
}

#[test]
fn annotations() {
    let errors = rendered(&[
        "struct P {\n    a: f32, // @param 1..0\n    b: vec2f, // @param color
    c: f32, // @parm\n}\nBIND var<uniform> p: P;",
        "BIND var<uniform> a: vec3f; // @input time",
        "BIND var<uniform> a: f32; // @param one|two",
        "BIND var<uniform> a: f32; // @texture",
        "BIND var t: texture_2d<f32>; // @param",
        "BIND var s: sampler; // @texture nearest",
        "struct P { a: f32 }\nBIND var<uniform> p: P; // @param = 1",
        "struct Unused {\n    a: f32, // @param 0..1 = 1\n}",
        "// @padding widht\noverride width = 1.0;",
        "// @padding 1; } fn f() {",
        "// @padding f()\nfn f() -> f32 { return 1; }",
        "// @padding time\nBIND var<uniform> time: f32;",
        "// @rest level\noverride level = 1.0;",
        "// @vertex bnd\nfn bend(at: vec2f) -> vec2f { return at; }",
        "// @vertex bend\nfn bend(at: vec2f) -> vec2f { return dpdx(at); }",
        "BIND var soft: texture_2d<f32>; // @blur 4 of bright",
        "// @buffer A \"trail.wgsl\"",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn what_cannot_be_an_effect() {
    let reading = |declaration: &str, value: &str| {
        format!("{declaration}\nMAIN {{\n    return vec4(f32({value}));\n}}")
    };
    let texture = |ty: &str| reading(&format!("BIND var t: {ty};"), "textureDimensions(t).x");
    let shaders = [
        reading("BIND var<storage> data: array<f32>;", "data[0]"),
        reading(
            "BIND var<storage, read_write> n: atomic<u32>;",
            "atomicAdd(&n, 1)",
        ),
        reading("enable f16;", "f16(uv.x)"),
        reading("", "f64(uv.x)"),
        reading("", "subgroupAdd(uv.x)"),
        texture("texture_depth_2d"),
        texture("texture_storage_2d<r32float, read>"),
        texture("texture_multisampled_2d<f32>"),
        texture("texture_2d<u32>"),
        texture("texture_cube_array<f32>"),
        reading("BIND var t: texture_1d<f32>;", "textureDimensions(t)"),
        reading("BIND var t: texture_2d<f32>;", "textureNumLevels(t)"),
        reading(
            "BIND var t: texture_cube<f32>;\nBIND var s: sampler;",
            "textureGather(0, t, s, uv.xyy).x",
        ),
        reading(
            "enable wgpu_binding_array;\nBIND var t: binding_array<texture_2d<f32>, 2>;",
            "textureDimensions(t[0]).x",
        ),
        "@fragment fn f(\n    @location(1) normal: vec3f
) -> @location(0) vec4f { return normal.xyzz; }"
            .into(),
        "@fragment fn f(\n    @builtin(sample_index) i: u32
) -> @location(0) f32 { return f32(i); }"
            .into(),
        "@fragment fn f() -> @location(0) vec4u { return vec4u(); }".into(),
        "@fragment fn f() -> @builtin(sample_mask) u32 { return 1; }".into(),
        "enable dual_source_blending;
struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
@fragment fn f() -> Out { return Out(); }"
            .into(),
    ];
    insta::assert_snapshot!(rendered(&shaders.each_ref().map(String::as_str)));
}

#[test]
fn what_the_effect_does_not_use_is_no_error() {
    super::effect(
        "// @entry main
        enable f16;
        BIND var<storage, read_write> total: atomic<u32>;
        BIND var<uniform> half: f16;
        var<workgroup> tile: array<f32, 4>;
        @compute @workgroup_size(4) fn work() { atomicAdd(&total, u32(half) + u32(tile[0])); }
        @fragment fn other(@location(3) normal: vec3f) {}
        struct Out { @builtin(frag_depth) z: f32, @location(1) id: u32, @location(0) rgb: vec3f }
        @fragment fn main(@location(3) normal: vec3f) -> Out { return Out(); }",
    );
}

#[test]
fn common_slips() {
    let with_params = |rest: &str| {
        format!(
            "struct P {{\n    color: vec3f,\n    reach: f32,\n    pulse: u32, // @param = true\n}}
BIND var<uniform> p: P;\n{rest}"
        )
    };
    let shaders = [
        "// @padding p.color",
        "// @include <spritefx/distance.glsl>\n// @distance color
MAIN { return vec4(shapeDistance(uv)); }",
        "// @rest !pulse",
        "// @rest pulse && reach > 0",
        "// @distance raech",
        "struct Q {\n    on: bool,\n}\nBIND var<uniform> q: Q;",
        "fn f() { _ = p.pulse * p.reach; }",
        "fn f() { if p.pulse {} }",
        "fn f() -> f32 {}",
        "fn f() { _ = p.raech; }",
        "fn f() { _ = iTime; }",
        "fn f(@location(0) uv: vec2f) {}",
        "// @include <spritefx/noise.glsl>\nfn f() { _ = valueNois(vec2f()); }",
    ]
    .map(with_params);
    insta::assert_snapshot!(rendered(&shaders.each_ref().map(String::as_str)));
}
