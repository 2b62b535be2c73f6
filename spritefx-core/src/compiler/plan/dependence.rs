//! Finds which components of its textures a value of a unit may depend on, by following the value
//! back through operands, variables, calls and branches. It ignores the order of statements.

use crate::compiler::front::{Texture, Unit};
use crate::compiler::ir::visit::{each_operand, each_statement, needs_neighbors, reachable, root};
use crate::compiler::ir::{self, FunctionId, GlobalId, Shape, Value};
use naga::proc::TypeResolution;
use naga::{Expression, FastHashMap, Statement};

/// A bit for each component of a vector. Any other value has all of them, or none.
type Lanes = u8;

const COLOR: Lanes = 0b0111;
const ALPHA: Lanes = 0b1000;
const ALL: Lanes = COLOR | ALPHA;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(FunctionId, Value),
    Local(FunctionId, naga::Handle<naga::LocalVariable>),
    Global(GlobalId),
    Argument(FunctionId, u32),
    Result(FunctionId),
    /// Which of the function's statements run.
    Branches(FunctionId),
    /// Whether the function runs.
    Entry(FunctionId),
}

/// One thing that a node depends on.
#[derive(Clone, Copy)]
enum Edge {
    /// Each lane on the same lane.
    Same(Node),
    /// These lanes on all of the node.
    From(Lanes, Node),
}

struct Graph<'a> {
    unit: &'a Unit,
    types: FastHashMap<FunctionId, Vec<TypeResolution>>,
    /// The edges that statements make. Those of expressions are read off them.
    edges: FastHashMap<Node, Vec<Edge>>,
}

/// Whether the alpha of the result may depend on that of a texture for which `counts` holds.
pub fn carries_alpha(unit: &Unit, counts: impl Fn(&Texture) -> bool) -> bool {
    Graph::new(unit).lanes_reached(vec![(Node::Result(unit.entry), ALPHA)], counts) & ALPHA != 0
}

/// Whether a pixel may see the colour that its neighbour has read from the picture.
pub fn shares_color(unit: &Unit) -> bool {
    shared_lanes(unit) & COLOR != 0
}

/// Whether it may take a derivative of anything that it has read from the picture.
pub fn differentiates_picture(unit: &Unit) -> bool {
    shared_lanes(unit) != 0
}

fn shared_lanes(unit: &Unit) -> Lanes {
    let mut starts = Vec::new();
    for id in reachable(&unit.module, &[unit.entry]) {
        let function = &unit.module.functions[id];
        for (_, expression) in function.expressions.iter() {
            if needs_neighbors(expression) && !unit.reads_picture(function, expression) {
                each_operand(expression, |&operand| {
                    starts.push((Node::Value(id, operand), ALL))
                });
            }
        }
    }
    if starts.is_empty() {
        return 0;
    }
    Graph::new(unit).lanes_reached(starts, Texture::is_picture)
}

fn variable(function: FunctionId, expression: &Expression) -> Option<Node> {
    match *expression {
        Expression::LocalVariable(local) => Some(Node::Local(function, local)),
        Expression::GlobalVariable(global) => Some(Node::Global(global)),
        Expression::FunctionArgument(index) => Some(Node::Argument(function, index)),
        _ => None,
    }
}

impl<'a> Graph<'a> {
    fn new(unit: &'a Unit) -> Self {
        let mut graph = Self {
            unit,
            types: FastHashMap::default(),
            edges: FastHashMap::default(),
        };
        for id in reachable(&unit.module, &[unit.entry]) {
            let function = &unit.module.functions[id];
            graph
                .types
                .insert(id, ir::expression_types(&unit.module, function));
            each_statement(&function.body, &mut |statement| {
                graph.add_statement(id, statement)
            });
        }
        graph
    }

    fn add(&mut self, node: Node, edge: Edge) {
        self.edges.entry(node).or_default().push(edge);
    }

    /// The components of a vector or of a pointer to one; otherwise 1.
    fn rows(&self, id: FunctionId, value: Value) -> u8 {
        let module = &self.unit.module;
        let ty = ir::pointee(
            module,
            self.types[&id][value.index()].inner_with(&module.types),
        );
        Shape::of(&ty)
            .filter(|shape| shape.columns == 1)
            .map_or(1, |shape| shape.rows)
    }

    fn add_statement(&mut self, id: FunctionId, statement: &Statement) {
        let branches = Edge::From(ALL, Node::Branches(id));
        match *statement {
            Statement::If { condition, .. }
            | Statement::Switch {
                selector: condition,
                ..
            }
            | Statement::Loop {
                break_if: Some(condition),
                ..
            } => {
                self.add(
                    Node::Branches(id),
                    Edge::From(ALL, Node::Value(id, condition)),
                );
            }
            Statement::Return { value: Some(value) } => {
                self.add(Node::Result(id), Edge::Same(Node::Value(id, value)));
                self.add(Node::Result(id), branches);
            }
            Statement::Store { pointer, value } => {
                self.add_store(id, pointer, Node::Value(id, value))
            }
            Statement::Call {
                function,
                ref arguments,
                ..
            } => {
                self.add(Node::Entry(function), branches);
                self.add(Node::Entry(function), Edge::Same(Node::Entry(id)));
                for (&argument, index) in arguments.iter().zip(0..) {
                    let parameter = Node::Argument(function, index);
                    self.add(parameter, Edge::Same(Node::Value(id, argument)));
                    let ty = self.types[&id][argument.index()].inner_with(&self.unit.module.types);
                    if ty.pointer_space().is_some() {
                        self.add_store(id, argument, parameter);
                    }
                }
            }
            _ => {}
        }
    }

