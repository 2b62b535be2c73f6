//! Lets WGSL use what GLSL includes declare. naga is given an empty function with the same
//! signature for each that the shader names, and the GLSL that is written calls the real one.

use super::annotations::Annotations;
use super::declarations::Declarations;
use super::scan::{is_free_word, text_at, with_depths};
use super::source::Source;
use super::spelling::type_name;
use super::text::Text;
use crate::Scalar;
use crate::compiler::front::glsl::check::Checker;
use crate::compiler::front::glsl::parse::parse;
use crate::compiler::front::glsl::preprocess::{Token, TokenKind};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::glsl::tree::{Direction, FunctionId, Type, VariableId};
use crate::compiler::source::{Error, Outcome, Reported, Span};
use naga::{FastHashMap, FastHashSet};

/// The macro of `geometry.glsl`. It is no constant, so WGSL's code reads it through a call.
const FRAME_SIZE: &str = "FRAME_SIZE";
const FRAME_SIZE_CALL: &str = "spritefx_frame_size";
/// What it is in an annotation, as some of those take no macros.
const FRAME_SIZE_FORMULA: &str = "min(iResolution.x, iResolution.y)";

#[derive(Default)]
pub struct Helpers {
    /// The GLSL's first lines.
    pub header: Text,
    /// The names that the includes take.
    pub taken: FastHashSet<String>,
    /// Their declarations in WGSL.
    pub stubs: Text,
    /// The name in GLSL of each of those functions and structs.
    pub glsl_names: FastHashMap<String, String>,
    /// For each call of an overloaded function, by its token's offset, the overload's own name. And
    /// for each `FRAME_SIZE`, what stands for it.
    pub overloads: FastHashMap<u32, String>,
}

struct Loader<'a, 'c, 's> {
    checker: Checker<'c, 's>,
    declarations: &'a Declarations<'s>,
    helpers: Helpers,
    /// The constants that have been looked for.
    tried: FastHashSet<&'s str>,
}

impl Helpers {
    pub fn load<'s>(
        session: &mut Session<'s>,
        source: &Source<'s>,
        declarations: &Declarations<'s>,
        annotations: &Annotations<'s>,
    ) -> Outcome<Self> {
        let mut helpers = Self::default();
        helpers.header.push("#version 330\n", source.span);
        for (include, span) in &source.includes {
            helpers.header.push(format!("#include {include}\n"), *span);
        }
        if source.includes.is_empty() {
            return Ok(helpers);
        }
        let mut alone = helpers.header.clone();
        alone.push("void main() {}", source.span);
        let plan = session.stage(|session| alone.into_plan(session, source.files[0]))?;
        let pass = plan.passes.last().ok_or(Reported)?;
        let outermost = with_depths(&pass.text.tokens)
            .filter(|&(_, token, depth)| depth == 0 && token.kind == TokenKind::Word)
            .map(|(_, token, _)| token.text);
        let macros = session.sources.files().flat_map(|file| macros(file.text));
        helpers.taken = outermost.chain(macros).map(str::to_owned).collect();
        helpers.declare_frame_size(source, annotations);

        let items = session
            .stage(|session| Ok(parse(&pass.text.tokens, pass.language, &mut session.errors)))?;
        session.stage(|session| {
            let mut checker = Checker::new(session);
            checker.generated_items(&pass.dialect.prelude)?;
            checker.user_items(&items, pass.language);
            let mut loader = Loader {
                checker,
                declarations,
                helpers,
                tried: FastHashSet::default(),
            };
            loader.declare_used(&source.tokens)?;
            for formula in &annotations.formulas {
                let tokens: Vec<_> = formula.tokens.iter().map(|&(_, token)| token).collect();
                loader.declare_used(&tokens)?;
            }
            Ok(loader.helpers)
        })
    }

    /// Does nothing if no include has `FRAME_SIZE`, or if the shader declares that name anywhere.
    fn declare_frame_size(&mut self, source: &Source<'_>, annotations: &Annotations<'_>) {
        let tokens = &source.tokens;
        let uses = (0..tokens.len())
            .filter(|&index| tokens[index].text == FRAME_SIZE && is_free_word(tokens, index));
        let is_declaration = |index: usize| {
            let before = text_at(tokens, index.wrapping_sub(1));
            matches!(before, "const" | "fn" | "let" | "override" | "var")
                || text_at(tokens, index + 1) == ":"
        };
        if !self.taken.contains(FRAME_SIZE) || uses.clone().any(is_declaration) {
            return;
        }
        let call = FRAME_SIZE_CALL;
        let definition = format!("#define {call}() {FRAME_SIZE}\n");
        self.header.push(definition, source.span);
        let stub = format!(" fn {call}() -> f32 {{ return 0; }}");
        self.stubs.push(stub, source.span);
        self.glsl_names.insert(call.into(), call.into());
        let calls = uses.map(|index| (tokens[index].span.start, format!("{call}()")));
        self.overloads.extend(calls);
        for (_, token) in annotations.formulas.iter().flat_map(|it| &it.tokens) {
            if token.text == FRAME_SIZE {
                self.overloads
                    .insert(token.span.start, FRAME_SIZE_FORMULA.into());
            }
        }
    }
}

