//! Direct3D's FXC unrolls a loop that has a derivative and whose exit may differ between pixels,
//! and refuses the shader if it cannot (error X3511). Under [`OutputFlags::FXC`], a derivative in
//! such a loop is zero and a read takes the first mip level. The functions that such a loop calls
//! get second copies, so that calls from elsewhere keep their derivatives.

use crate::abi::{self, OutputFlags};
use crate::compiler::ir::loops::{Bound, Bounds};
use crate::compiler::ir::visit::{each_block, each_statement, needs_neighbors};
use crate::compiler::ir::{self, Builder, Copier, FunctionId, NO_SPAN, Rewrite, Value};
use crate::compiler::link::Linked;
use naga::{
    Arena, BinaryOperator, Expression, FastHashMap, FastHashSet, Function, SampleLevel, Statement,
};

/// FXC unrolls up to this many iterations quickly.
const MAX_UNROLLED: u64 = 16;

/// A function, and whether it is the copy for such loops.
type Variant = (FunctionId, bool);

struct Guard<'a> {
    has_derivatives: &'a [bool],
    copies: &'a FastHashMap<Variant, FunctionId>,
    bounds: Bounds,
    is_in_loop: bool,
}

/// The ways out of a loop from a block of it.
fn exits(block: &[Statement], breaks_leave: bool) -> usize {
    let of_statement = |statement: &Statement| {
        let mut count = usize::from(match statement {
            Statement::Break => breaks_leave,
            Statement::Return { .. } | Statement::Continue => true,
            _ => false,
        });
        let is_transparent = matches!(statement, Statement::If { .. });
        each_block(statement, |inner| {
            count += exits(inner, breaks_leave && is_transparent)
        });
        count
    };
    block.iter().map(of_statement).sum()
}

/// Whether a statement is a loop that FXC could have to unroll, and might fail to.
fn is_hard_loop(statement: &Statement, bounds: &Bounds) -> bool {
    let Statement::Loop { body, .. } = statement else {
        return false;
    };
    match bounds.get(statement) {
        Bound::AtMost(count) => count > MAX_UNROLLED && exits(body, true) > 1,
        Bound::Finite | Bound::Unproved => true,
    }
}

/// Visits each statement of a function, with whether it is in a hard loop.
fn each_with_context(
    block: &[Statement],
    bounds: &Bounds,
    is_in_loop: bool,
    visit: &mut dyn FnMut(&Statement, bool),
) {
    for statement in block {
        visit(statement, is_in_loop);
        let inner = is_in_loop || is_hard_loop(statement, bounds);
        each_block(statement, |block| {
            each_with_context(block, bounds, inner, visit)
        });
    }
}

/// Whether a statement takes a derivative itself, or calls a function that may.
fn differentiates(function: &Function, statement: &Statement, has_derivatives: &[bool]) -> bool {
    match statement {
        Statement::Emit(range) => range
            .clone()
            .any(|value| needs_neighbors(&function.expressions[value])),
        Statement::Call { function, .. } => has_derivatives[function.index()],
        _ => false,
    }
}

pub fn spare_fxc(linked: &mut Linked) {
    let roots: Vec<FunctionId> = linked.roots_mut().map(|root| *root).collect();
    let functions = &linked.module.functions;
    let mut has_derivatives = Vec::new();
    for (_, function) in functions.iter() {
        let mut found = false;
        each_statement(&function.body, &mut |statement| {
            found |= differentiates(function, statement, &has_derivatives)
        });
        has_derivatives.push(found);
    }
    let Some(needed) = needed_variants(functions, roots.into_iter(), &has_derivatives) else {
        return;
    };

    let sources = std::mem::take(&mut linked.module.functions);
    let mut copies = FastHashMap::default();
    for (id, source) in sources.iter() {
        for is_in_loop in [false, true]
            .into_iter()
            .filter(|&is_in_loop| needed.contains(&(id, is_in_loop)))
        {
            let mut guard = Guard {
                has_derivatives: &has_derivatives,
                copies: &copies,
                bounds: Bounds::of(source),
                is_in_loop,
            };
            let copy = ir::copy_function(&mut guard, &mut linked.module, source);
            copies.insert(
                (id, is_in_loop),
                linked.module.functions.append(copy, NO_SPAN),
            );
        }
    }
    for root in linked.roots_mut() {
        *root = copies[&(*root, false)];
    }
}

/// The copies that `roots` need; `None` if no hard loop has a derivative.
fn needed_variants(
    functions: &Arena<Function>,
    roots: impl Iterator<Item = FunctionId>,
    has_derivatives: &[bool],
) -> Option<FastHashSet<Variant>> {
    let mut needed: FastHashSet<Variant> = roots.map(|root| (root, false)).collect();
    let mut has_hard_loop = false;
    for (id, function) in functions.iter().rev() {
        let bounds = Bounds::of(function);
        for is_in_loop in [false, true] {
            if !needed.contains(&(id, is_in_loop)) {
                continue;
            }
            each_with_context(
                &function.body,
                &bounds,
                is_in_loop,
                &mut |statement, is_in_loop| {
                    let is_hard =
                        is_in_loop && differentiates(function, statement, has_derivatives);
                    has_hard_loop |= is_hard;
                    if let Statement::Call { function, .. } = *statement {
                        needed.insert((function, is_hard));
                    }
                },
            );
        }
    }
    has_hard_loop.then_some(needed)
}

fn is_fxc(builder: &mut Builder<'_>) -> Value {
    let output = builder
        .module
        .overrides
        .iter()
        .find(|(_, flags)| flags.id == Some(abi::OUTPUT_OVERRIDE as u16));
    let (output, _) = output.expect("the glue reads the output flags");
    let flags = builder.add(Expression::Override(output));
    let flag = builder.binary_with(BinaryOperator::And, flags, OutputFlags::FXC.bits().into());
    builder.binary_with(BinaryOperator::NotEqual, flag, 0.0)
}

impl Rewrite<'_> for Guard<'_> {
    fn callee(&mut self, old: FunctionId) -> FunctionId {
        self.copies[&(old, self.is_in_loop && self.has_derivatives[old.index()])]
    }

    fn statement(&mut self, copier: &mut Copier<'_, '_>, old: &Statement) {
        let was_in_loop = self.is_in_loop;
        self.is_in_loop |= is_hard_loop(old, &self.bounds);
        copier.statement(self, old);
        self.is_in_loop = was_in_loop;
    }

    fn expression(&mut self, copier: &mut Copier<'_, '_>, old: Value) -> Value {
        if !self.is_in_loop || !needs_neighbors(&copier.source.expressions[old]) {
            return copier.expression(self, old);
        }
        let expression = copier.with_new_operands(self, old);
        let mut without = expression.clone();
        let without = |builder: &mut Builder<'_>| match &mut without {
            Expression::ImageSample { level, .. } => {
                *level = SampleLevel::Zero;
                builder.add(without)
            }
            Expression::Derivative { expr, .. } => builder.filled(builder.shape(*expr), 0.0),
            _ => unreachable!("only those two need neighbours"),
        };
        let is_fxc = is_fxc(copier.builder);
        copier
            .builder
            .branch(is_fxc, without, |builder| builder.add(expression))
    }
}
