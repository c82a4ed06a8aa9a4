//! What `layout(…)` says about a declaration or a whole shader.

use smallvec::SmallVec;
use spirant_spirv::ExecutionMode;

use crate::builtins::{At, LayoutRow};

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

    #[inline]
    fn bit(self) -> u64 {
        const { assert!((Self::VariableGroupSize as u32) < u64::BITS) };
        1 << self as u32
    }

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
#[derive(Default)]
pub struct Layout {
    /// A bit for each key among the items. Most questions are about a key that is not there.
    keys: u64,
    items: SmallVec<[LayoutItem; 3]>,
}

impl Clone for Layout {
    /// Most are empty, and `SmallVec` is slow to clone even then.
    #[inline]
    fn clone(&self) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self { keys: self.keys, items: SmallVec::from_slice(&self.items) }
    }
}

impl Layout {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.keys == 0
    }

    #[inline]
    pub fn items(&self) -> &[LayoutItem] {
        &self.items
    }

    #[inline]
    pub fn item(&self, key: Key) -> Option<&LayoutItem> {
        if self.has(key) { self.search(key) } else { None }
    }

    #[inline(never)]
    fn search(&self, key: Key) -> Option<&LayoutItem> {
        self.items.iter().find(|item| item.key == key)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        self.item(key).map(|item| item.value)
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.keys & key.bit() != 0
    }

    #[inline]
    pub fn has_any(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.has(key))
    }

    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.items.iter().any(|item| item.key == Key::Mode && item.value == mode.0)
    }

    pub fn put(&mut self, item: LayoutItem) {
        let is_replaced = |old: &&mut LayoutItem| {
            old.key == item.key && (item.key != Key::Mode || old.value == item.value)
        };
        match self.items.iter_mut().find(is_replaced) {
            Some(old) => *old = item,
            None => self.items.push(item),
        }
        self.keys |= item.key.bit();
    }

    pub fn set(&mut self, key: Key, value: u32) {
        self.put(LayoutItem { key, value, row: None });
    }

    pub fn remove(&mut self, key: Key) {
        if self.has(key) {
            self.retain(|item| item.key != key);
        }
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&LayoutItem) -> bool) {
        self.items.retain(|item| is_kept(item));
        self.keys = self.items.iter().fold(0, |keys, item| keys | item.key.bit());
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
