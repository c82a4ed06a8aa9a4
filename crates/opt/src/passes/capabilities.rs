//! Removes capabilities that nothing in a module needs, and the extensions that came with them.
//!
//! Only those in the table are candidates: for them, the grammar and the declared types tell the
//! whole need.

use std::collections::{BTreeMap, BTreeSet};

use spirant_spirv::grammar::{Availability, OperandSpec};
use spirant_spirv::{
    Capability as Cap, Grammar, HEADER_WORDS, KindId, Module, NumberType, Op, OperandClass,
    OperandContext, Version,
};

use crate::error::Result;

/// A capability, and the opcodes and the width of the types that it may be there for.
type Candidate = (Cap, &'static [Op], u32);

const CANDIDATES: &[Candidate] = &[
    (Cap::Float16, &[Op::TypeFloat], 16),
    (Cap::Float64, &[Op::TypeFloat], 64),
    (Cap::Int8, &[Op::TypeInt], 8),
    (Cap::Int16, &[Op::TypeInt], 16),
    (Cap::Int64, &[Op::TypeInt], 64),
    (Cap::Int64Atomics, &[Op::TypeInt], 64),
    (Cap::StorageBuffer8BitAccess, &[Op::TypeInt], 8),
    (Cap::UniformAndStorageBuffer8BitAccess, &[Op::TypeInt], 8),
    (Cap::StoragePushConstant8, &[Op::TypeInt], 8),
    (Cap::StorageBuffer16BitAccess, &[Op::TypeInt, Op::TypeFloat], 16),
    (Cap::UniformAndStorageBuffer16BitAccess, &[Op::TypeInt, Op::TypeFloat], 16),
    (Cap::StoragePushConstant16, &[Op::TypeInt, Op::TypeFloat], 16),
    (Cap::StorageInputOutput16, &[Op::TypeInt, Op::TypeFloat], 16),
    (Cap::DerivativeControl, &[], 0),
    (Cap::ImageQuery, &[], 0),
    (Cap::InterpolationFunction, &[], 0),
    (Cap::MinLod, &[], 0),
    (Cap::SparseResidency, &[], 0),
    (Cap::ShaderClockKHR, &[], 0),
    (Cap::DemoteToHelperInvocation, &[], 0),
    (Cap::DrawParameters, &[], 0),
    (Cap::GroupNonUniform, &[], 0),
    (Cap::GroupNonUniformVote, &[], 0),
    (Cap::GroupNonUniformArithmetic, &[], 0),
    (Cap::GroupNonUniformBallot, &[], 0),
    (Cap::GroupNonUniformShuffle, &[], 0),
    (Cap::GroupNonUniformShuffleRelative, &[], 0),
    (Cap::GroupNonUniformClustered, &[], 0),
    (Cap::GroupNonUniformQuad, &[], 0),
];

/// Operands that are no enumerant and no opcode.
const NEEDING_NOTHING: [OperandClass; 6] = [
    OperandClass::ResultType,
    OperandClass::ResultId,
    OperandClass::IdRef,
    OperandClass::Integer,
    OperandClass::Text,
    OperandClass::TypedNumber,
];

fn candidate(capability: u32) -> Option<&'static Candidate> {
    CANDIDATES.iter().find(|&&(listed, ..)| listed == Cap(capability))
}

/// Takes the words that the optimizer has written, which start with their capabilities.
pub fn trim(words: Vec<u32>, grammar: &Grammar) -> Result<Vec<u32>> {
    // Most modules have no candidate, and need not be parsed.
    let (pairs, _) = words[HEADER_WORDS..].as_chunks();
    let leading = pairs.iter().take_while(|&&[first, _]| Op(first as u16) == Op::Capability);
    let declared: Vec<u32> = leading.map(|&[_, capability]| capability).collect();
    if !declared.iter().any(|&capability| candidate(capability).is_some()) {
        return Ok(words);
    }

    let module = Module::parse(&words[..], grammar)?;
    let needs = Needs::of(&module)?;
    let (kept, removed) = sift(grammar, &declared, &needs);
    let unused = unused_extensions(grammar, &kept, &removed, &needs);

    if kept == declared && unused.is_empty() {
        return Ok(words);
    }

    let mut out = Vec::with_capacity(words.len());
    out.extend_from_slice(&words[..HEADER_WORDS]);
    for capability in kept {
        out.extend([2 << 16 | u32::from(Op::Capability.0), capability]);
    }
    for instruction in module.instructions().skip(declared.len()) {
        if instruction.op() != Op::Extension || !unused.contains(&*instruction.string(1)) {
            out.extend_from_slice(instruction.words());
        }
    }
    Ok(out)
}

/// Removes each extension of which the module uses only what its version of SPIR-V has taken in.
pub fn drop_incorporated_extensions(words: Vec<u32>, grammar: &Grammar) -> Result<Vec<u32>> {
    let module = Module::parse(&words[..], grammar)?;
    let mut needs = Needs::of(&module)?;
    let capabilities = module.instructions().take_while(|inst| inst.op() == Op::Capability);
    for availability in capabilities.filter_map(|inst| availability(grammar, inst.word(1))) {
        needs.add(availability);
    }

    let is_incorporated = |name: &str| {
        let latest = needs.extensions.get(name);
        // What has been there from the start was not taken in from the extension.
        latest.is_some_and(|&latest| (Version::V1_1..=module.header().version).contains(&latest))
            && (name.starts_with("SPV_KHR_") || name.starts_with("SPV_EXT_"))
    };
    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in module.instructions() {
        if instruction.op() != Op::Extension || !is_incorporated(&instruction.string(1)) {
            out.extend_from_slice(instruction.words());
        }
    }
    Ok(out)
}

