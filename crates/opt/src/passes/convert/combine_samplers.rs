//! Makes combined image samplers of the images at some bindings.
//!
//! A sampler at the same binding stays declared. Vulkan lets it stand for the sampler of the
//! combined descriptor, so any use of it that cannot be folded away is still right.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, Dim, Op, StorageClass, Version};

use super::bindings::binding_of;
use super::code::{Emitter, Fate, described, refuse, rewrite_code};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Id, IdSet, Ids, NONE, Program, SideTable};
use crate::link::order::sort_globals;

/// No compiler nests arrays deeper.
const MAX_DIMENSIONS: usize = 255;

/// `places` has each set with a binding.
pub fn run(program: &mut Program, places: &[(u32, u32)]) -> Result<()> {
    let places: FxHashSet<(u32, u32)> = places.iter().copied().collect();
    let mut combiner = Combiner::default();
    let mut images = program.globals.clone();
    images.retain(|&inst| {
        binding_of(program, inst).is_some_and(|place| places.contains(&place))
            && takes_sampler(program, inst)
    });
    if images.is_empty() {
        return Ok(());
    }

    for variable in images {
        combiner.retype(program, variable);
    }
    rewrite_code(program, |code, inst| combiner.visit(code, inst))?;
    combiner.drop_unused_images(program)?;
    sort_globals(program);
    Ok(())
}

/// Whether a variable holds images that can have a sampler (SPIR-V 3.3.6, OpTypeSampledImage).
fn takes_sampler(program: &Program, variable: Id) -> bool {
    let ty = program.without_arrays(program.pointee(variable));
    program.decode_type(ty).image().is_some_and(|image| {
        let is_texel_buffer = image.dim == Dim::Buffer && program.header.version >= Version::V1_6;
        !image.is_storage() && !is_texel_buffer
    })
}

#[derive(Default)]
struct Combiner {
    /// The variables and pointers that now lead to sampled images.
    pointers: IdSet,
    /// Each load of an image is now an `OpImage`. This is the load of the pair before it.
    pairs: SideTable<Id>,
    /// By a type, the one that has sampled images for its images.
    types: FxHashMap<Id, Id>,
}

impl Combiner {
    fn retype(&mut self, program: &mut Program, pointer: Id) {
        let held = program.pointee(pointer);
        let combined = *self.types.entry(held).or_insert_with(|| combined_type(program, held));
        program[pointer].ty = program.pointer_type(StorageClass::UniformConstant, combined);
        self.pointers.insert(pointer);
    }

    fn visit(&mut self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        let program = &mut *code.program;
        if let Some(image) = program.find(inst, OpSampledImage::IMAGE)
            && let Some(pair) = self.pairs.get(image)
            && program[pair].ty == program[inst].ty
            && is_own_sampler(program, pair, program.get(inst, OpSampledImage::SAMPLER))
        {
            program.replace(inst, pair);
            return Ok(Fate::Goes);
        }
        let Some(pointer) = program.ids(inst).find(|&id| self.pointers.contains(id)) else {
            return Ok(Fate::Stays);
        };

        match program[inst].op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
                self.retype(program, inst)
            }
            Op::Load if program[program[inst].ty].op == Op::TypeImage => {
                let pair = program.duplicate(inst);
                program[pair].ty = program.pointee(pointer);
                program.rewrite(inst, Op::Image, &[pair.into()]);
                code.out.push(pair);
                self.pairs.set(inst, pair);
            }
            _ if program.debug_op(inst).is_some() => {}
            op => {
                let variable = described(program, program.root(pointer));
                let hint = if op == Op::FunctionCall { ": inline first" } else { "" };
                return refuse(format!(
                    "{variable} cannot be combined, since an {op} uses it{hint}"
                ));
            }
        }
        Ok(Fate::Stays)
    }

    /// Removes each new `OpImage` whose only users have gone.
    fn drop_unused_images(&self, program: &mut Program) -> Result<()> {
        let mut used = IdSet::default();
        for image in program.all().flat_map(|inst| program.ids(inst)) {
            if self.pairs.contains(image) {
                used.insert(image);
            }
        }
        rewrite_code(program, |code, inst| {
            let Some(pair) = self.pairs.get(inst) else { return Ok(Fate::Stays) };
            if !used.contains(inst) {
                return Ok(Fate::Goes);
            }
            // SPV_QCOM_image_processing: such an image must come straight from its variable.
            let variable = code.program.root(code.program.get(pair, OpLoad::POINTER));
            let marks = [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM];
            if marks.into_iter().any(|mark| code.program.is_decorated(variable, mark)) {
                let variable = described(code.program, variable);
                return refuse(format!(
                    "{variable} cannot be combined, since it has other samplers"
                ));
            }
            Ok(Fate::Stays)
        })
    }
}

/// The sampled image of an image, in the same arrays.
fn combined_type(program: &mut Program, mut ty: Id) -> Id {
    let mut lengths = Vec::new();
    while let Some(element) = program.element_type(ty).filter(|_| lengths.len() < MAX_DIMENSIONS) {
        lengths.push(program.array_length(ty));
        ty = element;
    }
    let single = program.intern(Op::TypeSampledImage, NONE, &[ty.into()]);
    lengths.into_iter().rfold(single, |element, length| program.array_type(element, length))
}

/// Whether two loads read the same element of the same binding.
fn is_own_sampler(program: &Program, pair: Id, sampler: Id) -> bool {
    let descriptor = |load: Id| {
        let pointer = program.find(load, OpLoad::POINTER)?;
        let Some(base) = program.find(pointer, AnyAccessChain::BASE) else {
            return Some((binding_of(program, pointer)?, Ids::new()));
        };
        Some((binding_of(program, base)?, program.list(pointer, AnyAccessChain::INDEXES).collect()))
    };
    descriptor(pair).is_some_and(|own| descriptor(sampler) == Some(own))
}
