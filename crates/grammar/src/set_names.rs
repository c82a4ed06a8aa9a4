//! Matches the import name of an extended instruction set to its grammar, which only a file name identifies.

use crate::InstructionSet;

/// The spelling of the published sets. Any other set is found by its file name alone.
const IMPORT_NAMES: &str = "Arm.ExperimentalMLOperations Arm.MotionEngine.100 DebugInfo GLSL.std.450 \
    NonSemantic.ClspvReflection NonSemantic.DebugBreak NonSemantic.DebugPrintf NonSemantic.Graph.DebugInfo \
    NonSemantic.Shader.DebugInfo NonSemantic.Shader.DebugInfo.100 NonSemantic.VkspReflection OpenCL.DebugInfo.100 \
    SPV_AMD_gcn_shader SPV_AMD_shader_ballot SPV_AMD_shader_explicit_vertex_parameter SPV_AMD_shader_trinary_minmax \
    TOSA.001000.1";
/// The one set whose import name leaves out the version in its file name.
const OPENCL_STD: (&str, &str) = ("opencl.std.100", "OpenCL.std");

/// Whether two names are equal apart from case and punctuation.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

fn published_name(stem: &str) -> Option<&'static str> {
    if stem == OPENCL_STD.0 { Some(OPENCL_STD.1) } else { IMPORT_NAMES.split(' ').find(|name| alike(name, stem)) }
}

pub(crate) fn import_name(stem: &str) -> &str {
    published_name(stem).unwrap_or(stem)
}

pub(crate) fn find<'g>(
    sets: impl Iterator<Item = InstructionSet<'g>> + Clone,
    import: &str,
) -> Option<InstructionSet<'g>> {
    let named = |name: &str| {
        let stem = if name == OPENCL_STD.1 { OPENCL_STD.0 } else { name };
        let set = sets.clone().find(|set| alike(set.stem(), stem))?;
        published_name(set.stem()).is_none_or(|published| published == name).then_some(set)
    };
    named(import).or_else(|| {
        // A set whose name has no version of its own, and that is not of a fixed one, is imported with any.
        let (name, version) = import.rsplit_once('.')?;
        let is_open = name != OPENCL_STD.1 && name.contains('.') && !name.ends_with(|c: char| c.is_ascii_digit());
        (is_open && version.bytes().all(|byte| byte.is_ascii_digit())).then(|| named(name))?
    })
}
