//! `resource_limits_c.h`: the limits of a device as a structure.

use std::ffi::{c_char, c_int};
use std::io::{Write, stderr};
use std::sync::OnceLock;

use spirant::Compiler;
use spirant::glsl::limit_entries;

use super::log::Text;
use crate::ffi::terminated_bytes;

/// `glslang_resource_t` and `TBuiltInResource`. Their fields are in the order of
/// [`Compiler::limits`].
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Limits {
    numbers: [c_int; 102],
    /// Each is a `bool` of C, which a caller may have left without a value.
    switches: [u8; 9],
}

impl Limits {
    const ZERO: Self = Self { numbers: [0; _], switches: [0; _] };

    fn of(compiler: &Compiler) -> Self {
        let mut limits = Self::ZERO;
        let mut values = compiler.limits().map(|(_, value)| value);
        limits.numbers.fill_with(|| values.next().unwrap_or(0));
        limits.switches.fill_with(|| u8::from(values.next() != Some(0)));
        limits
    }

    pub fn apply_to(&self, compiler: &mut Compiler) {
        compiler.set_limits(self.numbers.into_iter().chain(self.switches.map(c_int::from)));
    }
}

// The C++ headers call the functions named `spirant_`, which no other glslang in the process has.

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_default_limits() -> *const Limits {
    static DEFAULTS: OnceLock<Limits> = OnceLock::new();
    DEFAULTS.get_or_init(|| Limits::of(&Compiler::new()))
}

/// The defaults as a `.conf` file.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_default_limits_text() -> *const c_char {
    static TEXT: OnceLock<Text> = OnceLock::new();
    TEXT.get_or_init(|| Text::new(Compiler::new().limits_text())).as_ptr()
}

/// Changes the limits that a `.conf` file names. As in glslang, faults are only printed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_decode_limits(limits: *mut Limits, text: *const c_char) {
    let Some(limits) = (unsafe { limits.as_mut() }) else { return };
    let text = String::from_utf8_lossy(unsafe { terminated_bytes(text) }.unwrap_or_default());

    let mut compiler = Compiler::new();
    limits.apply_to(&mut compiler);
    for entry in limit_entries(&text) {
        let name = entry.name.escape_debug();
        let Some(value) = entry.value else {
            _ = writeln!(stderr(), "error: the limit `{name}` needs an integer after it");
            break;
        };
        if compiler.set_limit(entry.name, value).is_err() {
            _ = writeln!(stderr(), "warning: `{name}` is not a resource limit");
        }
    }
    *limits = Limits::of(&compiler);
}

/// A structure that the caller may fill. It starts as zeros, and the library never reads it.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_resource() -> *mut Limits {
    static mut SCRATCH: Limits = Limits::ZERO;
    &raw mut SCRATCH
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource() -> *const Limits {
    spirant_glslang_default_limits()
}

/// The caller gives the result to `free`. On Windows, the header has the caller make the copy.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource_string() -> *const c_char {
    unsafe extern "C" {
        #[cfg_attr(windows, link_name = "_strdup")]
        fn strdup(text: *const c_char) -> *mut c_char;
    }
    unsafe { strdup(spirant_glslang_default_limits_text()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_decode_resource_limits(limits: *mut Limits, text: *mut c_char) {
    unsafe { spirant_glslang_decode_limits(limits, text) }
}
