//! How much of the interface a value of each type takes.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use super::arrays;
use crate::ir::{Id, Program};

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// As an input or an output.
    pub locations: u32,
    /// The 32-bit parts of a scalar or a vector.
    pub components: u32,
    /// Its locations as a uniform of OpenGL.
    pub uniforms: u32,
    /// In a transform feedback buffer.
    pub bytes: u32,
    pub alignment: u32,
}

impl Size {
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

pub fn round_up(bytes: u32, alignment: u32) -> u32 {
    bytes.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

pub struct Sizes(FxHashMap<Id, Size>);

impl Sizes {
    /// The globals must be in order, each after its parts.
    pub fn new(program: &Program) -> Sizes {
        let mut sizes = Sizes(FxHashMap::default());
        for &ty in &program.globals {
            let part = sizes.of(program.id(ty, 0));
            let size = match program[ty].op {
                Op::TypeInt | Op::TypeFloat => {
                    let bytes = program.word(ty, 0) / 8;
                    Size { components: bytes.div_ceil(4), bytes, alignment: bytes, ..part }
                }
                Op::TypeVector => {
                    let count = program.word(ty, 1);
                    let components = part.components.saturating_mul(count);
                    Size {
                        locations: components.div_ceil(4),
                        components,
                        uniforms: 1,
                        ..part.times(count)
                    }
                }
                Op::TypeMatrix => Size { uniforms: 1, ..part.times(program.word(ty, 1)) },
                Op::TypeArray => part.times(arrays::length(program, ty).unwrap_or(1)),
                Op::TypeStruct => {
                    let size = program
                        .ids(ty)
                        .map(|member| sizes.of(member))
                        .fold(Size::default(), Size::followed_by);
                    Size { bytes: round_up(size.bytes, size.alignment), ..size }
                }
                _ => continue,
            };
            sizes.0.insert(ty, size);
        }
        sizes
    }

    /// Anything else, such as a sampler, takes one location.
    pub fn of(&self, ty: Id) -> Size {
        self.0.get(&ty).copied().unwrap_or(Size { locations: 1, uniforms: 1, ..Size::default() })
    }
}
