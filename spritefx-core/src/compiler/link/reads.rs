//! Replaces each texture read of a stage with a call of glue, which reads a whole texture, the
//! sprite's frame, or the stage before.

use super::{Linker, Surface, TOP_DOWN};
use crate::compiler::front::bind::Sampled;
use crate::compiler::front::glsl::tree::{
    FunctionId, Op, Sampler, Storage, TextureOp, Type, VariableId, each_expr, each_root_mut,
};
use crate::compiler::source::{Outcome, Span, limits};
use crate::{Dimension, Input, Scalar, Source, abi};
use std::collections::BTreeMap;

/// The signature of a read, with its parameters named as the bodies below expect.
struct Read {
    op: TextureOp,
    result: String,
    parameters: String,
    span: Span,
}

fn parameter_names(op: TextureOp) -> &'static [&'static str] {
    match op {
        TextureOp::Sample => &["uv"],
        TextureOp::Bias => &["uv", "bias"],
        TextureOp::Lod => &["uv", "level"],
        TextureOp::Grad => &["uv", "along_x", "along_y"],
        TextureOp::Fetch => &["at", "level"],
        TextureOp::Size => &["level"],
    }
}

impl Linker<'_, '_> {
    pub(super) fn replace_texture_reads(&mut self, stage: usize) -> Outcome<()> {
        let unit = self.stages[stage].unit;
        let program = self.checker.program();
        let functions = program.reachable(&[unit.entry]);
        let mut reads = BTreeMap::<(VariableId, TextureOp), Read>::new();
        for &id in &functions {
            each_expr(&program[id].body, &mut |expr| {
                if let (Op::Texture(op), Some(sampler)) = (
                    &expr.op,
                    expr.operands.first().and_then(|first| first.variable()),
                ) {
                    let typed = expr.operands[1..].iter().zip(parameter_names(*op)).map(
                        |(operand, name)| format!("{} {name}", program.types.name(operand.ty)),
                    );
                    let read = || Read {
                        op: *op,
                        result: program.types.name(expr.ty),
                        parameters: typed.collect::<Vec<_>>().join(", "),
                        span: expr.span,
                    };
                    reads.entry((sampler, *op)).or_insert_with(read);
                }
            });
        }
        let mut glue = BTreeMap::<(VariableId, TextureOp), FunctionId>::new();
        for sampled in &unit.samplers {
            for (&key, read) in reads
                .iter()
                .filter(|((sampler, _), _)| *sampler == sampled.variable)
            {
                let body = self.read_body(stage, sampled, read)?;
                let name = format!(
                    "{}_{:?}",
                    self.checker.program()[sampled.within.0].name,
                    read.op
                )
                .to_lowercase();
                glue.insert(
                    key,
                    self.function(&read.result, &name, &read.parameters, &body)?,
                );
            }
        }
        for id in functions.into_iter().filter(|_| !glue.is_empty()) {
            each_root_mut(&mut self.program()[id].body, &mut |root| {
                root.each_mut(&mut |expr| {
                    if let (&Op::Texture(op), Some(sampler)) = (
                        &expr.op,
                        expr.operands.first().and_then(|first| first.variable()),
                    ) {
                        expr.op = Op::Call(glue[&(sampler, op)]);
                        expr.operands.remove(0);
                    }
                });
            });
        }
        Ok(())
    }

