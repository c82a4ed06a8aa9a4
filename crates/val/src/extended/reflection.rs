//! The non-semantic sets that describe clspv's kernels and Arm's graphs.

use spirant_spirv::{NonSemanticClspvReflection as Clspv, NonSemanticGraphDebugInfo as Graph};

use super::{is_number, sibling};
use crate::prelude::*;

/// The first instruction that each version from 2 on added.
const ADDED: [Clspv; 6] = [
    Clspv::SpecConstantSubgroupMaxSize,
    Clspv::ArgumentPointerPushConstant,
    Clspv::ArgumentStorageTexelBuffer,
    Clspv::ConstantDataPointerPushConstant,
    Clspv::NormalizedSamplerMaskPushConstant,
    Clspv::WorkgroupVariableSize,
];

pub fn clspv(cx: &Context<'_>, it: &Site<'_>, version: u32, opcode: Clspv) -> Check {
    let name = it.spec.name();
    it.expect_result(VOID)?;
    let since = 1 + ADDED.iter().filter(|&&first| first <= opcode).count() as u32;
    ensure!(since <= version, "{name} needs version {since} of its set");
    for (index, id) in it.ids(0).enumerate() {
        let operand = it.name(index);
        let (fits, sort) = match operand.as_str() {
            "Kernel" if opcode == Clspv::Kernel => (cx.op(id) == Op::Function, "a function"),
            "Kernel" | "Decl" => {
                (sibling(cx, it, id) == Some(Clspv::Kernel.0), "a Kernel of the same import")
            }
            "ArgInfo" => (
                sibling(cx, it, id) == Some(Clspv::ArgumentInfo.0),
                "an ArgumentInfo of the same import",
            ),
            "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => {
                (cx.op(id) == Op::String, "an OpString")
            }
            "Variable" => (cx.is_variable(id), "a variable"),
            _ => (is_number(cx, id), "a 32-bit unsigned OpConstant"),
        };
        ensure!(fits, "{operand} of {name} must be {sort}");
    }

    if opcode == Clspv::Kernel {
        ensure!(
            version >= 5 || it.len() == 2,
            "a Kernel with more than two operands needs version 5 of its set"
        );
        cx.spend(cx.entry_points.len() * (1 + cx.arguments(it.id(1)).len() / 16))?;
        let mut entries = cx.entry_points.iter().filter(|entry| entry.function == it.id(0));
        ensure!(
            entries.clone().all(|entry| entry.stage == Stages::COMPUTE),
            "a Kernel must be a GLCompute entry point"
        );
        ensure!(
            entries.any(|entry| entry.name == cx.arguments(it.id(1))),
            "a Kernel must be an entry point of that name"
        );
    }
    Ok(())
}

pub fn graph(cx: &Context<'_>, it: &Site<'_>, opcode: Graph) -> Check {
    it.expect_result(VOID)?;
    ensure!(cx.op(it.id(1)) == Op::String, "the name of {} must be an OpString", it.spec.name());
    match opcode {
        Graph::DebugGraph => {
            ensure!(cx.op(it.id(0)) == Op::GraphARM, "DebugGraph must name a graph")
        }
        Graph::DebugOperation => {
            ensure!(
                sibling(cx, it, it.id(0)) == Some(Graph::DebugGraph.0),
                "DebugOperation must name a DebugGraph"
            );
            let graph = cx.defs[cx.argument_id(it.id(0), 2)].position;
            let next = cx
                .graphs
                .get(cx.graphs.partition_point(|&start| start <= graph))
                .copied()
                .unwrap_or(u32::MAX);
            ensure!(
                it.ids(2).all(|id| (graph + 1..next).contains(&cx.defs[id].position)),
                "the instructions of DebugOperation must be in its graph"
            );
        }
        _ => {
            let is_composite = it.ty(0).is_array() || it.ty(0).op == Op::TypeStruct;
            ensure!(it.has(2) || !is_composite, "DebugTensor needs an index into a composite");
            ensure!(
                !it.has(2) || is_number(cx, it.id(2)),
                "the index of DebugTensor must be a 32-bit unsigned OpConstant"
            );
        }
    }
    Ok(())
}
