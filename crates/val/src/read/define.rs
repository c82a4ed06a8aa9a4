//! Records the definition of an id, with the marks that later uses are tested against.

use spirant_spirv::{Decoration, Id, Instruction, Op, StorageClass};

use super::types::summarize;
use crate::fault::Check;
use crate::model::chains::{base_position, is_access_chain};
use crate::model::{Context, Def, Marks, Role};

/// `marks` are those that the instruction's place earns it, and `block` is the block that it is in.
#[inline(always)]
pub fn define<'a>(
    cx: &mut Context<'a>,
    id: Id,
    instruction: Instruction<'a>,
    role: Role,
    mut marks: Marks,
    block: u32,
) -> Check {
    let op = instruction.op();
    let mut ty = 0;
    if let Some(result_type) = instruction.result_type() {
        let declaration = &cx.defs[result_type];
        ensure!(
            declaration.marks.any(Marks::TYPE),
            "the result type {result_type} must be a type declared earlier"
        );
        ty = declaration.ty;
        marks |= value(cx, id, instruction, ty)?;
        if role == Role::Constant {
            marks |= Marks::CONSTANT | Marks::TRACKED.when(!cx.decorations.of(id).is_empty());
        }
    } else if role == Role::Type {
        ty = add_type(cx, instruction.index());
        marks |= Marks::TYPE | Marks::UNTYPED | Marks::FUNCTION_TYPE.when(op == Op::TypeFunction);
    } else {
        marks |= Marks::UNTYPED | Marks::GROUP.when(op == Op::DecorationGroup);
    }
    cx.defs[id] = Def { position: instruction.index() as u32 + 1, ty, block, op, marks };
    Ok(())
}

/// Summarizes the type that the instruction at this position declares, and gives its index.
#[inline(never)]
fn add_type(cx: &mut Context<'_>, position: usize) -> u32 {
    cx.types.push(summarize(cx, cx.module.instruction(position)));
    cx.types.len() as u32 - 1
}

/// Adds what a few opcodes mean for the id that they have defined. None of them is plain.
#[inline]
pub fn set_apart(cx: &mut Context<'_>, id: Id, op: Op) {
    match op {
        // A function is no value of its result type, so the marks of that type do not apply.
        Op::Function => cx.defs[id].marks = Marks::FUNCTION,
        // A parameter belongs to the first block of its function, which is the next to be read.
        Op::FunctionParameter => cx.defs[id].block = cx.blocks.len() as u32,
        Op::SampledImage => cx.defs[id].marks |= Marks::SAMPLED_IMAGE,
        Op::FConvert if cx.decorations.has(id, Decoration::FPRoundingMode) => {
            cx.defs[id].marks |= Marks::ROUNDED;
        }
        _ => {}
    }
}

/// Gives the marks that a value earns by its type, which has the index `ty`.
#[inline(always)]
fn value(cx: &mut Context<'_>, id: Id, instruction: Instruction<'_>, ty: u32) -> Check<Marks> {
    let result = &cx.types[ty as usize];
    ensure!(result.op != Op::TypeFunction, "the result type must not be a function type");
    if !result.is_pointer() {
        return Ok(Marks::STORAGE_ONLY.when(result.holds.any(cx.features.storage_only)));
    }

    // Rules about resources ask which variable a pointer leads into.
    let op = instruction.op();
    let class = result.class;
    if is!(class, StorageClass: Uniform | UniformConstant | TileAttachmentQCOM)
        && (is_access_chain(op) || op == Op::CopyObject)
    {
        let base = instruction.id(3 + base_position(op));
        cx.roots.insert(id, cx.root_pointer(base));
    }
    Ok(Marks::LOGICAL_POINTER.when(cx.is_logical() && class != StorageClass::PhysicalStorageBuffer))
}
