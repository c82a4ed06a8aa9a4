//! The types of samplers, textures, images and attachments.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImageKind {
    /// A texture with its sampler, such as `sampler2D`.
    Combined,
    Texture,
    Storage,
    Subpass,
    Attachment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimensions {
    One,
    Two,
    Three,
    Cube,
    Rect,
    Buffer,
    Multisample,
    External,
    Yuv,
}

/// Dimensions, and whether the image is arrayed and whether it is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ImageShape(u8);

impl ImageShape {
    pub const fn new(dimensions: Dimensions, arrayed: bool, shadow: bool) -> Self {
        Self((dimensions as u8) << 2 | (arrayed as u8) << 1 | shadow as u8)
    }

    /// Every combination, whether or not a type has it.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::new(Dimensions::Yuv, true, true).0).map(Self)
    }

    /// The bit that stands for this shape in a set of shapes.
    pub const fn bit(self) -> u64 {
        1 << self.0
    }

    pub fn dimensions(self) -> Dimensions {
        use Dimensions::*;
        [One, Two, Three, Cube, Rect, Buffer, Multisample, External, Yuv][usize::from(self.0 >> 2)]
    }

    pub fn is_arrayed(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn is_shadow(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn with_shadow(self, shadow: bool) -> Self {
        Self(self.0 & !1 | u8::from(shadow))
    }

    pub fn is_multisampled(self) -> bool {
        self.dimensions() == Dimensions::Multisample
    }

    pub fn has_levels(self) -> bool {
        !matches!(
            self.dimensions(),
            Dimensions::Rect | Dimensions::Buffer | Dimensions::Multisample
        )
    }

    /// The components of a direction or an offset.
    pub fn axes(self) -> u32 {
        match self.dimensions() {
            Dimensions::One | Dimensions::Buffer => 1,
            Dimensions::Three | Dimensions::Cube => 3,
            _ => 2,
        }
    }

    /// The components of a coordinate, with the layer.
    pub fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_arrayed())
    }

    /// The components of a size, with the number of layers.
    pub fn extents(self) -> u32 {
        self.coordinates() - u32::from(self.dimensions() == Dimensions::Cube)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image {
    pub kind: ImageKind,
    pub shape: ImageShape,
    /// An `ImageFormat`. Overloads and conversions ignore it.
    pub format: u8,
}

impl Image {
    pub const fn new(kind: ImageKind, shape: ImageShape) -> Self {
        Self { kind, shape, format: 0 }
    }

    pub(super) const fn pack(self) -> u32 {
        (self.format as u32) << 16 | (self.kind as u32) << 8 | self.shape.0 as u32
    }

    pub(super) fn unpack(bits: u32) -> Self {
        use ImageKind::*;
        let kind = [Combined, Texture, Storage, Subpass, Attachment][(bits >> 8 & 0xFF) as usize];
        Self { kind, shape: ImageShape(bits as u8), format: (bits >> 16) as u8 }
    }
}

/// The name without the prefix of its scalar.
impl fmt::Display for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind =
            ["sampler", "texture", "image", "subpassInput", "attachmentEXT"][self.kind as usize];
        let dimensions = [
            "1D",
            "2D",
            "3D",
            "Cube",
            "2DRect",
            "Buffer",
            "2DMS",
            "ExternalOES",
            "External2DY2YEXT",
        ];
        let mut dimensions = dimensions[self.shape.dimensions() as usize];
        // An attachment is always 2D, which its name leaves out.
        if matches!(self.kind, ImageKind::Subpass | ImageKind::Attachment) {
            dimensions = &dimensions[2..];
        }

        let array = if self.shape.is_arrayed() { "Array" } else { "" };
        let shadow = if self.shape.is_shadow() { "Shadow" } else { "" };
        write!(out, "{kind}{dimensions}{array}{shadow}")
    }
}
