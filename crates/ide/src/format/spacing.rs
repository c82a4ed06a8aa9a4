//! Whether a space stands between two tokens of a line.

use rustc_hash::FxHashSet;
use spirant::glsl::{Piece, PieceKind};

/// The words that an operand follows, and that a space parts from a parenthesis.
const LEADING_KEYWORDS: [&str; 8] =
    ["if", "for", "while", "switch", "return", "case", "else", "do"];
/// The types whose arguments are in angle brackets.
const TEMPLATES: [&str; 9] = [
    "coopmat",
    "fcoopmatNV",
    "icoopmatNV",
    "ucoopmatNV",
    "coopvecNV",
    "tensorLayoutNV",
    "tensorViewNV",
    "tensorARM",
    "vector",
];

/// What a token is to its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A name or a literal, or the end of an operand, such as `)`.
    Operand,
    /// What the next token clings to: an opening bracket, a dot or a prefix operator.
    Prefix,
    /// What a space follows.
    Infix,
    /// A character that GLSL does not have.
    Stray,
}

pub struct Spacer<'t> {
    text: &'t str,
    /// The macros that make a string of an argument, whose spaces are then part of that.
    quoting_macros: FxHashSet<&'t str>,
    /// How many parentheses of the call of one are open.
    quoted_depth: usize,
    open_templates: usize,
    last: &'t str,
    last_role: Role,
}

impl<'t> Spacer<'t> {
    pub fn new(text: &'t str, pieces: &[Piece]) -> Spacer<'t> {
        let mut quoting_macros = FxHashSet::default();
        let mut defined = "";
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.is_in_directive) {
            if piece.kind == PieceKind::Directive {
                defined = pieces.get(index + 2).map_or("", |name| &text[name.bytes.clone()]);
            } else if &text[piece.bytes.clone()] == "#" {
                quoting_macros.insert(defined);
            }
        }
        Spacer {
            text,
            quoting_macros,
            quoted_depth: 0,
            open_templates: 0,
            last: "",
            last_role: Role::Infix,
        }
    }

    /// Takes the next token. Gives whether a space goes before it, or `None` to leave that as it
    /// is.
    pub fn token(&mut self, piece: &Piece, ends_label: bool) -> Option<bool> {
        let spelling = &self.text[piece.bytes.clone()];
        let is_quoted = self.quoted_depth > 0;
        match spelling {
            "(" if is_quoted || self.quoting_macros.contains(self.last) => self.quoted_depth += 1,
            ")" if is_quoted => self.quoted_depth -= 1,
            _ => {}
        }

        let (role, clings) = self.classify(piece.kind, spelling, ends_label);
        let wants_space = match (self.last, spelling) {
            ("{", "}") => false,
            (";", ";" | ")") => false,
            (_, "}") => true,
            _ => !clings && self.last_role != Role::Prefix,
        };
        // An attribute after a head, as in `if (c) [[flatten]]`, looks like an index.
        let is_attribute = spelling == "[" && self.text[piece.bytes.end..].starts_with('[');
        let wants_space = wants_space || is_attribute && self.last_role != Role::Prefix;

        let is_free = !is_quoted && role != Role::Stray && self.last_role != Role::Stray;
        // Only the grammar knows whether `)` ends an operand or the head of an `if`.
        let is_unclear = self.last == ")" && matches!(spelling, "++" | "--" | "(");
        self.last = spelling;
        self.last_role = role;
        (is_free && !is_unclear).then_some(wants_space)
    }

    /// The role of a token, and whether it clings to the one before it.
    fn classify(&mut self, kind: PieceKind, spelling: &str, ends_label: bool) -> (Role, bool) {
        let follows_operand = self.last_role == Role::Operand;
        match spelling {
            _ if LEADING_KEYWORDS.contains(&spelling) => (Role::Infix, false),
            _ if kind != PieceKind::Other => (Role::Operand, false),
            "<" if TEMPLATES.contains(&self.last) => {
                self.open_templates += 1;
                (Role::Prefix, true)
            }
            ">" if self.open_templates > 0 => {
                self.open_templates -= 1;
                (Role::Operand, true)
            }
            ";" => {
                self.open_templates = 0;
                (Role::Infix, true)
            }

            "(" | "[" | "." => (Role::Prefix, follows_operand),
            ")" | "]" => (Role::Operand, true),
            "," => (Role::Infix, true),
            ":" => (Role::Infix, ends_label),
            "++" | "--" if follows_operand && self.last != ")" => (Role::Operand, true),
            "+" | "-" if follows_operand => (Role::Infix, false),
            "+" | "-" | "++" | "--" | "!" | "~" => (Role::Prefix, false),
            _ if spelling.chars().all(|c| "{}*/%<>=!&|^?+-".contains(c)) => (Role::Infix, false),
            _ => (Role::Stray, false),
        }
    }
}
