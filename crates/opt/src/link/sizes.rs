//! How much of the interface a value of each type takes (GLSL 4.4.1, 4.4.2.1 and 4.4.3).

use rustc_hash::FxHashMap;
use spirant_analysis::Type;

use super::arrays;
use crate::ir::{Id, Program};

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// As an input or an output.
    pub locations: u32,
    /// The 32-bit parts of a scalar or a vector.
    /// It is 0 for a structure.
    pub components: u32,
    /// Its locations as a uniform of OpenGL.
    pub uniforms: u32,
    /// In a transform feedback buffer.
    pub bytes: u32,
    pub alignment: u32,
}

impl Size {
    /// An array of this many.
    /// What has no numbers, such as a sampler, takes one location.
    const OPAQUE: Size = Size { locations: 1, components: 0, uniforms: 1, bytes: 0, alignment: 0 };

    fn times(self, count: u32) -> Size {
        Size {
            locations: self.locations.saturating_mul(count),
            uniforms: self.uniforms.saturating_mul(count),
            bytes: self.bytes.saturating_mul(count),
            ..self
        }
    }

    /// A structure with one more member.
    fn followed_by(self, member: Size) -> Size {
        Size {
            locations: self.locations.saturating_add(member.locations),
            components: 0,
            uniforms: self.uniforms.saturating_add(member.uniforms),
            bytes: round_up(self.bytes, member.alignment).saturating_add(member.bytes),
            alignment: self.alignment.max(member.alignment),
        }
    }
}

/// The next multiple of an alignment. It saturates, as every sum here does.
pub fn round_up(bytes: u32, alignment: u32) -> u32 {
    bytes.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

/// The size of each type of a program.
pub struct Sizes {
    by_type: FxHashMap<Id, Size>,
}

impl Sizes {
    /// The globals must be in order, each after its parts.
    pub fn new(program: &Program) -> Sizes {
        let mut sizes = Sizes { by_type: FxHashMap::default() };
        for &ty in &program.globals {
            let of = |part: Id| sizes.of(program.resolve(part));
            let size = match program.decode_type(ty) {
                Type::Number(number) => {
                    let bytes = number.width / 8;
                    Size { components: bytes.div_ceil(4), bytes, alignment: bytes, ..Size::OPAQUE }
                }
                Type::Vector { component, count } => {
                    // A location has four components, and a double takes two of them.
                    let components = of(component).components.saturating_mul(count);
                    let locations = components.div_ceil(4);
                    Size { locations, components, uniforms: 1, ..of(component).times(count) }
                }
                Type::Matrix { column, count } => Size { uniforms: 1, ..of(column).times(count) },
                Type::Array { element, .. } => {
                    of(element).times(arrays::length(program, ty).unwrap_or(1))
                }
                Type::Struct { .. } => {
                    let size = program.ids(ty).map(of).fold(Size::default(), Size::followed_by);
                    Size { bytes: round_up(size.bytes, size.alignment), ..size }
                }
                _ => continue,
            };
            sizes.by_type.insert(ty, size);
        }
        sizes
    }

    pub fn of(&self, ty: Id) -> Size {
        self.by_type.get(&ty).copied().unwrap_or(Size::OPAQUE)
    }
}
