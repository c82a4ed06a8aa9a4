//! Shrinks GLSL source.
//!
//! The edits work on tokens and brackets, and not on a syntax tree, so they also serve for a shader
//! that does not parse. They need not be sure of their result: the compiler decides.

mod declarations;
mod edit;
mod expressions;
mod includes;
mod layout;
mod split;
mod statements;
mod tokens;

pub use includes::inline_includes;
use split::pieces;

use crate::search::{Tester, bisect};
use crate::{ReduceError, Verdict};
use edit::{Draft, Edit};
use tokens::Tokens;

/// One shader in the forms from which a reduction may start.
#[derive(Clone, Debug)]
pub struct Forms {
    /// As it was written.
    pub original: String,
    /// With the text of each included file in place of its `#include`.
    pub inlined: String,
    /// After the preprocessor, unless that fails.
    pub expanded: Option<String>,
}

type Find = for<'a> fn(&Tokens<'a>) -> Vec<Edit<'a>>;

/// Gives the smallest source found that `test` finds interesting. If the original `compiles`, so
/// does each candidate.
///
/// The search starts from the first of these that is interesting, so that a fault which needs a
/// macro or a comment is kept: the expanded source, the inlined one without its comments, the
/// inlined one as it is, and the original.
pub fn reduce_text(
    forms: &Forms,
    compiles: &mut dyn FnMut(&str) -> bool,
    test: &mut dyn FnMut(&str) -> Verdict,
) -> Result<String, ReduceError> {
    let compiles = compiles(&forms.original).then_some(compiles);
    let mut reducer = Reducer { compiles, tester: Tester::new(test) };

    let expanded = forms.expanded.as_deref().map(|text| {
        let mut tokens = pieces(text);
        tokens.retain(|token| !token.starts_with("#line"));
        tokens
    });
    for tokens in expanded.into_iter().chain([pieces(&forms.inlined)]) {
        if reducer.accepts(&layout::lay_out(&tokens)) {
            return Ok(layout::lay_out(&reducer.reduce_tokens(tokens)));
        }
    }
    for text in [&forms.inlined, &forms.original] {
        if reducer.accepts(text) {
            return Ok(reducer.reduce_lines(text));
        }
    }
    Err(ReduceError::Uninteresting)
}

struct Reducer<'c, 't> {
    /// `None` if candidates need not compile.
    compiles: Option<&'c mut dyn FnMut(&str) -> bool>,
    tester: Tester<'t, str>,
}

impl Reducer<'_, '_> {
    fn accepts(&mut self, text: &str) -> bool {
        self.tester.accepts(text, || self.compiles.as_mut().is_none_or(|compiles| compiles(text)))
    }

    fn reduce_tokens<'a>(&mut self, mut tokens: Vec<&'a str>) -> Vec<&'a str> {
        const ONE_BY_ONE: [Find; 6] = [
            statements::conditionals,
            statements::unwrappings,
            expressions::simplifications,
            declarations::signatures,
            declarations::inlinings,
            declarations::trimmings,
        ];

        self.in_bulk(&mut tokens, declarations::unused);
        self.in_bulk(&mut tokens, declarations::empty_bodies);
        loop {
            let before = edit::size(&tokens);
            self.delete_statements(&mut tokens);
            for find in ONE_BY_ONE {
                self.one_by_one(&mut tokens, find);
                self.in_bulk(&mut tokens, declarations::unused);
            }
            if edit::size(&tokens) == before {
                return tokens;
            }
        }
    }

    /// The outer statements come first, but those outside functions last.
    fn delete_statements(&mut self, tokens: &mut Vec<&str>) {
        let mut depth = 1;
        while !self.tester.has_stopped && depth <= statements::deepest(&Tokens::new(tokens)) {
            self.in_bulk(tokens, |tokens| statements::deletions(tokens, depth));
            self.in_bulk(tokens, declarations::unused);
            depth += 1;
        }
        self.in_bulk(tokens, |tokens| statements::deletions(tokens, 0));
    }

    /// For edits of which most succeed.
    fn in_bulk<'a>(
        &mut self,
        tokens: &mut Vec<&'a str>,
        find: impl Fn(&Tokens<'a>) -> Vec<Edit<'a>>,
    ) {
        let edits = find(&Tokens::new(tokens));
        let mut draft = Draft::new(tokens);
        bisect(&edits, &mut |edits| {
            // After a stop nothing is left to split.
            self.tester.has_stopped
                || draft.edited(edits).is_some_and(|edited| self.adopt(&mut draft, edited))
        });
        *tokens = draft.tokens();
    }

    /// For edits of which most fail. Of those that differ only in a type, the test gets the first
    /// that compiles.
    fn one_by_one(&mut self, tokens: &mut Vec<&str>, find: Find) {
        let edits = find(&Tokens::new(tokens));
        let mut draft = Draft::new(tokens);
        for edit in edits {
            if self.tester.has_stopped {
                break;
            }
            if draft.is_stale(&edit) {
                continue;
            }
            let mut variants = edit.variants().into_iter().filter_map(|edit| draft.edited(&[edit]));
            let edited = variants.find(|edited| {
                let compiles = self.compiles.as_mut().filter(|_| edit.has_variants());
                compiles.is_none_or(|compiles| compiles(&layout::lay_out(&edited.tokens())))
            });
            if let Some(edited) = edited {
                self.adopt(&mut draft, edited);
            }
        }
        *tokens = draft.tokens();
    }

    fn adopt<'a>(&mut self, draft: &mut Draft<'a>, edited: Draft<'a>) -> bool {
        let is_accepted = self.accepts(&layout::lay_out(&edited.tokens()));
        if is_accepted {
            *draft = edited;
        }
        is_accepted
    }

    fn reduce_lines(&mut self, text: &str) -> String {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        loop {
            let numbers: Vec<usize> = (0..lines.len()).collect();
            let mut delete = |deleted: &[usize]| {
                let mut candidate = lines.clone();
                for &number in deleted {
                    candidate[number] = "";
                }
                let is_accepted = candidate != lines && self.accepts(&candidate.concat());
                if is_accepted {
                    lines = candidate;
                }
                is_accepted || self.tester.has_stopped
            };
            // A line that opens something can only go together with that which closes it.
            for pair in bisect(&numbers, &mut delete).windows(2) {
                delete(pair);
            }

            lines.retain(|line| !line.is_empty());
            if lines.len() == numbers.len() {
                return lines.concat();
            }
        }
    }
}
