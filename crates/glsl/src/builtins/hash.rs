//! The namespaces and the hash of the name index, which the build script shares.

pub const SLOTS: usize = 4096;

/// The names of layout qualifiers, attributes and extensions stand apart from the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Namespace {
    Attributes = b'a',
    Layouts = b'l',
    Names = b'n',
    Extensions = b'x',
}

/// The first slot to try, and a tag that tells most other names apart without reading them.
#[inline]
pub fn slot_and_tag(namespace: u8, name: &str) -> (usize, u16) {
    // Bernstein's hash is cheap for short names. The multiplication then mixes it into the top
    // bits, which choose the slot.
    let hash = name
        .bytes()
        .fold(u32::from(namespace), |hash, byte| hash.wrapping_mul(33) ^ u32::from(byte));
    let hash = hash.wrapping_mul(0x9E37_79B1);
    ((hash >> (32 - SLOTS.ilog2())) as usize, hash as u16)
}
