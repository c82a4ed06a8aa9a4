//! Removes the functions, variables, constants, types, strings and imports that nothing needs.

use rustc_hash::FxHashSet;
use spirant_spirv::{
    BuiltIn, Decoration, ExecutionMode, LinkageType, NonSemanticShaderDebugInfo as Debug, Op,
    OpTraits, StorageClass,
};

use super::interfaces;
use crate::ir::operands::{OpEntryPoint, OpExecutionMode, OpTypeForwardPointer};
use crate::ir::{Arg, Function, Id, IdSet, Program};
use crate::settings::Preserve;

pub fn run(program: &mut Program, preserve: Preserve) {
    run_keeping(program, preserve, &[]);
}

/// Like [`run`], but only what has an opcode that `may_go` accepts is removed. A variable that an
/// entry point lists counts as used.
pub fn run_on(program: &mut Program, preserve: Preserve, may_go: fn(Op) -> bool) {
    let functions = program.functions.iter().map(|function| function.id);
    let declared = program.preamble.iter().chain(&program.globals).copied().chain(functions);
    let roots: Vec<Id> = declared.filter(|&inst| !may_go(program[inst].op)).collect();
    run_keeping(program, preserve, &roots);
}

/// Removes only constants. An unused `WorkgroupSize` is one of them if it says nothing new.
pub fn remove_constants(program: &mut Program, preserve: Preserve) {
    let is_size = |&inst: &Id| program.built_in(inst) == Some(BuiltIn::WorkgroupSize);
    let size = program.globals.iter().copied().find(is_size);
    let repeating = size.filter(|&size| repeats_local_sizes(program, size));

    // The decoration would keep it alive, and comes back in case something else does.
    let decorations = repeating.map(|size| (size, std::mem::take(&mut program[size].decorations)));
    run_on(program, preserve, |op| op.has(OpTraits::CONSTANT));
    if let Some((size, decorations)) = decorations {
        program[size].decorations = decorations;
    }
}

/// Whether every entry point has a `LocalSize` with the numbers of a constant. Otherwise the
/// constant takes precedence (SPIR-V 3.2.20).
fn repeats_local_sizes(program: &Program, size: Id) -> bool {
    let Some(lanes) = program.lanes(size) else { return false };
    let agrees = |&mode: &Id| {
        program.get(mode, OpExecutionMode::MODE) == ExecutionMode::LocalSize
            && program.literals(mode, OpExecutionMode::PARAMETERS).map(u64::from).eq(lanes.clone())
    };
    let function_of = |mode: Id| program.get(mode, OpExecutionMode::ENTRY_POINT);
    let sized: FxHashSet<Id> =
        program.declared(Op::ExecutionMode).filter(agrees).map(function_of).collect();
    program
        .declared(Op::EntryPoint)
        .all(|entry_point| sized.contains(&program.get(entry_point, OpEntryPoint::ENTRY_POINT)))
}

/// Like [`run`], and the `roots` stay too.
pub fn run_keeping(program: &mut Program, preserve: Preserve, roots: &[Id]) {
    let live = find_live(program, &program.functions, preserve, roots);
    program.functions.retain(|function| live.contains(function.id));

    // These two name what they are about without keeping it alive.
    let stays = |program: &mut Program, inst: Id| match program[inst].op {
        Op::TypeForwardPointer => {
            live.contains(program.get(inst, OpTypeForwardPointer::POINTER_TYPE))
        }
        Op::EntryPoint => {
            interfaces::retain(program, inst, |variable| live.contains(variable));
            true
        }
        _ => live.contains(inst),
    };
    program.retain_preamble(stays);
    program.retain_globals(stays);
    program.forget_globals(|inst| live.contains(inst));
}

/// Whether another module can refer to an instruction (SPIR-V 2.13).
pub fn is_exported(program: &Program, inst: Id) -> bool {
    let linkage = program.find_decoration(inst, None, Decoration::LinkageAttributes);
    // The type of linkage follows the name.
    linkage.is_some_and(|note| program.args(note).last() != Some(&Arg::Word(LinkageType::Import.0)))
}

/// The functions, and what is declared outside them, that are needed.
pub fn find_live(
    program: &Program,
    functions: &[Function],
    preserve: Preserve,
    roots: &[Id],
) -> IdSet {
    let mut by_id: Vec<&Function> = functions.iter().collect();
    by_id.sort_by_key(|function| function.id);
    let body_of = |inst: Id| {
        if program[inst].op != Op::Function {
            return None;
        }
        Some(by_id[by_id.binary_search_by_key(&inst, |function| function.id).ok()?])
    };

    let mut live = IdSet::default();
    let mut pending = own_roots(program, functions, preserve);
    pending.extend(roots);
    while let Some(inst) = pending.pop() {
        if !live.insert(inst) {
            continue;
        }
        for user in body_of(inst).into_iter().flat_map(Function::all).chain([inst]) {
            let row = &program[user];
            let used = [row.ty, row.line, row.scope].into_iter().chain(program.ids(user));
            pending.extend(used.filter(|&id| program[id].is_global && !live.contains(id)));

            // A decoration may take ids. The first one in its note is only the target.
            for &note in program.decorations(user) {
                if program[note].op != Op::Decorate {
                    pending.extend(program.ids(note).skip(1));
                }
            }
        }
    }
    live
}

/// What is needed whether or not anything uses it.
fn own_roots(program: &Program, functions: &[Function], preserve: Preserve) -> Vec<Id> {
    let mut roots = program.epilogue.clone();
    for &inst in &program.preamble {
        match program[inst].op {
            Op::String | Op::ExtInstImport => {}
            Op::EntryPoint => roots
                .extend(program.ids(inst).filter(|&id| stays_in_interface(program, id, preserve))),
            _ => roots.push(inst),
        }
    }

    roots.extend(program.globals.iter().filter(|&&inst| is_root(program, inst, preserve)));
    for function in functions {
        if function.is_frozen || is_exported(program, function.id) {
            roots.push(function.id);
        }
    }
    roots
}

/// Whether what an entry point names matters even if no code uses it.
fn stays_in_interface(program: &Program, id: Id, preserve: Preserve) -> bool {
    if program[id].op == Op::Function {
        return true;
    }
    match program.storage(id) {
        // Some inputs make a fragment shader run for each sample.
        Some(StorageClass::Input) => {
            preserve.interface
                || matches!(program.built_in(id), Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
                || program.is_decorated(id, Decoration::Sample)
        }
        Some(
            StorageClass::Private
            | StorageClass::Workgroup
            | StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant,
        ) => preserve.interface,
        // The next stage may expect an output, and another shader a payload.
        _ => true,
    }
}

fn is_root(program: &Program, inst: Id, preserve: Preserve) -> bool {
    let has = |decoration| program.is_decorated(inst, decoration);
    match program[inst].op {
        Op::Variable | Op::UntypedVariableKHR => {
            is_exported(program, inst)
                || preserve.bindings && (has(Decoration::Binding) || has(Decoration::DescriptorSet))
        }
        // A place of inlining means nothing once no scope names it.
        Op::ExtInst => program.debug_op(inst) != Some(Debug::DebugInlinedAt),
        Op::Undef => false,
        // The constant that is the built-in `WorkgroupSize` has its effect without a use.
        op if op.has(OpTraits::CONSTANT) => {
            has(Decoration::BuiltIn) || preserve.spec_constants && has(Decoration::SpecId)
        }
        // Whatever is not known to be harmless stays.
        op => !op.has(OpTraits::TYPE),
    }
}
