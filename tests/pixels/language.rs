//! GLSL ES 3.00, rule by rule.

use crate::rig::*;
use spritefx::Filter;
use spritefx::compiler::Options;

fn is_green(picture: &Picture) -> bool {
    picture.pixels.iter().all(|&pixel| pixel == GREEN)
}

#[test]
fn every_case_is_green_in_both_ways_of_drawing_with_and_without_optimisation() {
    let cases: Vec<_> = std::fs::read_dir("tests/cases")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(cases.len() >= 77);
    let image = Picture::from_fn([64, 64], |x, y| [x as u8 * 4, y as u8 * 4, 9, 255]);
    let mut failures = Vec::new();
    for (path, optimize) in cases.iter().flat_map(|path| [(path, true), (path, false)]) {
        let shot = Shot::new(
            effect_with(
                &[path.to_str().unwrap()],
                &Options {
                    optimize,
                    ..Options::default()
                },
            ),
            [64, 64],
        )
        .with(0, &image, Filter::Linear);
        if !is_green(&shot.fullscreen())
            || (optimize && !is_green(&shot.sprite(&image, Filter::Linear, |sprite| sprite)))
        {
            failures.push((path, optimize));
        }
    }
    assert_eq!(failures, []);
}

/// Each `X(…)` is a constant in one run, and a run-time value in the other.
const BUILT_INS: &[(&str, &str)] = &[
    ("vec2(radians(X(90.)), degrees(X(1.)))", "1.5708, 57.2958"),
    (
        "vec3(sin(X(1.)), cos(X(1.)), tan(X(1.)))",
        "0.8415, 0.5403, 1.5574",
    ),
    (
        "vec4(asin(X(.5)), acos(X(.5)), atan(X(2.)), atan(X(1.), X(-2.)))",
        "0.5236, 1.0472, 1.1071, 2.6779",
    ),
    (
        "vec3(sinh(X(1.)), cosh(X(1.)), tanh(X(1.)))",
        "1.1752, 1.5431, 0.7616",
    ),
    (
        "vec3(asinh(X(1.)), acosh(X(2.)), atanh(X(.5)))",
        "0.8814, 1.3170, 0.5493",
    ),
    (
        "vec4(pow(X(2.), X(3.)), exp(X(1.)), log(X(10.)), exp2(X(.5)))",
        "8, 2.7183, 2.3026, 1.4142",
    ),
    (
        "vec3(log2(X(8.)), sqrt(X(9.)), inversesqrt(X(4.)))",
        "3, 3, 0.5",
    ),
    (
        "vec4(abs(X(-2.)), abs(int(X(-3.))), sign(X(-2.)), sign(int(X(0.))))",
        "2, 3, -1, 0",
    ),
    (
        "vec4(floor(X(-1.5)), trunc(X(-1.5)), ceil(X(-1.5)), fract(X(-1.25)))",
        "-2, -1, -1, 0.75",
    ),
    (
        "vec3(round(X(1.6)), roundEven(X(2.5)), roundEven(X(3.5)))",
        "2, 2, 4",
    ),
    ("mod(vec2(X(-1.), 5.5), X(2.))", "1, 1.5"),
    (
        "vec4(min(vec2(X(1.), 3.), 2.), max(ivec2(X(1.), 3), 2))",
        "1, 2, 2, 3",
    ),
    (
        "vec4(clamp(vec2(X(-1.), 9.), 0., 2.), clamp(uvec2(X(1.), 9), 2u, 4u))",
        "0, 2, 2, 4",
    ),
    (
        "vec4(mix(X(2.), 4., .25), step(X(1.), vec2(.5, 1.)), smoothstep(X(4.), 0., 1.))",
        "2.5, 0, 1, 0.84375",
    ),
    (
        "vec4(isnan(uintBitsToFloat(uint(X(1.)) * 0x7fc00000u)), isinf(vec2(intBitsToFloat(int(X(1.)) * 0x7f800000), 1.)), isnan(X(1.)))",
        "1, 1, 0, 0",
    ),
    (
        "vec2(floatBitsToInt(X(1.)) == 0x3f800000, floatBitsToUint(X(-2.)) == 0xc0000000u)",
        "1, 1",
    ),
    (
        "vec3(packSnorm2x16(vec2(X(-1.), 1.)) == 0x7fff8001u, packUnorm2x16(vec2(X(1.), 0.)) == 0xffffu, packHalf2x16(vec2(X(1.), -2.)) == 0xc0003c00u)",
        "1, 1, 1",
    ),
    (
        "vec4(unpackSnorm2x16(uint(X(1.)) * 0x7fff8001u), unpackUnorm2x16(uint(X(1.)) * 0x8000ffffu))",
        "-1, 1, 1, 0.5",
    ),
    ("unpackHalf2x16(uint(X(1.)) * 0xc0003c00u)", "1, -2"),
    (
        "vec3(length(vec2(X(3.), 4.)), distance(vec2(X(1.), 1.), vec2(4., 5.)), dot(vec3(X(1.), 2., 3.), vec3(4., 5., 6.)))",
        "5, 5, 32",
    ),
    ("cross(vec3(X(1.), 2., 3.), vec3(4., 5., 6.))", "-3, 6, -3"),
    (
        "vec4(normalize(vec2(X(3.), 4.)), faceforward(vec2(X(1.), 2.), vec2(1., 0.), vec2(1., 0.)))",
        "0.6, 0.8, -1, -2",
    ),
    (
        "vec4(reflect(vec2(X(1.), -1.), vec2(0., 1.)), refract(vec2(X(.6), -.8), vec2(0., 1.), .5))",
        "1, 1, 0.3, -0.9539",
    ),
    ("refract(vec2(X(.8), -.6), vec2(0., 1.), 2.)", "0, 0"),
    ("transpose(mat3x2(X(1.), 2., 3., 4., 5., 6.))[1]", "2, 4, 6"),
    (
        "vec2(determinant(mat2(X(1.), 2., 3., 4.)), determinant(mat4(X(2.), 0., 1., 0., 0., 3., 0., 1., 1., 0., 4., 0., 2., 1., 0., 5.)))",
        "-2, 98",
    ),
    ("vec4(inverse(mat2(X(1.), 2., 3., 4.)))", "-2, 1, 1.5, -0.5"),
    (
        "inverse(mat4(X(2.), 0., 0., 0., 0., 4., 0., 0., 1., 0., 1., 0., 3., 2., 1., 1.))[3]",
        "-1, -0.5, -1, 1",
    ),
    (
        "vec2(X(1.), 2.) * mat3x2(1., 2., 3., 4., 5., 6.)",
        "5, 11, 17",
    ),
    (
        "(mat3x2(X(1.), 2., 3., 4., 5., 6.) * mat2x3(1., 0., 1., 0., 1., 0.))[0]",
        "6, 8",
    ),
    (
        "vec4(mat3(mat2(X(1.), 2., 3., 4.))[1], mat3(X(5.))[2].z)",
        "3, 4, 0, 5",
    ),
    (
        "vec4(lessThanEqual(ivec2(X(1.), 3), ivec2(1, 2)), any(bvec2(X(0.), 1)), all(not(bvec2(X(0.), 1))))",
        "1, 0, 1, 0",
    ),
    (
        "vec4(int(X(-7.)) / 2, int(X(-8.)) >> 1, uint(X(7.)) % 4u, int(X(-2.7)))",
        "-3, -4, 3, -2",
    ),
];

