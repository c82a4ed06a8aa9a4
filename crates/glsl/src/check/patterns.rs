//! The types that the patterns of a built-in signature stand for in one call.

use super::Checker;
use crate::builtins::{self, Base, Feature, FunctionRow, Hook, Pattern, Role, Shape};
use crate::ir::*;
use spirant_fold::ScalarType;

/// What a signature's variables stand for in one call.
#[derive(Clone, Copy)]
pub struct Instance {
    pub scalar: ScalarType,
    /// The first argument of variable size.
    pub vector: Option<Type>,
    pub columns: u32,
    pub rows: u32,
    pub image: Option<Type>,
}

impl Instance {
    pub fn new(scalar: ScalarType) -> Self {
        Self { scalar, vector: None, columns: 0, rows: 0, image: None }
    }

    /// The type that a role has for this image. `None` where it has no use for the role.
    pub fn role_type(&self, role: Role, row: &FunctionRow) -> Option<Type> {
        let sampled = self.image.map_or(ScalarType::F32, Type::scalar);
        let shape = self
            .image
            .and_then(Type::as_image)
            .map_or(ImageShape::new(Dimensions::Two, false, false), |image| image.shape);

        // GLSL §8.9: the depth reference is one more component of the coordinate, where that has
        // room.
        let is_half = self.scalar == ScalarType::F16;
        let compares_apart =
            shape.is_shadow() && (is_half || row.hook == Hook::Gather || shape.coordinates() == 4);
        let packs_compare = shape.is_shadow() && !compares_apart;
        let real = |size| Type::vector(self.scalar, size);
        let whole = |size| Type::vector(ScalarType::I32, size);

        Some(match role {
            // A 1D shadow coordinate has an unused second component.
            Role::Coord if shape.is_shadow() && row.hook != Hook::Gather => real(
                (shape.coordinates() + u32::from(packs_compare)).max(2 + u32::from(packs_compare)),
            ),
            Role::Coord => real(shape.coordinates()),
            Role::Proj | Role::Proj4 if shape.is_shadow() => real(3 + u32::from(packs_compare)),
            Role::Proj => real(shape.axes() + 1),
            Role::Proj4 => real(4),
            Role::Icoord => whole(shape.coordinates().min(3)),
            Role::Compare => compares_apart.then_some(Type::FLOAT)?,
            Role::Bias | Role::Lod | Role::Clamp => real(1),
            Role::Dx | Role::Dy => real(shape.axes()),
            Role::Offset | Role::Offsets => whole(shape.axes()),
            Role::Level => shape.has_levels().then_some(Type::INT)?,
            Role::Sample => shape.is_multisampled().then_some(Type::INT)?,
            Role::Component => (!shape.is_shadow()).then_some(Type::INT)?,
            Role::Texel if shape.is_shadow() && row.hook != Hook::Gather => Type::of(sampled),
            Role::Texel => Type::vector(sampled, 4),
            Role::Datum => Type::of(sampled),
            Role::Size => whole(shape.extents()),
            Role::Scope | Role::Storage | Role::Semantics => Type::INT,
            Role::Lane | Role::Cluster | Role::Index => Type::UINT,
        })
    }

    /// The shape that a pattern has, binding what is still free to the argument's.
    fn shape(&mut self, types: &Types, shape: Shape, argument: Type) -> Option<Type> {
        // Only the shape matters here. The caller sets the scalar.
        let any = ScalarType::F32;
        let is_short = argument.is_vector() && (2..=4).contains(&argument.rows());
        match shape {
            Shape::One => return Some(Type::FLOAT),
            Shape::Fixed(columns, rows) => {
                return Some(Type::numeric(any, columns.into(), rows.into()));
            }
            Shape::General | Shape::Vector if self.vector.is_none() => {
                self.vector = (types.is_vector(argument)
                    || shape == Shape::General && argument.is_scalar())
                .then_some(argument);
                return self.vector;
            }
            Shape::General | Shape::Vector => return self.vector,
            Shape::Long => {
                self.vector = Some(argument).filter(|_| types.is_vector(argument) && !is_short);
                return self.vector;
            }
            Shape::Rows if is_short => self.rows = argument.rows(),
            Shape::Columns if is_short => self.columns = argument.rows(),
            Shape::Matrix | Shape::Square if self.rows == 0 && argument.is_matrix() => {
                self.columns = argument.columns();
                self.rows = argument.rows();
            }
            _ => {}
        }

        match shape {
            Shape::Rows | Shape::Columns => is_short.then_some(argument),
            Shape::Transposed => Some(Type::numeric(any, self.rows, self.columns)),
            _ => (self.rows != 0 && (shape == Shape::Matrix || self.rows == self.columns))
                .then(|| Type::numeric(any, self.columns, self.rows)),
        }
    }
}

impl Checker<'_> {
    /// The type that a pattern asks for, given the argument that stands there.
    #[inline]
    pub(super) fn expected(
        &mut self,
        row: &FunctionRow,
        pattern: Pattern,
        instance: &mut Instance,
        argument: Type,
        all: &[Type],
    ) -> Option<Type> {
        let types = &self.program.types;
        let integer = |is_signed| ScalarType::integer(instance.scalar.bits(), is_signed);
        if pattern.extent == builtins::Extent::Any {
            let (element, _) = types.as_array(argument)?;
            let each = Pattern { extent: builtins::Extent::None, ..pattern };
            let wanted = self.expected(row, each, instance, element, all)?;
            return (wanted == element).then_some(argument);
        }

        let scalar = match pattern.base {
            Base::Scalar(scalar) => scalar,
            Base::T => instance.scalar,
            Base::Signed => integer(true)?,
            Base::Unsigned => integer(false)?,
            Base::Exact(_) | Base::Struct(_) => return Some(self.fixed_type(pattern)),
            Base::Image(kind) => {
                let image =
                    argument.as_image().filter(|image| image.shape.bit() & row.shapes != 0)?;
                instance.image = Some(argument);
                // What takes a texture takes it with its sampler too.
                let is_combined = (image.kind, kind) == (ImageKind::Combined, ImageKind::Texture);
                return (image.kind == kind || is_combined).then_some(argument);
            }
            Base::Class(class) => {
                return (types.class(argument) == Some(class)).then_some(argument);
            }
            Base::Role(Role::Index)
                if argument.is_scalar()
                    && argument.scalar().bits() == 64
                    && self.has(Feature::WideIndex) =>
            {
                ScalarType::U64
            }
            Base::Role(Role::Offsets) => {
                let offset = instance.role_type(Role::Offsets, row)?;
                return Some(self.with_extent(offset, builtins::Extent::Fixed(4)));
            }
            Base::Role(role) => return instance.role_type(role, row),
            Base::Argument(index) => return all.get(usize::from(index)).copied(),
            Base::Any => return (argument != Type::VOID).then_some(argument),
            Base::String => return Some(Type::simple(Simple::String)),
            Base::Function => return Some(Type::simple(Simple::Function)),
        };
        let element = instance.shape(types, pattern.shape, argument)?.with_scalar(scalar);
        Some(self.with_extent(element, pattern.extent))
    }
}
