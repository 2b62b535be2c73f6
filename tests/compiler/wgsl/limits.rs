//! Input past a limit is refused by name; input up to it compiles.

use super::try_wgsl;
use crate::limits::{chain, nested};

fn in_main(body: String) -> String {
    format!("MAIN {{ var x = uv.x; {body} return vec4(x); }}")
}

fn with_main(declarations: String, value: &str) -> String {
    declarations + &in_main(format!("x = {value};"))
}

fn arms(count: usize) -> String {
    in_main(chain(count, "if x < 0 { x = 0; }", |new, _| {
        format!(" else if x < {new} {{ x = {new}; }}")
    }))
}

#[test]
fn wgsl_past_a_limit() {
    let doubling = |new, old| format!("const c{new} = array(c{old}, c{old});");
    for (text, expected) in [
        (" ".repeat(5 << 20), "4 MiB of source"),
        (
            in_main(format!("x = {};", nested("(", "x", ")", 100_000))),
            "256 brackets",
        ),
        (
            in_main(format!("x = {};", nested("(", "x", ")", 250))),
            "limit of WGSL's parser",
        ),
        (in_main(nested("{", "", "}", 200)), "nesting"),
        (
            in_main(nested("if x > 0 {", "x += 1;", "}", 61)),
            "limit of 60",
        ),
        (
            in_main(format!("x = {};", ["x"; 5000].join("+"))),
            "4096 operators",
        ),
        (
            in_main(format!("x = {}x;", "- ".repeat(100_000))),
            "4096 operators",
        ),
        (
            in_main("x += 1;".repeat(14_000)),
            "one function of 65536 tokens",
        ),
        (arms(1100), "1024 `else` arms"),
        (
            in_main("var a: array<f32, 65537>; x = a[0];".into()),
            "limit of 65536",
        ),
        (
            in_main("x = array<array<f32, 65536>, 4096>()[i32(x)][0];".into()),
            "1048576 numbers",
        ),
        (
            with_main(chain(40, "const c0 = 1.0;", doubling), "1"),
            "1048576 numbers",
        ),
        (
            in_main(format!(
                "const c = 1.0; {}",
                nested("{ const c = array(c, c);", "", "}", 40)
            )),
            "1048576 numbers",
        ),
        (
            with_main(
                chain(300, "struct S0 { x: f32 }", |new, old| {
                    format!("struct S{new} {{ x: S{old} }}")
                }) + "BIND var<uniform> s: S300;",
                "1",
            ),
            "limit of 256",
        ),
        (
            with_main(
                chain(40, "fn g0(x: f32) -> f32 { return sin(x); }", |new, old| {
                    format!("fn g{new}(x: f32) -> f32 {{ return g{old}(x) + g{old}(-x); }}")
                }),
                "g40(x)",
            ),
            "inlined",
        ),
        (
            with_main("BIND var<uniform> a: array<vec4f, 1025>;".into(), "1"),
            "16 KiB",
        ),
        (
            with_main(
                "struct S { _pad: vec4f } BIND var<uniform> a: array<S, 9999999>;".into(),
                "1",
            ),
            "16 KiB",
        ),
        (
            with_main(
                format!("// @padding {}\noverride a = 1.0;", ["a"; 200].join("%")),
                "1",
            ),
            "too large",
        ),
        ("// @padding 1\n".repeat(257), "256 annotations"),
        (
            format!("const {} = 1;", "a".repeat(1025)),
            "1024 characters",
        ),
        (
            chain(10_001, "", |new, _| format!("const c{new} = 1;")),
            "10000 declarations",
        ),
        (
            chain(257, "", |new, _| format!("var<private> v{new}: f32;")),
            "256 variables",
        ),
        (
            chain(16, "", |new, _| {
                format!("BIND var t{new}: texture_2d<f32>;")
            }) + &in_main(chain(16, "", |new, _| {
                format!("x += textureLoad(t{new}, vec2(0), 0).x;")
            })),
            "at most 15 textures",
        ),
    ] {
        let message = try_wgsl(&text).map(drop).expect_err(expected).to_string();
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn wgsl_up_to_a_limit() {
    for text in [
        in_main(format!("x = {};", nested("sin(", "x", ")", 60))),
        in_main(nested("{", "x += 1;", "}", 120)),
        in_main(nested("if x > 0 {", "x += 1;", "}", 60)),
        in_main(format!("x = {};", ["x"; 4090].join("+"))),
        arms(1020),
        in_main("var a: array<f32, 65536>; x = a[i32(x)];".into()),
        with_main(
            chain(3000, "fn g0(x: f32) -> f32 { return x; }", |new, old| {
                format!("fn g{new}(x: f32) -> f32 {{ return g{old}(x); }}")
            }),
            "g3000(x)",
        ),
    ] {
        let compiled = try_wgsl(&text).unwrap_or_else(|error| panic!("{error}"));
        assert!(compiled.effect.sprite.is_ok());
    }
}
