//! The members of structures, and their offsets.

use spirant_glsl::DebugInfo;
use spirant_opt::Conversion::*;
use spirant_opt::Packing;

use super::{Sample, glsl};

pub const SPARSE: &str = "
    struct Light { float unused; vec3 color; };
    struct Local { float a; float b; float c; };
    layout(binding = 0) uniform Scene { mat4 unused; Light lights[2]; float gain; } scene;
    layout(binding = 1) buffer Data { float unused; float sum; } data;
    layout(location = 0) out Next { float unused; float used; } next;
    Local make(float x) { return Local(1.0, x, 3.0); }
    void main() {
        const Local fixed_one = Local(4.0, 5.0, 6.0);
        Local local = data.sum > 0.0 ? make(scene.gain) : fixed_one;
        next.used = scene.lights[1].color.x + local.c + make(2.0).b;
    }";

#[test]
fn unused_members_go_and_the_others_keep_their_offsets() {
    let lean = glsl("vert", SPARSE).after(DeadMembers);
    assert_eq!(lean.values("Offset"), "Data.0=0 Data.1=4 Light.0=16 Scene.0=64 Scene.1=128");
    let text = lean.text();
    for expected in [
        "OpMemberName %Scene 1 \"gain\"",
        "%Local = OpTypeStruct %float %float\n",
        "%Next = OpTypeStruct %float %float",
    ] {
        assert!(text.contains(expected), "{expected} in\n{text}");
    }
    assert_eq!(lean.lines("OpConstantComposite"), ["OpConstantComposite %Local %float_5 %float_6"]);
    assert_eq!(lean.lines("OpCompositeConstruct"), ["OpCompositeConstruct %Local %x %float_3"]);
    assert_eq!(lean.lines("OpCompositeExtract"), ["OpCompositeExtract %float _ 0"]);
}

#[test]
fn no_structure_is_left_empty() {
    let source = "layout(binding = 0) uniform Unused { float a; float b; };  void main() {}";
    assert_eq!(glsl("comp", source).after(DeadMembers).values("Offset"), "Unused.0=0");
}

#[test]
fn what_a_debugger_is_told_of_keeps_its_members() {
    Sample::compiled("vert", SPARSE, "vulkan1.1", DebugInfo::Variables)
        .assert_untouched_by(DeadMembers);
}

pub const LOOSE: &str = "
    struct Inner { float a; };
    layout(binding = 0) buffer Loose {
        layout(offset = 0) float a;
        layout(offset = 64) vec3 b;
        layout(offset = 128) mat3 c;
        layout(offset = 256) float d;
        layout(offset = 320) Inner e;
        layout(offset = 384) vec2 f[2];
        layout(offset = 512) double g;
    };
    void main() {}";

#[test]
fn each_rule_gives_its_offsets() {
    let offsets = |source: &str, rule| {
        let packed = glsl("comp", source).after(PackStructure("Loose".into(), rule));
        let lines = packed.lines("Offset").into_iter().filter(|line| line.contains("%Loose"));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect::<Vec<u32>>()
    };
    assert_eq!(offsets(LOOSE, Packing::Std430), [0, 16, 32, 80, 84, 88, 104]);
    assert_eq!(offsets(LOOSE, Packing::Scalar), [0, 4, 16, 64, 68, 72, 88]);

    let uniform = LOOSE.replace("buffer", "uniform");
    assert_eq!(offsets(&uniform, Packing::Std140), [0, 16, 32, 80, 96, 112, 144]);
    assert_eq!(offsets(&uniform, Packing::HlslCbuffer), [0, 16, 32, 80, 96, 112, 136]);
}

#[test]
fn only_a_structure_with_offsets_can_be_packed() {
    let refusal =
        |name: &str| glsl("vert", SPARSE).refusal(PackStructure(name.into(), Packing::Std430));
    assert_eq!(refusal("Missing\n"), "no structure has the name `Missing\\n`");
    assert_eq!(refusal("Local"), "the structure `Local` has no offsets");
}
