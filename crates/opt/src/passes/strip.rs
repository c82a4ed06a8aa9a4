//! Removes what does not change what a module does.

use spirant_spirv::{Decoration, Op, StorageClass};

use crate::ir::{ExtSet, Id, IdSet, NONE, Notes, Origin, Program};

/// Removes non-semantic instructions, and the decorations that only tell how HLSL source spelled
/// something.
pub fn non_semantic(program: &mut Program) {
    if imports(program, ExtSet::is_non_semantic) {
        strip_sets(program, ExtSet::is_non_semantic);
    }
    drop_unused_extensions(program);

    const OF_HLSL: [Decoration; 3] =
        [Decoration::UserSemantic, Decoration::UserTypeGOOGLE, Decoration::CounterBuffer];
    let all: Vec<Id> = program.all().collect();
    for &inst in &all {
        program.retain_decorations(inst, |decoration| !OF_HLSL.contains(&decoration));
    }

    // Before SPIR-V 1.4, these extensions also bring instructions that other decorations may use.
    let needs_extension = |&note: &Id| {
        matches!(program[note].op, Op::DecorateString | Op::MemberDecorateString | Op::DecorateId)
    };
    if !all.iter().flat_map(|&inst| program.decorations(inst)).any(needs_extension) {
        program
            .remove_extensions(&["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string"]);
    }
    program.remove_extensions(&["SPV_GOOGLE_user_type"]);
}

/// Removes names, lines, sources and what describes the program to a debugger.
pub fn debug(program: &mut Program, keeps_interface_names: bool) {
    if imports(program, ExtSet::is_debug) {
        strip_sets(program, ExtSet::is_debug);
        drop_unused_extensions(program);
    }

    let named = if keeps_interface_names { interface(program) } else { IdSet::default() };
    // Other non-semantic instructions, such as a debug printf, keep their strings.
    let mut strings = IdSet::default();
    if program.declared(Op::String).next().is_some() {
        for inst in program.all().filter(|&inst| program.extended(inst).is_some()) {
            for string in program.ids(inst).filter(|&id| program[id].op == Op::String) {
                strings.insert(string);
            }
        }
    }

    for inst in program.rows() {
        if program.has_origin(inst) {
            let names = if named.contains(inst) { program.names(inst) } else { Notes::default() };
            program.set_origin(inst, Origin { names, line: NONE, ..program.origin(inst) });
        }
    }

    program.retain_preamble(|program, inst| match program[inst].op {
        Op::String => strings.contains(inst),
        Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => false,
        _ => true,
    });
}

/// What an application can look up by name: variables, their types and specialization constants.
fn interface(program: &Program) -> IdSet {
    let is_visible = |&id: &Id| {
        if program.is_variable(id) {
            !matches!(program.storage(id), Some(StorageClass::Private | StorageClass::Workgroup))
        } else {
            program.is_decorated(id, Decoration::SpecId)
        }
    };

    let mut found = IdSet::default();
    let mut pending: Vec<Id> = program.globals.iter().copied().filter(is_visible).collect();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(program.ids(id).chain([program[id].ty]));
        }
    }
    found
}

/// Whether the module imports a set that `is_meant` accepts.
fn imports(program: &Program, is_meant: fn(ExtSet) -> bool) -> bool {
    program.declared(Op::ExtInstImport).any(|inst| program.imported_set(inst).is_some_and(is_meant))
}

/// Removes the extended instructions of the sets that `is_stripped` accepts, and their imports.
fn strip_sets(program: &mut Program, is_stripped: fn(ExtSet) -> bool) {
    let stays = |program: &Program, inst: Id| {
        program.extended(inst).is_none_or(|(set, _)| !is_stripped(set))
    };

    // Lines and scopes are in no list. They go when no instruction names them any more.
    for inst in program.all().collect::<Vec<_>>() {
        if !stays(program, program.origin(inst).line) {
            program.set_line(inst, NONE);
        }
        if !stays(program, program.origin(inst).scope) {
            program.set_scope(inst, NONE);
        }
    }

    program.with_functions(|program, functions| {
        for function in functions {
            function.parameters.retain(|&inst| stays(program, inst));
            for block in &mut function.blocks {
                block.insts.retain(|&inst| stays(program, inst));
            }
        }
    });
    program.retain_globals(|program, inst| stays(program, inst));
    program.retain_epilogue(|program, inst| stays(program, inst));
    program.retain_preamble(|program, inst| !program.imported_set(inst).is_some_and(is_stripped));
}

/// Removes the extensions that only non-semantic sets need, if no such set is left.
fn drop_unused_extensions(program: &mut Program) {
    if !imports(program, ExtSet::is_non_semantic) {
        program.remove_extensions(&[
            "SPV_KHR_non_semantic_info",
            "SPV_KHR_relaxed_extended_instruction",
        ]);
    }
}