    fn add_store(&mut self, id: FunctionId, pointer: Value, value: Node) {
        let function = &self.unit.module.functions[id];
        let Some(target) = variable(id, root(function, pointer)) else {
            return;
        };
        let is_variable = |value: Value| variable(id, &function.expressions[value]).is_some();
        let lanes = match function.expressions[pointer] {
            _ if is_variable(pointer) => {
                self.add(target, Edge::Same(value));
                ALL
            }
            Expression::AccessIndex { base, index }
                if is_variable(base) && self.rows(id, base) > 1 =>
            {
                self.add(target, Edge::From(1 << index, value));
                1 << index
            }
            _ => {
                self.add(target, Edge::From(ALL, value));
                self.add(target, Edge::From(ALL, Node::Value(id, pointer)));
                ALL
            }
        };
        self.add(target, Edge::From(lanes, Node::Branches(id)));
        if matches!(target, Node::Global(_)) {
            self.add(target, Edge::From(lanes, Node::Entry(id)));
        }
    }

    /// The lanes of the reads of some textures that `pending` depends on.
    fn lanes_reached(
        &self,
        mut pending: Vec<(Node, Lanes)>,
        counts: impl Fn(&Texture) -> bool,
    ) -> Lanes {
        let mut seen = FastHashMap::<Node, Lanes>::default();
        let mut reached = 0;
        while let Some((node, wanted)) = pending.pop() {
            let seen = seen.entry(node).or_default();
            let lanes = wanted & !*seen;
            *seen |= lanes;
            if lanes == 0 {
                continue;
            }
            if let Node::Value(id, value) = node {
                let function = &self.unit.module.functions[id];
                let expression = &function.expressions[value];
                let is_read = !matches!(expression, Expression::ImageQuery { .. });
                if is_read
                    && self
                        .unit
                        .texture_of(function, expression)
                        .is_some_and(&counts)
                {
                    reached |= lanes;
                }
                self.operands(id, value, lanes, &mut pending);
            }
            for edge in self.edges.get(&node).into_iter().flatten() {
                match *edge {
                    Edge::Same(next) => pending.push((next, lanes)),
                    Edge::From(own, next) if own & lanes != 0 => pending.push((next, ALL)),
                    Edge::From(..) => {}
                }
            }
        }
        reached
    }

    /// Adds what these lanes of a value are computed from.
    fn operands(
        &self,
        id: FunctionId,
        value: Value,
        lanes: Lanes,
        pending: &mut Vec<(Node, Lanes)>,
    ) {
        let expression = &self.unit.module.functions[id].expressions[value];
        let rows = self.rows(id, value);
        if let Expression::CallResult(callee) = *expression {
            return pending.push((Node::Result(callee), lanes));
        }
        pending.extend(variable(id, expression).map(|variable| (variable, lanes)));
        let mut first = 0;
        each_operand(expression, |&operand| {
            let operand_rows = self.rows(id, operand);
            let is_aligned = rows > 1 && operand_rows == rows;
            let needed = match *expression {
                Expression::AccessIndex { index, .. } if operand_rows > 1 => 1 << index,
                Expression::Swizzle { pattern, .. } => {
                    let wanted = (0..rows).filter(|lane| lanes >> lane & 1 == 1);
                    wanted.fold(0, |all, lane| all | 1 << pattern[usize::from(lane)] as u8)
                }
                Expression::Compose { .. } if rows > 1 => {
                    let own = lanes >> first & ((1 << operand_rows) - 1);
                    first += operand_rows;
                    if own != 0 && operand_rows == 1 {
                        ALL
                    } else {
                        own
                    }
                }
                Expression::Math { fun, .. }
                    if is_aligned && ir::evaluate::is_componentwise(fun) =>
                {
                    lanes
                }
                Expression::Binary { left, right, .. }
                    if is_aligned && !self.has_matrix(id, [left, right]) =>
                {
                    lanes
                }
                Expression::Load { .. }
                | Expression::Unary { .. }
                | Expression::Select { .. }
                | Expression::As { .. }
                    if is_aligned =>
                {
                    lanes
                }
                _ => ALL,
            };
            pending.push((Node::Value(id, operand), needed));
        });
    }

    fn has_matrix(&self, id: FunctionId, values: [Value; 2]) -> bool {
        values.iter().any(|value| {
            let ty = self.types[&id][value.index()].inner_with(&self.unit.module.types);
            matches!(ty, naga::TypeInner::Matrix { .. })
        })
    }
}
