//! Line continuations (GLSL 3.1) in the versions that have none.
//!
//! Lines are joined when a file is opened, before its version is known. The joins are reported
//! afterwards, at each directive, since an `#extension` can allow them from there on.

use super::Preprocessor;
use crate::lexer::{end_of_block_comment, scan};
use crate::token::{Kind, Token};
use crate::{Code, Diagnostic};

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

        // Each step passes a token, a comment or a blank, and takes the joins up to its end.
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
                // A join inside a block comment changes nothing.
                if comment != Some(&b'*') {
                    // The backslash is gone, so the character before it is marked.
                    let offset = lexer.text.floor_char_boundary(splice.joined as usize - 1);
                    found.push((offset, comment.is_some()));
                }
            }
        }

        for (offset, in_comment) in found {
            let token = Token::new(Kind::Stray, self.input.base + offset as u32);
            let version = self.result.version;
            if in_comment {
                let message =
                    format!("this `\\` does not continue the comment in version {version}");
                self.warning(Code::Unavailable, token, message);
            } else {
                let message = format!("version {version} cannot continue a line with `\\`");
                let help = "use version 420 or 300 es, or enable `GL_ARB_shading_language_420pack`";
                let error = Diagnostic::error(Code::Unavailable, self.mark(token), message);
                self.report(error.help(help));
            }
        }
    }
}
