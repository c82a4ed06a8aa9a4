//! Types: their decoding, and what passes need to know of each, worked out when it is declared.

use spirant_analysis::Type;
use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, Id, NumberKind, NumberType, Op, StorageClass};

use super::inst::{Arg, NONE};
use super::note_table::NoteFlags;
use super::operands::AnyAccessChain;
use super::program::Program;

/// No compiler nests arrays deeper, and an invalid module may have a cycle.
const MAX_ARRAY_DEPTH: usize = 256;

/// What follows from a type and its parts. An opaque type has the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct TypeFacts {
    /// The type of the numbers of a scalar, a vector or a matrix, if constants of it can be folded.
    pub scalar: Option<ScalarType>,
    /// 1 for a scalar, the length of a vector, and otherwise 0.
    pub lanes: u32,
    /// How many parts a vector, a matrix, a structure or an array has. 0 if that is not known.
    pub parts: u32,
    /// How many values are left when every structure and array of known length is taken apart.
    pub leaves: u32,
    /// How deep structures and arrays nest.
    pub depth: u32,
    /// Whether a value can be undefined, held in a local variable and merged by `OpPhi`.
    pub is_plain: bool,
    /// Whether the module may only load, store and convert it, as it lacks the capability for
    /// arithmetic (SPIR-V 2.16.1).
    pub is_storage_only: bool,
    /// Whether a member at any depth is `Volatile` or `Coherent`.
    pub is_shared: bool,
    /// Whether it is, or is an array of, a structure with `BufferBlock`.
    pub is_buffer_block: bool,
}

impl TypeFacts {
    /// A plain value that has no parts.
    fn leaf() -> TypeFacts {
        TypeFacts { leaves: 1, is_plain: true, ..TypeFacts::default() }
    }
}

/// The facts of each type.
pub(super) struct FactTable {
    /// For each row up to the last type, its place in `facts`.
    places: Vec<u32>,
    /// The first is the default, for all that has no facts.
    facts: Vec<TypeFacts>,
}

impl Default for FactTable {
    fn default() -> FactTable {
        FactTable { places: Vec::new(), facts: vec![TypeFacts::default()] }
    }
}

impl FactTable {
    #[inline]
    fn get(&self, ty: Id) -> &TypeFacts {
        &self.facts[self.places.get(ty.0 as usize).copied().unwrap_or(0) as usize]
    }

    fn set(&mut self, ty: Id, facts: TypeFacts) {
        let row = ty.0 as usize;
        if row >= self.places.len() {
            self.places.resize(row + 1, 0);
        }
        match self.places[row] {
            0 => {
                self.places[row] = self.facts.len() as u32;
                self.facts.push(facts);
            }
            place => self.facts[place as usize] = facts,
        }
    }
}

