//! The eight access chains of SPIR-V 3.3.8 and SPV_KHR_untyped_pointers, and where their operands
//! stand.

use spirant_spirv::Op;

pub fn is_access_chain(op: Op) -> bool {
    has_element(op) || is_untyped_chain(op) || is!(op, Op: AccessChain | InBoundsAccessChain)
}

/// Whether a chain steps to a neighbouring element before it follows its indexes.
pub fn has_element(op: Op) -> bool {
    is!(op, Op: PtrAccessChain | InBoundsPtrAccessChain | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR)
}

/// Whether a chain names the type that it walks, as its first operand.
pub fn is_untyped_chain(op: Op) -> bool {
    is!(op, Op: UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR)
}

/// The position of a chain's base among its operands. For any other instruction it is 0.
pub fn base_position(op: Op) -> usize {
    usize::from(is_untyped_chain(op))
}

/// Whether an instruction's pointer result is a variable pointer: one that is chosen at run time
/// (SPIR-V 2.2.2).
pub fn chooses_pointer(op: Op) -> bool {
    is!(op, Op: Select | Phi | FunctionCall | PtrAccessChain | UntypedPtrAccessChainKHR | Load
        | ConstantNull)
}
