//! Each case is the code of a fragment shader, with or without a derivative in divergent control
//! flow.

use spirant::glsl::{DebugInfo, Optimization};
use spirant::lint::{Finding, LintError, lint};
use spirant::{Compiler, TargetEnv};

use super::parse;

/// `v` varies, `u` and `n` are uniform, and `D` is a derivative.
const START: &str = "#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float v; layout(location = 1) flat in int k;
layout(location = 2) in Inputs { flat int level; float smooth_one; } inputs;
layout(location = 0) out float o;
layout(binding = 0) uniform U { float u; int n; };
layout(binding = 1) buffer B { int counter; float list[]; };
layout(binding = 2) uniform sampler2D t;
layout(binding = 3, input_attachment_index = 0) uniform subpassInput attachment;
#define D o += dFdx(v)
#line 1
";

fn findings(code: &str, optimization: Optimization) -> Vec<Finding> {
    let code =
        if code.contains("main") { code.into() } else { format!("void main() {{ {code} }}") };
    let compiler = Compiler::new().target(TargetEnv::VULKAN_1_1).debug_info(DebugInfo::Lines);
    let shader = compiler.optimize(optimization).compile("a.frag", &format!("{START}{code}"));
    lint(&parse(shader.unwrap().words)).unwrap()
}

#[track_caller]
fn check(cases: &[&str], expected: usize) {
    for code in cases {
        for optimization in [Optimization::None, Optimization::Performance] {
            let found = findings(code, optimization);
            assert_eq!(found.len(), expected, "{code}\nat {optimization:?}: {found:#?}");
        }
    }
}

#[test]
fn what_varies_makes_a_branch_divergent() {
    check(
        &[
            "if (v > 0) D;",
            "if (v > 0) o = texture(t, vec2(u)).x;",
            "if (v > 0) o = textureQueryLod(t, vec2(v)).x;",
            "if (gl_FragCoord.x > 9) o = fwidth(v);",
            "if (gl_HelperInvocation) D;",
            "if (gl_SampleMaskIn[0] == 1) D;",
            "if (inputs.smooth_one > 0) D;",
            "if (list[int(v)] > 0) D;",
            "if (atomicAdd(counter, 1) > 0) D;",
            "if (subpassLoad(attachment).x > 0) D;",
            "if (interpolateAtCentroid(v) > 0) D;",
            "switch (int(v)) { case 1: D; }",
            "if (v > 0) { if (u > 0) D; }",
            "for (float i = 0; i < v; i++) D;",
            "for (int i = 0; i < n; i++) { D; if (v > i) break; }",
            "if (v > 0) return; D;",
            "if (v > 0) discard; D;",
        ],
        1,
    );
}

#[test]
fn what_a_quad_shares_does_not() {
    check(
        &[
            "if (u > 0) D;",
            "if (k > 0 && inputs.level > 0 && gl_FrontFacing) D;",
            "if (list[k] > 0) D;",
            "if (subgroupAny(v > 0)) D;",
            "if (v > 0) o = textureLod(t, vec2(v), 0).x;",
            "if (v > 0) o = 1; D;",
            "for (float i = 0; i < v; i++) o += i; D;",
            "if (v > 0) demote; D;",
            "if (u > 0) discard; D;",
            "for (;;) { D; if (v > 0) o = 1; }",
        ],
        0,
    );
}

