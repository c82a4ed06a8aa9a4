//! Removes capabilities that nothing in a module needs, and the extensions that came with them.
//!
//! Only those in the table are candidates: for them, the grammar and the declared types tell the
//! whole need.

use std::collections::BTreeSet;

use spirant_spirv::grammar::Availability;
use spirant_spirv::{
    Capability as Cap, Grammar, HEADER_WORDS, KindId, Module, Op, OperandClass, OperandContext,
};

use crate::error::Result;

/// A capability, and the opcodes and the width of the types that it may be there for.
const CANDIDATES: &[(Cap, &[Op], u32)] = &[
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

pub fn trim(words: Vec<u32>, grammar: &Grammar) -> Result<Vec<u32>> {
    let leading =
        words[HEADER_WORDS..].chunks_exact(2).take_while(|it| it[0] as u16 == Op::Capability.0);
    let declared: Vec<u32> = leading.map(|leading| leading[1]).collect();
    let candidate = |capability: u32| CANDIDATES.iter().find(|row| row.0.0 == capability);
    if !declared.iter().any(|&capability| candidate(capability).is_some()) {
        return Ok(words);
    }

    let module = Module::parse(&words[..], grammar)?;
    let needs = Needs::of(&module)?;
    let is_needed = |capability: u32| {
        candidate(capability).is_none_or(|&(_, ops, width)| {
            needs.capabilities.contains(&capability)
                || ops.iter().any(|&op| needs.types.contains(&(op, width)))
        })
    };

    let availability = |capability: u32| {
        grammar
            .kind(KindId::Capability)
            .enumerant(capability)
            .map(|enumerant| enumerant.availability())
    };

    // A capability that goes leaves behind those that it implied, unless they are declared too.
    let mut kept = Vec::new();
    let mut removed = Vec::new();
    let mut pending = declared.clone();
    pending.reverse();
    while let Some(capability) = pending.pop() {
        if kept.contains(&capability) || removed.contains(&capability) {
        } else if is_needed(capability) {
            kept.push(capability);
        } else {
            removed.push(capability);
            pending
                .extend(availability(capability).into_iter().flat_map(Availability::capabilities));
        }
    }

    let extensions_of = |list: &[u32]| -> BTreeSet<&str> {
        list.iter()
            .filter_map(|&capability| availability(capability))
            .flat_map(Availability::extensions)
            .collect()
    };

    let unused = &(&extensions_of(&removed) - &extensions_of(&kept)) - &needs.extensions;
    // It also brings the storage class of that name, which the grammar does not say.
    let keeps_storage = |name: &str| {
        name.ends_with("bit_storage")
            && needs.extensions.contains("SPV_KHR_storage_buffer_storage_class")
    };

    let mut out = words[..HEADER_WORDS].to_vec();
    out.extend(
        kept.into_iter().flat_map(|capability| [2 << 16 | u32::from(Op::Capability.0), capability]),
    );
    for instruction in module.instructions().skip(declared.len()) {
        let name = (instruction.op() == Op::Extension).then(|| instruction.string(1));
        if name.is_none_or(|name| !unused.contains(&*name) || keeps_storage(&name)) {
            out.extend_from_slice(instruction.words());
        }
    }
    Ok(out)
}

/// Everything that could enable something which a module uses.
#[derive(Default)]
struct Needs<'g> {
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'g str>,
    types: BTreeSet<(Op, u32)>,
}

impl<'g> Needs<'g> {
    fn of(module: &Module<'g>) -> Result<Needs<'g>> {
        let grammar = module.grammar();
        let mut needs = Needs::default();
        for instruction in
            module.instructions().filter(|instruction| instruction.op() != Op::Capability)
        {
            let Some(spec) = grammar.instruction(instruction.op().0) else { continue };
            needs.add(spec.availability());
            if matches!(instruction.op(), Op::TypeInt | Op::TypeFloat) {
                needs.types.insert((instruction.op(), instruction.word(2)));
            }
            if spec.takes_only_ids(instruction.words().len() - 1) {
                continue;
            }

            module.for_each_operand(instruction, |operand| {
                let kind = grammar.kind(operand.kind);
                let word = operand.word(instruction.words());
                if matches!(operand.class, OperandClass::ValueEnum | OperandClass::BitEnum) {
                    for it in kind.values_in(word).filter_map(|value| kind.enumerant(value)) {
                        needs.add(it.availability());
                    }
                } else if operand.class == OperandClass::ExtOpcode {
                    let set = module.ext_set(instruction.id(3)).and_then(|set| set.instructions);
                    if let Some(it) = set.and_then(|set| set.instruction(word)) {
                        needs.add(it.availability());
                    }
                }
            })?;
        }
        Ok(needs)
    }

    #[inline]
    fn add(&mut self, availability: Availability<'g>) {
        self.capabilities.extend(availability.capabilities());
        self.extensions.extend(availability.extensions());
    }
}
