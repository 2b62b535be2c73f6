//! `spritefx check`.

use crate::args::Format;
use serde_json::{Value, json};
use spritefx::compiler::{Diagnostic, Options, ShaderSource, compile};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn run(files: &[PathBuf], format: Format) -> anyhow::Result<ExitCode> {
    let mut found = Vec::new();
    let mut stdout = std::io::stdout();
    for file in files {
        match compile(&[ShaderSource::file(file)], &Options::default()) {
            Ok(compiled) if format == Format::Text => {
                let only = compiled
                    .effect
                    .sprite
                    .as_ref()
                    .err()
                    .map_or(String::new(), |why| format!(", but not for sprites: {why}"));
                writeln!(stdout, "{}: ok{only}", file.display())?;
                crate::files::show_notes(&compiled);
            }
            Ok(_) => {}
            Err(error) => {
                if format == Format::Text {
                    eprintln!("{error}\n");
                }
                found.extend(
                    error
                        .diagnostics
                        .iter()
                        .map(|diagnostic| to_json(file, diagnostic)),
                );
            }
        }
    }
    let status = if found.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    };
    if format == Format::Json {
        writeln!(stdout, "{:#}", Value::Array(found))?;
    }
    Ok(status)
}

fn to_json(checked: &Path, diagnostic: &Diagnostic) -> Value {
    let location = diagnostic.location.as_ref();
    let (start, end) = location.map_or(((1, 1), (1, 1)), |location| (location.start, location.end));
    let file = location.map_or_else(
        || checked.display().to_string(),
        |location| location.file.clone(),
    );
    json!({
        "file": file,
        "line": start.0,
        "column": start.1,
        "end_line": end.0,
        "end_column": end.1,
        "severity": "error",
        "message": diagnostic.message,
        "notes": diagnostic.notes,
        "rendered": diagnostic.rendered,
    })
}
