//! A type is one word. Scalars, vectors, matrices and images are spelled out in it; the others index [`Types`].

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::{Span, Symbol};

use super::{ExprId, Image, Qualifiers};
use crate::builtins::{At, VariableRow};

/// Three bits of tag, five of scalar, and a payload.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

const NUMERIC: u32 = 0;
const PARAMETRIC: u32 = 1;
const IMAGE: u32 = 2;
const SIMPLE: u32 = 3;
const ARRAY: u32 = 4;
const STRUCT: u32 = 5;
const REFERENCE: u32 = 6;
const INTRINSIC: u32 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Simple {
    /// The type of what has already been reported. It silences every further error.
    Error,
    Void,
    String,
    Function,
    AtomicCounter,
    Sampler,
    ShadowSampler,
    AccelerationStructure,
    RayQuery,
    HitObjectNv,
    HitObjectExt,
}

/// A family of types that take arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    /// Only a vector whose size is specialized; the others are numeric.
    Vector,
    CoopMat,
    CoopMatNv,
    CoopVec,
    TensorLayout,
    TensorView,
    Tensor,
    Spirv,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Numeric,
    Parametric(u32),
    Image(Image),
    Simple(Simple),
    Array,
    Struct(StructId),
    /// A buffer reference to a block.
    Reference(StructId),
    /// A `spirv_type`, by its place in the program's intrinsics.
    Intrinsic(u32),
}

impl Type {
    pub const ERROR: Self = Self::simple(Simple::Error);
    pub const VOID: Self = Self::simple(Simple::Void);
    pub const BOOL: Self = Self::of(ScalarType::Bool);
    pub const INT: Self = Self::of(ScalarType::I32);
    pub const UINT: Self = Self::of(ScalarType::U32);
    pub const FLOAT: Self = Self::of(ScalarType::F32);
    /// The most components of a vector.
    pub const MAX_ROWS: u32 = 1 << 16;

    const fn new(tag: u32, scalar: ScalarType, payload: u32) -> Self {
        Self(payload << 8 | (scalar as u32) << 3 | tag)
    }

    /// A scalar has no rows, and a vector no columns.
    pub const fn numeric(scalar: ScalarType, columns: u32, rows: u32) -> Self {
        Self::new(NUMERIC, scalar, rows << 3 | columns)
    }

    pub const fn of(scalar: ScalarType) -> Self {
        Self::numeric(scalar, 0, 0)
    }

    /// A vector, or for one component a scalar.
    pub const fn vector(scalar: ScalarType, size: u32) -> Self {
        Self::numeric(scalar, 0, if size == 1 { 0 } else { size })
    }

    pub const fn image(scalar: ScalarType, image: Image) -> Self {
        Self::new(IMAGE, scalar, image.pack())
    }

    pub const fn simple(simple: Simple) -> Self {
        Self::new(SIMPLE, ScalarType::Bool, simple as u32)
    }

    pub const fn structure(id: StructId) -> Self {
        Self::new(STRUCT, ScalarType::Bool, id.0)
    }

    pub const fn reference(id: StructId) -> Self {
        Self::new(REFERENCE, ScalarType::Bool, id.0)
    }

    pub const fn intrinsic(index: u32) -> Self {
        Self::new(INTRINSIC, ScalarType::Bool, index)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        use Simple::*;
        const SIMPLES: [Simple; 11] = [
            Error,
            Void,
            String,
            Function,
            AtomicCounter,
            Sampler,
            ShadowSampler,
            AccelerationStructure,
            RayQuery,
            HitObjectNv,
            HitObjectExt,
        ];
        let payload = self.0 >> 8;
        match self.0 & 7 {
            NUMERIC => Kind::Numeric,
            PARAMETRIC => Kind::Parametric(payload),
            IMAGE => Kind::Image(Image::unpack(payload)),
            SIMPLE => Kind::Simple(SIMPLES[payload as usize]),
            ARRAY => Kind::Array,
            STRUCT => Kind::Struct(StructId(payload)),
            REFERENCE => Kind::Reference(StructId(payload)),
            _ => Kind::Intrinsic(payload),
        }
    }

    /// The components' type. It means nothing unless the type is numeric, parametric or an image.
    #[inline]
    pub fn scalar(self) -> ScalarType {
        // A table of 32 needs no check of its bounds.
        const SCALARS: [ScalarType; 32] = {
            let mut all = [ScalarType::Bool; 32];
            all.split_at_mut(ScalarType::ALL.len()).0.copy_from_slice(&ScalarType::ALL);
            all
        };
        SCALARS[(self.0 >> 3 & 31) as usize]
    }

    #[inline]
    pub fn with_scalar(self, scalar: ScalarType) -> Self {
        Self(self.0 & !(31 << 3) | (scalar as u32) << 3)
    }

