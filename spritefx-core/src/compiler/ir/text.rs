//! The validator and the printer.

use naga::back::wgsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// An error and all its causes, in one line.
fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

/// The validator for a module. GLSL allows derivatives in any control flow, and until a module is
/// linked its textures have no bindings.
pub fn validator(module: &naga::Module, capabilities: Capabilities) -> Validator {
    let mut flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    flags.set(ValidationFlags::BINDINGS, !module.entry_points.is_empty());
    Validator::new(flags, capabilities)
}

/// Checks a module of the compiler's making.
pub fn validate(module: &naga::Module) -> Result<ModuleInfo, String> {
    validator(module, Capabilities::SHADER_FLOAT16_IN_FLOAT32)
        .validate(module)
        .map_err(|error| with_causes(error.as_inner()))
}

/// Writes a valid module as WGSL, after `text`.
pub fn print(module: &naga::Module, info: &ModuleInfo, text: String) -> Result<String, String> {
    let mut writer = wgsl::Writer::new(text, wgsl::WriterFlags::empty());
    writer
        .write(module, info)
        .map_err(|error| with_causes(&error))?;
    Ok(writer.finish())
}

/// With the `validate-passes` feature, which the tests turn on, stops at the pass that has made a
/// module invalid.
pub fn after_pass(name: &str, module: &naga::Module) {
    if cfg!(feature = "validate-passes")
        && let Err(error) = validate(module)
    {
        panic!("the module is invalid after {name}: {error}");
    }
}
