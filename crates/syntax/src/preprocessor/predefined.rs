//! The predefined macros: GLSL 3.3.
//!
//! There is one for each extension, so none is defined until the shader names it.

use super::Preprocessor;
use super::macros::{Body, UNDEFINED, UNKNOWN};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Client, Profile, Symbol};

/// The macro that glslang defines in each stage of desktop GLSL, in the order of `Stage`. One
/// string, unlike an array of them, needs no relocations when the program starts.
const STAGE_MACROS: &str = "VERTEX_SHADER TESSELLATION_CONTROL_SHADER \
    TESSELLATION_EVALUATION_SHADER GEOMETRY_SHADER FRAGMENT_SHADER COMPUTE_SHADER \
    RAY_GENERATION_SHADER_EXT INTERSECTION_SHADER_EXT ANY_HIT_SHADER_EXT CLOSEST_HIT_SHADER_EXT \
    MISS_SHADER_EXT CALLABLE_SHADER_EXT TASK_SHADER_EXT MESH_SHADER_EXT";

impl Preprocessor<'_> {
    /// The index of the macro that an identifier names. A predefined one is added on the way.
    #[inline]
    pub(super) fn find_macro(&mut self, name: Token) -> Option<usize> {
        match self.macros.slot(name.symbol) {
            UNKNOWN if name.word == Word::MaybePredefined => self.add_predefined(name),
            UNKNOWN | UNDEFINED => None,
            slot => Some(slot as usize - 1),
        }
    }

    #[cold]
    fn add_predefined(&mut self, name: Token) -> Option<usize> {
        self.predefined(name.symbol).map(|body| self.macros.add(name, None, body))
    }

    fn predefined(&self, name: Symbol) -> Option<Body> {
        let version = self.result.version;
        let client = self.options.client;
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
            name => self.is_stage_macro(name) || (self.options.has_extension)(name, version),
        };
        is_defined.then_some(Body::Number(1))
    }

    fn is_stage_macro(&self, name: &str) -> bool {
        let Some(stage) = self.result.stage.or(self.options.default_stage) else { return false };
        !self.result.version.is_es()
            && STAGE_MACROS.split(' ').nth(stage as usize) == name.strip_prefix("GL_")
    }

    /// The number that a predefined macro stands for where `name` is.
    #[inline(never)]
    pub(super) fn predefined_value(&mut self, body: &Body, name: Token) -> Token {
        // In the body of a macro, `__LINE__` is the line on which the call ends.
        let last_read = self.input.base + (self.input.cursor.offset as u32).saturating_sub(1);
        let location = if name.expansion == 0 { name.location } else { last_read };

        let sources = &self.session.sources;
        let text = match body {
            Body::Number(value) => value.to_string(),
            Body::Line => sources.position_at(location).line.to_string(),
            // `__FILE__` is the number of the source string, which only `#line` changes.
            _ => match sources.reading(location).line_change(location) {
                Some(change) if change.name_is_number => {
                    change.name.as_deref().unwrap_or("0").into()
                }
                _ => "0".into(),
            },
        };
        self.respell(name, Kind::Number, &text)
    }
}
