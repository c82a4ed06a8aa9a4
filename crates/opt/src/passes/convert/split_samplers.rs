//! Splits each combined image sampler into an image and a sampler.
//!
//! A variable, a parameter, a pointer or a value that is combined becomes the image itself, and a
//! copy of it becomes the sampler. So debug information goes on to describe the image. The two are
//! combined right before each lookup, where SPIR-V 2.16.1 wants an `OpSampledImage`.

use spirant_spirv::{Op, StorageClass};

use super::code::{Emitter, Fate, described, refuse, rewrite_code};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Args, Function, Id, IdSet, NONE, Program, SideTable, id_args};
use crate::link::order::sort_globals;
use crate::passes::interfaces;

/// The types of the two halves of a combined type.
#[derive(Clone, Copy, Default)]
struct Halves {
    image: Id,
    sampler: Id,
}

#[derive(Default)]
struct Splitter {
    /// For each sampled image type, each array of one, and each resource's pointer to either.
    types: SideTable<Halves>,
    /// The sampler that goes with each instruction that has become an image.
    samplers: SideTable<Id>,
    /// Each `OpImage` with its image. It is replaced last, or its users would seem to use the pair.
    extractions: Vec<(Id, Id)>,
    /// The types that may end up unused.
    leftovers: IdSet,
}

pub fn run(program: &mut Program) -> Result<()> {
    let first_new = program.next_id();
    let mut splitter = Splitter::default();
    if !splitter.split_globals(program) {
        return Ok(());
    }
    program.with_functions(|program, functions| {
        for function in functions {
            splitter.split_parameters(program, function);
        }
    });
    rewrite_code(program, |code, inst| splitter.visit(code, inst))?;
    splitter.check_phis(program)?;
    for &(extraction, image) in &splitter.extractions {
        program.replace(extraction, image);
    }

    for entry_point in program.declared(Op::EntryPoint).collect::<Vec<_>>() {
        let listed = program.ids(entry_point);
        let samplers: Vec<Id> = listed.filter_map(|id| splitter.samplers.get(id)).collect();
        if !samplers.is_empty() {
            interfaces::extend(program, entry_point, &samplers);
        }
    }
    sort_globals(program);
    splitter.drop_unused_types(program, first_new);
    Ok(())
}

impl Splitter {
    /// Gives whether the module has any combined type.
    fn split_globals(&mut self, program: &mut Program) -> bool {
        let mut has_any = false;
        for inst in program.globals.clone() {
            if let Some(halves) = self.halves_of(program, inst) {
                self.types.set(inst, halves);
                self.leftovers.insert(inst);
                has_any = true;
            } else if program[inst].op == Op::Variable
                && let Some(sampler) = self.split(program, inst)
            {
                program.globals.push(sampler);
            }
        }
        has_any
    }

    fn halves_of(&self, program: &mut Program, ty: Id) -> Option<Halves> {
        if let Some(image) = program.find(ty, OpTypeSampledImage::IMAGE_TYPE) {
            return Some(Halves { image, sampler: program.intern(Op::TypeSampler, NONE, &[]) });
        }
        let class = program.find(ty, OpTypePointer::STORAGE_CLASS);
        let part = match class {
            Some(StorageClass::UniformConstant) => program.get(ty, OpTypePointer::TYPE),
            _ => program.element_type(ty)?,
        };

        let parts = self.types.get(part)?;
        let length = program.array_length(ty);
        let mut wrap = |half| match class {
            Some(class) => program.pointer_type(class, half),
            None => program.array_type(half, length),
        };
        Some(Halves { image: wrap(parts.image), sampler: wrap(parts.sampler) })
    }

    /// If an instruction is of a combined type, makes it the image and gives the sampler, which is
    /// in no list yet.
    fn split(&mut self, program: &mut Program, inst: Id) -> Option<Id> {
        let halves = self.types.get(program[inst].ty)?;
        let sampler = program.duplicate(inst);
        program[inst].ty = halves.image;
        program[sampler].ty = halves.sampler;
        if let Some(name) = program.name_of(inst) {
            program.set_name(inst, &format!("{name}_image"));
            program.set_name(sampler, &format!("{name}_sampler"));
        }
        self.samplers.set(inst, sampler);
        Some(sampler)
    }

    fn split_parameters(&mut self, program: &mut Program, function: &mut Function) {
        let count = function.parameters.len();
        for parameter in std::mem::take(&mut function.parameters) {
            function.parameters.push(parameter);
            function.parameters.extend(self.split(program, parameter));
        }
        if function.parameters.len() == count {
            return;
        }

        let is_parameter = |inst: &&Id| program[**inst].op == Op::FunctionParameter;
        let typed =
            std::iter::once(&function.id).chain(function.parameters.iter().filter(is_parameter));
        let signature = id_args(typed.map(|&inst| program[inst].ty));
        self.leftovers.insert(program.get(function.id, OpFunction::FUNCTION_TYPE));
        let ty = program.intern(Op::TypeFunction, NONE, &signature);
        program.set(function.id, OpFunction::FUNCTION_TYPE, ty);
    }

