//! Writes the current values into the shaders as their `@param` defaults, and changes no other byte.

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use spritefx::compiler::{Compiled, Origin};
use spritefx::{Param, Values};
use std::collections::BTreeMap;
use std::path::Path;

/// The new text for each place in one file, by line and then by byte.
type Edits<'a> = BTreeMap<(usize, usize), (&'a Origin, String)>;

pub fn write(compiled: &Compiled, values: &Values) -> Result<String> {
    let mut by_file = BTreeMap::<&Path, Edits<'_>>::new();
    for (param, origin) in values.params().iter().zip(&compiled.origins) {
        let numbers = param.numbers(values.words());
        if numbers == param.default_numbers() {
            continue;
        }
        let Some(origin) = origin else {
            bail!(
                "nothing was written: `{}` has no `@param` of its own in a file of yours; save a preset instead",
                param.path()
            );
        };
        let text = spell(param, &numbers, origin);
        let earlier = by_file
            .entry(&origin.path)
            .or_default()
            .insert((origin.line, origin.range.start), (origin, text.clone()));
        ensure!(
            earlier.is_none_or(|(_, other)| other == text),
            "nothing was written: two stages give `{}` different values",
            param.uniform
        );
    }
    // Every file is checked before any is written.
    let mut rewritten = Vec::new();
    for (&path, edits) in &by_file {
        let old =
            std::fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))?;
        let new = edited(&old, edits).with_context(|| {
            format!(
                "nothing was written: `{}` has been edited, or is not UTF-8 there",
                path.display()
            )
        })?;
        rewritten.push((path, old, new));
    }
    for (path, old, new) in rewritten {
        files::replace(path, |file| {
            file.write_all(&new)?;
            ensure!(
                std::fs::read(path)? == old,
                "`{}` was edited meanwhile, and is left as it is",
                path.display()
            );
            Ok(())
        })?;
    }
    Ok(match by_file.values().map(Edits::len).sum() {
        0 => "The values are already the defaults.".into(),
        1 => "Wrote 1 default.".into(),
        count => format!("Wrote {count} defaults."),
    })
}

/// A colour that was written in hexadecimal stays so, if that loses nothing.
fn spell(param: &Param, numbers: &[f64], origin: &Origin) -> String {
    let was_hex = origin.text[origin.range.clone()].starts_with('#');
    let hex: String = numbers
        .iter()
        .map(|part| format!("{:02x}", (part * 255.0).round() as u8))
        .collect();
    let is_exact = param.parse(&format!("#{hex}")).ok() == param.check_all(numbers).ok();
    let is_uniform = param.ty.columns == 1
        && numbers.iter().all(|&number| number == numbers[0])
        && !origin.text[origin.range.clone()].contains(',');
    let text = param.text(if is_uniform { &numbers[..1] } else { numbers });
    match (was_hex, is_exact) {
        (true, true) => format!("#{hex}"),
        (true, false) => format!("{text} color"),
        (false, _) => format!("{}{text}", origin.prefix),
    }
}

/// The file with the edits made, if each of their lines is as it was when it was compiled.
fn edited(old: &[u8], edits: &Edits<'_>) -> Option<Vec<u8>> {
    let ends_line = |index: usize| {
        old[index] == b'\n' || (old[index] == b'\r' && old.get(index + 1) != Some(&b'\n'))
    };
    let first = if old.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    };
    let starts: Vec<usize> = [first]
        .into_iter()
        .chain(
            (0..old.len())
                .filter(|&index| ends_line(index))
                .map(|index| index + 1),
        )
        .collect();
    let mut new = old.to_vec();
    for (origin, text) in edits.values().rev() {
        let start = *starts.get(origin.line)?;
        let line = old[start..].split(|byte| b"\r\n".contains(byte)).next()?;
        let is_unchanged = String::from_utf8_lossy(line) == origin.text
            && line.starts_with(&origin.text.as_bytes()[..origin.range.end]);
        is_unchanged.then(|| {
            new.splice(
                start + origin.range.start..start + origin.range.end,
                text.bytes(),
            )
            .for_each(drop)
        })?;
    }
    Some(new)
}
