//! What must hold for any text. Each test tries 2,000 seeded random ones.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use spirant_syntax::Format;

use crate::Run;

/// Texts made of the pieces, which `|` separates.
fn texts(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Pieces that reach every part of the preprocessor and the parser.
const ANYTHING: &str = "\n#define |\n#if |\n#else|\n#endif|\n#line |\n#undef |\n#pragma |\
    \n#version 100|#|##|\n|\r|\\\n| |a|b|F(|F|a(a)|(|)|[|]|{|}|,|;|=|+|<|>|?|:|.|1|1.e|\"|//|/*|*/|\
    é|if |else |for |struct |layout|in |coopmat<|defined |__LINE__";

/// Pieces that run together into longer tokens, and bytes next to those of names in ASCII.
const TOKEN_PARTS: &str =
    "a|Z_|e|abcdefgh|0|9|.| |\n|\r\n|\t|+|-|*|=|<|>|&|!|;|[|@|`|{|é|/ |//\n|A";

/// Macros, and tokens that would join with what they give.
const CALLS: &str = "A|B|P(A)|P()|P(1)| |\n|+|-|/|*|=|<|1|.|x|e";

fn config() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_gives_a_tree_or_an_error_with_a_place(
        text in texts(ANYTHING),
        early in any::<bool>(),
    ) {
        let mut run = Run::new(&format!("{}{text}", if early { "#version 100\n" } else { "" }));
        // Printing must not panic either.
        run.text();
        prop_assert!(run.parse().is_some() || run.session.has_errors());
        for report in run.session.reports() {
            prop_assert!(report.place.is_some() && !report.render(Format::Human).is_empty());
        }
    }

    /// A false group is searched and a true one is lexed, and both must find the same directives.
    #[test]
    fn skipping_agrees_with_lexing(text in texts("\n|\n| |a|\"|//|/*|*/|/|*|#endif\n|\\\n")) {
        let report = |condition| Run::new(&format!("#if {condition}\n{text}\n#endif")).messages();
        prop_assert_eq!(report(0), report(1));
    }

    /// The argument of a macro is read by the general lexer, and other text by the fast loop.
    #[test]
    fn both_lexers_agree(text in texts(TOKEN_PARTS), indent in 0..70usize) {
        let read = |before, after| {
            // The spaces move the text across the edge of a window.
            let source =
                format!("#define I(a) a\n#define A b\nA {before} {:indent$}{text} {after}", "");
            let run = Run::new(&source);
            (run.file.tokens, run.text().split_whitespace().collect::<String>())
        };
        prop_assert_eq!(read("", ""), read("I(", ")"));
    }

    #[test]
    fn a_name_of_any_length_is_one_token(length in 1..200usize, indent in 0..70usize) {
        let name = "n".repeat(length);
        let run = Run::new(&format!("#define {name} x\n{:indent$}{name}_ {name}+{name}", ""));
        prop_assert_eq!(run.code(), format!("{name}_ x+x"));
    }

    #[test]
    fn printed_text_gives_the_same_tokens(text in texts(CALLS)) {
        let run = Run::new(&format!("#define A -\n#define B /\n#define P(a) a\n{text}"));
        prop_assume!(!run.session.has_errors());
        let again = Run::new(&run.text());
        prop_assert_eq!((again.file.tokens, again.code()), (run.file.tokens, run.code()));
    }
}
