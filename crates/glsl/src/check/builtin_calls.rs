//! Matching arguments against the templated signatures of built-in functions.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::Span;
use spirant_syntax::ast::Name;

use super::calls::Arguments;
use super::conversions::Rank;
use super::expressions::Exprs;
use super::overloads::Ranks;
use super::{Checker, fold};
use crate::builtins::{
    self, At, Base, Count, Feature, FunctionRow, Gate, Hook, Meaning, Mode, Pattern, Role, Row,
    Shape,
};
use crate::ir::*;

/// A row whose signature the arguments fit.
pub struct Match {
    pub row: At<FunctionRow>,
    pub gate: Gate,
    /// The type of each parameter, and [`Type::VOID`] for one that is absent.
    types: SmallVec<[Type; 8]>,
    instance: Instance,
}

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

    /// Fits the arguments to a row with one choice of `T`. Without `ranks`, only an exact fit
    /// counts.
    #[inline]
    fn fit(
        &mut self,
        entry: &Row,
        row: At<FunctionRow>,
        scalar: ScalarType,
        arguments: &[Type],
        mut ranks: Option<&mut Ranks>,
    ) -> Option<Match> {
        let mut instance = Instance::new(scalar);
        let mut types = SmallVec::new();
        let mut rest = arguments;
        for parameter in row.parameters.get() {
            let is_unused =
                parameter.role().is_some_and(|role| instance.role_type(role, &row).is_none());
            let count = match parameter.count {
                _ if is_unused => 0,
                Count::One => 1,
                Count::Optional => rest.len().min(1),
                Count::Many => rest.len(),
            };
            if count == 0 && parameter.count != Count::Many {
                types.push(Type::VOID);
            }

            for &argument in rest.split_off(..count)? {
                let wanted =
                    self.expected(&row, parameter.ty, &mut instance, argument, arguments)?;
                let rank = match parameter.mode {
                    _ if wanted == argument => Rank::Exact,
                    // GL_EXT_long_vector: a long vector is never converted for a call.
                    _ if argument.is_vector() && argument.rows() > 4 => return None,
                    Mode::In | Mode::Const if ranks.is_some() => self.rank(argument, wanted)?,
                    Mode::Out if ranks.is_some() && (row.hook == Hook::Pair || row.shapes != 0) => {
                        self.rank(wanted, argument)?
                    }
                    _ => return None,
                };
                if let Some(ranks) = &mut ranks {
                    ranks.push(rank);
                }
                types.push(wanted);
            }
        }
        rest.is_empty().then_some(Match { row, gate: entry.gate, types, instance })
    }

    /// The row that the arguments fit as they are. This spares most calls the ranking.
    pub(super) fn exact_built_in(
        &mut self,
        rows: &'static [Row],
        arguments: &[Type],
    ) -> Option<Match> {
        rows.iter().find_map(|entry| {
            let Meaning::Function(row) = entry.meaning else { return None };

            // `T` is the scalar of the first argument that stands for it.
            let scalar = if row.scalars != 0 {
                let position = row
                    .parameters
                    .get()
                    .iter()
                    .position(|parameter| parameter.ty.base == Base::T)?;
                Some(arguments.get(position)?.scalar())
                    .filter(|&scalar| row.scalars >> scalar as u32 & 1 != 0)?
            } else if row.shapes != 0
                && arguments.len() > 1
                && arguments[..2].iter().all(|ty| ty.scalar() == ScalarType::F16)
            {
                ScalarType::F16
            } else {
                ScalarType::F32
            };
            self.fit(entry, row, scalar, arguments, None).filter(|_| self.allows(entry.gate))
        })
    }

    /// Every instance of the rows that are available, or of those that are not, which the arguments
    /// convert to.
    pub(super) fn built_in_matches(
        &mut self,
        rows: &'static [Row],
        arguments: &[Type],
        available: bool,
    ) -> SmallVec<[(Match, Ranks); 2]> {
        let mut found = SmallVec::new();
        for entry in rows {
            let Meaning::Function(row) = entry.meaning else { continue };
            if self.allows(entry.gate) != available {
                continue;
            }

            // Each scalar that `T` can be is an overload of its own.
            let mut scalars =
                if row.scalars == 0 { 1 << ScalarType::F32 as u32 } else { row.scalars };
            while scalars != 0 {
                let scalar = ScalarType::ALL[scalars.trailing_zeros() as usize];
                scalars &= scalars - 1;
                let mut ranks = Ranks::new();
                let is_usable =
                    self.has_arithmetic(scalar) || arguments.iter().any(|ty| ty.scalar() == scalar);
                if is_usable
                    && let Some(fit) = self.fit(entry, row, scalar, arguments, Some(&mut ranks))
                {
                    found.push((fit, ranks));
                }
            }
        }
        found
    }

    pub(super) fn call_built_in(
        &mut self,
        name: Name,
        found: &Match,
        arguments: &Arguments<'_>,
        span: Span,
    ) -> ExprId {
        let row = found.row.get();
        let parameters = found.row.parameters.get();
        self.require_name(found.gate, name);

        // The call gets one argument for each parameter, with `NONE` for those that are left out.
        let mut given = arguments.values.iter().zip(arguments.syntax);
        let mut passed = Exprs::new();
        let mut has_effects = false;
        for (index, &ty) in found.types.iter().enumerate() {
            let parameter = &parameters[index.min(parameters.len() - 1)];
            let Some((&value, &syntax)) = (ty != Type::VOID).then(|| given.next()).flatten() else {
                passed.push(ExprId::NONE);
                continue;
            };
            let value = if matches!(parameter.mode, Mode::In | Mode::Const) {
                self.convert(value, ty)
            } else {
                value
            };
            has_effects |= !matches!(parameter.mode, Mode::In | Mode::Const);
            passed.push(value);
            self.check_built_in_argument(row, parameter, &passed, self.ast[syntax].span);
        }

        let mut instance = found.instance;
        let result = match row.result.base {
            Base::Class(class @ (Class::TensorLayout | Class::TensorView)) => {
                self.tensor_type_of_call(class, &passed, span)
            }
            _ => self
                .expected(row, row.result, &mut instance, Type::VOID, &arguments.types)
                .unwrap_or(Type::ERROR),
        };
        if !self.check_built_in_call(name, found, &passed, span) || result.is_error() {
            return ExprId::NONE;
        }

        let list = self.list(&passed);
        let mut expr = self.derived(ExprKind::Builtin(found.row, list), result, &passed);
        expr.has_effects |= has_effects || result == Type::VOID || row.has(FunctionRow::WRITES);

        // GLSL §4.7: the result is as precise as the most precise argument, or as the image.
        let takes_first = row.has(FunctionRow::FIRST) || instance.image.is_some();
        expr.precision = match row.precision {
            Precision::None if takes_first => self.program[passed[0]].precision,
            Precision::None => expr.precision,
            fixed => fixed,
        };
        if row.has(FunctionRow::LATE) && !self.wants_constant {
            expr.constness = Constness::Runtime;
        }
        self.settle_with(expr, false, |program| fold::built_in(program, row, &passed, result))
    }

    #[cold]
    /// A row's parameters, for the list of candidates.
    pub(super) fn spell_parameters(&mut self, row: &FunctionRow) -> String {
        let mut words = Vec::new();
        for parameter in row.parameters.get() {
            let Pattern { base, shape, extent } = parameter.ty;
            let scalar = match base {
                Base::Scalar(scalar) => self.spell(Type::of(scalar)),
                Base::T => "T".into(),
                Base::Signed => "signed".into(),
                Base::Unsigned => "unsigned".into(),
                Base::Image(kind) => {
                    ["sampler", "sampler", "image", "subpassInput", "attachmentEXT"][kind as usize]
                        .into()
                }
                Base::Class(class) => class.name().into(),
                Base::Role(role) => format!("{role:?}").to_lowercase(),
                _ => "…".into(),
            };
            let word = match (base, shape) {
                (
                    Base::Exact(_) | Base::Struct(_) | Base::Scalar(_),
                    Shape::One | Shape::Fixed(..),
                ) => {
                    let ty =
                        self.fixed_type(Pattern { extent: builtins::Extent::None, ..parameter.ty });
                    self.spell(ty)
                }
                (_, Shape::One) => scalar,
                (_, Shape::Fixed(_, rows)) => format!("vector<{scalar}, {rows}>"),
                (_, Shape::General) => format!("{scalar} or vector"),
                (_, Shape::Vector | Shape::Rows | Shape::Columns) => format!("vector<{scalar}>"),
                _ => format!("matrix<{scalar}>"),
            };
            let out = if parameter.mode == Mode::Out { "out " } else { "" };
            words.push(format!(
                "{out}{word}{}",
                if extent == builtins::Extent::None { "" } else { "[]" }
            ));
        }

        let scalars = ScalarType::ALL
            .into_iter()
            .filter(|&scalar| row.scalars >> scalar as u32 & 1 != 0 && self.has_arithmetic(scalar));
        let scalars: Vec<String> = scalars.map(|scalar| self.spell(Type::of(scalar))).collect();
        let choices = if scalars.is_empty() { "" } else { " with T one of " };
        format!("({}){choices}{}", words.join(", "), scalars.join(", "))
    }
}
