//! Seeded changes to real shaders. For a long run, set `SPRITEFX_MUTATIONS` to their number.

use super::try_wgsl;
use crate::reparse;

const SHADERS: [&str; 4] = [
    include_str!("../../shaders/wgsl/flash.wgsl"),
    include_str!("../../shaders/wgsl/outline.wgsl"),
    include_str!("../../shaders/wgsl/twist.wgsl"),
    include_str!("../../../spritefx-cli/src/starter.wgsl"),
];

const PIECES: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    ";",
    ",",
    ":",
    "<",
    ">",
    "@",
    "\n",
    "//",
    "/*",
    "*/",
    "\"",
    "\\",
    "é",
    "-",
    " const ",
    " struct ",
    " fn ",
    " var ",
    "// @padding ",
    "// @param ",
];

/// Only the GLSL checker says these, so each shows a fault in the GLSL that WGSL was restated as.
const LEAKS: [&str; 6] = [
    "is not declared",
    "already declared",
    "reserved word",
    "there is no function",
    "unknown type `vec",
    "naga",
];

#[test]
fn any_change_to_wgsl_gives_an_effect_or_an_error_at_a_place() {
    let count = std::env::var("SPRITEFX_MUTATIONS").map_or(120, |it| it.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    let mut compiled = 0;
    for _ in 0..count {
        let shader = random.choice(SHADERS).unwrap();
        let is_edge = |c: char| !c.is_alphanumeric() && c != '_';
        let words: Vec<&str> = shader.split_inclusive(is_edge).collect();
        let mut changed = words.clone();
        for _ in 0..random.usize(1..3) {
            changed[random.usize(..words.len())] = match random.u8(..3) {
                0 => "",
                1 => random.choice(PIECES).unwrap(),
                _ => words[random.usize(..words.len())],
            };
        }
        let text = changed.concat();
        match try_wgsl(&text) {
            Ok(effect) => {
                reparse(&effect.effect.passes[0].shader.wgsl);
                compiled += 1;
            }
            Err(error) => {
                for diagnostic in &error.diagnostics {
                    let leaks = LEAKS.iter().any(|it| diagnostic.message.contains(it));
                    assert!(diagnostic.location.is_some() && !leaks, "{error}\n{text}");
                }
            }
        }
    }
    assert!(
        (count / 10..count * 9 / 10).contains(&compiled),
        "{compiled}"
    );
}
