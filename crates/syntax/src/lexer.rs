//! Text to tokens. Continued lines are already joined, so each token is one run of bytes.

use memchr::{memchr, memchr2};

use crate::Interner;
use crate::interner::Interned;
use crate::search::{ByteSet, CHUNK};
use crate::source::Splice;
use crate::token::{Kind, MAX_NAME, Token};

/// How far a file has been read.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub(crate) offset: usize,
    /// Whether the line has had no token yet.
    pub(crate) line_start: bool,
}

impl Cursor {
    pub(crate) const START: Self = Self { offset: 0, line_start: true };

    pub(crate) fn inside_line(offset: usize) -> Self {
        Self { offset, line_start: false }
    }
}

pub(crate) struct Lexer<'a> {
    pub(crate) text: &'a str,
    /// The location of the text's first byte.
    pub(crate) base: u32,
    /// The joins that end a `//` comment, as they do in a version without line continuation.
    pub(crate) comment_ends: &'a [Splice],
    pub(crate) cursor: Cursor,
}

pub(crate) const IN_NAMES: ByteSet = ByteSet(&[b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9', b'_'..=b'_']);

/// A space, the tabs, a form feed and the parts of a line break: GLSL 3.1.
pub(crate) const WHITE_SPACE: ByteSet = ByteSet(&[b' '..=b' ', b'\t'..=b'\r']);

const LINE_FEED: ByteSet = ByteSet(&[b'\n'..=b'\n']);
const SLASH: ByteSet = ByteSet(&[b'/'..=b'/']);

/// White space other than a line break.
#[inline]
pub(crate) fn is_blank(byte: u8) -> bool {
    WHITE_SPACE.has(byte) && byte != b'\n'
}

/// The first offset from `at` whose byte fails the test.
#[inline]
pub(crate) fn end_of_run(bytes: &[u8], mut at: usize, test: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && test(bytes[at]) {
        at += 1;
    }
    at
}

#[inline]
pub(crate) fn end_of_name(bytes: &[u8], at: usize) -> usize {
    IN_NAMES.pass(bytes, at)
}

/// The offset after the comment whose `/*` is at `start`. Comments do not nest: GLSL 3.4.
pub(crate) fn end_of_block_comment(bytes: &[u8], start: usize) -> Option<usize> {
    // `/*/` is no whole comment, so the closing slash is three bytes on at the earliest. The search
    // is for slashes, since a comment often has a row of stars.
    let mut at = start + 3;
    while at < bytes.len() {
        at = SLASH.find(bytes, at) + 1;
        if bytes.get(at - 2..at) == Some(b"*/") {
            return Some(at);
        }
    }
    None
}

/// The offset of the line break after `at`, or of the end of the text.
#[inline]
pub(crate) fn end_of_line(bytes: &[u8], at: usize) -> usize {
    LINE_FEED.find(bytes, at)
}

/// The end of the `//` comment at `start`, and of those that begin the lines after it.
pub(crate) fn end_of_comment_lines(bytes: &[u8], mut at: usize) -> usize {
    while let Some(ahead) = bytes[at..].first_chunk::<{ CHUNK + 2 }>() {
        let chunk = |distance: usize| ahead[distance..].first_chunk().unwrap_or(&[0; CHUNK]);
        let ends = LINE_FEED.test(chunk(0)) & !(SLASH.test(chunk(1)) & SLASH.test(chunk(2)));
        if ends != 0 {
            return at + ends.trailing_zeros() as usize;
        }
        at += CHUNK;
    }
    end_of_line(bytes, at)
}

/// A number with all the letters that follow it. Whether they make sense is asked only when its
/// value is needed.
fn end_of_number(bytes: &[u8], start: usize) -> usize {
    let digits = |at| end_of_run(bytes, at, |byte| byte.is_ascii_digit());
    let mut at = digits(start);
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1);
    }
    // The sign of an exponent is the only part that could not be in a name.
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[at..] {
        at += 2;
    }
    end_of_name(bytes, at)
}

/// The offset after the string that opens at `start`, if it ends on its line.
fn end_of_string(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        at += 1 + memchr2(b'"', b'\n', &bytes[at + 1..])?;
        // An odd number of backslashes escapes the quote.
        let backslashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        match bytes[at] {
            b'\n' => return None,
            _ if backslashes % 2 == 0 => return Some(at + 1),
            _ => {}
        }
    }
}

