//! Splits text that has not been preprocessed, for tools that rewrite it.

use crate::lexer::{end_of_block_comment, end_of_line, is_blank, scan};

/// The tokens of a text without its comments. A directive is one piece, from its `#` to the end of
/// its last line. Any text can be split.
pub fn pieces(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut pieces = Vec::new();
    // The start of the directive that is being passed, and the end of its last token.
    let mut directive: Option<(usize, usize)> = None;
    let mut is_line_start = true;
    let mut at = 0;

    while at < bytes.len() {
        at = match bytes[at..] {
            [b'\\', b'\n', ..] => at + 2,
            [b'\\', b'\r', b'\n', ..] => at + 3,
            [b'/', b'/', ..] => end_of_line(bytes, at),
            [b'/', b'*', ..] => end_of_block_comment(bytes, at).unwrap_or(bytes.len()),
            [b'\n', ..] => {
                pieces.extend(directive.take().map(|(start, end)| &text[start..end]));
                is_line_start = true;
                at + 1
            }
            [byte, ..] if is_blank(byte) => at + 1,
            _ => {
                let (_, end) = scan(text, at);
                match &mut directive {
                    Some((_, last)) => *last = end,
                    None if is_line_start && bytes[at] == b'#' => directive = Some((at, end)),
                    None => pieces.push(&text[at..end]),
                }
                is_line_start = false;
                end
            }
        };
    }
    pieces.extend(directive.map(|(start, end)| &text[start..end]));
    pieces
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
