//! The forms of each annotation.

use crate::compiled;
use spritefx::describe::Source;
use spritefx::{Filter, Param, Wrap};

fn params(head: &str) -> Vec<Param> {
    compiled(head, "").effect.params.to_vec()
}

fn summary(param: &Param) -> String {
    let flags = [
        (param.color, " color"),
        (param.log, " log"),
        (param.shared, " shared"),
    ]
    .map(|(is_set, word)| if is_set { word } else { "" });
    let step = param
        .step
        .map_or(String::new(), |step| format!(" step {step}"));
    format!(
        "{} {} = {}{}{step} <{}>",
        param.name,
        param.range_text(),
        param.text(&param.default_numbers()),
        flags.concat(),
        param.label
    )
}

#[test]
fn each_form_of_param() {
    for (line, expected) in [
        (
            "uniform float uAmount; // @param 0.0..1.0 = 0.45 \"How much\"",
            "amount 0.0..1.0 = 0.45 <How much>",
        ),
        (
            "uniform vec2 u_edge_width; // @param -1..1 = 0.5",
            "edge_width -1.0..1.0 = 0.5, 0.5 <Edge width>",
        ),
        (
            "uniform vec3 c; // @param 0..1 = 1.0, 0.5, 0 color \"C\"",
            "c 0.0..1.0 = 1.0, 0.5, 0.0 color <C>",
        ),
        (
            "uniform vec4 c; // @param = #ff0033",
            "c  = 1.0, 0.0, 0.2, 1.0 color <C>",
        ),
        (
            "uniform float x; // @param \"X\" log 1e-2..100 step 0.5 shared",
            "x 0.01..100.0 = 0.01 log shared step 0.5 <X>",
        ),
        ("uniform bool on; // @param = true", "on  = true <On>"),
        (
            "uniform int uScale; // @param linear | log|BigStep = log",
            "scale linear|log|big_step = log <Scale>",
        ),
        (
            "uniform mat2 m; // @param = 2",
            "m  = 2.0, 0.0, 0.0, 2.0 <M>",
        ),
        ("uniform uint uv;", "uv  = 0 <Uv>"),
        (
            "uniform float x = 3.; // @param 2...4.",
            "x 2.0..4.0 = 3.0 <X>",
        ),
        (
            "// @param 0.5...75 = .6 // a remark\nuniform float x;",
            "x 0.5..0.75 = 0.6 <X>",
        ),
        (
            "uniform vec2 x; /* @param 0..=9 = vec2(1, 2) \"a \"b\" // c\" */",
            "x 0.0..9.0 = 1.0, 2.0 <a \"b>",
        ),
        (
            "uniform vec3 x;\u{a0}//\t@Param 0 .. 1f = 1.0f Colour \
             \u{201c}\u{6eb6}\u{89e3} l'eau\u{201d}",
            "x 0.0..1.0 = 1.0, 1.0, 1.0 color <\u{6eb6}\u{89e3} l'eau>",
        ),
    ] {
        assert_eq!(summary(&params(line)[0]), expected, "{line}");
    }
}

#[test]
fn annotations_follow_conditions_groups_and_declarators() {
    let found = params(
        "#if 0\nuniform float gone; // @param nonsense\n#else\n\
         uniform float a, b; // @param = 1\n#endif\n// @group \"Edge\"\n\
         uniform float c, // @param = 2\n d; // @param = 3\n\
            uniform Block {\n float e; // @param = 4\n};\n\
         // @param p the position\nfloat documented(vec2 p) { return p.x; }",
    );
    let described: Vec<_> = found
        .iter()
        .map(|param| {
            format!(
                "{}{}{}",
                param.group,
                param.name,
                param.default_numbers()[0]
            )
        })
        .collect();
    assert_eq!(described, ["a1", "b1", "Edgec2", "Edged3", "Edgee4"]);
}

#[test]
fn a_named_texture_has_a_label_and_its_own_sampling() {
    let effect = compiled(
        "uniform sampler2D uLookUp; // @texture \"Table\" nearest repeat",
        "O = texture(uLookUp, U);",
    )
    .effect;
    let slot = &effect.textures[4];
    let input = effect.passes[0].shader.inputs[0];
    assert_eq!(
        (&*slot.name, &*slot.label, slot.optional),
        ("look_up", "Table", false)
    );
    assert_eq!(
        (input.source, input.filter, input.wrap),
        (
            Source::Texture(4),
            Some(Filter::Nearest),
            Some(Wrap::Repeat)
        )
    );
}

#[test]
fn a_padding_may_use_macros_functions_and_the_frames_size() {
    let compiled = compiled(
        "#define EXTRA 1\nuniform int n; // @param = 3\n// @padding n + EXTRA\n\
         // @padding vec2(0, max(iResolution.y / 4, 2))",
        "",
    );
    assert_eq!(
        compiled.padding(spritefx::Values::new(&compiled.effect).words(), [8, 21]),
        [4, 6]
    );
}

#[test]
fn an_array_takes_hexadecimal_colours() {
    for (ty, default, expected) in [
        ("vec3", "#ff0000, #0000ff color", &[1, 0, 0, 0, 0, 1][..]),
        ("vec3", "0, 1, 0, #00f", &[0, 1, 0, 0, 0, 1]),
        ("vec3", "#f0f", &[1, 0, 1, 1, 0, 1]),
        ("vec4", "#f00, #00f0", &[1, 0, 0, 1, 0, 0, 1, 0]),
    ] {
        let ramp = &params(&format!("uniform {ty} uRamp[2]; // @param = {default}"))[0];
        let expected: Vec<f64> = expected.iter().map(|&part| part.into()).collect();
        assert_eq!((ramp.default_numbers(), ramp.color), (expected, true));
    }
    let ramp = &params("uniform vec3 uRamp[3];")[0];
    for text in ["#f00, #00f", "1, #f00, #00f, 1, 1", "#f00f, #f00, #f00"] {
        assert!(ramp.parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_label_whose_quotes_do_not_pair_up_runs_to_the_last() {
    for label in [r#"A" 0..1 "B"#, r#"B" step 0.5"#, r#"a"b"#] {
        let param = &params(&format!("uniform float x; // @param \"{label}\""))[0];
        assert_eq!(param.label, label);
    }
    let param = &params("// @group \"Edge\" of the flame\nuniform float x;")[0];
    assert_eq!(param.group, "Edge");
}

#[test]
fn a_misspelt_annotation_is_an_error_or_a_note_in_every_language() {
    use spritefx::compiler::{Options, ShaderSource, compile};
    for (name, code) in [
        ("a.glsl", "void mainImage(out vec4 O, vec2 U) {}"),
        (
            "a.wgsl",
            "@fragment fn f() -> @location(0) f32 { return 1; }",
        ),
        ("a.gdshader", "shader_type canvas_item;"),
    ] {
        let notes = |comment: &str| {
            let source = ShaderSource::text(name, format!("// {comment}\n{code}"));
            compile(&[source], &Options::default()).map(|compiled| compiled.notes)
        };
        for comment in [
            "@paddng 2",
            "@Travle x + 1",
            "@distanse x",
            "@rset x == 0",
            "@params x",
            "@paddings 2",
            "@traveL_ is a handle",
        ] {
            let notes = notes(comment).unwrap();
            assert!(
                matches!(&notes[..], [note] if note.contains("did you mean")),
                "{comment}"
            );
        }
        for word in [
            "author",
            "see",
            "return",
            "title",
            "resolution",
            "test",
            "instance",
        ] {
            assert_eq!(notes(&format!("@{word} x")).unwrap(), [""; 0], "{name}");
        }
    }
}
