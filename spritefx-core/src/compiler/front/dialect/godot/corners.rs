//! Runs `vertex()` at the frame's four corners, and interpolates what it writes.
//!
//! A stage is a function of a position, which a later stage may call anywhere. So the interpolation
//! is in the stage's own code, and the optimiser moves the corners' values to the vertex stage.

use super::builtins::vertex_variables;
use super::modes::Modes;
use super::syntax::Varying;
use super::usage::{callees, has_statement, mentioned, written};
use super::version::Version;
use crate::Scalar;
use crate::compiler::front::glsl::check::Checker;
use crate::compiler::front::glsl::tree::{
    FunctionId, Op, Program, Statement, Storage, VariableId, each_expr, each_root_mut,
};
use crate::compiler::source::{Outcome, Reported, limits};
use naga::{FastHashMap, FastHashSet};

/// The most expressions of a `vertex()` that is copied for each thing that it writes.
const MAX_COPIED_EXPRESSIONS: usize = 2000;

/// In the order of `VERTEX_ID`. Godot's two triangles meet from the first to the third.
const CORNERS: [&str; 4] = ["0.0, 0.0", "0.0, 1.0", "1.0, 1.0", "1.0, 0.0"];

/// A variable that `vertex()` may write.
pub struct Output {
    pub id: VariableId,
    /// What generated code calls it.
    pub name: String,
    is_flat: bool,
}

pub struct Corners {
    vertex: FunctionId,
    modes: Modes,
    version: Version,
    pub outputs: Vec<Output>,
    written: FastHashSet<VariableId>,
    /// Whether a copy of `vertex()` can keep all the outputs in locals.
    can_be_pure: bool,
}

impl Corners {
    pub fn new(
        checker: &mut Checker<'_, '_>,
        vertex: FunctionId,
        varyings: &[Varying<'_>],
        modes: Modes,
        version: Version,
    ) -> Outcome<Self> {
        if let Some(extra) = varyings.get(limits::VARYINGS) {
            let message = format!("a shader has at most {} varyings", limits::VARYINGS);
            return Err(checker.session.errors.error(extra.name.span, message));
        }
        let own = varyings.iter().map(|it| (it.name.text.into(), it.is_flat));
        let names = vertex_variables().map(|name| (name, false)).chain(own);
        let output = |(name, is_flat): (String, bool)| {
            let id = checker.variable_named(&name)?;
            Some(Output { id, name, is_flat })
        };
        let outputs: Vec<Output> = names.filter_map(output).collect();

        let program = checker.program();
        let reached = program.reachable(&[vertex]);
        let discards = |id: &FunctionId| {
            has_statement(&program[*id].body, |it| matches!(it, Statement::Discard))
        };
        if reached.iter().any(discards) {
            let span = program[vertex].span;
            let message = "`vertex()` cannot `discard`";
            return Err(checker.session.errors.error(span, message));
        }
        let body = &program[vertex].body;
        let mut size = 0;
        each_expr(body, &mut |_| size += 1);
        let elsewhere = mentioned(program, &callees(program, vertex));
        Ok(Self {
            vertex,
            modes,
            version,
            written: written(program, &reached),
            can_be_pure: size <= MAX_COPIED_EXPRESSIONS
                && !has_statement(body, |it| matches!(it, Statement::Return(_)))
                && outputs.iter().all(|output| !elsewhere.contains(&output.id)),
            outputs,
        })
    }

    pub fn writes(&self, output: &Output) -> bool {
        self.written.contains(&output.id)
    }

    /// Adds a function from a UV to an output's value there, and gives its name.
    pub fn interpolate(&self, checker: &mut Checker<'_, '_>, output: &Output) -> Outcome<String> {
        let program = checker.program();
        let ty = program[output.id].ty;
        let type_name = program.types.name(ty);
        let array = program.types.array(ty);
        let scalar = array.map_or(ty, |(element, _)| element).scalar();
        let corner = self.corner_function(checker, output, &type_name)?;

        let name = format!("spritefx_at_{}", output.name);
        let mut glsl = format!("{type_name} {name}(vec2 at) {{");
        for (id, unit) in CORNERS.iter().enumerate() {
            glsl += &format!("{type_name} v{id} = {corner}({id}, vec2({unit}));");
        }
        let between = |part: &str| {
            format!(
                "v0{part} + (at.x >= at.y
                    ? (v3{part} - v0{part}) * at.x + (v2{part} - v3{part}) * at.y
                    : (v2{part} - v1{part}) * at.x + (v1{part} - v0{part}) * at.y)"
            )
        };
        glsl += &match (array, self.version) {
            _ if !output.is_flat && scalar == Some(Scalar::Float) => match array {
                None => format!("return {};", between("")),
                Some((_, length)) => {
                    let element = between("[i]");
                    format!("for (int i = 0; i < {length}; i++) v0[i] = {element}; return v0;")
                }
            },
            // Vulkan takes the first vertex of each triangle, and OpenGL the last.
            (_, Version::Four) => "return v0;".into(),
            (_, Version::Three) => "if (at.x >= at.y) return v3; return v2;".into(),
        };
        checker.generated_items(&(glsl + "}"))?;
        Ok(name)
    }

    /// Adds a function from a corner's index and UV to an output's value, and gives its name.
    fn corner_function(
        &self,
        checker: &mut Checker<'_, '_>,
        output: &Output,
        type_name: &str,
    ) -> Outcome<String> {
        // Godot 3's world is the viewport's pixels.
        let matrix = match self.version {
            Version::Three => "spritefx_view * spritefx_model",
            Version::Four => "spritefx_model",
        };
        let mut start = "spritefx_corner * spritefx_size - spritefx_pivot".to_owned();
        if self.modes.starts_transformed {
            start = format!("spritefx_transform({matrix}, {start})");
        }
        let mut result = output.name.clone();
        if self.modes.ends_transformed && result == "spritefx_VERTEX" {
            result = format!("spritefx_untransform({matrix}, {result})");
        }
        let name = format!("spritefx_corner_{}", output.name);
        checker.generated_items(&format!(
            "{type_name} {name}(int spritefx_id, vec2 spritefx_corner) {{
                spritefx_VERTEX_ID = spritefx_id;
                spritefx_VERTEX = {start};
                spritefx_UV = spritefx_corner;
                spritefx_COLOR = vec4(1.0);
                spritefx_POINT_SIZE = 1.0;
                vertex();
                return {result};
            }}"
        ))?;
        if self.can_be_pure {
            let function = checker.functions_named(&name).pop().ok_or(Reported)?;
            self.make_pure(&mut checker.session.program, function);
        }
        Ok(name)
    }

    /// Copies `vertex()` into a function that calls it, with locals for the outputs. Only such a
    /// function can be moved to the vertex stage.
    fn make_pure(&self, program: &mut Program, function: FunctionId) {
        let copied = program[self.vertex].body.clone();
        let mut locals = FastHashMap::default();
        let mut declarations = Vec::new();
        for output in &self.outputs {
            let global = program[output.id].clone();
            let local = program.add_variable(&global.name, global.ty, Storage::Local, global.span);
            program[local].written = true;
            locals.insert(output.id, local);
            declarations.push(Statement::Declare(local, None));
        }
        let body = &mut program[function].body;
        // The call comes just before the return.
        let call = body.len() - 2;
        body.splice(call..=call, copied);
        body.splice(..0, declarations);
        each_root_mut(body, &mut |root| {
            root.each_mut(&mut |expr| {
                if let Some(&local) = expr.variable().and_then(|id| locals.get(&id)) {
                    expr.op = Op::Variable(local);
                }
            });
        });
    }
}
