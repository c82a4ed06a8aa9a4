//! How far each line is indented.

use spirant::glsl::{Piece, PieceKind};

use super::Fault;

/// No text nests deeper, and the indentation of one that did would outgrow the text itself.
const MAX_DEPTH: usize = 256;

/// What a bracket holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Contents {
    #[default]
    Statements,
    /// Statements, which are one level further in than their labels.
    Cases,
    /// Arguments, an index or an initializer.
    List,
}

/// An `if`, an `else` or a loop whose body has not ended.
#[derive(Clone, Copy)]
struct Control {
    level: usize,
    keyword: &'static str,
}

/// An open bracket, or the whole text.
#[derive(Clone, Default)]
struct Frame {
    contents: Contents,
    closer: &'static str,
    /// Where the bracket is in the text.
    offset: usize,
    /// The level of its closer, and that of what it holds.
    outer: usize,
    inner: usize,
    /// The level of the first line of the statement that has begun.
    statement: Option<usize>,
    /// The keyword whose parentheses are still to close.
    head: Option<&'static str>,
    controls: Vec<Control>,
    /// Whether the body of the controls has ended, so that only an `else` goes on with them.
    is_finished: bool,
    is_in_label: bool,
}

impl Frame {
    fn level_of_statement(&self) -> usize {
        let own = self.inner + usize::from(self.contents == Contents::Cases);
        self.controls.last().filter(|_| !self.is_finished).map_or(own, |control| control.level + 1)
    }

    fn end_statement(&mut self) {
        self.statement = None;
        self.head = None;
        self.is_finished = true;
    }
}

#[derive(Clone, Default)]
struct State {
    frame: Frame,
    /// The frames around that one.
    outer_frames: Vec<Frame>,
    /// Whether the last token is one that a name cannot go on from, if that starts a line.
    may_have_ended: bool,
    is_after_equals: bool,
}

/// An open `#if`.
struct Condition {
    /// Every group starts from this.
    start: State,
    /// The text after the `#endif` goes on from the first group, where there are several.
    after_first: Option<State>,
    /// Whether the present group is that of an `#if 0`, which does not count as the first.
    is_dead: bool,
}

#[derive(Default)]
pub struct Indenter {
    state: State,
    conditions: Vec<Condition>,
    /// The level of the present line.
    line: usize,
    has_ended_label: bool,
}

impl Indenter {
    pub fn directive(&mut self, name: &str, is_dead: bool) {
        match name {
            "if" | "ifdef" | "ifndef" if self.conditions.len() < MAX_DEPTH => {
                let start = self.state.clone();
                self.conditions.push(Condition { start, after_first: None, is_dead });
            }
            "elif" | "else" if let Some(condition) = self.conditions.last_mut() => {
                let ended = std::mem::replace(&mut self.state, condition.start.clone());
                if !std::mem::take(&mut condition.is_dead) {
                    condition.after_first.get_or_insert(ended);
                }
            }
            "endif" if let Some(first) = self.conditions.pop().and_then(|own| own.after_first) => {
                self.state = first;
            }
            _ => {}
        }
    }

    /// The level of a comment that starts a line.
    pub fn comment(&mut self) -> usize {
        let State { frame, may_have_ended, .. } = &self.state;
        self.line = match (frame.contents, frame.statement) {
            (Contents::List, _) => frame.inner,
            (_, Some(level)) => level + usize::from(!may_have_ended),
            (_, None) => frame.level_of_statement(),
        };
        self.line
    }

    /// Whether the last token is the `:` of a `case` or a `default`.
    pub fn has_ended_label(&self) -> bool {
        self.has_ended_label
    }

    /// Takes the next token, and gives the level of its line.
    pub fn token(
        &mut self,
        piece: &Piece,
        spelling: &str,
        starts_line: bool,
    ) -> Result<usize, Fault> {
        let offset = piece.bytes.start;
        if starts_line {
            // A macro, an attribute or a qualifier on a line of its own has no `;`.
            if piece.kind == PieceKind::Name && self.state.may_have_ended {
                self.state.frame.statement = None;
            }
            self.line = self.level_of(spelling);
        }

        self.has_ended_label = false;
        if matches!(spelling, ")" | "]" | "}") {
            self.close(spelling, offset)?;
        } else {
            self.advance(spelling);
        }
        if matches!(spelling, "(" | "[" | "{") {
            self.open(spelling, offset);
        }

        let State { frame, outer_frames, may_have_ended, is_after_equals } = &mut self.state;
        *may_have_ended =
            matches!(spelling, ")" | "]") || piece.kind == PieceKind::Name && spelling != "return";
        *is_after_equals = spelling == "=";
        if outer_frames.len().max(frame.controls.len()).max(self.line) > MAX_DEPTH {
            return Err((offset, format!("the code nests deeper than {MAX_DEPTH} levels")));
        }
        Ok(self.line)
    }

