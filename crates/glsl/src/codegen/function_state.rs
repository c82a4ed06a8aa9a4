//! The function that is being written.

use super::Ids;
use super::place::Place;
use super::routes::Route;
use rustc_hash::FxHashMap;
use spirant_spirv::Id;
use spirant_syntax::Span;

use crate::debug::Code;
use crate::ir::ExprId;

/// The decorations that the instructions of one operation get.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub is_relaxed: bool,
    pub is_precise: bool,
    pub is_nonuniform: bool,
}

/// One value serves each function in turn, so that its buffers are allocated once.
pub struct FunctionState {
    pub is_entry_point: bool,
    /// The ways to those of the function's opaque arguments that are not passed whole.
    pub routes: Vec<Route>,

    /// The variables, which SPIR-V §2.4 wants at the start of the first block.
    pub locals: Code,
    /// What the function computes before its first statement. `None` while that is being written.
    pub prologue: Option<Code>,
    pub prologue_values: FxHashMap<ExprId, Id>,
    pub prologue_places: FxHashMap<ExprId, Place>,
    pub body: Code,

    /// The label of the open block. `None` where code cannot be reached.
    pub block: Option<Id>,
    /// The open selections and loops, the innermost last.
    pub constructs: Vec<Construct>,
    /// The statement being written.
    pub span: Span,
    pub style: Style,
    /// The targets of the open compound assignments, and what each held once that is loaded.
    pub updates: Vec<(Place, Option<Id>)>,
}

impl FunctionState {
    pub fn with_capacity(body_words: usize) -> Self {
        Self {
            is_entry_point: false,
            routes: Vec::new(),
            locals: Code::with_capacity(128),
            prologue: Some(Code::default()),
            prologue_values: FxHashMap::default(),
            prologue_places: FxHashMap::default(),
            body: Code::with_capacity(body_words),
            block: None,
            constructs: Vec::new(),
            span: Span::NONE,
            style: Style::default(),
            updates: Vec::new(),
        }
    }

    /// Begins a function whose first block has this label.
    pub fn start(&mut self, label: Id, is_entry_point: bool) {
        self.block = Some(label);
        self.is_entry_point = is_entry_point;
    }

    /// Moves the variables and the code to `out`, which has the function's header already.
    pub fn finish(&mut self, label: Id, out: &mut Code) {
        out.label(label);
        out.take_from(&mut self.locals);
        if let Some(prologue) = &mut self.prologue {
            out.take_from(prologue);
        }
        out.take_from(&mut self.body);
        out.function_end();

        self.routes.clear();
        self.prologue_values.clear();
        self.prologue_places.clear();
    }
}

/// A block that is still to be written.
#[derive(Clone, Copy)]
pub struct Ahead {
    pub label: Id,
    /// Whether reachable code branches to it.
    pub is_reached: bool,
}

pub enum Construct {
    /// One that starts in unreachable code.
    Skipped,
    If {
        otherwise: Id,
        merge: Ahead,
    },
    Loop {
        header: Id,
        continuing: Ahead,
        merge: Ahead,
    },
    /// The blocks of the labels that are still to come, the next one last.
    Switch {
        cases: Ids,
        merge: Ahead,
    },
}
