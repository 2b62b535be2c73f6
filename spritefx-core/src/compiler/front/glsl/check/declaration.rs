//! Types as they are written, and declarations of variables and structs.

use super::Checker;
use super::interface::{InterfaceKind, InterfaceVariable};
use super::qualifier::{Place, Qualifiers};
use super::scope::Symbol;
use crate::compiler::front::glsl::parse::ast::{
    self, ArraySize, Declaration, Declarator, Name, TypeSpec,
};
use crate::compiler::front::glsl::tree::{Block, Expr, Statement, Storage, Type};
use crate::compiler::source::{Error, Outcome, Reported, Span, limits};

/// A type that may still be waiting for an initialiser to give its length.
#[derive(Clone, Copy)]
pub enum Written {
    Complete(Type),
    UnsizedArray(Type, Span),
}

impl Written {
    pub fn element(self) -> Type {
        let (Self::Complete(ty) | Self::UnsizedArray(ty, _)) = self;
        ty
    }
}

const COMMON_TYPES: &str =
    "void float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 sampler2D";

impl<'s> Checker<'_, 's> {
    pub(super) fn named_type(&mut self, name: Name<'s>) -> Outcome<Type> {
        match (Type::from_name(name.text), self.scope.get(name.text)) {
            (Some(ty), None) | (_, Some(&Symbol::Type(ty))) => Ok(ty),
            (_, Some(Symbol::Broken)) => Err(Reported),
            (_, Some(_)) => Err(self.error(name.span, format!("`{}` is not a type", name.text))),
            (None, None) => {
                let structs = self.scope.names(|symbol| matches!(symbol, Symbol::Type(_)));
                let error = Error::new(name.span, format!("unknown type `{}`", name.text));
                let hlsl = name
                    .text
                    .strip_prefix("float")
                    .filter(|size| matches!(*size, "2" | "3" | "4"));
                Err(self.report(match hlsl {
                    Some(size) => error.help(Some(format!("write `vec{size}`"))),
                    None => error.suggest(name.text, COMMON_TYPES.split(' ').chain(structs)),
                }))
            }
        }
    }

    pub(super) fn written_type(&mut self, spec: &TypeSpec<'s>) -> Outcome<Written> {
        let base = match &spec.members {
            None => self.named_type(spec.name)?,
            Some(members) => {
                let ty = self.structure(spec.name, members);
                if spec.name.text != "struct" {
                    self.declare(spec.name, ty.map_or(Symbol::Broken, Symbol::Type))?;
                }
                ty?
            }
        };
        self.with_array(Written::Complete(base), spec.array.as_ref())
    }

    pub(super) fn with_array(
        &mut self,
        base: Written,
        size: Option<&ArraySize<'s>>,
    ) -> Outcome<Written> {
        let Some(size) = size else { return Ok(base) };
        let element = match base {
            Written::Complete(Type::Void) => {
                return Err(self.error(size.span, "an array cannot hold `void`"));
            }
            Written::Complete(Type::Array(_)) | Written::UnsizedArray(..) => {
                return Err(self.error(size.span, "arrays of arrays are not in GLSL ES 3.00"));
            }
            Written::Complete(element) => element,
        };
        let Some(length) = &size.length else {
            return Ok(Written::UnsizedArray(element, size.span));
        };
        let length = self.expression(length)?;
        match length.number().filter(|_| length.ty.is_integer()) {
            Some(number) => self
                .array_type(element, number, length.span)
                .map(Written::Complete),
            None => Err(self.error(length.span, "an array's length must be a constant integer")),
        }
    }

    pub(super) fn array_type(&mut self, element: Type, length: f64, span: Span) -> Outcome<Type> {
        if length < 1.0 {
            return Err(self.error(
                span,
                format!("an array's length must be at least 1, but is {length}"),
            ));
        }
        if length > limits::ARRAY_LENGTH.into() {
            return Err(self.error(
                span,
                format!(
                    "an array of {length} elements is past the limit of {}",
                    limits::ARRAY_LENGTH
                ),
            ));
        }
        let ty = self.session.program.types.array_of(element, length as u32);
        self.within_size(ty, span)
    }

    fn within_size(&mut self, ty: Type, span: Span) -> Outcome<Type> {
        if self.program().types.components(ty) > limits::VALUE_COMPONENTS {
            return Err(self.error(
                span,
                format!(
                    "this type holds more than the limit of {} numbers",
                    limits::VALUE_COMPONENTS
                ),
            ));
        }
        Ok(ty)
    }

    pub(super) fn complete(&mut self, ty: Written) -> Outcome<Type> {
        match ty {
            Written::Complete(ty) => Ok(ty),
            Written::UnsizedArray(_, span) => Err(self.error(span, "this array needs a length")),
        }
    }

    fn structure(&mut self, name: Name<'s>, members: &[Declaration<'s>]) -> Outcome<Type> {
        let mut fields = Vec::new();
        let mut names = naga::FastHashSet::default();
        for member in members {
            if member.ty.members.is_some() && self.strict {
                return Err(self.error(
                    member.ty.name.span,
                    "a struct cannot be defined inside another",
                ));
            }
            let base = self.written_type(&member.ty)?;
            self.qualifiers(&member.ty, base.element(), Place::Member)?;
            if member.declarators.is_empty() || base.element() == Type::Void {
                return Err(self.error(
                    member.ty.name.span,
                    "a member needs a name, and a type that is not `void`",
                ));
            }
            for Declarator {
                name,
                array,
                initializer,
                ..
            } in &member.declarators
            {
                if let Some(initializer) = initializer {
                    return Err(self.error(initializer.span, "a member cannot have an initialiser"));
                }
                if !names.insert(name.text) {
                    return Err(self.error(name.span, format!("`{}` is a member twice", name.text)));
                }
                let ty = self.with_array(base, array.as_ref())?;
                fields.push((name.text.to_owned(), self.complete(ty)?));
            }
        }
        let ty = self.session.program.types.add_struct(name.text, fields);
        if let Type::Struct(id) = ty
            && self.program().types.structure(id).depth > limits::NESTING
        {
            return Err(self.error(
                name.span,
                format!("structs nest deeper than the limit of {}", limits::NESTING),
            ));
        }
        self.within_size(ty, name.span)
    }

    pub(super) fn global_declaration(&mut self, declaration: &Declaration<'s>) {
        let mut initializers = std::mem::take(&mut self.initializers);
        self.declaration(declaration, Place::Global, &mut initializers);
        self.initializers = initializers;
    }

    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration<'s>,
        place: Place,
        block: &mut Block,
    ) {
        let head = self.written_type(&declaration.ty).and_then(|base| {
            if declaration.declarators.is_empty() {
                self.complete(base)?;
            }
            Ok((
                base,
                self.qualifiers(&declaration.ty, base.element(), place)?,
            ))
        });
        self.declarators(declaration, head, place, block);
    }

    /// A block with an instance name is one uniform struct; without, each member is a uniform.
    pub(super) fn interface_block(&mut self, block: &Declaration<'s>) -> Outcome<()> {
        let qualifiers = self.qualifiers(&block.ty, Type::Void, Place::Global)?;
        if qualifiers.storage != "uniform" && (self.strict || qualifiers.storage != "in") {
            return Err(self.error(block.ty.name.span, "a block must be `uniform`"));
        }
        let members = block.ty.members.as_deref().unwrap_or_default();
        if block.declarators.is_empty() {
            for member in members {
                let head = self.written_type(&member.ty).map(|base| (base, qualifiers));
                self.declarators(member, head, Place::Global, &mut Vec::new());
            }
        } else {
            let head = self
                .structure(block.ty.name, members)
                .map(|ty| (Written::Complete(ty), qualifiers));
            self.declarators(block, head, Place::Global, &mut Vec::new());
        }
        Ok(())
    }

    fn declarators(
        &mut self,
        declaration: &Declaration<'s>,
        head: Outcome<(Written, Qualifiers<'s>)>,
        place: Place,
        block: &mut Block,
    ) {
        for declarator in &declaration.declarators {
            let symbol = head.and_then(|(base, qualifiers)| {
                let (ty, value) = self.initialised(base, declarator)?;
                self.variable(
                    declaration,
                    declarator,
                    (ty, value),
                    qualifiers,
                    place,
                    block,
                )
            });
            self.declare(declarator.name, symbol.unwrap_or(Symbol::Broken))
                .ok();
        }
    }

    /// The type and first value of a declarator.
    fn initialised(
        &mut self,
        base: Written,
        declarator: &Declarator<'s>,
    ) -> Outcome<(Type, Option<Expr>)> {
        let written = self.with_array(base, declarator.array.as_ref())?;
        if written.element() == Type::Void {
            return Err(self.error(declarator.name.span, "a variable cannot be `void`"));
        }
        match &declarator.initializer {
            None => Ok((self.complete(written)?, None)),
            Some(initializer) => self
                .initializer(initializer, written)
                .map(|value| (value.ty, Some(value))),
        }
    }

    fn initializer(&mut self, initializer: &ast::Expr<'s>, written: Written) -> Outcome<Expr> {
        let ast::ExprKind::List(items) = &initializer.kind else {
            let value = self.expression(initializer)?;
            let ty = match written {
                Written::Complete(ty) => ty,
                Written::UnsizedArray(element, span) => {
                    let length = self
                        .program()
                        .types
                        .array(value.ty)
                        .map_or(1, |(_, length)| length);
                    self.array_type(element, length.into(), span)?
                }
            };
            return self.coerce(value, ty);
        };
        let ty = match written {
            Written::Complete(ty) => ty,
            Written::UnsizedArray(element, span) => {
                self.array_type(element, items.len() as f64, span)?
            }
        };
        let parts = self.program().types.parts(ty);
        if parts.len() != items.len() || parts.is_empty() {
            return Err(self.error(
                initializer.span,
                format!(
                    "`{}` has {} part(s), but the list has {}",
                    self.type_name(ty),
                    parts.len(),
                    items.len()
                ),
            ));
        }
        let values = items
            .iter()
            .zip(parts)
            .map(|(item, part)| self.initializer(item, Written::Complete(part)))
            .collect::<Outcome<_>>()?;
        self.construct(ty, values, initializer.span)
    }

    fn variable(
        &mut self,
        declaration: &Declaration<'s>,
        &Declarator { name, position, .. }: &Declarator<'s>,
        (ty, value): (Type, Option<Expr>),
        qualifiers: Qualifiers<'s>,
        place: Place,
        block: &mut Block,
    ) -> Outcome<Symbol> {
        if self.program().types.has_sampler(ty) && qualifiers.storage != "uniform" {
            return Err(self.error(name.span, "a sampler must be a uniform or a parameter"));
        }
        let initial = value.as_ref().and_then(Expr::constant).cloned();
        match (&value, &initial, qualifiers) {
            (_, Some(words), Qualifiers { constant: true, .. }) => {
                return Ok(Symbol::Constant(words.clone(), ty));
            }
            (None, _, Qualifiers { constant: true, .. }) => {
                return Err(self.error(name.span, "a `const` variable needs a value"));
            }
            (Some(value), _, Qualifiers { constant: true, .. }) if self.strict => {
                let error = Error::new(
                    value.span,
                    "the value of a `const` variable must be a constant expression",
                );
                return Err(self.report(error.help(Some("remove `const`".into()))));
            }
            (
                Some(value),
                None,
                Qualifiers {
                    storage: "uniform", ..
                },
            ) => {
                return Err(self.error(
                    value.span,
                    "a uniform's default must be a constant expression",
                ));
            }
            (
                Some(value),
                _,
                Qualifiers {
                    storage: storage @ ("in" | "out"),
                    ..
                },
            ) => {
                return Err(self.error(
                    value.span,
                    format!("an `{storage}` variable cannot have an initialiser"),
                ));
            }
            _ => {}
        }
        let (storage, kind) = match qualifiers.storage {
            "uniform" => (Storage::Uniform, Some(InterfaceKind::Uniform)),
            "in" => (Storage::Uniform, Some(InterfaceKind::Input)),
            "out" => (Storage::Private, Some(InterfaceKind::Output)),
            _ => (
                if place == Place::Global {
                    Storage::Private
                } else {
                    Storage::Local
                },
                None,
            ),
        };
        let id = self
            .session
            .program
            .add_variable(name.text, ty, storage, name.span);
        self.interface.extend(kind.map(|kind| InterfaceVariable {
            id,
            kind,
            position,
            tokens: declaration.tokens.clone(),
            initial,
        }));
        if storage == Storage::Uniform || qualifiers.constant {
            self.read_only.insert(id);
        }
        if storage != Storage::Uniform {
            block.push(Statement::Declare(id, value));
        }
        Ok(Symbol::Variable(id))
    }
}
