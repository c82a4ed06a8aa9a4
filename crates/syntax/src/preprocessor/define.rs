//! The table of macros: `#define`, `#undef` and those that are predefined.

use crate::Code;
use std::ops::Range;

use super::Preprocessor;
use crate::lexer::{Cursor, Lexer};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Client, Diagnostic, Profile, Stage, Symbol};

const MAX_PARAMETERS: usize = 1024;

#[derive(Clone)]
pub(super) enum Body {
    /// Text that has not been lexed: the index of its reading, and its offset there.
    Unread {
        reading: u32,
        offset: u32,
        continues_lines: bool,
    },
    /// A range of [`Macros::tokens`]. It is plain if it has no `#` or `##`.
    Tokens {
        range: Range<u32>,
        plain: bool,
    },
    Number(u16),
    Line,
    File,
}

pub(super) struct Macro {
    name: Token,
    /// A range of [`Macros::parameters`], for a function-like macro.
    pub(super) parameters: Option<Range<u32>>,
    body: Body,
    /// Whether its replacement is being read.
    pub(super) active: bool,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By symbol: zero, [`UNDEFINED`], or one more than an index into `all`.
    slots: Vec<u32>,
    pub(super) all: Vec<Macro>,
    pub(super) tokens: Vec<Token>,
    parameters: Vec<Symbol>,
}

/// The slot of a name that is no macro, though it looks like a predefined one.
const UNDEFINED: u32 = u32::MAX;

impl Macros {
    #[inline]
    fn slot(&self, name: Symbol) -> u32 {
        self.slots.get(name.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn is_known(&self, name: Symbol) -> bool {
        self.slot(name) != 0
    }

    /// The one token that a macro stands for, if it is known to be that simple.
    #[inline]
    pub(super) fn alias(&self, name: Symbol) -> Option<Token> {
        let Macro { parameters: None, body: Body::Tokens { range, .. }, .. } =
            self.all.get(self.slot(name) as usize - 1)?
        else {
            return None;
        };
        let token = *self.tokens.get(range.start as usize).filter(|_| range.len() == 1)?;
        let may_expand = token.word == Word::MaybePredefined
            || token.kind == Kind::Identifier && self.is_known(token.symbol);
        (!may_expand).then_some(token)
    }

    /// The location of a macro's name in its `#define`, unless it is predefined.
    pub(super) fn defined_at(&self, index: usize) -> Option<u32> {
        let Macro { name, body, .. } = &self.all[index];
        matches!(body, Body::Unread { .. } | Body::Tokens { .. }).then_some(name.location)
    }

    fn set_slot(&mut self, name: Symbol, slot: u32) {
        if self.slots.len() <= name.index() {
            self.slots.resize(name.index() + 256, 0);
        }
        self.slots[name.index()] = slot;
    }

    fn add(&mut self, name: Token, parameters: Option<Range<u32>>, body: Body) -> usize {
        self.all.push(Macro { name, parameters, body, active: false });
        self.set_slot(name.symbol, self.all.len() as u32);
        self.all.len() - 1
    }

    fn parameters_of(&self, index: usize) -> Option<&[Symbol]> {
        self.all[index]
            .parameters
            .as_ref()
            .map(|range| &self.parameters[range.start as usize..range.end as usize])
    }
}

/// The macro that desktop GLSL defines in each stage, in the order of [`Stage`].
const STAGE_MACROS: &str = "VERTEX_SHADER TESSELLATION_CONTROL_SHADER TESSELLATION_EVALUATION_SHADER GEOMETRY_SHADER \
    FRAGMENT_SHADER COMPUTE_SHADER RAY_GENERATION_SHADER_EXT INTERSECTION_SHADER_EXT ANY_HIT_SHADER_EXT \
    CLOSEST_HIT_SHADER_EXT MISS_SHADER_EXT CALLABLE_SHADER_EXT TASK_SHADER_EXT MESH_SHADER_EXT";

impl Preprocessor<'_> {
    /// The index of the macro that an identifier names.
    #[inline]
    pub(super) fn find_macro(&mut self, name: Token) -> Option<usize> {
        match self.macros.slot(name.symbol) {
            0 if name.word == Word::MaybePredefined => {
                self.predefined(name.symbol).map(|body| self.macros.add(name, None, body))
            }
            0 | UNDEFINED => None,
            slot => Some(slot as usize - 1),
        }
    }

    #[inline(never)]
    fn predefined(&self, name: Symbol) -> Option<Body> {
        let version = self.result.version;
        let client = self.options.client;
        let is_stage =
            |name: &str, stage: Stage| STAGE_MACROS.split(' ').nth(stage as usize) == name.get(3..);
        let stage = self.result.stage.or(self.options.default_stage).filter(|_| !version.is_es());
        let is_defined = match self.text(name) {
            "__LINE__" => return Some(Body::Line),
            "__FILE__" => return Some(Body::File),
            "__VERSION__" => return Some(Body::Number(version.number)),
            "VULKAN" => return (client == Client::Vulkan).then_some(Body::Number(100)),
            "GL_SPIRV" => return (client == Client::OpenGl).then_some(Body::Number(100)),
            "GL_ES" => version.is_es(),
            "GL_FRAGMENT_PRECISION_HIGH" => version.at_least(130, 100),
            "GL_core_profile" => matches!(version.profile, Profile::Core | Profile::Compatibility),
            "GL_compatibility_profile" => version.profile == Profile::Compatibility,
            name => {
                stage.is_some_and(|stage| is_stage(name, stage))
                    || (self.options.has_extension)(name, version)
            }
        };
        is_defined.then_some(Body::Number(1))
    }

    /// Reads the name that a directive is about. After an error the line has been passed.
    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let token = self.line_token();
        let name = self.require(token, Kind::Identifier, "the name of a macro");
        if name.is_none() {
            self.skip_line();
        }
        name
    }

