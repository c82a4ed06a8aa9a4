//! Which sorts of id an instruction may use: types, functions, sampled images, logical pointers and
//! the like. The grammar says only that an operand is an id.

use super::{access_chain, conversion, image};
use crate::model::{Marks, Role, Set};
use crate::prelude::*;
use crate::read::availability::is_amd_group_operation;

/// The marks that an instruction's operands may not have, or that have further rules.
pub fn watches(op: Op, role: Role) -> Marks {
    if matches!(role, Role::Source | Role::Name | Role::Annotation | Role::Line) {
        // These describe an id, and so take nearly any.
        return Marks::NON_SEMANTIC.when(role != Role::Name)
            | Marks::GROUP.when(op == Op::MemberName);
    }
    let always = Marks::NON_SEMANTIC | Marks::GROUP | Marks::TRACKED;
    if op.name().is_none() {
        // Only a later grammar knows this opcode, so the sorts that it takes are not known.
        return always;
    }

    let names_types = role == Role::Type || names_types(op);
    let names_untyped = names_types
        || matches!(role, Role::Merge | Role::Extended | Role::Global)
        || is!(op, Op: Branch | BranchConditional | Switch | Phi);
    let names_functions = matches!(role, Role::EntryPoint | Role::Mode) || names_functions(op);
    let takes_small_numbers = is!(op, Op: CopyObject | Store | FConvert | UConvert | SConvert);
    always
        | Marks::SAMPLED_IMAGE
        | Marks::ROUNDED
        | Marks::TYPE.when(!names_types)
        | Marks::UNTYPED.when(!names_untyped)
        | Marks::FUNCTION.when(!names_functions)
        | Marks::FUNCTION_TYPE.when(!is!(op, Op: Function | AsmINTEL))
        | Marks::STORAGE_ONLY.when(!takes_small_numbers)
        | Marks::LOGICAL_POINTER.when(takes_no_pointers(op) || takes_variable_pointers(op))
}

fn names_types(op: Op) -> bool {
    is!(op, Op: Function | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV
        | ConstantSizeOfEXT | AbortKHR | SizeOf | UntypedVariableKHR | UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR | UntypedArrayLengthKHR | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR | UntypedImageTexelPointerEXT
        | UntypedVariableLengthArrayINTEL | AsmINTEL | IsNodePayloadValidAMDX | ExecutionModeId)
}

fn names_functions(op: Op) -> bool {
    invoked_operand(op).is_some()
        || is!(op, Op: FunctionCall | ConstantFunctionPointerINTEL | TaskSequenceCreateALTERA
            | CooperativeMatrixPerElementOpEXT | CooperativeMatrixReduceEXT
            | CooperativeMatrixLoadTensorNV)
}

/// The instructions that must not take a logical pointer, and whose rows would let one pass.
fn takes_no_pointers(op: Op) -> bool {
    is_amd_group_operation(op)
        || is!(op, Op: CompositeConstruct | CompositeInsert | ConstantComposite
            | SpecConstantComposite | CompositeConstructReplicateEXT | Bitcast
            | InBoundsPtrAccessChain | UntypedInBoundsPtrAccessChainKHR | SubgroupBallotKHR
            | SubgroupFirstInvocationKHR | SubgroupAllKHR | SubgroupAnyKHR | SubgroupAllEqualKHR
            | SubgroupReadInvocationKHR | TraceNV | ExecuteCallableNV)
}

/// The instructions that take a logical pointer only with a capability for variable pointers.
fn takes_variable_pointers(op: Op) -> bool {
    is!(op, Op: ReturnValue | Select | Phi | Variable | UntypedVariableKHR | PtrAccessChain
        | UntypedPtrAccessChainKHR | PtrEqual | PtrNotEqual | PtrDiff)
}

/// The word that names the function of an instruction that enqueues one, or asks about it.
pub fn invoked_operand(op: Op) -> Option<usize> {
    match op {
        Op::EnqueueKernel => Some(9),
        Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => Some(4),
        Op::GetKernelLocalSizeForSubgroupCount => Some(4),
        Op::GetKernelWorkGroupSize
        | Op::GetKernelPreferredWorkGroupSizeMultiple
        | Op::GetKernelMaxNumSubgroups => Some(3),
        _ => None,
    }
}

