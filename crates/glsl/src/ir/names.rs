//! Types as a shader spells them, for messages.

use spirant_fold::ScalarType;
use spirant_syntax::Interner;

use super::{Class, Kind, Simple, Size, Type, Types};

/// The name of a scalar type, and the prefix of its vectors, matrices and images.
pub fn scalar_names(scalar: ScalarType) -> (&'static str, &'static str) {
    match scalar {
        ScalarType::Bool => ("bool", "b"),
        ScalarType::I8 => ("int8_t", "i8"),
        ScalarType::I16 => ("int16_t", "i16"),
        ScalarType::I32 => ("int", "i"),
        ScalarType::I64 => ("int64_t", "i64"),
        ScalarType::U8 => ("uint8_t", "u8"),
        ScalarType::U16 => ("uint16_t", "u16"),
        ScalarType::U32 => ("uint", "u"),
        ScalarType::U64 => ("uint64_t", "u64"),
        ScalarType::F16 => ("float16_t", "f16"),
        ScalarType::F32 => ("float", ""),
        ScalarType::F64 => ("double", "d"),
        ScalarType::BF16 => ("bfloat16_t", "bf16"),
        ScalarType::E4M3 => ("floate4m3_t", "fe4m3"),
        ScalarType::E5M2 => ("floate5m2_t", "fe5m2"),
        ScalarType::E2M1 => ("floate2m1_t", "fe2m1"),
        ScalarType::E2M3 => ("floate2m3_t", "fe2m3"),
        ScalarType::E3M2 => ("floate3m2_t", "fe3m2"),
        ScalarType::UE8M0 => ("floatue8m0_t", "fue8m0"),
        ScalarType::MXINT8 => ("floatmxint8_t", "fmxint8"),
    }
}

fn simple_name(simple: Simple) -> &'static str {
    match simple {
        Simple::Error => "<error>",
        Simple::Void => "void",
        Simple::String => "string",
        Simple::Function => "function",
        Simple::AtomicCounter => "atomic_uint",
        Simple::Sampler => "sampler",
        Simple::ShadowSampler => "samplerShadow",
        Simple::AccelerationStructure => "accelerationStructureEXT",
        Simple::RayQuery => "rayQueryEXT",
        Simple::HitObjectNv => "hitObjectNV",
        Simple::HitObjectExt => "hitObjectEXT",
    }
}

fn size_name(size: Size) -> String {
    match size {
        Size::Literal(size) => size.to_string(),
        Size::Specialized(_, size) => format!("specialized {size}"),
        Size::Unsized => String::new(),
    }
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Vector => "vector",
            Self::CoopMat => "coopmat",
            Self::CoopMatNv => "coopmatNV",
            Self::CoopVec => "coopvecNV",
            Self::TensorLayout => "tensorLayoutNV",
            Self::TensorView => "tensorViewNV",
            Self::Tensor => "tensorARM",
            Self::Spirv => "spirv_type",
        }
    }
}

impl Types {
    #[cold]
    pub fn name(&self, ty: Type, names: &Interner) -> String {
        let (scalar, prefix) = scalar_names(ty.scalar());
        match ty.kind() {
            Kind::Numeric if ty.is_scalar() => scalar.into(),
            Kind::Numeric if ty.is_vector() && (2..=4).contains(&ty.rows()) => {
                format!("{prefix}vec{}", ty.rows())
            }
            Kind::Numeric if ty.is_vector() => format!("vector<{scalar}, {}>", ty.rows()),
            Kind::Numeric if ty.rows() == ty.columns() => format!("{prefix}mat{}", ty.rows()),
            Kind::Numeric => format!("{prefix}mat{}x{}", ty.columns(), ty.rows()),
            Kind::Image(image) => format!("{prefix}{image}"),
            Kind::Simple(simple) => simple_name(simple).into(),
            Kind::Struct(id) | Kind::Reference(id) => {
                self[id].name.map_or("struct", |name| names.text(name)).into()
            }
            Kind::Intrinsic(_) => Class::Spirv.name().into(),
            Kind::Array => {
                let mut name = self.name(self.base(ty), names);
                for size in self.dimensions(ty) {
                    name += &format!("[{}]", size_name(size));
                }
                name
            }
            Kind::Parametric(_) => self.as_parametric(ty).map_or_else(String::new, |parametric| {
                let mut arguments = Vec::new();
                if !matches!(parametric.class, Class::TensorLayout | Class::TensorView) {
                    arguments.push(scalar.to_owned());
                }
                arguments.extend(parametric.arguments.iter().map(|&size| size_name(size)));
                format!("{}<{}>", parametric.class.name(), arguments.join(", "))
            }),
        }
    }
}
