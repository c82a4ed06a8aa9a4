//! Diagnostics, their fixes, and the job that a file is seen in.

use crate::Fixture;

/// Each diagnostic of the open file as the text that it marks and its code.
fn marked(fixture: &mut Fixture) -> Vec<String> {
    let text = fixture.workspace.text(&fixture.path).unwrap();
    let diagnostics = fixture.workspace.diagnostics(&fixture.path).into_iter();
    let errors = diagnostics.filter(|found| found.severity == spirant_ide::Severity::Error);
    errors.map(|found| format!("{}: {}", &text[found.bytes], found.code)).collect()
}

fn marked_in(files: &[(&str, &str)]) -> Vec<String> {
    marked(&mut Fixture::new(files))
}

#[test]
fn a_place_is_in_the_text_whatever_the_line_directive_says() {
    let text = "\u{FEFF}#version 450\r\n#line 100\r\n/* é */ void main() { missing; }";
    assert_eq!(marked_in(&[("a.frag", text)]), ["missing: undeclared-name"]);
}

#[test]
fn a_fix_makes_its_error_go_away() {
    for body in ["normalise(vec3(1))", "subgroupElect()", "gl_FragCoord.x + gl_FragCoor.y"] {
        let text = format!("#version 450 // Note.\r\nvoid main() {{ {body}; }}");
        let mut fixture = Fixture::new(&[("a.frag", &text)]);
        let edit = fixture.workspace.diagnostics(&fixture.path).remove(0).fixes.remove(0).edit;
        let mut fixed = text.clone();
        fixed.replace_range(edit.bytes, &edit.text);
        assert_eq!(fixed.matches('\r').count(), fixed.matches('\n').count());
        fixture.workspace.set_buffer(&fixture.path, fixed);
        assert_eq!(marked(&mut fixture), [""; 0], "{body}");
    }
}

#[test]
fn a_name_from_a_macro_has_no_fix_at_the_call() {
    let mut fixture = Fixture::shader("#define UP normalise(vec3(1))\nvoid main() { UP; }");
    assert!(fixture.workspace.diagnostics(&fixture.path)[0].fixes.is_empty());
}

#[test]
fn a_header_is_checked_within_a_shader_that_really_includes_it() {
    let unused = "#version 450\n#if 0\n#include \"lib/b.h\"\n#endif\nvoid main() {}";
    let user = "#version 450\nfloat gain;\n#include \"lib/a.h\"\nvoid main() { elsewhere; }";
    let header = "$0float f() { return gain * gl_FragCoord.x * missing; }";
    let files = [
        ("a.vert", unused),
        ("z.frag", user),
        ("lib/a.h", "#include \"b.h\""),
        ("lib/b.h", header),
    ];
    assert_eq!(marked_in(&files), ["missing: undeclared-name"]);

    // The shader shows the header's error at its own `#include`.
    let header = header.replace("$0", "");
    let files = [("z.frag", user), files[2], ("lib/b.h", &header)];
    assert_eq!(marked_in(&files), ["\"lib/a.h\": undeclared-name", "elsewhere: undeclared-name"]);
}

#[test]
fn a_header_that_nothing_includes_needs_no_version_and_no_main() {
    assert_eq!(
        marked_in(&[("a.glsl", "uint bits(float x) { return floatBitsToUint(x); }")]),
        [""; 0]
    );
}

#[test]
fn an_unsaved_buffer_counts_as_its_file() {
    let mut fixture = Fixture::shader("#include \"new.h\"\nvoid main() { fresh(); }");
    assert_eq!(marked(&mut fixture), ["\"new.h\": include"]);
    let header = fixture.root.join("new.h");
    fixture.workspace.set_buffer(&header, "void fresh() {}".into());
    assert_eq!(marked(&mut fixture), [""; 0]);
    assert!(fixture.workspace.depends_on(&fixture.path, &header));
    fixture.workspace.close_buffer(&header);
    assert_eq!(marked(&mut fixture).len(), 1);
}

#[test]
fn without_settings_the_target_and_the_stage_are_guessed() {
    let opengl = "#version 450\nuniform float scale; void main() { gl_Position = vec4(gl_VertexID) * scale; }";
    let vulkan = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }";
    let compute = "#version 450\nlayout(local_size_x = 4) in; void main() { barrier(); }";
    for file in [("a.vert", opengl), ("a.vs", opengl), ("a.vert", vulkan), ("pass.glsl", compute)] {
        assert_eq!(marked_in(&[file]), [""; 0], "{file:?}");
    }
}

#[test]
fn settings_hold_by_their_patterns() {
    let settings = r#"
        target = "vulkan1.0"
        defines = { COUNT = 2, FAST = true }
        [[shaders]]
        files = ["gl/**/*.glsl"]
        target = "none"
        stage = "vert"
        include = "lib"
        defines = { COUNT = "3" }"#;
    let shader = "#version 450\n#include <b.h>\n#if COUNT == 3 && FAST\nvoid main() { gl_VertexID; }\n#endif";
    let at = |name| marked_in(&[(name, shader), ("lib/b.h", ""), ("spirant.toml", settings)]);
    assert_eq!(at("gl/deep/a.glsl"), [""; 0]);
    assert_eq!(at("other/a.glsl"), ["<: include"]);
    assert_eq!(at("GL/Deep/A.GLSL").is_empty(), spirant::glsl::NAMES_IGNORE_CASE);
}

#[test]
fn a_mistake_in_the_settings_is_shown_in_its_place() {
    let settings = "\u{FEFF}taget = 1\r\nstage = \"pixel\"\r\ninclude = [\"nowhere\"]\r\ndefines = { A = [] }\r\n\
        [[shaders]]\r\nfiles = \"a**\"\r\ntarget = 3\r\n[[shaders]]\r\n";
    let marks = ["taget", "\"pixel\"", "\"nowhere\"", "[]", "\"a**\"", "3", "[[shaders]]"];
    assert_eq!(
        marked_in(&[("spirant.toml", settings)]),
        marks.map(|mark| format!("{mark}: settings"))
    );
    assert_eq!(marked_in(&[("spirant.toml", "target = ")]).len(), 1);
}

#[test]
fn assembly_has_the_errors_of_the_assembler_and_of_the_validator() {
    let start = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n";
    assert_eq!(
        marked_in(&[("a.spvasm", &format!("{start}%a = OpTypeFlot 32"))]),
        ["OpTypeFlot: syntax"]
    );
    let invalid =
        format!("{start}%a = OpTypeFloat 32\n%b = OpTypeVector %a 9 ; Too long.\n%c = OpTypeVoid");
    assert_eq!(marked_in(&[("A.SPVASM", &invalid)]), ["%b = OpTypeVector %a 9: invalid-module"]);
}

#[test]
fn the_lints_are_on_unless_the_settings_allow_them() {
    let shader = ("a.frag", "#version 450\nvoid idle() {}\nvoid main() { int spare; }");
    let mut fixture = Fixture::new(&[shader, ("spirant.toml", "allow = 'unused-function'")]);
    let found = fixture.workspace.diagnostics(&fixture.path);
    assert_eq!(found.iter().map(|found| found.code).collect::<Vec<_>>(), ["unused-variable"]);
}
