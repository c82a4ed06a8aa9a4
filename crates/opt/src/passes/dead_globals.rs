//! Removes the functions, variables, constants, types, strings and imports that nothing needs.

use spirant_spirv::{
    BuiltIn, Decoration, LinkageType, NonSemanticShaderDebugInfo as Debug, Op, StorageClass,
};

use crate::ir::{Arg, Function, Id, Program};
use crate::options::Preserve;

/// Whether another module can refer to an instruction.
pub fn is_exported(program: &Program, inst: Id) -> bool {
    let linkage = program.find_decoration(inst, None, Decoration::LinkageAttributes);
    linkage.is_some_and(|note| program.args(note).last() != Some(&Arg::Word(LinkageType::Import.0)))
}

/// Marks what is needed. Only functions, and what is declared outside them, get a mark.
pub fn mark_live(program: &mut Program, functions: &[Function], preserve: Preserve, roots: &[Id]) {
    program.clear_marks();
    let mut pending: Vec<Id> = [&program.epilogue, roots].concat();
    for &inst in &program.preamble {
        match program[inst].op {
            Op::String | Op::ExtInstImport => {}
            Op::EntryPoint => pending
                .extend(program.ids(inst).filter(|&id| stays_in_interface(program, id, preserve))),
            _ => pending.push(inst),
        }
    }

    pending
        .extend(program.globals.iter().copied().filter(|&inst| is_root(program, inst, preserve)));
    pending.extend(
        functions
            .iter()
            .filter(|function| function.is_frozen || is_exported(program, function.id))
            .map(|function| function.id),
    );

    let mut by_id: Vec<&Function> = functions.iter().collect();
    by_id.sort_by_key(|function| function.id);
    let mut uses = Vec::new();
    while let Some(inst) = pending.pop() {
        if program.mark(inst).is_some() {
            continue;
        }
        program.set_mark(inst, 0);
        let body = by_id
            .binary_search_by_key(&inst, |it| it.id)
            .ok()
            .filter(|_| program[inst].op == Op::Function);

        for user in body.into_iter().flat_map(|index| by_id[index].all()).chain([inst]) {
            let row = &program[user];
            let is_new = |&id: &Id| program[id].is_global && program.mark(id).is_none();
            uses.extend(
                [row.ty, row.line, row.scope].into_iter().chain(program.ids(user)).filter(is_new),
            );
            for &note in program
                .notes(row.decorations)
                .iter()
                .filter(|&&note| program[note].op != Op::Decorate)
            {
                uses.extend(program.ids(note).skip(1));
            }
        }
        pending.append(&mut uses);
    }
}

pub fn run(program: &mut Program, preserve: Preserve) {
    run_keeping(program, preserve, &[]);
}

/// Like [`run`], and the `roots` stay too.
pub fn run_keeping(program: &mut Program, preserve: Preserve, roots: &[Id]) {
    let mut functions = std::mem::take(&mut program.functions);
    mark_live(program, &functions, preserve, roots);
    functions.retain(|function| program.mark(function.id).is_some());
    program.functions = functions;
    let is_live = |program: &mut Program, inst: Id| match program[inst].op {
        Op::TypeForwardPointer => program.mark(program.id(inst, 0)).is_some(),
        Op::EntryPoint => {
            super::interfaces::retain(program, inst, |program, id| program.mark(id).is_some());
            true
        }
        _ => program.mark(inst).is_some(),
    };
    program.retain(|it| &mut it.preamble, is_live);
    program.retain(|it| &mut it.globals, is_live);
    program.reindex_globals(|_, _| {});
}

/// Whether what an entry point lists matters even if no code uses it.
fn stays_in_interface(program: &Program, id: Id, preserve: Preserve) -> bool {
    let built_in = program.decoration(id, Decoration::BuiltIn).map(BuiltIn);
    match program.storage(id).filter(|_| program[id].op != Op::Function) {
        // These make a fragment shader run for each sample.
        Some(StorageClass::Input) => {
            preserve.interface
                || matches!(built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
                || program.decoration(id, Decoration::Sample).is_some()
        }
        Some(
            StorageClass::Private
            | StorageClass::Workgroup
            | StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant,
        ) => preserve.interface,
        _ => true,
    }
}

fn is_root(program: &Program, inst: Id, preserve: Preserve) -> bool {
    let has = |decoration| program.decoration(inst, decoration).is_some();
    let op = program[inst].op;
    match op {
        Op::Variable | Op::UntypedVariableKHR => {
            is_exported(program, inst)
                || preserve.bindings && (has(Decoration::Binding) || has(Decoration::DescriptorSet))
        }
        Op::ExtInst => program.debug_op(inst) != Some(Debug::DebugInlinedAt),
        Op::Undef | Op::TypeForwardPointer => false,
        _ => match spirant_spirv::Grammar::builtin()
            .instruction(op.0)
            .map(|instruction| instruction.class())
        {
            Some("Constant-Creation") => {
                has(Decoration::BuiltIn) || preserve.spec_constants && has(Decoration::SpecId)
            }
            class => {
                class != Some("Type-Declaration")
                    && !op.name().is_some_and(|name| name.starts_with("OpType"))
            }
        },
    }
}
