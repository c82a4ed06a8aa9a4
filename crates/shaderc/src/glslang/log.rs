//! Text that C reads through a pointer, and the errors that go into it.

use std::ffi::c_char;

use spirant::Diagnostics;
use spirant::glsl::Report;

use crate::ffi::guard;

/// It is empty or ends with a zero.
#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn new(mut text: String) -> Self {
        text.push('\0');
        Self(text)
    }

    pub fn append(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.pop();
            self.0.extend([text, "\0"]);
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.strip_suffix('\0').unwrap_or_default()
    }

    /// It holds until the text changes.
    pub fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { c"".as_ptr() } else { self.0.as_ptr().cast() }
    }
}

pub fn error(message: impl Into<String>) -> Diagnostics {
    Report::error(message.into()).into()
}

/// Does a step of a compilation, and makes an error of a panic.
pub fn attempt<T>(step: impl FnOnce() -> Result<T, Diagnostics>) -> Result<T, Diagnostics> {
    guard(step).unwrap_or_else(|bug| Err(error(bug)))
}
