//! The forms in which a report is written.

use spirant_syntax::{Format, PreprocessorOptions};

use crate::Run;

fn error_in_a_macro_in_an_include() -> Run {
    let files = [("lib", "#define INNER ]\n#define OUTER 1 + INNER\nint a = OUTER;")];
    let mut run = Run::with("\n#include \"lib\"", &PreprocessorOptions::default(), &files);
    run.parse();
    run
}

#[test]
fn the_human_form_shows_the_macros_and_includes() {
    let expected = "\
error: expected an expression, found `]`
 --> lib:3:9
  |
3 | int a = OUTER;
  |         ^^^^^
  |
 ::: lib:2:19
  |
2 | #define OUTER 1 + INNER
  |                   ----- in the macro `OUTER`
  |
 ::: lib:1:15
  |
1 | #define INNER ]
  |               - in the macro `INNER`
  |
  = note: included from main:2

";
    assert_eq!(error_in_a_macro_in_an_include().render(Format::Human), expected);
}

#[test]
fn the_forms_for_tools_take_one_line() {
    let run = error_in_a_macro_in_an_include();
    assert_eq!(run.render(Format::Short), "lib:3: error: expected an expression, found `]`\n");
    assert_eq!(
        run.render(Format::Glslang),
        "ERROR: lib:3: '' : expected an expression, found `]`\n"
    );
    assert_eq!(
        run.render(Format::GlslangColumns),
        "ERROR: lib:3:9: '' : expected an expression, found `]`\n"
    );

    let json: serde_json::Value = serde_json::from_str(&run.render(Format::Json)).unwrap();
    assert_eq!(
        json["place"],
        serde_json::json!({ "file": "lib", "line": 3, "column": 9, "length": 5, "label": "" })
    );
    assert_eq!(json["included_from"][0]["line"], 2);
    assert_eq!(json["related"][1]["line"], 1);
}

#[test]
fn the_form_of_glslc_quotes_the_directive() {
    for (text, expected) in [
        ("#error no luck", "main:1: error: '#error' : no luck\n"),
        ("#error", "main:1: error: '#error' : #error\n"),
        ("#define A 1\n  # define A 2", "main:2: error: '#define' : "),
        ("#define A ]\n#if A\n#endif", "main:2: error: '#if' : "),
        ("#define F(a) a\nF(1, 2)", "main:2: error: 'F' : "),
    ] {
        let message = Run::new(text).render(Format::Glslc);
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn no_form_passes_on_a_control_character() {
    let run = Run::new("#line 1 \"\x1b]0;\u{9b}\"\n#error \x1b[2J \u{202e}\x07");
    for format in [Format::Human, Format::Short, Format::Glslc, Format::Glslang, Format::Json] {
        let text = run.render(format);
        assert!(
            text.contains("[2J") && !text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{text:?}"
        );
    }
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let messages = Run::new(&"#error\n".repeat(600)).messages();
    assert_eq!(messages.lines().count(), 501);
    assert_eq!(messages.lines().last(), Some("error: only the first 500 are shown"));
}
