//! Graphs: their types, entry points, inputs and outputs (SPV_ARM_graph).

use rustc_hash::FxHashSet;

use crate::model::Marks;
use crate::prelude::*;

/// The inputs or outputs that a graph has named, and the elements of each.
#[derive(Default)]
struct Ports {
    named: FxHashSet<u64>,
    elements: FxHashSet<(u64, Option<u64>)>,
}

#[derive(Default)]
struct Checker<'a> {
    /// The numbers of the graph constants.
    constants: FxHashSet<u32>,
    /// The names of the entry points.
    names: FxHashSet<&'a [u32]>,
    /// The type of the graph that is being read.
    graph: Id,
    inputs: Ports,
    outputs: Ports,
}

pub fn check(cx: &Context<'_>) -> Check {
    if !cx.has(Capability::GraphARM) {
        return Ok(());
    }
    let mut checker = Checker::default();
    // Non-semantic instructions may stand between those whose order is fixed.
    let is_semantic = |instruction: &Instruction<'_>| {
        instruction.op() != Op::ExtInst
            || !cx.defs[instruction.id(2)].marks.any(Marks::NON_SEMANTIC)
    };
    let mut previous = Op::Nop;
    for instruction in cx.module.instructions().filter(is_semantic) {
        checker.instruction(cx, instruction, previous).at(instruction)?;
        previous = instruction.op();
    }

    ensure!(
        !checker.names.is_empty(),
        "a module with the capability GraphARM needs an OpGraphEntryPointARM"
    );
    Ok(())
}

/// The types of a graph's inputs, and of its outputs.
fn ports<'a>(cx: &Context<'a>, graph_type: Id) -> Check<(&'a [u32], &'a [u32])> {
    // The operands are the number of inputs, and then all the types.
    let split = match cx.arguments(graph_type) {
        [inputs, types @ ..] if cx.op(graph_type) == Op::TypeGraphARM => {
            types.split_at_checked(*inputs as usize)
        }
        _ => None,
    };
    match split {
        Some((inputs, outputs)) if !outputs.is_empty() => Ok((inputs, outputs)),
        _ => broken!(
            "{graph_type} must be a graph type that lists its inputs and at least one output"
        ),
    }
}

impl<'a> Checker<'a> {
    fn instruction(
        &mut self,
        cx: &Context<'a>,
        instruction: Instruction<'a>,
        previous: Op,
    ) -> Check {
        let ends = is!(instruction.op(), Op: GraphSetOutputARM | GraphEndARM);
        ensure!(ends || previous != Op::GraphSetOutputARM, "the outputs of a graph must come last");

        match instruction.op() {
            Op::TypeGraphARM => {
                ports(cx, instruction.id(1))?;
                // The first operand is the number of inputs.
                let are_tensors = instruction.words()[3..]
                    .iter()
                    .all(|&id| cx.unarrayed(cx.ty(Id(id))).op == Op::TypeTensorARM);
                ensure!(
                    are_tensors,
                    "the inputs and outputs of a graph must be tensors, or arrays of them"
                );
            }
            Op::GraphConstantARM => {
                ensure!(
                    cx.op(instruction.id(1)) == Op::TypeTensorARM,
                    "a graph constant must be a tensor"
                );
                ensure!(
                    self.constants.insert(instruction.word(3)),
                    "two graph constants have the same number"
                );
            }
            Op::GraphEntryPointARM => self.entry_point(cx, instruction)?,

            // A graph is its inputs, then its operations, and then its outputs.
            Op::GraphARM => {
                ports(cx, instruction.id(1))?;
                self.graph = instruction.id(1);
                self.inputs = Ports::default();
                self.outputs = Ports::default();
            }
            Op::GraphInputARM => {
                ensure!(
                    is!(previous, Op: GraphARM | GraphInputARM),
                    "the inputs of a graph must come first"
                );
                let (types, _) = ports(cx, self.graph)?;
                let vuid = "OpGraphInputARM-09931";
                self.inputs.name(cx, types, instruction.arguments(), instruction.id(1), vuid)?;
            }
            Op::GraphSetOutputARM => {
                let (_, types) = ports(cx, self.graph)?;
                let actual = cx.type_of(instruction.id(1)).id;
                let vuid = "OpGraphSetOutputARM-09932";
                self.outputs.name(cx, types, &instruction.words()[2..], actual, vuid)?;
            }
            Op::GraphEndARM => {
                ensure!(previous == Op::GraphSetOutputARM, "a graph must end with an output")
            }
            _ => {}
        }
        Ok(())
    }

    fn entry_point(&mut self, cx: &Context<'a>, instruction: Instruction<'a>) -> Check {
        ensure!(cx.op(instruction.id(1)) == Op::GraphARM, "{} must be a graph", instruction.id(1));
        let rest = &instruction.words()[2..];
        let (name, interface) = rest.split_at(string_word_count(rest).unwrap_or(0));
        let (inputs, outputs) = ports(cx, cx.type_of(instruction.id(1)).id)?;
        ensure!(
            interface.len() == inputs.len() + outputs.len(),
            "the interface needs a variable for each input and output of the graph"
        );

        for (&variable, &ty) in interface.iter().zip(inputs.iter().chain(outputs)) {
            let variable = Id(variable);
            let fits = cx.is_variable(variable)
                && cx.type_of(variable).class == StorageClass::UniformConstant
                && cx.data_type(variable).id.0 == ty;
            ensure!(fits, "{variable} must be a UniformConstant variable of the type {}", Id(ty));
        }
        ensure!(self.names.insert(name), "two graph entry points have the same name");
        Ok(())
    }
}

impl Ports {
    /// Checks that an instruction names a port of the `actual` type, and for the first time. The
    /// first of its `indexes` chooses among the `types`, and a second chooses an element.
    fn name(
        &mut self,
        cx: &Context<'_>,
        types: &[u32],
        indexes: &[u32],
        actual: Id,
        vuid: &str,
    ) -> Check {
        for index in indexes.iter().copied().map(Id) {
            ensure!(I32.admits(cx.type_of(index)), "the index {index} must be a 32-bit integer");
            vulkan!(cx, vuid, cx.is_constant(index), "the index {index} must be a constant");
        }

        let Some(port) = cx.value(Id(indexes[0])) else { return Ok(()) };
        let Some(&declared) = types.get(port as usize) else {
            return broken!("the graph has no input or output {port}");
        };
        let mut ty = cx.ty(Id(declared));
        let mut element = None;
        if let Some(&index) = indexes.get(1) {
            ensure!(ty.is_array(), "only an array has elements to name");
            let Some(index) = cx.value(Id(index)) else { return Ok(()) };
            ensure!(
                ty.count == 0 || index < ty.count.into(),
                "the element {index} is beyond the array"
            );
            ty = cx.element(ty);
            element = Some(index);
        }

        ensure!(ty.id == actual, "this input or output must have the type {}", ty.id);

        // A port is named once as a whole, or once for each element.
        let is_apart = self.named.insert(port)
            || (element.is_some() && !self.elements.contains(&(port, None)));
        ensure!(
            is_apart && self.elements.insert((port, element)),
            "this input or output is already named"
        );
        Ok(())
    }
}
