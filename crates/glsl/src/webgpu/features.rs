//! The parts of SPIR-V that WebGPU has, and names for those that it lacks. Its optional features
//! count as its own: immediates, `f16`, subgroups, clip distances, dual sources and the primitive
//! index.

use spirant_analysis::{Image, Type};
use spirant_spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat, NumberKind,
    Op, StorageClass,
};

/// What follows "WebGPU lacks".
pub type Feature = String;

pub fn has_capability(capability: Capability) -> bool {
    use Capability as C;
    matches!(
        capability,
        C::Shader
            | C::Matrix
            | C::Float16
            | C::StorageBuffer16BitAccess
            | C::UniformAndStorageBuffer16BitAccess
            | C::StoragePushConstant16
            | C::StorageInputOutput16
            | C::ClipDistance
            | C::CullDistance
            | C::Geometry
            | C::SampleRateShading
            | C::DerivativeControl
            | C::ImageQuery
            | C::Sampled1D
            | C::Image1D
            | C::SampledCubeArray
            | C::StorageImageExtendedFormats
            | C::GroupNonUniform
            | C::GroupNonUniformVote
            | C::GroupNonUniformArithmetic
            | C::GroupNonUniformBallot
            | C::GroupNonUniformShuffle
            | C::GroupNonUniformShuffleRelative
            | C::GroupNonUniformQuad
    )
}

pub fn of_stage(model: ExecutionModel) -> Option<Feature> {
    use ExecutionModel as M;
    let name = match model {
        M::Vertex | M::Fragment | M::GLCompute => return None,
        M::TessellationControl | M::TessellationEvaluation => "tessellation shaders",
        M::Geometry => "geometry shaders",
        M::TaskEXT | M::TaskNV | M::MeshEXT | M::MeshNV => "task and mesh shaders",
        _ => "ray tracing",
    };
    Some(name.into())
}

pub fn of_mode(mode: ExecutionMode) -> Option<Feature> {
    use ExecutionMode as M;
    match mode {
        M::OriginUpperLeft | M::LocalSize | M::DepthReplacing => None,
        M::DepthGreater | M::DepthLess | M::DepthUnchanged => None,
        M::EarlyFragmentTests => Some("early fragment tests".into()),
        _ => Some(format!("the execution mode {mode}")),
    }
}

pub fn of_built_in(built_in: BuiltIn) -> Option<Feature> {
    use BuiltIn as B;
    let name = match built_in {
        B::Position | B::ClipDistance | B::VertexIndex | B::InstanceIndex => return None,
        B::FragCoord | B::FrontFacing | B::FragDepth | B::SampleId | B::PrimitiveId => return None,
        B::SampleMask | B::LocalInvocationId | B::LocalInvocationIndex => return None,
        B::GlobalInvocationId | B::WorkgroupId | B::NumWorkgroups | B::WorkgroupSize => {
            return None;
        }
        B::SubgroupSize | B::SubgroupLocalInvocationId => return None,
        B::SubgroupId | B::NumSubgroups => return None,
        B::PointSize | B::PointCoord => "points that are wider than a pixel",
        B::CullDistance => "cull distances",
        B::ViewIndex => "multiview",
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => "barycentric coordinates",
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => "variable shading rates",
        B::ResourceHeapEXT | B::SamplerHeapEXT => "descriptor heaps",
        _ => return Some(format!("the built-in {built_in}")),
    };
    Some(name.into())
}

pub fn of_decoration(decoration: Decoration, value: u32) -> Option<Feature> {
    match decoration {
        Decoration::BuiltIn => of_built_in(BuiltIn(value)),
        Decoration::Component if value != 0 => Some("variables that share a location".into()),
        Decoration::PerVertexKHR => Some("inputs for each vertex".into()),
        Decoration::XfbBuffer => Some("transform feedback".into()),
        _ => None,
    }
}

pub fn is_float(ty: Type<'_>) -> bool {
    matches!(ty, Type::Number(number) if matches!(number.kind, NumberKind::Float(_)))
}

/// Of the type itself, and not of its parts.
pub fn of_type(ty: Type<'_>) -> Option<Feature> {
    use StorageClass as S;
    let name = match ty {
        Type::Number(number) => {
            return match (is_float(ty), number.width) {
                (true, 16) | (_, 32) => None,
                (true, width) => Some(format!("{width}-bit floats")),
                (false, width) => Some(format!("{width}-bit integers")),
            };
        }
        Type::Image(image) => return of_image(image).map(Into::into),
        Type::Pointer { class, .. } => match class {
            S::UniformConstant | S::Uniform | S::StorageBuffer | S::PushConstant => return None,
            S::Input | S::Output | S::Workgroup | S::Private | S::Function => return None,
            S::PhysicalStorageBuffer => "buffer references",
            S::Image => "atomic operations on images",
            _ => return Some(format!("the storage class {class}")),
        },
        Type::AccelerationStructure | Type::Other(Op::TypeRayQueryKHR) => "ray tracing",
        Type::UntypedPointer { .. } => "descriptor heaps",
        Type::CooperativeMatrix(_) => "cooperative matrices",
        _ => return None,
    };
    Some(name.into())
}

fn of_image(image: Image) -> Option<&'static str> {
    use ImageFormat as F;
    let is_arrayed = image.arrayed == 1;
    Some(match image.dim {
        Dim::SubpassData => "input attachments",
        Dim::Buffer => "texel buffers",
        Dim::Rect => "rectangle textures",
        Dim::Dim1D if is_arrayed || image.depth == 1 => "1D textures with layers or depth",
        _ if is_arrayed && image.multisampled == 1 => "multisampled textures with layers",
        _ if !image.is_storage() => return None,
        Dim::Cube => "cube maps as storage images",
        _ if image.multisampled == 1 => "multisampled storage images",
        _ => match image.format {
            F::Unknown => "storage images without a format",
            F::R16 | F::Rg16 | F::Rgba16 | F::R16Snorm | F::Rg16Snorm | F::Rgba16Snorm => {
                "storage images of normalized 16-bit numbers"
            }
            _ => return None,
        },
    })
}

/// The instructions that need no capability beyond those above, or that deserve a plainer name than
/// their capability has. Each is the start of an opcode's name.
pub const INSTRUCTIONS: [(&str, &str); 13] = [
    ("OpImageSparse", "sparse textures"),
    ("OpImageQueryLod", "`textureQueryLod`"),
    ("OpDemoteToHelper", "`demote`, though its `discard` does the same"),
    ("OpTerminateInvocation", "`terminateInvocation`"),
    ("OpIsHelperInvocation", "`helperInvocationEXT`"),
    ("OpAtomicF", "atomic operations on floats"),
    ("OpGroupNonUniformElect", "`subgroupElect` in SPIR-V"),
    ("OpGroupNonUniformAllEqual", "`subgroupAllEqual`"),
    ("OpGroupNonUniformInverseBallot", "operations on ballots"),
    ("OpGroupNonUniformBallotBit", "operations on ballots"),
    ("OpGroupNonUniformBallotFind", "operations on ballots"),
    ("OpGroupNonUniformLogical", "logical operations on subgroups"),
    ("OpRayQuery", "ray tracing"),
];
