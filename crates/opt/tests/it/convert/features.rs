//! The conversions that add or remove a feature of a stage or of a vendor.

use spirant_glsl::DebugInfo;
use spirant_opt::Conversion::*;

use super::{Sample, assembly, glsl};
use crate::Shader;

pub const AMD: &str = "
    #extension GL_AMD_gcn_shader : require
    #extension GL_AMD_shader_ballot : require
    #extension GL_AMD_shader_trinary_minmax : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 0) buffer Data { vec3 v; uint u; int i; };
    void main() {
        v = mid3(v, v.yzx, v.zxy) + addInvocationsAMD(v) + maxInvocationsNonUniformAMD(v);
        v = swizzleInvocationsAMD(v, uvec4(1, 0, 3, 2))
            + swizzleInvocationsMaskedAMD(v, uvec3(1, 2, 3));
        v = writeInvocationAMD(vec3(cubeFaceCoordAMD(v), cubeFaceIndexAMD(v)), v, 1u);
        u = min3(u, 1u, mbcntAMD(timeAMD()));
        i = max3(i, 1, 2);
    }";

#[test]
fn nothing_of_amd_is_left() {
    let converted = glsl("frag", AMD).after(AmdToKhronos);
    let text = converted.text();
    assert!(text.lines().all(|line| !line.contains("AMD") || line.contains("OpSource")), "{text}");
    let expected = [("FClamp", 1), ("UMin", 2), ("SMax", 2), ("OpReadClockKHR", 1), ("Groups", 0)];
    for (word, count) in expected {
        assert_eq!(converted.count(word), count, "{word}");
    }
    assert_eq!(converted.count("OpGroupNonUniformFAdd"), converted.count("OpGroupNonUniformFMax"));
}

#[test]
fn only_subgroup_operations_raise_the_version() {
    let source = "#extension GL_AMD_shader_trinary_minmax : require
        layout(binding = 0) buffer Data { vec3 v; };  void main() { v.x = min3(v.x, v.y, v.z); }";
    let old = |source| Sample::compiled("comp", source, "vulkan1.0", DebugInfo::None);
    assert_eq!(old(source).after(AmdToKhronos).count("FMin"), 2);
    assert!(
        old(AMD).refusal(AmdToKhronos).contains("the target may lack what the conversion needs")
    );
}

#[test]
fn maximal_reconvergence_comes_and_goes() {
    let sample = glsl("comp", "void main() {}");
    let twice = sample.after(MaximalReconvergence(true)).after(MaximalReconvergence(true));
    assert_eq!([twice.count("MaximallyReconvergesKHR"), twice.count("OpExtension")], [1, 1]);
    let removed = twice.after(MaximalReconvergence(false));
    assert_eq!([removed.count("MaximallyReconvergesKHR"), removed.count("OpExtension")], [0, 0]);
}

/// A fragment shader that loads `HelperInvocation`, and an input that never changes.
fn helper(version: &str, model: &str) -> Sample {
    let shader = Shader {
        capabilities: if model == "Vulkan" { "OpCapability VulkanMemoryModel" } else { "" },
        notes: "OpDecorate %helper BuiltIn HelperInvocation",
        globals: "%in_bool = OpTypePointer Input %bool  %helper = OpVariable %in_bool Input",
        body: "%copy = OpCopyObject %in_bool %helper  %is_helper = OpLoad %bool %copy",
        ..Shader::default()
    };
    let text = shader.text().replace("1.3", version).replace("GLSL450", model);
    assembly(&text.replace("%out %fout\n", "%out %fout %helper\n"))
}

#[test]
fn a_changing_built_in_becomes_volatile() {
    let spread = |model| helper("1.6", model).after(SpreadVolatile).lines("Volatile");
    assert_eq!(spread("GLSL450"), ["OpDecorate %gl_HelperInvocation Volatile"]);
    assert_eq!(spread("Vulkan"), ["OpLoad %bool _ Volatile"]);
    helper("1.5", "GLSL450").assert_untouched_by(SpreadVolatile);
}

#[test]
fn a_subgroup_can_change_only_in_ray_tracing() {
    let source = "#extension GL_KHR_shader_subgroup_basic : require
        layout(binding = 0) buffer Data { uint size; };  void main() { size = gl_SubgroupSize; }";
    let compute = Sample::compiled("comp", source, "vulkan1.2", DebugInfo::None);
    compute.assert_untouched_by(SpreadVolatile);

    let text = compute.text().replace("GLCompute", "RayGenerationKHR").replace(
        "OpCapability GroupNonUniform",
        "OpCapability GroupNonUniform OpCapability RayTracingKHR
        OpExtension \"SPV_KHR_ray_tracing\"",
    );
    let text = text.replace("OpExecutionMode %main LocalSize 1 1 1", "");
    assert_eq!(assembly(&text).after(SpreadVolatile).count("Volatile"), 1);
}

#[test]
fn a_stage_without_derivatives_gets_constants() {
    let body = "%slope = OpDPdx %float %f  OpStore %fout %slope  OpControlBarrier %u2 %u2 %u0";
    let fragment = Shader { body, ..Shader::default() }.text();
    assembly(&fragment).assert_untouched_by(ReplaceInvalidOpcodes);

    let vertex =
        fragment.replace("Fragment", "Vertex").replace("OpExecutionMode %main OriginUpperLeft", "");
    let replaced = assembly(&vertex).after(ReplaceInvalidOpcodes);
    assert_eq!(replaced.lines("OpStore"), ["OpStore %fout %float_n6_2598534e_18"]);
    assert_eq!(replaced.count("OpControlBarrier"), 1);

    let old = vertex
        .replace("1.3", "1.2")
        .replace("%glsl = ", "OpExtension \"SPV_KHR_storage_buffer_storage_class\" %glsl = ");
    assert_eq!(assembly(&old).after(ReplaceInvalidOpcodes).count("OpControlBarrier"), 0);
}

#[test]
fn a_compute_shader_keeps_the_derivatives_of_its_groups() {
    let source = "#extension GL_KHR_compute_shader_derivatives : require
        layout(derivative_group_quadsKHR, local_size_x = 2, local_size_y = 2) in;
        layout(binding = 0) buffer Data { float f; };  void main() { f = dFdx(f); }";
    glsl("comp", source).assert_untouched_by(ReplaceInvalidOpcodes);
}

#[test]
fn nothing_is_added_among_continued_instructions() {
    let capabilities =
        r#"OpCapability LongCompositesINTEL  OpExtension "SPV_INTEL_long_composites""#;
    let body = "%word = OpAccessChain %cell %data %u0 %x";
    let sample = assembly(&Shader { capabilities, body, ..Shader::default() }.text());
    assert!(sample.refusal(RobustAccess).contains("a module with LongCompositesINTEL"));
    sample.assert_untouched_by(SplitSamplers);
}

#[test]
fn a_mesh_shader_keeps_its_barriers_in_any_version() {
    let source = "#extension GL_NV_mesh_shader : require
        layout(points, max_vertices = 1, max_primitives = 1) out;  void main() { barrier(); }";
    let mesh = Sample::compiled("mesh", source, "vulkan1.0", DebugInfo::None);
    assert_eq!(mesh.after(ReplaceInvalidOpcodes).count("OpControlBarrier"), 1);
}
