//! The debug information inside functions: lines, scopes and local variables.

use super::can_follow_note;
use super::describe::{Describer, Flags};
use super::files::Place;
use super::marks::{Mark, Marks};
use smallvec::{SmallVec, smallvec};
use spirant_analysis::Type;
use spirant_spirv::StorageClass;
use spirant_spirv::{Id, Instruction, NonSemanticShaderDebugInfo100 as Debug, Op};

/// What is known inside one function.
pub(super) struct Function {
    /// Its `DebugFunction`.
    id: Id,
    /// Where the next instruction comes from, and the last such that its block has stated.
    wanted: Option<(Id, Place)>,
    stated: Option<(Id, Place)>,
    /// Instructions that wait for a place where they may stand.
    waiting: Vec<(Debug, SmallVec<[Id; 8]>)>,
    parameters: u32,
}

impl Describer<'_> {
    pub(super) fn local(&mut self, instruction: Debug, operands: &[Id]) {
        self.parts.functions.ext_inst(self.void, self.ids.next(), self.set, instruction, operands);
    }

    pub(super) fn describe_functions(&mut self, marks: &Marks) {
        let mut function = None;
        let mut previous = Op::FunctionEnd;
        for marked in marks.in_functions(self.module) {
            let op = marked.instruction.op();
            let can_note = can_follow_note(previous, op);

            for mark in marked.marks() {
                // What has been marked gets its line even if it has no code.
                if let Some(function) = &mut function
                    && can_note
                    && previous != Op::FunctionEnd
                {
                    self.catch_up(function);
                }
                self.follow(mark, &mut function);
            }

            // A scope and a line end with their block.
            match &mut function {
                Some(function) if op == Op::Label => function.stated = None,
                Some(function) if op != Op::Function && can_note => self.catch_up(function),
                _ => {}
            }
            self.parts.functions.append_words(marked.instruction.words());
            previous = op;
        }
    }

    /// States the scope, the line and the new variables that apply from here on.
    #[inline]
    fn catch_up(&mut self, function: &mut Function) {
        if function.wanted != function.stated || !function.waiting.is_empty() {
            self.state_changes(function);
        }
    }

    #[inline(never)]
    fn state_changes(&mut self, function: &mut Function) {
        if let Some((scope, place)) = function.wanted.filter(|_| function.wanted != function.stated)
        {
            if function.stated.is_none_or(|(stated, _)| stated != scope) {
                self.local(Debug::DebugScope, &[scope]);
            }
            let [source, line, column] = self.at(place);
            self.local(Debug::DebugLine, &[source, line, line, column, column]);
            function.stated = function.wanted;
        }
        for (instruction, operands) in function.waiting.drain(..) {
            self.local(instruction, &operands);
        }
    }

    pub(super) fn follow(&mut self, mark: Mark, function: &mut Option<Function>) {
        let subject = mark.subject.and_then(|id| self.module.def(id));
        if let Some(definition) = subject.filter(|subject| subject.op() == Op::Function) {
            *function = Some(self.describe_function(mark, definition));
        }
        let Some(function) = function else { return };

        let innermost = self.scopes.around(mark.span);
        let scope = self.scope(innermost, function.id);
        if let Some(place) = self.files.place(mark.span, &mut self.ids) {
            function.wanted = Some((scope, place));
        }
        if let Some(definition) = subject.filter(|subject| subject.op() != Op::Function) {
            self.describe_local(mark, definition, scope, function);
        }
    }

    #[inline(never)]
    pub(super) fn describe_function(
        &mut self,
        mark: Mark,
        definition: Instruction<'_>,
    ) -> Function {
        let public = self.flags(Flags::FlagIsPublic);
        let types = match Type::named(self.module, definition.id(4)) {
            Type::Function { result, parameters } => [&[result.0], parameters].concat(),
            _ => Vec::new(),
        };
        let signature: Vec<Id> =
            [public].into_iter().chain(types.iter().map(|&ty| self.debug_type(Id(ty)))).collect();
        let signature = self.global(Debug::DebugTypeFunction, &signature);

        let name = self.name(mark);
        let [source, line, column] = self.at_span(mark.span);
        let id = self.global(
            Debug::DebugFunction,
            &[name, signature, source, line, column, self.unit, name, public, line],
        );

        // A debugger compiles an edited shader again with the entry point's command line.
        let mut head = self.module.instructions().take_while(|instruction| {
            instruction.op() != Op::String && instruction.op() != Op::Source
        });
        if head.any(|instruction| {
            instruction.op() == Op::EntryPoint && instruction.id(2) == definition.id(2)
        }) {
            let compiler = self.string(&self.settings.compiler());
            let operands = [id, self.unit, compiler, self.string(&self.settings.command_line())];
            self.global(Debug::DebugEntryPoint, &operands);
        }
        Function {
            id,
            waiting: vec![(Debug::DebugFunctionDefinition, smallvec![id, definition.id(2)])],
            wanted: None,
            stated: None,
            parameters: 0,
        }
    }

    #[inline(never)]
    pub(super) fn describe_local(
        &mut self,
        mark: Mark,
        definition: Instruction<'_>,
        scope: Id,
        function: &mut Function,
    ) {
        let ty = definition.id(1);
        let subject = definition.id(2);
        let name = self.name(mark);
        let described = self.debug_type(ty);
        let [source, line, column] = self.at_span(mark.span);
        let mut operands: SmallVec<[Id; 8]> =
            smallvec![name, described, source, line, column, scope, self.flags(Flags::FlagIsLocal)];
        // What is declared outside the function's body is a parameter.
        if self.scopes.around(mark.span).is_none() {
            function.parameters += 1;
            operands.push(self.number(function.parameters));
        }

        let variable = self.global(Debug::DebugLocalVariable, &operands);

        // A buffer reference is a pointer too, but it is the variable's value.
        let class = Type::named(self.module, ty).storage_class();
        let is_memory = matches!(definition.op(), Op::Variable | Op::FunctionParameter)
            && class.is_some_and(|class| class != StorageClass::PhysicalStorageBuffer);
        let instruction = if is_memory { Debug::DebugDeclare } else { Debug::DebugValue };
        function.waiting.push((instruction, smallvec![variable, subject, self.expression]));
    }

    /// The lexical block of a scope. The body of a function is the function's own scope.
    pub(super) fn scope(&mut self, index: Option<usize>, function: Id) -> Id {
        // The scopes that have no block yet, the innermost first.
        let mut chain = Vec::new();
        let mut outer = function;
        for index in std::iter::successors(index, |&index| self.scopes.all[index].parent) {
            match self.scopes.all[index].id {
                Some(id) => {
                    outer = id;
                    break;
                }
                None if self.scopes.all[index].parent.is_some() => chain.push(index),
                None => {}
            }
        }

        for index in chain.into_iter().rev() {
            let [source, line, column] = self.at_span(self.scopes.all[index].span);
            outer = self.global(Debug::DebugLexicalBlock, &[source, line, column, outer]);
            self.scopes.all[index].id = Some(outer);
        }
        outer
    }
}
