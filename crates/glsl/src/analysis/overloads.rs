//! The overloads of a function as text. Those of a built-in are written as the specification writes
//! them: `genFType` is a float or a vector of floats, and a `g` in front stands for each of the
//! three kinds of texel.

use spirant_fold::ScalarType;
use spirant_syntax::Interner;

use super::Analysis;
use crate::builtins::{
    Base, Count, Dialect, Extent, FunctionRow, Meaning, Mode, Namespace, Pattern, Role, Shape,
};
use crate::check::Instance;
use crate::ir::*;
use crate::sort::sort_by_number;

/// One way to call a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overload {
    /// The type of the result.
    pub result: String,
    /// Each with its qualifiers and its type, and its name if it has one. One that may be left out
    /// is in brackets.
    pub parameters: Vec<String>,
    /// What a built-in needs, or why it is not available, as the end of a sentence about it. It is
    /// empty if there is nothing to say.
    pub requirements: String,
    /// Whether the shader can call it.
    pub is_available: bool,
}

impl Overload {
    fn declared(result: String, parameters: Vec<String>) -> Overload {
        Overload { result, parameters, requirements: String::new(), is_available: true }
    }

    /// The prototype, without a semicolon.
    pub fn prototype(&self, name: &str) -> String {
        format!("{} {name}({})", self.result, self.parameters.join(", "))
    }
}

impl Analysis {
    /// The declared functions or the constructor of a name, and then the built-in ones. It takes
    /// [`Detail::Tables`](super::Detail::Tables), and looks at the first stage.
    pub fn overloads(&self, name: &str) -> Vec<Overload> {
        let Some((program, _, dialect)) = self.noted() else { return Vec::new() };
        let names = &self.session.names;
        let declared =
            program.functions.iter().filter(|function| names.text(function.name) == name);
        let mut overloads: Vec<Overload> =
            declared.map(|function| self.declared_overload(program, function)).collect();

        // GLSL §5.4.3: a structure is constructed from its members.
        let is_named = |record: &&Struct| record.name.is_some_and(|own| names.text(own) == name);
        for record in program.types.structs.iter().filter(is_named) {
            let parameter = |member: &Member| {
                format!("{} {}", program.types.name(member.ty, names), names.text(member.name))
            };
            let parameters = record.members.iter().map(parameter).collect();
            overloads.extend(
                record.block.is_none().then(|| Overload::declared(name.into(), parameters)),
            );
        }
        overloads.extend(built_in_overloads(name, None, dialect, &program.types, names));
        overloads
    }

    pub(super) fn declared_overload(&self, program: &Program, function: &Function) -> Overload {
        let parameter = |id: VarId| self.declaration_of(program, &program[id]);
        let result = program.types.name(function.result, &self.session.names);
        Overload::declared(result, function.parameters().map(parameter).collect())
    }
}

/// The overloads of a built-in function, in the order of its rows. With a `shape`, those that
/// take an image of another shape are left out.
#[cold]
pub fn built_in_overloads(
    name: &str,
    shape: Option<ImageShape>,
    dialect: &Dialect,
    types: &Types,
    names: &Interner,
) -> Vec<Overload> {
    let mut overloads: Vec<Overload> = Vec::new();
    for entry in Namespace::Names.rows(name) {
        let Meaning::Function(row) = entry.meaning else { continue };
        let has_shape = |instance: &Instance| {
            let own = instance.image.and_then(Type::as_image).map(|image| image.shape);
            shape.is_none() || own.is_none() || own == shape
        };
        for instance in instances(&row, dialect).into_iter().filter(has_shape) {
            let speller = Speller { row: &row, instance, types, names };
            let overload = Overload {
                result: speller.pattern(row.result).unwrap_or_default(),
                parameters: speller.parameters(),
                requirements: dialect.requirements(entry.gate),
                is_available: dialect.allows(entry.gate),
            };

            // A version and an extension may each have a row for one overload.
            match overloads.iter_mut().find(|known| known.parameters == overload.parameters) {
                Some(known) if overload.is_available && !known.is_available => *known = overload,
                Some(_) => {}
                None => overloads.push(overload),
            }
        }
    }
    overloads
}

