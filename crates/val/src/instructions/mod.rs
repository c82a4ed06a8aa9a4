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

/// The table of each file of rules. No opcode is in two.
const FAMILIES: &[fn(Op) -> Option<&'static Rule>] = &[
    access_chain::rule,
    annotation::rule,
    arithmetic::rule,
    atomic::rule,
    capabilities::rule,
    composite::rule,
    constant::rule,
    control::rule,
    conversion::rule,
    cooperative_conversion::rule,
    cooperative_matrix::rule,
    cooperative_vector::rule,
    declaration::rule,
    group::rule,
    image::rule,
    image_processing::rule,
    image_type::rule,
    kernel::rule,
    memory::rule,
    mode::rule,
    ray::rule,
    tensor::rule,
    variable::rule,
    crate::extended::rule,
];

/// The row for an opcode. One without a row is held to what the grammar says, and no more.
fn rule(op: Op) -> Option<&'static Rule> {
    FAMILIES.iter().find_map(|family| family(op))
}

/// Checks every instruction. Gives the first use of each global variable and decorated constant in
/// each function, in order.
pub fn check(cx: &Context<'_>, flow: &Flow) -> Check<Vec<Use>> {
    let grammar = cx.module.grammar();
    let plans: Vec<_> = cx
        .opcodes
        .used()
        .iter()
        .map(|opcode| Plan::new(grammar, opcode, rule(opcode.op)))
        .collect();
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
        ids.check(&site, plan).at(instruction)?;
        if let Some(rule) = plan.rule {
            rule.check(cx, &site).at(instruction)?;
        }
        // This rule needs the flow graph, which a row is not given.
        if op == Op::Phi {
            control::phi(cx, flow, &site).at(instruction)?;
        }
    }
    Ok(ids.uses)
}
