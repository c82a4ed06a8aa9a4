//! Includes through the caller's functions.

use std::ffi::{CString, c_char, c_int, c_void};

use spirant::Source;
use spirant::glsl::{IncludeKind, IncludeRequest, Includer, name_from_bytes, name_to_bytes};

use crate::ffi::{bytes, terminated_bytes, text};

/// `glsl_include_result_t`. Without a name the file was not found, and the data may say why.
#[repr(C)]
pub struct IncludeResult {
    name: *const c_char,
    data: *const c_char,
    length: usize,
}

type Find = unsafe extern "C" fn(
    context: *mut c_void,
    name: *const c_char,
    includer_name: *const c_char,
    depth: usize,
) -> *mut IncludeResult;

type Release = unsafe extern "C" fn(context: *mut c_void, result: *mut IncludeResult) -> c_int;

/// `glsl_include_callbacks_t`, and the context that follows it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Callbacks {
    system: Option<Find>,
    local: Option<Find>,
    release: Option<Release>,
    context: *mut c_void,
}

impl Callbacks {
    pub fn can_find(&self) -> bool {
        self.system.is_some() || self.local.is_some()
    }
}

/// As glslang does, it holds each result until its file ends, since includers keep stacks of
/// folders by that.
pub struct CallbackIncluder {
    callbacks: Callbacks,
    /// The files that are being read, the outermost first.
    open: Vec<*mut IncludeResult>,
}

impl CallbackIncluder {
    pub fn new(callbacks: Callbacks) -> Self {
        Self { callbacks, open: Vec::new() }
    }

    fn close_all_but(&mut self, count: usize) {
        for result in self.open.drain(count.min(self.open.len())..).rev() {
            if let Some(release) = self.callbacks.release {
                unsafe { release(self.callbacks.context, result) };
            }
        }
    }

    fn find(&mut self, find: Option<Find>, request: &IncludeRequest<'_>) -> Result<Source, String> {
        const NOT_FOUND: &str = "the includer did not find it";
        let terminated =
            |name: &[u8]| CString::new(name).map_err(|_| "a file's name cannot hold a zero byte");
        let name = terminated(request.name.as_bytes())?;
        // A source string without a name is known by its number.
        let is_unnamed = request.depth == 1 && request.from.parse::<u32>().is_ok();
        let from = terminated(&name_to_bytes(if is_unnamed { "" } else { request.from }))?;

        // SAFETY: the caller gave these functions, and a result lives until it is released.
        unsafe {
            let context = self.callbacks.context;
            let result =
                find.ok_or(NOT_FOUND)?(context, name.as_ptr(), from.as_ptr(), request.depth);
            let file = result.as_ref().ok_or(NOT_FOUND)?;
            self.open.push(result);

            let name = terminated_bytes(file.name).unwrap_or_default();
            if !name.is_empty() {
                return Ok(Source::from_bytes(
                    name_from_bytes(name),
                    bytes(file.data, file.length),
                ));
            }
            let reason = text(file.data, file.length);
            self.close_all_but(self.open.len() - 1);
            Err(if reason.is_empty() { NOT_FOUND.into() } else { reason })
        }
    }
}

impl Includer for CallbackIncluder {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        // Nobody says when a file ends, but the depth tells which are still open.
        self.close_all_but(request.depth.saturating_sub(1));
        if request.kind == IncludeKind::Standard {
            return self.find(self.callbacks.system, request);
        }
        // As in C, `#include "name"` falls back on the places of `#include <name>`.
        self.find(self.callbacks.local, request)
            .or_else(|reason| self.find(self.callbacks.system, request).map_err(|_| reason))
    }
}

impl Drop for CallbackIncluder {
    fn drop(&mut self) {
        self.close_all_but(0);
    }
}
