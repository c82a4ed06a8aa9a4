//! Gives each array of arrays of resources one dimension, which is all that Vulkan takes.

use spirant_spirv::{Op, StorageClass};

use super::code::{Emitter, described, refuse};
use super::paths::{self, Path, Shape};
use crate::error::Result;
use crate::ir::{Arg, Id, NONE, Program};
use crate::link::order::sort_globals;

/// The limit of SPIR-V 2.17 on the indices of an access chain.
const MAX_DIMENSIONS: usize = 255;

pub fn run(program: &mut Program) -> Result<()> {
    let mut variables = Vec::new();
    for variable in program.globals.clone() {
        let Some(
            class @ (StorageClass::UniformConstant
            | StorageClass::Uniform
            | StorageClass::StorageBuffer),
        ) = program.storage(variable)
        else {
            continue;
        };
        let held = program.pointee(variable);
        let is_nested = program.element_type(held).and_then(|row| program.element_type(row));
        if program[variable].op == Op::Variable && is_nested.is_some() {
            let flat = flat_type(program, variable, held)?;
            program[variable].ty = program.pointer_type(class, flat);
            variables.push((variable, held));
        }
    }

    if !variables.is_empty() {
        paths::follow(program, &variables, &mut Flat)?;
        sort_globals(program);
    }
    Ok(())
}

/// The array that has all the elements of a variable's arrays.
fn flat_type(program: &mut Program, variable: Id, held: Id) -> Result<Id> {
    let cannot = |program: &Program, reason| {
        refuse(format!("{} cannot be flattened, since {reason}", described(program, variable)))
    };
    if program.arg_count(variable) > 1 {
        return cannot(program, "it has an initializer");
    }

    // Only the outermost length may be missing, and then the whole has none.
    let mut total = program.array_length(held);
    let mut ty = program.part_type(held, 0);
    for _ in 0..MAX_DIMENSIONS {
        let Some(element) = program.element_type(ty) else {
            return Ok(program.array_type(ty, total));
        };
        let Some(length) = program.array_length(ty) else {
            return cannot(program, "an inner array has no length");
        };
        if let Some(outer) = total {
            total = product(program, outer, length);
            if total.is_none() {
                return cannot(program, "it has too many elements");
            }
        }
        ty = element;
    }
    cannot(program, "it is nested too deeply")
}

/// The product of two lengths, either of which may be a specialization constant.
fn product(program: &mut Program, a: Id, b: Id) -> Option<Id> {
    if program.is_constant(a) && program.is_constant(b) {
        let value = program.scalar_value(a)?.checked_mul(program.scalar_value(b)?)?;
        return Some(program.uint_constant(i32::try_from(value).ok()? as u32));
    }
    let ty = program.unsigned_type(32);
    let args = [Arg::Word(Op::IMul.0.into()), a.into(), b.into()];
    Some(program.add_global(Op::SpecConstantOp, ty, &args))
}

struct Flat;

impl Shape for Flat {
    const VERB: &str = "flattened";

    fn dissolves(&self, program: &Program, ty: Id) -> bool {
        program.element_type(ty).is_some()
    }

    fn locate(&mut self, code: &mut Emitter<'_>, path: &Path) -> Result<(Id, Option<Id>)> {
        let mut flat = None;
        for &(array, index) in &path.steps {
            let index = as_word(code, index);
            flat = Some(match flat {
                Some(row) => {
                    let length = as_word(code, code.program.array_length(array).unwrap_or(NONE));
                    let start = compute(code, Op::IMul, row, length);
                    compute(code, Op::IAdd, start, index)
                }
                None => index,
            });
        }
        Ok((path.variable, flat))
    }
}

/// An index or a length in 32 bits.
fn as_word(code: &mut Emitter<'_>, value: Id) -> Id {
    if let Some(number) = code.program.index_value(value) {
        return code.program.uint_constant(number);
    }
    let word = code.resized(value, 32, Op::SConvert);
    code.program.pass_non_uniform(value, word);
    word
}

/// An `OpIMul` or an `OpIAdd`, or its value.
fn compute(code: &mut Emitter<'_>, op: Op, a: Id, b: Id) -> Id {
    let program = &mut *code.program;
    if let Some((a, b)) = program.index_value(a).zip(program.index_value(b)) {
        let value = if op == Op::IMul { a.saturating_mul(b) } else { a.saturating_add(b) };
        return program.uint_constant(value.min(i32::MAX as u32));
    }
    let ty = program.unsigned_type(32);
    let result = code.emit(op, ty, &[a, b]);
    code.program.pass_non_uniform(a, result);
    code.program.pass_non_uniform(b, result);
    result
}
