//! Joins checked stages into one module with entry points.
//!
//! The glue is GLSL too, compiled by the same front end: the `.glsl` files here, and text written
//! for the effect at hand. `reads` turns each texture read into a call of that glue, `values`
//! gives the uniforms their values, `varyings` passes values between the stages, and `entries`
//! writes the two entry points.

mod entries;
mod reads;
mod values;
mod varyings;

pub use entries::sprite_words;

use crate::abi::{self, input, output};
use crate::compiler::analyze::Behaviour;
use crate::compiler::front::glsl::check::{Checker, Symbol};
use crate::compiler::front::glsl::lower::Entries;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{
    Expr, Function, FunctionId, Program, Statement, Storage, Type, VariableId, each_expr,
    each_statement_mut,
};
use crate::compiler::front::interface::Interface;
use crate::compiler::front::unit::Unit;
use crate::compiler::source::{Outcome, Reported, Span};
use crate::{Input, Scalar, Source};
use naga::{FastHashMap, FastHashSet};

/// A unit in a module. Channel 0 of each stage after the first is the stage before it.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub unit: &'a Unit,
    pub behaviour: Behaviour,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    /// The whole viewport, with this in place of channel 0.
    Fullscreen(Source),
    Sprite,
}

pub struct Linked {
    pub program: Program,
    pub entries: Entries,
    /// The bindings and overrides that a pipeline may count on.
    pub declared: Vec<VariableId>,
    pub inputs: Vec<Input>,
}

struct Linker<'a, 's> {
    checker: Checker<'a, 's>,
    stages: &'a [Stage<'a>],
    interface: &'a Interface,
    surface: Surface,
    optimize: bool,
    /// Whether the vertex stage works out where a sprite's own spot is in the atlas.
    has_window: bool,
    declared: Vec<VariableId>,
    inputs: Vec<Input>,
    aliases: FastHashMap<VariableId, String>,
}

/// A flag for the glue alone: v = 0 is the top row.
const TOP_DOWN: u32 = 128;

const FLAGS: [(&str, u32); 19] = [
    ("LINEAR", input::LINEAR),
    ("PREMULTIPLIED", input::PREMULTIPLIED),
    ("PREMULTIPLIED_LINEAR", input::PREMULTIPLIED_LINEAR),
    ("OPAQUE", input::OPAQUE),
    ("NEAREST", input::NEAREST),
    ("MIPMAP", input::MIPMAP),
    ("SHADER_FILTER", input::SHADER_FILTER),
    ("LAST_LEVEL_SHIFT", input::LAST_LEVEL_SHIFT),
    ("TOP_DOWN", TOP_DOWN),
    ("OUTPUT_LINEAR", output::LINEAR),
    ("OUTPUT_CLAMP", output::CLAMP),
    ("OUTPUT_ALPHA", output::ALPHA),
    ("OUTPUT_PREMULTIPLY", output::PREMULTIPLY),
    ("OUTPUT_CUTOUT", output::CUTOUT),
    ("OUTPUT_MULTISAMPLED", output::MULTISAMPLED),
    ("OUTPUT_TRIM", output::TRIM),
    ("REGIONS_PER_ROW", abi::REGIONS_PER_ROW),
    ("MAX_REGIONS", abi::MAX_REGIONS),
    ("MAX_PADDING", super::front::padding::MAX_TEXELS as u32),
];

