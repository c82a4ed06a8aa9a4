//! Types as a shader spells them, for messages.

use spirant_fold::ScalarType;
use spirant_syntax::Interner;

use super::{Class, Kind, Size, Type, Types};

/// For each scalar type, its name and the prefix of its vectors, matrices and images.
const SCALARS: &str = "bool:b int8_t:i8 int16_t:i16 int:i int64_t:i64 uint8_t:u8 uint16_t:u16 uint:u uint64_t:u64 \
    float16_t:f16 float: double:d bfloat16_t:bf16 floate4m3_t:fe4m3 floate5m2_t:fe5m2 floate2m1_t:fe2m1 \
    floate2m3_t:fe2m3 floate3m2_t:fe3m2 floatue8m0_t:fue8m0 floatmxint8_t:fmxint8";
const SIMPLES: &str = "<error> void string function atomic_uint sampler samplerShadow accelerationStructureEXT \
    rayQueryEXT hitObjectNV hitObjectEXT";
const CLASSES: &str =
    "vector coopmat coopmatNV coopvecNV tensorLayoutNV tensorViewNV tensorARM spirv_type";

fn nth(words: &'static str, index: usize) -> &'static str {
    words.split(' ').nth(index).unwrap_or_default()
}

fn scalar_names(scalar: ScalarType) -> (&'static str, &'static str) {
    nth(SCALARS, scalar as usize).split_once(':').unwrap_or_default()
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
        nth(CLASSES, self as usize)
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
            Kind::Simple(simple) => nth(SIMPLES, simple as usize).into(),
            Kind::Struct(id) | Kind::Reference(id) => {
                self[id].name.map_or("struct", |name| names.text(name)).into()
            }
            Kind::Intrinsic(_) => Class::Spirv.name().into(),
            Kind::Array => {
                let arrays = std::iter::successors(self.as_array(ty), |&(element, _)| {
                    self.as_array(element)
                });
                arrays.fold(self.name(self.base(ty), names), |name, (_, size)| {
                    format!("{name}[{}]", size_name(size))
                })
            }
            Kind::Parametric(_) => self.as_parametric(ty).map_or_else(String::new, |parametric| {
                let has_scalar =
                    !matches!(parametric.class, Class::TensorLayout | Class::TensorView);
                let sizes = parametric.arguments.iter().map(|&size| size_name(size));
                let arguments: Vec<String> =
                    has_scalar.then(|| scalar.into()).into_iter().chain(sizes).collect();
                format!("{}<{}>", parametric.class.name(), arguments.join(", "))
            }),
        }
    }
}
