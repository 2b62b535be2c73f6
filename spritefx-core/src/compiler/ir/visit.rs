//! Handles, and walks over expressions, statements and calls.

use naga::{Expression, Function, Handle, ImageQuery, Module, SampleLevel, Statement};

pub type Value = Handle<Expression>;
pub type FunctionId = Handle<Function>;
pub type GlobalId = Handle<naga::GlobalVariable>;
pub type TypeId = Handle<naga::Type>;
/// A constant: the bits of its scalars, flattened in order.
pub type Words = std::sync::Arc<[u32]>;

pub const NO_SPAN: naga::Span = naga::Span::UNDEFINED;

/// Defines the walk over an expression's operands once, for shared and for mutable references.
macro_rules! operands {
    ($name:ident $(, $mut:tt)?) => {
        /// Visits the operands of an expression, in order.
        pub fn $name(expression: &$($mut)? Expression, mut visit: impl FnMut(&$($mut)? Value)) {
            match expression {
                Expression::Compose { components, .. } => {
                    for component in components {
                        visit(component);
                    }
                }
                Expression::AccessIndex { base: only, .. }
                | Expression::Splat { value: only, .. }
                | Expression::Swizzle { vector: only, .. }
                | Expression::Load { pointer: only }
                | Expression::Unary { expr: only, .. }
                | Expression::Derivative { expr: only, .. }
                | Expression::Relational { argument: only, .. }
                | Expression::As { expr: only, .. } => visit(only),
                Expression::Access { base: left, index: right }
                | Expression::Binary { left, right, .. } => {
                    visit(left);
                    visit(right);
                }
                Expression::Select { condition, accept, reject } => {
                    visit(condition);
                    visit(accept);
                    visit(reject);
                }
                Expression::Math { arg, arg1, arg2, arg3, .. } => {
                    visit(arg);
                    [arg1, arg2, arg3].into_iter().flatten().for_each(visit);
                }
                Expression::ImageSample { image, sampler, coordinate, array_index, level, .. } => {
                    visit(image);
                    visit(sampler);
                    visit(coordinate);
                    if let Some(layer) = array_index {
                        visit(layer);
                    }
                    match level {
                        SampleLevel::Exact(level) | SampleLevel::Bias(level) => visit(level),
                        SampleLevel::Gradient { x, y } => {
                            visit(x);
                            visit(y);
                        }
                        SampleLevel::Auto | SampleLevel::Zero => {}
                    }
                }
                Expression::ImageLoad { image, coordinate, array_index, level, .. } => {
                    visit(image);
                    visit(coordinate);
                    [array_index, level].into_iter().flatten().for_each(visit);
                }
                Expression::ImageQuery { image, query } => {
                    visit(image);
                    if let ImageQuery::Size { level: Some(level) } = query {
                        visit(level);
                    }
                }
                _ => {}
            }
        }
    };
}

operands!(each_operand);
operands!(each_operand_mut, mut);

/// Visits the values that a statement uses itself, without those of the blocks in it.
pub fn each_use(statement: &Statement, mut visit: impl FnMut(Value)) {
    match *statement {
        Statement::If {
            condition: value, ..
        }
        | Statement::Switch {
            selector: value, ..
        }
        | Statement::Loop {
            break_if: Some(value),
            ..
        }
        | Statement::Return { value: Some(value) } => visit(value),
        Statement::Store { pointer, value } => {
            visit(pointer);
            visit(value);
        }
        Statement::Call { ref arguments, .. } => arguments.iter().copied().for_each(visit),
        _ => {}
    }
}

/// Visits the blocks directly inside a statement.
pub fn each_block<'a>(statement: &'a Statement, mut visit: impl FnMut(&'a [Statement])) {
    match statement {
        Statement::Block(block) => visit(block),
        Statement::If {
            accept: first,
            reject: second,
            ..
        }
        | Statement::Loop {
            body: first,
            continuing: second,
            ..
        } => {
            visit(first);
            visit(second);
        }
        Statement::Switch { cases, .. } => cases.iter().for_each(|case| visit(&case.body)),
        _ => {}
    }
}

/// Visits every statement, outer ones first.
pub fn each_statement<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        each_block(statement, |inner| each_statement(inner, visit));
    }
}

/// Whether `test` holds for any statement, however deep.
pub fn any_statement(block: &[Statement], mut test: impl FnMut(&Statement) -> bool) -> bool {
    let mut found = false;
    each_statement(block, &mut |statement| found = found || test(statement));
    found
}

/// Visits the function of each call.
pub fn each_callee(block: &[Statement], mut visit: impl FnMut(FunctionId)) {
    each_statement(block, &mut |statement| {
        if let Statement::Call { function, .. } = *statement {
            visit(function);
        }
    });
}

/// The functions that `roots` reach without passing one that `is_skipped`, callees first.
pub fn reachable_except(
    module: &Module,
    roots: &[FunctionId],
    is_skipped: impl Fn(FunctionId) -> bool,
) -> Vec<FunctionId> {
    let mut found = std::collections::BTreeSet::new();
    let mut pending = roots.to_vec();
    while let Some(id) = pending.pop() {
        if !is_skipped(id) && found.insert(id) {
            each_callee(&module.functions[id].body, |callee| pending.push(callee));
        }
    }
    found.into_iter().collect()
}

/// The functions that `roots` reach, callees first.
pub fn reachable(module: &Module, roots: &[FunctionId]) -> Vec<FunctionId> {
    reachable_except(module, roots, |_| false)
}

/// The globals that these functions name, and all that they call.
pub fn globals_used(module: &Module, roots: &[FunctionId]) -> naga::FastHashSet<GlobalId> {
    let mut used = naga::FastHashSet::default();
    for id in reachable(module, roots) {
        for (_, expression) in module.functions[id].expressions.iter() {
            if let Expression::GlobalVariable(global) = *expression {
                used.insert(global);
            }
        }
    }
    used
}

/// The globals that these functions store to, and all that they call.
pub fn globals_stored(module: &Module, roots: &[FunctionId]) -> naga::FastHashSet<GlobalId> {
    let mut stored = naga::FastHashSet::default();
    for id in reachable(module, roots) {
        let function = &module.functions[id];
        each_statement(&function.body, &mut |statement| {
            if let Statement::Store { pointer, .. } = *statement
                && let Expression::GlobalVariable(global) = *root(function, pointer)
            {
                stored.insert(global);
            }
        });
    }
    stored
}

pub fn all_functions(module: &Module) -> Vec<FunctionId> {
    module.functions.iter().map(|(id, _)| id).collect()
}

/// Whether a function has an index that is not a constant.
pub fn has_computed_index(function: &Function) -> bool {
    let mut expressions = function.expressions.iter();
    expressions.any(|(_, expression)| matches!(expression, Expression::Access { .. }))
}

/// What a chain of accesses starts from.
pub fn root(function: &Function, mut value: Value) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
        function.expressions[value]
    {
        value = base;
    }
    &function.expressions[value]
}

/// The global texture that an expression reads or measures.
pub fn texture_of(function: &Function, expression: &Expression) -> Option<GlobalId> {
    let (Expression::ImageSample { image, .. }
    | Expression::ImageLoad { image, .. }
    | Expression::ImageQuery { image, .. }) = *expression
    else {
        return None;
    };
    match function.expressions[image] {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    }
}

/// Whether an expression looks at the neighbouring pixels.
pub fn needs_neighbors(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. }
            | Expression::ImageSample {
                level: SampleLevel::Auto | SampleLevel::Bias(_),
                ..
            }
    )
}
