//! Outputs and globals that nothing writes.

use rustc_hash::FxHashSet;
use spirant_syntax::{Code, Diagnostic, Span};

use super::Linter;
use crate::ir::*;

impl Linter<'_> {
    pub(super) fn unwritten_variables(&mut self) {
        let program = self.program;
        for function in program.functions.iter().filter(|function| function.body.is_some()) {
            for parameter in function.parameters().map(|id| &program[id]) {
                if parameter.qualifiers.storage == Storage::Out && !parameter.is_written {
                    self.unwritten("`out` parameter", self.name_of(parameter), parameter.span);
                }
            }
        }

        // Another module may write the globals of a library.
        if self.options.library {
            return;
        }
        let passed = self.passed_by_pointer();
        let initialized: FxHashSet<VarId> =
            program.global_initializers.iter().map(|&(id, _)| id).collect();
        for &id in &program.globals {
            let variable = &program[id];
            let has_value = variable.value.is_some() || initialized.contains(&id);
            if variable.built_in.is_some() || variable.qualifiers.has_intrinsics() || has_value {
                continue;
            }

            let is_written = variable.is_written || passed.contains(&id);
            match variable.qualifiers.storage {
                Storage::Out => self.unwritten_output(variable, is_written),
                Storage::None | Storage::Shared if variable.is_used && !is_written => {
                    self.unwritten_global(variable);
                }
                _ => {}
            }
        }
    }

    /// The variables that a built-in function gets as pointers.
    fn passed_by_pointer(&self) -> FxHashSet<VarId> {
        let mut passed = FxHashSet::default();
        for expr in &self.program.exprs {
            if let ExprKind::Builtin(row, arguments) = expr.kind {
                let arguments = self.program[arguments].iter().enumerate();
                let by_pointer = arguments.filter(|&(position, _)| !row.takes_value(position));
                passed.extend(by_pointer.filter_map(|(_, &argument)| self.program.root(argument)));
            }
        }
        passed
    }

    fn unwritten_output(&mut self, variable: &Variable, is_written: bool) {
        let members = self.program.members_of(variable);
        if members.iter().any(|member| member.built_in.is_some()) {
            return;
        }
        if !is_written {
            return self.unwritten("output", self.name_of(variable), variable.span);
        }
        for member in members.iter().filter(|member| !member.is_used) {
            self.unwritten("output", self.text(member.name), member.span);
        }
    }

    fn unwritten_global(&mut self, variable: &Variable) {
        // Blocks of shared memory overlay each other, and a ray query needs no value.
        let is_opaque = self.program.types.holds(variable.ty, Contents::OPAQUE);
        if self.program.block_of(variable).is_none() && !is_opaque {
            let message = format!("`{}` is read, but never written", self.name_of(variable));
            let finding = Diagnostic::warning(Code::Uninitialized, variable.span, message);
            self.found.push(finding.label(self.span_of(variable.first_use), "it is read here"));
        }
    }

    fn unwritten(&mut self, what: &str, name: &str, span: Span) {
        let message = format!("the {what} `{name}` is never written, so its value is undefined");
        self.found.push(Diagnostic::warning(Code::UnwrittenOutput, span, message));
    }
}
