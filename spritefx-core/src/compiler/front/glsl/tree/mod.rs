//! The typed tree, where the checker, the transforms and the lowering meet. Its rules:
//!
//! - Every name is resolved and every conversion is explicit. Blocks carry no scope: each
//!   declaration is its own [`Variable`].
//! - An expression is an [`Op`] and its operands, which run from left to right unless the op says
//!   otherwise. A constant expression is always one [`Op::Constant`].
//! - One [`Program`] holds all the stages and passes of an effect. Nothing in it is recursive.

mod constant;
mod types;
mod walk;

pub use constant::{Words, evaluate};
pub use types::{Member, Sampler, Type, Types};
pub use walk::{each_expr, each_root_mut, each_statement, each_statement_mut};

use super::builtins::Native;
use crate::Scalar;
use crate::compiler::source::Span;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

#[derive(Clone, Default)]
pub struct Program {
    pub types: Types,
    variables: Vec<Variable>,
    functions: Vec<Arc<Function>>,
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
    pub bound: Bound,
    pub span: Span,
}

/// What is known of the number of a loop's iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It may never end, so the lowering guards it.
    Unproved,
    Finite,
    AtMost(u64),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        let symbols = [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "^^", "==", "!=", "<",
            "<=", ">", ">=",
        ];
        symbols[self as usize]
    }

    pub fn is_comparison(self) -> bool {
        self as u8 >= Self::Xor as u8
    }

    /// The result of a comparison.
    pub fn compare<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Less => left < right,
            Self::LessEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterEqual => left >= right,
            _ => left != right,
        }
    }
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

    /// The variable that a chain of members, indices and swizzles starts from.
    pub fn root(&self) -> Option<VariableId> {
        let mut expr = self;
        while let Op::Member(_) | Op::Index | Op::Swizzle(_) = expr.op {
            expr = &expr.operands[0];
        }
        expr.variable()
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
        self.functions.push(function.into());
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The program without the bodies that constants cannot call, which may be too deep to drop
    /// on an ordinary stack.
    pub fn only_formulas(&self) -> Self {
        let emptied = |function: &Arc<Function>| match function.formula {
            true => function.clone(),
            false => Arc::new(Function {
                name: String::new(),
                parameters: Vec::new(),
                body: Vec::new(),
                ..**function
            }),
        };
        Self {
            types: self.types.clone(),
            variables: self.variables.clone(),
            functions: self.functions.iter().map(emptied).collect(),
        }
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
        Arc::make_mut(&mut self.functions[id.0 as usize])
    }
}
