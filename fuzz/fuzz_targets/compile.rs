//! Any text gives an error about that text, or WGSL that parses and validates. This drives the
//! preprocessor, the parser, the annotations and every later stage. The text's own words make it
//! WGSL (`@fragment`), Godot (`shader_type`) or another dialect.
#![no_main]

use naga::valid::{Capabilities, ValidationFlags, Validator};
use spritefx_core::compiler::{Options, ShaderSource, compile};

/// With one of these, the text could read files of the machine, or have a message quote the words
/// that are checked below.
const SKIPPED_WORDS: [&str; 5] = ["include", "@buffer", "@common", "\\", "naga"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let searched = text.replace("include <spritefx/", "").to_lowercase();
    if SKIPPED_WORDS.iter().any(|word| searched.contains(word)) {
        return;
    }
    match compile(&[ShaderSource::text("fuzz", text)], &Options::default()) {
        Ok(compiled) => {
            let passes = compiled.effect.passes.iter().map(|pass| &pass.shader);
            for shader in passes.chain(compiled.effect.sprite.as_ref().ok()) {
                let module = naga::front::wgsl::parse_str(&shader.wgsl).unwrap();
                Validator::new(ValidationFlags::all(), Capabilities::all())
                    .validate(&module)
                    .unwrap();
            }
        }
        Err(error) => {
            assert!(!error.diagnostics.is_empty());
            for diagnostic in &error.diagnostics {
                assert!(!diagnostic.message.contains("naga refuses"), "{error}");
            }
        }
    }
});
