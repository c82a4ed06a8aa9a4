//! The modules and the text that calls give back.

use std::ffi::c_char;

use crate::ffi::{handle, release};

/// C sees the first two fields.
#[repr(C)]
pub struct spv_binary_t {
    code: *mut u32,
    word_count: usize,
    storage: Vec<u32>,
}

pub type spv_binary = *mut spv_binary_t;

pub fn new_binary(mut words: Vec<u32>) -> spv_binary {
    handle(spv_binary_t { code: words.as_mut_ptr(), word_count: words.len(), storage: words })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryDestroy(binary: spv_binary) {
    unsafe { release(binary) }
}

/// C sees the first two fields. The text ends with a zero that its length does not count.
#[repr(C)]
pub struct spv_text_t {
    start: *const c_char,
    length: usize,
    storage: Vec<u8>,
}

pub type spv_text = *mut spv_text_t;

pub fn new_text(mut bytes: Vec<u8>) -> spv_text {
    let length = bytes.len();
    bytes.push(0);
    handle(spv_text_t { start: bytes.as_ptr().cast(), length, storage: bytes })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextDestroy(text: spv_text) {
    unsafe { release(text) }
}