    fn visit(&mut self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        let program = &mut *code.program;
        let op = program[inst].op;
        if op == Op::FunctionCall {
            return self.split_arguments(program, inst);
        }
        let Some(image) = program.ids(inst).find(|&id| self.samplers.contains(id)) else {
            return Ok(Fate::Stays);
        };

        match op {
            Op::Image => {
                self.extractions.push((inst, image));
                Ok(Fate::Goes)
            }
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::Load
            | Op::CopyObject
            | Op::CompositeExtract => {
                let Some((sampler, source)) =
                    self.split(program, inst).zip(self.samplers.get(image))
                else {
                    return cannot_split(program, inst, image);
                };
                program.substitute(sampler, image, source);
                code.out.extend([inst, sampler]);
                Ok(Fate::Goes)
            }
            _ if program.extended(inst).is_some() => Ok(Fate::Stays),
            _ => self.combine_operands(code, inst),
        }
    }

    /// Gives a lookup a sampled image for each operand that was one.
    fn combine_operands(&self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        for index in 0..code.program.arg_count(inst) {
            let program = &mut *code.program;
            let Some(image) = program.id_at(inst, index) else { continue };
            let Some(sampler) = self.samplers.get(image) else { continue };
            let ty = program[image].ty;
            if program[ty].op != Op::TypeImage || !takes_sampled_images(program[inst].op) {
                return cannot_split(program, inst, image);
            }

            let ty = program.intern(Op::TypeSampledImage, NONE, &[ty.into()]);
            let combined = code.emit(Op::SampledImage, ty, &[image, sampler]);
            code.program.inherit_hints(combined, image);
            code.program.set_id_at(inst, index, combined);
        }
        Ok(Fate::Stays)
    }

    fn split_arguments(&self, program: &mut Program, call: Id) -> Result<Fate> {
        let mut args = Args::new();
        for argument in program.ids(call) {
            if program[argument].op == Op::SampledImage {
                args.extend(program.ids(argument).map(Arg::Id));
                continue;
            }
            if program[argument].op != Op::Function && self.types.contains(program[argument].ty) {
                let source = program[argument].op;
                return refuse(format!(
                    "a function takes a combined image sampler from an {source}, which cannot be \
                     split"
                ));
            }
            args.push(argument.into());
            args.extend(self.samplers.get(argument).map(Arg::Id));
        }
        program.rewrite(call, Op::FunctionCall, &args);
        Ok(Fate::Stays)
    }

    /// A phi may use a value that was split after it.
    fn check_phis(&self, program: &Program) -> Result<()> {
        let blocks = program.functions.iter().flat_map(|function| &function.blocks);
        for &phi in blocks.flat_map(|block| block.phis(program)) {
            if let Some(image) = program.ids(phi).find(|&id| self.samplers.contains(id)) {
                return cannot_split(program, phi, image);
            }
        }
        Ok(())
    }

    /// Removes the combined types, and their halves, that nothing uses. A consumer that has no
    /// combined image samplers may refuse even their types.
    fn drop_unused_types(&self, program: &mut Program, first_new: Id) {
        let mut used = IdSet::default();
        for function in &program.functions {
            used.insert(program.get(function.id, OpFunction::FUNCTION_TYPE));
            for inst in function.all() {
                used.insert(program[inst].ty);
                for ty in program.ids(inst).filter(|&id| self.leftovers.contains(id)) {
                    used.insert(ty);
                }
            }
        }

        // A type comes before its uses, so going backwards meets the uses first.
        for &inst in program.globals.iter().chain(&program.epilogue).rev() {
            let is_new_type = inst >= first_new && program[inst].ty == NONE;
            if used.contains(inst) || !is_new_type && !self.leftovers.contains(inst) {
                for id in program.ids(inst).chain([program[inst].ty, inst]) {
                    used.insert(id);
                }
            }
        }
        program.retain_globals(|_, inst| used.contains(inst));
        program.reindex_globals();
    }
}

/// Whether an instruction may have an `OpSampledImage` as an operand (SPIR-V 2.16.1).
fn takes_sampled_images(op: Op) -> bool {
    let is_lookup = op.name().is_some_and(|name| name.starts_with("OpImage"));
    is_lookup || matches!(op, Op::ConvertSampledImageToUNV | Op::Select | Op::Store)
}

fn cannot_split<T>(program: &Program, user: Id, image: Id) -> Result<T> {
    let pointer = program.find(image, OpLoad::POINTER).unwrap_or(image);
    let variable = described(program, program.root(pointer));
    refuse(format!(
        "the combined image sampler of {variable} cannot be split, since an {} uses it",
        program[user].op
    ))
}
