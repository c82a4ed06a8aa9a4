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
    // Both ends, the middle and the length tell most names apart, and take no loop to read.
    let bytes = name.as_bytes();
    let word = |start: usize| {
        bytes[start..].first_chunk().map_or(0, |&word| u64::from(u32::from_le_bytes(word)))
    };
    let sample = match *bytes {
        [] => 0,
        [first] => first.into(),
        [first, last] => u16::from_le_bytes([first, last]).into(),
        [first, middle, last] => u32::from_le_bytes([first, middle, last, 0]).into(),
        _ => word(0) ^ word(bytes.len() / 2 - 2) << 15 ^ word(bytes.len() - 4) << 32,
    };

    // The multiplication mixes it all into the top bits, which choose the slot.
    let salt = u64::from(namespace) << 8 | bytes.len() as u64;
    let hash = (sample.wrapping_add(salt << 24).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
    ((hash >> (32 - SLOTS.ilog2())) as usize, hash as u16)
}