/// The names after `#define`.
fn macros(text: &str) -> impl Iterator<Item = &str> {
    let definitions = text.split("define").skip(1);
    definitions.filter_map(|rest| {
        let is_outside_name = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        rest.strip_prefix([' ', '\t'])?
            .trim_start()
            .split(is_outside_name)
            .next()
    })
}

/// The number of arguments in the brackets that `tokens` start with.
fn argument_count(tokens: &[Token<'_>]) -> usize {
    let inside = with_depths(tokens)
        .skip(1)
        .take_while(|&(.., depth)| depth > 0);
    let mut count = 0;
    let mut starts_argument = true;
    for (_, token, depth) in inside {
        count += usize::from(starts_argument);
        starts_argument = (depth, token.text) == (1, ",");
    }
    count
}

impl<'s> Loader<'_, '_, 's> {
    /// The shader's own declarations hide those of the includes.
    fn declare_used(&mut self, tokens: &[Token<'s>]) -> Outcome<()> {
        for (index, &token) in tokens.iter().enumerate() {
            if !is_free_word(tokens, index) || self.declarations.items.contains_key(token.text) {
                continue;
            }
            if text_at(tokens, index + 1) == "(" {
                let declared = self.function(token, &tokens[index + 1..]);
                declared.map_err(|error| self.checker.session.errors.report(error))?;
            } else if self.helpers.taken.contains(token.text) && self.tried.insert(token.text) {
                self.constant(token);
            }
        }
        Ok(())
    }

    fn constant(&mut self, name: Token<'s>) -> Option<()> {
        let outer = std::mem::take(&mut self.checker.session.errors);
        let value = self.checker.generated_expression(name.text);
        self.checker.session.errors = outer;
        let value = value.ok()?;
        let scalar = value.ty.scalar()?;
        let number = |&word: &u32| match scalar {
            Scalar::Float => format!("{:?}", f32::from_bits(word)),
            Scalar::Bool => (word != 0).to_string(),
            Scalar::Int | Scalar::Uint => scalar.decode(word).to_string(),
        };
        let numbers: Vec<String> = value.constant()?.iter().map(number).collect();
        let ty = type_name(value.ty)?;
        let stub = format!(" const {} = {ty}({});", name.text, numbers.join(", "));
        self.helpers.stubs.push(stub, name.span);
        Some(())
    }

    /// WGSL has no overloads. Each has a name with its parameters' types, such as `hash_vec2i`, and
    /// the plain name serves wherever the number of arguments leaves one.
    fn function(&mut self, name: Token<'s>, arguments: &[Token<'s>]) -> Result<(), Error> {
        let overloads = self.checker.functions_named(name.text);
        let (id, own_name) = match overloads[..] {
            _ if name.text == "main" => return Ok(()),
            [] => {
                let stems = name
                    .text
                    .match_indices('_')
                    .map(|(end, _)| &name.text[..end]);
                let mut overloads = stems.flat_map(|stem| self.checker.functions_named(stem));
                let Some(id) = overloads.find(|&id| self.overload_name(id) == name.text) else {
                    return Ok(());
                };
                (id, name.text.to_owned())
            }
            [only] => (only, name.text.to_owned()),
            _ => {
                let id = self.choose(name, &overloads, argument_count(arguments))?;
                let own_name = self.overload_name(id);
                let calls = &mut self.helpers.overloads;
                calls.insert(name.span.start, own_name.clone());
                (id, own_name)
            }
        };
        if self.helpers.glsl_names.contains_key(&own_name) {
            return Ok(());
        }
        let stub = self.stub(id, &own_name, name.span).ok_or_else(|| {
            let message = format!("`{}` has a type that WGSL cannot give it", name.text);
            Error::new(name.span, message)
        })?;
        self.helpers.stubs.push(stub, name.span);
        let glsl_name = self.checker.program()[id].name.clone();
        self.helpers.glsl_names.insert(own_name, glsl_name);
        Ok(())
    }

    fn choose(
        &self,
        name: Token<'_>,
        overloads: &[FunctionId],
        arguments: usize,
    ) -> Result<FunctionId, Error> {
        let program = self.checker.program();
        let fits = |id: &&FunctionId| program[**id].parameters.len() == arguments;
        if let [&only] = overloads.iter().filter(fits).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
        let quoted = |&id: &FunctionId| format!("`{}`", self.overload_name(id));
        let names: Vec<String> = overloads.iter().map(quoted).collect();
        let message = format!(
            "`{}` has several forms, and the number of arguments does not choose one",
            name.text
        );
        let help = format!("call one of {}", names.join(", "));
        Err(Error::new(name.span, message).help(Some(help)))
    }

    fn overload_name(&self, id: FunctionId) -> String {
        let program = self.checker.program();
        let add = |name: String, &parameter: &VariableId| {
            let ty = program[parameter].ty;
            let ty = type_name(ty).unwrap_or_else(|| program.types.name(ty));
            let ty = ty.replace(|c: char| !c.is_ascii_alphanumeric(), "");
            format!("{name}_{ty}")
        };
        let parameters = &program[id].parameters;
        parameters.iter().fold(program[id].name.clone(), add)
    }

    fn stub(&mut self, id: FunctionId, name: &str, span: Span) -> Option<String> {
        let function = &self.checker.program()[id];
        let result = function.result;
        let mut parameters = Vec::new();
        for (index, parameter) in function.parameters.clone().into_iter().enumerate() {
            let ty = self.ty(self.checker.program()[parameter].ty, span)?;
            parameters.push(match self.checker.program().direction(parameter) {
                Direction::In => format!("argument{index}: {ty}"),
                _ => format!("argument{index}: ptr<function, {ty}>"),
            });
        }
        let head = format!(" fn {name}({})", parameters.join(", "));
        if result == Type::Void {
            return Some(format!("{head} {{}}"));
        }
        let result = self.ty(result, span)?;
        Some(format!("{head} -> {result} {{ return {result}(); }}"))
    }

    /// Declares a struct when it is first needed.
    fn ty(&mut self, ty: Type, span: Span) -> Option<String> {
        let types = &self.checker.program().types;
        if let Some((element, length)) = types.array(ty) {
            return Some(format!("array<{}, {length}>", self.ty(element, span)?));
        }
        if !matches!(ty, Type::Struct(_)) {
            return type_name(ty);
        }
        let glsl_name = types.name(ty);
        let members = types.members(ty).to_vec();
        let is_hidden = self.declarations.items.contains_key(&*glsl_name);
        let name = format!("{glsl_name}{}", if is_hidden { "_glsl" } else { "" });
        if self
            .helpers
            .glsl_names
            .insert(name.clone(), glsl_name)
            .is_none()
        {
            let mut stub = format!(" struct {name} {{");
            for member in members {
                stub += &format!(" {}: {},", member.name, self.ty(member.ty, span)?);
            }
            self.helpers.stubs.push(stub + " }", span);
        }
        Some(name)
    }
}
