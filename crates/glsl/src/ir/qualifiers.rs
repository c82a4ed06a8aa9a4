//! The qualifiers of a declaration.

use super::Layout;

/// GLSL §4.3 and §4.6, with the storages that extensions add.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    /// A local, a plain global or an input parameter.
    #[default]
    None,
    Const,
    In,
    Out,
    InOut,
    /// The checker replaces these two by `In` or `Out`.
    Attribute,
    Varying,
    /// A fragment output, as GL_EXT_gpu_shader4 writes it.
    VaryingOut,
    Uniform,
    Buffer,
    Shared,
    Payload,
    PayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
    HitObjectAttributeNv,
    HitObjectAttributeExt,
    TaskPayload,
    TileImage,
    ResourceHeap,
    SamplerHeap,
    /// Given by `spirv_storage_class`.
    Intrinsic,
}

impl Storage {
    /// The qualifier as a shader writes it.
    pub fn word(self) -> &'static str {
        match self {
            Self::None => "no storage",
            Self::Const => "const",
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
            Self::Attribute => "attribute",
            Self::Varying => "varying",
            Self::VaryingOut => "varying out",
            Self::Uniform => "uniform",
            Self::Buffer => "buffer",
            Self::Shared => "shared",
            Self::Payload => "rayPayloadEXT",
            Self::PayloadIn => "rayPayloadInEXT",
            Self::HitAttribute => "hitAttributeEXT",
            Self::CallableData => "callableDataEXT",
            Self::CallableDataIn => "callableDataInEXT",
            Self::HitObjectAttributeNv => "hitObjectAttributeNV",
            Self::HitObjectAttributeExt => "hitObjectAttributeEXT",
            Self::TaskPayload => "taskPayloadSharedEXT",
            Self::TileImage => "tileImageEXT",
            Self::ResourceHeap => "resourceheap",
            Self::SamplerHeap => "samplerheap",
            Self::Intrinsic => "spirv_storage_class",
        }
    }

    /// The storage that shares its locations with this one.
    pub fn outgoing(self) -> Self {
        match self {
            Self::PayloadIn => Self::Payload,
            Self::CallableDataIn => Self::CallableData,
            other => other,
        }
    }

    /// Whether a global of this storage passes between stages.
    pub fn is_varying(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    pub fn is_output_parameter(self) -> bool {
        matches!(self, Self::Out | Self::InOut)
    }

    pub fn is_resource(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }

    pub fn is_ray_data(self) -> bool {
        (Self::Payload as u8..=Self::HitObjectAttributeExt as u8).contains(&(self as u8))
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Self::ResourceHeap | Self::SamplerHeap)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    #[inline]
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Low | Self::Medium)
    }
}

/// A set of the qualifiers that are one word and take no value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(u32);

/// Gives each name the next bit.
macro_rules! flags {
    ($bit:expr;) => {};
    ($bit:expr; $name:ident $($rest:ident)*) => {
        pub const $name: Self = Self(1 << ($bit));
        flags!($bit + 1; $($rest)*);
    };
}

impl Flags {
    flags!(0; INVARIANT PRECISE CENTROID SAMPLE PATCH FLAT SMOOTH NO_PERSPECTIVE
        EXPLICIT_INTERPOLATION PER_VERTEX PER_PRIMITIVE PER_VIEW PER_TASK COHERENT DEVICE_COHERENT
        QUEUE_FAMILY_COHERENT WORKGROUP_COHERENT SUBGROUP_COHERENT SHADER_CALL_COHERENT NONPRIVATE
        VOLATILE RESTRICT READ_ONLY WRITE_ONLY NONTEMPORAL NONUNIFORM BY_REFERENCE LITERAL
        SUBROUTINE);

    pub const NONE: Self = Self(0);
    pub const AUXILIARY: Self = Self::span(Self::CENTROID, Self::PATCH);
    pub const INTERPOLATION: Self = Self::span(Self::FLAT, Self::EXPLICIT_INTERPOLATION);
    /// Those that only an input or output can have.
    pub const VARYING: Self = Self::span(Self::CENTROID, Self::PER_TASK);
    pub const ANY_COHERENT: Self = Self::span(Self::COHERENT, Self::SHADER_CALL_COHERENT);
    /// Those that say how other invocations see an access.
    pub const SYNCHRONIZED: Self = Self::span(Self::COHERENT, Self::VOLATILE);
    pub const MEMORY: Self = Self::span(Self::COHERENT, Self::NONTEMPORAL);
    /// Those that can keep a shader from reading something.
    pub const UNREADABLE: Self = Self::WRITE_ONLY.with(Self::EXPLICIT_INTERPOLATION);

    /// All flags from one to another, in the order of the list above.
    const fn span(first: Self, last: Self) -> Self {
        Self((last.0 << 1) - first.0)
    }

    #[inline]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether any of `other` is set.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    pub precision: Precision,
    pub flags: Flags,
    pub layout: Layout,
    /// The range of its `spirv_…` qualifiers in the program's intrinsics.
    pub intrinsics: (u32, u32),
}

impl Qualifiers {
    pub fn of(storage: Storage) -> Self {
        Self { storage, ..Self::default() }
    }

    pub fn has_intrinsics(&self) -> bool {
        self.intrinsics.0 != self.intrinsics.1
    }
}
