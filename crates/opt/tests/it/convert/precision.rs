//! `RelaxedPrecision` and 16-bit floats.

use spirant_glsl::DebugInfo;
use spirant_opt::Conversion::*;

use super::{Sample, glsl};

pub const MIXED: &str = "
    layout(location = 0) in mediump vec2 low;
    layout(location = 1) in highp vec2 high;
    layout(location = 2) in mediump mat2 matrix;
    layout(location = 0) out vec2 result;
    void main() {
        mediump vec2 sum = low;
        while (sum.x < high.x) sum = sin(sum) * 1.5 + matrix * low;
        result = dFdx(sum) / high;
    }";

#[test]
fn only_relaxed_arithmetic_is_halved() {
    for debug_info in [DebugInfo::None, DebugInfo::Variables] {
        let sample = Sample::compiled("frag", MIXED, "vulkan1.1", debug_info).optimized();
        let half = sample.after(RelaxedToHalf);
        assert_eq!(
            half.lines("OpVectorTimesScalar"),
            ["OpVectorTimesScalar %v2half _ %half_0x1_8p_0"]
        );
        assert_eq!(half.lines("OpMatrixTimesVector"), ["OpMatrixTimesVector %v2half _ _"]);
        assert!(half.lines("OpPhi")[0].starts_with("OpPhi %v2half"));
        assert_eq!(half.lines("OpDPdx"), ["OpDPdx %v2float _"]);
        assert_eq!(half.lines("OpFDiv"), ["OpFDiv %v2float _ _"]);

        assert_eq!([half.count("RelaxedPrecision"), half.count("Float16")], [0, 1]);
        for op in ["OpLabel", "OpPhi", "OpLoad", "OpVariable"] {
            assert_eq!(half.count(op), sample.count(op), "{op}");
        }
    }
}

pub const EXACT: &str = "
    struct Pair { float a; double b; };
    layout(binding = 0) buffer Data { Pair pair; float f; uint u; };
    void main() {
        f = f < 1.0 ? sqrt(f) : uintBitsToFloat(u + 1u);
        pair = Pair(unpackHalf2x16(u).x, pair.b * 2.0lf);
    }";

#[test]
fn relaxing_marks_the_operations_on_32_bit_floats() {
    let text = glsl("comp", EXACT).after(RelaxFloats).text();
    let is_relaxed = |op: &str| {
        let line = text.lines().find(|line| line.contains(op)).unwrap();
        text.contains(&format!("OpDecorate {} RelaxedPrecision", line.split(' ').next().unwrap()))
    };
    for op in ["Sqrt", "OpFOrdLessThan", "OpLoad %float"] {
        assert!(is_relaxed(op), "{op}");
    }
    for op in ["OpFMul %double", "OpIAdd", "OpBitcast", "UnpackHalf2x16", "OpVariable"] {
        assert!(!is_relaxed(op), "{op}");
    }
}

#[test]
fn a_relaxed_comparison_is_halved_and_a_structure_is_not() {
    let half = glsl("comp", EXACT).after(RelaxFloats).after(RelaxedToHalf);
    assert_eq!(half.lines("OpFOrdLessThan"), ["OpFOrdLessThan %bool _ %half_0x1p_0"]);
    assert!(half.lines("OpTypeStruct").iter().all(|line| !line.contains("%half")));
    glsl("comp", EXACT).assert_untouched_by(RelaxedToHalf);
}
