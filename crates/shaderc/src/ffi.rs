//! Between the pointers of C and the values of Rust. Each function takes null, and otherwise relies
//! on the contract at the crate's root.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

/// Keeps a panic on this side of the interface, and gives a message in its place.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T, &'static str> {
    keep_freed_memory();
    catch_unwind(AssertUnwindSafe(work)).map_err(|_panic| "spirant failed; this is a bug")
}

/// glibc keeps twice as much free memory as the largest block that the process has freed, and gives
/// the rest back. Without such a block, each large shader takes its pages from the kernel again.
/// This one is never touched, and a program's own settings of `malloc` still prevail.
fn keep_freed_memory() {
    static ONCE: Once = Once::new();
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        ONCE.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20))));
    }
}

pub unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

pub unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    unsafe { items(start.cast(), length) }
}

pub unsafe fn text(start: *const c_char, length: usize) -> String {
    String::from_utf8_lossy(unsafe { bytes(start, length) }).into_owned()
}

/// The bytes of a string that ends with a zero.
pub unsafe fn terminated_bytes<'a>(start: *const c_char) -> Option<&'a [u8]> {
    if start.is_null() { None } else { Some(unsafe { CStr::from_ptr(start) }.to_bytes()) }
}

/// Hands a value to C, which gives it back to [`release`].
pub fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// Writes to an output parameter.
pub unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        unsafe { place.write(value) }
    }
}

pub unsafe fn terminated_text(start: *const c_char) -> Option<String> {
    unsafe { terminated_bytes(start) }.map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

/// An array of strings that end with a zero, without those that are null.
pub unsafe fn terminated_texts(start: *const *const c_char, count: usize) -> Vec<String> {
    unsafe { items(start, count).iter().filter_map(|&text| terminated_text(text)).collect() }
}
