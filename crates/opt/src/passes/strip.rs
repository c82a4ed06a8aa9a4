//! Removes what does not change what a module does.

use spirant_spirv::{Decoration, Op, StorageClass};

use crate::ir::{ExtSet, Id, NONE, Notes, Program};

/// Removes the extended instructions of the sets that `is_stripped` accepts, and their imports.
fn strip_sets(program: &mut Program, is_stripped: impl Fn(ExtSet) -> bool + Copy) {
    let stays = |program: &Program, inst: Id| {
        program.extended(inst).is_none_or(|(set, _)| !is_stripped(set))
    };
    for inst in program.all().collect::<Vec<_>>() {
        let [line, scope] = [program[inst].line, program[inst].scope]
            .map(|it| if stays(program, it) { it } else { NONE });
        program[inst].line = line;
        program[inst].scope = scope;
    }

    let mut functions = std::mem::take(&mut program.functions);
    for function in &mut functions {
        let lists = function
            .blocks
            .iter_mut()
            .map(|block| &mut block.insts)
            .chain([&mut function.parameters]);
        for insts in lists {
            insts.retain(|&inst| stays(program, inst));
        }
    }

    program.functions = functions;
    program.retain(|it| &mut it.globals, |program, inst| stays(program, inst));
    program.retain(|it| &mut it.epilogue, |program, inst| stays(program, inst));
    program.retain(
        |it| &mut it.preamble,
        |program, inst| !program.imported_set(inst).is_some_and(is_stripped),
    );

    let is_non_semantic = |inst| {
        matches!(program.imported_set(inst), Some(ExtSet::ShaderDebug | ExtSet::NonSemantic))
    };
    if !program.declared(Op::ExtInstImport).any(is_non_semantic) {
        remove_extensions(
            program,
            &["SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"],
        );
    }
}

fn remove_extensions(program: &mut Program, names: &[&str]) {
    let is_named = |program: &Program, inst: Id| {
        program[inst].op == Op::Extension && names.contains(&&*program.string(inst, 0))
    };
    program.retain(|it| &mut it.preamble, |program, inst| !is_named(program, inst));
}

pub fn non_semantic(program: &mut Program) {
    strip_sets(program, |set| matches!(set, ExtSet::ShaderDebug | ExtSet::NonSemantic));
    reflection_decorations(program);
}

/// Removes the decorations that only tell how HLSL source spelled something.
fn reflection_decorations(program: &mut Program) {
    let is_reflection = |it| {
        matches!(
            it,
            Decoration::UserSemantic | Decoration::UserTypeGOOGLE | Decoration::CounterBuffer
        )
    };

    let all: Vec<Id> = program.all().collect();
    for &inst in &all {
        program.retain_decorations(inst, |decoration| !is_reflection(decoration));
    }

    let is_string = |&note: &Id| {
        matches!(program[note].op, Op::DecorateString | Op::MemberDecorateString | Op::DecorateId)
    };
    if !all.iter().flat_map(|&inst| program.notes(program[inst].decorations)).any(is_string) {
        remove_extensions(
            program,
            &["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_decorate_string"],
        );
    }
    remove_extensions(program, &["SPV_GOOGLE_user_type"]);
}

/// Removes names, lines, sources and what describes the program to a debugger.
pub fn debug(program: &mut Program, keeps_interface_names: bool) {
    if program.declared(Op::ExtInstImport).any(|it| {
        matches!(program.imported_set(it), Some(ExtSet::ShaderDebug | ExtSet::OpenClDebug))
    }) {
        strip_sets(program, |set| matches!(set, ExtSet::ShaderDebug | ExtSet::OpenClDebug));
    }
    program.clear_marks();
    if keeps_interface_names {
        mark_interface(program);
    }

    let all: Vec<Id> = program.all().collect();
    for &inst in &all {
        program[inst].line = NONE;
        if program.mark(inst).is_none() {
            program[inst].names = Notes::default();
        }
    }

    // Other non-semantic instructions, such as a debug printf, keep their strings.
    let users = all.iter().filter(|&&inst| program.extended(inst).is_some());
    let strings: rustc_hash::FxHashSet<Id> = users
        .flat_map(|&user| program.ids(user))
        .filter(|&id| program[id].op == Op::String)
        .collect();
    program.retain(
        |it| &mut it.preamble,
        |program, inst| match program[inst].op {
            Op::String => strings.contains(&inst),
            op => !matches!(
                op,
                Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed
            ),
        },
    );
}

/// Marks what an application can look up by name: variables, their types and specialization
/// constants.
fn mark_interface(program: &mut Program) {
    let is_visible = |&id: &Id| match program[id].op {
        Op::Variable | Op::UntypedVariableKHR => {
            !matches!(program.storage(id), Some(StorageClass::Private | StorageClass::Workgroup))
        }
        _ => program.decoration(id, Decoration::SpecId).is_some(),
    };
    let mut pending: Vec<Id> = program.globals.iter().copied().filter(is_visible).collect();
    while let Some(id) = pending.pop() {
        if program.mark(id).is_none() {
            program.set_mark(id, 0);
            pending.extend(program.ids(id).chain([program[id].ty]));
        }
    }
}
