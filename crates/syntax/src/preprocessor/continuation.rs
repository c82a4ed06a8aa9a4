//! Line continuations in versions that have none.

use super::Preprocessor;
use crate::Code;
use crate::Diagnostic;
use crate::lexer::{end_of_block_comment, scan};
use crate::token::{Kind, Token};

impl Preprocessor<'_> {
    /// Reports the continuations between the last call and `end`, which is outside any comment.
    #[inline]
    pub(super) fn check_continuations(&mut self, end: usize) {
        let start = std::mem::replace(&mut self.input.continuations_checked, end);
        if !self.features.continuation && !self.input.file.splices.is_empty() {
            self.report_continuations(start, end);
        }
    }

    #[cold]
    fn report_continuations(&mut self, mut at: usize, end: usize) {
        let lexer = self.input.lexer(false);
        let bytes = lexer.text.as_bytes();
        let splices = lexer.comment_ends;
        let mut next = splices.partition_point(|splice| splice.joined as usize <= at);
        let mut found = Vec::new();
        while at < end {
            let comment = bytes
                .get(at + 1)
                .filter(|second| bytes[at] == b'/' && matches!(second, b'/' | b'*'));
            at = match comment {
                Some(b'/') => lexer.end_of_line_comment(at).0,
                Some(_) => end_of_block_comment(bytes, at).unwrap_or(end),
                None => scan(lexer.text, at).1,
            };
            for splice in splices[next..].iter().take_while(|splice| splice.joined as usize <= at) {
                next += 1;
                if comment != Some(&b'*') {
                    found.push((
                        lexer.text.floor_char_boundary(splice.joined as usize - 1),
                        comment.is_some(),
                    ));
                }
            }
        }

        for (offset, in_comment) in found {
            let token = Token::new(Kind::Stray, self.input.base + offset as u32);
            let version = self.result.version;
            if in_comment {
                self.warning(
                    Code::Unavailable,
                    token,
                    format!("this `\\` does not continue the comment in version {version}"),
                );
            } else {
                let error = Diagnostic::error(
                    Code::Unavailable,
                    self.mark(token),
                    format!("version {version} cannot continue a line with `\\`"),
                );
                self.report(error.help(
                    "use version 420 or 300 es, or enable `GL_ARB_shading_language_420pack`",
                ));
            }
        }
    }
}