    fn read_body(&mut self, stage: usize, sampled: &Sampled, read: &Read) -> Outcome<String> {
        let program = self.checker.program();
        let variable = &program[sampled.variable];
        let is_channel0 = sampled.source == Source::Texture(0);
        let is_picture =
            is_channel0 && (stage > 0 || self.surface != Surface::Fullscreen(sampled.source));
        let kind = match variable.ty {
            Type::Sampler(kind)
                if kind.texel == Scalar::Float
                    && (kind.dimension == Dimension::D2 || !is_picture) =>
            {
                kind
            }
            _ => {
                let why = if is_picture {
                    "channel 0 is a 2D picture here"
                } else {
                    "effects read only textures of floats, with no depth comparison"
                };
                let message = format!(
                    "`{}` cannot be a `{}`: {why}",
                    variable.name,
                    program.types.name(variable.ty)
                );
                let is_generated = self
                    .checker
                    .session
                    .sources
                    .file_at(read.span.start)
                    .is_none_or(|file| file.generated);
                return Err(self.checker.session.errors.error(
                    if is_generated {
                        variable.span
                    } else {
                        read.span
                    },
                    message,
                ));
            }
        };
        let source = match self.surface {
            Surface::Fullscreen(source) if is_channel0 && stage == 0 => source,
            _ if is_channel0 => return self.frame_read(stage, sampled, read.op),
            _ => sampled.source,
        };
        if source == Source::Nothing {
            return Ok(format!(
                "return {}({});",
                read.result,
                u8::from(read.op == TextureOp::Size)
            ));
        }
        let (image, flags) = self.texture(source, kind, sampled, read.span)?;
        let flags = if sampled.upright {
            flags
        } else {
            format!("({flags} | {TOP_DOWN}u)")
        };
        if kind.dimension == Dimension::D2 && self.checker.functions_named("read_sample").is_empty()
        {
            self.checker.generated_items(include_str!("texture.glsl"))?;
        }
        Ok(whole_texture_read(
            kind.dimension,
            sampled.upright,
            read,
            &image,
            &flags,
        ))
    }

    /// Binds a texture, unless it is bound the same way already. Gives its name and that of its flags.
    fn texture(
        &mut self,
        source: Source,
        kind: Sampler,
        sampled: &Sampled,
        span: Span,
    ) -> Outcome<(String, String)> {
        let &Sampled { filter, wrap, .. } = sampled;
        let wanted = |binding: u32| Input {
            binding,
            source,
            dimension: kind.dimension,
            filter,
            wrap,
        };
        let names = |binding: u32| (format!("texture{binding}"), format!("flags{binding}"));
        if let Some(bound) = self
            .inputs
            .iter()
            .find(|input| **input == wanted(input.binding))
        {
            return Ok(names(bound.binding));
        }
        if self.inputs.len() == limits::TEXTURES {
            return Err(self.checker.session.errors.error(
                span,
                format!("a shader reads at most {} textures", limits::TEXTURES),
            ));
        }
        // A channel keeps its documented binding where it can; everything else follows the channels.
        let channel = if let Source::Texture(index @ 0..4) = source {
            Some(index)
        } else {
            None
        };
        let bindings = channel
            .into_iter()
            .chain(4..)
            .map(|slot| abi::FIRST_TEXTURE_BINDING + 2 * slot);
        let binding = bindings
            .into_iter()
            .find(|&binding| self.inputs.iter().all(|input| input.binding != binding))
            .unwrap_or_default();
        let (image, flags) = names(binding);
        self.declare(&image, Type::Sampler(kind), Storage::Bound(binding));
        self.declare(&flags, Type::UINT, Storage::Override(binding as u16));
        self.inputs.push(wanted(binding));
        Ok((image, flags))
    }

    /// Binds the atlas, as the first stage that reads channel 0 would have it filtered.
    pub(super) fn atlas(&mut self) -> Outcome<(String, String)> {
        let unit = self.stages[0].unit;
        let filter = unit
            .samplers
            .iter()
            .rev()
            .find(|sampled| sampled.source == Source::Texture(0))
            .and_then(|sampled| sampled.filter);
        let variable = self.declared[0];
        let sampled = Sampled {
            variable,
            within: (variable, String::new()),
            source: Source::Texture(0),
            filter,
            wrap: None,
            upright: true,
        };
        self.texture(
            sampled.source,
            Sampler {
                dimension: Dimension::D2,
                texel: Scalar::Float,
            },
            &sampled,
            unit.span,
        )
    }

