//! Macros and directives: GLSL 3.3.

use spirant_syntax::{Behavior, Client, Define, GlslVersion, PreprocessorOptions, Profile, Stage};

use crate::{Run, assert_reports};

#[track_caller]
fn assert_code(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(Run::new(text).code(), *expected, "{text:?}");
    }
}

#[test]
fn macros_expand_as_in_cpp() {
    assert_code(&[
        ("#define A B + 1\n#define B 2\nA", "2 + 1"),
        ("#define A A + B\n#define B A\nA", "A + A"),
        ("#define F(a, b) b a\nF((1, 2), F(3, 4))", "4 3 (1, 2)"),
        ("#define F(a) [a]\nF F\n(\n1\n) F()", "F [ 1] []"),
        ("#define F (a)\nF", "(a)"),
        ("#define F() 1\n#define G F\nG()", "1"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"),
        ("#define I(a) a\n#define R I(R)\nI(I(R))", "R"),
        ("#define F(a) 1\n#define G(a, b)\nF(G(1))", "1"),
        ("#define A 1 // note\n#define B /* one\n two */ 2\nA B", "1 2"),
        ("#define A 1\n#define A  1\n#undef A\n#undef A\nA", "A"),
        ("#define M -\n-M M- /M", "- - - - /-"),
    ]);
}

#[test]
fn pasting_and_quoting_take_arguments_as_written() {
    let head = "#define A x\n#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n\
        #define T(a, b, c) a##b##c\n#define S(a) #a\n";
    for (call, expected) in [
        ("P(A, A) Q(A, A)", "AA xx"),
        ("P(, A) P(A, ) P(, )", "x x"),
        ("P(1, u) P(1, .5) P(image, 2D) P(<<, =)", "1u 1.5 image2D <<="),
        ("P(a b, c d)", "a bc d"),
        ("T(a, , c) T(, , c) T(a, b, c)", "ac c abc"),
        ("S(A  + \"b\")", r#""A + \"b\"""#),
    ] {
        assert_eq!(Run::new(&format!("{head}{call}")).code(), expected);
    }
}

#[test]
fn conditions_use_the_arithmetic_of_cpp() {
    for condition in [
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "7 / 2 == 3 && -7 % 4 == -3",
        "1 << 4 >> 2 == 4",
        "(6 & 3 | 8 ^ 1) == 11",
        "~0 == -1",
        "!UNDEFINED",
        "010 == 8 && 0x1F == 31",
        "0xffffffff > 0",
        "-1 > 0u",
        "-8 >> 1 == -4",
        "1 || 1 / 0",
        "!(0 && 1 % 0)",
        "defined A && defined(A) && !defined B",
        "F(A) >= 4",
        "2 <= 2 && 1 < 2 && 1 != 2",
        "(1 << 64) == 0",
    ] {
        let text =
            format!("#define A 2\n#define F(a) a * a\n#if {condition}\nyes\n#else\nno\n#endif");
        assert_eq!(Run::new(&text).code(), "yes", "{condition}");
    }
}

#[test]
fn one_group_of_a_conditional_is_taken() {
    assert_code(&[
        ("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b"),
        ("#ifdef A\na\n#endif\n#ifndef A\nb\n#endif", "b"),
        ("#if 0\n#if 1\na\n#else\nb\n#endif\nc\n#else\nd\n#endif", "d"),
        ("#if 0\n#bogus\n#if (\n#endif\n09 ' \"\n#endif\na", "a"),
        ("#if 0\n/*\n#else\n*/ x #else\n#endif\na", "a"),
        ("#if 0\n// /*\n\"/*\"\n /* */ # /* */ else\na\n#endif", "a"),
        ("#\n# /* */\na", "a"),
    ]);
}

#[test]
fn predefined_macros_follow_the_version_client_and_stage() {
    let names = "__VERSION__ GL_ES GL_core_profile GL_compatibility_profile VULKAN GL_SPIRV \
        GL_FRAGMENT_SHADER GL_EXT_a";
    // A dot stands for a name that is not defined.
    for (version, client, expected) in [
        ("450", Client::Vulkan, "450 . 1 . 100 . 1 1"),
        ("330", Client::OpenGl, "330 . 1 . . 100 1 ."),
        ("150 compatibility", Client::None, "150 . 1 1 . . 1 ."),
        ("310 es", Client::None, "310 1 . . . . . ."),
    ] {
        let has_extension =
            |name: &str, version: GlslVersion| name == "GL_EXT_a" && version.number == 450;
        let default_stage = Some(Stage::Fragment);
        let has_extension = &has_extension;
        let options =
            PreprocessorOptions { client, default_stage, has_extension, ..Default::default() };

        let code = Run::with(&format!("#version {version}\n{names}"), &options, &[]).code();
        let values: Vec<_> =
            code.split(' ').map(|word| if names.contains(word) { "." } else { word }).collect();
        assert_eq!(values.join(" "), expected);
    }
}

#[test]
fn line_directives_renumber() {
    assert_code(&[
        (
            "__LINE__ __FILE__\n#line 10 3\n__LINE__ __FILE__\n#line 2 + 3\n\n__LINE__ __FILE__",
            "1 0 10 3 6 3",
        ),
        ("#version 150\n#line 10\n__LINE__", "11"),
        ("#define L __LINE__\na\\\nb L", "ab 3"),
    ]);
    assert!(Run::new("#line 0\n#version 450").text().starts_with("#version 450\n"));
    assert_eq!(Run::new("#line 7 \"other\"\n#error no").messages(), "other:7: error: #error no\n");
}

#[test]
fn line_ends_of_any_system_are_the_same() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(
            Run::new(&"#define A 1 \\\n+ 2\n// note\nA __LINE__".replace('\n', end)).code(),
            "1 + 2 4"
        );
    }
}

