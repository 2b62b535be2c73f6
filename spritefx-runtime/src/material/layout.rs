//! Whether one version of an effect can take the place of another.

use crate::error::Error;
use spritefx_core::{Description, Param};

/// Checks that values and textures meant for `old` suit `new`. Ranges, defaults and labels may
/// differ.
pub fn same_layout(old: &Description, new: &Description) -> Result<(), Error> {
    let before = describe(old);
    let after = describe(new);
    let added = after.iter().find(|item| !before.contains(item));
    let removed = before.iter().find(|item| !after.contains(item));
    let is_same = before == after
        && old.sprite_words == new.sprite_words
        && old.uniform_words == new.uniform_words;
    let change = match (added, removed) {
        (Some(added), Some(removed)) => format!("{removed} is now {added}"),
        (Some(added), None) => format!("{added} is new"),
        (None, Some(removed)) => format!("{removed} is gone"),
        (None, None) if is_same => return Ok(()),
        (None, None) => "their order is different".into(),
    };
    Err(Error::LayoutChanged(change))
}

/// Each parameter and texture, in words that change only if the program must.
fn describe(effect: &Description) -> Vec<String> {
    let params = effect.params.iter().map(describe_param);
    let textures = effect.textures.iter();
    let textures = textures.map(|slot| {
        let kind = if slot.is_companion {
            "companion"
        } else {
            "texture"
        };
        format!("the {kind} `{}`", slot.name)
    });
    params.chain(textures).collect()
}

fn describe_param(param: &Param) -> String {
    let choices = if param.choices.is_empty() {
        String::new()
    } else {
        format!(" {}", param.range_text())
    };
    let shared = if param.shared { " shared" } else { "" };
    format!("`{} {}{choices}{shared}`", param.ty, param.path())
}
