//! What a function takes and gives, and the calls that join functions.

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, Instruction, Module, Op};

use super::code::Walk;
use super::graph::{Dependences, Node, Role};
use super::memory::Memory;
use super::variables::{Contents, RETURN_VALUE};
use crate::Function;
use crate::flow::{Graph, Step, Visit};

/// After this many passes over a function, each output is taken to depend on all parameters.
const MAX_PASSES: usize = 32;

/// A set of parameters. All from the 64th on share the last bit.
type Parameters = u64;

fn bit(parameter: usize) -> Parameters {
    1 << parameter.min(63)
}

#[derive(Clone, Copy)]
pub struct Output {
    node: Node,
    depends_on: Parameters,
}

struct Parameter {
    input: Node,
    /// The variable that it points to, and what that holds at the start.
    variable: Option<(u32, Node)>,
    /// What the function leaves there, if it may write.
    written: Option<Output>,
}

/// All that a call needs to know of a function.
pub struct Summary {
    start: Node,
    parameters: Vec<Parameter>,
    result: Option<Output>,
    /// Whether only some invocations return, for a function that may discard.
    pub discards: Option<Output>,
}

/// The positions of the functions, each after those that it calls.
pub fn callees_first(module: &Module<'_>, functions: &[Function]) -> Vec<usize> {
    let numbers: FxHashMap<Id, u32> =
        functions.iter().map(|function| function.id).zip(0..).collect();
    let mut calls = Graph::with_capacity(functions.len());
    for function in functions {
        let code = function.instructions.clone().map(|index| module.instruction(index));
        let own_calls = code.filter(|call| call.op() == Op::FunctionCall);
        calls.add_node(own_calls.filter_map(|call| numbers.get(&call.id(3)).copied()));
    }

    let mut order = Vec::with_capacity(functions.len());
    let mut visits = vec![Visit::New; functions.len()];
    for root in 0..functions.len() {
        if visits[root] == Visit::New {
            calls.walk(root as u32, &mut visits, |step| {
                if let Step::Leave(function) = step {
                    order.push(function as usize);
                }
            });
        }
    }
    order
}

impl Walk<'_, '_> {
    /// One input stands for both the address and the contents of a pointer.
    pub fn add_inputs(&mut self, start: Node) -> Summary {
        let mut parameters = Vec::new();
        for parameter in self.function.parameters(self.analysis.module) {
            let input = self.analysis.graph.node(Role::Input);
            let mut variable = None;
            if let Memory::Local { variable: number, .. } = self.analysis.memory(parameter.id(2)) {
                self.variables.assign(number, Contents { node: input, stretch: 0 });
                variable = Some((number, input));
            } else {
                self.analysis.graph.edge(input, Node::of_index(parameter.index()));
            }
            parameters.push(Parameter { input, variable, written: None });
        }
        Summary { start, parameters, result: None, discards: None }
    }

    /// Notes what the function gives, if the walk is where it returns or where all paths end.
    pub fn add_outputs(&mut self, summary: &mut Summary) {
        let shape = self.shape;
        let output = |walk: &mut Self| Output {
            node: walk.analysis.graph.node(Role::Output),
            depends_on: 0,
        };

        if self.stretch == shape.returned() {
            let result = *summary.result.insert(output(self));
            self.use_variable(RETURN_VALUE, result.node);
            for parameter in &mut summary.parameters {
                if let Some((variable, first)) = parameter.variable
                    && self.variables.contents(variable).is_some_and(|last| last.node != first)
                {
                    let written = *parameter.written.insert(output(self));
                    self.use_variable(variable, written.node);
                }
            }
        }

        let end = shape.end();
        if self.stretch == end && shape.entries(end).any(|from| from != shape.returned()) {
            let discards = *summary.discards.insert(output(self));
            if let Some(join) = self.nodes[end as usize].join {
                self.analysis.graph.edge(join, discards.node);
            }
        }
    }

    /// Adds a call of a function that has a summary.
    pub fn add_call(&mut self, call: Instruction<'_>) {
        let Some(summary) = self.analysis.summaries.remove(&call.id(3)) else { return };
        let hand_over = |graph: &mut Dependences, value: Node, input: Node| {
            let argument = graph.node(Role::Argument(call.index() as u32));
            graph.edge(value, argument);
            graph.crossing_edge(argument, input);
        };
        let own = self.nodes[self.stretch as usize];
        hand_over(&mut self.analysis.graph, own.control, summary.start);

        let arguments = call.words().get(4..).unwrap_or_default();
        let mut values = Vec::with_capacity(arguments.len());
        for (&argument, parameter) in arguments.iter().zip(&summary.parameters) {
            let value = self.analysis.graph.node(Role::Plain);
            self.use_value(Id(argument), value);
            self.read(Id(argument), value, call);
            hand_over(&mut self.analysis.graph, value, parameter.input);
            values.push(value);
        }

        // One node for each bit keeps the edges of a call with many outputs from growing.
        if values.len() > 63 {
            let rest = self.analysis.graph.node(Role::Plain);
            for value in values.drain(63..) {
                self.analysis.graph.edge(value, rest);
            }
            values.push(rest);
        }
        let receive = |graph: &mut Dependences, output: Output, node: Node| {
            graph.crossing_edge(output.node, node);
            for (index, &value) in values.iter().enumerate() {
                if output.depends_on & bit(index) != 0 {
                    graph.edge(value, node);
                }
            }
        };

        if let Some(result) = summary.result {
            receive(&mut self.analysis.graph, result, Node::of_index(call.index()));
        }
        if let (Some(discards), Some(choice)) = (summary.discards, own.choice) {
            receive(&mut self.analysis.graph, discards, choice);
        }
        for (&argument, parameter) in arguments.iter().zip(&summary.parameters) {
            if let Some(written) = parameter.written {
                let node = self.analysis.graph.node(Role::Plain);
                receive(&mut self.analysis.graph, written, node);
                self.write(Id(argument), node, true);
            }
        }
        self.analysis.summaries.insert(call.id(3), summary);
    }
}

impl Summary {
    /// Finds the parameters that each output depends on. The function's own nodes are its
    /// instructions and those from `first_node` on, and its edges are those from `first_edge` on.
    pub fn find_dependences(
        &mut self,
        graph: &Dependences,
        function: &Function,
        first_node: usize,
        first_edge: usize,
    ) {
        if self.parameters.is_empty() {
            return;
        }
        let code = &function.instructions;
        let slot = |node: u32| match (node as usize).checked_sub(first_node) {
            Some(added) => code.len() + added,
            None => node as usize - code.start,
        };
        let mut sets: Vec<Parameters> = vec![0; code.len() + graph.len() - first_node];
        for (index, parameter) in self.parameters.iter().enumerate() {
            sets[slot(parameter.input.0)] = bit(index);
        }

        // Edges come in the order of the code, so only loops call for another pass.
        let has_settled = (0..MAX_PASSES).any(|_| {
            let mut has_changed = false;
            for &(from, to) in &graph.local[first_edge..] {
                let new = sets[slot(from)] & !sets[slot(to)];
                sets[slot(to)] |= new;
                has_changed |= new != 0;
            }
            !has_changed
        });

        let written = self.parameters.iter_mut().map(|parameter| &mut parameter.written);
        for output in written.chain([&mut self.result, &mut self.discards]).flatten() {
            output.depends_on = if has_settled { sets[slot(output.node.0)] } else { !0 };
        }
    }
}
