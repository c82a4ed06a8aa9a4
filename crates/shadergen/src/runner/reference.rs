//! Asks the reference tools: the validator in this process, and glslang as a command.

// SPIRV-Tools is a C interface. The types below are those of its `libspirv.h`. Each call gets
// handles that the same library made and has not yet destroyed, and memory that outlives the call.
#![allow(unsafe_code)]

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs;
use std::path::Path;
use std::process::Command;

use libloading::Library;
use spirant::spirv::{TargetEnv, words_from_bytes};
use spirant_shadergen::case::Case;

type Handle = *mut c_void;

#[repr(C)]
struct Binary {
    code: *const u32,
    word_count: usize,
}

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    error: *const c_char,
    is_text_source: bool,
}

/// The setters of the features that a device may have, so that a compiler may rely on them.
const OPTIONAL_FEATURES: [&str; 5] = [
    "spvValidatorOptionsSetWorkgroupScalarBlockLayout",
    "spvValidatorOptionsSetScalarBlockLayout",
    "spvValidatorOptionsSetAllowLocalSizeId",
    "spvValidatorOptionsSetAllowOffsetTextureOperand",
    "spvValidatorOptionsSetAllowVulkan32BitBitwise",
];

/// What it creates lasts as long as the process.
pub struct ReferenceValidator {
    _library: Library,
    options: Handle,
    contexts: Vec<(TargetEnv, Handle)>,
    validate: unsafe extern "C" fn(Handle, Handle, *const Binary, *mut *mut Diagnostic) -> c_int,
    destroy_diagnostic: unsafe extern "C" fn(*mut Diagnostic),
}

impl ReferenceValidator {
    pub fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        // SAFETY: see the top of the file. Whoever runs this vouches that the path names
        // SPIRV-Tools.
        unsafe {
            let library = Library::new(path)?;
            let options =
                library.get::<unsafe extern "C" fn() -> Handle>(b"spvValidatorOptionsCreate")?();
            for setter in OPTIONAL_FEATURES {
                library.get::<unsafe extern "C" fn(Handle, bool)>(setter.as_bytes())?(
                    options, true,
                );
            }

            let parse = *library.get::<unsafe extern "C" fn(*const c_char, *mut c_int) -> bool>(
                b"spvParseTargetEnv",
            )?;
            let create =
                *library.get::<unsafe extern "C" fn(c_int) -> Handle>(b"spvContextCreate")?;
            let mut contexts = Vec::new();
            for &target in TargetEnv::ALL {
                let mut number = 0;
                if parse(CString::new(target.to_string())?.as_ptr(), &mut number) {
                    contexts.push((target, create(number)));
                }
            }

            let validate = *library.get(b"spvValidateWithOptions")?;
            let destroy_diagnostic = *library.get(b"spvDiagnosticDestroy")?;
            Ok(Self { _library: library, options, contexts, validate, destroy_diagnostic })
        }
    }

    pub fn validate(&self, words: &[u32], target: TargetEnv) -> Result<(), String> {
        let known = self.contexts.iter().find(|(known, _)| *known == target);
        let (_, context) = known.ok_or("the reference validator does not know the target")?;
        let binary = Binary { code: words.as_ptr(), word_count: words.len() };
        let mut diagnostic = std::ptr::null_mut();

        // SAFETY: see the top of the file. The message is copied before its diagnostic is
        // destroyed.
        unsafe {
            let status = (self.validate)(*context, self.options, &binary, &mut diagnostic);
            let message = diagnostic
                .as_ref()
                .map(|found| CStr::from_ptr(found.error).to_string_lossy().into_owned());
            (self.destroy_diagnostic)(diagnostic);
            if status == 0 {
                Ok(())
            } else {
                Err(message.unwrap_or_else(|| format!("status {status}")))
            }
        }
    }
}

/// The module that glslang makes of a case, or `None` if it refuses the case or crashes.
pub fn compile(glslang: &Path, case: &Case) -> Result<Option<Vec<u32>>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    for (index, text) in case.files.iter().enumerate() {
        fs::write(folder.path().join(case.file_name(index)), text)?;
    }
    let mut command = Command::new(glslang);
    command.args(case.glslang_arguments()).args(["-o", "module.spv"]).current_dir(&folder);
    let output =
        command.output().map_err(|error| format!("cannot run {}: {error}", glslang.display()))?;
    let bytes = fs::read(folder.path().join("module.spv")).ok().filter(|_| output.status.success());
    Ok(bytes.and_then(|bytes| words_from_bytes(&bytes).ok()))
}