    /// Whether two types differ at most in their scalars.
    #[inline]
    pub fn same_shape(self, other: Self) -> bool {
        (self.0 ^ other.0) & !(31 << 3) == 0
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self == Self::ERROR
    }

    #[inline]
    pub fn is_numeric(self) -> bool {
        self.0 & 7 == NUMERIC
    }

    #[inline]
    pub fn is_parametric(self) -> bool {
        self.0 & 7 == PARAMETRIC
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.0 & !(31 << 3) == NUMERIC
    }

    pub fn is_integer_scalar(self) -> bool {
        self.is_scalar() && self.scalar().is_integer()
    }

    /// Whether this is a vector of a known size.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.is_numeric() && !self.is_scalar() && self.columns() == 0
    }

    #[inline]
    pub fn is_matrix(self) -> bool {
        self.is_numeric() && self.columns() != 0
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.0 & 7 == ARRAY
    }

    #[inline]
    pub fn is_reference(self) -> bool {
        self.0 & 7 == REFERENCE
    }

    #[inline]
    pub fn is_aggregate(self) -> bool {
        matches!(self.0 & 7, ARRAY | STRUCT)
    }

    #[inline]
    pub fn as_struct(self) -> Option<StructId> {
        (self.0 & 7 == STRUCT).then_some(StructId(self.0 >> 8))
    }

    #[inline]
    pub fn as_image(self) -> Option<Image> {
        (self.0 & 7 == IMAGE).then(|| Image::unpack(self.0 >> 8))
    }

    /// Of a numeric type. Zero unless it is a matrix.
    #[inline]
    pub fn columns(self) -> u32 {
        self.0 >> 8 & 7
    }

    /// Of a numeric type: the size of a vector or a column, and 1 for a scalar.
    #[inline]
    pub fn rows(self) -> u32 {
        (self.0 >> 11).max(1)
    }

    /// Of a numeric type: all its components.
    #[inline]
    pub fn size(self) -> u32 {
        self.rows() * self.columns().max(1)
    }

    #[inline]
    pub fn component(self) -> Self {
        Self::of(self.scalar())
    }

    pub fn column(self) -> Self {
        Self::numeric(self.scalar(), 0, self.rows())
    }
}

/// The size of an array, or an argument of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Size {
    Literal(u32),
    /// A specialization constant expression, with its default value.
    Specialized(ExprId, u32),
    Unsized,
}

impl Size {
    /// The size if nothing is specialized, and 0 if there is none.
    pub fn default_value(self) -> u32 {
        match self {
            Self::Literal(size) | Self::Specialized(_, size) => size,
            Self::Unsized => 0,
        }
    }
}

/// What a type holds at any depth.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Contents(pub u32);

impl Contents {
    pub const OPAQUE: u32 = 1 << 20;
    pub const ARRAY: u32 = 1 << 21;
    pub const STRUCT: u32 = 1 << 22;
    pub const UNSIZED: u32 = 1 << 23;
    pub const SPECIALIZED: u32 = 1 << 24;
    pub const REFERENCE: u32 = 1 << 25;
    pub const MATRIX: u32 = 1 << 26;
    pub const COOPERATIVE: u32 = 1 << 27;
    pub const COUNTER: u32 = 1 << 28;
    pub const ERROR: u32 = 1 << 29;
    /// A uniform or buffer block, as the member of a heap.
    pub const BUFFER: u32 = 1 << 30;
    pub const SCALARS: u32 = (1 << 20) - 1;
    pub const BOOL: u32 = Self::of(&[ScalarType::Bool]);
    pub const INT8: u32 = Self::of(&[ScalarType::I8, ScalarType::U8]);
    pub const INT16: u32 = Self::of(&[ScalarType::I16, ScalarType::U16]);
    pub const FLOAT16: u32 = Self::of(&[ScalarType::F16]);
    pub const DOUBLE: u32 = Self::of(&[ScalarType::F64]);
    pub const WIDE: u32 = Self::of(&[ScalarType::I64, ScalarType::U64, ScalarType::F64]);
    pub const INTEGER: u32 =
        Self::INT8 | Self::INT16 | Self::of(&[ScalarType::I32, ScalarType::U32, ScalarType::I64, ScalarType::U64]);
    /// The floats that can only be stored, converted and multiplied as matrices.
    pub const NARROW: u32 = Self::SCALARS & !((1 << ScalarType::BF16 as u32) - 1);

    pub const SUB_BYTE: u32 = Self::of(&[ScalarType::E2M1, ScalarType::E2M3, ScalarType::E3M2]);

    pub const fn of(scalars: &[ScalarType]) -> u32 {
        match scalars {
            [] => 0,
            [first, rest @ ..] => 1 << *first as u32 | Self::of(rest),
        }
    }

