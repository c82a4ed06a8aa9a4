//! What passes need to know of a type, worked out once when it is declared.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, Op, StorageClass};

use super::{Arg, Id, NONE, NoteFlags, Program};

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
    /// arithmetic.
    pub is_storage_only: bool,
    /// Whether a member at any depth is `Volatile` or `Coherent`.
    pub is_shared: bool,
    /// Whether it is, or is an array of, a structure with `BufferBlock`.
    pub is_buffer_block: bool,
}

impl Program {
    #[inline]
    pub fn facts(&self, ty: Id) -> TypeFacts {
        self.types.get(&ty).copied().unwrap_or_default()
    }

    /// The facts of a value's type.
    #[inline]
    pub fn facts_of(&self, value: Id) -> TypeFacts {
        self.facts(self[value].ty)
    }

    /// The length of a value that is a vector, or else 0.
    #[inline]
    pub fn vector_length(&self, value: Id) -> u32 {
        let ty = self[value].ty;
        if self[ty].op == Op::TypeVector { self.word(ty, 1) } else { 0 }
    }

    /// The type of one part of a composite type.
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        self.id(ty, if self[ty].op == Op::TypeStruct { index as usize } else { 0 })
    }

    pub fn is_array(&self, ty: Id) -> bool {
        matches!(self[ty].op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// The element of the innermost array, or the type itself.
    pub fn without_arrays(&self, mut ty: Id) -> Id {
        // No compiler nests arrays deeper, and an invalid module may have a cycle.
        for _ in 0..256 {
            if !self.is_array(ty) {
                break;
            }
            ty = self.id(ty, 0);
        }
        ty
    }

    /// The type of the part that a path of indices leads to.
    pub fn type_at(&self, ty: Id, path: impl Iterator<Item = u32>) -> Id {
        path.fold(ty, |ty, index| self.part_type(ty, index))
    }

    /// Gives an access chain the type that follows from its base, after that has changed.
    pub fn retype_chain(&mut self, chain: Id) {
        let base = self.id(chain, 0);
        let Some(storage) = self.storage(base) else { return };
        // Only the index into a structure decides a type, and that is a constant.
        let path = self.ids(chain).skip(1).map(|index| self.index_value(index).unwrap_or(0));
        let pointee = self.type_at(self.pointee(base), path);
        self[chain].ty = self.pointer_type(storage, pointee);
    }

    /// The type that a pointer points to.
    pub fn pointee(&self, pointer: Id) -> Id {
        let ty = self[pointer].ty;
        if self[ty].op == Op::TypePointer { self.id(ty, 1) } else { NONE }
    }

    /// The storage class of a pointer.
    #[inline]
    pub fn storage(&self, pointer: Id) -> Option<StorageClass> {
        let ty = self[pointer].ty;
        matches!(self[ty].op, Op::TypePointer | Op::TypeUntypedPointerKHR)
            .then(|| StorageClass(self.word(ty, 0)))
    }

    pub fn pointer_type(&mut self, storage: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, NONE, &[Arg::Word(storage.0), pointee.into()])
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

    /// Works out the facts of a global, if it is a type that has any.
    pub(super) fn learn_type(&mut self, ty: Id) {
        let leaf = TypeFacts { leaves: 1, is_plain: true, ..TypeFacts::default() };
        let element = || self.facts(self.id(ty, 0));
        let facts = match self[ty].op {
            Op::TypeBool => TypeFacts { scalar: Some(ScalarType::Bool), lanes: 1, ..leaf },
            Op::TypeInt | Op::TypeFloat => self.number_facts(ty, leaf),
            Op::TypeVector => {
                TypeFacts { lanes: self.word(ty, 1), parts: self.word(ty, 1), ..element() }
            }
            Op::TypeMatrix => TypeFacts { lanes: 0, parts: self.word(ty, 1), ..element() },
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = self.index_value(self.id(ty, 1)).unwrap_or(0);
                let TypeFacts { leaves, depth, is_plain, .. } = element();
                TypeFacts {
                    scalar: None,
                    lanes: 0,
                    parts: length,
                    leaves: leaves.saturating_mul(length).max(1),
                    depth: depth + 1,
                    is_plain: is_plain && self[ty].op == Op::TypeArray,
                    ..element()
                }
            }
            Op::TypeStruct => self.struct_facts(ty, leaf),
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                TypeFacts { is_plain: self.is_address(ty), ..leaf }
            }
            Op::TypeCooperativeMatrixKHR
            | Op::TypeCooperativeMatrixNV
            | Op::TypeVectorIdEXT
            | Op::TypeTensorLayoutNV
            | Op::TypeTensorViewNV => leaf,
            _ => return,
        };
        self.types.insert(ty, facts);
    }

    /// Whether a pointer type is a number that can be stored and merged like any other.
    fn is_address(&self, ty: Id) -> bool {
        !self.traits.is_shader || self.word(ty, 0) == StorageClass::PhysicalStorageBuffer.0
    }

    fn number_facts(&self, ty: Id, leaf: TypeFacts) -> TypeFacts {
        let width = self.word(ty, 0);
        let is_integer = self[ty].op == Op::TypeInt;
        let has = |capabilities: &[Capability]| {
            capabilities.iter().any(|&capability| self.has_capability(capability))
        };
        let (scalar, is_usable) = match width {
            8 if is_integer => {
                (ScalarType::integer(8, self.word(ty, 1) != 0), has(&[Capability::Int8]))
            }
            16 if is_integer => {
                (ScalarType::integer(16, self.word(ty, 1) != 0), has(&[Capability::Int16]))
            }
            _ if is_integer => (ScalarType::integer(width, self.word(ty, 1) != 0), true),
            _ if self.arg_count(ty) > 1 => (None, true),
            16 => (Some(ScalarType::F16), has(&[Capability::Float16])),
            32 => (Some(ScalarType::F32), true),
            _ => ((width == 64).then_some(ScalarType::F64), true),
        };
        TypeFacts {
            scalar: scalar.filter(|_| is_usable),
            lanes: 1,
            is_plain: is_usable,
            is_storage_only: !is_usable,
            ..leaf
        }
    }

    fn struct_facts(&self, ty: Id, leaf: TypeFacts) -> TypeFacts {
        let mut facts = TypeFacts {
            parts: self.arg_count(ty) as u32,
            leaves: u32::from(self.arg_count(ty) == 0),
            is_shared: self.has(ty, NoteFlags::SHARED),
            is_buffer_block: self.decoration(ty, Decoration::BufferBlock).is_some(),
            ..leaf
        };

        for member in self.ids(ty) {
            // A pointer may be declared after the structure that holds it.
            let is_pointer = self[member].op == Op::TypePointer;
            let member = if is_pointer {
                TypeFacts { is_plain: self.is_address(member), ..leaf }
            } else {
                self.facts(member)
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