/// Checks the use of an id with marks that the instruction watches. `set` is the instruction's own,
/// if it is an extended one.
pub fn check(cx: &Context<'_>, site: &Site<'_>, set: Option<Set>, id: Id, marks: Marks) -> Check {
    // SPV_KHR_non_semantic_info: removing these instructions must leave a valid module.
    let is_non_semantic = set.is_some_and(Set::is_non_semantic);
    ensure!(
        is_non_semantic || !marks.any(Marks::NON_SEMANTIC),
        "{id} is non-semantic, so only non-semantic instructions may use it"
    );
    if is_non_semantic || set.is_some_and(Set::is_debug_info) {
        return Ok(());
    }
    if site.op == Op::SpecConstantOp {
        // The operation may be one that names a type, such as the length of a cooperative matrix.
        let operation = Op(site.word(0) as u16);
        if !watches(operation, Role::Body).any(Marks::TYPE) {
            return Ok(());
        }
    }

    is_value(cx, site.op, id, marks)?;
    if marks.any(Marks::SAMPLED_IMAGE) && !cx.options.before_hlsl_legalization {
        sampled_image(cx, site, id)?;
    }
    if marks.any(Marks::LOGICAL_POINTER) && !cx.relaxes_pointers() {
        // SPIR-V 2.16.1, the rules for logical pointer types.
        ensure!(
            takes_variable_pointers(site.op),
            "{} must not use the logical pointer {id}",
            site.op
        );
        let class = cx.type_of(id).class;
        cx.defer(access_chain::variable_pointer(cx, class).at(site.instruction));
    }
    if marks.any(Marks::ROUNDED) && cx.is_shader && set.is_none() && site.op != Op::FConvert {
        conversion::rounded_store(cx, site, id)?;
    }
    Ok(())
}

/// Refuses an id that is no value to compute with.
fn is_value(cx: &Context<'_>, op: Op, id: Id, marks: Marks) -> Check {
    ensure!(!marks.any(Marks::TYPE), "{op} needs a value, but {id} is a type");

    // A list of alias scopes has no type, and stands among the memory operands.
    let is_alias_list = cx.op(id) == Op::AliasScopeListDeclINTEL;
    ensure!(
        !marks.any(Marks::UNTYPED) || is_alias_list,
        "{op} needs a value, but {id} is an {}",
        cx.op(id)
    );
    ensure!(
        !marks.any(Marks::GROUP),
        "only names and decorations may use the decoration group {id}"
    );
    ensure!(!marks.any(Marks::FUNCTION), "{op} must not use the function {id}");

    let is_function_pointer = op == Op::TypePointer && cx.has(Capability::FunctionPointersINTEL);
    ensure!(
        !marks.any(Marks::FUNCTION_TYPE) || is_function_pointer,
        "{op} must not use the function type {id}"
    );

    // SPIR-V 2.16.1, Data rules.
    ensure_about!(
        Data,
        !marks.any(Marks::STORAGE_ONLY),
        "{id} holds 8- or 16-bit numbers, which without their arithmetic capability may \
         only be stored, copied or converted in width"
    );
    Ok(())
}

/// SPIR-V 2.16.1, Data rules: a sampled image goes straight to the instruction that samples it.
fn sampled_image(cx: &Context<'_>, site: &Site<'_>, id: Id) -> Check {
    let op = site.op;
    ensure!(
        cx.defs[id].block == site.block,
        "the result {id} of OpSampledImage must be used in its own block"
    );

    let is_allowed = is!(op, Op: Image | ImageQueryLod | CopyObject | Store) || image::samples(op);
    let is_bindless = is!(op, Op: ConvertSampledImageToUNV | Phi | Select)
        && cx.has(Capability::BindlessTextureNV);
    ensure!(is_allowed || is_bindless, "{op} must not use the result {id} of OpSampledImage");
    Ok(())
}
