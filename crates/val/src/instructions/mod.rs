//! Visits each instruction once: first its ids and enumerants, then its row of rules.

pub mod access_chain;
mod annotation;
mod arithmetic;
mod atomic;
pub mod availability;
mod composite;
mod constant;
mod control;
mod conversion;
mod cooperative;
mod declaration;
mod group;
mod ids;
mod image;
mod image_operands;
mod image_type;
mod kernel;
mod memory;
pub mod mode;
mod ray;
pub mod scope;
mod tensor;
mod variable;

pub use ids::{Use, watches};

use crate::flow::Flow;
use crate::model::Role;
use crate::prelude::*;

const FAMILIES: &[fn(Op) -> Option<&'static Rule>] = &[
    access_chain::rule,
    annotation::rule,
    arithmetic::rule,
    atomic::rule,
    composite::rule,
    constant::rule,
    control::rule,
    conversion::rule,
    cooperative::rule,
    declaration::rule,
    group::rule,
    image::rule,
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
pub fn rule(op: Op) -> Option<&'static Rule> {
    FAMILIES.iter().find_map(|family| family(op))
}

/// Gives the first use of each global variable and decorated constant in each function, in order.
pub fn check(cx: &Context<'_>, flow: &Flow) -> Check<Vec<Use>> {
    let mut ids = ids::Ids::new(cx, flow);
    let mut block = 0;
    let mut stages = Stages::NONE;
    for instruction in cx.module.instructions() {
        let op = instruction.op();
        let Some(opcode) = cx.opcodes.get(op) else { continue };
        if opcode.role == Role::Function {
            block = if op == Op::Label { cx.defs[instruction.id(1)].block } else { 0 };
            stages = cx.function_of(block).map_or(Stages::NONE, |function| function.stages);
        }

        let result = instruction.result_type().map_or(&Type::NONE, |id| cx.ty(id));
        let it = Site {
            cx,
            instruction,
            op,
            spec: opcode.spec,
            words: instruction.arguments(),
            result,
            block,
            stages,
        };
        ids.check(&it, opcode).at(instruction)?;
        if let Some(rule) = opcode.rule {
            rule.check(cx, &it).at(instruction)?;
        }
        if op == Op::Phi {
            control::phi(cx, flow, &it).at(instruction)?;
        }
    }
    Ok(ids.uses)
}
