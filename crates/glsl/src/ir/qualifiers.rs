//! The qualifiers of a declaration.

use smallvec::SmallVec;
use spirant_spirv::ExecutionMode;

use crate::builtins::{At, LayoutRow};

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
    Shared,
    Packed,
}

/// What a layout qualifier sets. A later item replaces an earlier one of the same key, except for
/// `Mode`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Location,
    Component,
    Index,
    Binding,
    Set,
    Offset,
    Align,
    Packing,
    RowMajor,
    Format,
    ConstantId,
    PushConstant,
    ShaderRecord,
    HitObjectRecord,
    InputAttachmentIndex,
    TileAttachment,
    BufferReference,
    ReferenceAlign,
    Bank,
    MemberOffset,
    DescriptorHeap,
    DescriptorStride,
    DescriptorSize,
    HeapOffset,
    BufferType,
    BindlessSampler,
    BindlessImage,
    XfbBuffer,
    XfbStride,
    XfbOffset,
    Stream,
    OriginUpperLeft,
    PixelCenterInteger,
    Passthrough,
    ViewportRelative,
    SecondaryViewOffset,
    OverrideCoverage,
    SubroutineIndex,
    // The rest describe the whole shader.
    Mode,
    InputPrimitive,
    OutputPrimitive,
    Spacing,
    Order,
    Depth,
    Interlock,
    Derivatives,
    MaxVertices,
    MaxPrimitives,
    Invocations,
    LocalSizeX,
    LocalSizeY,
    LocalSizeZ,
    LocalSizeIdX,
    LocalSizeIdY,
    LocalSizeIdZ,
    TileRateX,
    TileRateY,
    TileRateZ,
    NumViews,
    Blend,
    PrimitiveCulling,
    VariableGroupSize,
}

impl Key {
    /// Those whose value is an execution mode.
    pub const MODES: [Self; 8] = [
        Self::Mode,
        Self::InputPrimitive,
        Self::OutputPrimitive,
        Self::Spacing,
        Self::Order,
        Self::Depth,
        Self::Interlock,
        Self::Derivatives,
    ];
    pub const LOCAL_SIZE: [Self; 3] = [Self::LocalSizeX, Self::LocalSizeY, Self::LocalSizeZ];
    pub const LOCAL_SIZE_ID: [Self; 3] =
        [Self::LocalSizeIdX, Self::LocalSizeIdY, Self::LocalSizeIdZ];
    pub const TILE_RATE: [Self; 3] = [Self::TileRateX, Self::TileRateY, Self::TileRateZ];
    /// The blocks that the application fills without binding a descriptor.
    pub const RECORDS: [Self; 3] = [Self::PushConstant, Self::ShaderRecord, Self::HitObjectRecord];

    pub fn describes_shader(self) -> bool {
        self as u8 >= Self::Mode as u8
    }
}

#[derive(Clone, Copy)]
pub struct LayoutItem {
    pub key: Key,
    pub value: u32,
    /// `None` if the shader did not write it here.
    pub row: Option<At<LayoutRow>>,
}

/// The layout qualifiers of a declaration or of a whole shader (GLSL §4.4).
#[derive(Clone, Default)]
pub struct Layout(pub SmallVec<[LayoutItem; 2]>);

impl Layout {
    #[inline]
    pub fn item(&self, key: Key) -> Option<&LayoutItem> {
        self.0.iter().find(|item| item.key == key)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        self.item(key).map(|item| item.value)
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    #[inline]
    pub fn has_any(&self, keys: &[Key]) -> bool {
        self.0.iter().any(|item| keys.contains(&item.key))
    }

    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.0.iter().any(|item| item.key == Key::Mode && item.value == mode.0)
    }

    pub fn put(&mut self, item: LayoutItem) {
        let is_replaced = |old: &&mut LayoutItem| {
            old.key == item.key && (item.key != Key::Mode || old.value == item.value)
        };
        match self.0.iter_mut().find(is_replaced) {
            Some(old) => *old = item,
            None => self.0.push(item),
        }
    }

    pub fn set(&mut self, key: Key, value: u32) {
        self.put(LayoutItem { key, value, row: None });
    }

    pub fn remove(&mut self, key: Key) {
        self.0.retain(|item| item.key != key);
    }

    /// Takes these keys from `outer` where it has them and this does not.
    pub fn inherit(&mut self, outer: &Self, keys: &[Key]) {
        for &key in keys {
            if let (None, Some(value)) = (self.get(key), outer.get(key)) {
                self.set(key, value);
            }
        }
    }

    pub fn packing(&self) -> Option<Packing> {
        use Packing::*;
        self.get(Key::Packing).map(|value| [Std140, Std430, Scalar, Shared, Packed][value as usize])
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
