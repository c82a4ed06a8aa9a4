//! `#version` (GLSL 3.3), and whether the version suits the client and the stage.

use super::Preprocessor;
use crate::ast::{ExprKind, IntSuffix};
use crate::lexer::is_blank;
use crate::token::{Kind, Token};
use crate::{Client, Code, Diagnostic, GlslVersion, Profile, Stage, literal};

/// For a language that has no version with the feature.
const NEVER: u16 = u16::MAX;

/// The first versions of GLSL and of ESSL that can have a stage, if need be through an extension.
fn first_versions(stage: Stage, client: Client) -> (u16, u16) {
    match stage {
        Stage::Vertex | Stage::Fragment => (0, 0),
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => (150, 310),
        // Drivers have GL_ARB_compute_shader in versions before the one that it was written for.
        Stage::Compute if client == Client::None => (140, 310),
        Stage::Compute => (420, 310),
        Stage::Task | Stage::Mesh => (450, 320),
        // The stages of ray tracing.
        _ => (460, NEVER),
    }
}

impl Preprocessor<'_> {
    /// Reads a `#version` that comes first, since all else depends on it.
    pub(super) fn leading_version(&mut self) {
        let mut lexer = self.input.lexer(true);
        let hash = lexer.token_in_text(&mut self.session.names);
        let name = lexer.lexeme_in_line();
        if hash.kind == Kind::Directive && lexer.spelling(name) == "version" {
            let on_first_line =
                lexer.text.bytes().take((hash.location - lexer.base) as usize).all(is_blank);
            self.input.cursor = lexer.cursor;
            self.version(hash);
            // From ESSL 3.00 on, not even a comment may come before it.
            let version = self.result.version;
            if !on_first_line && version.is_es_from(300) && self.options.forced_version.is_none() {
                let message =
                    format!("`#version {version}` must be on the first line, before any comment");
                let error = Diagnostic::error(Code::Version, self.mark(hash), message);
                self.report(error.help("remove every line before it, even an empty one"));
            }
        }

        // GLSL 3.3: the features of the compatibility profile are not available in SPIR-V.
        if self.result.version.profile == Profile::Compatibility
            && self.options.client != Client::None
        {
            self.result.version.profile = Profile::Core;
            let message = "SPIR-V has no compatibility profile, so the core profile is used";
            self.report(Diagnostic::warning(Code::Version, self.result.version_span, message));
        }
        self.update_features();
    }

    pub(super) fn late_version(&mut self, hash: Token) {
        if self.has_version {
            self.error(Code::Version, hash, "the shader has a `#version` already");
            self.skip_line();
        } else {
            // The version is still taken, so that the rest of the file gives no false errors.
            self.error(Code::Version, hash, "`#version` must come before everything but comments");
            self.version(hash);
            self.update_features();
        }
    }

    fn version(&mut self, hash: Token) {
        self.has_version = true;
        self.result.version_span = self.mark(hash);

        let token = self.line_token();
        let number = (token.kind == Kind::Number).then(|| literal::number(self.text(token.symbol)));
        let number = match number {
            Some(Ok(ExprKind::Int { value, suffix: IntSuffix::None, decimal: true })) => value,
            _ => {
                self.unexpected(token, "a version number such as 450");
                self.skip_line();
                return self.assume_version(0, false);
            }
        };

        // What follows is a profile only if it is a name. Anything else is left for `end_line`.
        let cursor = self.input.cursor;
        let profile = Some(self.line_token()).filter(|profile| profile.kind == Kind::Identifier);
        if profile.is_none() {
            self.input.cursor = cursor;
        }
        self.end_line("version");

        let profile = profile.map(|profile| self.text(profile.symbol));
        match (GlslVersion::new(number, profile), self.options.forced_version) {
            (Ok(version), None) => self.result.version = version,
            (Ok(version), Some(forced)) if version == forced => {}
            (_, Some(forced)) => {
                let message = format!("version {forced} is forced in place of this one");
                self.warning(Code::Version, token, message);
            }
            (Err(message), None) => {
                self.assume_version(number, profile == Some("es"));
                self.error(Code::Version, token, message);
            }
        }
    }

    /// After a faulty directive, takes the version that is likely to give the fewest false errors.
    fn assume_version(&mut self, number: u64, es: bool) {
        let candidates = [
            (number, None),
            (number, Some("es")),
            if es { (320, Some("es")) } else { (460, None) },
        ];
        let mut versions = candidates
            .into_iter()
            .filter_map(|(number, profile)| GlslVersion::new(number, profile).ok());
        self.result.version =
            self.options.forced_version.or(versions.next()).unwrap_or(self.result.version);
    }

    /// Reports a version that is too early for the stage, or else for the client.
    pub(super) fn check_version(&mut self) {
        let version = self.result.version;
        let (needer, desktop, es) = if let Some(stage) = self.result.stage
            && let (desktop, es) = first_versions(stage, self.options.client)
            && !version.at_least(desktop, es)
        {
            (format!("{stage} shaders need"), desktop, es)
        } else if self.options.client == Client::Vulkan && !version.at_least(140, 310) {
            ("SPIR-V for Vulkan needs".into(), 140, 310)
        } else if self.options.client == Client::OpenGl && !version.at_least(330, 310) {
            ("SPIR-V for OpenGL needs".into(), 330, 310)
        } else {
            return;
        };

        let message = match es {
            NEVER => format!("{needer} version {desktop}, not {version}"),
            _ => format!("{needer} at least version {desktop} or {es} es, not {version}"),
        };
        let mut error = Diagnostic::error(Code::Version, self.result.version_span, message);
        if !self.has_version && self.options.forced_version.is_none() {
            error = error.help("start the file with a line such as `#version 460`");
        }
        self.report(error);
    }
}
