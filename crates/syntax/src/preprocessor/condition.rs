//! `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`: GLSL 3.3.
//!
//! A conditional runs from an `#if` to its `#endif`, and each run of lines between two of its
//! directives is a group. Text is live if it is in no false group.

use super::Preprocessor;
use crate::lexer::end_of_line;
use crate::token::{Kind, Token};
use crate::{Code, Diagnostic, Session};

/// The deepest nesting of `#if`.
const MAX_CONDITIONALS: usize = 1024;

pub(super) struct Conditional {
    /// The `#` of the directive that opened it.
    start: Token,
    /// Whether no later group may be taken.
    settled: bool,
    has_else: bool,
}

/// A directive of a conditional.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
}

impl Branch {
    #[inline]
    pub(super) fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"if" => Self::If,
            b"ifdef" => Self::Ifdef,
            b"ifndef" => Self::Ifndef,
            b"elif" => Self::Elif,
            b"else" => Self::Else,
            b"endif" => Self::Endif,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        ["if", "ifdef", "ifndef", "elif", "else", "endif"][self as usize]
    }
}

impl Preprocessor<'_> {
    /// Handles a directive that stands in live text, and passes all the false groups after it.
    pub(super) fn conditional(&mut self, branch: Branch, hash: Token) {
        if self.branch(branch, hash, true) {
            return;
        }

        let start = self.input.cursor.offset;
        let end = self.skip_false_groups();
        self.note_inactive(start, end);
    }

    /// Records for an editor that the lines after the one with `start` are skipped, up to `end`.
    fn note_inactive(&mut self, start: usize, end: usize) {
        let Session { outline: Some(outline), sources, .. } = self.session else { return };
        let text = self.input.file.text();
        let start = end_of_line(text.as_bytes(), start) + 1;
        let end = text[..end].trim_end_matches([' ', '\t']).len();
        if start < end {
            let base = self.input.base;
            outline.inactive.push(sources.between(base + start as u32, base + end as u32));
        }
    }

    /// Passes text up to the next live group. Gives the offset of the directive before that group,
    /// or else of the end of the file.
    fn skip_false_groups(&mut self) -> usize {
        let depth = self.conditionals.len();
        while self.skip_to_directive() {
            let mut lexer = self.input.lexer(self.features.continuation);
            let hash = Token::new(Kind::Directive, lexer.base + lexer.cursor.offset as u32 - 1);
            // In a false group only conditionals count. Any other directive may even be malformed.
            let Some(branch) = lexer.directive_name().and_then(Branch::named) else { continue };
            self.input.cursor = lexer.cursor;

            let is_outermost = self.conditionals.len() == depth;
            if self.branch(branch, hash, false) && is_outermost {
                return (hash.location - self.input.base) as usize;
            }
        }
        self.input.file.text().len()
    }

    /// Whether the text after the directive is live, provided that the text around its conditional
    /// is.
    fn branch(&mut self, branch: Branch, hash: Token, is_live: bool) -> bool {
        match branch {
            Branch::If | Branch::Ifdef | Branch::Ifndef => {
                self.open_conditional(branch, hash, is_live)
            }
            Branch::Elif | Branch::Else | Branch::Endif => self.end_group(branch, hash),
        }
    }

    fn open_conditional(&mut self, branch: Branch, hash: Token, is_live: bool) -> bool {
        if self.conditionals.len() == MAX_CONDITIONALS {
            let message = format!("`#if` is nested more than {MAX_CONDITIONALS} deep");
            self.give_up(Code::Limit, hash, message);
        }

        // Inside a false group, no condition is evaluated and no group is taken.
        let taken = is_live && self.test(branch);
        let settled = taken || !is_live;
        self.conditionals.push(Conditional { start: hash, settled, has_else: false });
        taken
    }

    fn end_group(&mut self, branch: Branch, hash: Token) -> bool {
        // A file cannot go on with a conditional of the one that includes it.
        if self.conditionals.len() <= self.input.outer_conditionals {
            self.error(Code::Directive, hash, format!("this `#{}` has no `#if`", branch.name()));
            self.skip_line();
            return true;
        }
        if branch != Branch::Elif {
            self.end_line(branch.name());
        }
        if branch == Branch::Endif {
            self.conditionals.pop();
            return true;
        }

        let index = self.conditionals.len() - 1;
        if self.conditionals[index].has_else {
            let message = format!("`#{}` cannot follow `#else`", branch.name());
            self.error(Code::Directive, hash, message);
        }

        // After a group has been taken, the condition of an `#elif` is not even read.
        let taken =
            !self.conditionals[index].settled && (branch == Branch::Else || self.test(branch));
        self.conditionals[index].settled |= taken;
        self.conditionals[index].has_else |= branch == Branch::Else;
        taken
    }

    /// Reads the condition of a directive, and tells whether it holds.
    fn test(&mut self, branch: Branch) -> bool {
        if matches!(branch, Branch::If | Branch::Elif) {
            return self.condition();
        }
        let Some(name) = self.macro_name() else { return false };
        self.end_line(branch.name());
        self.is_defined(name) == (branch == Branch::Ifdef)
    }

    /// Reports and drops the conditionals that the file leaves open.
    pub(super) fn close_conditionals(&mut self, end: Token) {
        if let Some([.., innermost]) = self.conditionals.get(self.input.outer_conditionals..) {
            let start = self.mark(innermost.start);
            let message = "the file ends without an `#endif`";
            let error = Diagnostic::error(Code::Directive, self.mark(end), message);
            self.report(error.label(start, "this conditional is still open"));
        }
        self.conditionals.truncate(self.input.outer_conditionals);
    }
}
