//! Where the parts of a module come from, in a table beside its words.

use std::ops::{Deref, DerefMut};

use spirant_spirv::{Id, Instruction, Module, Op, Section};
use spirant_syntax::{Span, Symbol};

/// A place in the source.
#[derive(Clone, Copy)]
pub struct Mark {
    /// The function, variable, constant or structure that is declared there.
    pub subject: Option<Id>,
    pub name: Option<Symbol>,
    pub span: Span,
}

impl Mark {
    /// Says that the code after it comes from `span`.
    pub fn line(span: Span) -> Self {
        Self { subject: None, name: None, span }
    }

    /// Says that `span` declares something. It stands just before an `OpFunction`, or where a local
    /// comes into scope. A structure has one for each member.
    pub fn declaration(subject: Id, name: Option<Symbol>, span: Span) -> Self {
        Self { subject: Some(subject), name, span }
    }
}

/// Instructions with the marks between them.
#[derive(Default)]
pub struct Code {
    section: Section,
    /// Each after the number of words that come before it.
    marks: Vec<(usize, Mark)>,
}

impl Code {
    pub fn with_capacity(words: usize) -> Self {
        Self { section: Section::with_capacity(words), marks: Vec::new() }
    }

    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.section.len(), mark));
    }

    /// Kept out of line, since every expression may call it and a plain compilation never does.
    #[inline(never)]
    pub fn mark_line(&mut self, span: Span) {
        self.mark(Mark::line(span));
    }

    /// Moves all of `other` to the end, and leaves it empty.
    pub fn take_from(&mut self, other: &mut Self) {
        for (offset, mark) in other.marks.drain(..) {
            self.marks.push((self.section.len() + offset, mark));
        }
        self.section.append(&other.section);
        other.section.clear();
    }
}

impl Deref for Code {
    type Target = Section;

    #[inline]
    fn deref(&self) -> &Section {
        &self.section
    }
}

impl DerefMut for Code {
    #[inline]
    fn deref_mut(&mut self) -> &mut Section {
        &mut self.section
    }
}

/// The marks of a whole module.
pub struct Marks {
    /// The declarations of global variables, constants and members.
    pub globals: Vec<Mark>,
    /// Each after the number of the module's words that come before it.
    code: Vec<(usize, Mark)>,
}

/// An instruction, and the marks that stand just before it.
pub struct Marked<'m> {
    marks: &'m [(usize, Mark)],
    pub instruction: Instruction<'m>,
}

impl Marked<'_> {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.marks.iter().map(|&(_, mark)| mark)
    }
}

impl Marks {
    /// `functions` is the end of a module of `length` words.
    pub fn new(globals: Vec<Mark>, functions: Code, length: usize) -> Self {
        let start = length - functions.len();
        let mut code = functions.marks;
        for (offset, _) in &mut code {
            *offset += start;
        }
        Self { globals, code }
    }

    /// The instructions of the module's functions, with the marks in their places.
    pub fn in_functions<'m>(&'m self, module: &'m Module<'_>) -> impl Iterator<Item = Marked<'m>> {
        let mut rest = &self.code[..];
        let instructions = module.instructions();
        instructions.skip_while(|instruction| instruction.op() != Op::Function).map(
            move |instruction| {
                let count =
                    rest.iter().take_while(|&&(offset, _)| offset <= instruction.offset()).count();
                let marks = rest.split_off(..count).unwrap_or_default();
                Marked { marks, instruction }
            },
        )
    }

    /// Where each instruction comes from. Those outside functions have [`Span::NONE`].
    pub fn spans(&self, module: &Module<'_>) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut current = Span::NONE;
        for marked in self.in_functions(module) {
            current = marked.marks().last().map_or(current, |mark| mark.span);
            spans.resize(marked.instruction.index(), Span::NONE);
            spans.push(current);
        }
        spans
    }
}
