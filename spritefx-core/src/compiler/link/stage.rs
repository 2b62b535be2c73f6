//! Copies one stage into the linked module, as a function from a position to a colour.
//!
//! A stage that is off gives what the stage before does, untouched, so the stages that are on
//! work as if it were not there. A stage at rest keeps its place, and only its own code is skipped.

use super::choice::either;
use super::linker::{Linker, Reach, add_private, argument};
use super::reads::{Level, Read};
use super::snap::Records;
use super::uniforms::Place;
use crate::compiler::front::{Texture, Unit};
use crate::compiler::ir::visit::each_operand_mut;
use crate::compiler::ir::{
    self, Builder, Copier, FunctionId, GlobalId, Imports, Rewrite, Shape, Value,
};
use crate::compiler::plan::{Output, Reading, Step, Surface};
use crate::{Scalar, abi};
use naga::{BinaryOperator, Block, Expression, Function, Module, SampleLevel, Statement};

pub struct StageLinker<'l, 'a> {
    linker: &'l mut Linker<'a>,
    imports: Imports<'a>,
    unit: &'a Unit,
    step: Step<'a>,
    place: Place,
    /// The function of the stage before.
    previous: Option<FunctionId>,
    /// Unless it reads at each site, the globals for where it reads and for what is there.
    sample: Option<[GlobalId; 2]>,
    /// If `discard` must not end the fragment at once, the global that records it.
    discarded: Option<GlobalId>,
    /// If pixel snap probes the pass, the global that says so, and the stage's derivatives.
    probing: Option<(GlobalId, Records)>,
}

impl<'l, 'a> StageLinker<'l, 'a> {
    pub fn new(
        linker: &'l mut Linker<'a>,
        module: &mut Module,
        index: usize,
        reach: Reach,
        previous: Option<FunctionId>,
    ) -> Self {
        let step = linker.pass.steps[index];
        let unit = step.stage.unit;
        let sample = (step.reading != Reading::AtEachSite).then(|| {
            [
                add_private(module, "wanted", Shape::VEC2),
                add_private(module, "sampled", Shape::VEC4),
            ]
        });
        let probe = linker.probe(module);
        Self {
            probing: probe.map(|probe| (probe, Records::new(unit, probe))),
            linker,
            imports: Imports::new(&unit.module),
            unit,
            step,
            place: Place {
                step: index,
                position: add_private(module, "position", Shape::VEC2),
                reach,
                is_vertex: false,
            },
            previous,
            sample,
            discarded: None,
        }
    }

    /// For the `unit` that moves the vertices of a step.
    pub fn for_vertices(
        linker: &'l mut Linker<'a>,
        module: &mut Module,
        index: usize,
        reach: Reach,
        unit: &'a Unit,
    ) -> Self {
        let mut this = Self {
            imports: Imports::new(&unit.module),
            unit,
            probing: None,
            ..Self::new(linker, module, index, reach, None)
        };
        this.place.is_vertex = true;
        this
    }

    /// For such a unit, the function from a vertex's position to its shift.
    pub fn shift(&mut self, module: &mut Module) -> FunctionId {
        let entry = ir::import_function(self, module, self.unit.entry);
        let mut builder = Builder::new(module, &format!("shift_{}", self.unit.name));
        let position = argument(&mut builder, "position", Shape::VEC2);
        builder.store_global(self.place.position, position);
        let moved = builder.call(entry, &[]);
        let travel = match self.unit.padding {
            Some(travel) => ir::inline(self, &mut builder, travel, &[]),
            None => builder.filled(Shape::VEC2, abi::MAX_PADDING.into()),
        };
        let arguments = [position, moved, travel];
        let shift = self
            .linker
            .glue
            .call(&mut builder, "limited_shift", &arguments);
        builder.finish_with(shift)
    }

    /// The reach of the stage's own result.
    pub fn reach(&mut self, module: &mut Module) -> Reach {
        let Some(padding) = self.unit.padding else {
            return self.place.reach;
        };
        let mut builder = Builder::new(module, "reach");
        let before = self.place.reach.value(&mut builder);
        let mut padding = ir::inline(self, &mut builder, padding, &[]);
        if self.step.is_optional() {
            let is_on = self.linker.any_on(&mut builder, &[self.step]);
            let none = builder.filled(Shape::VEC2, 0.0);
            padding = builder.select(is_on, padding, none);
        }
        let reach = self
            .linker
            .glue
            .inline(&mut builder, "add_padding", &[before, padding]);
        Reach(Some(builder.finish_with(reach)))
    }

