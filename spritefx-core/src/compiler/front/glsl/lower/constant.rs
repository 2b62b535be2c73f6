//! Constants.

use super::function::{FunctionLowerer, Value};
use super::{ModuleLowerer, NO_SPAN, types};
use crate::Scalar;
use crate::compiler::front::glsl::tree::{Type, Types, Words};
use naga::{Expression, Literal};

/// Whether WGSL has a literal for it. naga writes `f32::MAX` rounded up, which Chrome refuses.
fn is_writable(scalar: Scalar, word: u32) -> bool {
    scalar != Scalar::Float || f32::from_bits(word).abs() < f32::MAX
}

fn literal(scalar: Scalar, word: u32) -> Expression {
    Expression::Literal(match scalar {
        Scalar::Float => Literal::F32(f32::from_bits(word)),
        Scalar::Int => Literal::I32(word.cast_signed()),
        Scalar::Uint => Literal::U32(word),
        Scalar::Bool => Literal::Bool(word != 0),
    })
}

/// The members, elements, columns or components of a value, each with its words.
fn parts<'w>(types: &Types, ty: Type, mut words: &'w [u32]) -> Vec<(Type, &'w [u32])> {
    types
        .parts(ty)
        .into_iter()
        .map(|part| {
            (
                part,
                words
                    .split_off(..types.components(part))
                    .unwrap_or_default(),
            )
        })
        .collect()
}

impl ModuleLowerer<'_> {
    fn global_constant(&mut self, ty: Type, words: &[u32]) -> Option<Value> {
        let expression = match ty {
            Type::Vector(scalar, 1) => {
                is_writable(scalar, words[0]).then(|| literal(scalar, words[0]))?
            }
            _ => {
                let components = parts(&self.program.types, ty, words)
                    .into_iter()
                    .map(|(part, words)| self.global_constant(part, words));
                Expression::Compose {
                    components: components.collect::<Option<_>>()?,
                    ty: self.ty(ty),
                }
            }
        };
        Some(self.module.global_expressions.append(expression, NO_SPAN))
    }
}

impl FunctionLowerer<'_, '_> {
    pub fn zero(&mut self, ty: Type) -> Value {
        match ty {
            Type::Vector(scalar, 1) => self.leaf(literal(scalar, 0)),
            _ => {
                let ty = self.module.ty(ty);
                self.leaf(Expression::ZeroValue(ty))
            }
        }
    }

    pub fn number(&mut self, scalar: Scalar, number: f64) -> Value {
        self.leaf(literal(scalar, scalar.encode(number)))
    }

    pub fn constant(&mut self, ty: Type, words: &[u32]) -> Value {
        match ty {
            Type::Vector(scalar, 1) if is_writable(scalar, words[0]) => {
                self.leaf(literal(scalar, words[0]))
            }
            Type::Vector(_, 1) => {
                let bits = self.leaf(literal(Scalar::Uint, words[0]));
                let expr = self.at_run_time(bits, Type::UINT);
                self.add(
                    Expression::As {
                        expr,
                        kind: naga::ScalarKind::Float,
                        convert: None,
                    },
                    &[expr],
                )
            }
            Type::Vector(scalar, size) if words.iter().all(|&word| word == words[0]) => {
                let value = self.constant(Type::Vector(scalar, 1), words);
                self.add(
                    Expression::Splat {
                        size: types::size(size),
                        value,
                    },
                    &[value],
                )
            }
            _ => {
                let components = parts(&self.module.program.types, ty, words)
                    .into_iter()
                    .map(|(part, words)| self.constant(part, words))
                    .collect();
                self.compose(ty, components)
            }
        }
    }

    /// A pointer to a constant array or struct, which is written out once however often it is used.
    pub fn table(&mut self, ty: Type, words: &Words) -> Value {
        let module = &mut *self.module;
        let key = (ty, words.as_ptr());
        if !module.tables.contains_key(&key) {
            let Some(init) = module.global_constant(ty, words) else {
                let value = self.constant(ty, words);
                return self.temporary("table", ty, Some(value));
            };
            let handle = module.ty(ty);
            let global = module.add_global("table", handle, naga::AddressSpace::Private, None);
            module.module.global_variables[global].init = Some(init);
            module.tables.insert(key, global);
        }
        let global = module.tables[&key];
        self.leaf(Expression::GlobalVariable(global))
    }
}