/// The kind and the end of the token that starts at `start`.
#[inline(always)]
pub(crate) fn scan(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.get(start) else { return (Kind::End, start) };

    // Many operators have a form with `=`, as `*=`, and some a doubled one too, as `++`.
    let byte = move |ahead: usize| bytes.get(start + ahead).copied().unwrap_or(0);
    let or_assign = move |length, plain, assign| {
        if byte(length) == b'=' { (assign, length + 1) } else { (plain, length) }
    };
    let or_double = move |plain, assign, double| {
        if byte(1) == first { (double, 2) } else { or_assign(1, plain, assign) }
    };

    let (kind, length) = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
            let end = end_of_name(bytes, start + 1);
            return (if end - start <= MAX_NAME { Kind::Identifier } else { Kind::Stray }, end);
        }
        b'0'..=b'9' => return (Kind::Number, end_of_number(bytes, start)),
        b'.' if byte(1).is_ascii_digit() => return (Kind::Number, end_of_number(bytes, start)),
        b'"' => match end_of_string(bytes, start) {
            Some(end) => return (Kind::String, end),
            None => return (Kind::Stray, end_of_line(bytes, start)),
        },

        b'(' => (Kind::LeftParen, 1),
        b')' => (Kind::RightParen, 1),
        b'[' => (Kind::LeftBracket, 1),
        b']' => (Kind::RightBracket, 1),
        b'{' => (Kind::LeftBrace, 1),
        b'}' => (Kind::RightBrace, 1),
        b'.' => (Kind::Dot, 1),
        b',' => (Kind::Comma, 1),
        b':' => (Kind::Colon, 1),
        b';' => (Kind::Semicolon, 1),
        b'?' => (Kind::Question, 1),
        b'~' => (Kind::Tilde, 1),
        b'#' if byte(1) == b'#' => (Kind::Paste, 2),
        b'#' => (Kind::Hash, 1),

        b'!' => or_assign(1, Kind::Bang, Kind::NotEqual),
        b'=' => or_assign(1, Kind::Assign, Kind::EqualEqual),
        b'*' => or_assign(1, Kind::Star, Kind::StarAssign),
        b'/' => or_assign(1, Kind::Slash, Kind::SlashAssign),
        b'%' => or_assign(1, Kind::Percent, Kind::PercentAssign),
        b'+' => or_double(Kind::Plus, Kind::PlusAssign, Kind::Increment),
        b'-' => or_double(Kind::Minus, Kind::MinusAssign, Kind::Decrement),
        b'&' => or_double(Kind::And, Kind::AndAssign, Kind::AndAnd),
        b'|' => or_double(Kind::Or, Kind::OrAssign, Kind::OrOr),
        b'^' => or_double(Kind::Xor, Kind::XorAssign, Kind::XorXor),
        b'<' if byte(1) == b'<' => or_assign(2, Kind::ShiftLeft, Kind::ShiftLeftAssign),
        b'<' => or_assign(1, Kind::Less, Kind::LessEqual),
        b'>' if byte(1) == b'>' => or_assign(2, Kind::ShiftRight, Kind::ShiftRightAssign),
        b'>' => or_assign(1, Kind::Greater, Kind::GreaterEqual),
        b'\n' => (Kind::Newline, 1),
        // A stray character is passed whole, so that each token is valid UTF-8.
        _ => return (Kind::Stray, text.ceil_char_boundary(start + 1)),
    };
    (kind, start + length)
}

pub(crate) fn token_length(text: &str, start: usize) -> usize {
    scan(text, start).1 - start
}

/// A token before its spelling is interned. It ends at the lexer's cursor.
#[derive(Clone, Copy)]
pub(crate) struct Lexeme {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
}

