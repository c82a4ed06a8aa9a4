//! Lays out tokens as source that people can read.

use super::tokens::{is_directive, is_name, is_number};

/// Deeper braces are indented no further.
const MAX_INDENT: usize = 32;

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Statements,
    Members,
    /// The values of an initializer, which stay on their line.
    Values,
}

#[derive(Default)]
struct Layout<'a> {
    text: String,
    open: Vec<Braces>,
    /// How many parentheses are open. No line ends within them.
    parentheses: usize,
    previous: &'a str,
    /// Whether the previous token is an operator whose only operand follows it.
    follows_prefix: bool,
}

pub fn lay_out(tokens: &[&str]) -> String {
    let mut layout = Layout::default();
    for (at, token) in tokens.iter().enumerate() {
        layout.add(token, tokens.get(at + 1).copied().unwrap_or(""));
    }
    layout.end_line();
    layout.text
}

fn ends_operand(token: &str) -> bool {
    is_name(token) || is_number(token) || matches!(token, ")" | "]")
}

impl<'a> Layout<'a> {
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    fn add(&mut self, token: &'a str, next: &str) {
        let closed = if token == "}" { self.open.pop() } else { None };
        if is_directive(token) || closed.is_some_and(|braces| braces != Braces::Values) {
            self.end_line();
        }
        if !self.is_at_line_start() {
            if self.needs_space(token) {
                self.text.push(' ');
            }
        } else if !is_directive(token) {
            self.text.extend(std::iter::repeat_n("    ", self.open.len().min(MAX_INDENT)));
        }
        self.text += token;

        match token {
            "(" => self.parentheses += 1,
            ")" => self.parentheses = self.parentheses.saturating_sub(1),
            ";" if self.parentheses == 0 => self.end_line(),
            "{" => self.open_braces(),
            "}" if closed == Some(Braces::Statements) && next != "else" => {
                self.end_line();
                if self.open.is_empty() && !next.is_empty() {
                    self.text.push('\n');
                }
            }
            // A string without an end takes the rest of its line.
            _ if is_directive(token) || token.starts_with('"') && !token[1..].ends_with('"') => {
                self.end_line()
            }
            _ => {}
        }

        let may_be_prefix =
            matches!(token, "+" | "-" | "++" | "--") && !ends_operand(self.previous);
        self.follows_prefix = may_be_prefix || matches!(token, "!" | "~");
        self.previous = token;
    }

    fn open_braces(&mut self) {
        let braces = match self.previous {
            "=" => Braces::Values,
            _ if self.open.last() == Some(&Braces::Values) => Braces::Values,
            name if is_name(name) => Braces::Members,
            _ => Braces::Statements,
        };
        self.open.push(braces);
        if braces != Braces::Values {
            self.end_line();
        }
    }

    fn needs_space(&self, token: &str) -> bool {
        match (self.previous, token) {
            // These would run together as one token.
            (previous, ".") => is_number(previous),
            (".", _) => is_number(token),
            _ if self.follows_prefix => token.starts_with(['+', '-', '=']),

            ("(" | "[", _) | (_, ")" | "]" | "," | ";") => false,
            (previous, "(" | "[" | "++" | "--") => !ends_operand(previous),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::glsl::split::pieces;

    use super::*;

    #[test]
    fn source_is_indented_and_spaced() {
        let expected = "\
#version 450
layout(binding = 0) uniform Block {
    float a[2];
} block;
int f(int x) {
    int list[] = { 1, -2 };
    for (int i = 0; i < 2; i++) {
        if (!(x > - -i)) {
            x -= 1 .x;
        } else x = ++i - list[0];
    }
    return x;
}

void main() {
}
";
        assert_eq!(lay_out(&pieces(expected)), expected);
    }
}