    pub fn function(&mut self, module: &mut Module) -> FunctionId {
        let mut entry = ir::import_function(self, module, self.unit.entry);
        if let Some((_, records)) = &self.probing {
            entry = records.entry(module, entry);
        }
        let ty = Shape::VEC2.handle(module);
        let mut builder = Builder::new(module, &format!("stage_{}", self.unit.name));
        let own = builder.argument("position", ty, None);
        builder.store_global(self.place.position, own);
        let is_on = self.is_on(&mut builder);
        let rests = self.rests(&mut builder);
        let before = self.sample.map(|[wanted, sampled]| {
            self.either_picture(&mut builder, |this, builder, follows| {
                if !follows {
                    return builder.filled(Shape::VEC4, 0.0);
                }
                let mut position = own;
                if this.step.reading == Reading::Probed {
                    let yes = builder.number(Scalar::Bool, 1.0);
                    let is_idle =
                        either(builder, is_on, |_, is_on| if is_on { rests } else { yes });
                    position = either(builder, is_idle, |builder, is_idle| {
                        if is_idle {
                            own
                        } else {
                            probe(builder, entry, wanted, own)
                        }
                    });
                }
                let color = this.call_previous(builder, position);
                let kept = this
                    .linker
                    .keep_within(builder, this.place, color, position);
                builder.store_global(sampled, kept);
                color
            })
        });
        let color = either(&mut builder, is_on, |builder, is_on| match before {
            _ if is_on => self.run(builder, entry, rests),
            Some(color) => color,
            None if self.place.step > 0 => self.call_previous(builder, own),
            None => self.linker.copy_picture(builder, None, own),
        });
        builder.finish_with(color)
    }

    /// Whether nothing reads its result.
    fn is_last(&self) -> bool {
        let pass = self.linker.pass;
        self.place.step + 1 == pass.steps.len() && pass.output == Output::Final
    }

    fn is_on(&self, builder: &mut Builder<'_>) -> Value {
        // On a sprite, nothing calls a stage unless it or an earlier one is on.
        if self.place.step == 0 && self.linker.pass.surface == Surface::Sprite {
            return builder.number(Scalar::Bool, 1.0);
        }
        self.linker.any_on(builder, &[self.step])
    }

    /// The function that says whether the stage is at rest.
    pub fn rest(&mut self, module: &mut Module) -> FunctionId {
        let mut builder = Builder::new(module, "rests");
        let rests = self.rests(&mut builder);
        builder.finish_with(rests)
    }

    fn rests(&mut self, builder: &mut Builder<'_>) -> Value {
        let Some(rest) = self.unit.rest.filter(|_| self.step.may_rest) else {
            return builder.number(Scalar::Bool, 0.0);
        };
        let both = ir::inline(self, builder, rest, &[]);
        let rests = builder.part(both, 0);
        builder.binary_with(BinaryOperator::NotEqual, rests, 0.0)
    }

