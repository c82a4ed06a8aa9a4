//! Gives resources other sets and bindings.

use spirant_spirv::{Decoration, Op};

use super::code::{described, refuse};
use crate::error::Result;
use crate::ir::operands::OpEntryPoint;
use crate::ir::{Id, Program};
use crate::passes::interfaces::Uses;

/// The set and the binding of a variable that has both.
pub fn binding_of(program: &Program, inst: Id) -> Option<(u32, u32)> {
    if !program.is_variable(inst) {
        return None;
    }
    let set = program.decoration(inst, Decoration::DescriptorSet)?;
    Some((set, program.decoration(inst, Decoration::Binding)?))
}

/// Gives a variable a binding that was worked out in more bits than it has.
pub fn set_binding(program: &mut Program, variable: Id, binding: u64) -> Result<()> {
    let Ok(binding) = u32::try_from(binding) else {
        let variable = described(program, variable);
        return refuse(format!("{variable} would get the binding {binding}, which is too high"));
    };
    program.set_decoration(variable, Decoration::Binding, &[binding]);
    Ok(())
}

pub fn switch_set(program: &mut Program, from: u32, to: u32) {
    for variable in program.globals.clone() {
        if program.decoration(variable, Decoration::DescriptorSet) == Some(from) {
            program.set_decoration(variable, Decoration::DescriptorSet, &[to]);
        }
    }
}

/// Raises bindings as little as is needed for no entry point to use one twice. The resources of an
/// entry point keep their order, with a sampler after whatever shares its binding.
pub fn resolve_conflicts(program: &mut Program) -> Result<()> {
    let uses = Uses::new(program, |variable| binding_of(program, variable).is_some());
    let mut claims = Vec::new();
    let mut entry_count = 0;
    for entry_point in program.declared(Op::EntryPoint) {
        for variable in uses.of(program.get(entry_point, OpEntryPoint::ENTRY_POINT)) {
            let Some(place) = binding_of(program, variable) else { continue };
            let held = program.without_arrays(program.pointee(variable));
            claims.push((place, program[held].op == Op::TypeSampler, variable, entry_count));
        }
        entry_count += 1;
    }
    claims.sort_unstable();

    // For each entry point, the set that it has got to, and the first free binding there.
    let mut next = vec![(0, 0_u64); entry_count];
    for users in claims.chunk_by(|(_, _, a, _), (_, _, b, _)| a == b) {
        let ((set, old), _, variable, _) = users[0];
        let floors = users.iter().map(|&(.., entry)| next[entry]).filter(|&(of, _)| of == set);
        let binding = floors.map(|(_, free)| free).fold(old.into(), u64::max);
        for &(.., entry) in users {
            next[entry] = (set, binding + 1);
        }
        if binding != u64::from(old) {
            set_binding(program, variable, binding)?;
        }
    }
    Ok(())
}