#[test]
fn a_variable_is_as_uniform_as_what_reaches_it() {
    check(
        &[
            "for (int i = 0; i < n; i++) D;",
            "float x = v; o = x; x = u; if (x > 0) D;",
            "float x = u; if (x > 0) D; x = v; o += x;",
            "float x = 0; if (u > 0) x = n; if (x > 1) D;",
            "int i = 0; for (; i < n; i++) { if (v > i) continue; o++; } if (i > 2) D;",
        ],
        0,
    );
    check(
        &[
            "float x = 0; if (v > 0) x = u; if (x > 1) D;",
            "float x = 0; if (u > 0) { if (v > 0) x = u; } if (x > 1) D;",
            "int i = 0; while (i < v) i++; if (i > 2) D;",
            "int i = 0; for (; i < n; i++) { if (v > i) { if (u > 0) break; } } if (i > 2) D;",
            "float x = u; for (int i = 0; i < n; i++) { if (x > 0) D; x = v; }",
            "float a[2] = float[](u, u); a[int(v)] = 1; if (a[0] > 0) D;",
            "vec2 x = vec2(v); x.x = u; if (x.y > 0) D;",
            "float whole; modf(v, whole); if (whole > 0) D;",
        ],
        1,
    );
}

#[test]
fn divergence_crosses_calls_in_both_directions() {
    check(
        &[
            "void f() { D; } void main() { if (v > 0) f(); }",
            "void f(float x) { if (x > 0) D; } void g(float x) { f(x); } void main() { g(v); }",
            "float f() { return v; } void main() { if (f() > 0) D; }",
            "float f(float x) { if (x > 0) return u; return 0; } void main() { if (f(v) > 0) D; }",
            "void f(out float x) { x = v; } void main() { float x; f(x); if (x > 0) D; }",
            "void f(float x) { if (x > 0) discard; } void main() { f(v); D; }",
            "void f() { discard; } void main() { if (v > 0) f(); D; }",
            "float g = 0; void f() { g = u; } void main() { if (v > 0) f(); if (g > 0) D; }",
        ],
        1,
    );
    check(
        &[
            "float f(float x) { return x * x; } void main() { o = f(v); if (f(u) > 0) D; }",
            "float f(float x, float y) { o = y; return x; } void main() { if (f(u, v) > 0) D; }",
            "void f() { if (v > 0) return; o = 1; } void main() { f(); D; }",
            "void f(inout float x) { x = u; } void main() { float x = v; f(x); if (x > 0) D; }",
            "void f(float x) { if (x > 0) discard; } void main() { f(u); D; f(v); }",
            "float g = 0; void f() { g = u; } void main() { f(); if (g > 0) D; }",
        ],
        0,
    );
}

#[test]
fn a_finding_leads_to_its_cause() {
    let code = "void f() {\n D;\n}\nvoid main() {\n float x = v;\n if (x > 0)\n  f();\n}";
    let [finding] = &findings(code, Optimization::None)[..] else { panic!() };
    let sites = [
        Some(&finding.derivative),
        finding.call.as_ref(),
        finding.branch.as_ref(),
        Some(&finding.origin),
    ];
    assert_eq!(sites.map(|site| site.unwrap().place.as_ref().unwrap().1), [2, 7, 6, 5]);
    assert!(
        finding.render("a.spv").contains("a.frag:7: note: its function is called here\n    f();\n")
    );
}

#[test]
fn many_variables_and_many_ways_out_do_not_cost_their_product() {
    let steps: String =
        (0..2500).map(|number| format!("float x{number} = u; if (v > x{number}) break;")).collect();
    assert_eq!(findings(&format!("for (;;) {{ {steps} D; }}"), Optimization::None).len(), 1);
}

/// Each of these loops is in the frontier of all within it.
#[test]
fn control_flow_that_would_take_quadratic_time_is_refused() {
    const DEPTH: usize = 4000;
    let mut text =
        String::from("%f = OpFunction %void None %type  %entry = OpLabel  %d = OpDPdx %float %c");
    for level in 0..DEPTH {
        text += &format!(" OpBranch %head{level}  %head{level} = OpLabel");
    }
    for level in (0..DEPTH).rev() {
        text += &format!(" OpBranchConditional %c %head{level} %end{level}  %end{level} = OpLabel");
    }
    let module = parse(spirant::assemble(&(text + " OpReturn  OpFunctionEnd")).unwrap());
    assert_eq!(lint(&module), Err(LintError::TooComplex));
}
