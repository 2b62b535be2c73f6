//! The two entry points, and the varyings between them.

use crate::compiler::ir::visit::{globals_stored, globals_used};
use crate::compiler::ir::{self, Builder, GlobalId, NO_SPAN, Shape, Value};
use crate::compiler::link::Linked;
use crate::{Scalar, abi};
use naga::{Binding, BuiltIn, Expression, Interpolation, Module, Sampling, ShaderStage, Statement};

/// No varying is larger, or more strictly aligned.
const VECTOR_BYTES: u32 = 16;

pub fn add_entry_points(mut linked: Linked) -> Module {
    let per_sprite = globals_stored(&linked.module, &linked.per_sprite);
    let in_fragment = globals_used(&linked.module, &[linked.fragment]);
    let mut carried: Vec<GlobalId> = per_sprite.intersection(&in_fragment).copied().collect();
    carried.sort();
    let vertex = vertex(&mut linked, &carried);
    let fragment = fragment(&mut linked, &carried);
    for (stage, function) in [
        (ShaderStage::Vertex, vertex),
        (ShaderStage::Fragment, fragment),
    ] {
        linked.module.entry_points.push(naga::EntryPoint {
            name: function.name.clone().unwrap_or_default(),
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
    linked.module
}

fn location(
    location: u32,
    interpolation: Option<Interpolation>,
    sampling: Option<Sampling>,
) -> Binding {
    Binding::Location {
        location,
        interpolation,
        sampling,
        blend_src: None,
        per_primitive: false,
    }
}

fn interpolated() -> Binding {
    location(0, Some(Interpolation::Perspective), None)
}

/// The vector of carried words with an index. WebGL2 takes a flat value from the last vertex, so
/// either must do.
fn flat(index: u32) -> Binding {
    location(1 + index, Some(Interpolation::Flat), Some(Sampling::Either))
}

/// Safari refuses a pipeline whose stage is given an override that it does not use, so each stage
/// uses them all: <https://bugs.webkit.org/show_bug.cgi?id=317110>.
fn use_every_override(builder: &mut Builder<'_>) {
    let overrides: Vec<_> = builder
        .module
        .overrides
        .iter()
        .map(|(handle, _)| handle)
        .collect();
    for handle in overrides {
        let flags = builder.add(Expression::Override(handle));
        builder.variable("given", flags);
    }
}

fn vertex(linked: &mut Linked, carried: &[GlobalId]) -> naga::Function {
    let mut builder = Builder::new(&mut linked.module, abi::VERTEX_ENTRY);
    let ty = Shape::UINT.handle(builder.module);
    let index = builder.argument(
        "vertex_index",
        ty,
        Some(Binding::BuiltIn(BuiltIn::VertexIndex)),
    );
    use_every_override(&mut builder);
    for &function in &linked.per_sprite {
        let attributes = builder.module.functions[function].arguments.clone();
        let attribute = |(attribute, index): (naga::FunctionArgument, u32)| {
            let name = attribute.name.unwrap_or_default();
            builder.argument(&name, attribute.ty, Some(location(index, None, None)))
        };
        let arguments = attributes.into_iter().zip(0..).map(attribute).collect();
        builder.run(function, arguments);
    }
    let ty = Shape::VEC2.handle(builder.module);
    let position = builder.local("position", ty);
    let clip = builder.call(linked.vertex, &[index, position]);

    let mut words = Vec::new();
    for &global in carried {
        let value = builder.load_global(global);
        for scalar in builder.flatten(value) {
            words.push(builder.bitcast(scalar, Scalar::Uint));
        }
    }
    let mut outputs = vec![
        (
            "clip_position",
            clip,
            Binding::BuiltIn(BuiltIn::Position { invariant: false }),
        ),
        ("position", builder.load(position), interpolated()),
    ];
    for (vector, index) in words.chunks(4).zip(0..) {
        let shape = Shape::vector(Scalar::Uint, vector.len() as u8);
        outputs.push((
            "carried",
            builder.compose_shape(shape, vector.into()),
            flat(index),
        ));
    }
    return_varyings(builder, outputs)
}

fn return_varyings(
    mut builder: Builder<'_>,
    outputs: Vec<(&str, Value, Binding)>,
) -> naga::Function {
    let mut members = Vec::new();
    let mut components = Vec::new();
    for (name, value, binding) in outputs {
        members.push(naga::StructMember {
            name: Some(name.into()),
            ty: builder.type_id(value),
            binding: Some(binding),
            offset: components.len() as u32 * VECTOR_BYTES,
        });
        components.push(value);
    }
    let inner = naga::TypeInner::Struct {
        members,
        span: components.len() as u32 * VECTOR_BYTES,
    };
    let ty = builder.module.types.insert(
        naga::Type {
            name: Some("Varyings".into()),
            inner,
        },
        NO_SPAN,
    );
    let value = Some(builder.compose(ty, components));
    builder.set_result(ty, None);
    builder.push(Statement::Return { value });
    builder.into_function()
}

fn fragment(linked: &mut Linked, carried: &[GlobalId]) -> naga::Function {
    let module = &mut linked.module;
    let types: Vec<_> = carried
        .iter()
        .map(|&global| module.global_variables[global].ty)
        .collect();
    let count: usize = types.iter().map(|&ty| ir::scalar_count(module, ty)).sum();
    let mut builder = Builder::new(module, abi::FRAGMENT_ENTRY);
    let ty = Shape::VEC2.handle(builder.module);
    let position = builder.argument("position", ty, Some(interpolated()));
    let mut words = Vec::new();
    for (first, index) in (0..count).step_by(4).zip(0..) {
        let ty = Shape::vector(Scalar::Uint, (count - first).min(4) as u8).handle(builder.module);
        let vector = builder.argument("carried", ty, Some(flat(index)));
        words.extend(builder.flatten(vector));
    }
    use_every_override(&mut builder);
    let mut words = words.into_iter();
    for (&global, ty) in carried.iter().zip(types) {
        let value = builder.assemble(ty, &mut words);
        builder.store_global(global, value);
    }
    let value = Some(builder.call(linked.fragment, &[position]));
    let ty = Shape::VEC4.handle(builder.module);
    builder.set_result(ty, Some(location(0, None, None)));
    builder.push(Statement::Return { value });
    builder.into_function()
}
