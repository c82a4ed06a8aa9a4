//! The formatter.

use spirant::glsl::pieces;
use spirant_ide::format;

const TIDY: &str = "\u{FEFF}#version 450
  #  define  TWICE( x )  ( x )*2
#define NAME(x) #x
layout(location = 0)
in vec2 uv; // Where.
struct Light {
    vec3 tint[2], place;
} lights[] = { { 1, -2 }, {} };

/* A long
       comment. */
float f(coopmat<float, 3> m,
    inout int n)
{
    // First.
    [[unroll]] for (int i = 0; i < n; ++i)
        if (i > 1 && !b ||
            c) {
            n -= -i++ - -(~n);
        } else if (a)
            return (a ? b : c).x;
        else
            n = g(
                1,
                2
            );
    switch (n) {
        case 1:
        default: {
            break;
        }
        case 2:
            for (;;) {}
    }
    BEGIN_SECTION(a)
    do n--; while (n);
#if A
    if (a) {
#else
    if (b) [[flatten]] {
#endif
        x = NAME(a+ b) +
            1 .x;
    }
#if 0
 it's  ( prose
#endif
}
";

#[test]
fn tidy_text_stays_and_untidy_text_becomes_it() {
    assert_eq!(format(TIDY, "    ").unwrap(), TIDY);
    let mut untidy = TIDY.to_owned() + "\n\n";
    for (tidy, other) in [
        ("\n    ", "\n"),
        ("\n    ", "\n\t "),
        (", ", " ,"),
        (";\n", " ; \n"),
        (" = ", "="),
        ("if (", "if( "),
    ] {
        untidy = untidy.replace(tidy, other);
    }
    let untidy = untidy.replace("\n   comment", "\n       comment");
    assert_eq!(format(&untidy, "    ").unwrap(), TIDY);

    let with_crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(format(&with_crlf(&untidy), "    ").unwrap(), with_crlf(TIDY));
    assert_eq!(format("void f(){\nx;}", "\t").unwrap(), "void f() {\n\tx; }\n");
}

#[test]
fn a_text_that_cannot_be_read_is_an_error() {
    let error = |text: &str| format(text, " ").unwrap_err().to_string();
    assert_eq!(error("\r\nvoid f() {\n"), "line 2: this bracket has no `}`");
    assert_eq!(error("f(]"), "line 1: this `]` closes nothing");
    assert_eq!(error("a /*/"), "line 1: this comment is not closed");
    assert_eq!(error(&"(".repeat(300)), "line 1: the code nests deeper than 256 levels");
    assert!(format(&"if (a) b;\nelse ".repeat(300), " ").is_ok());
}

#[test]
fn any_text_keeps_its_tokens_and_their_lines_and_is_formatted_once() {
    let parts: Vec<&str> = "a|if|else|1|1e|.|+|-|=|<|>|/|*|;|:|case|vector|(a)|{}|[1]|#|\\|\"|é|/**/|// c| | |\t|\n|\n|\r|\r\n|\\\n"
        .split('|')
        .collect();
    let tokens = |text: &str| {
        let line =
            |offset: usize| text[..offset].replace("\r\n", "\n").matches(['\n', '\r']).count();
        let placed = |piece: spirant::glsl::Piece| {
            (line(piece.bytes.start), piece.kind, text[piece.bytes].to_owned())
        };
        pieces(text).into_iter().map(placed).collect::<Vec<_>>()
    };

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..12)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let Ok(formatted) = format(&text, "  ") else { continue };
        assert_eq!(tokens(&formatted), tokens(&text), "{text:?}");
        assert_eq!(format(&formatted, "  ").unwrap(), formatted, "{text:?}");
    }
}

#[test]
fn a_brace_that_the_first_group_opens_can_be_closed_in_a_later_one() {
    let text = "#if A\nvoid f() {\n#else\nint b;\n#endif\n    int c;\n#if A\n}\n#endif\n";
    assert_eq!(spirant_ide::format(text, "    ").unwrap(), text);
}
