//! Warnings about shaders that compile, and probably do not do what their author meant.
//!
//! Each lint reports what it is sure of, and keeps quiet where the source may know better. They run
//! on a program that has no error.

mod allow;
mod bindings;
mod divergence;
mod domain;
mod returns;
mod uninitialized;
mod unused;
mod unwritten;

pub use domain::outside_domain;
use spirant_syntax::{Code, Diagnostic, Session, Span, Symbol};

use crate::Options;
use crate::ir::*;

/// What each lint reads, and where its findings go.
struct Linter<'a> {
    program: &'a Program,
    session: &'a Session,
    options: &'a Options,
    found: Vec<Diagnostic>,
}

/// Adds the lints' findings in a program to the session.
pub fn run(session: &mut Session, program: &Program, options: &Options) {
    let mut linter = Linter { program, session, options, found: Vec::new() };
    for function in &program.functions {
        if let Some(body) = &function.body {
            let body = &program.statements[body.start as usize..body.end as usize];
            linter.missing_return(function, body);
            linter.uninitialized_reads(function, body);
        }
    }
    linter.unwritten_variables();
    linter.unused_declarations();
    linter.shared_bindings();
    linter.divergence();

    let found = linter.found;
    session.diagnostics.extend(found);
}

/// Takes away the findings that the options or a comment allow.
pub fn drop_allowed(session: &mut Session, options: &Options) {
    let Session { diagnostics, sources, .. } = session;
    let mut comments = allow::Comments::new(sources);
    diagnostics.retain(|Diagnostic { code, span, .. }| {
        !code.is_lint() || options.lints.contains(code) && !comments.allow(*code, *span)
    });
}

impl<'a> Linter<'a> {
    fn wants(&self, code: Code) -> bool {
        self.options.lints.contains(&code)
    }

    fn text(&self, name: Symbol) -> &'a str {
        self.session.names.text(name)
    }

    /// The name of a variable, or of the block that has no instance name.
    fn name_of(&self, variable: &Variable) -> &'a str {
        let block = || self.program.types[self.program.block_of(variable)?].name;
        variable.name.or_else(block).map_or("", |name| self.text(name))
    }

    fn span_of(&self, id: ExprId) -> Span {
        self.program.expression_spans.get(id.0 as usize).copied().unwrap_or(Span::NONE)
    }

    /// Whether a condition is known to hold or to fail.
    fn outcome(&self, condition: ExprId) -> Option<bool> {
        self.program.fixed_integer(condition).map(|value| value != 0)
    }

    /// Whether no statement after this one is reached through it.
    fn ends_path(&self, statement: Statement) -> bool {
        match statement {
            Statement::Return(_) | Statement::Discard => true,
            Statement::Instruction(op) => op.has(spirant_spirv::OpTraits::TERMINATOR),
            Statement::Evaluate(id) => match self.program[id].kind {
                ExprKind::Builtin(row, _) => {
                    use crate::builtins::Hook;
                    matches!(row.hook, Hook::EmitMeshTasks | Hook::Abort)
                }
                ExprKind::Call(callee, _) => {
                    self.program.instruction_of(callee).is_some_and(IntrinsicUse::ends_block)
                }
                _ => false,
            },
            _ => false,
        }
    }
}
