//! Questions that the rules of several sets ask about an operand.

use crate::prelude::*;

/// The number of the instruction that defines an id, if it is from the same import as `user`.
pub fn sibling(cx: &Context<'_>, user: &Site<'_>, id: Id) -> Option<u32> {
    let is_extended = is!(cx.op(id), Op: ExtInst | ExtInstWithForwardRefsKHR);
    let is_sibling = is_extended && cx.argument_id(id, 0) == user.instruction.id(3);
    is_sibling.then(|| cx.argument(id, 1))
}

/// Whether an id is a 32-bit unsigned `OpConstant`, which stands for a literal in a non-semantic
/// set.
pub fn is_number(cx: &Context<'_>, id: Id) -> bool {
    cx.op(id) == Op::Constant && U32.admits(cx.type_of(id))
}
