//! GLSL's operators, and the IR's for them.

use super::types::Type;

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

    /// Whether this is the `*` of linear algebra.
    pub fn is_matrix_product(self, left: Type, right: Type) -> bool {
        let has_matrix =
            matches!(left, Type::Matrix { .. }) || matches!(right, Type::Matrix { .. });
        self == Self::Multiply && has_matrix && !left.is_scalar() && !right.is_scalar()
    }
}

impl From<UnaryOp> for naga::UnaryOperator {
    fn from(op: UnaryOp) -> Self {
        match op {
            UnaryOp::Negate => Self::Negate,
            UnaryOp::Not => Self::LogicalNot,
            UnaryOp::Complement => Self::BitwiseNot,
        }
    }
}

impl From<BinaryOp> for naga::BinaryOperator {
    fn from(op: BinaryOp) -> Self {
        match op {
            BinaryOp::Add => Self::Add,
            BinaryOp::Subtract => Self::Subtract,
            BinaryOp::Multiply => Self::Multiply,
            BinaryOp::Divide => Self::Divide,
            BinaryOp::Remainder => Self::Modulo,
            BinaryOp::ShiftLeft => Self::ShiftLeft,
            BinaryOp::ShiftRight => Self::ShiftRight,
            BinaryOp::BitAnd => Self::And,
            BinaryOp::BitOr => Self::InclusiveOr,
            BinaryOp::BitXor => Self::ExclusiveOr,
            BinaryOp::And => Self::LogicalAnd,
            BinaryOp::Or => Self::LogicalOr,
            BinaryOp::Equal => Self::Equal,
            BinaryOp::Less => Self::Less,
            BinaryOp::LessEqual => Self::LessEqual,
            BinaryOp::Greater => Self::Greater,
            BinaryOp::GreaterEqual => Self::GreaterEqual,
            BinaryOp::Xor | BinaryOp::NotEqual => Self::NotEqual,
        }
    }
}
