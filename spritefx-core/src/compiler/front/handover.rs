//! Lowers a checked pass to a [`Unit`].

use super::glsl::lower::{self, Global, Items};
use super::glsl::session::Session;
use super::glsl::tree::{Expr, Op, Storage, Type, VariableId, each_expr};
use super::pass::Checked;
use super::unit::{Field, Texture, Unit};
use crate::compiler::ir;
use crate::compiler::source::{Error, Span};
use crate::{Scalar, Source};
use naga::{FastHashMap, FastHashSet};

/// Also gives the names of the functions that the unit's `filters` must be made of.
pub fn unit(
    session: &Session<'_>,
    checked: &Checked<'_>,
    name: &str,
    span: Span,
) -> Result<(Unit, Vec<String>), Error> {
    let Checked {
        entry,
        bound,
        paddings,
        rests,
        ..
    } = checked;
    let first_reads = check_inputs(session, checked)?;
    let mut module = naga::Module::default();
    let mut items = Items::new(&session.program);
    lower::functions(&mut items, &mut module, &[*entry])?;
    let mut greatest = |name: &str, exprs: &[Expr]| {
        (!exprs.is_empty())
            .then(|| lower::greatest(&mut items, &mut module, name, exprs))
            .transpose()
    };
    let padding = greatest("padding", paddings)?;
    let rest = greatest("rest", rests)?;
    // A field that nothing reads is left out.
    let mut fields = Vec::new();
    let mut filters = naga::FastIndexSet::default();
    let mut samplers = bound.samplers.clone();
    samplers.retain(|sampled| first_reads.contains_key(&sampled.variable));
    for sampled in &mut samplers {
        if let Source::Field(index) = &mut sampled.source {
            let field = &checked.fields[*index as usize];
            *index = fields.len() as u32;
            fields.push(Field {
                kind: field.kind,
                radius: lower::greatest(&mut items, &mut module, "radius", &field.radii)?,
                filter: field.filter.clone().map(|name| filters.insert_full(name).0),
                span: field.span,
            });
        }
    }
    ir::after_pass("lowering", &module);

    let uniforms =
        bound
            .bindings
            .iter()
            .filter_map(|binding| match items.globals.get(&binding.variable)? {
                Global::Variable(global) if binding.path.is_empty() => {
                    Some((*global, binding.value))
                }
                _ => None,
            });
    let textures = samplers.iter().filter_map(|sampled| {
        let (&Global::Texture { image, .. }, Type::Sampler(kind)) = (
            items.globals.get(&sampled.variable)?,
            session.program[sampled.variable].ty,
        ) else {
            return None;
        };
        Some(Texture {
            image,
            source: sampled.source,
            dimension: kind.dimension,
            filter: sampled.filter,
            wrap: sampled.wrap,
            upright: sampled.upright,
            edge: sampled.edge,
            is_screen: sampled.is_screen,
            span: *first_reads.get(&sampled.variable)?,
        })
    });
    let unit = Unit {
        name: name.into(),
        entry: items.functions[entry],
        padding,
        rest,
        switch: None,
        is_cut: false,
        uniforms: uniforms.collect(),
        textures: textures.collect(),
        fields,
        filters: Vec::new(),
        motion: None,
        channels: bound.channels,
        target: None,
        blend: checked.blend,
        span,
        module,
    };
    Ok((unit, filters.into_iter().collect()))
}

/// Refuses a read of what nothing can supply. Gives a place where each sampler is read.
fn check_inputs(
    session: &Session<'_>,
    checked: &Checked<'_>,
) -> Result<FastHashMap<VariableId, Span>, Error> {
    let program = &session.program;
    let bound: FastHashSet<_> = checked
        .bound
        .bindings
        .iter()
        .map(|binding| binding.variable)
        .collect();
    let mut reads = naga::FastIndexMap::default();
    let mut unknown = None;
    for function in program.reachable(&[checked.entry]) {
        each_expr(&program[function].body, &mut |expr| match expr.op {
            Op::Texture(_) if let Some(sampler) = expr.operands[0].variable() => {
                let is_generated = session
                    .sources
                    .file_at(expr.span.start)
                    .is_none_or(|file| file.generated);
                reads.entry(sampler).or_insert(if is_generated {
                    program[sampler].span
                } else {
                    expr.span
                });
            }
            Op::Variable(id)
                if program[id].storage == Storage::Uniform
                    && !bound.contains(&id)
                    && !program.types.has_sampler(expr.ty) =>
            {
                unknown.get_or_insert(id);
            }
            _ => {}
        });
    }
    if let Some(variable) = unknown.map(|id| &program[id]) {
        let message = format!(
            "nothing supplies the input `{}`: an effect's only inputs from the vertex stage are a \
             `vec2` UV and a colour",
            variable.name
        );
        return Err(Error::new(variable.span, message));
    }
    for (&sampler, &span) in &reads {
        let variable = &program[sampler];
        if !matches!(variable.ty, Type::Sampler(kind) if kind.texel == Scalar::Float) {
            let message = format!(
                "`{}` cannot be a `{}`: effects read only textures of floats, \
                 with no depth comparison",
                variable.name,
                program.types.name(variable.ty)
            );
            return Err(Error::new(span, message));
        }
    }
    Ok(reads.into_iter().collect())
}
