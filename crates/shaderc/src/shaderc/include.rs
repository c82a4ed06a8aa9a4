//! Includes through the caller's functions.

use std::ffi::{CString, c_char, c_int, c_void};

use spirant::Source;
use spirant::glsl::{IncludeKind, IncludeRequest, Includer, name_from_bytes, name_to_bytes};

use super::constants::{
    shaderc_include_type, shaderc_include_type_relative, shaderc_include_type_standard,
};
use crate::ffi::{bytes, text};

/// An included file. With an empty name the file was not found, and the content says why.
#[repr(C)]
pub struct shaderc_include_result {
    pub source_name: *const c_char,
    pub source_name_length: usize,
    pub content: *const c_char,
    pub content_length: usize,
    pub user_data: *mut c_void,
}

/// Finds an included file. It is called on the thread that compiles, and `kind` is a
/// `shaderc_include_type`. A relative include that it does not find is asked for again as a
/// standard one.
pub type shaderc_include_resolve_fn = unsafe extern "C" fn(
    user_data: *mut c_void,
    requested_source: *const c_char,
    kind: c_int,
    requesting_source: *const c_char,
    include_depth: usize,
) -> *mut shaderc_include_result;

/// Is given each result of the resolver once the library has copied it.
pub type shaderc_include_result_release_fn =
    unsafe extern "C" fn(user_data: *mut c_void, include_result: *mut shaderc_include_result);

#[derive(Clone, Copy, Default)]
pub(crate) struct Callbacks {
    pub(crate) resolver: Option<shaderc_include_resolve_fn>,
    pub(crate) releaser: Option<shaderc_include_result_release_fn>,
    pub(crate) user_data: *mut c_void,
}

impl Callbacks {
    /// Asks the resolver once, and copies its answer.
    fn resolve(
        &self,
        request: &IncludeRequest<'_>,
        kind: shaderc_include_type,
    ) -> Result<Source, String> {
        let resolver = self.resolver.ok_or("no include callbacks are set")?;
        let terminated =
            |name: &[u8]| CString::new(name).map_err(|_| "a file's name cannot hold a zero byte");
        let name = terminated(request.name.as_bytes())?;
        let from = terminated(&name_to_bytes(request.from))?;

        // SAFETY: the caller set these functions, and what the resolver returns lives until the
        // releaser has it.
        unsafe {
            let result = resolver(
                self.user_data,
                name.as_ptr(),
                kind as c_int,
                from.as_ptr(),
                request.depth,
            );
            let file = result.as_ref().ok_or("the include callback returned null")?;
            let source = match bytes(file.source_name, file.source_name_length) {
                [] => Err(text(file.content, file.content_length)),
                name => {
                    let content = bytes(file.content, file.content_length);
                    Ok(Source::from_bytes(name_from_bytes(name), content))
                }
            };

            if let Some(releaser) = self.releaser {
                releaser(self.user_data, result);
            }
            source
        }
    }
}

impl Includer for Callbacks {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        // As in C, `#include "name"` falls back on the places of `#include <name>`.
        if request.kind == IncludeKind::Relative
            && let Ok(source) = self.resolve(request, shaderc_include_type_relative)
        {
            return Ok(source);
        }
        self.resolve(request, shaderc_include_type_standard)
    }
}
