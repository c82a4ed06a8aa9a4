//! The encoding of each operand, and the ids among them: that they are defined, in time, and of a
//! sort that the instruction may use.

use rustc_hash::FxHashMap;

use super::availability;
use crate::extended::Set;
use crate::flow::Flow;
use crate::model::{Def, Marks, Opcode, Rest, Role};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Use {
    pub function: u32,
    pub id: Id,
    /// The index of the instruction.
    pub user: u32,
}

pub struct Ids<'a> {
    cx: &'a Context<'a>,
    flow: &'a Flow,
    pub uses: Vec<Use>,
    last_user: FxHashMap<Id, u32>,
    has_forward_reference: bool,
    /// The latest that was checked. Variables repeat their storage class.
    last_enumerant: Option<(KindId, u32)>,
}

/// The marks that an instruction's operands may not have, or that have further rules.
pub fn watches(op: Op, role: Role) -> Marks {
    let describes = matches!(role, Role::Source | Role::Name | Role::Annotation | Role::Line);
    if describes {
        return Marks::NON_SEMANTIC.when(role != Role::Name)
            | Marks::GROUP.when(op == Op::MemberName);
    }
    if op.name().is_none() {
        // Only a later grammar knows it, and a grammar does not say what sort of id an operand is.
        return Marks::NON_SEMANTIC | Marks::GROUP | Marks::TRACKED;
    }

    let names_types = role == Role::Type
        || is!(op, Op: Function | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV | ConstantSizeOfEXT | AbortKHR
            | SizeOf | UntypedVariableKHR | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR
            | UntypedArrayLengthKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR
            | UntypedImageTexelPointerEXT | UntypedVariableLengthArrayINTEL | AsmINTEL | IsNodePayloadValidAMDX
            | ExecutionModeId);
    let names_others = names_types
        || matches!(role, Role::Merge | Role::Extended | Role::Global)
        || is!(op, Op: Branch | BranchConditional | Switch | Phi);
    let names_functions = matches!(role, Role::EntryPoint | Role::Mode)
        || is!(op, Op: FunctionCall | ConstantFunctionPointerINTEL | TaskSequenceCreateALTERA | EnqueueKernel
            | CooperativeMatrixPerElementOpEXT | CooperativeMatrixReduceEXT | CooperativeMatrixLoadTensorNV)
        || invoked_operand(op).is_some();
    let takes_small = is!(op, Op: CopyObject | Store | FConvert | UConvert | SConvert);
    let takes_no_pointers = is!(op, Op: CompositeConstruct | CompositeInsert | ConstantComposite | SpecConstantComposite
        | CompositeConstructReplicateEXT | Bitcast | InBoundsPtrAccessChain | UntypedInBoundsPtrAccessChainKHR
        | SubgroupBallotKHR | SubgroupFirstInvocationKHR | SubgroupAllKHR | SubgroupAnyKHR | SubgroupAllEqualKHR
        | SubgroupReadInvocationKHR | TraceNV | ExecuteCallableNV)
        || (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&op)
        || takes_variable_pointers(op);
    Marks::NON_SEMANTIC
        | Marks::GROUP
        | Marks::TRACKED
        | Marks::SAMPLED_IMAGE
        | Marks::ROUNDED
        | Marks::TYPE.when(!names_types)
        | Marks::UNTYPED.when(!names_others)
        | Marks::FUNCTION.when(!names_functions)
        | Marks::FUNCTION_TYPE.when(!is!(op, Op: Function | AsmINTEL))
        | Marks::STORAGE_ONLY.when(!takes_small)
        | Marks::LOGICAL_POINTER.when(takes_no_pointers)
}

fn takes_variable_pointers(op: Op) -> bool {
    is!(op, Op: ReturnValue | Select | Phi | Variable | UntypedVariableKHR | PtrAccessChain | UntypedPtrAccessChainKHR
        | PtrEqual | PtrNotEqual | PtrDiff)
}

