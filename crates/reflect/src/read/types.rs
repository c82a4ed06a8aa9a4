//! Reads types and their sizes. Types are read in the module's order, so nothing recurses.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirant_analysis::{Constant, DebugNames, Decorations, Image, Type as Declared};
use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Decoration, Id, Instruction, Module, Op, StorageClass};

use super::constants::{Constants, scalar_type};
use crate::error::{MAX_DIMENSIONS, ReflectError};
use crate::interface::SpecializationConstant;
use crate::types::{Base, ImageType, Length, Member, Scalar, Structure, Type};

/// The bytes of a buffer reference.
const POINTER_SIZE: u64 = 8;

pub struct Types<'a> {
    module: &'a Module<'a>,
    names: &'a DebugNames<'a>,
    decorations: &'a Decorations<'a>,
    constants: Constants<'a>,
    /// The types that are neither arrays, pointers nor structures.
    leaves: FxHashMap<Id, Base>,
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

    pub fn read(&mut self) -> Result<(), ReflectError> {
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

        // A pointer may come before the structure that it points to.
        for pointer in self.module.declarations().map(Declared::declared_by) {
            if pointer.storage_class() == Some(StorageClass::PhysicalStorageBuffer)
                && let Some(target) = pointer.pointee().and_then(|id| self.structures.get_mut(&id))
            {
                target.is_referenced = true;
            }
        }
        Ok(())
    }

    fn structure(&self, id: Id, member_types: &[u32]) -> Result<Structure, ReflectError> {
        let members = (0..).zip(member_types).map(|(index, &ty)| self.member(id, index, Id(ty)));
        let members = members.collect::<Result<Vec<_>, _>>()?;
        let end = |member: &Member| Some(member.size?.saturating_add(member.offset?.into()));
        let size = members.iter().filter_map(end).max();
        let is_block = self.decorations.is_block(id);
        Ok(Structure { name: self.names.of(id), is_block, is_referenced: false, members, size })
    }

    fn leaf(&self, declared: Declared<'_>) -> Option<Base> {
        Some(match declared {
            Declared::Bool | Declared::Number(_) => Base::Scalar(scalar(scalar_type(declared)?)),
            Declared::Vector { component, count } => {
                Base::Vector { scalar: self.scalar(component), count }
            }
            Declared::VectorId { component, count } => {
                let count = self.length(count).value().unwrap_or(0);
                Base::Vector { scalar: self.scalar(component), count }
            }
            Declared::Matrix { column, count: columns } => match self.leaves.get(&column) {
                Some(&Base::Vector { scalar, count: rows }) => {
                    Base::Matrix { scalar, columns, rows }
                }
                _ => return None,
            },
            Declared::Image(image) => self.image(image, false),
            Declared::SampledImage { image } => {
                self.image(Declared::named(self.module, image).image()?, true)
            }
            Declared::Sampler => Base::Sampler,
            Declared::AccelerationStructure => Base::AccelerationStructure,
            Declared::Tensor { .. } => Base::Tensor,
            _ => return None,
        })
    }

    fn scalar(&self, id: Id) -> Scalar {
        match self.leaves.get(&id) {
            Some(&Base::Scalar(scalar)) => scalar,
            _ => Scalar::Unknown,
        }
    }

    fn image(&self, image: Image, is_combined: bool) -> Base {
        Base::Image(ImageType {
            scalar: self.scalar(image.sampled_type),
            dim: image.dim,
            is_combined,
            is_storage: image.is_storage(),
            is_arrayed: image.arrayed == 1,
            is_multisampled: image.multisampled == 1,
            is_depth: image.depth == 1,
        })
    }

    /// Describes a type, and gives the type within its arrays, if the module defines that.
    pub fn describe(&self, id: Id) -> Result<(Type, Option<Id>), ReflectError> {
        let mut array = Vec::new();
        let mut inner = id;
        loop {
            let (element, length) = match Declared::named(self.module, inner) {
                Declared::Array { element, length } => (element, self.length(length)),
                Declared::RuntimeArray { element } => (element, Length::Unbounded),
                _ => break,
            };
            // The limit also ends the loop for an invalid array that holds itself.
            if array.len() == MAX_DIMENSIONS {
                return Err(ReflectError::TooManyDimensions(id));
            }
            array.push(length);
            inner = element;
        }

        let declared = Declared::named(self.module, inner);
        let is_pointer = declared.storage_class().is_some();
        let base_id = declared.pointee().unwrap_or(inner);
        let base = match Declared::named(self.module, base_id) {
            Declared::Struct { .. } => Base::Structure(base_id),
            _ => self.leaves.get(&base_id).copied().unwrap_or(Base::Unknown),
        };
        Ok((Type { base, array, is_pointer }, self.module.def(inner).map(|_| inner)))
    }

    fn member(&self, structure: Id, index: u32, type_id: Id) -> Result<Member, ReflectError> {
        let value = |kind| self.decorations.member_value(structure, index, kind);
        let (ty, _) = self.describe(type_id)?;
        let array_stride = if ty.array.is_empty() {
            None
        } else {
            self.decorations.value(type_id, Decoration::ArrayStride)
        };
        let arrays = std::iter::successors(Some(type_id), |&array| {
            Declared::named(self.module, array).part(0)
        });
        let stride = |array| self.decorations.value(array, Decoration::ArrayStride).unwrap_or(0);
        let array_strides = arrays.take(ty.array.len()).map(stride).collect();

        let mut member = Member {
            name: self.names.of_member(structure, index),
            ty,
            offset: value(Decoration::Offset),
            size: None,
            array_stride,
            array_strides,
            matrix_stride: value(Decoration::MatrixStride),
            is_row_major: value(Decoration::RowMajor).is_some(),
            location: value(Decoration::Location),
            component: value(Decoration::Component),
            built_in: value(Decoration::BuiltIn).map(BuiltIn),
        };
        if member.offset.is_some() {
            member.size = Some(self.size(&member));
        }
        Ok(member)
    }

    /// The bytes of a member in an explicit layout. The padding after the last element of an
    /// array counts, as does that after the last column of a matrix.
    fn size(&self, member: &Member) -> u64 {
        let product = |count: u32, stride: u32| u64::from(count) * u64::from(stride);
        if let Some(length) = member.ty.array.first() {
            return product(length.value().unwrap_or(0), member.array_stride.unwrap_or(0));
        }
        if member.ty.is_pointer {
            return POINTER_SIZE;
        }

        match member.ty.base {
            Base::Scalar(scalar) => scalar.size().into(),
            Base::Vector { scalar, count } => product(count, scalar.size()),
            Base::Matrix { scalar, columns, rows } => match member.matrix_stride {
                Some(stride) => product(if member.is_row_major { rows } else { columns }, stride),
                // Without a stride the layout is not valid, and only the first column has a
                // place.
                None => product(rows, scalar.size()),
            },
            Base::Structure(id) => {
                self.structures.get(&id).and_then(|inner| inner.size).unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// The length that a constant gives an array or a workgroup.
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
                // An expression has no constant for each side, only a value.
                None => Length::Specialized {
                    id,
                    constant_id: None,
                    default: self.constants.count(id, axis),
                },
            }
        })
    }

    /// Those that have a `SpecId`, by which a client can set them.
    pub fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let read = |instruction: Instruction<'_>| {
            let id = instruction.result_id()?;
            let default = self.constants.value(id)?;
            let constant_id = self.decorations.value(id, Decoration::SpecId)?;
            let ty = self.scalar(instruction.result_type()?);
            Some(SpecializationConstant { id, constant_id, name: self.names.of(id), ty, default })
        };
        self.module.declarations().filter_map(read).collect()
    }
}

fn scalar(ty: ScalarType) -> Scalar {
    match ty {
        ScalarType::Bool => Scalar::Bool,
        ScalarType::I8 => Scalar::I8,
        ScalarType::I16 => Scalar::I16,
        ScalarType::I32 => Scalar::I32,
        ScalarType::I64 => Scalar::I64,
        ScalarType::U8 => Scalar::U8,
        ScalarType::U16 => Scalar::U16,
        ScalarType::U32 => Scalar::U32,
        ScalarType::U64 => Scalar::U64,
        ScalarType::F16 => Scalar::F16,
        ScalarType::F32 => Scalar::F32,
        ScalarType::F64 => Scalar::F64,
        ScalarType::BF16 => Scalar::BF16,
        ScalarType::E4M3 => Scalar::E4M3,
        ScalarType::E5M2 => Scalar::E5M2,
        _ => Scalar::Unknown,
    }
}
