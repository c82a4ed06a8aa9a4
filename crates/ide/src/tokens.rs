//! The tokens of one file as it is written, and how its brackets nest. Half-typed text has these
//! when it has no tree.

use std::ops::Range;

use spirant::glsl::{Piece, PieceKind, pieces};

/// A token goes by its index. Comments are kept apart.
pub struct Tokens<'t> {
    pub text: &'t str,
    pub all: Vec<Piece>,
    pub comments: Vec<Piece>,
    /// For each token, the innermost bracket that is open around it. That of a token in a directive
    /// is in the same directive.
    around: Vec<Option<usize>>,
    /// For each bracket, the one that goes with it.
    partners: Vec<Option<usize>>,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        let (comments, all): (_, Vec<Piece>) =
            pieces(text).into_iter().partition(|piece| piece.kind == PieceKind::Comment);
        let count = all.len();
        let mut tokens =
            Tokens { text, all, comments, around: vec![None; count], partners: vec![None; count] };
        tokens.match_brackets();
        tokens
    }

    fn match_brackets(&mut self) {
        let mut in_code = None;
        let mut in_directive = None;
        // The bracket that was open at each `#if`. Every group of it starts from there.
        let mut at_conditions = Vec::new();
        for index in 0..self.all.len() {
            match self.directive_name(index) {
                Some("if" | "ifdef" | "ifndef") => at_conditions.push(in_code),
                Some("elif" | "else") => in_code = at_conditions.last().copied().unwrap_or(in_code),
                Some("endif") => _ = at_conditions.pop(),
                _ => {}
            }
            if self.all[index].kind == PieceKind::Directive {
                in_directive = None;
            }

            let open =
                if self.all[index].is_in_directive { &mut in_directive } else { &mut in_code };
            *open = self.place(index, *open);
        }
    }

    /// Notes where a token is, given the bracket that is open before it. Gives the one that is open
    /// after it.
    fn place(&mut self, index: usize, mut open: Option<usize>) -> Option<usize> {
        let spelling = self.spelling(index);
        // A parenthesis that is still being typed ends with its statement.
        while let Some(bracket) = open
            && !self.is(bracket, "{")
            && (spelling == "}" || spelling == ";" && !self.is_head_of_for(bracket))
        {
            open = self.around[bracket];
        }

        let closes = |opener: usize| {
            matches!((self.spelling(opener), spelling), ("(", ")") | ("[", "]") | ("{", "}"))
        };
        if let Some(opener) = open.filter(|&opener| closes(opener)) {
            self.partners[opener] = Some(index);
            self.partners[index] = Some(opener);
            open = self.around[opener];
        }
        self.around[index] = open;
        if matches!(spelling, "(" | "[" | "{") { Some(index) } else { open }
    }

    /// It is empty for an index that no token has.
    pub fn spelling(&self, index: usize) -> &'t str {
        self.all.get(index).map_or("", |piece| &self.text[piece.bytes.clone()])
    }

    pub fn is(&self, index: usize, spelling: &str) -> bool {
        self.spelling(index) == spelling
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|piece| piece.kind == PieceKind::Name)
    }

    /// Whether the token before this one has a spelling.
    pub fn follows(&self, index: usize, spelling: &str) -> bool {
        index > 0 && self.is(index - 1, spelling)
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.all[index].bytes.clone()
    }

    pub fn around(&self, index: usize) -> Option<usize> {
        self.around[index]
    }

    /// The brackets around a token, from the innermost out.
    pub fn brackets_around(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.around[index], |&bracket| self.around[bracket])
    }

    pub fn partner(&self, bracket: usize) -> Option<usize> {
        self.partners.get(bracket).copied().flatten()
    }

    /// How many tokens start before an offset.
    pub fn count_before(&self, offset: usize) -> usize {
        self.all.partition_point(|piece| piece.bytes.start < offset)
    }

    /// The name that holds an offset, or ends there.
    pub fn name_at(&self, offset: usize) -> Option<usize> {
        let count = self.count_before(offset.saturating_add(1));
        let touches = |&index: &usize| self.is_name(index) && offset <= self.all[index].bytes.end;
        (count.saturating_sub(2)..count).rfind(touches)
    }

    /// The last token before this index that is in no directive.
    pub fn code_before(&self, index: usize) -> Option<usize> {
        self.all[..index].iter().rposition(|piece| !piece.is_in_directive)
    }

    /// The innermost bracket that is open after a token.
    pub fn open_after(&self, index: usize) -> Option<usize> {
        if matches!(self.spelling(index), "(" | "[" | "{") {
            Some(index)
        } else {
            self.around[index]
        }
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let count = self.comments.partition_point(|comment| comment.bytes.start < offset);
        self.comments[..count].last().is_some_and(|comment| {
            let is_open = !self.text[comment.bytes.clone()].ends_with("*/");
            offset < comment.bytes.end || offset == comment.bytes.end && is_open
        })
    }

    /// The name of the directive that a token starts, if it is such a `#`.
    pub fn directive_name(&self, index: usize) -> Option<&'t str> {
        let starts = self.all[index].kind == PieceKind::Directive;
        let has_name = self.is_name(index + 1) && self.all[index + 1].is_in_directive;
        starts.then(|| if has_name { self.spelling(index + 1) } else { "" })
    }

    /// The tokens of the directive that a token is in, from its `#` on.
    pub fn directive_of(&self, index: usize) -> Option<Range<usize>> {
        if !self.all.get(index)?.is_in_directive {
            return None;
        }
        let is_start = |piece: &Piece| piece.kind == PieceKind::Directive;
        let start = self.all[..=index].iter().rposition(is_start)?;
        let rest = self.all[start + 1..].iter();
        let length = rest.take_while(|&piece| piece.is_in_directive && !is_start(piece)).count();
        Some(start..start + 1 + length)
    }

    /// The names of the parameters of the macro that a directive defines, if it takes any.
    pub fn macro_parameters(&self, directive: &Range<usize>) -> Option<Vec<usize>> {
        let opener = directive.start + 3;
        let has_list = self.directive_name(directive.start) == Some("define")
            && directive.contains(&opener)
            && self.is(opener, "(")
            && self.all[opener].bytes.start == self.all[opener - 1].bytes.end;
        let end = self.partner(opener).filter(|_| has_list)?;
        Some((opener..end).filter(|&index| self.is_name(index)).collect())
    }

    /// If a name is a parameter of the macro that it is in, each token of that parameter.
    pub fn uses_of_macro_parameter(&self, name: usize) -> Option<Vec<usize>> {
        let directive = self.directive_of(name)?;
        let is_same = |&index: &usize| self.is(index, self.spelling(name));
        let first = self.macro_parameters(&directive)?.into_iter().find(is_same)?;
        (first <= name).then(|| (first..directive.end).filter(is_same).collect())
    }

    pub fn is_head_of_for(&self, bracket: usize) -> bool {
        self.is(bracket, "(") && self.follows(bracket, "for")
    }

    /// Whether a `{` opens the members of a structure or a block.
    pub fn opens_members(&self, brace: usize) -> bool {
        let Some(before) = self.code_before(brace).filter(|_| self.is(brace, "{")) else {
            return false;
        };
        // In a function, a name before a brace may also be `else` or `do`.
        let is_outermost = self.around[brace].is_none();
        self.is(before, "struct")
            || self.is_name(before) && (is_outermost || self.follows(before, "struct"))
    }

    /// Whether a `{` opens statements.
    pub fn opens_statements(&self, brace: usize) -> bool {
        let is_initializer = |brace: usize| self.follows(brace, "=");
        let in_list = self.follows(brace, ",")
            || self.follows(brace, "{") && self.brackets_around(brace).take(64).any(is_initializer);
        self.is(brace, "{") && !self.opens_members(brace) && !is_initializer(brace) && !in_list
    }

    /// The first token of the statement or the declaration that has a token at its own level, or
    /// that would have one at this index.
    pub fn start_of_statement(&self, mut index: usize) -> usize {
        while let Some(before) = self.code_before(index) {
            let opener = self.partner(before).filter(|&opener| opener < before);
            let ends_one = match opener {
                Some(opener) => self.opens_statements(opener) || self.is_head_of_for(opener),
                None => matches!(self.spelling(before), ";" | "{" | "}"),
            };
            if ends_one {
                break;
            }
            index = opener.unwrap_or(before);
        }
        index
    }

    /// The last token of the statement or the declaration that starts at a token, or goes on from
    /// it.
    pub fn end_of_statement(&self, mut index: usize) -> usize {
        let last = self.all.len().saturating_sub(1);
        while index < last {
            if !self.all[index].is_in_directive {
                match self.partner(index) {
                    Some(closer) if closer < index => return index - 1,
                    Some(closer) if self.opens_statements(index) => return closer,
                    Some(closer) => index = closer,
                    None if self.is(index, ";") => return index,
                    None => {}
                }
            }
            index += 1;
        }
        last
    }
}

/// The start of the line that holds an offset.
pub fn start_of_line(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// The offset of the line break after an offset, or of the end of the text.
pub fn end_of_line(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length)
}
