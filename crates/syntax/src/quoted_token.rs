//! The token that glslang and glslc put before a message, as in `'tint' : …`. Editors mark it in
//! the line.

use crate::lexer::token_length;
use crate::token::{Kind, Token};
use crate::{Diagnostic, SourceMap};

/// A longer token, such as a string that never ends, is left out.
const MAX_LENGTH: usize = 256;
/// How many tokens of a span are compared with the message.
const MAX_SEARCHED: usize = 64;

/// The directive at fault, or else the token of the span that the message names first, or else the
/// span's first.
pub(crate) fn quoted_token(map: &SourceMap, diagnostic: &Diagnostic) -> String {
    let span = diagnostic.span;
    if diagnostic.is_syntax_error {
        return String::new();
    }
    let Some(first) = map.token(span.start) else { return String::new() };
    if span.is_mark()
        && let Some(directive) = directive_around(map, first)
    {
        return format!("#{directive}");
    }

    let tokens = (span.start..span.end).take(MAX_SEARCHED).filter_map(|index| map.token(index));
    let spellings: Vec<&str> = tokens.map(|token| spelling(map, token)).collect();
    // Every second piece of the message stands between backquotes.
    let mut named = diagnostic.message.split('`').skip(1).step_by(2);
    let token = named.find(|name| spellings.contains(name)).unwrap_or_else(|| spelling(map, first));
    if token.len() > MAX_LENGTH { String::new() } else { token.into() }
}

/// The text of a token's file, and its offset in that.
fn text_at(map: &SourceMap, location: u32) -> (&str, usize) {
    let reading = map.reading(location);
    (map.files[reading.file.0 as usize].text(), (location - reading.base) as usize)
}

fn spelling(map: &SourceMap, token: Token) -> &str {
    if token.kind == Kind::End {
        return "";
    }
    let (text, start) = text_at(map, token.location);
    text.get(start..start + token_length(text, start)).unwrap_or_default()
}

/// The name of the directive in whose line a token stands.
fn directive_around(map: &SourceMap, token: Token) -> Option<&str> {
    let (text, offset) = text_at(map, map.outermost(token));
    let line_start = text.get(..offset)?.rfind('\n').map_or(0, |index| index + 1);
    let after_hash = text[line_start..].trim_start_matches([' ', '\t']).strip_prefix('#')?;
    let mut words = after_hash
        .trim_start_matches([' ', '\t'])
        .split(|letter: char| !letter.is_ascii_alphabetic());
    words.next().filter(|name| name.len() <= MAX_LENGTH)
}
