//! The brackets, statements and expressions of a list of tokens, as far as it has any.

use std::ops::Range;

/// The words that start a statement or a part of one, and so are no operands.
const STATEMENT_WORDS: [&str; 12] = [
    "if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue",
    "discard",
];

pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Whether a token may name a variable, a function or a type, or is a qualifier.
pub fn is_name(token: &str) -> bool {
    is_word(token) && !STATEMENT_WORDS.contains(&token)
}

pub fn is_number(token: &str) -> bool {
    token.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
}

pub fn is_directive(token: &str) -> bool {
    token.starts_with('#')
}

/// The word after the `#` of a directive, and the rest.
pub fn directive(token: &str) -> Option<(&str, &str)> {
    let text = token.strip_prefix('#')?.trim_start();
    Some(text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len())))
}

/// Whether a token is an operator with operands on both sides, or may be.
pub fn is_binary(token: &str) -> bool {
    !matches!(token, "" | "++" | "--" | "!")
        && token.bytes().all(|byte| b"+-*/%<>=!&|^".contains(&byte))
}

pub fn is_assignment(token: &str) -> bool {
    is_binary(token) && token.ends_with('=') && !matches!(token, "==" | "!=" | "<=" | ">=")
}

/// Each table has an entry for each token, and for the end.
pub struct Tokens<'a> {
    pub all: Vec<&'a str>,
    /// The position after a token, or after the bracket that closes it.
    after: Vec<usize>,
    /// The next `,`, `;` or closing bracket on the same level.
    expression_ends: Vec<usize>,
    /// The position after the statement or declaration that would start here.
    statement_ends: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(all: &[&'a str]) -> Tokens<'a> {
        let end = all.len();
        let mut after: Vec<usize> = (1..=end).chain([end]).collect();
        let mut open = Vec::new();
        for (at, &token) in all.iter().enumerate() {
            let opener = match token {
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            if let Some(start) = open.pop_if(|start| all[*start] == opener) {
                after[start] = at + 1;
            }
        }

        let ends = vec![end; end + 1];
        let mut tokens = Tokens {
            all: all.to_vec(),
            after,
            expression_ends: ends.clone(),
            statement_ends: ends,
        };
        tokens.find_ends();
        tokens
    }

    /// Goes backwards, so that no nesting needs recursion.
    fn find_ends(&mut self) {
        // The end of what has no statement in it: a declaration, an expression or a function.
        let mut plain_ends = self.statement_ends.clone();
        for at in (0..self.len()).rev() {
            let token = self.get(at);
            let next = self.after(at);
            let is_closer = matches!(token, ")" | "]" | "}");
            self.expression_ends[at] = if is_closer || matches!(token, "," | ";") {
                at
            } else {
                self.expression_ends[next]
            };

            plain_ends[at] = match token {
                _ if is_closer => at,
                ";" => next,
                "{" if self.before(at) == ")" => next,
                _ => plain_ends[next],
            };
            let body_end = |start: usize| self.statement_ends[start];
            self.statement_ends[at] = match token {
                _ if is_closer || is_directive(token) || token == "{" => next,
                "[" => body_end(next),
                "for" | "while" | "switch" => body_end(self.after(next)),
                "do" => plain_ends[body_end(next)].max(next),
                "if" => match body_end(self.after(next)) {
                    end if self.get(end) == "else" => body_end(end + 1),
                    end => end,
                },
                "default" if self.get(next) == ":" => next + 1,
                "case" if self.get(self.after(next)) == ":" => self.after(next) + 1,
                _ => plain_ends[at].max(next),
            };
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// A token, or an empty string past the end.
    pub fn get(&self, at: usize) -> &'a str {
        self.all.get(at).copied().unwrap_or("")
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.get(at.wrapping_sub(1))
    }

    /// The position after a token, or after the bracket that closes it.
    pub fn after(&self, at: usize) -> usize {
        self.after[at.min(self.len())]
    }

    pub fn expression_end(&self, at: usize) -> usize {
        self.expression_ends[at.min(self.len())]
    }

    pub fn statement_end(&self, at: usize) -> usize {
        self.statement_ends[at.min(self.len())]
    }

    /// What stands between a bracket and its partner. It is empty if there is none.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.after(open).saturating_sub(1).max(open + 1)
    }

    /// The positions in a range that are in no bracket of its own.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let positions = std::iter::successors(Some(range.start), |&at| Some(self.after(at)));
        positions.take_while(move |&at| at < range.end.min(self.len()))
    }

    /// The statements or declarations that fill a range.
    pub fn statements(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::successors(Some(range.start), |&at| Some(self.statement_end(at)));
        let starts = starts.take_while(move |&at| at < range.end.min(self.len()));
        starts.map(move |at| at..self.statement_end(at).min(range.end))
    }

    /// The parts between the commas of a bracket.
    pub fn elements(&self, open: usize) -> Vec<Range<usize>> {
        let inside = self.inside(open);
        let mut elements = Vec::new();
        let mut start = inside.start;
        while start < inside.end {
            let end = self.expression_end(start).min(inside.end);
            elements.push(start..end);
            start = end + 1;
        }
        elements
    }
}

/// An element of a list together with one of the commas beside it.
pub fn with_comma(elements: &[Range<usize>], index: usize) -> Range<usize> {
    match (index.checked_sub(1), elements.get(index + 1)) {
        (Some(previous), _) => elements[previous].end..elements[index].end,
        (None, Some(next)) => elements[index].start..next.start,
        (None, None) => elements[index].clone(),
    }
}
