//! Finds the functions, and what is declared outside them, that are needed. This is an analysis: it
//! changes nothing.

use spirant_spirv::{
    BuiltIn, Decoration, NonSemanticShaderDebugInfo as Debug, Op, OpTraits, StorageClass,
};

use super::dead_globals::is_exported;
use crate::ir::{Arg, Function, Id, NONE, Notes, Origin, Program};
use crate::settings::Preserve;

/// What is needed.
pub struct Live {
    /// For each row.
    is_live: Vec<bool>,
}

impl Live {
    /// The `roots` are needed whether or not anything uses them.
    pub fn find(
        program: &Program,
        functions: &[Function],
        preserve: Preserve,
        roots: &[Id],
    ) -> Live {
        let mut by_id: Vec<&Function> = functions.iter().collect();
        by_id.sort_by_key(|function| function.id);

        let is_live = vec![false; program.next_id().0 as usize];
        let mut search = Search { program, is_live, pending: Vec::new() };
        for &root in own_roots(program, functions, preserve).iter().chain(roots) {
            search.mark(root);
        }

        while let Some(inst) = search.pending.pop() {
            search.visit_declaration(inst);
            if program[inst].op == Op::Function
                && let Ok(index) = by_id.binary_search_by_key(&inst, |function| function.id)
            {
                search.visit_body(by_id[index]);
            }
        }
        Live { is_live: search.is_live }
    }

    #[inline]
    pub fn contains(&self, inst: Id) -> bool {
        self.is_live[inst.0 as usize]
    }
}

struct Search<'a> {
    program: &'a Program,
    is_live: Vec<bool>,
    /// What is needed, and has not been visited.
    pending: Vec<Id>,
}

impl Search<'_> {
    fn mark(&mut self, inst: Id) {
        if !std::mem::replace(&mut self.is_live[inst.0 as usize], true) {
            self.pending.push(inst);
        }
    }

    #[inline(always)]
    fn note_use(&mut self, id: Id) {
        // Either test alone would be a branch that is hard to predict.
        if self.program[id].is_global & !self.is_live[id.0 as usize] {
            self.mark(id);
        }
    }

    fn visit_body(&mut self, function: &Function) {
        for &parameter in &function.parameters {
            self.visit_declaration(parameter);
        }
        for block in &function.blocks {
            self.visit_notes(block.label);
            block.visit_code(|inst| self.visit(inst));
        }
    }

    #[inline(never)]
    fn visit_declaration(&mut self, inst: Id) {
        self.visit(inst);
    }

    #[inline(always)]
    fn visit(&mut self, user: Id) {
        let program = self.program;
        self.note_use(program[user].ty);
        for &arg in program.args(user) {
            let id = if let Arg::Id(id) = arg { id } else { NONE };
            self.note_use(program.resolve(id));
        }
        self.visit_notes(user);
    }

    #[inline(always)]
    fn visit_notes(&mut self, user: Id) {
        let program = self.program;
        if program.has_origin(user) {
            let Origin { line, scope, .. } = program.origin(user);
            self.note_use(line);
            self.note_use(scope);
        }
        if program[user].decorations != Notes::default() {
            self.visit_decorations(user);
        }
    }

    /// A decoration may take ids. The first one in its note is only the target.
    fn visit_decorations(&mut self, user: Id) {
        let program = self.program;
        for &note in program.decorations(user) {
            if program[note].op != Op::Decorate {
                for id in program.ids(note).skip(1) {
                    self.mark(id);
                }
            }
        }
    }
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
