//! A text with its lines, for turning positions into offsets and back. A column counts UTF-16
//! units.

use std::ops::Range;

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use serde_json::{Value, json};

pub struct Document {
    pub uri: String,
    pub text: String,
    /// The editor's number for this state of the text, if it is open.
    pub version: Option<i64>,
    lines: LineIndex,
}

impl Document {
    pub fn new(uri: String, text: String, version: Option<i64>) -> Document {
        // The protocol also ends a line at a lone CR. Each stand-in has the length of the original.
        let lines = match text.contains('\r') {
            true => LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")),
            false => LineIndex::new(&text),
        };
        Document { uri, text, version, lines }
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or(0).min(1 << 30) as u32;
        let wide = WideLineCol { line: number("line"), col: number("character") };
        let Some(line) = self.lines.line(wide.line) else { return self.text.len() };
        let column = self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(0, |place| place.col);

        let content = self.text[line].trim_end_matches(['\r', '\n']);
        usize::from(line.start()) + content.floor_char_boundary(column as usize)
    }

    pub fn bytes(&self, range: &Value) -> Range<usize> {
        let start = self.offset(&range["start"]);
        start..self.offset(&range["end"]).max(start)
    }

    /// The line and the column of an offset.
    pub fn place(&self, offset: usize) -> (u32, u32) {
        let narrow =
            self.lines.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
        (narrow.line, self.lines.to_wide(WideEncoding::Utf16, narrow).map_or(0, |wide| wide.col))
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        let position = |offset| {
            let (line, character) = self.place(offset);
            json!({ "line": line, "character": character })
        };
        json!({ "start": position(bytes.start), "end": position(bytes.end) })
    }

    /// Applies one of the changes of `didChange`.
    pub fn change(&mut self, change: &Value) {
        let bytes = change.get("range").map_or(0..self.text.len(), |range| self.bytes(range));
        let mut text = std::mem::take(&mut self.text);
        text.replace_range(bytes, change["text"].as_str().unwrap_or_default());
        *self = Document::new(std::mem::take(&mut self.uri), text, self.version);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_and_each_kind_of_line_break_counts_once() {
        let document = Document::new(String::new(), "a😀é b\r\nc\rd\n".into(), None);
        let offset = |line: u32, character: u32| {
            document.offset(&json!({"line": line, "character": character}))
        };
        assert_eq!(
            [offset(0, 5), offset(0, 99), offset(1, 0), offset(2, 1), offset(9, 0)],
            [8, 9, 11, 14, 15]
        );
        assert_eq!(
            [8, 11, 13, 99].map(|offset| document.place(offset)),
            [(0, 5), (1, 0), (2, 0), (3, 0)]
        );
    }
}
