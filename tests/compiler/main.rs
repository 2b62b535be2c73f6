//! Tests that need no GPU: the compiler, the generated types, presets and the inspector.

mod analysis;
mod annotations;
mod derive;
mod diagnostics;
mod files;
mod godot;
mod includes;
mod inspector;
mod layers;
mod limits;
mod mixed;
mod outputs;
mod platforms;
mod presets;
mod properties;
mod samples;
mod translation;
mod wgsl;

use spritefx::compiler::{CompileError, Compiled, Options, ShaderSource, compile};

const MAIN: &str = "void mainImage(out vec4 O, vec2 U)";

fn try_text(text: &str) -> Result<Compiled, CompileError> {
    compile(
        &[ShaderSource::text("test.glsl", text)],
        &Options::default(),
    )
}

/// Compiles declarations and the body of `mainImage`.
fn compiled(head: &str, body: &str) -> Compiled {
    try_text(&format!("{head}\n{MAIN} {{ {body} }}")).unwrap_or_else(|error| panic!("{error}"))
}

fn reparse(wgsl: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    reparse_with(wgsl, 0, 0)
}

/// Parses WGSL as wgpu would, and applies the flags of the output and of every input.
fn reparse_with(wgsl: &str, output: u32, input: u32) -> (naga::Module, naga::valid::ModuleInfo) {
    let module = naga::front::wgsl::parse_str(wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32,
    );
    let info = validator
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let constant = |(_, entry): (_, &naga::Override)| {
        let id = u32::from(entry.id.unwrap());
        let is_output = id == spritefx::layout::OUTPUT_OVERRIDE;
        (
            id.to_string(),
            if is_output { output } else { input }.into(),
        )
    };
    let constants = module.overrides.iter().map(constant).collect();
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(&module, &info, None, &constants)
            .unwrap();
    (module.into_owned(), info.into_owned())
}
