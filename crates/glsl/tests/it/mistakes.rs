//! What a learner is told about each mistake of `tests/mistakes.txt`, and that each fix mends it.

use std::fmt::Write;

use spirant_syntax::{Fix, Format, Stage};

use crate::run;

const RESOURCES: &str = "#version 450
layout(binding = 0) uniform Scene { mat4 model; vec3 light; } u;
layout(binding = 1) uniform sampler2D tex;
";
const VARYINGS: &str = "layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;
";

struct Mistake {
    title: String,
    stage: Stage,
    target: &'static str,
    source: String,
}

fn mistake(case: &str) -> Mistake {
    let (header, text) = case.split_once('\n').unwrap();
    let (setting, title) = header.split_once(": ").unwrap();
    let (stage, target) = setting.split_once(' ').unwrap();
    let source = match stage {
        _ if text.contains("#version") => text.into(),
        "frag" => format!("{RESOURCES}{VARYINGS}{text}"),
        _ => format!("{RESOURCES}{text}"),
    };
    let target = if target == "vulkan" { "vulkan1.2" } else { "check" };
    Mistake { title: title.into(), stage: Stage::from_name(stage).unwrap(), target, source }
}

fn mistakes() -> Vec<Mistake> {
    let text = include_str!("../mistakes.txt").replace('\r', "");
    text.split("\n=== ").skip(1).map(mistake).collect()
}

#[test]
fn each_mistake_gets_one_error_that_leads_to_the_fix() {
    let mut text = String::new();
    for Mistake { title, stage, target, source } in mistakes() {
        let reports = run(&[(stage, &source)], target).reports;
        let rendered: String = reports.iter().map(|report| report.render(Format::Short)).collect();
        assert_eq!(reports.len(), 1, "{title}:\n{rendered}");

        let report = &reports[0];
        _ = writeln!(text, "{title}\n    {}", report.message);
        let labels = report
            .related
            .iter()
            .map(|place| format!("at `{}`: {}", &place.text[place.mark.clone()], place.label));
        let fixes = report.fixes.iter().map(|fix| format!("fix: {fix:?}"));
        for line in labels.chain(report.notes.clone()).chain(report.help.clone()).chain(fixes) {
            _ = writeln!(text, "    {line}");
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn each_replacement_makes_the_shader_valid() {
    let mut replaced = 0;
    for Mistake { title, stage, target, source } in mistakes() {
        let report = run(&[(stage, &source)], target).reports.remove(0);
        for fix in &report.fixes {
            let Fix::Replace(replacement) = fix else { continue };
            let mut mended = source.clone();
            mended.replace_range(report.place.as_ref().unwrap().bytes.clone(), replacement);
            assert!(!run(&[(stage, &mended)], target).has_errors(), "{title}:\n{mended}");
            replaced += 1;
        }
    }
    assert!(replaced >= 20, "only {replaced} fixes");
}

#[test]
fn advice_is_short_for_numbers_of_any_two_shapes() {
    let types = "int float vector<int,1> vector<float,1> vec2 vec4 vector<float,9999> mat2 mat3x4";
    let help = |from: &str, to: &str, statement: &str| -> Vec<String> {
        let text =
            format!("void take({to} x) {{}} void main() {{ {from} a; {to} b; {statement}; }}");
        let source = crate::source("EXT_long_vector", &text);
        let reports = run(&[(Stage::Compute, &source)], "vulkan1.2").reports;
        reports.into_iter().flat_map(|report| report.help).collect()
    };
    for from in types.split(' ') {
        for to in types.split(' ') {
            for statement in ["take(a)", "b = a", "a * b", "a == b"] {
                let help = help(from, to, statement);
                assert!(help.iter().all(|line| line.len() < 200), "{from}, {to}: {statement}");
            }
        }
    }
    let advice = "argument 1 must be `int`; choose the components, as with `.x`";
    assert_eq!(help("vector<int,1>", "int", "take(a)"), [advice]);
}
