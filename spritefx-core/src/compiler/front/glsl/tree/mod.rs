//! The typed tree, where the checker and the lowering meet. Its rules:
//!
//! - Every name is resolved and every conversion is explicit. Blocks carry no scope: each
//!   declaration is its own [`Variable`].
//! - An expression is an [`Op`] and its operands, which run from left to right unless the op says
//!   otherwise. A constant expression is always one [`Op::Constant`].
//! - One [`Program`] holds all the stages and passes of an effect. Nothing in it is recursive.

mod constant;
mod nodes;
mod operators;
mod types;
mod walk;

pub use crate::compiler::ir::Words;
pub use constant::evaluate;
pub use nodes::{
    Block, Case, Direction, Expr, Function, FunctionId, Loop, Native, Op, Program, Statement,
    Storage, TextureOp, Variable, VariableId,
};
pub use operators::{BinaryOp, UnaryOp};
pub use types::{Sampler, Type, Types};
pub use walk::{each_expr, each_root, each_root_mut, each_statement};
