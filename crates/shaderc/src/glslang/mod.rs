//! The interfaces of glslang. One [`shader::Shader`] and one [`program::Program`] stand behind both
//! its C interface and the functions that the C++ headers call.

mod c_program;
mod c_shader;
mod dialect;
mod for_cpp;
mod include;
mod limits;
mod log;
mod program;
mod reflection;
mod settings;
mod shader;

use std::ffi::c_uint;
use std::sync::{Mutex, MutexGuard, PoisonError};

use spirant::Stage;

/// glslang numbers the stages in the order of [`Stage`].
fn stage_numbered(number: c_uint) -> Option<Stage> {
    Stage::all().nth(number as usize)
}

/// A panic has been reported by the call that it happened in, so later calls carry on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