#[test]
fn early_versions_do_not_continue_lines() {
    let run = Run::new("#version 330\n// C:\\\nint a;\n#if 0\n// D:\\\n#endif\n/* \\\n */");
    assert!(run.text().contains("int a;"));
    assert_eq!(run.messages().matches("warning: this `\\` does not continue").count(), 2);
    assert!(!run.session.has_errors());
    assert_reports(&[(
        "#version 100\nint a\\\nb;",
        "2: error: version 100 cannot continue a line",
    )]);
    assert_code(&[(
        "#version 330\n#extension GL_ARB_shading_language_420pack : enable\na\\\nb // \\\nc",
        "ab",
    )]);
}

#[test]
fn includes_are_read_in_place() {
    let files = [
        ("a", "#pragma once\n1\n#include <b>"),
        ("b", "2"),
        ("./a", "#pragma once\n1\n#include <b>"),
    ];
    let text =
        "#include \"a\"\n#include /* again */ \"a\" // note\n#include \"./a\"\n#include \"b\"\n3";
    assert_eq!(Run::with(text, &PreprocessorOptions::default(), &files).code(), "1 2 1 2 2 3");
}

#[test]
fn a_definition_of_the_command_line_may_have_continued_lines() {
    for (value, expected) in [("x \\\n+1", "2+1"), ("x+a\\\r\nb", "2+ab"), ("x\n+1", "2+1")] {
        let defines = [Define { name: "NEXT(x)".into(), value: Some(value.into()) }];
        let options = PreprocessorOptions { defines: &defines, ..Default::default() };
        assert_eq!(Run::with("NEXT(2)", &options, &[]).code().replace(" +", "+"), expected);
    }
}

#[test]
fn includes_and_file_names_may_need_an_extension() {
    let options = PreprocessorOptions { always_include: false, ..Default::default() };
    let messages = |text: &str| Run::with(text, &options, &[("a", "")]).messages();
    assert!(messages("#include \"a\"").starts_with("main:1: error: `#include` needs an extension"));
    assert!(
        messages("#line 1 \"a\"")
            .starts_with("main:1: error: a file name in `#line` needs an extension")
    );
    for name in ["GL_GOOGLE_include_directive", "GL_ARB_shading_language_include"] {
        assert_eq!(
            messages(&format!("#extension {name} : enable\n#include \"a\"\n#line 1 \"b\"")),
            ""
        );
    }
}

