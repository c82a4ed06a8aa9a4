//! The executable's allocator: a fixed arena that is handed out in order, and after that the
//! system's.
//!
//! A compilation lasts a few milliseconds, and up to half of that is the kernel handing out memory
//! one small page at a time. So all but the start of the arena asks for huge pages, and nothing in
//! it is ever freed. `docs/performance.md` gives the gain.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;
/// What a small shader needs, which is too little to pay for clearing a huge page.
const SMALL: usize = 256 << 10;
/// A job that needs such a block outgrows the small part, so the rest of that is better left
/// untouched.
const LARGE_BLOCK: usize = SMALL / 4;
const SIZE: usize = SMALL + 3 * HUGE_PAGE;
/// The number of Linux for the advice to use huge pages.
const MADV_HUGEPAGE: c_int = 14;

unsafe extern "C" {
    fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
}

/// Has glibc keep what is freed. A batch or the language server would otherwise give the same
/// megabytes back after each shader, and take page faults to get them again.
#[cfg(target_env = "gnu")]
fn keep_freed_memory() {
    use nix::libc::{M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, mallopt};

    for setting in [M_MMAP_THRESHOLD, M_TRIM_THRESHOLD] {
        // SAFETY: it only sets a number of glibc's allocator, under that allocator's lock.
        unsafe { mallopt(setting, 32 << 20) };
    }
}

struct Arena {
    /// With room to place the end of the small part on the boundary of a huge page.
    bytes: UnsafeCell<[u8; SIZE + HUGE_PAGE]>,
    /// The bytes from [`Arena::start`] that have been handed out.
    used: AtomicUsize,
}

// SAFETY: `used` only grows, and atomically, so no two callers are ever given the same bytes.
unsafe impl Sync for Arena {}

#[global_allocator]
static ARENA: Arena =
    Arena { bytes: UnsafeCell::new([0; SIZE + HUGE_PAGE]), used: AtomicUsize::new(0) };

impl Arena {
    /// The first byte to hand out, which lies `SMALL` bytes before the boundary of a huge page.
    #[inline]
    fn start(&self) -> *mut u8 {
        self.bytes
            .get()
            .cast::<u8>()
            .map_addr(|address| (address + SMALL).next_multiple_of(HUGE_PAGE) - SMALL)
    }

    /// `None` for a pointer that is not in the arena.
    #[inline]
    fn offset_of(&self, pointer: *mut u8) -> Option<usize> {
        let offset = pointer.addr().wrapping_sub(self.start().addr());
        (offset < SIZE).then_some(offset)
    }

    /// Moves the end of what is used from `from` to `to`, unless that is past the arena or another
    /// thread came first.
    #[inline]
    fn advance(&self, from: usize, to: usize) -> bool {
        let is_taken = to <= SIZE && self.used.compare_exchange(from, to, Relaxed, Relaxed).is_ok();

        // Only one call crosses the end of the small part, so the advice is given once.
        if is_taken && from <= SMALL && to > SMALL {
            // SAFETY: the range lies in `bytes`, and the advice changes no contents. Failing only
            // makes it slower.
            unsafe {
                madvise(self.start().wrapping_add(SMALL).cast(), SIZE - SMALL, MADV_HUGEPAGE)
            };
            #[cfg(target_env = "gnu")]
            keep_freed_memory();
        }
        is_taken
    }

    /// A new block, or `None` if the system's allocator must give it.
    #[inline]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let used = self.used.load(Relaxed);
        let first_free = if layout.size() >= LARGE_BLOCK { used.max(SMALL) } else { used };
        let start = self.start();
        let offset = (start.addr() + first_free).next_multiple_of(layout.align()) - start.addr();
        let is_taken = self.advance(used, offset.saturating_add(layout.size()));
        is_taken.then(|| start.wrapping_add(offset))
    }
}

// SAFETY: a block from the arena is aligned, lies within it and is handed out once, so it is still
// zero. A pointer outside the arena came from `System` with the same layout.
unsafe impl GlobalAlloc for Arena {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if self.offset_of(pointer).is_none() {
            unsafe { System.dealloc(pointer, layout) }
        }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(offset) = self.offset_of(pointer) else {
            return unsafe { System.realloc(pointer, layout, size) };
        };

        // The last block can grow where it is.
        if size <= layout.size() || self.advance(offset + layout.size(), offset + size) {
            return pointer;
        }

        // The caller vouches for the new layout, and the old block is `layout.size()` long.
        let moved = unsafe { self.alloc(Layout::from_size_align_unchecked(size, layout.align())) };
        if !moved.is_null() {
            unsafe { moved.copy_from_nonoverlapping(pointer, layout.size()) };
        }
        moved
    }
}
