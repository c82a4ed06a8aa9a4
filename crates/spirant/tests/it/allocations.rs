//! Bounds on the allocations of a typical compilation, so that a slow change shows without a timed
//! test.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use spirant::Compiler;
use spirant::glsl::Optimization;

thread_local! {
    /// Calls and bytes. Each test has a thread of its own.
    static ALLOCATED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Growing a block counts as one more allocation, since the default `realloc` calls `alloc`.
struct Counting;

// SAFETY: each call goes unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.with(|counts| counts.update(|(calls, bytes)| (calls + 1, bytes + layout.size())));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_compilation_allocates_little() {
    let empty = "#version 450\nvoid main() {}";
    let typical = include_str!("../../../../examples/pbr.frag");

    // About a tenth above the real figures. Lower them when those fall.
    let bounds = [
        ("empty.frag", empty, Optimization::None, 100, 26),
        ("pbr.frag", typical, Optimization::None, 295, 310),
        // With debug assertions, the optimizer also runs its verifier after each step.
        if cfg!(debug_assertions) {
            ("pbr.frag", typical, Optimization::Performance, 3630, 1500)
        } else {
            ("pbr.frag", typical, Optimization::Performance, 1730, 780)
        },
    ];

    let mut excesses = Vec::new();
    for (name, source, level, most_calls, most_kilobytes) in bounds {
        ALLOCATED.set((0, 0));
        Compiler::new().optimize(level).compile(name, source).unwrap();
        let (calls, bytes) = ALLOCATED.get();
        assert!(calls > 0, "nothing is counted");
        if calls > most_calls || bytes / 1000 > most_kilobytes {
            excesses.push(format!(
                "{name}, {level:?}: {calls} allocations of {} KB in all",
                bytes / 1000
            ));
        }
    }
    assert!(excesses.is_empty(), "{excesses:#?}");
}
