//! The non-semantic sets that describe clspv's kernels (NonSemantic.ClspvReflection) and Arm's
//! graphs (NonSemantic.Graph.DebugInfo).

use spirant_spirv::{NonSemanticClspvReflection as Clspv, NonSemanticGraphDebugInfo as Graph};

use super::operands::{is_number, sibling};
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

pub fn clspv(cx: &Context<'_>, site: &Site<'_>, version: u32, opcode: Clspv) -> Check {
    let name = site.spec.name();
    site.expect_result(VOID)?;
    let since = 1 + ADDED.iter().filter(|&&first| first <= opcode).count() as u32;
    ensure!(since <= version, "{name} needs version {since} of its set");

    // What an operand must be follows from the name that the grammar gives it.
    for (index, id) in site.ids(0).enumerate() {
        let operand = site.name(index);
        let (fits, sort) = match operand.as_str() {
            "Kernel" if opcode == Clspv::Kernel => (cx.op(id) == Op::Function, "a function"),
            "Kernel" | "Decl" => {
                (sibling(cx, site, id) == Some(Clspv::Kernel.0), "a Kernel of the same import")
            }
            "ArgInfo" => (
                sibling(cx, site, id) == Some(Clspv::ArgumentInfo.0),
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

    if opcode == Clspv::Kernel { kernel(cx, site, version) } else { Ok(()) }
}

fn kernel(cx: &Context<'_>, site: &Site<'_>, version: u32) -> Check {
    ensure!(
        version >= 5 || site.len() == 2,
        "a Kernel with more than two operands needs version 5 of its set"
    );

    let name = cx.arguments(site.id(1));
    cx.spend(cx.entry_points.len() * (1 + name.len() / 16))?;
    let mut entries = cx.entry_points.iter().filter(|entry| entry.function == site.id(0));
    ensure!(
        entries.clone().all(|entry| entry.stage == Stages::COMPUTE),
        "a Kernel must be a GLCompute entry point"
    );
    ensure!(
        entries.any(|entry| entry.name == name),
        "a Kernel must be an entry point of that name"
    );
    Ok(())
}

pub fn graph(cx: &Context<'_>, site: &Site<'_>, opcode: Graph) -> Check {
    site.expect_result(VOID)?;
    ensure!(
        cx.op(site.id(1)) == Op::String,
        "the name of {} must be an OpString",
        site.spec.name()
    );

    match opcode {
        Graph::DebugGraph => {
            ensure!(cx.op(site.id(0)) == Op::GraphARM, "DebugGraph must name a graph")
        }
        Graph::DebugOperation => {
            ensure!(
                sibling(cx, site, site.id(0)) == Some(Graph::DebugGraph.0),
                "DebugOperation must name a DebugGraph"
            );
            // The instructions of a graph lie between its start and that of the next.
            let graph = cx.defs[cx.argument_id(site.id(0), 2)].position;
            let earlier = cx.graphs.partition_point(|&start| start <= graph);
            let next = cx.graphs.get(earlier).copied().unwrap_or(u32::MAX);
            ensure!(
                site.ids(2).all(|id| (graph + 1..next).contains(&cx.defs[id].position)),
                "the instructions of DebugOperation must be in its graph"
            );
        }
        // What is left is `DebugTensor`.
        _ => {
            let is_composite = site.ty(0).is_array() || site.ty(0).op == Op::TypeStruct;
            ensure!(site.has(2) || !is_composite, "DebugTensor needs an index into a composite");
            ensure!(
                !site.has(2) || is_number(cx, site.id(2)),
                "the index of DebugTensor must be a 32-bit unsigned OpConstant"
            );
        }
    }
    Ok(())
}
