//! Wraps a function of the linker's as an entry point. `vertex_index` and `clip_position` are the
//! built-ins; every other parameter takes the next location among the inputs or the outputs.

use super::ModuleLowerer;
use super::function::FunctionLowerer;
use crate::abi;
use crate::compiler::front::glsl::tree::{Direction, FunctionId};
use naga::{Binding, BuiltIn, Interpolation, Sampling, ShaderStage, Statement};

pub(super) fn add(module: &mut ModuleLowerer<'_>, id: FunctionId, stage: ShaderStage) {
    let program = module.program;
    let is_vertex = stage == ShaderStage::Vertex;
    let mut lowerer = FunctionLowerer::new(module);
    let mut arguments = Vec::new();
    let mut outputs = Vec::new();
    let mut members = Vec::new();
    let mut locations = [0, 0];
    for &parameter in &program[id].parameters {
        let variable = &program[parameter];
        let is_output = program.direction(parameter) != Direction::In;
        let binding = Some(match &*variable.name {
            "vertex_index" => Binding::BuiltIn(BuiltIn::VertexIndex),
            "clip_position" => Binding::BuiltIn(BuiltIn::Position { invariant: false }),
            _ => {
                // WebGL2 takes a flat value from the last vertex, so either must do.
                let (interpolation, sampling) =
                    match (is_output == is_vertex, variable.ty.is_integer()) {
                        (true, true) => (Some(Interpolation::Flat), Some(Sampling::Either)),
                        (true, false) => (Some(Interpolation::Perspective), None),
                        (false, _) => (None, None),
                    };
                let location = locations[usize::from(is_output)];
                locations[usize::from(is_output)] += 1;
                Binding::Location {
                    location,
                    interpolation,
                    sampling,
                    blend_src: None,
                    per_primitive: false,
                }
            }
        });
        let ty = lowerer.module.ty(variable.ty);
        if is_output {
            members.push(naga::StructMember {
                name: Some(variable.name.to_string()),
                ty,
                binding,
                offset: 0,
            });
            outputs.push(lowerer.temporary(&variable.name, variable.ty, None));
            arguments.extend(outputs.last());
        } else {
            arguments.push(lowerer.argument(&variable.name, ty, binding));
        }
    }
    lowerer.push(Statement::Call {
        function: lowerer.module.functions[&id],
        arguments,
        result: None,
    });
    let ty = lowerer
        .module
        .structure(if is_vertex { "Varyings" } else { "Output" }, members);
    let components = outputs
        .into_iter()
        .map(|pointer| lowerer.load(pointer))
        .collect();
    let value = lowerer.add(naga::Expression::Compose { ty, components }, &[]);
    lowerer.push(Statement::Return { value: Some(value) });

    let name = if is_vertex {
        abi::VERTEX_ENTRY
    } else {
        abi::FRAGMENT_ENTRY
    };
    let function = naga::Function {
        name: Some(name.into()),
        result: Some(naga::FunctionResult { ty, binding: None }),
        ..lowerer.finish()
    };
    module.module.entry_points.push(naga::EntryPoint {
        name: name.into(),
        stage,
        early_depth_test: None,
        workgroup_size: [0; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
}