    pub fn finish(&self) -> Result<(), Fault> {
        match &self.state.frame {
            Frame { closer: "", .. } => Ok(()),
            Frame { closer, offset, .. } => {
                Err((*offset, format!("this bracket has no `{closer}`")))
            }
        }
    }

    fn level_of(&self, spelling: &str) -> usize {
        let frame = &self.state.frame;
        let open_control = frame.controls.last().filter(|_| !frame.is_finished);
        match (spelling, frame.statement) {
            (")" | "]" | "}", _) => frame.outer,
            _ if frame.contents == Contents::List => frame.inner,
            ("{", Some(level)) => level,
            (_, Some(level)) => level + 1,
            ("{", None) => open_control.map_or(frame.inner, |control| control.level),
            ("case" | "default", None) => frame.inner,
            ("else", None) => {
                let own_if = frame.controls.iter().rfind(|control| control.keyword == "if");
                own_if.map_or(frame.level_of_statement(), |control| control.level)
            }
            (_, None) => frame.level_of_statement(),
        }
    }

    /// Notes a token that closes no bracket.
    fn advance(&mut self, spelling: &str) {
        let frame = &mut self.state.frame;
        if frame.contents == Contents::List {
            return;
        }
        if std::mem::take(&mut frame.is_finished) {
            let own_if = frame.controls.iter().rposition(|control| control.keyword == "if");
            frame.controls.truncate(own_if.filter(|_| spelling == "else").unwrap_or(0));
        }

        // Each link of a chain of `else if` takes the place of the one before.
        let is_chained = |last: &mut Control| last.keyword == "else" && last.level == self.line;
        frame.controls.pop_if(|last| spelling == "if" && is_chained(last));

        let level = *frame.statement.get_or_insert(self.line);
        let keywords = ["if", "for", "while", "switch", "else", "do"];
        match (spelling, keywords.into_iter().find(|&keyword| keyword == spelling)) {
            (_, Some(keyword @ ("else" | "do"))) => {
                frame.controls.push(Control { level, keyword });
                frame.statement = None;
            }
            (_, Some(keyword)) => frame.head = Some(keyword),
            ("case" | "default", _) => frame.is_in_label = true,
            (":", _) if frame.is_in_label => {
                frame.is_in_label = false;
                frame.end_statement();
                self.has_ended_label = true;
            }
            (";", _) => frame.end_statement(),
            _ => {}
        }
    }

    fn open(&mut self, opener: &str, offset: usize) {
        let State { frame, outer_frames, is_after_equals, .. } = &mut self.state;
        let is_switch = frame.controls.last().is_some_and(|control| control.keyword == "switch");
        let (contents, closer) = match opener {
            "(" => (Contents::List, ")"),
            "[" => (Contents::List, "]"),
            _ if *is_after_equals || frame.contents == Contents::List => (Contents::List, "}"),
            _ if is_switch => (Contents::Cases, "}"),
            _ => (Contents::Statements, "}"),
        };

        // A brace may end the last line of a long head, and still belongs to its first.
        let control = frame.controls.last().map(|control| control.level);
        let outer = match contents {
            Contents::List => self.line,
            _ => control.or(frame.statement).unwrap_or(self.line),
        };
        let inner = Frame { contents, closer, offset, outer, inner: outer + 1, ..Frame::default() };
        outer_frames.push(std::mem::replace(frame, inner));
    }

    fn close(&mut self, closer: &str, offset: usize) -> Result<(), Fault> {
        let State { frame, outer_frames, .. } = &mut self.state;
        let Some(outer) = outer_frames.pop().filter(|_| frame.closer == closer) else {
            return Err((offset, format!("this `{closer}` closes nothing")));
        };
        let closed = std::mem::replace(frame, outer);

        if closed.contents != Contents::List {
            frame.end_statement();
        } else if let Some(keyword) = frame.head.take_if(|_| closer == ")") {
            let level = frame.statement.take().unwrap_or(self.line);
            frame.controls.push(Control { level, keyword });
        }
        Ok(())
    }
}
