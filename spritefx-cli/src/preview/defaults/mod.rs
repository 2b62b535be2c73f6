//! Writes the current values into the shaders as their `@param` defaults, and changes no other
//! byte. The edited files are compiled and compared before any of them replaces a real one.

mod edit;
#[cfg(test)]
mod tests;
mod verify;

use crate::files;
use anyhow::{Context, Result, anyhow, bail, ensure};
use edit::{Edits, Rewritten};
use spritefx::Values;
use spritefx::compiler::Compiled;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// `stack` is what `compiled` was compiled from. Returns what to tell the user.
pub fn write(stack: &[PathBuf], compiled: &Compiled, values: &Values) -> Result<String> {
    let prepare = || -> Result<_> {
        let by_file = plan(compiled, values)?;
        let count: usize = by_file.values().map(Edits::len).sum();
        let rewritten = by_file
            .into_iter()
            .map(|(path, edits)| Rewritten::new(path, &edits))
            .collect::<Result<Vec<_>>>()?;
        if count > 0 {
            verify::only_defaults_change(stack, compiled, values, &rewritten)?;
        }
        Ok((count, rewritten))
    };
    let (count, rewritten) =
        prepare().map_err(|error| anyhow!("nothing was written: {error:#}"))?;
    for Rewritten { path, old, new } in rewritten {
        files::replace(&path, |file| {
            file.write_all(&new)?;
            ensure!(
                std::fs::read(&path)? == old,
                "`{}` was edited meanwhile, and is left as it is",
                path.display()
            );
            Ok(())
        })?;
    }
    Ok(match count {
        0 => "The values are already the defaults.".into(),
        1 => "Wrote 1 default.".into(),
        count => format!("Wrote {count} defaults."),
    })
}

fn plan<'a>(compiled: &'a Compiled, values: &Values) -> Result<BTreeMap<&'a Path, Edits<'a>>> {
    let mut by_file = BTreeMap::<&Path, Edits<'_>>::new();
    let with_origins = || values.params().iter().zip(&compiled.origins);
    for (param, origin) in with_origins() {
        let numbers = param.numbers(values.words());
        if numbers == param.default_numbers() {
            continue;
        }
        let origin = origin.as_ref().with_context(|| {
            format!(
                "`{}` has no default of its own that can be rewritten; save a preset instead",
                param.path()
            )
        })?;
        for (other, place) in with_origins() {
            if place.as_ref() == Some(origin) && other.numbers(values.words()) != numbers {
                bail!(
                    "`{}` and `{}` share one default in `{}`, but have different values; \
                     save a preset instead",
                    param.path(),
                    other.path(),
                    origin.path.display()
                );
            }
        }
        let text = edit::spell(param, &numbers, origin);
        let edits = by_file.entry(&origin.path).or_default();
        edits.insert((origin.line, origin.range.start), (origin, text));
    }
    Ok(by_file)
}
