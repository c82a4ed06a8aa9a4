//! The arrays that were declared without a size, and what must be checked again once they have one.

use spirant_syntax::Session;

use super::{Locations, offset_faults};
use crate::Options;
use crate::ir::*;

/// GLSL §4.1.9: gives each array that has no size the least one that its constant indices need.
pub fn size_arrays(session: &mut Session, program: &mut Program, options: &Options) {
    let blocks = size_members(program);
    let has_grown = size_variables(program);

    // What has grown may now overlap its neighbours.
    let faults = &mut session.diagnostics;
    for &block in &blocks {
        let span = program.types[block].members[0].span;
        faults.extend(offset_faults(program, &session.names, options, block, span));
    }
    if has_grown || !blocks.is_empty() {
        let mut locations = Locations::default();
        for &id in &program.globals {
            if let Err(error) = locations.claim(program, options, &program[id]) {
                faults.push(*error);
            }
        }
    }
}

fn sized(types: &mut Types, ty: Type, extent: u32) -> Type {
    let Some((element, size)) = types.as_array(ty) else { return ty };
    let element = sized(types, element, extent);
    types.array(element, if size == Size::Unsized { Size::Literal(extent.max(1)) } else { size })
}

/// Gives the blocks in which a member has grown past one element.
fn size_members(program: &mut Program) -> Vec<StructId> {
    let mut grown = Vec::new();
    for id in (0..program.types.structs.len() as u32).map(StructId) {
        let fixed = program.types[id].members.len() - usize::from(program.has_runtime_array(id));
        for position in 0..fixed {
            let Member { ty, extent, .. } = program.types[id].members[position];
            if !program.types.holds(ty, Contents::UNSIZED) {
                continue;
            }
            program.types[id].members[position].ty = sized(&mut program.types, ty, extent);
            program.measures = Measures::default();
            if extent > 1 && grown.last() != Some(&id) {
                grown.push(id);
            }
        }
    }
    grown
}

/// Says whether a variable that has a location may have grown since it claimed that.
fn size_variables(program: &mut Program) -> bool {
    let mut has_grown = false;
    for variable in program.variables.iter_mut().filter(|variable| variable.ty.is_array()) {
        has_grown |= variable.qualifiers.layout.has(Key::Location)
            && (variable.extent > 1 || variable.is_redeclared);
        if !variable.is_runtime_sized && !variable.qualifiers.layout.has(Key::DescriptorHeap) {
            variable.ty = sized(&mut program.types, variable.ty, variable.extent);
        }
    }
    has_grown
}
