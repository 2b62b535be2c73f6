//! The two entry points, and the varyings between them.

use crate::compiler::ir::{self, Builder, GlobalId, NO_SPAN, Shape, Value};
use crate::compiler::link::Linked;
use crate::{Scalar, abi};
use naga::{Binding, BuiltIn, Expression, Interpolation, Module, Sampling, ShaderStage, Statement};

/// No varying is larger, or more strictly aligned.
const VECTOR_BYTES: u32 = 16;

/// The globals that go from the vertex stage to the fragment stage, after the position.
struct Passed {
    interpolated: Vec<GlobalId>,
    /// These are flat.
    carried: Vec<GlobalId>,
}

pub fn add_entry_points(mut linked: Linked) -> Module {
    let passed = Passed {
        interpolated: linked.passed_on(&linked.per_vertex),
        carried: linked.passed_on(&linked.per_sprite),
    };
    let vertex = vertex(&mut linked, &passed);
    let fragment = fragment(&mut linked, &passed);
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

/// The name and the binding of a vector of varyings: interpolated floats, or flat words. WebGL2
/// takes a flat value from the last vertex, so either must do.
fn varying(scalar: Scalar, index: usize) -> (&'static str, Binding) {
    let index = index as u32;
    match scalar {
        Scalar::Float => (
            "position",
            location(index, Some(Interpolation::Perspective), None),
        ),
        _ => (
            "carried",
            location(index, Some(Interpolation::Flat), Some(Sampling::Either)),
        ),
    }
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

fn vertex(linked: &mut Linked, passed: &Passed) -> naga::Function {
    let mut builder = Builder::new(&mut linked.module, abi::VERTEX_ENTRY);
    let ty = Shape::UINT.handle(builder.module);
    let index = builder.argument(
        "vertex_index",
        ty,
        Some(Binding::BuiltIn(BuiltIn::VertexIndex)),
    );
    let binding = Some(Binding::BuiltIn(BuiltIn::InstanceIndex));
    let instance = linked
        .rank
        .map(|_| builder.argument("instance_index", ty, binding));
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
    let mut clip = builder.call(linked.vertex, &[index, position]);
    if let Some((rank, instance)) = linked.rank.zip(instance) {
        clip = builder.call(rank, &[instance, clip]);
    }

    let position = builder.load(position);
    let mut interpolated = builder.flatten(position);
    interpolated.extend(scalars(&mut builder, &passed.interpolated));
    let carried = scalars(&mut builder, &passed.carried);
    let mut outputs = Vec::new();
    for (scalar, values) in [(Scalar::Float, interpolated), (Scalar::Uint, carried)] {
        for vector in values.chunks(4) {
            let parts = vector
                .iter()
                .map(|&part| builder.bitcast(part, scalar))
                .collect();
            let vector = builder.compose_shape(Shape::vector(scalar, vector.len() as u8), parts);
            let (name, binding) = varying(scalar, outputs.len());
            outputs.push((name, vector, binding));
        }
    }
    let binding = Binding::BuiltIn(BuiltIn::Position { invariant: false });
    outputs.insert(0, ("clip_position", clip, binding));
    return_varyings(builder, outputs)
}

fn scalars(builder: &mut Builder<'_>, globals: &[GlobalId]) -> Vec<Value> {
    let mut scalars = Vec::new();
    for &global in globals {
        let value = builder.load_global(global);
        scalars.extend(builder.flatten(value));
    }
    scalars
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

fn fragment(linked: &mut Linked, passed: &Passed) -> naga::Function {
    let module = &mut linked.module;
    let count = |globals: &[GlobalId]| -> usize {
        let types = globals
            .iter()
            .map(|&global| module.global_variables[global].ty);
        types.map(|ty| ir::scalar_count(module, ty)).sum()
    };
    let counts = [
        (
            Scalar::Float,
            Shape::VEC2.components() + count(&passed.interpolated),
        ),
        (Scalar::Uint, count(&passed.carried)),
    ];
    let mut builder = Builder::new(module, abi::FRAGMENT_ENTRY);
    let mut words = Vec::new();
    let mut vectors = 0;
    for (scalar, count) in counts {
        for first in (0..count).step_by(4) {
            let ty = Shape::vector(scalar, (count - first).min(4) as u8).handle(builder.module);
            let (name, binding) = varying(scalar, vectors);
            let vector = builder.argument(name, ty, Some(binding));
            words.extend(builder.flatten(vector));
            vectors += 1;
        }
    }
    use_every_override(&mut builder);
    let mut words = words.into_iter();
    let ty = Shape::VEC2.handle(builder.module);
    let position = builder.assemble(ty, &mut words);
    for &global in passed.interpolated.iter().chain(&passed.carried) {
        let ty = builder.module.global_variables[global].ty;
        let value = builder.assemble(ty, &mut words);
        builder.store_global(global, value);
    }
    let value = Some(builder.call(linked.fragment, &[position]));
    let ty = Shape::VEC4.handle(builder.module);
    builder.set_result(ty, Some(location(0, None, None)));
    builder.push(Statement::Return { value });
    builder.into_function()
}