    fn check_reserved(&mut self, name: Token) {
        let text = self.text(name.symbol);
        let version = self.result.version;
        if self.on_command_line || self.features.reserved_names {
            return;
        }
        if name.word == Word::Defined {
            self.error(Code::ReservedName, name, "`defined` cannot be the name of a macro");
        } else if text.starts_with("GL_") {
            self.error( Code::ReservedName,
                name,
                format!("`{text}` cannot be defined or undefined: names that start with `GL_` are reserved"),
            );
        } else if text.as_bytes().array_windows().any(|pair| pair == b"__") {
            let message =
                format!("`{text}` is reserved, as is any name with two underscores in a row");
            if version.is_es() && (version.number < 300 || name.word == Word::MaybePredefined) {
                self.error(Code::ReservedName, name, message);
            } else {
                self.warning(Code::ReservedName, name, message);
            }
        }
    }

    pub(super) fn undef(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.check_reserved(name);
        if let Some(index) = self.find_macro(name) {
            self.note_macro(name, index);
        }
        self.macros
            .set_slot(name.symbol, if name.word == Word::MaybePredefined { UNDEFINED } else { 0 });
        self.end_line("undef");
    }

    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        self.check_reserved(name);
        let mut parameters = None;
        if self.input.file.text().as_bytes().get(self.input.cursor.offset) == Some(&b'(') {
            parameters = self.parameters();
            if parameters.is_none() {
                self.skip_line();
                return;
            }
        }