/// Each choice of a scalar and of a shape of image that a row and a dialect allow.
fn instances(row: &FunctionRow, dialect: &Dialect) -> Vec<Instance> {
    let is_taken = |&scalar: &ScalarType| row.scalars >> scalar as u32 & 1 != 0;
    let all: Vec<ScalarType> = ScalarType::ALL.into_iter().filter(is_taken).collect();
    let mut scalars = all.clone();
    scalars.retain(|&scalar| dialect.has_arithmetic(scalar));
    sort_by_number(&mut scalars, |&scalar| (scalar != ScalarType::F32).into());
    if scalars.is_empty() {
        scalars.push(all.first().copied().unwrap_or(ScalarType::F32));
    }

    let kind = row.parameters.get().iter().find_map(|parameter| match parameter.ty.base {
        // What takes a texture takes it with its sampler too, which is the usual way.
        Base::Image(ImageKind::Texture) => Some(ImageKind::Combined),
        Base::Image(kind) => Some(kind),
        _ => None,
    });
    let Some(kind) = kind else { return scalars.into_iter().map(Instance::new).collect() };

    let exists = |image: &Image| {
        let rows = Namespace::Names.rows(&image.to_string());
        rows.iter().any(|row| matches!(row.meaning, Meaning::Type(_)) && dialect.allows(row.gate))
    };
    let shapes = ImageShape::all().filter(|shape| shape.bit() & row.shapes != 0);
    let mut instances = Vec::new();
    for image in shapes.map(|shape| Image::new(kind, shape)).filter(exists) {
        let image = Some(Type::image(ScalarType::F32, image));
        instances.extend(scalars.iter().map(|&scalar| Instance { image, ..Instance::new(scalar) }));
    }
    instances
}

/// Spells the patterns of one instance of a row.
struct Speller<'a> {
    row: &'a FunctionRow,
    instance: Instance,
    types: &'a Types,
    names: &'a Interner,
}

impl Speller<'_> {
    fn parameters(&self) -> Vec<String> {
        let mut parameters = Vec::new();
        for parameter in self.row.parameters.get() {
            let Some(ty) = self.pattern(parameter.ty) else { continue };
            let mode = match parameter.mode {
                Mode::Const => "const ",
                Mode::Out => "out ",
                Mode::Inout | Mode::Atomic => "inout ",
                _ => "",
            };
            let name = parameter.role().map(role_name).unwrap_or_default();
            let text = format!("{mode}{ty} {name}");
            parameters.push(match parameter.count {
                Count::One => text.trim_end().into(),
                Count::Optional => format!("[{}]", text.trim_end()),
                Count::Many => "...".into(),
            });
        }
        parameters
    }

    /// `None` for a parameter that this shape of image does not have.
    fn pattern(&self, pattern: Pattern) -> Option<String> {
        let name = |ty: Type| self.types.name(ty, self.names);
        let integer = |is_signed| ScalarType::integer(self.instance.scalar.bits(), is_signed);
        let image = self.instance.image.and_then(Type::as_image);
        let any_texel = if image.is_some_and(|image| !image.shape.is_shadow()) { "g" } else { "" };

        let element = match pattern.base {
            Base::Scalar(scalar) => self.shaped(scalar, pattern.shape),
            Base::T => self.shaped(self.instance.scalar, pattern.shape),
            Base::Signed => self.shaped(integer(true)?, pattern.shape),
            Base::Unsigned => self.shaped(integer(false)?, pattern.shape),
            Base::Exact(ty) => name(ty),
            Base::Struct(row) => row.name.get().into(),
            Base::Image(_) => format!("{any_texel}{}", image?),
            Base::Class(class) => class.name().into(),
            Base::Role(role) => {
                let ty = name(self.instance.role_type(role, self.row)?);
                match role {
                    Role::Texel => format!("{any_texel}{ty}"),
                    Role::Datum => "gscalar".into(),
                    Role::Offsets => format!("{ty}[4]"),
                    _ => ty,
                }
            }
            Base::Argument(index) => {
                self.pattern(self.row.parameters.get().get(usize::from(index))?.ty)?
            }
            Base::Any => "any".into(),
            Base::String => "string".into(),
            Base::Function => "function".into(),
        };
        Some(match pattern.extent {
            Extent::None => element,
            Extent::Fixed(size) => format!("{element}[{size}]"),
            Extent::Any | Extent::Limit(_) => format!("{element}[]"),
        })
    }

    fn shaped(&self, scalar: ScalarType, shape: Shape) -> String {
        let (_, prefix) = scalar_names(scalar);
        let name = |ty: Type| self.types.name(ty, self.names);
        match shape {
            Shape::One => name(Type::of(scalar)),
            Shape::Fixed(columns, rows) => name(Type::numeric(scalar, columns.into(), rows.into())),
            Shape::General if prefix.is_empty() => "genFType".into(),
            Shape::General => format!("gen{}Type", prefix.to_uppercase()),
            Shape::Vector | Shape::Rows | Shape::Columns => format!("{prefix}vec"),
            Shape::Long => format!("vector<{}, N>", name(Type::of(scalar))),
            Shape::Matrix | Shape::Transposed | Shape::Square => format!("{prefix}mat"),
        }
    }
}

fn role_name(role: Role) -> String {
    match role {
        Role::Proj | Role::Proj4 | Role::Icoord => "coord".into(),
        Role::Level => "lod".into(),
        Role::Datum => "data".into(),
        _ => format!("{role:?}").to_lowercase(),
    }
}
