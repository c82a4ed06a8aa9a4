//! Where in the source an instruction comes from. Few passes ask, and most instructions have no
//! answer, so a row holds only an index.

use spirant_spirv::Id;

use super::inst::Notes;
use super::program::Program;

/// The names and the debug location of an instruction. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub names: Notes,
    /// The `OpLine` or `DebugLine` that applies.
    pub line: Id,
    /// The `DebugScope` that applies.
    pub scope: Id,
}

/// A place in [`Program::origins`], whose entries never change. The first is the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct OriginIndex(u32);

impl Program {
    #[inline]
    pub fn origin(&self, inst: Id) -> Origin {
        self.origins[self[inst].origin.0 as usize]
    }

    /// Whether an instruction has a name, a line or a scope.
    #[inline]
    pub fn has_origin(&self, inst: Id) -> bool {
        self[inst].origin != OriginIndex::default()
    }

    #[inline]
    pub fn set_origin(&mut self, inst: Id, origin: Origin) {
        self[inst].origin = self.index_origin(origin);
    }

    /// The notes that name an instruction or its members.
    #[inline]
    pub fn names(&self, inst: Id) -> Notes {
        self.origin(inst).names
    }

    pub fn set_names(&mut self, inst: Id, names: Notes) {
        self.set_origin(inst, Origin { names, ..self.origin(inst) });
    }

    pub fn set_line(&mut self, inst: Id, line: Id) {
        self.set_origin(inst, Origin { line, ..self.origin(inst) });
    }

    pub fn set_scope(&mut self, inst: Id, scope: Id) {
        self.set_origin(inst, Origin { scope, ..self.origin(inst) });
    }

    /// Gives `inst` the line and the scope of `model`.
    #[inline]
    pub fn copy_location(&mut self, inst: Id, model: Id) {
        self.set_origin(inst, Origin { names: self.names(inst), ..self.origin(model) });
    }

    /// Neighbours often have one origin, and then share an entry.
    #[inline]
    pub(super) fn index_origin(&mut self, origin: Origin) -> OriginIndex {
        if origin == Origin::default() {
            return OriginIndex::default();
        }
        if self.origins.last() != Some(&origin) {
            self.origins.push(origin);
        }
        OriginIndex(self.origins.len() as u32 - 1)
    }
}