    #[inline]
    pub fn has(self, bits: u32) -> bool {
        self.0 & bits != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StructId(pub u32);

#[derive(Clone)]
pub struct Member {
    pub name: Symbol,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub span: Span,
    /// One more than the greatest constant index, for an array of no size.
    pub extent: u32,
    pub built_in: Option<At<VariableRow>>,
    pub is_used: bool,
}

#[derive(Default)]
pub struct Struct {
    pub name: Option<Symbol>,
    pub members: Vec<Member>,
    /// The qualifiers of an interface block.
    pub block: Option<Qualifiers>,
    pub summary: Summary,
    /// The position of each member, once there are too many to search.
    positions: FxHashMap<Symbol, u32>,
}

impl Struct {
    const SEARCHED: usize = 16;

    pub fn position(&self, name: Symbol) -> Option<usize> {
        match self.members.len() {
            ..=Self::SEARCHED => self.members.iter().position(|member| member.name == name),
            _ => self.positions.get(&name).map(|&position| position as usize),
        }
    }

    pub fn push(&mut self, member: Member) {
        self.members.push(member);
        if self.members.len() > Self::SEARCHED {
            let new =
                self.members.iter().zip(0..).skip(if self.positions.is_empty() { 0 } else { self.members.len() - 1 });
            self.positions.extend(new.map(|(member, position)| (member.name, position)));
        }
    }

    pub fn take_members(&mut self) -> Vec<Member> {
        self.positions.clear();
        std::mem::take(&mut self.members)
    }
}

/// What would otherwise take a walk of the whole type.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub contents: Contents,
    /// The scalars in a value, with default sizes. It saturates.
    pub components: u32,
    pub depth: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parametric {
    pub class: Class,
    /// A `spirv_type` that stands in for the scalar.
    pub component: Option<Type>,
    pub arguments: SmallVec<[Size; 4]>,
}

#[derive(Default)]
pub struct Types {
    arrays: Vec<(Type, Size, Summary)>,
    array_index: FxHashMap<(Type, Size), Type>,
    parametrics: Vec<Parametric>,
    parametric_index: FxHashMap<Parametric, u32>,
    pub structs: Vec<Struct>,
    /// Whether a vector in a block may lie anywhere that it does not straddle 16 bytes.
    pub packs_vectors: bool,
}

impl std::ops::Index<StructId> for Types {
    type Output = Struct;

    #[inline]
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0 as usize]
    }
}

impl std::ops::IndexMut<StructId> for Types {
    #[inline]
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.0 as usize]
    }
}

impl Types {
    pub fn array(&mut self, element: Type, size: Size) -> Type {
        if element.is_error() {
            return element;
        }
        let inner = self.summary(element);
        *self.array_index.entry((element, size)).or_insert_with(|| {
            let own = match size {
                Size::Literal(_) => 0,
                Size::Specialized(..) => Contents::SPECIALIZED,
                Size::Unsized => Contents::UNSIZED,
            };
            let contents = Contents(inner.contents.0 | Contents::ARRAY | own);
            let components = inner.components.saturating_mul(size.default_value());
            self.arrays.push((element, size, Summary { contents, components, depth: inner.depth + 1 }));
            Type::new(ARRAY, ScalarType::Bool, self.arrays.len() as u32 - 1)
        })
    }

    pub fn parametric(&mut self, scalar: ScalarType, parametric: Parametric) -> Type {
        let index = *self.parametric_index.entry(parametric).or_insert_with_key(|parametric| {
            self.parametrics.push(parametric.clone());
            self.parametrics.len() as u32 - 1
        });
        Type::new(PARAMETRIC, scalar, index)
    }

    pub fn add_struct(&mut self, name: Option<Symbol>) -> StructId {
        self.structs.push(Struct { name, ..Struct::default() });
        StructId(self.structs.len() as u32 - 1)
    }

    /// Records that no structure holds anything opaque any more.
    pub fn forget_opaque_members(&mut self) {
        for index in 0..self.arrays.len() {
            if self.base(self.arrays[index].0).as_struct().is_some() {
                self.arrays[index].2.contents.0 &= !Contents::OPAQUE;
            }
        }
        self.structs
            .iter_mut()
            .filter(|it| it.block.is_none())
            .for_each(|it| it.summary.contents.0 &= !Contents::OPAQUE);
    }

