//! Testing sixteen bytes at once, with a bit for each result.

use std::ops::RangeInclusive;

/// How many bytes are tested at once.
pub(crate) const CHUNK: usize = 16;

/// A set of ASCII characters. Each is a constant, so the loops over its ranges are unrolled.
#[derive(Clone, Copy)]
pub(crate) struct ByteSet(pub(crate) &'static [RangeInclusive<u8>]);

impl ByteSet {
    #[inline(always)]
    pub(crate) const fn has(self, byte: u8) -> bool {
        let mut index = 0;
        while index < self.0.len() {
            if *self.0[index].start() <= byte && byte <= *self.0[index].end() {
                return true;
            }
            index += 1;
        }
        false
    }

    /// Bit `i` tells whether byte `i` is in the set.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn test(self, bytes: &[u8; CHUNK]) -> u16 {
        use std::arch::x86_64::*;

        // SAFETY: the target has SSE2, and the load reads just the chunk, at any alignment.
        unsafe {
            let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
            let mut found = _mm_setzero_si128();
            for range in self.0 {
                let first = *range.start() as i8;
                let last = *range.end() as i8;
                let inside = if first == last {
                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(first))
                } else {
                    // The sum makes the bytes of the range the largest signed ones.
                    let moved = _mm_add_epi8(bytes, _mm_set1_epi8(i8::MAX - last));
                    _mm_cmpgt_epi8(moved, _mm_set1_epi8(i8::MAX - last + first - 1))
                };
                found = _mm_or_si128(found, inside);
            }
            _mm_movemask_epi8(found) as u16
        }
    }

    /// Bit `i` tells whether byte `i` is in the set.
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    #[inline(always)]
    pub(crate) fn test(self, bytes: &[u8; CHUNK]) -> u16 {
        let bytes = u128::from_le_bytes(*bytes);
        u16::from_le_bytes([self.test_eight(bytes as u64), self.test_eight((bytes >> 64) as u64)])
    }

    /// The same on any processor, for eight bytes that lie side by side in a number.
    #[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
    #[inline(always)]
    fn test_eight(self, bytes: u64) -> u8 {
        let each = |byte| u64::from_le_bytes([byte; 8]);
        // Without their top bits, the sums below cannot carry from one byte into the next.
        let ascii = bytes & each(0x7f);
        let mut found = 0;
        for range in self.0 {
            // The first sum reaches the top bit from the start on, and the second past the end.
            found |= (ascii + each(0x80 - range.start())) ^ (ascii + each(0x7f - range.end()));
        }
        // The product has a copy of each of the top bits in its highest byte.
        ((found & !bytes & each(0x80)).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    }

    /// The first offset from `at` whose byte is in the set, or else the end.
    #[inline(always)]
    pub(crate) fn find(self, bytes: &[u8], at: usize) -> usize {
        self.search(bytes, at, true)
    }

    /// The first offset from `at` whose byte is not in the set, or else the end.
    #[inline(always)]
    pub(crate) fn pass(self, bytes: &[u8], at: usize) -> usize {
        self.search(bytes, at, false)
    }

    #[inline(always)]
    fn search(self, bytes: &[u8], mut at: usize, wants_member: bool) -> usize {
        while let Some(chunk) = bytes[at..].first_chunk() {
            let found = if wants_member { self.test(chunk) } else { !self.test(chunk) };
            if found != 0 {
                return at + found.trailing_zeros() as usize;
            }
            at += CHUNK;
        }
        while at < bytes.len() && self.has(bytes[at]) != wants_member {
            at += 1;
        }
        at
    }
}

#[test]
fn all_ways_of_testing_agree_on_each_byte_in_each_place() {
    let set = ByteSet(&[1..=2, b'_'..=b'_', b'a'..=b'z', 0x7e..=0x7f]);
    for byte in 0..=u8::MAX {
        for (place, other) in (0..CHUNK).flat_map(|place| [(place, 0), (place, u8::MAX)]) {
            let mut chunk = [other; CHUNK];
            chunk[place] = byte;
            let expected = u16::from(set.has(byte)) << place;
            let low = u128::from_le_bytes(chunk) as u64;
            assert_eq!((set.test(&chunk), set.test_eight(low)), (expected, expected as u8));
        }
    }
}
