//! Hands a linked module to naga, which validates it and writes WGSL and SPIR-V.

use crate::compiler::front::glsl::lower::lower;
use crate::compiler::link::Linked;
use crate::compiler::source::{Error, Span};
use naga::back::{spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// GLSL allows derivatives in any control flow. naga's WGSL writer drops diagnostic filters.
const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

fn internal(span: Span, error: &dyn std::error::Error) -> Error {
    let causes: Vec<String> = std::iter::successors(Some(error), |error| error.source())
        .map(ToString::to_string)
        .collect();
    Error::new(
        span,
        "spritefx made a module that naga refuses; please report this shader",
    )
    .note(causes.join(": "))
}

fn validated(
    linked: &Linked,
    overrides: bool,
    span: Span,
) -> Result<(naga::Module, ModuleInfo), Error> {
    let module = lower(
        &linked.program,
        &linked.entries,
        &linked.declared,
        overrides,
    )?;
    let mut validator = Validator::new(
        ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY,
        Capabilities::SHADER_FLOAT16_IN_FLOAT32,
    );
    let info = validator
        .validate(&module)
        .map_err(|error| internal(span, error.as_inner()))?;
    Ok((module, info))
}

pub fn write_wgsl(linked: &Linked, span: Span) -> Result<String, Error> {
    let (module, info) = validated(linked, true, span)?;
    let mut writer = wgsl::Writer::new(DIRECTIVES.to_owned(), wgsl::WriterFlags::empty());
    writer
        .write(&module, &info)
        .map_err(|error| internal(span, &error))?;
    Ok(writer.finish())
}

/// The module keeps wgpu's clip space, as wgpu's own Vulkan back end does with a flipped viewport.
pub fn write_spirv(linked: &Linked, span: Span) -> Result<Vec<u32>, Error> {
    let (module, info) = validated(linked, false, span)?;
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|error| internal(span, &error))
}
