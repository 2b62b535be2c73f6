//! Input past a limit is refused by name; input up to it compiles.

use crate::{MAIN, reparse, try_text};

fn in_main(body: String) -> String {
    format!("{MAIN} {{ float x = U.x; {body} }}")
}

pub fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

pub fn chain(count: usize, first: &str, link: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(first.to_owned(), |text, index| {
        text + &link(index, index - 1)
    })
}

#[test]
fn past_a_limit() {
    for (text, expected) in [
        (" ".repeat(5 << 20), "4 MiB of source"),
        (
            in_main(format!("x = {};", nested("(", "x", ")", 100_000))),
            "limit of 256",
        ),
        (in_main(nested("{", "", "}", 100_000)), "limit of 256"),
        (
            in_main(nested("if (x > 0.) ", "x++;", "", 61)),
            "limit of 60",
        ),
        (
            in_main(format!("x = {};", ["x"; 30_000].join("+"))),
            "20000 operators",
        ),
        (
            in_main(format!("x = {}x;", "- ".repeat(100_000))),
            "20000 operators",
        ),
        (
            in_main(format!("{}x;", "x = ".repeat(100_000))),
            "20000 operators",
        ),
        (in_main("float a[65537];".into()), "limit of 65536"),
        (
            chain(40, "#define M0 x\n", |new, old| {
                format!("#define M{new} M{old} M{old}\n")
            }) + "M40",
            "3000000 tokens",
        ),
        (
            format!("#define F(x) x\n{}", nested("F(", "1", ")", 300)),
            "limit of 256",
        ),
        (
            format!("#if {}\n#endif", nested("(", "1", ")", 300)),
            "limit of 256",
        ),
        (
            chain(40, "struct S0 { float x; };", |new, old| {
                format!("struct S{new} {{ S{old} a, b; }};")
            }),
            "1048576 numbers",
        ),
        (
            chain(300, "struct S0 { float x; };", |new, old| {
                format!("struct S{new} {{ S{old} a; }};")
            }),
            "limit of 256",
        ),
        (
            chain(40, "float f0(float x) { return sin(x); }", |new, old| {
                format!("float f{new}(float x) {{ return f{old}(x) + f{old}(-x); }}")
            }) + &in_main("O.x = f40(x);".into()),
            "inlined",
        ),
        (format!("uniform vec4 a[1025];\n{MAIN} {{}}"), "16 KiB"),
        (format!("float {};", "a".repeat(1025)), "1024 characters"),
        (
            chain(16, "", |new, _| format!("uniform sampler2D t{new};"))
                + &in_main(chain(16, "", |new, _| format!("O += texture(t{new}, U);"))),
            "at most 15 textures",
        ),
    ] {
        let message = try_text(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn up_to_a_limit() {
    for text in [
        in_main(format!("O.x = {};", nested("(", "x", ")", 250))),
        in_main(format!("O.x = {};", nested("sin(", "x", ")", 250))),
        in_main(nested("{", "O.x = x;", "}", 250)),
        in_main(nested("if (x > 0.) ", "O.x++;", "", 60)),
        in_main(format!("O.x = {};", ["x"; 19_000].join("+"))),
        in_main(format!("O.x = {}x;", "- ".repeat(19_000))),
        in_main("float a[65536]; O.x = a[int(x)];".into()),
        chain(3000, "float f0(float x) { return x; }", |new, old| {
            format!("float f{new}(float x) {{ return f{old}(x); }}")
        }) + &in_main("O.x = f3000(x);".into()),
        chain(
            12,
            "float f0(float x) { return texture(iChannel0, vec2(x)).x; }",
            |new, old| format!("float f{new}(float x) {{ return f{old}(x) + f{old}(-x); }}"),
        ) + &in_main("O.x = f12(x);".into()),
    ] {
        let effect = try_text(&text)
            .unwrap_or_else(|error| panic!("{error}"))
            .effect;
        assert!(effect.sprite.is_ok());
        // naga's own parser is recursive, and unoptimised needs more stack than a test has.
        let parse = move || drop(reparse(&effect.passes[0].shader.wgsl));
        std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn(parse)
            .unwrap()
            .join()
            .unwrap();
    }
}