    /// A read of the sprite's frame, or of the stage before.
    fn frame_read(&mut self, stage: usize, sampled: &Sampled, op: TextureOp) -> Outcome<String> {
        let is_sprite = self.surface == Surface::Sprite;
        let in_place = self.stages[stage].behaviour.reads_in_place && (self.optimize || !is_sprite);
        let mut body = match op {
            TextureOp::Size => {
                return Ok("return max(ivec2(resolution) >> clamp(level, 0, 16), 1);".into());
            }
            TextureOp::Fetch => "vec2 position = (vec2(at) + 0.5) * exp2(float(level));".to_owned(),
            _ if in_place => format!("vec2 position = position{stage};"),
            _ => "vec2 position = uv * resolution;".to_owned(),
        };
        if !sampled.upright {
            body += "position.y = resolution.y - position.y;";
        }
        if !is_sprite {
            return Ok(format!("{body} return stage{}(position);", stage - 1));
        }

        let (atlas, flags) = self.atlas()?;
        if stage > 0 && !in_place && op != TextureOp::Fetch {
            // Drawn to a texture and read with a nearest filter, the stage before would be seen
            // only at the centres of pixels.
            body += &format!(
                "if (({flags} & NEAREST) != 0u) position = position{stage} + floor((position - position{stage}) / pixel_size + 0.5) * pixel_size;"
            );
        }
        let level = match op {
            TextureOp::Sample => "level_of(dFdx(position), dFdy(position))",
            TextureOp::Bias => "level_of(dFdx(position), dFdy(position)) + bias",
            TextureOp::Grad => "level_of(along_x * resolution, along_y * resolution)",
            _ => "level",
        };
        body += &match (stage, op) {
            (0, TextureOp::Fetch) => format!(
                "vec4 color = read_frame({atlas}, {flags} | (level == 0 ? NEAREST : 0u), position, float(level));"
            ),
            (0, _) if self.has_window && sampled.upright => {
                format!(
                    "vec4 color = read_own_spot({atlas}, {flags}, {}, position, {level});",
                    self.is_padded()
                )
            }
            (0, _) => format!("vec4 color = read_frame({atlas}, {flags}, position, {level});"),
            _ => format!("vec4 color = stage{}(position);", stage - 1),
        };
        // Where nothing pads the quad, a pixel's own spot is inside the frame. A stage that reads
        // elsewhere makes that test before it runs the stages under it.
        let is_inside = in_place && !self.is_padded();
        Ok(body
            + &if is_inside {
                "return color;".into()
            } else {
                format!("return is_inside(position, reach{stage}) ? color : vec4(0.0);")
            })
    }
}

fn whole_texture_read(
    dimension: Dimension,
    upright: bool,
    read: &Read,
    image: &str,
    flags: &str,
) -> String {
    let names = parameter_names(read.op).join(", ");
    let result = &read.result;
    let is_array = dimension == Dimension::D2Array;
    let size = format!(
        "max(textureSize({image}, 0) >> {}, 1)",
        if is_array {
            "ivec3(ivec2(level), 0)"
        } else {
            "level"
        }
    );
    let flips = upright && matches!(dimension, Dimension::D2 | Dimension::D2Array);
    match read.op {
        TextureOp::Size => format!("level = clamp(level, 0, 16); return {size};"),
        // WebGL gives zero outside the texture. This test is why wgpu's own can be off.
        TextureOp::Fetch => {
            let ty = if dimension == Dimension::D2 {
                "ivec2"
            } else {
                "ivec3"
            };
            let flip = if flips {
                "at.y = size.y - 1 - at.y;"
            } else {
                ""
            };
            format!(
                "if (level < 0 || level > last_level({flags})) return {result}(0.0); {ty} size = {size};
                 if (any(lessThan(at, {ty}(0))) || any(greaterThanEqual(at, size))) return {result}(0.0);
                 {flip} return decode({flags}, texelFetch({image}, at, level));"
            )
        }
        op if dimension == Dimension::D2 => {
            format!(
                "return read_{}({image}, {flags}, {names});",
                format!("{op:?}").to_lowercase()
            )
        }
        op => {
            let layer = if is_array {
                format!(
                    "uv.z = clamp(floor(uv.z + 0.5), 0.0, float(textureSize({image}, 0).z - 1));"
                )
            } else {
                String::new()
            };
            let suffix = if matches!(op, TextureOp::Lod | TextureOp::Grad) {
                format!("{op:?}")
            } else {
                String::new()
            };
            format!(
                "{layer} {} return decode({flags}, texture{suffix}({image}, {names}));",
                if flips { "uv.y = 1.0 - uv.y;" } else { "" }
            )
        }
    }
}
