//! A text whose byte offsets can be turned into JavaScript's offsets and into lines.

use std::ops::Range;

use crate::Span;

/// The page's editor ends every line with a single `\n`.
#[derive(Default)]
pub struct Text {
    pub content: String,
    /// Where each character outside ASCII ends, in bytes and in UTF-16 units.
    wide_ends: Vec<(usize, usize)>,
    line_breaks: Vec<usize>,
}

impl Text {
    pub fn new(content: String) -> Text {
        let mut wide_ends = Vec::new();
        let mut units = 0;
        for (byte, character) in content.char_indices() {
            units += character.len_utf16();
            if !character.is_ascii() {
                wide_ends.push((byte + character.len_utf8(), units));
            }
        }
        let line_breaks = content.match_indices('\n').map(|(byte, _)| byte).collect();
        Text { content, wide_ends, line_breaks }
    }

    /// An offset within a character, or past the end, moves back.
    pub fn to_bytes(&self, offset: usize) -> usize {
        let before = self.wide_ends.partition_point(|&(_, units)| units <= offset);
        let (bytes, units) = self.wide_ends[..before].last().copied().unwrap_or_default();
        self.content.floor_char_boundary(bytes.saturating_add(offset - units))
    }

    fn to_units(&self, byte: usize) -> usize {
        let byte = self.content.floor_char_boundary(byte);
        let before = self.wide_ends.partition_point(|&(bytes, _)| bytes <= byte);
        let (bytes, units) = self.wide_ends[..before].last().copied().unwrap_or_default();
        units + (byte - bytes)
    }

    pub fn span(&self, bytes: &Range<usize>) -> Span {
        Span { from: self.to_units(bytes.start), to: self.to_units(bytes.end) }
    }

    /// The line that holds a byte, from 1.
    pub fn line(&self, byte: usize) -> u32 {
        1 + self.line_breaks.partition_point(|&line_break| line_break < byte) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_utf16_units() {
        let content = "a😀é b\n語c";
        let text = Text::new(content.into());
        for (byte, _) in content.char_indices().chain([(content.len(), ' ')]) {
            let units = content[..byte].encode_utf16().count();
            assert_eq!((text.to_units(byte), text.to_bytes(units)), (units, byte));
        }
        assert_eq!([text.to_bytes(2), text.to_bytes(usize::MAX), text.to_units(3)], [1, 14, 1]);
        assert_eq!([0, 9, 10].map(|byte| text.line(byte)), [1, 1, 2]);
    }
}
