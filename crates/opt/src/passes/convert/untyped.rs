//! Makes the pointers into memory with an explicit layout untyped (SPV_KHR_untyped_pointers).

use rustc_hash::FxHashMap;
use spirant_spirv::{Capability, Decoration, Op, OpTraits, StorageClass};

use super::code::all_code;
use crate::ir::operands::*;
use crate::ir::{Arg, Args, Id, Program};
use crate::link::order::sort_globals;

/// Each instruction whose first operand is a typed pointer, and its form for an untyped one. That
/// has the type as one more operand before it.
const FORMS: [(Op, Op); 5] = [
    (Op::AccessChain, Op::UntypedAccessChainKHR),
    (Op::InBoundsAccessChain, Op::UntypedInBoundsAccessChainKHR),
    (Op::PtrAccessChain, Op::UntypedPtrAccessChainKHR),
    (Op::InBoundsPtrAccessChain, Op::UntypedInBoundsPtrAccessChainKHR),
    (Op::ArrayLength, Op::UntypedArrayLengthKHR),
];

pub fn run(program: &mut Program) {
    let code = all_code(program);
    let classes = convertible_classes(program, &code);
    let is_converted = |program: &Program, ty: Id| {
        program.find(ty, OpTypePointer::STORAGE_CLASS).is_some_and(|class| classes.contains(&class))
    };
    let mut types = program.globals.clone();
    types.retain(|&ty| is_converted(program, ty));
    if types.is_empty() {
        return;
    }

    for inst in program.globals.clone().into_iter().chain(code) {
        let op = program[inst].op;
        let (new, pointer, position) = match FORMS.iter().find(|&&(typed, _)| typed == op) {
            Some(&(_, new)) => (new, program.id_at(inst, 0).unwrap_or(inst), 0),
            None if op == Op::Variable => (Op::UntypedVariableKHR, inst, 1),
            None => continue,
        };
        if is_converted(program, program[pointer].ty) {
            let mut args = Args::from_slice(program.args(inst));
            args.insert(position, program.pointee(pointer).into());
            program.rewrite(inst, new, &args);
        }
    }

    // A pointer that names no type can be declared before any structure that holds it.
    program.retain_globals(|program, inst| {
        let pointer = program.find(inst, OpTypeForwardPointer::POINTER_TYPE);
        !pointer.is_some_and(|ty| is_converted(program, ty))
    });
    for ty in types {
        let class = program.get(ty, OpTypePointer::STORAGE_CLASS);
        program.rewrite(ty, Op::TypeUntypedPointerKHR, &[Arg::Word(class.0)]);
    }
    sort_globals(program);
    merge_types(program);

    program.require_capability(Capability::UntypedPointersKHR);
    program.require_extension("SPV_KHR_untyped_pointers");
}

/// The storage classes with an explicit layout, apart from those in which an instruction needs to
/// know what a pointer points to.
fn convertible_classes(program: &Program, code: &[Id]) -> Vec<StorageClass> {
    let mut classes = vec![
        StorageClass::Uniform,
        StorageClass::StorageBuffer,
        StorageClass::PushConstant,
        StorageClass::PhysicalStorageBuffer,
    ];
    let is_block = |inst| program.is_decorated(program.pointee(inst), Decoration::Block);
    let mut globals = program.globals.iter().copied();
    if program.has_capability(Capability::WorkgroupMemoryExplicitLayoutKHR)
        && globals
            .all(|inst| program.storage(inst) != Some(StorageClass::Workgroup) || is_block(inst))
    {
        classes.push(StorageClass::Workgroup);
    }

    for &inst in code {
        // The result counts too, since not every instruction can give an untyped pointer.
        let mut touched =
            program.ids(inst).chain([inst]).filter_map(|id| program.storage(id)).peekable();
        if touched.peek().is_some() && !takes_untyped(program, inst) {
            for class in touched {
                classes.retain(|&other| other != class);
            }
        }
    }
    classes
}

/// Whether an instruction means the same with an untyped pointer, or has a form that does.
fn takes_untyped(program: &Program, inst: Id) -> bool {
    // An untyped access chain may go into an array of blocks only from its variable.
    if let Some(base) = program.find(inst, AnyAccessChain::BASE)
        && !program.is_variable(base)
    {
        let element = program.element_type(program.pointee(base));
        let holds_blocks = element
            .is_some_and(|ty| program.is_decorated(program.without_arrays(ty), Decoration::Block));
        return !holds_blocks;
    }
    let op = program[inst].op;
    op.has(OpTraits::PURE)
        || op.has(OpTraits::SYNCHRONIZES)
        || program.debug_op(inst).is_some()
        || FORMS.iter().any(|&(_, untyped)| untyped == op)
        || matches!(
            op,
            Op::Load
                | Op::Store
                | Op::Variable
                | Op::FunctionCall
                | Op::ReturnValue
                | Op::PtrEqual
                | Op::PtrNotEqual
        )
}

/// Leaves one of the pointer types that have become alike, and so of the function types.
fn merge_types(program: &mut Program) {
    let mut firsts = FxHashMap::default();
    program.retain_globals(|program, ty| {
        if !matches!(program[ty].op, Op::TypeUntypedPointerKHR | Op::TypeFunction) {
            return true;
        }
        program.resolve_args(ty);
        let key = (Args::from_slice(program.args(ty)), program[ty].decorations);
        let first = *firsts.entry(key).or_insert(ty);
        program.replace(ty, first);
        first == ty
    });
    for inst in program.all().collect::<Vec<_>>() {
        program[inst].ty = program.resolve(program[inst].ty);
    }
    program.reindex_globals();
}
