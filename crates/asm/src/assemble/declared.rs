//! What earlier instructions declared, as far as the encoding of later ones depends on it.

use rustc_hash::FxHashMap;
use spirant_spirv::{ExtSet, Id, IdMap, NumberType, OperandContext};

#[derive(Default)]
pub struct Declared<'g> {
    pub types: FxHashMap<Id, NumberType>,
    pub value_types: IdMap<Id>,
    pub imports: FxHashMap<Id, ExtSet<'g>>,
}

impl Declared<'_> {
    /// `dense_ids` is about as many ids as the text can have.
    pub fn new(dense_ids: usize) -> Self {
        Declared { value_types: IdMap::new(dense_ids), ..Declared::default() }
    }
}

impl<'g> OperandContext<'g> for Declared<'g> {
    fn number_type(&self, ty: Id) -> Option<NumberType> {
        self.types.get(&ty).copied()
    }

    fn value_type(&self, value: Id) -> Option<Id> {
        Some(self.value_types[value])
    }

    fn ext_set(&self, import: Id) -> Option<ExtSet<'g>> {
        self.imports.get(&import).copied()
    }
}
