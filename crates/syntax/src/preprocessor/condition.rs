//! `#if` and its kin.

use super::Preprocessor;
use crate::Code;
use crate::lexer::end_of_line;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Session};

/// The deepest nesting of `#if`.
const MAX_CONDITIONALS: usize = 1024;

pub(super) struct Conditional {
    /// The `#` of the directive that opened it.
    start: Token,
    /// Whether no later group may be taken.
    settled: bool,
    has_else: bool,
}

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
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "if" => Self::If,
            "ifdef" => Self::Ifdef,
            "ifndef" => Self::Ifndef,
            "elif" => Self::Elif,
            "else" => Self::Else,
            "endif" => Self::Endif,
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

    /// Gives the offset of the directive that ends them, or else of the end of the file.
    fn skip_false_groups(&mut self) -> usize {
        let depth = self.conditionals.len();
        while self.skip_to_directive() {
            let mut lexer = self.input.lexer(self.features.continuation);
            let hash = Token::new(Kind::Directive, lexer.base + lexer.cursor.offset as u32 - 1);
            let name = lexer.lexeme_in_line();
            let Some(branch) = Branch::named(lexer.spelling(name)) else { continue };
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
        if matches!(branch, Branch::If | Branch::Ifdef | Branch::Ifndef) {
            if self.conditionals.len() == MAX_CONDITIONALS {
                self.give_up(
                    Code::Limit,
                    hash,
                    format!("`#if` is nested more than {MAX_CONDITIONALS} deep"),
                );
            }
            let taken = is_live && self.test(branch);
            self.conditionals.push(Conditional {
                start: hash,
                settled: taken || !is_live,
                has_else: false,
            });
            return taken;
        }

        let Some(index) = self
            .conditionals
            .len()
            .checked_sub(1)
            .filter(|&top| top >= self.input.outer_conditionals)
        else {
            self.error(Code::Directive, hash, format!("this `#{}` has no `#if`", branch.name()));
            self.skip_line();
            return true;
        };
        if branch != Branch::Elif {
            self.end_line(branch.name());
        }
        if branch == Branch::Endif {
            self.conditionals.pop();
            return true;
        }
        if self.conditionals[index].has_else {
            self.error(
                Code::Directive,
                hash,
                format!("`#{}` cannot follow `#else`", branch.name()),
            );
        }

        let taken =
            !self.conditionals[index].settled && (branch == Branch::Else || self.test(branch));
        self.conditionals[index].settled |= taken;
        self.conditionals[index].has_else |= branch == Branch::Else;
        taken
    }

    fn test(&mut self, branch: Branch) -> bool {
        if matches!(branch, Branch::If | Branch::Elif) {
            return self.condition();
        }
        let Some(name) = self.macro_name() else { return false };
        self.end_line(branch.name());
        self.is_defined(name) == (branch == Branch::Ifdef)
    }

    pub(super) fn close_conditionals(&mut self, end: Token) {
        if let Some(start) =
            self.conditionals.get(self.input.outer_conditionals..).and_then(<[_]>::last)
        {
            let start = self.mark(start.start);
            let error = Diagnostic::error(
                Code::Directive,
                self.mark(end),
                "the file ends without an `#endif`",
            );
            self.report(error.label(start, "this conditional is still open"));
        }
        self.conditionals.truncate(self.input.outer_conditionals);
    }
}
