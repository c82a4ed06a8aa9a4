//! Gives resources other sets and bindings.

use spirant_spirv::Decoration;

use crate::ir::Program;

pub fn switch_set(program: &mut Program, from: u32, to: u32) {
    for variable in program.globals.clone() {
        if program.decoration(variable, Decoration::DescriptorSet) == Some(from) {
            program.set_decoration(variable, Decoration::DescriptorSet, &[to]);
        }
    }
}