#[test]
fn a_conditional_ends_in_its_own_file() {
    let run = Run::with(
        "#if 1\n#include \"a\"\n#endif",
        &PreprocessorOptions::default(),
        &[("a", "#endif\n#if 1\n")],
    );
    assert_eq!(
        run.messages(),
        "a:1: error: this `#endif` has no `#if`\na:3: error: the file ends without an `#endif`\n"
    );
}

#[test]
fn the_command_line_comes_after_the_version() {
    let define = |name: &str, value: Option<&str>| Define {
        name: name.into(),
        value: value.map(Into::into),
    };
    let defines = [
        ("A", Some("1")),
        ("A", Some("2\n#error")),
        ("F(x)", Some("x\\")),
        ("B", Some("")),
        ("B", None),
    ];
    let defines = defines.map(|(name, value)| define(name, value));
    let options = PreprocessorOptions {
        defines: &defines,
        preamble: "#define C __VERSION__",
        ..Default::default()
    };
    assert_eq!(
        Run::with("#version 450\nA F(3) B C __LINE__", &options, &[]).code(),
        "2 #error 3\\ B 450 2"
    );
}

#[test]
fn extensions_and_pragmas_know_their_place() {
    let run = Run::new(
        "#pragma shader_stage( compute )\na b\n#extension GL_a : warn\nc\n#pragma STDGL  \
         invariant (all)",
    );
    let extension = run.file.extensions[0];
    assert_eq!(run.session.names.text(extension.name), "GL_a");
    assert_eq!(extension.behavior, Behavior::Warn);
    assert_eq!(extension.position, 2);

    assert_eq!(run.file.pragmas[1].text, "STDGL invariant(all)");
    assert_eq!(run.file.pragmas[1].position, 3);
    assert_eq!(run.file.stage, Some(Stage::Compute));
}

#[test]
fn the_version_must_suit_the_client_and_the_stage() {
    for (version, client, stage, expected) in [
        (
            "130",
            Client::Vulkan,
            Stage::Vertex,
            "error: SPIR-V for Vulkan needs at least version 140 or 310 es, not 130",
        ),
        (
            "300 es",
            Client::OpenGl,
            Stage::Vertex,
            "error: SPIR-V for OpenGL needs at least version 330 or 310 es",
        ),
        ("130", Client::None, Stage::Compute, "error: compute shaders need at least version 140"),
        ("400", Client::OpenGl, Stage::Compute, "error: compute shaders need at least version 420"),
        ("320 es", Client::Vulkan, Stage::Miss, "error: miss shaders need version 460"),
        (
            "450 compatibility",
            Client::Vulkan,
            Stage::Vertex,
            "warning: SPIR-V has no compatibility profile",
        ),
    ] {
        let options = PreprocessorOptions { client, stage: Some(stage), ..Default::default() };
        let run = Run::with(&format!("#version {version}"), &options, &[]);
        assert!(run.messages().starts_with(&format!("main:1: {expected}")), "{}", run.messages());
        assert_ne!(run.file.version.profile, Profile::Compatibility);
    }
}

#[test]
fn a_forced_version_wins() {
    let options = PreprocessorOptions {
        forced_version: GlslVersion::parse("310es").ok(),
        ..Default::default()
    };
    let run = Run::with("#version 450\n__VERSION__", &options, &[]);
    assert_eq!(run.messages(), "main:1: warning: version 310 es is forced in place of this one\n");
    assert_eq!(run.text(), "#version 310 es\n310\n");
}

#[test]
fn printed_text_keeps_lines_and_files() {
    let text = "#version 450\n#define A 1\n#include \"a\"\n  int b = A;\n#pragma x\n";
    let expected = "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : enable\n\
        #line 2 \"a\"\nint a;\n#line 4 \"main\"\n  int b = 1;\n#pragma x\n";
    assert_eq!(
        Run::with(text, &PreprocessorOptions::default(), &[("a", "\nint a;")]).text(),
        expected
    );
}
