//! The command that opens a setup again.

use super::build::Built;
use super::setup::{Setup, Slot};
use crate::atlas::Cut;
use std::path::Path;

/// The arguments after `spritefx preview`. `built` is the setup's whole stack.
pub fn arguments(built: &Built, setup: &Setup) -> Vec<String> {
    let mut words: Vec<String> = built.stack.files.iter().map(|it| path_word(it)).collect();
    let mut option = |name: &str, value: String| match value.starts_with('-') {
        true => words.push(format!("--{name}={value}")),
        false => words.extend([format!("--{name}"), value]),
    };
    if let Some(path) = &setup.atlas {
        option("atlas", path_word(path));
    }
    match &setup.cut {
        Cut::Rect([x, y, width, height]) => option("region", format!("{x},{y},{width},{height}")),
        Cut::Frame(name) => option("frame", name.clone()),
        Cut::Tag(name) => option("tag", name.clone()),
        Cut::Whole | Cut::AllFrames => {}
    }
    for (slot, path) in &setup.images {
        let path = path_word(path);
        match slot {
            Slot::Channel(index) => option(&format!("channel{index}"), path),
            Slot::Backdrop => option("backdrop", path),
            Slot::Named(..) => {
                let mut textures = built.slots().zip(built.compiled.effect.textures.iter());
                if let Some((_, texture)) = textures.find(|(other, _)| other == slot) {
                    option("texture", format!("{}={path}", texture.name));
                }
            }
        }
    }
    let values = built.values(setup);
    for param in values.params() {
        if !param.is_default(values.words()) {
            let text = param.text(&param.numbers(values.words())).replace(' ', "");
            option("set", format!("{}={text}", param.path()));
        }
    }
    words
}

fn path_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    }
}

/// A word as this system's shell takes it.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=.,/:".contains(c);
    if word.chars().all(is_plain) && !word.is_empty() {
        word.into()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