impl<'a> Lexer<'a> {
    /// Passes white space and comments, and line breaks too unless `LINES` makes them tokens.
    #[inline(always)]
    pub(crate) fn lexeme<const LINES: bool>(&mut self) -> Lexeme {
        let bytes = self.text.as_bytes();
        let Cursor { offset: mut at, mut line_start } = self.cursor;
        while let Some(&byte) = bytes.get(at) {
            // Each byte that starts white space or a comment is at most `/`, so one comparison lets
            // names and numbers through.
            if byte > b'/' {
                break;
            } else if byte == b' ' {
                at += 1;
            } else if byte == b'\n' && !LINES {
                at += 1;
                line_start = true;
            } else if byte == b'/' && bytes.get(at + 1) == Some(&b'/') {
                let (end, at_join) = self.end_of_line_comment(at);
                // A join that ends a comment stands for a line break, which the text no longer has.
                if at_join && LINES {
                    self.cursor = Cursor { offset: end, line_start: true };
                    return Lexeme { kind: Kind::Newline, start: at };
                }
                line_start = line_start || at_join;
                at = end;
            } else if byte == b'/' && bytes.get(at + 1) == Some(&b'*') {
                let Some(end) = end_of_block_comment(bytes, at) else {
                    self.cursor.offset = bytes.len();
                    return Lexeme { kind: Kind::OpenComment, start: at };
                };
                at = end;
            } else if is_blank(byte) {
                at += 1;
            } else {
                break;
            }
        }

        let (kind, end) = scan(self.text, at);
        self.cursor = Cursor { offset: end, line_start: LINES && kind == Kind::Newline };
        // GLSL 3.3: a `#` starts a directive only if it is first on its line.
        let kind = if kind == Kind::Hash && line_start { Kind::Directive } else { kind };
        Lexeme { kind, start: at }
    }

    #[inline(always)]
    fn token<const LINES: bool>(&mut self, names: &mut Interner) -> Token {
        let before = self.cursor.offset;
        let lexeme = self.lexeme::<LINES>();
        Token { after_space: lexeme.start != before, ..self.intern(lexeme, names) }
    }

    /// The token that starts at an offset, which must be no directive or comment.
    #[inline(always)]
    pub(crate) fn token_at(&mut self, start: usize, names: &mut Interner) -> Token {
        let (kind, end) = scan(self.text, start);
        self.cursor = Cursor::inside_line(end);
        self.intern(Lexeme { kind, start }, names)
    }

    #[inline(always)]
    fn intern(&self, lexeme: Lexeme, names: &mut Interner) -> Token {
        let token = Token::new(lexeme.kind, self.base + lexeme.start as u32);
        if !lexeme.kind.has_symbol() {
            return token;
        }
        let Interned { symbol, word, .. } =
            names.intern_part(self.text, lexeme.start..self.cursor.offset);
        Token { symbol, word, ..token }
    }

    /// The next token outside a directive, where a line break is only white space.
    #[inline(never)]
    pub(crate) fn token_in_text(&mut self, names: &mut Interner) -> Token {
        self.token::<false>(names)
    }

    /// The next token of a directive.
    #[inline(always)]
    pub(crate) fn token_in_line(&mut self, names: &mut Interner) -> Token {
        self.token::<true>(names)
    }

    #[inline(never)]
    pub(crate) fn lexeme_in_line(&mut self) -> Lexeme {
        self.lexeme::<true>()
    }

    /// The spelling of what follows the `#` of a directive, unless the directive ends there.
    #[inline]
    pub(crate) fn directive_name(&mut self) -> Option<&'a [u8]> {
        let bytes = self.text.as_bytes();
        let mut start = self.cursor.offset;
        if bytes.get(start).is_some_and(u8::is_ascii_lowercase) {
            self.cursor = Cursor::inside_line(end_of_name(bytes, start));
        } else {
            start = Some(self.lexeme_in_line()).filter(|name| !name.kind.ends_directive())?.start;
        }
        bytes.get(start..self.cursor.offset)
    }

    /// The text of the lexeme that was read last.
    #[inline]
    pub(crate) fn spelling(&self, lexeme: Lexeme) -> &'a str {
        &self.text[lexeme.start..self.cursor.offset]
    }

    /// Where the comment at `start` ends, and whether that is a join rather than a line break.
    pub(crate) fn end_of_line_comment(&self, start: usize) -> (usize, bool) {
        let bytes = self.text.as_bytes();
        let next = self.comment_ends.partition_point(|splice| splice.joined as usize <= start + 1);
        let join = self.comment_ends.get(next).map(|splice| splice.joined as usize);
        match memchr(b'\n', &bytes[start..join.unwrap_or(bytes.len())]) {
            Some(length) => (start + length, false),
            None => (join.unwrap_or(bytes.len()), join.is_some()),
        }
    }
}
