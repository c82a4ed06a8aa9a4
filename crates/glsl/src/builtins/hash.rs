//! The hash of the name index, which the build script shares.

pub const SLOTS: usize = 8192;

#[inline]
pub fn slot(namespace: u8, name: &str) -> usize {
    let hash = name.bytes().fold(u32::from(namespace), |hash, byte| hash.wrapping_mul(33) ^ u32::from(byte));
    (hash.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}
