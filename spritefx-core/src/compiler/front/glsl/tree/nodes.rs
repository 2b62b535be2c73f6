//! The variables, functions, statements and expressions of the tree.

use super::operators::{BinaryOp, UnaryOp};
use super::types::{Type, Types};
use crate::Scalar;
use crate::compiler::ir::Words;
use crate::compiler::source::Span;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

#[derive(Default)]
pub struct Program {
    pub types: Types,
    variables: Vec<Variable>,
    functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub ty: Type,
    pub storage: Storage,
    pub span: Span,
    /// Whether anything but its declaration gives it a value.
    pub written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Direction),
    /// A global that each pixel has its own copy of.
    Private,
    /// A global that the shader only reads. Linking gives it its value, as it would a private one.
    Uniform,
    /// A uniform buffer or a texture with this binding.
    Bound(u32),
    /// A pipeline-overridable constant with this id.
    Override(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<VariableId>,
    pub result: Type,
    pub body: Block,
    pub span: Span,
    /// Whether it is a built-in written as one pure expression, which constants may call.
    pub formula: bool,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Expr(Expr),
    /// Gives a variable its first value, or zero, each time it is reached.
    Declare(VariableId, Option<Expr>),
    /// Runs the block of the first true condition, or else the last block.
    If(Vec<(Expr, Block)>, Block),
    Loop(Box<Loop>),
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub init: Block,
    pub condition: Option<Expr>,
    /// False for `do … while`.
    pub test_first: bool,
    pub step: Option<Expr>,
    pub body: Block,
    pub span: Span,
}

/// A run of labels and their statements, which fall through to the next case.
#[derive(Clone, Debug)]
pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<u32>>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Op {
    Constant(Words),
    Variable(VariableId),
    Unary(UnaryOp),
    /// Component by component, but for `*` with a matrix. `&&` and `||` short-circuit.
    Binary(BinaryOp),
    /// `==` on whole values of any type.
    Same,
    /// Finds the target, runs the value, then reads the target if there is an operator.
    Assign(Option<BinaryOp>),
    Step {
        op: BinaryOp,
        postfix: bool,
    },
    /// `?:`, which runs one of its arms.
    Conditional,
    Sequence,
    Construct,
    /// As many components as the type has.
    Swizzle([u8; 4]),
    Member(u32),
    Index,
    Call(FunctionId),
    Native(Native),
    /// The sampler is the first operand.
    Texture(TextureOp),
}

/// A built-in function that the IR has.
#[derive(Clone, Copy, Debug)]
pub enum Native {
    /// Works on each component.
    Each(naga::MathFunction),
    /// Works on whole values.
    Whole(naga::MathFunction),
    Any,
    All,
    /// `mix` with a `bool` selector.
    Select,
    Bitcast,
    Derivative(naga::DerivativeAxis),
}

/// The reads that every texture function is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TextureOp {
    Sample,
    Bias,
    Lod,
    Grad,
    Fetch,
    Size,
}

impl Expr {
    pub fn new(op: Op, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        Self {
            op,
            operands,
            ty,
            span,
        }
    }

    pub fn scalar(scalar: Scalar, word: u32, span: Span) -> Self {
        Self::new(
            Op::Constant([word].into()),
            Vec::new(),
            Type::Vector(scalar, 1),
            span,
        )
    }

    pub fn constant(&self) -> Option<&Words> {
        if let Op::Constant(words) = &self.op {
            Some(words)
        } else {
            None
        }
    }

    /// The value of a constant scalar.
    pub fn number(&self) -> Option<f64> {
        match (self.ty, self.constant()) {
            (Type::Vector(scalar, 1), Some(words)) => Some(scalar.decode(words[0])),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Op::Variable(id) = self.op {
            Some(id)
        } else {
            None
        }
    }
}

impl Program {
    pub fn add_variable(
        &mut self,
        name: &str,
        ty: Type,
        storage: Storage,
        span: Span,
    ) -> VariableId {
        self.variables.push(Variable {
            name: name.into(),
            ty,
            storage,
            span,
            written: false,
        });
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn read(&self, id: VariableId, span: Span) -> Expr {
        Expr::new(Op::Variable(id), Vec::new(), self[id].ty, span)
    }

    pub fn direction(&self, parameter: VariableId) -> Direction {
        if let Storage::Parameter(direction) = self[parameter].storage {
            direction
        } else {
            Direction::In
        }
    }

    /// Lets `edit` change a function's body while it reads the rest of the program.
    pub fn edit_body(&mut self, id: FunctionId, edit: impl FnOnce(&mut Self, &mut Block)) {
        let mut body = std::mem::take(&mut self[id].body);
        edit(self, &mut body);
        self[id].body = body;
    }
}

impl std::ops::Index<VariableId> for Program {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl std::ops::IndexMut<VariableId> for Program {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }
}

impl std::ops::Index<FunctionId> for Program {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

impl std::ops::IndexMut<FunctionId> for Program {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.0 as usize]
    }
}
