//! Gives `InterpolateAt…` the input itself, as GLSL.std.450 demands, where it has a value that was
//! loaded from there.

use spirant_spirv::{GLSLstd450 as Glsl, StorageClass};

use crate::ir::operands::{AnyExtInst, OpCompositeExtract, OpLoad};
use crate::ir::{ExtSet, Function, Id, Program};
use crate::passes::load_size::chain_to_part;

const INTERPOLATIONS: [Glsl; 3] =
    [Glsl::InterpolateAtCentroid, Glsl::InterpolateAtSample, Glsl::InterpolateAtOffset];

pub fn run(program: &mut Program, function: &mut Function) {
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            if let Some((ExtSet::Glsl, number)) = program.extended(inst)
                && INTERPOLATIONS.contains(&Glsl(number))
                && let Some(value) = program.id_at(inst, AnyExtInst::PARAMETERS.index())
                && let Some(pointer) = source_of(program, value, &mut block.insts)
            {
                program.set_id_at(inst, AnyExtInst::PARAMETERS.index(), pointer);
            }
            block.insts.push(inst);
        }
    }
}

/// The pointer to the input that a value is. An access chain that this takes goes to `out`.
fn source_of(program: &mut Program, value: Id, out: &mut Vec<Id>) -> Option<Id> {
    let whole = program.find(value, OpCompositeExtract::COMPOSITE);
    let pointer = program.find(whole.unwrap_or(value), OpLoad::POINTER)?;
    if program.storage(pointer) != Some(StorageClass::Input) {
        return None;
    }
    if whole.is_none() {
        return Some(pointer);
    }
    Some(*out.push_mut(chain_to_part(program, pointer, value)))
}
