//! Variables, parameters and functions that nothing uses. Included files serve other shaders too,
//! so theirs are left out.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_syntax::{Code, Diagnostic, FileId, Span, Symbol};

use super::Linter;
use crate::ir::*;

/// A declaration that this compilation has no use for.
struct Unused {
    code: Code,
    what: &'static str,
    name: Symbol,
    span: Span,
    /// The closing brace of the function that it is in.
    function_end: Option<Span>,
}

impl Linter<'_> {
    pub(super) fn unused_declarations(&mut self) {
        let mut unused = self.unused_in_functions();
        if !self.options.library && self.program.entry_point.is_some() {
            unused.extend(self.unused_globals());
            unused.extend(self.unused_functions());
        }

        // Other macros may give a name a use, so one in text that was skipped counts.
        let sources = &self.session.sources;
        let mut skipped: FxHashMap<FileId, FxHashMap<&str, Vec<usize>>> = FxHashMap::default();
        for Unused { code, what, name, span, function_end } in unused {
            let name = self.text(name);
            let is_checked =
                self.wants(code) && !name.starts_with('_') && sources.is_plainly_in_unit(span);
            let Some(declared) = sources.location(span).filter(|_| is_checked) else { continue };

            let end = function_end.and_then(|brace| sources.outermost_location(brace));
            let scope = end.map_or(0..usize::MAX, |end| declared.bytes.start..end.bytes.end);
            let names = skipped.entry(declared.file);
            let names = names.or_insert_with(|| sources.skipped_names(declared.file));
            let offsets = names.get(name).map_or(&[][..], Vec::as_slice);
            let first = offsets.get(offsets.partition_point(|&offset| offset < scope.start));
            if !first.is_some_and(|offset| scope.contains(offset)) {
                let message = format!("the {what} `{name}` is never used");
                self.found.push(Diagnostic::warning(code, span, message));
            }
        }
    }

    fn unused_in_functions(&self) -> Vec<Unused> {
        let program = self.program;
        // Somebody else decides which parameters these have.
        let passed_as_value = |expr: &Expr| match expr.kind {
            ExprKind::Function(id) => Some(id),
            _ => None,
        };
        let callbacks: FxHashSet<FuncId> =
            program.exprs.iter().filter_map(passed_as_value).collect();

        let mut unused = Vec::new();
        for (id, function) in (0..).map(FuncId).zip(&program.functions) {
            let Some(body) = function.body.clone() else { continue };
            let body = &program.statements[body.start as usize..body.end as usize];
            let Some(&Statement::Source(end)) = body.last() else { continue };

            let is_callback =
                callbacks.contains(&id) || function.qualifiers.flags.has(Flags::SUBROUTINE);
            for parameter in function.parameters().map(|id| &program[id]) {
                // An `out` parameter has a lint of its own.
                if !is_callback && parameter.qualifiers.storage != Storage::Out {
                    unused.extend(if_unused(parameter, Some(end)));
                }
            }
            for statement in body {
                if let Statement::Declare(local, _) = *statement {
                    unused.extend(if_unused(&program[local], Some(end)));
                }
            }
        }
        unused
    }

    /// The interface of a shader answers to its pipeline, so it is left out.
    fn unused_globals(&self) -> impl Iterator<Item = Unused> {
        let is_private = |variable: &&Variable| {
            let Qualifiers { storage, ref layout, .. } = variable.qualifiers;
            matches!(storage, Storage::None | Storage::Const | Storage::Shared)
                && !layout.has(Key::ConstantId)
                && variable.built_in.is_none()
        };
        let globals = self.program.globals.iter().map(|&id| &self.program[id]);
        globals.filter(is_private).filter_map(|variable| if_unused(variable, None))
    }

    fn unused_functions(&self) -> impl Iterator<Item = Unused> {
        let program = self.program;
        let calls = program.calls.iter().map(|&(callee, _)| callee);
        let called: FxHashSet<FuncId> = calls.chain(program.entry_point).collect();
        (0..).map(FuncId).zip(&program.functions).filter_map(move |(id, function)| {
            let Function { name, span, ref body, ref qualifiers, .. } = *function;
            let is_used = called.contains(&id) || qualifiers.flags.has(Flags::SUBROUTINE);
            let code = Code::UnusedFunction;
            let unused = Unused { code, what: "function", name, span, function_end: None };
            (body.is_some() && !is_used).then_some(unused)
        })
    }
}

fn if_unused(variable: &Variable, function_end: Option<Span>) -> Option<Unused> {
    let (code, what) = match (variable.scope, variable.qualifiers.storage) {
        (Scope::Parameter, _) => (Code::UnusedParameter, "parameter"),
        (_, Storage::Const) => (Code::UnusedVariable, "constant"),
        _ => (Code::UnusedVariable, "variable"),
    };
    let name = variable.name.filter(|_| !variable.is_used)?;
    Some(Unused { code, what, name, span: variable.span, function_end })
}
