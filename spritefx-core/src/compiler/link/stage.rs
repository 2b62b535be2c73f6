//! Copies one stage into the linked module, as a function from a position to a colour.

use super::linker::{Linker, Reach, add_private};
use super::reads::{Level, Read};
use super::uniforms::Place;
use crate::Scalar;
use crate::compiler::front::{Texture, Unit};
use crate::compiler::ir::visit::each_operand_mut;
use crate::compiler::ir::{
    self, Builder, Copier, FunctionId, GlobalId, Imports, Rewrite, Shape, Value,
};
use crate::compiler::plan::{Reading, Step};
use naga::{Block, Expression, Function, Module, SampleLevel, Statement};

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
        Self {
            linker,
            imports: Imports::new(&unit.module),
            unit,
            step,
            place: Place {
                step: index,
                position: add_private(module, "position", Shape::VEC2),
                reach,
            },
            previous,
            sample,
            discarded: None,
        }
    }

    /// The reach of the stage's own result.
    pub fn reach(&mut self, module: &mut Module) -> Reach {
        let Some(padding) = self.unit.padding else {
            return self.place.reach;
        };
        let mut builder = Builder::new(module, "reach");
        let before = self.place.reach.value(&mut builder);
        let padding = ir::inline(self, &mut builder, padding, &[]);
        let reach = self
            .linker
            .glue
            .inline(&mut builder, "add_padding", &[before, padding]);
        Reach(Some(builder.finish_with(reach)))
    }

    pub fn function(&mut self, module: &mut Module) -> FunctionId {
        let entry = ir::import_function(self, module, self.unit.entry);
        let ty = Shape::VEC2.handle(module);
        let mut builder = Builder::new(module, &format!("stage_{}", self.unit.name));
        let own = builder.argument("position", ty, None);
        builder.store_global(self.place.position, own);
        if let Some([wanted, sampled]) = self.sample {
            let mut position = own;
            if self.step.reading == Reading::Probed {
                builder.store_global(wanted, own);
                builder.call(entry, &[]);
                position = builder.load_global(wanted);
            }
            let color = self.run_previous(&mut builder, position);
            builder.store_global(sampled, color);
        }
        let color = self.run(&mut builder, entry);
        builder.finish_with(color)
    }

    fn is_last(&self) -> bool {
        self.place.step + 1 == self.linker.pass.steps.len()
    }

    /// Runs the stage for its result.
    fn run(&mut self, builder: &mut Builder<'_>, entry: FunctionId) -> Value {
        let mut is_discarded = builder.number(Scalar::Bool, 0.0);
        if let Some(discarded) = self.discarded {
            builder.store_global(discarded, is_discarded);
        }
        let mut color = builder.call(entry, &[]);
        if let Some(discarded) = self.discarded {
            is_discarded = builder.load_global(discarded);
        }
        if self.step.alpha_is_ignored {
            color = self.linker.glue.inline(builder, "ignore_alpha", &[color]);
        }
        if !self.is_last() {
            return self
                .linker
                .glue
                .call(builder, "between_stages", &[color, is_discarded]);
        }
        if self.discarded.is_some() {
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
    }

    fn run_previous(&mut self, builder: &mut Builder<'_>, position: Value) -> Value {
        let previous = self
            .previous
            .expect("a stage that a later one reads is linked");
        let color = builder.call(previous, &[position]);
        self.linker
            .keep_within(builder, self.place, color, position)
    }

    /// Takes the place of an `ImageSample`, an `ImageLoad` or an `ImageQuery`.
    fn read(&mut self, copier: &mut Copier<'_, '_>, texture: &Texture, old: Value) -> Value {
        let source = copier.source;
        if self.replaces(source, old) {
            return self.read_in_place(copier.builder, &source.expressions[old]);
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
        let read = Read::of(builder, &expression);
        if let Some(source) = self.linker.pass.source_of(self.place.step, texture) {
            return self.linker.read_texture(builder, source, texture, read);
        }
        let position = self.linker.position_of(builder, self.place, texture, &read);
        match self.sample {
            Some([wanted, sampled]) => {
                builder.store_global(wanted, position);
                builder.load_global(sampled)
            }
            None if self.place.step > 0 => self.run_previous(builder, position),
            None => self.read_frame(builder, position, read.level),
        }
    }

    fn read_in_place(&mut self, builder: &mut Builder<'_>, expression: &Expression) -> Value {
        if let Some([_, sampled]) = self.sample {
            return builder.load_global(sampled);
        }
        let position = builder.load_global(self.place.position);
        let zero = builder.number(Scalar::Float, 0.0);
        let level = match expression {
            Expression::ImageSample {
                level: SampleLevel::Auto,
                ..
            } => Level::Bias(zero),
            _ => Level::Exact(zero),
        };
        self.read_frame(builder, position, level)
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
            _ => copier.expression(self, old),
        }
    }

    /// In a stage that a later one reads, `discard` makes that one read transparent.
    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        let is_final = self.is_last() && self.step.reading != Reading::Probed;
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
