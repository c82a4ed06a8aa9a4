//! Visits each instruction once: first its ids and enumerants, then its row of rules.

mod access_chain;
mod annotation;
mod arithmetic;
mod atomic;
mod capabilities;
mod composite;
mod constant;
mod control;
mod conversion;
mod cooperative;
mod cooperative_conversion;
mod cooperative_matrix;
mod cooperative_vector;
mod declaration;
mod forms;
mod group;
mod id_sorts;
mod ids;
mod image;
mod image_operands;
mod image_processing;
mod image_type;
mod kernel;
mod memory;
pub mod mode;
mod plan;
mod ray;
mod small_numbers;
mod tensor;
mod variable;

pub use ids::Use;
use plan::Plan;

use crate::flow::Flow;
use crate::model::Role;
use crate::prelude::*;

type Table = fn(Op) -> Option<&'static Rule>;

/// The table of each file of rules, and what those are about. No opcode is in two.
const FAMILIES: &[(Table, RuleCategory)] = &[
    (access_chain::rule, RuleCategory::Id),
    (annotation::rule, RuleCategory::Id),
    (arithmetic::rule, RuleCategory::Data),
    (atomic::rule, RuleCategory::Data),
    (capabilities::rule, RuleCategory::Capability),
    (composite::rule, RuleCategory::Data),
    (constant::rule, RuleCategory::Id),
    (control::rule, RuleCategory::Id),
    (conversion::rule, RuleCategory::Data),
    (cooperative_conversion::rule, RuleCategory::Data),
    (cooperative_matrix::rule, RuleCategory::Id),
    (cooperative_vector::rule, RuleCategory::Id),
    (declaration::rule, RuleCategory::Id),
    (group::rule, RuleCategory::Data),
    (image::rule, RuleCategory::Data),
    (image_processing::rule, RuleCategory::Data),
    (image_type::rule, RuleCategory::Data),
    (kernel::rule, RuleCategory::Data),
    (memory::rule, RuleCategory::Id),
    (mode::rule, RuleCategory::Data),
    (ray::rule, RuleCategory::Data),
    (tensor::rule, RuleCategory::Id),
    (variable::rule, RuleCategory::Id),
    (crate::extended::rule, RuleCategory::Data),
];

/// The row for an opcode. One without a row is held to what the grammar says, and no more.
fn rule(op: Op) -> Option<&'static Rule> {
    FAMILIES.iter().find_map(|(table, _)| table(op))
}

/// What the row of an opcode is about. A few follow spirv-val in differing from their family.
#[cold]
fn category(op: Op) -> RuleCategory {
    match op {
        Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix => RuleCategory::Data,
        Op::LoopMerge | Op::SpecConstantOp | Op::TensorReadARM | Op::TensorWriteARM => {
            RuleCategory::Data
        }
        Op::VectorShuffle | Op::CopyLogical => RuleCategory::Id,
        _ if op.has(OpTraits::CONSTANT) => RuleCategory::Id,
        _ => {
            let family = FAMILIES.iter().find(|(table, _)| table(op).is_some());
            family.map_or(RuleCategory::Data, |&(_, category)| category)
        }
    }
}

/// Checks every instruction. Gives the first use of each global variable and decorated constant in
/// each function, in order.
#[inline(never)]
pub fn check(cx: &Context<'_>, flow: &Flow) -> Check<Vec<Use>> {
    let plans: Vec<_> =
        cx.opcodes.used().iter().map(|opcode| Plan::new(opcode, rule(opcode.op))).collect();
    let mut ids = ids::Ids::new(cx, flow);
    let mut block = 0;
    let mut stages = Stages::NONE;

    for instruction in cx.module.instructions() {
        let op = instruction.op();
        let Some(position) = cx.opcodes.position(op) else { continue };
        let plan = &plans[position];
        if plan.role == Role::Function {
            block = if op == Op::Label { cx.defs[instruction.id(1)].block } else { 0 };
            stages = cx.function_of(block).map_or(Stages::NONE, |function| function.stages);
        }

        let result = instruction.result_type().map_or(&Type::NONE, |id| cx.ty(id));
        let words = instruction.arguments();
        let site = Site { cx, instruction, op, spec: plan.spec, words, result, block, stages };
        ids.check(&site, plan).at(instruction).about(RuleCategory::Id)?;
        if let Some(rule) = plan.rule
            && let Err(fault) = rule.check(cx, &site)
        {
            return Err(fault).at(instruction).about(category(op));
        }
        // This rule needs the flow graph, which a row is not given.
        if op == Op::Phi {
            control::phi(cx, flow, &site).at(instruction).about(RuleCategory::Id)?;
        }
    }
    Ok(ids.uses)
}
