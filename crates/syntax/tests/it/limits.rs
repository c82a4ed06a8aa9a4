//! Input that is too deep or too large gives one error, and no overflow of the stack.

use spirant_syntax::{MAX_NESTING, PreprocessorOptions};

use crate::Run;

/// The messages of a file, from a thread with the smallest stack that the library promises.
fn messages(text: String) -> String {
    let work = move || {
        let options = PreprocessorOptions {
            default_version: Run::new("").file.version,
            ..Default::default()
        };
        let files = [("self", "#include \"self\"\n#include \"self\""), ("empty", "")];
        let mut run = Run::with(&text, &options, &files);
        assert_eq!(run.parse().is_none(), run.session.has_errors());
        run.messages()
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(text: String, expected: &str) {
    let messages = messages(text);
    assert!(messages.contains(expected) && messages.lines().count() == 1, "{messages:.300}");
}

#[test]
fn nesting_is_limited() {
    for (before, open, middle, close, after) in [
        ("int a = ", "(", "1", ")", ";"),
        ("int a = ", "f(", "1", ")", ";"),
        ("int a = ", "b[", "1", "]", ";"),
        ("int a = ", "{", "1", "}", ";"),
        ("int a = ", "~", "1", "", ";"),
        ("int a = ", "b = ", "1", "", ";"),
        ("int a = ", "b ? c : ", "1", "", ";"),
        ("int a = ", "", "b", ".x", ";"),
        ("int a = ", "(int)", "b", "", ";"),
        ("void f() ", "{", "", "}", ""),
        ("void f() {", "if (a) ", ";", "", "}"),
        ("void f() {", "for (;;) ", ";", "", "}"),
        ("", "struct {", "int a;", "} a;", ""),
        ("", "spirv_type(", "int", ")", " a;"),
        ("#if ", "(", "1", ")", "\n#endif"),
        ("#define M(a) a\nint a = ", "M(", "1", ")", ";"),
    ] {
        let text = |depth: usize| {
            [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat()
        };
        assert_eq!(messages(text(MAX_NESTING / 2 - 8)), "", "{open}");
        assert_refused(text(MAX_NESTING + 2), "nested more than 256 deep");
    }
}

#[test]
fn chains_inside_parentheses_add_up() {
    let fields = ".x".repeat(100);
    assert_refused(format!("int a = ((b{fields}){fields}){fields};"), "nested more than 256 deep");
}

#[test]
fn long_flat_code_is_not_nested() {
    assert_eq!(messages(format!("int a = 1{};", " + 1".repeat(20_000))), "");
    assert_eq!(messages(format!("void f() {{ {} ; }}", "if (a) b; else ".repeat(2000))), "");
}

#[test]
fn the_work_of_the_preprocessor_is_limited() {
    assert_refused("#if 1\n".repeat(1025), "`#if` is nested more than 1024 deep");
    assert_refused("#include \"self\"".into(), "includes are nested more than 200 deep");
    assert_refused("#include \"empty\"\n".repeat(65_537), "includes more than 65536 files");
    assert_refused(" ".repeat(64 << 20), "larger than 64 MiB");

    // Each call multiplies the number of tokens, and each pasting doubles the length of one.
    let doubling = format!("#define D(a) {}\n#define N(a)\nD(D(D(D(N(1)x))))", "a ".repeat(400));
    assert_refused(doubling, "expand to more than 8388608 tokens");
    let pasting =
        format!("#define P(a) a##a\n#define Q(a) P(a)\n{}a{}", "Q(".repeat(60), ")".repeat(60));
    assert_refused(pasting, "does not give one valid token");
}

#[test]
fn names_and_parameter_lists_are_limited() {
    assert_eq!(Run::new(&"a".repeat(1024)).code().len(), 1024);
    let parameters: Vec<_> = (0..1025).map(|index| format!("p{index}")).collect();
    crate::assert_reports(&[
        (
            &format!("int {};", "a".repeat(1025)),
            "1: error: expected a name, found a name of more than 1024 characters",
        ),
        (
            &format!("#define F({})", parameters.join(",")),
            "1: error: a macro can have at most 1024 parameters",
        ),
    ]);
}
