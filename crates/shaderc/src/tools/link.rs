//! The linker, which SPIRV-Tools offers only in C++.

use spirant::opt::{LinkOptions, link};

use super::buffers::{new_binary, spv_binary};
use super::context::{answer_in, read_module, spv_context_t};
use super::diagnostic::spv_diagnostic;
use super::status::{Failure, SPV_ERROR_INVALID_BINARY, SPV_UNSUPPORTED, spv_result_t};
use crate::ffi::{items, store};

#[repr(C)]
pub struct spirant_link_options {
    create_library: bool,
    allow_partial_linkage: bool,
    allow_pointer_mismatch: bool,
    use_highest_version: bool,
    has_function_variants: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_link(
    context: *const spv_context_t,
    modules: *const *const u32,
    word_counts: *const usize,
    module_count: usize,
    options: spirant_link_options,
    result: *mut spv_binary,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |_| {
        if result.is_null() {
            return Err(Failure::null("the place for the module"));
        }
        if options.has_function_variants {
            let message = "linking function variants is not implemented";
            return Err(Failure::new(SPV_UNSUPPORTED, message));
        }

        let starts = unsafe { items(modules, module_count) };
        let word_counts = unsafe { items(word_counts, module_count) };
        let mut modules = Vec::new();
        for (&start, &word_count) in starts.iter().zip(word_counts) {
            let number = modules.len() + 1;
            let name_module = |failure: Failure| Failure {
                message: failure.message.map(|message| format!("module {number}: {message}")),
                ..failure
            };
            modules.push(read_module(unsafe { items(start, word_count) }).map_err(name_module)?);
        }

        // The interface promises to take modules that are not valid.
        let options = LinkOptions::default()
            .create_library(options.create_library)
            .allow_partial_linkage(options.allow_partial_linkage)
            .allow_pointer_mismatch(options.allow_pointer_mismatch)
            .use_highest_version(options.use_highest_version)
            .validation(None);
        let words = link(&modules, &options)
            .map_err(|error| Failure::new(SPV_ERROR_INVALID_BINARY, error.to_string()))?;
        unsafe { store(result, new_binary(words)) };
        Ok(())
    };
    unsafe { answer_in(context, diagnostic, work) }
}
