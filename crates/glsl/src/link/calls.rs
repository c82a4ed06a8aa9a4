//! The graph of calls.

use std::ops::Range;

use spirant_syntax::Span;

use crate::Options;
use crate::ir::*;

/// A call that GLSL §6.1 forbids.
pub struct CallFault {
    pub span: Span,
    pub callee: FuncId,
    /// Otherwise the callee has no body.
    pub is_recursion: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

/// A depth-first search with a stack of its own, since a chain of calls has no limit.
struct Search<'a> {
    program: &'a Program,
    visits: Vec<Visit>,
    /// The open functions, each with the calls that are still to be followed.
    stack: Vec<(FuncId, Range<u32>)>,
    finished: Vec<FuncId>,
}

impl Search<'_> {
    fn visit(&mut self, root: FuncId, span: Span, needs_bodies: bool) -> Result<(), CallFault> {
        self.enter(root, span, needs_bodies)?;
        while let Some((id, calls)) = self.stack.last_mut() {
            if let Some(call) = calls.next() {
                let (callee, span) = self.program.calls[call as usize];
                self.enter(callee, span, needs_bodies)?;
            } else {
                self.visits[id.0 as usize] = Visit::Done;
                self.finished.push(*id);
                self.stack.pop();
            }
        }
        Ok(())
    }

    fn enter(&mut self, callee: FuncId, span: Span, needs_body: bool) -> Result<(), CallFault> {
        let function = &self.program[callee];
        match self.visits[callee.0 as usize] {
            Visit::Open => return Err(CallFault { span, callee, is_recursion: true }),
            Visit::New if needs_body && function.body.is_none() => {
                return Err(CallFault { span, callee, is_recursion: false });
            }
            Visit::New => {
                self.visits[callee.0 as usize] = Visit::Open;
                self.stack.push((callee, function.calls.clone()));
            }
            Visit::Done => {}
        }
        Ok(())
    }
}

/// The functions that a module holds, each after those that it calls.
pub fn reachable(program: &Program, options: &Options) -> Result<Vec<FuncId>, CallFault> {
    let visits = vec![Visit::New; program.functions.len()];
    let mut search = Search { program, visits, stack: Vec::new(), finished: Vec::new() };

    // A library imports the functions that have no body.
    for &(callee, span) in &program.global_calls {
        search.visit(callee, span, !options.library)?;
    }
    if let Some(entry_point) = program.entry_point {
        search.visit(entry_point, Span::NONE, !options.library)?;
    }
    let used = search.finished.len();

    // Recursion is an error in functions that nothing calls, too.
    for id in (0..program.functions.len() as u32).map(FuncId) {
        if program[id].body.is_some() {
            search.visit(id, Span::NONE, options.keep_uncalled && !options.library)?;
        }
    }
    if !options.library && !options.keep_uncalled {
        search.finished.truncate(used);
    }
    Ok(search.finished)
}

/// The same for a program that has been linked, and so has no fault.
pub fn held_functions(program: &Program, options: &Options) -> Vec<FuncId> {
    reachable(program, options).unwrap_or_default()
}