const DESKTOP_BUILT_INS: &[(&str, &str)] = &[
    (
        "vec4(fma(X(2.), 3, 4), ldexp(X(3.), 2), bitCount(uint(X(7.))), bitfieldReverse(uint(X(1.))) == 0x80000000u)",
        "10, 12, 3, 1",
    ),
    (
        "vec4(findLSB(int(X(12.))), findLSB(uint(X(0.))), bitfieldExtract(int(X(56.)), 3, 3), bitfieldInsert(uint(X(255.)), 2u, 2, 3))",
        "2, -1, -1, 235",
    ),
    (
        "unpackUnorm4x8(packUnorm4x8(vec4(X(1.), 0.2, 0.4, 0))) * 255",
        "255, 51, 102, 0",
    ),
];

#[test]
fn built_ins_give_the_same_known_values_at_build_time_and_at_run_time() {
    for (version, rows) in [("", BUILT_INS), ("#version 450", DESKTOP_BUILT_INS)] {
        for (definition, qualifier) in [("x", "const"), ("(x + iMouse.r)", "")] {
            let check = |(index, (call, expected)): (usize, &(&str, &str))| {
                let ty = format!("vec{}", expected.split(',').count());
                format!(
                    "if (int(U.x) == {index}) {{ {qualifier} {ty} value = {ty}({call}); O = vec4(distance(value, {ty}({expected})) < 2e-3); }}"
                )
            };
            let text = format!(
                "{version}\n#define X(x) {definition}\n{}",
                rows.iter().enumerate().map(check).collect::<String>()
            );
            let picture = Shot::of(&text, [rows.len() as u32, 1]).fullscreen();
            let wrong: Vec<_> = rows
                .iter()
                .zip(picture.pixels)
                .filter(|(_, pixel)| *pixel != WHITE)
                .map(|(row, _)| row.0)
                .collect();
            assert!(wrong.is_empty(), "with X(x) as {definition}: {wrong:#?}");
        }
    }
}

