//! The syntax tree: GLSL as it is written, with no names resolved.

use crate::Scalar;
use crate::compiler::front::glsl::tree::{BinaryOp, UnaryOp};
use crate::compiler::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
    /// The operators between this node and its deepest operand.
    pub height: u32,
}

#[derive(Debug)]
pub enum ExprKind<'s> {
    Literal(Scalar, u32),
    Name(&'s str),
    Plus(Box<Expr<'s>>),
    Unary(UnaryOp, Box<Expr<'s>>),
    /// `++` or `--`, as [`BinaryOp::Add`] or [`BinaryOp::Subtract`].
    Step {
        op: BinaryOp,
        postfix: bool,
        target: Box<Expr<'s>>,
    },
    Binary(BinaryOp, Box<[Expr<'s>; 2]>),
    Assign(Option<BinaryOp>, Box<[Expr<'s>; 2]>),
    Conditional(Box<[Expr<'s>; 3]>),
    Sequence(Box<[Expr<'s>; 2]>),
    Index(Box<[Expr<'s>; 2]>),
    Member(Box<Expr<'s>>, Name<'s>),
    Length(Box<Expr<'s>>),
    /// A call of a function or a constructor.
    Call {
        callee: Name<'s>,
        array: Option<ArraySize<'s>>,
        arguments: Vec<Expr<'s>>,
    },
    /// Desktop GLSL's `{ a, b }` initialiser.
    List(Vec<Expr<'s>>),
}

/// `[n]`, or `[]` with no length.
#[derive(Debug)]
pub struct ArraySize<'s> {
    pub length: Option<Box<Expr<'s>>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TypeSpec<'s> {
    /// Qualifier keywords in order; `layout` stands for its whole clause.
    pub qualifiers: Vec<Name<'s>>,
    /// For a struct with no name, the `struct` keyword.
    pub name: Name<'s>,
    /// The members, where the type is a struct's definition.
    pub members: Option<Vec<Declaration<'s>>>,
    pub array: Option<ArraySize<'s>>,
}

#[derive(Debug)]
pub struct Declarator<'s> {
    pub name: Name<'s>,
    /// The index of the name's token, by which annotations find it.
    pub position: usize,
    pub array: Option<ArraySize<'s>>,
    pub initializer: Option<Expr<'s>>,
}

#[derive(Debug)]
pub struct Declaration<'s> {
    pub ty: TypeSpec<'s>,
    pub declarators: Vec<Declarator<'s>>,
    /// The indices of its tokens.
    pub tokens: std::ops::Range<usize>,
}

#[derive(Debug)]
pub struct Parameter<'s> {
    pub ty: TypeSpec<'s>,
    pub name: Option<Name<'s>>,
    pub array: Option<ArraySize<'s>>,
}

#[derive(Debug)]
pub struct Function<'s> {
    pub result: TypeSpec<'s>,
    pub name: Name<'s>,
    pub parameters: Vec<Parameter<'s>>,
    /// `None` for a prototype.
    pub body: Option<Vec<Statement<'s>>>,
}

#[derive(Debug)]
pub struct Statement<'s> {
    pub kind: StatementKind<'s>,
    /// Its first token.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind<'s> {
    Empty,
    Expr(Expr<'s>),
    Declaration(Box<Declaration<'s>>),
    Function(Box<Function<'s>>),
    /// `precision highp T;`
    Precision(Box<TypeSpec<'s>>),
    /// `uniform Name { members } instance;`, with the instance as the one declarator, if any.
    InterfaceBlock(Box<Declaration<'s>>),
    Block(Vec<Statement<'s>>),
    /// An `if` with all its `else if`s, so that a long chain is not a deep tree.
    If(Vec<(Expr<'s>, Statement<'s>)>, Option<Box<Statement<'s>>>),
    Loop(Box<Loop<'s>>),
    DoWhile(Box<Statement<'s>>, Expr<'s>),
    Switch(Expr<'s>, Vec<Statement<'s>>),
    /// `case n:`, or `default:` with no expression.
    Case(Option<Expr<'s>>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr<'s>>),
}

/// A `for` or a `while`.
#[derive(Debug)]
pub struct Loop<'s> {
    pub init: Option<Statement<'s>>,
    /// An expression, a declaration with an initialiser, or empty.
    pub condition: Statement<'s>,
    pub step: Option<Expr<'s>>,
    pub body: Statement<'s>,
}
