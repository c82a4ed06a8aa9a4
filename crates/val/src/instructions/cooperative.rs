//! What the rules of cooperative matrices and vectors share.

use spirant_spirv::StorageClass as Class;

use super::memory::{Direction, access};
use crate::prelude::*;

pub const MATRIX: Want = declared(Op::TypeCooperativeMatrixKHR);
pub const FIXED: Want = I32.constant();
/// The storage that all the invocations of a group can reach.
pub const SHARED: &[Class] =
    &[Class::Workgroup, Class::StorageBuffer, Class::PhysicalStorageBuffer];

/// An operand of a cooperative matrix type that is a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Scope,
    Rows,
    Columns,
    Use,
}

impl Parameter {
    /// The constant, or the id 0 if the type has none.
    pub fn of(self, cx: &Context<'_>, matrix: &Type) -> Id {
        let matrix = cx.cooperative_matrix(matrix).unwrap_or_default();
        match self {
            Parameter::Scope => matrix.scope,
            Parameter::Rows => matrix.rows,
            Parameter::Columns => matrix.columns,
            Parameter::Use => matrix.usage.unwrap_or_default(),
        }
    }

    /// The value, unless it is yet to be specialized.
    pub fn value(self, cx: &Context<'_>, matrix: &Type) -> Option<u64> {
        cx.value(self.of(cx, matrix))
    }

    fn name(self) -> &'static str {
        match self {
            Parameter::Scope => "scope",
            Parameter::Rows => "rows",
            Parameter::Columns => "columns",
            Parameter::Use => "use",
        }
    }
}

/// A matrix's place in a product, unless that is yet to be specialized.
pub fn use_of(cx: &Context<'_>, matrix: &Type) -> Option<CooperativeMatrixUse> {
    Parameter::Use.value(cx, matrix).map(|value| CooperativeMatrixUse(value as u32))
}

/// Fails if parameters of two matrix types are known to differ.
pub fn agree(
    cx: &Context<'_>,
    (a, of_a): (&Type, Parameter),
    (b, of_b): (&Type, Parameter),
) -> Check {
    let may_agree = cx.may_equal(of_a.of(cx, a), of_b.of(cx, b));
    ensure!(
        may_agree,
        "the {} of {} must equal the {} of {}",
        of_a.name(),
        a.id,
        of_b.name(),
        b.id
    );
    Ok(())
}

/// Checks the pointer of a load or a store, and its memory operands at a position. Gives the
/// position after them.
pub fn memory_operands(cx: &Context<'_>, site: &Site<'_>, position: usize) -> Check<usize> {
    let pointer = site.ty(0);
    vulkan!(
        cx,
        "Pointer-08973",
        SHARED.contains(&pointer.class),
        "a cooperative load or store needs Workgroup, StorageBuffer or PhysicalStorageBuffer \
         storage"
    );
    if !site.has(position) {
        return Ok(position);
    }
    let direction = if site.result.exists() { Direction::Read } else { Direction::Write };
    access(site, position, direction, &[pointer], &Type::NONE)
}

/// The hook of a load or a store that ends with its memory operands, which are at `POSITION`.
pub fn moves<const POSITION: usize>(cx: &Context<'_>, site: &Site<'_>) -> Check {
    memory_operands(cx, site, POSITION)?;
    Ok(())
}
