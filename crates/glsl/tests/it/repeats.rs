//! The checker remembers what it has worked out. A use that is repeated must still be judged by
//! what holds where it stands.

use spirant_syntax::{Severity, Stage};

use crate::{lines_with, module_of, run};

/// The line and the severity of each report on a vertex shader that is only checked.
fn reports(lines: &[&str]) -> Vec<(u32, Severity)> {
    let outcome = run(&[(Stage::Vertex, &lines.join("\n"))], "check");
    let reports = outcome.reports.iter();
    reports.map(|report| (report.place.as_ref().unwrap().line, report.severity)).collect()
}

#[test]
fn a_type_an_operator_and_a_call_follow_their_extension() {
    let uses = [
        ("330", "ARB_gpu_shader_fp64", "double x;"),
        ("330", "ARB_gpu_shader5", "bitCount(1);"),
        ("120", "EXT_gpu_shader4", "1 << 2;"),
    ];
    for (version, extension, statement) in uses {
        let directive = |behavior: &str| format!("#extension GL_{extension} : {behavior}");
        let block = format!("{{ {statement} }}");
        let lines = [
            &format!("#version {version}"),
            &directive("enable"),
            "void main() {",
            &block,
            &directive("warn"),
            &block,
            &block,
            &directive("disable"),
            &block,
            &block,
            &directive("enable"),
            &block,
            "}",
        ];
        let expected = [
            (6, Severity::Warning),
            (7, Severity::Warning),
            (9, Severity::Error),
            (10, Severity::Error),
        ];
        assert_eq!(reports(&lines), expected, "{statement}");
    }
}

#[test]
fn a_declaration_hides_what_a_name_stood_for_before() {
    let shader = "float before(float x) { return abs(x); }
        float abs(float x) { return x; }
        void main() { gl_Position.x = abs(before(gl_Position.y)); }";
    let text = module_of(Stage::Vertex, "", shader);
    assert_eq!(lines_with(&text, &["FAbs"]).len(), 1, "{text}");
    assert_eq!(lines_with(&text, &["OpFunctionCall %float %abs"]).len(), 1, "{text}");
}

#[test]
fn a_later_overload_takes_the_calls_that_it_fits_better() {
    let shader = "double pick(double x) { return x; }
        void early() { pick(1); }
        float pick(float x) { return x; }
        void main() { early(); pick(1); }";
    let text = module_of(Stage::Vertex, "", shader);
    assert_eq!(lines_with(&text, &["OpFunctionCall %double"]).len(), 1, "{text}");
    assert_eq!(lines_with(&text, &["OpFunctionCall %float"]).len(), 1, "{text}");
}
