//! Types, variables, structs and functions.

use super::ast::{
    ArraySize, Declaration, Declarator, Function, Name, Parameter, Statement, StatementKind,
    TypeSpec,
};
use super::{Parser, keywords};
use crate::compiler::front::glsl::preprocess::{Token, TokenKind};
use crate::compiler::front::glsl::tree::Type;
use crate::compiler::source::Outcome;

impl<'s> Parser<'_, 's> {
    /// A declaration at the top level.
    pub(super) fn item(&mut self) -> Outcome<Statement<'s>> {
        let span = self.peek().span;
        let kind = if self.eat(";") {
            StatementKind::Empty
        } else {
            self.declaration()?
        };
        Ok(Statement { kind, span })
    }

    pub(super) fn at_declaration(&self) -> bool {
        let first = self.peek();
        if first.kind != TokenKind::Word {
            return false;
        }
        if self.at_qualifier() || matches!(first.text, "struct" | "precision") {
            return true;
        }
        let mut distance = 1;
        let mut depth = 0_usize;
        while depth > 0 || self.ahead(distance).text == "[" {
            match self.ahead(distance).text {
                "[" => depth += 1,
                "]" => depth -= 1,
                "" | ";" => return false,
                _ => {}
            }
            distance += 1;
        }
        let next = self.ahead(distance);
        next.kind == TokenKind::Word
            || (matches!(next.text, ";" | ",") && Type::from_name(first.text).is_some())
    }

    /// Anything that starts with a type, up to and including its `;` or body.
    pub(super) fn declaration(&mut self) -> Outcome<StatementKind<'s>> {
        let start = self.position;
        if self.eat("precision") {
            let ty = self.type_spec()?;
            self.expect(";")?;
            return Ok(StatementKind::Precision(Box::new(ty)));
        }
        let qualifiers = self.qualifiers()?;
        // `layout(std140) uniform;` and `invariant name;` change nothing that a picture shows.
        let only_qualifies = match qualifiers[..] {
            [first, _, ..] if first.text == "layout" => self.peek().text == ";",
            [only] if only.text == "invariant" => {
                self.ahead(1).text == ";" && self.new_name().is_ok()
            }
            _ => false,
        };
        if only_qualifies && self.nesting == 0 {
            self.advance();
            return Ok(StatementKind::Empty);
        }
        if !qualifiers.is_empty() && self.peek().text != "struct" && self.ahead(1).text == "{" {
            let ty = TypeSpec {
                qualifiers,
                name: self.new_name()?,
                members: Some(self.members()?),
                array: None,
            };
            return Ok(StatementKind::InterfaceBlock(Box::new(
                self.declarators(ty, start)?,
            )));
        }
        let ty = self.qualified_type(qualifiers)?;
        if self.peek().kind == TokenKind::Word && self.ahead(1).text == "(" {
            return Ok(StatementKind::Function(Box::new(self.function(ty)?)));
        }
        Ok(StatementKind::Declaration(Box::new(
            self.declarators(ty, start)?,
        )))
    }

    fn at_qualifier(&self) -> bool {
        let is_word = |token: &Token<'_>| token.kind == TokenKind::Word;
        let starts_declaration = || is_word(self.ahead(1)) && is_word(self.ahead(2));
        match self.peek().text {
            "noperspective" | "precise" => !self.strict && starts_declaration(),
            word if !keywords::is_qualifier(word) => false,
            word if self.is_keyword(word) => true,
            "layout" => self.after_parentheses().is_some_and(is_word),
            _ => starts_declaration(),
        }
    }

    fn qualifiers(&mut self) -> Outcome<Vec<Name<'s>>> {
        let mut qualifiers = Vec::new();
        while self.at_qualifier() {
            let qualifier = self.advance();
            if qualifier.text == "layout" {
                self.expect("(")?;
                loop {
                    if self.peek().kind != TokenKind::Word {
                        return Err(self.unexpected("a layout qualifier"));
                    }
                    self.advance();
                    if self.eat("=") {
                        self.assignment()?;
                    }
                    if !self.eat(",") {
                        break;
                    }
                }
                self.expect(")")?;
            }
            qualifiers.push(qualifier);
        }
        Ok(qualifiers)
    }

    pub(super) fn type_spec(&mut self) -> Outcome<TypeSpec<'s>> {
        let qualifiers = self.qualifiers()?;
        self.qualified_type(qualifiers)
    }

    fn qualified_type(&mut self, qualifiers: Vec<Name<'s>>) -> Outcome<TypeSpec<'s>> {
        let word = self.peek().text;
        let is_type = word == "struct" || Type::from_name(word).is_some() || !self.is_keyword(word);
        if self.peek().kind != TokenKind::Word || !is_type {
            return Err(self.unexpected(if self.nesting == 0 {
                "a declaration"
            } else {
                "a type"
            }));
        }
        let mut name = self.advance();
        let mut members = None;
        if name.text == "struct" {
            if self.peek().text != "{" {
                name = self.new_name()?;
            }
            members = Some(self.nested(Self::members)?);
        }
        Ok(TypeSpec {
            qualifiers,
            name,
            members,
            array: self.array_suffix()?,
        })
    }

    fn members(&mut self) -> Outcome<Vec<Declaration<'s>>> {
        self.expect("{")?;
        let mut members = Vec::new();
        while members.is_empty() || !self.eat("}") {
            let start = self.position;
            let ty = self.nested(Self::type_spec)?;
            members.push(self.declarators(ty, start)?);
        }
        Ok(members)
    }

    fn array_suffix(&mut self) -> Outcome<Option<ArraySize<'s>>> {
        if self.peek().text != "[" {
            return Ok(None);
        }
        let size = self.brackets()?;
        if self.peek().text == "[" {
            return Err(self
                .errors
                .error(self.peek().span, "arrays of arrays are not in GLSL ES 3.00"));
        }
        Ok(Some(size))
    }

    pub(super) fn declarator(&mut self) -> Outcome<Declarator<'s>> {
        let position = self.position;
        let name = self.new_name()?;
        let array = self.array_suffix()?;
        let initializer = if self.eat("=") {
            Some(self.initializer()?)
        } else {
            None
        };
        Ok(Declarator {
            name,
            position,
            array,
            initializer,
        })
    }

    fn declarators(&mut self, ty: TypeSpec<'s>, start: usize) -> Outcome<Declaration<'s>> {
        let mut declarators = Vec::new();
        let next_is_type =
            self.peek().kind == TokenKind::Word && self.ahead(1).kind == TokenKind::Word;
        let forgot_semicolon = ty.members.is_some() && next_is_type;
        if !matches!(self.peek().text, ";" | ",") && !forgot_semicolon {
            declarators.push(self.declarator()?);
        }
        while self.eat(",") {
            declarators.push(self.declarator()?);
        }
        self.expect(";")?;
        Ok(Declaration {
            ty,
            declarators,
            tokens: start..self.position,
        })
    }

    fn function(&mut self, result: TypeSpec<'s>) -> Outcome<Function<'s>> {
        let name = self.new_name()?;
        self.expect("(")?;
        if self.peek().text == "void" && self.ahead(1).text == ")" {
            self.advance();
        }
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            let ty = self.nested(Self::type_spec)?;
            let name = if self.peek().kind == TokenKind::Word {
                Some(self.new_name()?)
            } else {
                None
            };
            parameters.push(Parameter {
                ty,
                name,
                array: self.array_suffix()?,
            });
        }
        let body = if self.eat(";") {
            None
        } else {
            Some(self.block()?)
        };
        Ok(Function {
            result,
            name,
            parameters,
            body,
        })
    }
}
