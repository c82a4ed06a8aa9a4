//! Collecting a few items.

use smallvec::SmallVec;

pub trait Gather: Iterator + Sized {
    /// Like `collect`, which for a small vector costs several times as much and is not inlined.
    #[inline(always)]
    fn gather<const N: usize>(self) -> SmallVec<[Self::Item; N]> {
        let mut items = SmallVec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<T: Iterator> Gather for T {}