/// What a capability implies, and the extensions that bring it.
fn availability(grammar: &Grammar, capability: u32) -> Option<Availability<'_>> {
    Some(grammar.kind(KindId::Capability).enumerant(capability)?.availability())
}

/// The capabilities that stay, and those that go.
fn sift(grammar: &Grammar, declared: &[u32], needs: &Needs<'_>) -> (Vec<u32>, Vec<u32>) {
    let mut kept = Vec::new();
    let mut removed = Vec::new();
    let mut pending: Vec<u32> = declared.iter().rev().copied().collect();
    while let Some(capability) = pending.pop() {
        if kept.contains(&capability) || removed.contains(&capability) {
            continue;
        }
        if needs.includes(capability) {
            kept.push(capability);
            continue;
        }

        // Those that it declared implicitly (SPIR-V 2.1) may be needed, and take its place.
        removed.push(capability);
        if let Some(availability) = availability(grammar, capability) {
            pending.extend(availability.capabilities());
        }
    }
    (kept, removed)
}

/// The extensions that were there only for capabilities that go.
fn unused_extensions<'g>(
    grammar: &'g Grammar,
    kept: &[u32],
    removed: &[u32],
    needs: &Needs<'g>,
) -> BTreeSet<&'g str> {
    let extensions_of = |capabilities: &[u32]| -> BTreeSet<&'g str> {
        let known = capabilities.iter().filter_map(|&capability| availability(grammar, capability));
        known.flat_map(Availability::extensions).collect()
    };
    let mut unused = &extensions_of(removed) - &extensions_of(kept);
    unused.retain(|name| !needs.extensions.contains_key(name));

    // SPV_KHR_16bit_storage and SPV_KHR_8bit_storage may be all that brings the storage class
    // `StorageBuffer`, which the grammar does not say.
    if needs.extensions.contains_key("SPV_KHR_storage_buffer_storage_class") {
        unused.retain(|name| !name.ends_with("bit_storage"));
    }
    unused
}

/// Everything that could enable something which a module uses.
#[derive(Default)]
struct Needs<'g> {
    capabilities: BTreeSet<u32>,
    /// Each with the version from which SPIR-V itself has all that the module uses of it.
    extensions: BTreeMap<&'g str, Version>,
    /// The opcode and the width of each number type.
    types: BTreeSet<(Op, u32)>,
}

impl<'g> Needs<'g> {
    fn of(module: &Module<'g>) -> Result<Needs<'g>> {
        let grammar = module.grammar();
        let mut needs = Needs::default();
        // For each opcode that has been met, whether its operands can need anything.
        let mut has_needy_operands = Vec::new();
        for instruction in module.instructions() {
            let op = instruction.op();
            let index = usize::from(op.0);
            if index >= has_needy_operands.len() {
                has_needy_operands.resize(index + 1, None);
            }
            // A capability that implies another does not need it to be declared.
            if has_needy_operands[index] == Some(false) || op == Op::Capability {
                continue;
            }

            let Some(spec) = grammar.instruction(op.0) else { continue };
            if has_needy_operands[index].is_none() {
                needs.add(spec.availability());
                let is_needy = |operand: &OperandSpec| !NEEDING_NOTHING.contains(&operand.class);
                has_needy_operands[index] = Some(
                    matches!(op, Op::TypeInt | Op::TypeFloat)
                        || spec.operands().iter().any(is_needy),
                );
            }
            if let Some(number) = NumberType::declared_by(instruction.words()) {
                needs.types.insert((op, number.width));
            }
            if spec.takes_only_ids(instruction.words().len() - 1) {
                continue;
            }

            module.for_each_operand(instruction, |operand| {
                let kind = grammar.kind(operand.kind);
                let word = operand.word(instruction.words());
                if matches!(operand.class, OperandClass::ValueEnum | OperandClass::BitEnum) {
                    for enumerant in kind.values_in(word).filter_map(|value| kind.enumerant(value))
                    {
                        needs.add(enumerant.availability());
                    }
                } else if operand.class == OperandClass::ExtOpcode {
                    let set = module.ext_set(instruction.id(3)).and_then(|set| set.instructions);
                    if let Some(extended) = set.and_then(|set| set.instruction(word)) {
                        needs.add(extended.availability());
                    }
                }
            })?;
        }
        Ok(needs)
    }

    /// Whether a capability has to stay.
    fn includes(&self, capability: u32) -> bool {
        let Some(&(_, ops, width)) = candidate(capability) else { return true };
        self.capabilities.contains(&capability)
            || ops.iter().any(|&op| self.types.contains(&(op, width)))
    }

    #[inline]
    fn add(&mut self, availability: Availability<'g>) {
        self.capabilities.extend(availability.capabilities());
        for extension in availability.extensions() {
            let latest = self.extensions.entry(extension).or_insert(availability.version());
            *latest = availability.version().max(*latest);
        }
    }
}
