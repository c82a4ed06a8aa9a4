//! Matches the import name of an extended instruction set to its grammar, which only a file name
//! identifies.

/// The spelling of the published sets. Any other set is found by its file name alone.
const IMPORT_NAMES: &str = "Arm.ExperimentalMLOperations Arm.MotionEngine.100 DebugInfo \
    GLSL.std.450 NonSemantic.ClspvReflection NonSemantic.DebugBreak NonSemantic.DebugPrintf \
    NonSemantic.Graph.DebugInfo NonSemantic.Shader.DebugInfo NonSemantic.Shader.DebugInfo.100 \
    NonSemantic.VkspReflection OpenCL.DebugInfo.100 SPV_AMD_gcn_shader SPV_AMD_shader_ballot \
    SPV_AMD_shader_explicit_vertex_parameter SPV_AMD_shader_trinary_minmax TOSA.001000.1";

/// The one set whose import name leaves out the version in its file name.
const OPENCL_STEM: &str = "opencl.std.100";
const OPENCL_NAME: &str = "OpenCL.std";

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
}

/// Whether two names are equal apart from case and punctuation.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn published_name(stem: &str) -> Option<&'static str> {
    if stem == OPENCL_STEM {
        Some(OPENCL_NAME)
    } else {
        IMPORT_NAMES.split(' ').find(|name| alike(name, stem))
    }
}

pub(crate) fn import_name(stem: &str) -> &str {
    published_name(stem).unwrap_or(stem)
}

/// Whether `OpExtInstImport` with the name `import` means the set of this file.
pub(crate) fn is_imported_as(stem: &str, import: &str) -> bool {
    // Most sets are told apart by their first letter.
    if letters(stem).next() != letters(import).next() {
        return false;
    }
    let unversioned = import.rsplit_once('.').map_or("", |(name, _)| name);
    if !alike(stem, import) && !alike(stem, unversioned) {
        return stem == OPENCL_STEM && import == OPENCL_NAME;
    }

    // A set of a vendor's name space whose file name has no version is imported with any.
    let is_open = stem.contains('.') && !stem.ends_with(|c: char| c.is_ascii_digit());
    match published_name(stem) {
        Some(name) => name == import || (is_open && name == unversioned),
        None => is_open || alike(stem, import),
    }
}
