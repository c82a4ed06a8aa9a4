//! Splits a source into the pieces that are removed or kept.

use std::ops::Range;

use spirant_syntax::PieceKind;

/// The tokens of a text without its comments. A directive is one piece, from its `#` to the end of
/// its last line.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for piece in spirant_syntax::pieces(text) {
        match (piece.kind, ranges.last_mut()) {
            (PieceKind::Comment, _) => {}
            (kind, Some(directive)) if piece.is_in_directive && kind != PieceKind::Directive => {
                directive.end = piece.bytes.end
            }
            _ => ranges.push(piece.bytes),
        }
    }
    ranges.into_iter().map(|bytes| &text[bytes]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_is_one_piece_and_a_comment_is_none() {
        let text = " #define A \\\r\n  1 // one\r\nx/* # */+=1.e-3 # \"a//b\"\n#endif";
        assert_eq!(
            pieces(text),
            ["#define A \\\r\n  1", "x", "+=", "1.e-3", "#", "\"a//b\"", "#endif"]
        );
    }
}
