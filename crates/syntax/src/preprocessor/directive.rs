//! The choice of a directive, and `#error`, `#pragma`, `#extension` and `#line`: GLSL 3.3.

use super::condition::Branch;
use super::{Behavior, ExtensionDirective, Features, Pragma, Preprocessor};
use crate::source::LineChange;
use crate::token::{Kind, Token};
use crate::{Code, Diagnostic, Stage};

/// The extensions that change what the preprocessor does, in the order of `update_features`.
pub(super) const EXTENSIONS: [&str; 5] = [
    "GL_GOOGLE_include_directive",
    "GL_ARB_shading_language_include",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_ARB_shading_language_420pack",
    "GL_EXT_spirv_intrinsics",
];

impl Behavior {
    const ALL: [Self; 4] = [Self::Require, Self::Enable, Self::Warn, Self::Disable];

    pub(super) fn name(self) -> &'static str {
        ["require", "enable", "warn", "disable"][self as usize]
    }
}

impl Preprocessor<'_> {
    pub(super) fn update_features(&mut self) {
        let [google_include, arb_include, named_lines, pack_420, intrinsics] = self.enabled;
        let include = self.options.always_include || google_include || arb_include;
        let continuation = pack_420 || self.result.version.at_least(420, 300);
        self.features = Features {
            continuation,
            include,
            named_lines: include || named_lines,
            reserved_names: intrinsics,
        };
    }

    /// Handles the directive after a `#`, up to its line break.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Token) {
        self.check_continuations((hash.location - self.input.base) as usize);
        let mut lexer = self.input.lexer(self.features.continuation);
        // GLSL 3.3: a `#` on a line by itself is ignored.
        let Some(name) = lexer.directive_name() else { return };
        let cursor = lexer.cursor;
        if let Some(branch) = Branch::named(name) {
            self.input.cursor = cursor;
            return self.conditional(branch, hash);
        }

        // `name` borrows the input, so the handler is chosen before the cursor moves.
        let handler: fn(&mut Self, Token) = match name {
            b"define" => |this, _| this.define(),
            b"undef" => |this, _| this.undef(),
            b"include" => Self::include,
            b"pragma" => Self::pragma,
            b"extension" => Self::extension,
            b"line" => Self::line,
            b"error" => Self::error_directive,
            b"version" => Self::late_version,
            _ => {
                let name = self.line_token();
                self.unexpected(name, "the name of a directive");
                self.skip_line();
                return;
            }
        };
        self.input.cursor = cursor;
        handler(self, hash);
    }

    /// The tokens left in the line, with a space where there was one, or only between words.
    fn rest_of_line(&mut self, keep_spaces: bool) -> String {
        let mut lexer = self.input.lexer(self.features.continuation);
        let mut text = String::with_capacity(96);
        let mut after_word = false;
        self.input.cursor = loop {
            let before = lexer.cursor;
            let lexeme = lexer.lexeme_in_line();
            if lexeme.kind.ends_directive() {
                break before;
            }

            let is_word = matches!(lexeme.kind, Kind::Identifier | Kind::Number | Kind::String);
            let had_space = lexeme.start > before.offset && !text.is_empty();
            let needs_space = if keep_spaces { had_space } else { is_word && after_word };
            if needs_space {
                text.push(' ');
            }
            text.push_str(lexer.spelling(lexeme));
            after_word = is_word;
        };
        text
    }

    fn error_directive(&mut self, hash: Token) {
        let text = self.rest_of_line(true);
        self.error(Code::ErrorDirective, hash, format!("#error {text}").trim_end());
    }

    /// GLSL 3.3: a pragma is not expanded, and an unknown one is ignored. All but two are left to
    /// the checker.
    fn pragma(&mut self, hash: Token) {
        let text = self.rest_of_line(false);
        if text == "once" {
            self.once.insert(self.includer.identity(self.input.file.exact_name()));
            return;
        }
        // A stage that the options give wins over the pragma.
        if self.options.stage.is_none()
            && let Some(name) = text.strip_prefix("shader_stage(")
        {
            self.shader_stage(hash, name.strip_suffix(')').unwrap_or(&text));
        }
        let pragma = Pragma { text, span: self.mark(hash), position: self.position() };
        self.result.pragmas.push(pragma);
    }

    /// `#pragma shader_stage(name)`, as glslc has it.
    fn shader_stage(&mut self, hash: Token, name: &str) {
        let message = match (Stage::from_name(name), self.result.stage) {
            (None, _) => {
                format!("`{name}` is not a stage such as `vertex`, `fragment` or `compute`")
            }
            (Some(stage), Some(earlier)) if stage == earlier => return,
            (Some(_), Some(earlier)) => {
                format!("an earlier `#pragma shader_stage` made this a {earlier} shader")
            }
            (Some(stage), None) => {
                self.result.stage = Some(stage);
                if self.position() == self.result.tokens.start {
                    return;
                }
                "`#pragma shader_stage` must come before any code".into()
            }
        };
        self.error(Code::Directive, hash, message);
    }

    /// Records an `#extension` for the checker, which knows the names, and applies those that
    /// concern the preprocessor.
    fn extension(&mut self, _: Token) {
        let Some((name, behavior)) = self.extension_and_behavior() else {
            self.skip_line();
            return;
        };
        self.end_line("extension");

        // GLSL 3.3: `all` cannot be required or enabled.
        let text = self.session.names.text(name.symbol);
        if text == "all" && matches!(behavior, Behavior::Require | Behavior::Enable) {
            let message = "`all` can only have the behavior `warn` or `disable`";
            return self.error(Code::Extension, name, message);
        }

        for (enabled, known) in self.enabled.iter_mut().zip(EXTENSIONS) {
            if text == known || text == "all" {
                *enabled = behavior != Behavior::Disable;
            }
        }
        self.update_features();

        let directive = ExtensionDirective {
            name: name.symbol,
            behavior,
            span: self.mark(name),
            position: self.position(),
        };
        self.result.extensions.push(directive);
    }

    fn extension_and_behavior(&mut self) -> Option<(Token, Behavior)> {
        // GLSL 3.3: macros are not expanded in this directive.
        let [name, colon, word] = std::array::from_fn(|_| self.line_token());
        self.require(name, Kind::Identifier, "the name of an extension")?;
        self.require(colon, Kind::Colon, "`:` after the name of the extension")?;
        let behavior = Behavior::ALL
            .into_iter()
            .find(|behavior| behavior.name() == word.text(&self.session.names));
        if behavior.is_none() {
            self.unexpected(word, "`require`, `enable`, `warn` or `disable`");
        }
        Some((name, behavior?))
    }

    fn line(&mut self, _: Token) {
        let change = self.line_change();
        self.end_expanded_line();
        if let Some(change) = change {
            // The starts of later source strings are in the list already.
            let changes = &mut self.session.sources.readings[self.input.reading].line_changes;
            let place = changes.partition_point(|known| known.location <= change.location);
            changes.insert(place, change);
        }
    }

    /// Reads `line`, `line source-string-number` or `line "name"`, after the expansion of macros.
    fn line_change(&mut self) -> Option<LineChange> {
        let mut next = self.begin_expanded_line();
        let line = self.integer_expression(&mut next)?;

        // Without a second operand, the name stays what an earlier `#line` made it.
        let reading = &self.session.sources.readings[self.input.reading];
        let earlier = reading.line_change(next.location.saturating_add(1));
        let (mut name, mut name_is_number) =
            earlier.map_or((None, false), |last| (last.name.clone(), last.name_is_number));
        if next.kind == Kind::String {
            if !self.features.named_lines {
                let message = "a file name in `#line` needs an extension";
                let help = "add `#extension GL_GOOGLE_cpp_style_line_directive : require`";
                let error = Diagnostic::error(Code::Unavailable, self.mark(next), message);
                self.report(error.help(help));
            }
            let quoted = self.text(next.symbol);
            name = Some(quoted[1..quoted.len() - 1].into());
            name_is_number = false;
            next = self.expanded();
        } else if !next.ends_line() {
            let number = self.integer_expression(&mut next)? as u32;
            name = Some(number.to_string().into());
            name_is_number = true;
        }

        if !next.ends_line() {
            self.unexpected(next, "the end of the line after `#line`");
            self.relax_last_error();
            return None;
        }

        // `next` is the line break, so the change starts just after it.
        let file = &self.input.file;
        let offset = next.location.checked_sub(self.input.base)?;
        let (own_line, _) = file.line_of(file.original_offset(offset));
        let next_line = i64::from(line as i32) + i64::from(!self.result.version.line_names_next());
        Some(LineChange {
            location: next.location + 1,
            shift: next_line - i64::from(own_line) - 1,
            name,
            name_is_number,
        })
    }
}