#[test]
fn texture_functions_count_rows_from_the_bottom() {
    let reads = [
        ("texture(iChannel0, vec2(.25, .25))", BLUE),
        ("texture(iChannel0, vec2(.25, .5))", RED),
        ("texture(iChannel0, vec2(.75, .25), 0.)", WHITE),
        ("textureOffset(iChannel0, vec2(.25), ivec2(0, 1))", RED),
        (
            "textureOffset(iChannel0, vec2(.25), ivec2(1, 1), 0.)",
            GREEN,
        ),
        (
            "textureLodOffset(iChannel0, vec2(.75), 0., ivec2(0, -1))",
            WHITE,
        ),
        ("textureProj(iChannel0, vec3(1.5, 1.5, 2.))", GREEN),
        ("textureProjLod(iChannel0, vec4(.5, 1.5, 9., 2.), 0.)", RED),
        (
            "textureGrad(iChannel0, vec2(.75, .25), vec2(0.), vec2(0.))",
            WHITE,
        ),
        (
            "textureProjGradOffset(iChannel0, vec3(.5, .5, 2.), vec2(0.), vec2(0.), ivec2(0, 1))",
            RED,
        ),
        ("texelFetch(iChannel0, ivec2(0), 0)", BLUE),
        (
            "texelFetchOffset(iChannel0, ivec2(0), 0, ivec2(1, 1))",
            GREEN,
        ),
        ("texelFetch(iChannel0, ivec2(2, 0), 0)", CLEAR),
    ];
    for (read, expected) in reads {
        let shot =
            Shot::of(&format!("O = {read};"), [2, 2]).with(0, &Picture::corners(), Filter::Nearest);
        assert_eq!(shot.fullscreen().at(0, 0), expected, "{read}");
        assert_eq!(
            shot.sprite(&Picture::corners(), Filter::Nearest, |sprite| sprite)
                .at(0, 0),
            expected,
            "{read} on a sprite"
        );
    }
}

#[test]
fn long_chains_run() {
    let sum = format!(
        "float x = iResolution.x; O = vec4(0, {} == 5000. * x, 0, 1);",
        ["x"; 5000].join(" + ")
    );
    let ifs: String = (0..300)
        .map(|arm| format!("if (n == {arm}) O = vec4({arm} == 290 ? 0 : 1, 1, 0, 1); else "))
        .collect();
    let choices: String = (0..300)
        .map(|arm| format!("n == {arm} ? sin(U.x) * 0. + {arm}. : "))
        .collect();
    let number = "int n = 288 + int(iResolution.x);";
    for text in [
        sum,
        format!("{number} {ifs} O = vec4(1);"),
        format!("{number} O = vec4(0, ({choices} 0.) == 290., 0, 1);"),
    ] {
        assert!(is_green(&Shot::of(&text, [2, 2]).fullscreen()));
    }
}

#[test]
fn loops_that_never_end_are_stopped() {
    let endless = [
        "while (U.x > 0.) n++;",
        "for (;;) n++;",
        "for (float x = 16777216. * iResolution.x; x < 1e9; x += 1.) n++;",
        "for (uint i = 3u; i >= 0u; i--) n++;",
        "for (int i = 0; i < 10; i++) { i -= int(iResolution.x); n++; }",
        "do { for (int i = 1; i != 0; i += 2) n++; } while (U.x > 0.);",
    ];
    for endless in endless {
        let picture = Shot::of(
            &format!("int n; {endless} O = vec4(0, n > 1000, 0, 1);"),
            [1, 1],
        )
        .fullscreen();
        assert_eq!(picture.pixels, [GREEN], "{endless}");
    }
}

#[test]
#[ignore = "needs a GPU: Mesa's software driver takes minutes over a long table"]
fn a_long_table_is_read_whole() {
    let rows: Vec<_> = (0..5000).map(|row| (row % 251).to_string()).collect();
    let text = format!(
        "const int TABLE[] = int[]({});\n\
         O = vec4(float(TABLE[int(U.x) + 100 * int(U.y)]) / 255., 0, 0, 1);",
        rows.join(",")
    );
    let pixel = |x, y| [((x + 100 * (49 - y)) % 251) as u8, 0, 0, 255];
    let picture = Shot::of(&text, [100, 50]).fullscreen();
    assert_eq!(picture, Picture::from_fn([100, 50], pixel));
}
