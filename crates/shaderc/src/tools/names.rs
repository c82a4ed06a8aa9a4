//! The names of the library and of opcodes.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use spirant::grammar::{Grammar, InstructionSpec};

use super::diagnostic::c_string;

/// The release of SPIRV-Tools whose interface this is.
#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionString() -> *const c_char {
    c"2026.4".as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionDetailsString() -> *const c_char {
    concat!("SPIRV-Tools 2026.4 interface of spirant ", env!("CARGO_PKG_VERSION"), "\0")
        .as_ptr()
        .cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOpcodeString(opcode: u32) -> *const c_char {
    // The grammar's names do not end with a zero, so the first call copies them.
    static NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
        let row = |spec: InstructionSpec<'_>| {
            let name = spec.name().strip_prefix("Op").unwrap_or(spec.name());
            (spec.opcode(), c_string(name.as_bytes()))
        };
        Grammar::builtin().core().instructions().map(row).collect()
    });
    match NAMES.binary_search_by_key(&opcode, |&(opcode, _)| opcode) {
        Ok(row) => NAMES[row].1.as_ptr(),
        Err(_) => c"unknown".as_ptr(),
    }
}
