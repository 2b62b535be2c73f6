//! From a linked module to WGSL and SPIR-V, in forms that browsers and Direct3D take.

mod entry;
mod loop_derivatives;
mod private_tables;
mod stores;
mod tables;

use super::ir;
use super::link::Linked;
use naga::back::{pipeline_constants, spv};

/// GLSL allows derivatives in any control flow. naga's WGSL writer drops diagnostic filters.
const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

pub struct Code {
    pub wgsl: String,
    /// Empty unless it was asked for.
    pub spirv: Vec<u32>,
}

/// An error is naga's reason for refusing the module, and so a fault of the compiler.
pub fn write(mut linked: Linked, spirv: bool) -> Result<Code, String> {
    tables::split_long_tables(&mut linked.module);
    ir::after_pass("splitting tables", &linked.module);
    private_tables::make_tables_private(&mut linked.module);
    ir::after_pass("making tables private", &linked.module);
    stores::store_whole_values(&mut linked.module);
    ir::after_pass("widening stores", &linked.module);
    loop_derivatives::spare_fxc(&mut linked);
    ir::after_pass("guarding derivatives in loops", &linked.module);
    let module = entry::add_entry_points(linked);
    let info = ir::validate(&module)?;
    Ok(Code {
        wgsl: ir::print(&module, &info, DIRECTIVES.into())?,
        spirv: if spirv {
            write_spirv(&module, &info)?
        } else {
            Vec::new()
        },
    })
}

/// SPIR-V has no overrides, and takes the default of 0 for any that are left. The module keeps
/// wgpu's clip space, as wgpu's own Vulkan back end does with a flipped viewport.
pub fn write_spirv(
    module: &naga::Module,
    info: &naga::valid::ModuleInfo,
) -> Result<Vec<u32>, String> {
    let fixed = pipeline_constants::process_overrides(module, info, None, &Default::default());
    let (module, info) = fixed.map_err(|error| error.to_string())?;
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())
}