    /// Brings a structure's summary up to date with its members.
    pub fn summarize(&mut self, id: StructId) {
        let is_buffer = self[id].block.as_ref().is_some_and(|block| block.storage.is_resource());
        let start = Summary {
            contents: Contents(Contents::STRUCT | if is_buffer { Contents::BUFFER } else { 0 }),
            components: 0,
            depth: 1,
        };
        self[id].summary =
            self[id].members.iter().map(|member| self.summary(member.ty)).fold(start, |all, one| Summary {
                contents: Contents(all.contents.0 | one.contents.0),
                components: all.components.saturating_add(one.components),
                depth: all.depth.max(one.depth + 1),
            });
    }

    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Size)> {
        ty.is_array().then(|| &self.arrays[(ty.0 >> 8) as usize]).map(|array| (array.0, array.1))
    }

    #[inline]
    pub fn as_parametric(&self, ty: Type) -> Option<&Parametric> {
        ty.is_parametric().then(|| &self.parametrics[(ty.0 >> 8) as usize])
    }

    #[inline]
    pub fn class(&self, ty: Type) -> Option<Class> {
        self.as_parametric(ty).map(|parametric| parametric.class)
    }

    /// Whether this is a vector, of a known or a specialized size.
    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        ty.is_vector() || self.class(ty) == Some(Class::Vector)
    }

    pub fn is_cooperative_matrix(&self, ty: Type) -> bool {
        matches!(self.class(ty), Some(Class::CoopMat | Class::CoopMatNv))
    }

    /// Whether the type is made of numbers that operators work on.
    #[inline]
    pub fn is_arithmetic(&self, ty: Type) -> bool {
        ty.is_numeric()
            || matches!(self.class(ty), Some(Class::Vector | Class::CoopVec | Class::CoopMat | Class::CoopMatNv))
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.as_array(ty), Some((_, Size::Unsized)))
    }

    /// The type under all arrays.
    #[inline]
    pub fn base(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The same arrays around another type.
    pub fn with_base(&mut self, ty: Type, base: Type) -> Type {
        let Some((element, size)) = self.as_array(ty) else { return base };
        let element = self.with_base(element, base);
        self.array(element, size)
    }

    /// The number of elements in all dimensions, counting one for a dimension of no size.
    pub fn elements(&self, ty: Type) -> u32 {
        self.as_array(ty)
            .map_or(1, |(element, size)| size.default_value().max(1).saturating_mul(self.elements(element)))
    }

    /// What indexing gives.
    #[inline]
    pub fn element(&self, ty: Type) -> Type {
        match self.as_array(ty) {
            Some((element, _)) => element,
            None if ty.is_matrix() => ty.column(),
            None => ty.component(),
        }
    }

    /// The number of members, elements, columns or components, with default sizes.
    pub fn parts(&self, ty: Type) -> u32 {
        match ty.kind() {
            Kind::Struct(id) => self[id].members.len() as u32,
            Kind::Array => self.arrays[(ty.0 >> 8) as usize].1.default_value(),
            Kind::Numeric if ty.is_matrix() => ty.columns(),
            _ => self.summary(ty).components,
        }
    }

    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Type {
        ty.as_struct().map_or_else(|| self.element(ty), |id| self[id].members[index as usize].ty)
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        self.summary(ty).contents
    }

    #[inline]
    pub fn summary(&self, ty: Type) -> Summary {
        if !ty.is_numeric() {
            return self.other_summary(ty);
        }
        let contents = 1 << (ty.0 >> 3 & 31) | if ty.columns() != 0 { Contents::MATRIX } else { 0 };
        Summary { contents: Contents(contents), components: ty.size(), depth: 0 }
    }

    #[inline(never)]
    fn other_summary(&self, ty: Type) -> Summary {
        let leaf = |contents, components| Summary { contents: Contents(contents), components, depth: 0 };
        let scalar = 1 << ty.scalar() as u32;
        match ty.kind() {
            Kind::Numeric => self.summary(ty),
            Kind::Array => self.arrays[(ty.0 >> 8) as usize].2,
            Kind::Struct(id) => self[id].summary,
            Kind::Parametric(index) => {
                let Parametric { class, arguments, .. } = &self.parametrics[index as usize];
                let specialized =
                    if matches!(arguments.first(), Some(Size::Specialized(..))) { Contents::SPECIALIZED } else { 0 };
                match class {
                    Class::Vector => leaf(scalar | specialized, arguments[0].default_value()),
                    Class::CoopVec => leaf(scalar | specialized | Contents::COOPERATIVE, arguments[0].default_value()),
                    Class::CoopMat | Class::CoopMatNv => leaf(scalar | Contents::COOPERATIVE, 1),
                    Class::Tensor => leaf(Contents::OPAQUE, 1),
                    _ => leaf(0, 1),
                }
            }
            Kind::Reference(_) => leaf(Contents::REFERENCE, 1),
            Kind::Simple(Simple::Error) => leaf(Contents::ERROR, 1),
            Kind::Simple(Simple::Void | Simple::String | Simple::Function) | Kind::Intrinsic(_) => leaf(0, 1),
            Kind::Simple(Simple::AtomicCounter) => leaf(Contents::OPAQUE | Contents::COUNTER, 1),
            Kind::Simple(_) | Kind::Image(_) => leaf(Contents::OPAQUE, 1),
        }
    }
}