    /// Branches on whether the stage's picture is an earlier stage, and not the pass's own.
    fn either_picture(
        &mut self,
        builder: &mut Builder<'_>,
        mut arm: impl FnMut(&mut Self, &mut Builder<'_>, bool) -> Value,
    ) -> Value {
        let pass = self.linker.pass;
        let follows = match pass.surface {
            Surface::Sprite => self.linker.any_on(builder, &pass.steps[..self.place.step]),
            Surface::Fullscreen => builder.number(Scalar::Bool, (self.place.step > 0).into()),
        };
        either(builder, follows, |builder, follows| {
            arm(self, builder, follows)
        })
    }

    /// Runs the stage for its result.
    fn run(&mut self, builder: &mut Builder<'_>, entry: FunctionId, rests: Value) -> Value {
        let mut is_discarded = builder.number(Scalar::Bool, 0.0);
        if let Some(discarded) = self.discarded {
            builder.store_global(discarded, is_discarded);
        }
        let mut color = either(builder, rests, |builder, rests| {
            if rests {
                self.read_in_place(builder, true)
            } else {
                builder.call(entry, &[])
            }
        });
        if let Some(discarded) = self.discarded {
            is_discarded = builder.load_global(discarded);
        }
        if self.step.alpha_is_ignored {
            color = self.linker.glue.inline(builder, "ignore_alpha", &[color]);
        }
        let later = &self.linker.pass.steps[self.place.step + 1..];
        let is_read_later = match self.linker.pass.output {
            Output::Final => self.linker.any_on(builder, later),
            Output::Filter if later.is_empty() => {
                let clear = builder.filled(Shape::VEC4, 0.0);
                return builder.select(is_discarded, clear, color);
            }
            Output::Picture | Output::Filter => builder.number(Scalar::Bool, 1.0),
        };
        either(builder, is_read_later, |builder, is_read_later| {
            if is_read_later {
                return self
                    .linker
                    .glue
                    .call(builder, "between_stages", &[color, is_discarded]);
            }
            if self.discarded.is_some() {
                let mut is_discarded = is_discarded;
                if let Some((probe, _)) = self.probing {
                    let probe = builder.load_global(probe);
                    let is_real = builder.binary_with(BinaryOperator::Equal, probe, 0.0);
                    is_discarded =
                        builder.binary(BinaryOperator::LogicalAnd, is_discarded, is_real);
                }
                let accept = Block::from_vec(vec![
                    Statement::Kill,
                    Statement::Return { value: Some(color) },
                ]);
                builder.push(Statement::If {
                    condition: is_discarded,
                    accept,
                    reject: Block::new(),
                });
            }
            color
        })
    }

    fn call_previous(&self, builder: &mut Builder<'_>, position: Value) -> Value {
        let previous = self
            .previous
            .expect("a stage that a later one reads is linked");
        builder.call(previous, &[position])
    }

    fn run_previous(&mut self, builder: &mut Builder<'_>, position: Value) -> Value {
        let color = if self.step.reads_scratch {
            self.linker.read_scratch(builder, self.place, position)
        } else {
            self.call_previous(builder, position)
        };
        self.linker
            .keep_within(builder, self.place, color, position)
    }

    /// Takes the place of an `ImageSample`, an `ImageLoad` or an `ImageQuery`.
    fn read(&mut self, copier: &mut Copier<'_, '_>, texture: &Texture, old: Value) -> Value {
        let source = copier.source;
        if self.replaces(source, old) {
            let has_mips = matches!(
                source.expressions[old],
                Expression::ImageSample {
                    level: SampleLevel::Auto,
                    ..
                }
            );
            return self.read_in_place(copier.builder, has_mips);
        }
        let mut expression = source.expressions[old].clone();
        each_operand_mut(&mut expression, |operand| {
            // The texture and its sampler are not needed.
            if !matches!(source.expressions[*operand], Expression::GlobalVariable(_)) {
                *operand = copier.value(self, *operand);
            }
        });
        let builder = &mut *copier.builder;
        if let Expression::ImageQuery { query, .. } = expression {
            return self
                .linker
                .measure(builder, self.place.step, texture, query);
        }
        let mut read = Read::of(builder, &expression);
        if let (true, Level::Bias(bias)) = (self.place.is_vertex, read.level) {
            read.level = Level::Exact(bias);
        }
        if texture.field().is_some() {
            let is_own = self.step.is_in_place
                && self.step.stage.reads_fields_in_place
                && !self.place.is_vertex;
            let position = if is_own {
                builder.load_global(self.place.position)
            } else {
                self.linker.position_of(builder, texture, &read)
            };
            return self
                .linker
                .read_field(builder, self.place.step, texture, position, is_own);
        }
        if let Some(source) = self.linker.pass.source_of(self.place.step, texture) {
            return self.linker.read_texture(builder, source, texture, read);
        }
        let position = self.linker.position_of(builder, texture, &read);
        self.either_picture(builder, |this, builder, follows| {
            let position = match read.level {
                Level::Fetch(_) => position,
                _ if !follows || this.step.reads_scratch => position,
                _ => this.linker.snap(builder, this.place, position),
            };
            let how = (texture, read.level);
            let position = this.linker.follow_edges(builder, this.place, how, position);
            if !follows {
                return this.read_frame(builder, position, read.level);
            }
            let Some([wanted, sampled]) = this.sample else {
                return this.run_previous(builder, position);
            };
            builder.store_global(wanted, position);
            builder.load_global(sampled)
        })
    }

    /// Reads the picture at the stage's own position. `has_mips` lets derivatives choose the level.
    fn read_in_place(&mut self, builder: &mut Builder<'_>, has_mips: bool) -> Value {
        self.either_picture(builder, |this, builder, follows| {
            if let Some([_, sampled]) = this.sample.filter(|_| follows) {
                return builder.load_global(sampled);
            }
            let position = builder.load_global(this.place.position);
            if follows {
                return this.run_previous(builder, position);
            }
            if this.linker.pass.surface == Surface::Fullscreen {
                let texture = this
                    .unit
                    .textures
                    .iter()
                    .find(|texture| texture.is_picture());
                return this.linker.copy_picture(builder, texture, position);
            }
            let zero = builder.number(Scalar::Float, 0.0);
            let level = if has_mips {
                Level::Bias(zero)
            } else {
                Level::Exact(zero)
            };
            let place = this.place;
            if place.is_vertex {
                return this.read_frame(builder, position, level);
            }
            this.linker
                .read_own_spot(builder, place.step, |linker, builder| {
                    let color = linker.read_frame(builder, position, level);
                    linker.keep_within(builder, place, color, position)
                })
        })
    }

    fn read_frame(&mut self, builder: &mut Builder<'_>, position: Value, level: Level) -> Value {
        let color = self.linker.read_frame(builder, position, level);
        self.linker
            .keep_within(builder, self.place, color, position)
    }

    /// The parameter that an expression names, if it is an array in the buffer.
    fn array_in_buffer(&self, expression: &Expression) -> Option<usize> {
        let Expression::GlobalVariable(global) = expression else {
            return None;
        };
        let index = self.linker.in_buffer(*self.unit.uniforms.get(global)?)?;
        self.linker.params[index].ty.length.and(Some(index))
    }
}

/// Runs a stage's `entry` to find where it reads, which it stores in `wanted`.
fn probe(builder: &mut Builder<'_>, entry: FunctionId, wanted: GlobalId, own: Value) -> Value {
    builder.store_global(wanted, own);
    builder.call(entry, &[]);
    builder.load_global(wanted)
}

impl<'a> Rewrite<'a> for StageLinker<'_, 'a> {
    fn imports(&mut self) -> Option<&mut Imports<'a>> {
        Some(&mut self.imports)
    }

