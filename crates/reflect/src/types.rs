//! Types as GLSL spells them, and their sizes. Types are read in order, so nothing recurses.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirant_analysis::{Constant, DebugNames, Decorations, Image, Type as Declared};
use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Decoration, Dim, Id, Instruction, Module, Op};

use crate::constants::{Constants, scalar_type};
use crate::{Base, Error, Length, MAX_DIMENSIONS, Member, SpecializationConstant, Structure, Type};

/// What is known of a type that is neither an array nor a structure.
#[derive(Clone, Default)]
struct Leaf {
    name: String,
    /// What GLSL puts before `vec`, `mat` or `sampler` for this scalar.
    prefix: String,
    /// The bytes of a scalar or a vector.
    size: u64,
    /// The components of a vector, or the rows of a matrix.
    rows: u32,
    /// The columns of a matrix.
    columns: u32,
}

pub struct Types<'a> {
    module: &'a Module<'a>,
    names: &'a DebugNames<'a>,
    decorations: &'a Decorations<'a>,
    constants: Constants<'a>,
    leaves: FxHashMap<Id, Leaf>,
    pub structures: BTreeMap<Id, Structure>,
}

impl<'a> Types<'a> {
    pub fn new(
        module: &'a Module<'a>,
        names: &'a DebugNames<'a>,
        decorations: &'a Decorations<'a>,
    ) -> Types<'a> {
        Types {
            module,
            names,
            decorations,
            constants: Constants::new(module),
            leaves: FxHashMap::default(),
            structures: BTreeMap::new(),
        }
    }

    pub fn read(&mut self) -> Result<(), Error> {
        for instruction in self.module.declarations() {
            self.constants.add(instruction);
            let Some(id) = instruction.result_id() else { continue };
            let declared = Declared::declared_by(instruction);
            if let Declared::Struct { members } = declared {
                let structure = self.structure(id, members)?;
                self.structures.insert(id, structure);
            } else if let Some(leaf) = self.leaf(declared) {
                self.leaves.insert(id, leaf);
            }
        }
        Ok(())
    }

    fn structure(&self, id: Id, member_types: &[u32]) -> Result<Structure, Error> {
        let members = (0..).zip(member_types).map(|(index, &ty)| self.member(id, index, Id(ty)));
        let members = members.collect::<Result<Vec<_>, _>>()?;
        let end = |member: &Member| Some(member.size?.saturating_add(member.offset?.into()));
        let size = members.iter().filter_map(end).max();
        let is_block = self.decorations.is_block(id);
        Ok(Structure { name: self.names.of(id), is_block, members, size })
    }

    fn leaf(&self, declared: Declared<'_>) -> Option<Leaf> {
        let part = |id| self.leaves.get(&id).cloned().unwrap_or_default();
        let named = |name: &str| Leaf { name: name.into(), ..Leaf::default() };
        Some(match declared {
            Declared::Bool | Declared::Number(_) => scalar(scalar_type(declared)?),
            Declared::Vector { component, count } => vector(part(component), count),
            Declared::VectorId { component, count } => {
                vector(part(component), self.length(count).value().unwrap_or(0))
            }
            Declared::Matrix { column, count } => matrix(part(column), count),
            Declared::Image(image) => named(&self.image_name(image, false)),
            Declared::SampledImage { image } => {
                named(&self.image_name(Declared::named(self.module, image).image()?, true))
            }
            Declared::Sampler => named("sampler"),
            Declared::AccelerationStructure => named("accelerationStructureEXT"),
            Declared::Tensor { .. } => named("tensorARM"),
            _ => return None,
        })
    }

    fn image_name(&self, image: Image, is_combined: bool) -> String {
        let prefix = self.leaves.get(&image.sampled_type).map_or("", |texel| &texel.prefix);
        let family = match image.dim {
            Dim::SubpassData => "subpassInput",
            Dim::TileImageDataEXT => "attachmentEXT",
            _ if is_combined => "sampler",
            _ if image.is_storage() => "image",
            _ => "texture",
        };
        let shadow = if is_combined && image.depth == 1 { "Shadow" } else { "" };
        [prefix, family, &image.glsl_suffix(), shadow].concat()
    }

    /// Describes a type, and gives the type within its arrays, if the module defines that.
    pub fn describe(&self, id: Id) -> Result<(Type, Option<Id>), Error> {
        let mut array = Vec::new();
        let mut inner = id;
        loop {
            let (element, length) = match Declared::named(self.module, inner) {
                Declared::Array { element, length } => (element, self.length(length)),
                Declared::RuntimeArray { element } => (element, Length::Unbounded),
                _ => break,
            };
            if array.len() == MAX_DIMENSIONS {
                return Err(Error::TooManyDimensions(id));
            }
            array.push(length);
            inner = element;
        }

        let declared = Declared::named(self.module, inner);
        let is_pointer = declared.storage_class().is_some();
        let base_id = declared.pointee().unwrap_or(inner);
        let base = match Declared::named(self.module, base_id) {
            Declared::Struct { .. } => Base::Structure(base_id),
            _ => Base::Named(self.leaves.get(&base_id).map_or("void", |leaf| &leaf.name).into()),
        };
        Ok((Type { base, array, is_pointer }, self.module.def(inner).map(|_| inner)))
    }

    fn member(&self, structure: Id, index: u32, type_id: Id) -> Result<Member, Error> {
        let value = |kind| self.decorations.member_value(structure, index, kind);
        let (ty, inner) = self.describe(type_id)?;
        let array_stride = self
            .decorations
            .value(type_id, Decoration::ArrayStride)
            .filter(|_| !ty.array.is_empty());
        let offset = value(Decoration::Offset);
        let matrix_stride = value(Decoration::MatrixStride);
        let is_row_major = value(Decoration::RowMajor).is_some();
        let leaf = inner.and_then(|inner| self.leaves.get(&inner));
        let size = match (ty.array.first(), &ty.base, matrix_stride) {
            (Some(length), ..) => {
                u64::from(length.value().unwrap_or(0)) * u64::from(array_stride.unwrap_or(0))
            }
            _ if ty.is_pointer => 8,
            (_, Base::Structure(id), _) => {
                self.structures.get(id).and_then(|structure| structure.size).unwrap_or(0)
            }
            (.., Some(stride)) if is_row_major => {
                u64::from(stride) * u64::from(leaf.map_or(0, |leaf| leaf.rows))
            }
            (.., Some(stride)) => {
                u64::from(stride) * u64::from(leaf.map_or(0, |leaf| leaf.columns))
            }
            _ => leaf.map_or(0, |leaf| leaf.size),
        };
        let name = self.names.of_member(structure, index);
        let location = value(Decoration::Location);
        let built_in = value(Decoration::BuiltIn).map(BuiltIn);
        Ok(Member {
            name,
            ty,
            offset,
            size: offset.map(|_| size),
            array_stride,
            matrix_stride,
            is_row_major,
            location,
            built_in,
        })
    }

    pub fn length(&self, id: Id) -> Length {
        match (self.module.def(id).map(Instruction::op), self.constants.count(id, 0)) {
            (Some(Op::Constant), Some(value)) => Length::Fixed(value),
            (_, default) => Length::Specialized {
                id,
                constant_id: self.decorations.value(id, Decoration::SpecId),
                default,
            },
        }
    }

    /// The sides of the constant that is the built-in `WorkgroupSize`.
    pub fn sides(&self, size: Instruction<'_>) -> [Length; 3] {
        let id = size.id(2);
        [0, 1, 2].map(|axis| {
            match Constant::declared_by(size).and_then(|constant| constant.part(axis)) {
                Some(side) => self.length(side),
                None => Length::Specialized {
                    id,
                    constant_id: None,
                    default: self.constants.count(id, axis),
                },
            }
        })
    }

    pub fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let read = |it: Instruction<'_>| {
            let default = self.constants.value(it.result_id()?)?;
            let id = it.id(2);
            let type_name = self.leaves.get(&it.id(1))?.name.clone();
            let constant_id = self.decorations.value(id, Decoration::SpecId)?;
            Some(SpecializationConstant {
                id,
                constant_id,
                name: self.names.of(id),
                type_name,
                default,
            })
        };
        self.module.declarations().filter_map(read).collect()
    }
}

