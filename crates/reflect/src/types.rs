//! Types as GLSL spells them, and their sizes. Types are read in order, so nothing recurses.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Decoration, Dim, Id, Instruction, Module, Op};

use crate::annotations::Annotations;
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
}

pub struct Types<'a> {
    module: &'a Module<'a>,
    annotations: &'a Annotations<'a>,
    constants: Constants<'a>,
    leaves: FxHashMap<Id, Leaf>,
    pub structures: BTreeMap<Id, Structure>,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module<'a>, annotations: &'a Annotations<'a>) -> Types<'a> {
        Types {
            module,
            annotations,
            constants: Constants::new(module),
            leaves: FxHashMap::default(),
            structures: BTreeMap::new(),
        }
    }

    fn declarations(&self) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        self.module.instructions().take_while(|instruction| instruction.op() != Op::Function)
    }

    pub fn read(&mut self) -> Result<(), Error> {
        for it in self.declarations() {
            self.constants.add(it);
            if it.op() == Op::TypeStruct {
                let members = (0..)
                    .zip(it.arguments())
                    .map(|(index, &ty)| self.member(it.id(1), index, Id(ty)));
                let members = members.collect::<Result<Vec<_>, _>>()?;
                let size = members
                    .iter()
                    .filter_map(|member| Some(member.size?.saturating_add(member.offset?.into())))
                    .max();
                let is_block = [Decoration::Block, Decoration::BufferBlock]
                    .iter()
                    .any(|&kind| self.annotations.has((it.id(1), None), kind));
                self.structures.insert(
                    it.id(1),
                    Structure {
                        name: self.annotations.name((it.id(1), None)),
                        is_block,
                        members,
                        size,
                    },
                );
            } else if let Some(leaf) = self.leaf(it) {
                self.leaves.insert(it.id(1), leaf);
            }
        }
        Ok(())
    }

    fn leaf(&self, it: Instruction<'_>) -> Option<Leaf> {
        let part = || self.leaves.get(&it.id(2)).cloned().unwrap_or_default();
        let named = |name: &str| Leaf { name: name.into(), ..Leaf::default() };
        Some(match it.op() {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => scalar(scalar_type(it)?),
            Op::TypeVector | Op::TypeVectorIdEXT => {
                let rows = if it.op() == Op::TypeVector {
                    it.word(3)
                } else {
                    self.length(it.id(3)).value().unwrap_or(0)
                };
                let Leaf { prefix, size, .. } = part();
                Leaf {
                    name: format!("{prefix}vec{rows}"),
                    prefix,
                    size: size.saturating_mul(rows.into()),
                    rows,
                }
            }
            Op::TypeMatrix => {
                let column = part();
                let columns = it.word(3);
                let shape = if columns == column.rows {
                    columns.to_string()
                } else {
                    format!("{columns}x{}", column.rows)
                };
                Leaf { name: format!("{}mat{shape}", column.prefix), ..column }
            }
            Op::TypeImage => named(&self.image_name(it, false)),
            Op::TypeSampledImage => named(&self.image_name(self.module.def(it.id(2))?, true)),
            Op::TypeSampler => named("sampler"),
            Op::TypeAccelerationStructureKHR => named("accelerationStructureEXT"),
            Op::TypeTensorARM => named("tensorARM"),
            _ => return None,
        })
    }

    fn image_name(&self, image: Instruction<'_>, is_combined: bool) -> String {
        let prefix = self.leaves.get(&image.id(2)).map_or("", |texel| &texel.prefix);
        let dim = Dim(image.word(3));
        let family = match dim {
            Dim::SubpassData => "subpassInput",
            Dim::TileImageDataEXT => "attachmentEXT",
            _ if is_combined => "sampler",
            _ if image.word(7) == 2 => "image",
            _ => "texture",
        };
        let shape =
            ["1D", "2D", "3D", "Cube", "2DRect", "Buffer"].get(dim.0 as usize).unwrap_or(&"");
        let flags = [
            (image.word(6) == 1, "MS"),
            (image.word(5) == 1, "Array"),
            (is_combined && image.word(4) == 1, "Shadow"),
        ];
        format!("{prefix}{family}{shape}")
            + &flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect::<String>()
    }

    /// Describes a type, and gives the declaration of what is within its arrays.
    pub fn describe(&self, id: Id) -> Result<(Type, Option<Instruction<'a>>), Error> {
        let mut array = Vec::new();
        let mut inner = self.module.def(id);
        while let Some(it) =
            inner.filter(|inner| matches!(inner.op(), Op::TypeArray | Op::TypeRuntimeArray))
        {
            if array.len() == MAX_DIMENSIONS {
                return Err(Error::TooManyDimensions(id));
            }
            array.push(if it.op() == Op::TypeArray {
                self.length(it.id(3))
            } else {
                Length::Unbounded
            });
            inner = self.module.def(it.id(2));
        }

        let is_pointer = inner
            .is_some_and(|inner| matches!(inner.op(), Op::TypePointer | Op::TypeUntypedPointerKHR));
        let base = match inner
            .and_then(|inner| if is_pointer { self.module.def(inner.id(3)) } else { Some(inner) })
        {
            Some(it) if it.op() == Op::TypeStruct => Base::Structure(it.id(1)),
            other => Base::Named(
                other
                    .and_then(|other| self.leaves.get(&other.id(1)))
                    .map_or("void", |leaf| &leaf.name)
                    .into(),
            ),
        };
        Ok((Type { base, array, is_pointer }, inner))
    }

    fn member(&self, structure: Id, index: u32, type_id: Id) -> Result<Member, Error> {
        let value = |kind| self.annotations.value((structure, Some(index)), kind);
        let (ty, inner) = self.describe(type_id)?;
        let array_stride = self
            .annotations
            .value((type_id, None), Decoration::ArrayStride)
            .filter(|_| !ty.array.is_empty());
        let offset = value(Decoration::Offset);
        let matrix_stride = value(Decoration::MatrixStride);
        let is_row_major = value(Decoration::RowMajor).is_some();
        let leaf = inner.and_then(|inner| self.leaves.get(&inner.id(1)));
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
                u64::from(stride) * u64::from(inner.map_or(0, |inner| inner.word(3)))
            }
            _ => leaf.map_or(0, |leaf| leaf.size),
        };
        let name = self.annotations.name((structure, Some(index)));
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
                constant_id: self.annotations.value((id, None), Decoration::SpecId),
                default,
            },
        }
    }

    /// The sides of the constant that is the built-in `WorkgroupSize`.
    pub fn sides(&self, size: Instruction<'_>) -> [Length; 3] {
        let id = size.id(2);
        [0, 1, 2].map(|axis| match size.op() {
            Op::ConstantComposite | Op::SpecConstantComposite => self.length(size.id(3 + axis)),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                self.length(size.id(3))
            }
            _ => Length::Specialized {
                id,
                constant_id: None,
                default: self.constants.count(id, axis),
            },
        })
    }

    pub fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let read = |it: Instruction<'_>| {
            let default = self.constants.value(it.result_id()?)?;
            let id = it.id(2);
            let type_name = self.leaves.get(&it.id(1))?.name.clone();
            let constant_id = self.annotations.value((id, None), Decoration::SpecId)?;
            Some(SpecializationConstant {
                id,
                constant_id,
                name: self.annotations.name((id, None)),
                type_name,
                default,
            })
        };
        self.declarations().filter_map(read).collect()
    }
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
    Leaf { name: name.into(), prefix: prefix.into(), size: width.div_ceil(8).into(), rows: 1 }
}
