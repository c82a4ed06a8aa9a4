//! How GLSL spells types, stages and formats.

use std::fmt::{self, Display, Formatter};

use spirant_analysis::Image;
use spirant_spirv::{Dim, Enumerant, ExecutionModel as Model, ImageFormat};

use crate::types::{Base, ImageType, Scalar};

impl Scalar {
    /// As GLSL spells it, such as `float` or `uint8_t`.
    pub fn name(self) -> &'static str {
        self.name_and_prefix().0
    }

    /// Its name, and what GLSL puts before `vec`, `mat` or `sampler` for it.
    fn name_and_prefix(self) -> (&'static str, &'static str) {
        match self {
            Scalar::Bool => ("bool", "b"),
            Scalar::I8 => ("int8_t", "i8"),
            Scalar::I16 => ("int16_t", "i16"),
            Scalar::I32 => ("int", "i"),
            Scalar::I64 => ("int64_t", "i64"),
            Scalar::U8 => ("uint8_t", "u8"),
            Scalar::U16 => ("uint16_t", "u16"),
            Scalar::U32 => ("uint", "u"),
            Scalar::U64 => ("uint64_t", "u64"),
            Scalar::F16 => ("float16_t", "f16"),
            Scalar::F32 => ("float", ""),
            Scalar::F64 => ("double", "d"),
            Scalar::BF16 => ("bfloat16_t", "bf16"),
            Scalar::E4M3 => ("floate4m3_t", "fe4m3"),
            Scalar::E5M2 => ("floate5m2_t", "fe5m2"),
            Scalar::Unknown => ("void", ""),
        }
    }

    fn prefix(self) -> &'static str {
        let (_, prefix) = self.name_and_prefix();
        prefix
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// As GLSL spells it, such as `mat3x2`. A structure has only its id here.
impl Display for Base {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Base::Scalar(scalar) => scalar.fmt(f),
            Base::Vector { scalar, count } => write!(f, "{}vec{count}", scalar.prefix()),
            Base::Matrix { scalar, columns, rows } if columns == rows => {
                write!(f, "{}mat{columns}", scalar.prefix())
            }
            Base::Matrix { scalar, columns, rows } => {
                write!(f, "{}mat{columns}x{rows}", scalar.prefix())
            }
            Base::Structure(id) => id.fmt(f),
            Base::Image(image) => image.fmt(f),
            Base::Sampler => f.write_str("sampler"),
            Base::AccelerationStructure => f.write_str("accelerationStructureEXT"),
            Base::Tensor => f.write_str("tensorARM"),
            Base::AtomicCounter => f.write_str("atomic_uint"),
            Base::Unknown => f.write_str("void"),
        }
    }
}

/// As GLSL spells it, such as `usampler2DArray`.
impl Display for ImageType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let family = match self.dim {
            Dim::SubpassData => "subpassInput",
            Dim::TileImageDataEXT => "attachmentEXT",
            _ if self.is_combined => "sampler",
            _ if self.is_storage => "image",
            _ => "texture",
        };
        let shape = Image {
            dim: self.dim,
            arrayed: self.is_arrayed.into(),
            multisampled: self.is_multisampled.into(),
            ..Image::default()
        };
        // Apart from its sampler, a texture's type does not say whether it is compared.
        let shadow = if self.is_combined && self.is_depth { "Shadow" } else { "" };
        write!(f, "{}{family}{}{shadow}", self.scalar.prefix(), shape.glsl_suffix())
    }
}

/// The file extension of a stage's shaders.
pub fn stage_name(model: Model) -> &'static str {
    match model {
        Model::Vertex => "vert",
        Model::TessellationControl => "tesc",
        Model::TessellationEvaluation => "tese",
        Model::Geometry => "geom",
        Model::Fragment => "frag",
        Model::GLCompute => "comp",
        Model::Kernel => "kernel",
        Model::TaskEXT | Model::TaskNV => "task",
        Model::MeshEXT | Model::MeshNV => "mesh",
        Model::RayGenerationKHR => "rgen",
        Model::IntersectionKHR => "rint",
        Model::AnyHitKHR => "rahit",
        Model::ClosestHitKHR => "rchit",
        Model::MissKHR => "rmiss",
        Model::CallableKHR => "rcall",
        _ => "unknown",
    }
}

/// The layout qualifier for a format.
pub fn format_name(format: ImageFormat) -> Option<String> {
    let name = format.name().filter(|_| format != ImageFormat::Unknown)?.to_lowercase();
    Some(
        name.replace("snorm", "_snorm")
            .replace("10a2", "10_a2")
            .replace("r11fg11fb10f", "r11f_g11f_b10f"),
    )
}
