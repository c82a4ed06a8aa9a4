//! The table of arrays, structures and types with arguments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::Symbol;

use super::handle::{ARRAY, PARAMETRIC};
use super::{
    Class, Contents, Dimensions, ExprId, ImageKind, Kind, Simple, Struct, StructId, Summary, Type,
};
use crate::table::Table;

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

/// A type with arguments in angle brackets, apart from its scalar.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parametric {
    pub class: Class,
    /// A `spirv_type` that stands in for the scalar.
    pub component: Option<Type>,
    pub arguments: SmallVec<[Size; 4]>,
}

struct Array {
    element: Type,
    size: Size,
    summary: Summary,
}

/// Equal arrays and equal types with arguments share an entry, so types compare as words.
#[derive(Default)]
pub struct Types {
    arrays: Vec<Array>,
    array_index: Table,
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
        let (own, size_key) = match size {
            Size::Literal(size) => (0, u64::from(size)),
            Size::Specialized(expr, size) => {
                (Contents::SPECIALIZED, u64::from(expr.0) << 32 | u64::from(size))
            }
            Size::Unsized => (Contents::UNSIZED, u64::MAX),
        };

        let key = (element.word(), size_key);
        let index = self.array_index.get(key).unwrap_or_else(|| {
            let inner = self.summary(element);
            let contents = Contents(inner.contents.0 | Contents::ARRAY | own);
            let components = inner.components.saturating_mul(size.default_value());
            let summary = Summary { contents, components, depth: inner.depth + 1 };
            let index = self.arrays.len() as u32;
            self.arrays.push(Array { element, size, summary });
            self.array_index.add(key, index);
            index
        });
        Type::new(ARRAY, ScalarType::Bool, index)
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
            if self.base(self.arrays[index].element).as_struct().is_some() {
                self.arrays[index].summary.contents.0 &= !Contents::OPAQUE;
            }
        }
        for structure in self.structs.iter_mut().filter(|structure| structure.block.is_none()) {
            structure.summary.contents.0 &= !Contents::OPAQUE;
        }
    }

    /// Brings a structure's summary up to date with its members.
    pub fn summarize(&mut self, id: StructId) {
        let is_buffer = self[id].block.as_ref().is_some_and(|block| block.storage.is_resource());
        let mut summary = Summary {
            contents: Contents(Contents::STRUCT | if is_buffer { Contents::BUFFER } else { 0 }),
            components: 0,
            depth: 1,
        };
        for member in &self[id].members {
            let own = self.summary(member.ty);
            summary.contents.0 |= own.contents.0;
            summary.components = summary.components.saturating_add(own.components);
            summary.depth = summary.depth.max(own.depth + 1);
        }
        self[id].summary = summary;
    }

    /// Where a member starts among the components of a constant structure.
    pub fn first_component(&mut self, id: StructId, member: u32) -> u32 {
        if self[id].starts.is_empty() {
            let mut next = 0;
            for index in 0..self[id].members.len() {
                self[id].starts.push(next);
                next += self.summary(self[id].members[index].ty).components;
            }
        }
        self[id].starts[member as usize]
    }

    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Size)> {
        let array = ty.is_array().then(|| &self.arrays[ty.payload() as usize])?;
        Some((array.element, array.size))
    }

    /// The size of each dimension of an array, the outermost first.
    pub fn dimensions(&self, ty: Type) -> impl Iterator<Item = Size> {
        let arrays =
            std::iter::successors(self.as_array(ty), |&(element, _)| self.as_array(element));
        arrays.map(|(_, size)| size)
    }

    #[inline]
    pub fn as_parametric(&self, ty: Type) -> Option<&Parametric> {
        ty.is_parametric().then(|| &self.parametrics[ty.payload() as usize])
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
            || matches!(
                self.class(ty),
                Some(Class::Vector | Class::CoopVec | Class::CoopMat | Class::CoopMatNv)
            )
    }

    /// Whether this is an image or a tensor that a shader can write.
    pub fn has_texels(&self, ty: Type) -> bool {
        ty.as_image().is_some_and(|image| image.kind == ImageKind::Storage)
            || self.class(ty) == Some(Class::Tensor)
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

    /// The block that a type is one or more instances of.
    pub fn as_block(&self, ty: Type) -> Option<StructId> {
        self.base(ty).as_struct().filter(|&id| self[id].block.is_some())
    }

    /// The same arrays around another type.
    pub fn with_base(&mut self, ty: Type, base: Type) -> Type {
        let Some((element, size)) = self.as_array(ty) else { return base };
        let element = self.with_base(element, base);
        self.array(element, size)
    }

    /// The number of elements in all dimensions, counting one for a dimension of no size.
    pub fn elements(&self, ty: Type) -> u32 {
        self.as_array(ty).map_or(1, |(element, size)| {
            size.default_value().max(1).saturating_mul(self.elements(element))
        })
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
            Kind::Array => self.arrays[ty.payload() as usize].size.default_value(),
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

    /// Whether a type holds any of these [`Contents`]. Where no number could, the optimizer leaves
    /// only a test of the tag for numbers.
    #[inline]
    pub fn holds(&self, ty: Type, contents: u64) -> bool {
        let is_possible = !ty.is_numeric() || contents & Contents::IN_NUMBERS != 0;
        is_possible && self.contents(ty).has(contents)
    }

    #[inline]
    pub fn summary(&self, ty: Type) -> Summary {
        if !ty.is_numeric() {
            return self.other_summary(ty);
        }
        let matrix = if ty.columns() != 0 { Contents::MATRIX } else { 0 };
        let long = if ty.rows() > 4 { Contents::LONG_VECTOR } else { 0 };
        // The mask shows the optimizer that a number holds nothing else, so it drops those tests.
        let contents = 1 << ty.scalar_index() & Contents::SCALARS | matrix | long;
        Summary { contents: Contents(contents), components: ty.size(), depth: 0 }
    }

    /// Kept out of line, so that the case of numbers is small enough to inline.
    #[inline(never)]
    fn other_summary(&self, ty: Type) -> Summary {
        match ty.as_struct() {
            Some(id) => self[id].summary,
            None if ty.is_array() => self.arrays[ty.payload() as usize].summary,
            None => self.leaf_summary(ty),
        }
    }

    #[inline(never)]
    fn leaf_summary(&self, ty: Type) -> Summary {
        let leaf =
            |contents, components| Summary { contents: Contents(contents), components, depth: 0 };
        let opaque = |kind| leaf(Contents::OPAQUE | kind, 1);
        let scalar = 1 << ty.scalar() as u32;
        match ty.kind() {
            Kind::Numeric | Kind::Array | Kind::Struct(_) => self.summary(ty),
            Kind::Parametric(index) => {
                let Parametric { class, arguments, .. } = &self.parametrics[index as usize];
                let is_specialized = matches!(arguments.first(), Some(Size::Specialized(..)));
                let specialized = if is_specialized { Contents::SPECIALIZED } else { 0 };
                let long = Contents::LONG_VECTOR | Contents::SPECIALIZED_VECTOR;
                match class {
                    Class::Vector => {
                        leaf(scalar | specialized | long, arguments[0].default_value())
                    }
                    Class::CoopVec => leaf(
                        scalar | specialized | Contents::COOPERATIVE,
                        arguments[0].default_value(),
                    ),
                    Class::CoopMat | Class::CoopMatNv => leaf(scalar | Contents::COOPERATIVE, 1),
                    Class::TensorLayout | Class::TensorView => {
                        leaf(Contents::COOPERATIVE | Contents::TENSOR_ADDRESSING, 1)
                    }
                    Class::Tensor => opaque(Contents::RESOURCE),
                    Class::Spirv => leaf(0, 1),
                }
            }
            Kind::Reference(_) => leaf(Contents::REFERENCE, 1),
            Kind::Simple(Simple::Error) => leaf(Contents::ERROR, 1),
            Kind::Simple(Simple::Void | Simple::String | Simple::Function) | Kind::Intrinsic(_) => {
                leaf(0, 1)
            }
            Kind::Simple(Simple::AtomicCounter) => opaque(Contents::COUNTER),
            Kind::Simple(Simple::Sampler | Simple::ShadowSampler) => opaque(Contents::SAMPLER),
            Kind::Simple(Simple::RayQuery | Simple::HitObjectNv | Simple::HitObjectExt) => {
                opaque(Contents::STATEFUL)
            }
            Kind::Simple(Simple::AccelerationStructure) => opaque(Contents::RESOURCE),
            Kind::Image(image) => {
                let is_combined = image.kind == ImageKind::Combined;
                let kind =
                    if is_combined { Contents::COMBINED_SAMPLER } else { Contents::RESOURCE };
                let is_rectangle = image.shape.dimensions() == Dimensions::Rect;
                opaque(kind | if is_rectangle { Contents::RECTANGLE } else { 0 })
            }
        }
    }
}
