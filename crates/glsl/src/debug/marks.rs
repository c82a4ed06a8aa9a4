//! Where the parts of a module come from, in a table beside its words.

use std::ops::{Deref, DerefMut};

use spirant_spirv::{HEADER_WORDS, Id, Instruction, Module, Op, Section};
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

#[derive(Clone, Copy)]
pub enum Item<'m> {
    Mark(Mark),
    Instruction(Instruction<'m>),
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
    pub fn in_functions<'m>(&self, module: &'m Module<'_>) -> Vec<Item<'m>> {
        let mut items = Vec::new();
        let mut marks = self.code.iter().peekable();
        let mut offset = HEADER_WORDS;
        let mut is_past_declarations = false;

        for instruction in module.instructions() {
            while let Some(&(_, mark)) = marks.next_if(|&&(own, _)| own <= offset) {
                items.push(Item::Mark(mark));
            }
            is_past_declarations |= instruction.op() == Op::Function;
            if is_past_declarations {
                items.push(Item::Instruction(instruction));
            }
            offset += instruction.words().len();
        }
        items
    }

    /// Where each instruction comes from. Those outside functions have [`Span::NONE`].
    pub fn spans(&self, module: &Module<'_>) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut current = Span::NONE;
        for item in self.in_functions(module) {
            match item {
                Item::Mark(mark) => current = mark.span,
                Item::Instruction(instruction) => {
                    spans.resize(instruction.index(), Span::NONE);
                    spans.push(current);
                }
            }
        }
        spans
    }
}