fn vector(component: Leaf, rows: u32) -> Leaf {
    let name = format!("{}vec{rows}", component.prefix);
    Leaf { name, size: component.size.saturating_mul(rows.into()), rows, ..component }
}

fn matrix(column: Leaf, columns: u32) -> Leaf {
    let rows = column.rows;
    let shape = if columns == rows { columns.to_string() } else { format!("{columns}x{rows}") };
    Leaf { name: format!("{}mat{shape}", column.prefix), columns, ..column }
}

fn scalar(ty: ScalarType) -> Leaf {
    let family = if ty.is_signed() { "int" } else { "uint" };
    let width = ty.bits();
    let (name, prefix) = match ty {
        ScalarType::Bool => ("bool", "b"),
        ScalarType::F16 => ("float16_t", "f16"),
        ScalarType::F32 => ("float", ""),
        ScalarType::F64 => ("double", "d"),
        ScalarType::BF16 => ("bfloat16_t", "bf16"),
        ScalarType::E4M3 => ("floate4m3_t", "fe4m3"),
        ScalarType::E5M2 => ("floate5m2_t", "fe5m2"),
        _ if width == 32 => (family, &family[..1]),
        _ => (&*format!("{family}{width}_t"), &*format!("{}{width}", &family[..1])),
    };
    Leaf {
        name: name.into(),
        prefix: prefix.into(),
        size: width.div_ceil(8).into(),
        rows: 1,
        columns: 0,
    }
}
