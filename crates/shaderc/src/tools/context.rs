//! A context: a target, and where messages go.

use std::ffi::{c_char, c_uint, c_void};
use std::ptr::null_mut;

use spirant::TargetEnv;
use spirant::spirv::{Grammar, Module};

use super::diagnostic::{answer, spv_diagnostic, spv_diagnostic_t, spv_position_t};
use super::environments::target_of;
use super::status::{Failure, Outcome, spv_result_t};
use crate::ffi::{handle, release};

/// Callbacks are declared as able to unwind. An exception from one then ends the process, where it
/// would otherwise be undefined behaviour.
type Listener = unsafe extern "C-unwind" fn(*mut c_void, *const spv_position_t, *const c_char);

pub struct spv_context_t {
    target: TargetEnv,
    listener: Option<Listener>,
    user_data: *mut c_void,
}

/// Like [`answer`], for work that needs the target of a context. Without a diagnostic, the
/// context's listener hears of a failure.
pub unsafe fn answer_in(
    context: *const spv_context_t,
    diagnostic: *mut spv_diagnostic,
    work: impl FnOnce(TargetEnv) -> Outcome,
) -> spv_result_t {
    let context = unsafe { context.as_ref() };
    let work = || work(context.ok_or_else(|| Failure::null("the context"))?.target);
    let tell = |report: &spv_diagnostic_t| {
        if let Some(context) = context
            && let Some(listener) = context.listener
        {
            unsafe { listener(context.user_data, &report.position, report.error) };
        }
    };
    unsafe { answer(diagnostic, work, tell) }
}

pub fn read_module(words: &[u32]) -> Outcome<Module<'_>> {
    Module::parse(words, Grammar::builtin()).map_err(|error| Failure::of_encoding(&error, words))
}

#[unsafe(no_mangle)]
pub extern "C" fn spvContextCreate(env: c_uint) -> *mut spv_context_t {
    match target_of(env) {
        Some(target) => handle(spv_context_t { target, listener: None, user_data: null_mut() }),
        None => null_mut(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvContextDestroy(context: *mut spv_context_t) {
    unsafe { release(context) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_context_set_listener(
    context: *mut spv_context_t,
    listener: Option<Listener>,
    user_data: *mut c_void,
) {
    if let Some(context) = unsafe { context.as_mut() } {
        context.listener = listener;
        context.user_data = user_data;
    }
}
