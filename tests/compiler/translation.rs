//! Snapshots of the WGSL of every library effect, dialect and language case.
//!
//! They hold what comes from the shader. The glue that all share has two snapshots of its own.

use crate::compiled;
use crate::samples::{self, Sample};
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

/// The functions that the glue defines. Its macros define more, all of which start with `read_`.
static GLUE: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut names = BTreeSet::from(["Frame".to_owned()]);
    for entry in std::fs::read_dir("spritefx-core/src/compiler/link/glue").unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let heads = text
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
            .filter_map(|line| line.split_once('(')?.0.rsplit(' ').next());
        names.extend(heads.map(String::from));
    }
    names
});

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word(letter))
}

/// A name without the number that makes it unique.
fn stem(word: &str) -> &str {
    let stem = word.trim_end_matches(char::is_numeric).strip_suffix('_');
    stem.filter(|stem| !stem.is_empty()).unwrap_or(word)
}

/// The name and text of each function, struct, constant and private variable.
fn items(wgsl: &str) -> Vec<(&str, &str)> {
    let mut items = Vec::new();
    let mut rest = wgsl;
    while let Some((line, _)) = rest.split_once('\n') {
        let length = match line.ends_with('{') {
            true => rest.find("\n}\n").unwrap() + "\n}\n".len(),
            false => line.len() + 1,
        };
        let (item, after) = rest.split_at(length);
        let keywords = ["fn ", "struct ", "const ", "var<private> "];
        if let Some(named) = keywords.iter().find_map(|word| item.strip_prefix(word)) {
            items.push((words(named).next().unwrap(), item));
        }
        rest = after;
    }
    items
}

/// What naga's writer calls the values that have no name.
fn temporary(word: &str) -> &str {
    match word.trim_end_matches(char::is_numeric) {
        "_e" => "_e",
        _ => word,
    }
}

/// Numbers the names of each stem afresh, so that a new name in the glue changes no snapshot.
fn renumbered(text: &str, stem: fn(&str) -> &str) -> String {
    let mut seen: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut result = String::new();
    for piece in text.split_inclusive(|letter| !is_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_word(letter));
        let namesakes = seen.entry(stem(word)).or_default();
        if !namesakes.contains(&word) {
            namesakes.push(word);
        }
        result += stem(word);
        match namesakes.iter().position(|other| *other == word) {
            Some(0) | None => {}
            Some(number) => result += &format!("_{number}"),
        }
        result += &piece[word.len()..];
    }
    result
}

/// The parts that `used` names, and those that they use in turn, which come before them.
fn needed<'a>(parts: &[(&'a str, &'a str)], used: &mut BTreeSet<&'a str>) -> Vec<&'a str> {
    let mut kept = Vec::new();
    for &(name, text) in parts.iter().rev() {
        if used.contains(name) {
            used.extend(words(text));
            kept.push(text);
        }
    }
    kept.reverse();
    kept
}

/// The name that each line of a function's body sets, and the line.
fn assignments(function: &str) -> Vec<(&str, &str)> {
    let lines = function.split_inclusive('\n');
    lines
        .filter_map(|line| Some((words(line.split_once(" = ")?.0).last()?, line)))
        .collect()
}

/// The shader's own code, and what was hoisted from it.
fn without_glue(wgsl: &str) -> String {
    let mut items = items(wgsl);
    items.retain(|(name, _)| !GLUE.contains(stem(name)) && !name.starts_with("read_"));
    let hoist = items.iter().find(|(name, _)| *name == "hoist");
    let hoist = assignments(hoist.map_or("", |(_, text)| text));

    let mut used = BTreeSet::from(["run_shader"]);
    needed(&items, &mut used);
    used.retain(|word| temporary(word) != "_e");
    let hoisted = needed(&hoist, &mut used).concat();

    let mut text = String::new();
    for item in needed(&items, &mut used) {
        if item.starts_with("fn ") {
            text += "\n";
        }
        text += &renumbered(item, temporary);
    }
    if !hoisted.is_empty() {
        text += &format!("\nfn hoist() {{\n{}}}\n", renumbered(&hoisted, temporary));
    }
    assert!(text.contains("fn run_shader"), "{wgsl}");
    renumbered(&text, stem)
}

fn assert_snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => format!("snapshots/{folder}"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}

fn assert_passes(folder: &str, sample: &Sample) {
    let passes: Vec<_> = sample
        .passes()
        .map(|shader| without_glue(&shader.wgsl))
        .collect();
    assert_snapshot(folder, &sample.name, &passes.join("\n// The next pass\n\n"));
}

#[test]
fn the_library_on_sprites() {
    for sample in samples::library() {
        let shader = sample.effect.sprite.as_ref().unwrap();
        assert_snapshot("library", &sample.name, &without_glue(&shader.wgsl));
    }
}

#[test]
fn the_dialects() {
    for sample in samples::folder("dialects") {
        assert_passes("dialects", &sample);
    }
}

#[test]
fn the_language_cases() {
    for sample in samples::folder("cases") {
        assert_passes("cases", &sample);
    }
}

#[test]
fn the_glue() {
    let effect = compiled("", "O = texture(iChannel0, U / iResolution.xy);").effect;
    assert_snapshot("glue", "fullscreen", &effect.passes[0].shader.wgsl);
    assert_snapshot("glue", "sprite", &effect.sprite.as_ref().unwrap().wgsl);
}
