//! What an editor says of a name: its declaration, its value, and where a member lies.

use rustc_hash::FxHashSet;
use spirant_fold::{ScalarType, decode_float};
use spirant_syntax::{Location, Symbol};

use super::Analysis;
use crate::builtins::Namespace;
use crate::ir::*;

/// A value of more numbers is cut short.
const MAX_NUMBERS: usize = 32;
/// The layout qualifiers that say where a variable is.
const PLACES: [(Key, &str); 4] = [
    (Key::Set, "set"),
    (Key::Binding, "binding"),
    (Key::Location, "location"),
    (Key::ConstantId, "constant_id"),
];

/// What is known of a [`Definition`](super::Definition).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// As GLSL, with every macro and size worked out. It is empty for a built-in function, which
    /// has [overloads](Analysis::overloads).
    pub declaration: String,
    /// The value of a constant, or the default of a specialization constant.
    pub value: Option<String>,
    /// For a member, where it is under each layout that the shader gives its structure.
    pub places: Vec<MemberPlace>,
    /// What a built-in needs, as the end of a sentence about it, or else nothing.
    pub requirements: String,
}

/// Where a member is in its structure or block, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberPlace {
    /// Such as `std140`.
    pub layout: &'static str,
    /// From the start of the structure.
    pub offset: u64,
    /// It is `None` for an array that has no size.
    pub size: Option<u64>,
    /// Between the elements of an array, or the vectors of a matrix.
    pub stride: Option<u64>,
}

/// # What an editor shows
///
/// These take [`Detail::Tables`](super::Detail::Tables).
impl Analysis {
    /// Describes the definition at this position among those of the tables, unless it is a macro.
    pub fn describe(&self, definition: usize) -> Option<Description> {
        let &(stage, referent) = self.referents.get(&definition)?;
        let program = &self.stages[stage].program;
        let definition = self.tables.as_ref()?.definitions().get(definition)?;
        let name = &definition.name;
        let typed = || format!("{} {name}", definition.ty.as_deref().unwrap_or("?"));

        let mut description = Description::default();
        description.declaration = match referent {
            Referent::Variable(id) => {
                description.value = self.value_of(program, &program[id]);
                self.declaration_of(program, &program[id])
            }
            Referent::Member(id, member) => {
                description.places = places_of(program, id, member);
                typed()
            }
            Referent::Function(id) => self.declared_overload(program, &program[id]).prototype(name),
            Referent::Block(id) => self.structure(program, id),
            Referent::Type(ty) => match ty.kind() {
                Kind::Struct(id) | Kind::Reference(id) => self.structure(program, id),
                _ => name.clone(),
            },
            Referent::BuiltInFunction(..) => return Some(description),
            Referent::BuiltInConstant(_) => format!("const {}", typed()),
        };

        if let (None, Some((_, _, dialect))) = (&definition.location, self.noted()) {
            let row = Namespace::Names.rows(name).iter().find(|row| dialect.allows(row.gate));
            description.requirements =
                row.map(|row| dialect.requirements(row.gate)).unwrap_or_default();
        }
        Some(description)
    }

    /// What the text at a location, such as the call of a macro, becomes by preprocessing.
    pub fn expansion(&self, location: &Location) -> String {
        self.session.expansion(location)
    }

    pub(super) fn declaration_of(&self, program: &Program, variable: &Variable) -> String {
        let Qualifiers { storage, ref layout, .. } = variable.qualifiers;
        let place = |&(key, word): &(Key, &str)| Some(format!("{word} = {}", layout.get(key)?));
        let places: Vec<String> = PLACES.iter().filter_map(place).collect();

        let mut words = Vec::new();
        if !places.is_empty() {
            words.push(format!("layout({})", places.join(", ")));
        }
        let goes_without_saying = storage == Storage::In && variable.scope == Scope::Parameter;
        if storage != Storage::None && !goes_without_saying {
            words.push(storage.word().into());
        }
        words.push(self.spell(program, variable.ty).unwrap_or("?".into()));
        words.extend(variable.name.map(|name| self.session.names.text(name).into()));
        words.join(" ")
    }

    fn structure(&self, program: &Program, id: StructId) -> String {
        let names = &self.session.names;
        let Struct { name, members, block, .. } = &program.types[id];
        let kind = block.as_ref().map_or("struct", |block| block.storage.word());
        let mut text = format!("{kind} {} {{\n", name.map_or("", |name| names.text(name)));
        for member in members {
            let ty = self.spell(program, member.ty).unwrap_or("?".into());
            text += &format!("    {ty} {};\n", names.text(member.name));
        }
        text + "}"
    }

    fn value_of(&self, program: &Program, variable: &Variable) -> Option<String> {
        let scalar = program.types.base(variable.ty);
        if variable.qualifiers.storage != Storage::Const || !scalar.is_numeric() {
            return None;
        }
        let values = program.value(variable.value?)?;
        let spelled = values.iter().take(MAX_NUMBERS).map(|&bits| number(scalar.scalar(), bits));
        let mut numbers: Vec<String> = spelled.collect();
        if variable.ty.is_scalar() {
            return numbers.pop();
        }
        if values.len() > MAX_NUMBERS {
            numbers.push("...".into());
        }
        Some(format!("{}({})", self.spell(program, variable.ty)?, numbers.join(", ")))
    }
}

fn number(scalar: ScalarType, bits: u64) -> String {
    match scalar {
        ScalarType::Bool => (bits != 0).to_string(),
        ScalarType::F64 => format!("{:?}", decode_float(scalar, bits)),
        _ if scalar.is_float() => format!("{:?}", decode_float(scalar, bits) as f32),
        _ => scalar.integer_value(bits).to_string(),
    }
}

fn places_of(program: &Program, id: StructId, name: Symbol) -> Vec<MemberPlace> {
    let types = &program.types;
    let Some(position) = types[id].position(name) else { return Vec::new() };
    let ty = types[id].members[position].ty;

    let mut places = Vec::new();
    for arrangement in arrangements_of(types, id) {
        let mut members = program.measures.members(types, id, arrangement);
        let Some((offset, extent)) = members.nth(position) else { continue };
        let place = MemberPlace {
            layout: match arrangement.packing {
                Packing::Std140 => "std140",
                Packing::Std430 => "std430",
                Packing::Scalar => "scalar",
                // The driver decides these.
                Packing::Shared | Packing::Packed => continue,
            },
            offset,
            size: (!types.is_unsized(ty)).then_some(extent.size),
            stride: (ty.is_array() || ty.is_matrix()).then_some(extent.stride),
        };
        if !places.contains(&place) {
            places.push(place);
        }
    }
    places
}

/// The layouts of the blocks that are a structure, or hold it at any depth.
fn arrangements_of(types: &Types, wanted: StructId) -> Vec<Arrangement> {
    let of_block = |(id, block): (u32, &Struct)| {
        Some((StructId(id), Arrangement::of_block(block.block.as_ref()?)?))
    };
    let mut pending: Vec<_> = (0..).zip(&types.structs).filter_map(of_block).collect();
    pending.reverse();

    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    while let Some((id, arrangement)) = pending.pop() {
        if !seen.insert((id, arrangement)) {
            continue;
        }
        if id == wanted {
            found.push(arrangement);
        }
        for member in &types[id].members {
            let inner = types.base(member.ty).as_struct();
            pending.extend(inner.map(|inner| (inner, arrangement.of_member(member))));
        }
    }
    found
}
