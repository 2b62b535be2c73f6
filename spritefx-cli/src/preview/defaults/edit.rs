//! Spells new defaults, and splices them into a file's bytes.

use anyhow::{Context, Result, ensure};
use spritefx::Param;
use spritefx::compiler::Origin;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The new text for each place in one file, by line and then by byte.
pub type Edits<'a> = BTreeMap<(usize, usize), (&'a Origin, String)>;

/// A file's bytes before and after its edits.
pub struct Rewritten {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Rewritten {
    pub fn new(path: &Path, edits: &Edits<'_>) -> Result<Self> {
        let shown = path.display();
        let old = std::fs::read(path).with_context(|| format!("cannot read `{shown}`"))?;
        let is_read_only = std::fs::metadata(path)?.permissions().readonly();
        ensure!(!is_read_only, "`{shown}` is read-only");
        let new = edited(&old, edits)
            .with_context(|| format!("`{shown}` has been edited, or is not UTF-8 there"))?;
        Ok(Self {
            path: path.into(),
            old,
            new,
        })
    }
}

/// The text for an origin's range. Hexadecimal colours stay so, if that loses nothing.
pub fn spell(param: &Param, numbers: &[f64], origin: &Origin) -> String {
    let old = &origin.text[origin.range.clone()];
    if old.contains('#')
        && let Some(hex) = exact_hex(param, numbers)
    {
        return match old.split_once('(') {
            Some((constructor, _)) => format!("{constructor}({hex})"),
            None => hex,
        };
    }
    let is_one_number = param.ty.columns == 1
        && numbers.iter().all(|&number| number == numbers[0])
        && !old.contains(',');
    let text = param.text(if is_one_number {
        &numbers[..1]
    } else {
        numbers
    });
    format!("{}{text}{}", origin.prefix, origin.suffix)
}

fn exact_hex(param: &Param, numbers: &[f64]) -> Option<String> {
    let digits = |part: &f64| format!("{:02x}", (part * 255.0).round() as u8);
    let colors: Vec<String> = numbers
        .chunks(param.ty.rows as usize)
        .map(|color| format!("#{}", color.iter().map(digits).collect::<String>()))
        .collect();
    let hex = colors.join(", ");
    (param.parse(&hex).ok()? == param.check_all(numbers).ok()?).then_some(hex)
}

/// Lines end with `\n`, `\r\n` or `\r`, as they do for the compiler.
fn line_starts(bytes: &[u8]) -> Vec<usize> {
    let first = if bytes.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    let mut starts = vec![first];
    for (index, &byte) in bytes.iter().enumerate() {
        if byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n')) {
            starts.push(index + 1);
        }
    }
    starts
}

/// The file with the edits made, if each of their lines is as it was when it was compiled.
fn edited(old: &[u8], edits: &Edits<'_>) -> Option<Vec<u8>> {
    let starts = line_starts(old);
    let mut new = old.to_vec();
    for (origin, text) in edits.values().rev() {
        let start = *starts.get(origin.line)?;
        let line = old[start..].split(|byte| b"\r\n".contains(byte)).next()?;
        let is_unchanged = String::from_utf8_lossy(line) == origin.text
            && line.starts_with(&origin.text.as_bytes()[..origin.range.end]);
        if !is_unchanged {
            return None;
        }
        let range = start + origin.range.start..start + origin.range.end;
        new.splice(range, text.bytes());
    }
    Some(new)
}