/// Links a copy of the session's program, so that other modules can be linked from the same units.
pub fn link(
    session: &mut Session<'_>,
    stages: &[Stage<'_>],
    interface: &Interface,
    surface: Surface,
    optimize: bool,
) -> Outcome<Linked> {
    let saved = (session.program.clone(), session.formulas.clone());
    let (declared, inputs, aliases) = Default::default();
    let mut linker = Linker {
        checker: Checker::new(session),
        stages,
        interface,
        surface,
        optimize,
        has_window: false,
        declared,
        inputs,
        aliases,
    };
    let entries = linker.link();
    let Linker {
        declared, inputs, ..
    } = linker;
    let program = std::mem::replace(&mut session.program, saved.0);
    session.formulas = saved.1;
    Ok(Linked {
        program,
        entries: entries?,
        declared,
        inputs,
    })
}

impl Linker<'_, '_> {
    fn link(&mut self) -> Outcome<Entries> {
        for (name, value) in FLAGS {
            self.checker
                .alias(name, Symbol::Constant([value].into(), Type::UINT));
        }
        self.declare(
            "output_flags",
            Type::UINT,
            Storage::Override(abi::OUTPUT_OVERRIDE as u16),
        );
        self.checker.generated_items(include_str!("common.glsl"))?;
        self.bind("frame", abi::FRAME_BINDING)?;
        self.declare_params()?;
        match self.surface {
            Surface::Sprite => self.sprite_entries(),
            Surface::Fullscreen(_) => self.fullscreen_entries(),
        }
    }

    fn program(&mut self) -> &mut Program {
        &mut self.checker.session.program
    }

    fn is_padded(&self) -> bool {
        self.stages
            .iter()
            .any(|stage| !stage.unit.paddings.is_empty())
    }

    fn declare(&mut self, name: &str, ty: Type, storage: Storage) {
        let id = self
            .program()
            .add_variable(name, ty, storage, Span::default());
        self.checker.alias(name, Symbol::Variable(id));
        self.declared.push(id);
    }

    /// Makes a uniform of the glue a uniform buffer.
    fn bind(&mut self, name: &str, binding: u32) -> Outcome<()> {
        let id = self.checker.variable_named(name).ok_or(Reported)?;
        self.program()[id].storage = Storage::Bound(binding);
        self.declared.push(id);
        Ok(())
    }

    /// The glue's name for a variable of a stage.
    fn alias(&mut self, id: VariableId) -> String {
        let next = format!("variable{}", self.aliases.len());
        let name = self.aliases.entry(id).or_insert_with(|| {
            self.checker.alias(&next, Symbol::Variable(id));
            next
        });
        name.clone()
    }

    /// Compiles one function of glue.
    fn function(
        &mut self,
        result: &str,
        name: &str,
        parameters: &str,
        body: &str,
    ) -> Outcome<FunctionId> {
        self.checker
            .generated_items(&format!("{result} {name}({parameters}) {{ {body} }}"))?;
        self.checker.functions_named(name).pop().ok_or(Reported)
    }

    /// Lets the glue call `name()` for an expression of a stage.
    fn expose(&mut self, name: &str, value: Expr) -> FunctionId {
        let result = value.ty;
        let span = value.span;
        let body = vec![Statement::Return(Some(value))];
        let id = self.program().add_function(Function {
            name: name.into(),
            parameters: Vec::new(),
            result,
            body,
            span,
            formula: false,
        });
        self.checker.alias_function(name, id);
        id
    }

    /// The variables that these functions, and all that they call, use.
    fn used_by(&self, roots: &[FunctionId]) -> FastHashSet<VariableId> {
        let program = self.checker.program();
        let mut used = FastHashSet::default();
        for id in program.reachable(roots) {
            each_expr(&program[id].body, &mut |expr| used.extend(expr.variable()));
        }
        used
    }

    /// Writes `vec4 stageN(vec2 position)` for each stage, and gives the last.
    fn stage_functions(&mut self) -> Outcome<FunctionId> {
        let mut last = Err(Reported);
        for (index, stage) in self.stages.iter().enumerate() {
            let used = self.used_by(&[stage.unit.entry]);
            self.refuse_unknown_inputs(stage.unit, &used)?;
            self.declare(&format!("position{index}"), Type::VEC2, Storage::Private);
            let mut body = format!(
                "position{index} = position;{}",
                self.assign_positions(index, &used)
            );
            self.checker.alias_function("run", stage.unit.entry);
            body += if index + 1 == self.stages.len() {
                "return run();"
            } else {
                self.soften_discards(stage.unit.entry)
            };
            self.replace_array_reads(stage.unit)?;
            self.replace_texture_reads(index)?;
            last = self.function("vec4", &format!("stage{index}"), "vec2 position", &body);
        }
        last
    }

    fn refuse_unknown_inputs(
        &mut self,
        unit: &Unit,
        used: &FastHashSet<VariableId>,
    ) -> Outcome<()> {
        let program = self.checker.program();
        let bound: FastHashSet<VariableId> = unit
            .bindings
            .iter()
            .map(|binding| binding.variable)
            .collect();
        let is_unknown = |id: &&VariableId| {
            program[**id].storage == Storage::Uniform
                && !program.types.has_sampler(program[**id].ty)
                && !bound.contains(*id)
        };
        let Some(variable) = used.iter().filter(is_unknown).min().map(|&id| &program[id]) else {
            return Ok(());
        };
        let message = format!(
            "nothing supplies the input `{}`: an effect's only inputs from the vertex stage are a `vec2` UV and a colour",
            variable.name
        );
        let span = variable.span;
        Err(self.checker.session.errors.error(span, message))
    }

    /// In a stage that a later one reads, `discard` makes that one read transparent, and the
    /// result is clamped as an 8-bit picture's would be. Gives the glue that runs the stage.
    fn soften_discards(&mut self, entry: FunctionId) -> &'static str {
        let program = &mut self.checker.session.program;
        let flag = program.add_variable("discarded", Type::BOOL, Storage::Private, Span::default());
        let mut discards = false;
        for id in program.reachable(&[entry]) {
            each_statement_mut(&mut program[id].body, &mut |statement| {
                if let Statement::Discard = statement {
                    let set = Statement::Declare(
                        flag,
                        Some(Expr::scalar(Scalar::Bool, 1, Span::default())),
                    );
                    *statement = Statement::If(Vec::new(), vec![set, Statement::Return(None)]);
                    discards = true;
                }
            });
        }
        self.checker.alias("discarded", Symbol::Variable(flag));
        match discards {
            true => {
                "discarded = false; vec4 color = run(); return discarded ? vec4(0.0) : clamp(color, 0.0, 1.0);"
            }
            false => "return clamp(run(), 0.0, 1.0);",
        }
    }
}