    fn replaces(&self, source: &Function, old: Value) -> bool {
        self.step.is_in_place && self.unit.reads_picture(source, &source.expressions[old])
    }

    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        let expressions = &copier.source.expressions;
        if let Some(texture) = self.unit.texture_of(copier.source, &expressions[old]) {
            return self.read(copier, texture, old);
        }
        match expressions[old] {
            Expression::GlobalVariable(global) if self.unit.uniforms.contains_key(&global) => self
                .linker
                .uniform(copier.builder, &mut self.imports, self.place, global),
            Expression::Access { base, index }
                if let Some(param) = self.array_in_buffer(&expressions[base]) =>
            {
                let element = copier.value(self, index);
                self.linker.param_element(copier.builder, param, element)
            }
            Expression::AccessIndex { base, index }
                if let Some(param) = self.array_in_buffer(&expressions[base]) =>
            {
                let element = copier.builder.number(Scalar::Uint, index.into());
                self.linker.param_element(copier.builder, param, element)
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let expr = copier.value(self, expr);
                let derivative = Expression::Derivative { axis, ctrl, expr };
                let Some((_, records)) = &mut self.probing else {
                    return copier.builder.add(derivative);
                };
                let snaps = self.linker.glue.inline(copier.builder, "snaps", &[]);
                either(copier.builder, snaps, |builder, snaps| match snaps {
                    true => records.difference(builder, axis, expr),
                    false => builder.add(derivative.clone()),
                })
            }
            _ => copier.expression(self, old),
        }
    }

    /// In a stage that a later one reads, `discard` makes that one read transparent.
    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        let runs_again = self.step.reading == Reading::Probed || self.probing.is_some();
        let is_final = self.is_last() && !runs_again;
        if is_final || !matches!(old, Statement::Kill) {
            return copier.statement(self, old);
        }
        let builder = &mut *copier.builder;
        let discarded = *self
            .discarded
            .get_or_insert_with(|| add_private(builder.module, "discarded", Shape::BOOL));
        let yes = builder.number(Scalar::Bool, 1.0);
        builder.store_global(discarded, yes);
    }
}
