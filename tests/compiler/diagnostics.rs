//! The whole text of each error.

use crate::{MAIN, try_text};

/// One snapshot for a list of shaders. In each, `MAIN` stands for the entry point's head.
fn rendered(shaders: &[&str]) -> String {
    let one = |shader: &&str| {
        let text = if shader.contains("MAIN") || shader.contains("main") {
            shader.replace("MAIN", MAIN)
        } else {
            format!("{shader}\n{MAIN} {{}}")
        };
        try_text(&text)
            .err()
            .unwrap_or_else(|| panic!("this compiles: {shader}"))
            .to_string()
    };
    shaders
        .iter()
        .map(one)
        .collect::<Vec<_>>()
        .join("\n\n----\n\n")
}

#[test]
fn preprocessor() {
    let errors = rendered(&[
        "#defin A 1",
        "#if FAST\n#endif",
        "#ifdef A",
        "#endif",
        "#if 1 +\n#endif",
        "#if 1 / 0\n#else\n#else\n#endif",
        "#define A 1\n#define A 2",
        "#define GL_MINE 1",
        "#define F(a, a) a",
        "#define F(a, b) a\nfloat x = F(1.);",
        "#define F(a) a\nfloat x = F(1.;",
        "#error needs a GPU",
        "#version 200",
        "#extension GL_EXT_magic : require",
        "#include <spritefx/nois.glsl>",
        "#include noise",
        "/* never closed",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn syntax() {
    let errors = rendered(&[
        "MAIN {\n    float a = 1.0\n    float b = (2.0;\n    O = vec4(a b);\n}",
        "MAIN {\n    if (U.x > 0.) {\n}",
        "struct S { float x; }\nMAIN {}",
        "float sample = 1.;",
        "float a = 1f, b = 1.;\nint c = 09;\nint d = 5000000000;",
        "float a = 1. \u{2212} 2.;",
        "float a[2][2];",
        "MAIN { else O = vec4(1); }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn types_and_names() {
    let errors = rendered(&[
        "MAIN {\n\tfloat a = 1;\n\tvec2 b = U * 2;\n\tO.x = a + iFrame + b.x;\n\tO = vec4(iTme);\n\
         }",
        "#define TWICE(x) (2 * (x))\nMAIN { O.x = TWICE(U.x); }",
        "MAIN { O.x = max(U.x, 0); }",
        "float f(vec2 p) { return p.x; }\nfloat f(vec3 p, float k) { return k; }\n\
         MAIN { O.x = f(1.); }",
        "MAIN { O = lerp(O, O, .5); O.x = smoothstpe(0., 1., U.x); }",
        "float3 a;\nvce2 b;",
        "struct Hit { float distance; };\nMAIN { Hit h; O.x = h.distnace; O.y = U.z; }",
        "MAIN { O = vec4(U); O = vec4(O, 1.); O.x = U.x % 2.; }",
        "const float K = 1.;\nMAIN { K = 2.; iTime = 0.; O.xx = U; }",
        "const float T = iTime;",
        "float a;\nvec2 a;",
        "float mix(float a) { return a; }",
        "float f(float x);\nint f(float x) { return 1; }",
        "float f(float x);\nMAIN { O.x = f(1.); }",
        "float b(float x);\nfloat a(float x) { return b(x); }\nfloat b(float x) { return a(x); }",
        "MAIN { float a[2]; a[2] = 1.; if (U.x) break; return 1; }",
        "MAIN { switch (iFrame) { case 1: case 1: O.x = 1.; default: } }",
        "MAIN { uniform float x; sampler2D s; float step = 1.; step = step(1., 2.); }",
        "uniform usampler2D ids;\nMAIN { O = vec4(texture(ids, U)); }",
        "in vec3 normal;\nvoid main() { gl_FragColor = normal.xyzz; }",
        "void mainImage(vec4 O, vec2 U) {}",
        "void mainimage(out vec4 O, vec2 U) {}",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn annotations() {
    let errors = rendered(&[
        "uniform float a; // @param 0..1 = 2\nuniform float b; // @param 1..0\n\
         uniform float c; // @param 0..",
        "uniform float a; // @param 0..1 = 0,45\nuniform float b; // @param 0,0..1,0",
        "uniform vec3 a; // @param = 1, 2\nuniform int b; // @param = 1.5\n\
         uniform bool c; // @param = yes",
        "uniform float a; // @param 0..1 colr\nuniform float b; // @param color\n\
         uniform float c; // @param \"open",
        "uniform float a; // @param a|b\nuniform int b; // @param a|b = c\n\
         uniform float c; // @param -1..1 log",
        "uniform float a; // @parma 0..1",
        "float a; // @param 0..1 = 0.5",
        "uniform float uSize;\nuniform float u_size;",
        "uniform sampler2D a; // @param\nuniform float b; // @texture\n\
         uniform sampler2D c; // @texture blurry",
        "uniform float a; // @input tiem\nuniform vec3 b; // @input time",
        "uniform float uWidth;\n// @padding uWidht + 1",
        "// @padding iTime",
        "// @channel0 B",
        "// @buffer E \"e.glsl\"",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn dialects() {
    let shaders = [
        "",
        "{ \"Shader\": \n  { oops",
        "{}",
        r#"{ "renderpass": [{ "type": "sound", "code": "" }] }"#,
        r#"{ "renderpass": [{ "type": "cubemap" }, { "type": "image" }] }"#,
        r#"{ "renderpass": [{ "type": "image", "name": "Image",
            "code": "void mainImage(out vec4 O, vec2 U) {\n  O = 1;\n}" }] }"#,
        "/*{ \"INPUTS\": [\n}*/",
        r#"/*{ "INPUTS": [{ "NAME": "a; void", "TYPE": "float" }] }*/"#,
        r#"/*{ "INPUTS": [{ "NAME": "a", "TYPE": "text" }] }*/"#,
        r#"/*{ "PASSES": [{ "TARGET": "a", "WIDTH": "$DEPTH" }] }*/"#,
        "float transition(vec2 uv) { return 1.; }",
    ];
    insta::assert_snapshot!(
        shaders
            .map(|text| try_text(text).unwrap_err().to_string())
            .join("\n\n----\n\n")
    );
}

#[test]
fn other_hosts() {
    let errors = rendered(&[
        "#iUniform float level = 1.0 in { 0.0, 2.0 }\n#iUniform color3 tint = color3(1.0)",
        "#iChannel0 \"self\"\n#iChannel1 \"file://wood.png\"\n#iChannel1::WrapMode \"Repeat\"",
        "const float LEVELS[2] = { 0.0, 1.0 };",
        "float a = 1;\nfloat b = 2;",
        "MAIN { O = vec4(iTime.xxx, 1); }",
        "#version 300 es\nconst float LEVELS[2] = { 0.0, 1.0 };",
        "#ifdef PYRAMID_0\n#endif\nuniform sampler2D u_pyramid0;\nvoid main() {}",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn labels_and_default_images() {
    let errors = rendered(&[
        "uniform float a; // @param 0..1 \"A\nuniform sampler2D b; // @texture = b.png",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn an_error_on_a_very_long_line_shows_only_its_neighbourhood() {
    let error = try_text(&format!(
        "{MAIN} {{ {} O = 1; }}",
        "U += 1.; ".repeat(10_000)
    ))
    .unwrap_err();
    assert!(error.to_string().len() < 600);
    assert_eq!(
        error.diagnostics[0].location.as_ref().unwrap().start,
        (1, 90_043)
    );
}

#[test]
fn fields() {
    let blur = |annotation: &str, rest: &str| {
        format!(
            "uniform float uRadius;\nuniform sampler2D uSoft; // @blur {annotation}\n{rest}\n\
             MAIN {{ O = texture(uSoft, U); }}"
        )
    };
    let shaders = [
        blur("", ""),
        blur("uRadios", ""),
        blur("iTime", ""),
        blur("vec2(uRadius)", ""),
        blur("sin(uRadius)", ""),
        blur("uRadius of bright", "float bright(vec2 at) { return 1.0; }"),
        blur(
            "uRadius of again",
            "vec4 again(vec2 at) { return texture(uSoft, at); }",
        ),
        "MAIN { O = vec4(shapeDistance(U)); }".into(),
        "uniform float uField; // @input distance".into(),
        "uniform sampler2D uField; // @input distance\n// @distance iTime".into(),
        "uniform sampler2D uBehind; // @input backdorp".into(),
    ];
    insta::assert_snapshot!(rendered(&shaders.each_ref().map(String::as_str)));
}
