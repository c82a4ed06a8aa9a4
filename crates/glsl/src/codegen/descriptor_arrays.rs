//! Arrays of arrays of descriptors. Vulkan binds only one dimension, so they are laid end to end,
//! row after row.

use super::place::{FlatIndex, Place, Subscript};
use spirant_spirv::{Id, Op};

use super::Generator;
use crate::ir::*;
use crate::link;

impl Generator<'_> {
    #[inline]
    pub(super) fn is_flattened(&self, variable: &Variable) -> bool {
        link::is_flattened(self.program, self.options, variable)
    }

    pub(super) fn flat_type(
        &mut self,
        variable: &Variable,
        arrangement: Option<Arrangement>,
    ) -> Id {
        let types = &self.program.types;
        let is_unsized = types.is_unsized(variable.ty);
        let element = self.laid_out(types.base(variable.ty), arrangement);
        let length = (!is_unsized).then(|| self.uint(types.elements(variable.ty)));
        let op = if is_unsized { Op::TypeRuntimeArray } else { Op::TypeArray };
        self.module.intern(op, None, (element, length))
    }

    /// Adds an index, and puts the sum into the access chain once it selects one descriptor.
    pub(super) fn step_to_flat_element(
        &mut self,
        place: &mut Place,
        mut sum: FlatIndex,
        index: Subscript,
    ) {
        place.ty = self.program.types.element(place.ty);
        let stride = self.program.types.elements(place.ty);
        let style = super::Style { is_nonuniform: place.is_nonuniform, ..Default::default() };
        let style = std::mem::replace(&mut self.function.style, style);
        match index.position {
            Some(position) => {
                sum.constant = sum.constant.wrapping_add(stride.wrapping_mul(position as u32))
            }
            None => {
                let value = self.convert(index.value, index.ty, Type::UINT);
                let stride = self.uint(stride);
                let offset = self.typed(Op::IMul, Type::UINT, &[value, stride]);
                sum.variable = Some(self.added(offset, sum.variable));
            }
        }

        if place.ty.is_array() {
            place.flat_index = Some(sum);
        } else {
            place.flat_index = None;
            let constant = self.uint(sum.constant);
            place.indices.push(self.added(constant, sum.variable));
        }
        self.function.style = style;
    }

    fn added(&mut self, value: Id, other: Option<Id>) -> Id {
        other.map_or(value, |other| self.typed(Op::IAdd, Type::UINT, &[value, other]))
    }
}