impl Program {
    /// The declaration of a type. The ids in it may have aliases, so [resolve](Self::resolve) them.
    #[inline(always)]
    pub fn decode_type(&self, ty: Id) -> Type<'_, Arg> {
        Type::decode(self[ty].op, self.args(ty))
    }

    #[inline]
    pub fn facts(&self, ty: Id) -> TypeFacts {
        *self.types.get(ty)
    }

    /// The facts of a value's type.
    #[inline]
    pub fn facts_of(&self, value: Id) -> TypeFacts {
        self.facts(self[value].ty)
    }

    /// The kind and the width of an integer or float type.
    #[inline]
    pub fn number_type(&self, ty: Id) -> Option<NumberType> {
        match self.decode_type(ty) {
            Type::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The length of a value that is a vector, or else 0.
    #[inline]
    pub fn vector_length(&self, value: Id) -> u32 {
        let ty = self[value].ty;
        // Most values are no vectors, and for those the operands need not be looked up.
        if self[ty].op != Op::TypeVector {
            return 0;
        }
        match self.decode_type(ty) {
            Type::Vector { count, .. } => count,
            _ => 0,
        }
    }

    /// The type of one part of a composite type, or `NONE` if there is no such part.
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        self.decode_type(ty).part(index).map_or(NONE, |part| self.resolve(part))
    }

    /// The type of the elements of an array, with or without a length.
    #[inline]
    pub fn element_type(&self, ty: Id) -> Option<Id> {
        match self.decode_type(ty) {
            Type::Array { element, .. } | Type::RuntimeArray { element } => {
                Some(self.resolve(element))
            }
            _ => None,
        }
    }

    /// The constant that gives an array type its length.
    pub fn array_length(&self, ty: Id) -> Option<Id> {
        match self.decode_type(ty) {
            Type::Array { length, .. } => Some(self.resolve(length)),
            _ => None,
        }
    }

    /// How many members a structure has. Any other type has none.
    pub fn member_count(&self, ty: Id) -> u32 {
        self.decode_type(ty).members().len() as u32
    }

    /// The element of the innermost array, or the type itself.
    pub fn without_arrays(&self, mut ty: Id) -> Id {
        for _ in 0..MAX_ARRAY_DEPTH {
            let Some(element) = self.element_type(ty) else { break };
            ty = element;
        }
        ty
    }

    /// The type of the part that a path of indices leads to.
    pub fn type_at(&self, ty: Id, path: impl Iterator<Item = u32>) -> Id {
        path.fold(ty, |ty, index| self.part_type(ty, index))
    }

    /// Gives an access chain the type that follows from its base, after that has changed.
    pub fn retype_chain(&mut self, chain: Id) {
        let base = self.get(chain, AnyAccessChain::BASE);
        let Some(storage) = self.storage(base) else { return };
        self[chain].ty = self.pointer_type(storage, self.type_reached_by(chain));
    }

    /// The type that the indices of an access chain lead to from its base.
    pub fn type_reached_by(&self, chain: Id) -> Id {
        // Only the index into a structure decides a type, and that is a constant.
        let indices = self.list(chain, AnyAccessChain::INDEXES);
        let path = indices.map(|index| self.index_value(index).unwrap_or(0));
        self.type_at(self.pointee(self.get(chain, AnyAccessChain::BASE)), path)
    }

    /// The type that a value points to, or `NONE` if it is not a typed pointer.
    #[inline]
    pub fn pointee(&self, pointer: Id) -> Id {
        self.decode_type(self[pointer].ty).pointee().map_or(NONE, |pointee| self.resolve(pointee))
    }

    /// The storage class of a value that is a pointer.
    #[inline]
    pub fn storage(&self, pointer: Id) -> Option<StorageClass> {
        self.decode_type(self[pointer].ty).storage_class()
    }

    pub fn pointer_type(&mut self, storage: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, NONE, &[Arg::Word(storage.0), pointee.into()])
    }

    /// A new variable of a function that holds this type. It is in no block yet.
    pub fn local_variable(&mut self, ty: Id) -> Id {
        let pointer = self.pointer_type(StorageClass::Function, ty);
        self.add(Op::Variable, pointer, &[Arg::Word(StorageClass::Function.0)])
    }

    pub fn bool_type(&mut self) -> Id {
        self.intern(Op::TypeBool, NONE, &[])
    }

    pub fn unsigned_type(&mut self, width: u32) -> Id {
        self.intern(Op::TypeInt, NONE, &[Arg::Word(width), Arg::Word(0)])
    }

    pub fn vector_type(&mut self, component: Id, length: u32) -> Id {
        self.intern(Op::TypeVector, NONE, &[component.into(), Arg::Word(length)])
    }

    /// Works out the facts of a global, if it is a type that has any. Its operands have no aliases.
    pub(super) fn learn_type(&mut self, ty: Id) {
        let leaf = TypeFacts::leaf();
        let facts = match self.decode_type(ty) {
            Type::Bool => TypeFacts { scalar: Some(ScalarType::Bool), lanes: 1, ..leaf },
            Type::Number(number) => self.number_facts(number),
            Type::Vector { component, count } => {
                TypeFacts { lanes: count, parts: count, ..self.facts(component) }
            }
            Type::Matrix { column, count } => {
                TypeFacts { lanes: 0, parts: count, ..self.facts(column) }
            }
            Type::Array { element, length } => {
                // A specialization constant gives no length that can be relied on.
                self.array_facts(element, self.index_value(length).unwrap_or(0))
            }
            Type::RuntimeArray { element } => {
                TypeFacts { is_plain: false, ..self.array_facts(element, 0) }
            }
            Type::Struct { .. } => self.struct_facts(ty),
            Type::Pointer { class, .. } | Type::UntypedPointer { class } => {
                self.pointer_facts(class)
            }
            Type::CooperativeMatrix(_) | Type::VectorId { .. } | Type::TensorAddressing { .. } => {
                leaf
            }
            _ => return,
        };
        self.types.set(ty, facts);
    }

    /// A logical pointer cannot be stored or merged (SPIR-V 2.16.1), but an address can.
    fn pointer_facts(&self, class: StorageClass) -> TypeFacts {
        let is_address = !self.traits.is_shader || class == StorageClass::PhysicalStorageBuffer;
        TypeFacts { is_plain: is_address, ..TypeFacts::leaf() }
    }

    fn number_facts(&self, number: NumberType) -> TypeFacts {
        let is_usable = match (number.kind, number.width) {
            (NumberKind::Signed | NumberKind::Unsigned, 8) => self.has_capability(Capability::Int8),
            (NumberKind::Signed | NumberKind::Unsigned, 16) => {
                self.has_capability(Capability::Int16)
            }
            (NumberKind::Float(None), 16) => self.has_capability(Capability::Float16),
            _ => true,
        };

        // Few instructions take a float with an encoding of its own, so none is folded.
        let is_folded = is_usable && !matches!(number.kind, NumberKind::Float(Some(_)));
        TypeFacts {
            scalar: if is_folded { ScalarType::of_number(number) } else { None },
            lanes: 1,
            is_plain: is_usable,
            is_storage_only: !is_usable,
            ..TypeFacts::leaf()
        }
    }

    fn array_facts(&self, element: Id, length: u32) -> TypeFacts {
        let element = self.facts(element);
        TypeFacts {
            scalar: None,
            lanes: 0,
            parts: length,
            leaves: element.leaves.saturating_mul(length).max(1),
            depth: element.depth + 1,
            ..element
        }
    }

    fn struct_facts(&self, ty: Id) -> TypeFacts {
        let parts = self.member_count(ty);
        let mut facts = TypeFacts {
            parts,
            leaves: u32::from(parts == 0),
            is_shared: self.has(ty, NoteFlags::SHARED),
            is_buffer_block: self.is_decorated(ty, Decoration::BufferBlock),
            ..TypeFacts::leaf()
        };

        for member in self.ids(ty) {
            let member = match self.decode_type(member) {
                // A pointer may be declared after the structure that holds it.
                Type::Pointer { class, .. } => self.pointer_facts(class),
                _ => self.facts(member),
            };
            facts.leaves = facts.leaves.saturating_add(member.leaves.max(1));
            facts.depth = facts.depth.max(member.depth + 1);
            facts.is_plain &= member.is_plain;
            facts.is_storage_only |= member.is_storage_only;
            facts.is_shared |= member.is_shared;
        }
        facts
    }
}