        let previous = self.find_macro(name).filter(|_| !self.on_command_line);
        let reading = self.input.reading as u32;
        let offset = self.input.cursor.offset as u32;
        let body = Body::Unread { reading, offset, continues_lines: self.features.continuation };
        let index = self.macros.add(name, parameters, body);
        self.note_macro(name, index);
        if self.skip_line() {
            // Only `#` and `##` can make a body wrong.
            self.body(index);
        }
        if let Some(previous) = previous {
            self.check_redefinition(previous, index);
        }
    }

    fn parameters(&mut self) -> Option<Range<u32>> {
        self.input.cursor.offset += 1;
        let start = self.macros.parameters.len();
        let mut token = self.line_token();
        while token.kind != Kind::RightParen {
            if self.macros.parameters.len() > start {
                self.require(token, Kind::Comma, "`,` or `)`")?;
                token = self.line_token();
            }
            self.require(token, Kind::Identifier, "the name of a parameter")?;
            if self.macros.parameters[start..].contains(&token.symbol) {
                return self.fail(
                    Code::Macro,
                    token,
                    format!("the macro has two parameters named `{}`", self.text(token.symbol)),
                );
            }

            if self.macros.parameters.len() - start == MAX_PARAMETERS {
                return self.fail(
                    Code::Limit,
                    token,
                    format!("a macro can have at most {MAX_PARAMETERS} parameters"),
                );
            }
            self.macros.parameters.push(token.symbol);
            token = self.line_token();
        }
        Some(start as u32..self.macros.parameters.len() as u32)
    }

    fn check_redefinition(&mut self, previous: usize, index: usize) {
        let old = self.body(previous);
        let new = self.body(index);
        let tokens = |range: &Range<u32>| {
            let tokens = self.macros.tokens[range.start as usize..range.end as usize].iter();
            tokens.map(|token| (token.kind, token.symbol, token.after_space))
        };
        let same_body = match (&old, &new) {
            (Body::Tokens { range: old, .. }, Body::Tokens { range: new, .. }) => {
                tokens(old).eq(tokens(new))
            }
            (Body::Number(value), Body::Tokens { range, .. }) => {
                let number = self.session.names.get(&value.to_string());
                tokens(range).eq(number.map(|number| (Kind::Number, number, false)))
                    && number.is_some()
            }
            _ => true,
        };
        if !same_body || self.macros.parameters_of(previous) != self.macros.parameters_of(index) {
            let first = self.macros.all[previous].name;
            let name = self.macros.all[index].name;
            let message =
                format!("the macro `{}` is redefined differently", self.text(name.symbol));
            let mut error =
                Diagnostic::error(Code::Macro, self.mark(name), message).help("`#undef` it first");
            if matches!(old, Body::Tokens { .. }) {
                error = error.label(self.mark(first), "the earlier definition");
            }
            self.report(error);
        }
    }

    /// The body of a macro, which is never [`Body::Unread`].
    #[inline]
    pub(super) fn body(&mut self, index: usize) -> Body {
        if let Body::Unread { reading, offset, continues_lines } = self.macros.all[index].body {
            self.macros.all[index].body = self.read_body(index, reading, offset, continues_lines);
        }
        self.macros.all[index].body.clone()
    }

    #[inline(never)]
    fn read_body(
        &mut self,
        index: usize,
        reading: u32,
        offset: u32,
        continues_lines: bool,
    ) -> Body {
        let reading = &self.session.sources.readings[reading as usize];
        let file = &self.session.sources.files[reading.file.0 as usize];
        let comment_ends = if continues_lines { &[][..] } else { &file.splices };
        let cursor = Cursor::inside_line(offset as usize);
        let mut lexer = Lexer { text: file.text(), base: reading.base, comment_ends, cursor };
        let start = self.macros.tokens.len();
        let mut plain = true;

        loop {
            let mut token = lexer.token_in_line(&mut self.session.names);
            match token.kind {
                Kind::Newline | Kind::End | Kind::OpenComment => break,
                Kind::Hash | Kind::Paste => plain = false,
                Kind::Identifier => {
                    let parameters = self.macros.parameters_of(index).unwrap_or_default();
                    if let Some(parameter) =
                        parameters.iter().position(|&name| name == token.symbol)
                    {
                        token.kind = Kind::Parameter;
                        token.symbol = Symbol(parameter as u32);
                    }
                }
                _ => {}
            }
            token.after_space &= self.macros.tokens.len() > start;
            self.macros.tokens.push(token);
        }

        if !plain && !self.check_operators(start, self.macros.all[index].parameters.is_some()) {
            self.macros.tokens.truncate(start);
        }
        Body::Tokens { range: start as u32..self.macros.tokens.len() as u32, plain }
    }

    /// Checks each `#` and `##` of the last body, and freezes each `#` that is an operator and each
    /// parameter that is an operand.
    fn check_operators(&mut self, start: usize, is_function: bool) -> bool {
        let end = self.macros.tokens.len();
        for at in start..end {
            let token = self.macros.tokens[at];
            let next = self.macros.tokens.get(at + 1).map(|next| next.kind);
            let first = match token.kind {
                Kind::Paste if at == start || matches!(next, None | Some(Kind::Paste)) => {
                    self.error(Code::Macro, token, "`##` needs a token on each side");
                    return false;
                }
                Kind::Hash if is_function && next != Some(Kind::Parameter) => {
                    self.error(
                        Code::Macro,
                        token,
                        "`#` must be followed by a parameter of the macro",
                    );
                    return false;
                }
                Kind::Paste => at - 1,
                Kind::Hash if is_function => at,
                _ => continue,
            };
            if !self.result.version.is_desktop_from(130) {
                let version = self.result.version;
                let operator = token.kind.text();
                self.error(
                    Code::Unavailable,
                    token,
                    format!("version {version} has no `{operator}`, which needs desktop GLSL 130"),
                );
            }

            for operand in &mut self.macros.tokens[first..=at + 1] {
                operand.frozen |=
                    matches!(operand.kind, Kind::Parameter | Kind::Hash) && is_function;
            }
        }
        true
    }
}