/// The word that names the function of an instruction that enqueues one, or asks about it.
fn invoked_operand(op: Op) -> Option<usize> {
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

impl<'a> Ids<'a> {
    pub fn new(cx: &'a Context<'a>, flow: &'a Flow) -> Ids<'a> {
        Ids {
            cx,
            flow,
            uses: Vec::new(),
            last_user: FxHashMap::default(),
            has_forward_reference: false,
            last_enumerant: None,
        }
    }

    #[inline]
    pub fn check(&mut self, it: &Site<'_>, opcode: &Opcode<'_>) -> Check {
        let words = it.instruction.words();
        if it.result.is_pointer() {
            super::access_chain::pointer_result(self.cx, it)?;
        }

        let first = words.len() - it.len();
        let is_whole = first
            == 1 + usize::from(opcode.spec.has_result_type())
                + usize::from(opcode.spec.has_result());
        let ids = match (opcode.rest, it.words.get(opcode.leading_ids..).filter(|_| is_whole)) {
            (Rest::Ids, Some(_)) => it.len(),
            (Rest::Optional, Some([])) | (Rest::Integers, Some(_)) => opcode.leading_ids,
            (Rest::Number, Some([_]))
                if it.result.width == 32 && it.result.shape == Shape::Scalar =>
            {
                opcode.leading_ids
            }
            (Rest::Text, Some(text)) if string_word_count(text) == Some(text.len()) => {
                opcode.leading_ids
            }
            (Rest::Enumerant(kind), Some(&[word])) if self.last_enumerant == Some((kind, word)) => {
                opcode.leading_ids
            }
            _ => return self.decode(it, opcode),
        };
        it.ids(0)
            .take(ids)
            .enumerate()
            .try_for_each(|(index, id)| self.id(it, opcode, first + index, id))
    }

    #[inline(never)]
    fn decode(&mut self, it: &Site<'_>, opcode: &Opcode<'_>) -> Check {
        let cx = self.cx;
        let words = it.instruction.words();
        let mut outcome = Ok(());
        self.has_forward_reference = false;
        cx.module.for_each_operand(it.instruction, |operand| {
            let check = match operand.class {
                OperandClass::IdRef => {
                    self.id(it, opcode, usize::from(operand.start), operand.id(words))
                }
                OperandClass::ValueEnum | OperandClass::BitEnum => {
                    self.last_enumerant = Some((operand.kind, operand.word(words)));
                    availability::operand(cx, operand.kind, operand.word(words))
                }
                OperandClass::TypedNumber => super::constant::literal(cx, words, operand),
                _ => return,
            };
            if check.is_err() && outcome.is_ok() {
                outcome = check;
            }
        })?;

        let lacks_reference = it.op == Op::ExtInstWithForwardRefsKHR && !self.has_forward_reference;
        ensure!(
            !lacks_reference || outcome.is_err(),
            "OpExtInstWithForwardRefsKHR must use an id that is defined later"
        );
        outcome
    }

    #[inline(always)]
    fn id(&mut self, it: &Site<'_>, opcode: &Opcode<'_>, word: usize, id: Id) -> Check {
        let def = &self.cx.defs[id];
        let is_earlier = (def.position.wrapping_sub(1) as usize) < it.instruction.index();
        let is_in_reach =
            def.block == 0 || def.block == it.block || self.flow.is_available(def.block, it.block);
        if is_earlier && is_in_reach && !def.marks.any(opcode.watches) {
            return Ok(());
        }
        self.closer_look(it, opcode, word, id, def, is_earlier)
    }

    #[inline(never)]
    fn closer_look(
        &mut self,
        it: &Site<'_>,
        opcode: &Opcode<'_>,
        word: usize,
        id: Id,
        def: &Def,
        is_earlier: bool,
    ) -> Check {
        ensure!(def.position != 0, "{id} is not defined");
        let set =
            if opcode.role == Role::Extended { self.cx.sets.get(&it.id(0)).copied() } else { None };
        if !is_earlier {
            self.has_forward_reference = true;
            ensure!(
                self.may_come_later(it, opcode.role, set, word, id),
                "{id} must be defined before this use"
            );
        }

        if def.block != 0 && it.block != 0 && def.op != Op::Label && it.op != Op::Phi {
            ensure!(
                self.flow.is_available(def.block, it.block),
                "the definition of {id} must dominate this use"
            );
        }

        let marks = Marks(def.marks.0 & opcode.watches.0);
        if marks.any(Marks::TRACKED) && it.block != 0 {
            let function = self.cx.blocks[it.block as usize].function;
            if self.last_user.insert(id, function) != Some(function) {
                self.uses.push(Use { function, id, user: it.instruction.index() as u32 });
            }
        }
        if marks == Marks::TRACKED || marks == Marks(0) {
            return Ok(());
        }
        sort(self.cx, it, set, id, marks)
    }

    fn may_come_later(
        &self,
        it: &Site<'_>,
        role: Role,
        set: Option<Set>,
        word: usize,
        id: Id,
    ) -> bool {
        match it.op {
            Op::GroupDecorate | Op::GroupMemberDecorate | Op::BranchConditional | Op::Switch => {
                word > 1
            }
            Op::Branch
            | Op::Phi
            | Op::ExtInstWithForwardRefsKHR
            | Op::ConstantFunctionPointerINTEL => true,
            Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL => true,
            Op::FunctionCall | Op::TaskSequenceCreateALTERA => word == 3,
            Op::CooperativeMatrixPerElementOpEXT
            | Op::CooperativeMatrixReduceEXT
            | Op::CooperativeMatrixLoadTensorNV => self.cx.op(id) == Op::Function,
            Op::GraphEntryPointARM => word == 1,
            _ => match role {
                Role::EntryPoint | Role::Mode | Role::Name | Role::Annotation | Role::Merge => true,
                Role::Type => self.cx.forward_pointers.contains(&id) && id != it.result_id(),
                Role::Extended => set.is_some_and(|set| set.may_refer_forward(it.word(1), word)),
                _ if it.op.name().is_none() => self.cx.op(id) == Op::Function,
                _ => invoked_operand(it.op) == Some(word),
            },
        }
    }
}

/// Checks the use of an id with marks that the instruction watches.
fn sort(cx: &Context<'_>, it: &Site<'_>, set: Option<Set>, id: Id, marks: Marks) -> Check {
    let op = it.op;
    let is_non_semantic = set.is_some_and(Set::is_non_semantic);
    ensure!(
        is_non_semantic || !marks.any(Marks::NON_SEMANTIC),
        "{id} is non-semantic, so only non-semantic instructions may use it"
    );
    if is_non_semantic || set.is_some_and(Set::is_debug_info) {
        return Ok(());
    }

    let operation = if op == Op::SpecConstantOp { Op(it.word(0) as u16) } else { op };
    if !watches(operation, Role::Body).any(Marks::TYPE) && op == Op::SpecConstantOp {
        return Ok(());
    }
    ensure!(!marks.any(Marks::TYPE), "{op} needs a value, but {id} is a type");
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
    ensure!(
        !marks.any(Marks::STORAGE_ONLY),
        "{id} holds 8- or 16-bit numbers, which without their arithmetic capability may only be stored, copied \
         or converted in width"
    );
    if marks.any(Marks::SAMPLED_IMAGE) && !cx.options.before_hlsl_legalization {
        ensure!(
            cx.defs[id].block == it.block,
            "the result {id} of OpSampledImage must be used in its own block"
        );
        let is_allowed =
            is!(op, Op: Image | ImageQueryLod | CopyObject | Store) || super::image::samples(op);
        let is_bindless = is!(op, Op: ConvertSampledImageToUNV | Phi | Select)
            && cx.has(Capability::BindlessTextureNV);
        ensure!(is_allowed || is_bindless, "{op} must not use the result {id} of OpSampledImage");
    }

    if marks.any(Marks::LOGICAL_POINTER) && !cx.relaxes_pointers() {
        ensure!(takes_variable_pointers(op), "{op} must not use the logical pointer {id}");
        cx.defer(
            super::access_chain::variable_pointer(cx, cx.type_of(id).class).at(it.instruction),
        );
    }
    if marks.any(Marks::ROUNDED) && cx.is_shader && set.is_none() && op != Op::FConvert {
        super::conversion::rounded_store(cx, it, id)?;
    }
    Ok(())
}
