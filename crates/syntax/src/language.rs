//! What a shader is written for: its stage, its version of the language and the API that will run
//! it.

use std::fmt;

/// A stage of a pipeline. They sort in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessControl,
    /// `.tese`
    TessEvaluation,
    /// `.geom`
    Geometry,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
}

/// The names of a stage.
struct StageNames {
    stage: Stage,
    extension: &'static str,
    in_pragma: &'static str,
    in_messages: &'static str,
}

const fn names(
    stage: Stage,
    extension: &'static str,
    in_pragma: &'static str,
    in_messages: &'static str,
) -> StageNames {
    StageNames { stage, extension, in_pragma, in_messages }
}

/// In the order of [`Stage`].
const STAGES: [StageNames; 14] = [
    names(Stage::Vertex, "vert", "vertex", "vertex"),
    names(Stage::TessControl, "tesc", "tesscontrol", "tessellation control"),
    names(Stage::TessEvaluation, "tese", "tesseval", "tessellation evaluation"),
    names(Stage::Geometry, "geom", "geometry", "geometry"),
    names(Stage::Fragment, "frag", "fragment", "fragment"),
    names(Stage::Compute, "comp", "compute", "compute"),
    names(Stage::RayGeneration, "rgen", "raygen", "ray generation"),
    names(Stage::Intersection, "rint", "intersect", "intersection"),
    names(Stage::AnyHit, "rahit", "anyhit", "any-hit"),
    names(Stage::ClosestHit, "rchit", "closest", "closest-hit"),
    names(Stage::Miss, "rmiss", "miss", "miss"),
    names(Stage::Callable, "rcall", "callable", "callable"),
    names(Stage::Task, "task", "task", "task"),
    names(Stage::Mesh, "mesh", "mesh", "mesh"),
];

impl Stage {
    /// Every stage, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|row| row.stage)
    }

    /// The stage of a file extension such as `frag`, in either case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.extension.eq_ignore_ascii_case(extension)).map(|row| row.stage)
    }

    /// The stage of a file named such as `a.frag` or `a.frag.glsl`.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        if !extension.eq_ignore_ascii_case("glsl") {
            return Self::from_extension(extension);
        }
        let (_, inner_extension) = stem.rsplit_once('.')?;
        Self::from_extension(inner_extension)
    }

    /// The stage of a name such as `frag` or `fragment`.
    pub fn from_name(name: &str) -> Option<Self> {
        STAGES
            .iter()
            .find(|row| row.extension == name || row.in_pragma == name)
            .map(|row| row.stage)
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        STAGES[self as usize].extension
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(STAGES[*self as usize].in_messages)
    }
}

/// The word after the number in `#version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Desktop GLSL before version 150, which has no profiles.
    None,
    /// `core`, the default from version 150 on.
    Core,
    /// `compatibility`, which keeps what later versions removed.
    Compatibility,
    /// `es`: the language is ESSL.
    Es,
}

/// A version of GLSL or ESSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlslVersion {
    /// Such as 450.
    pub number: u16,
    /// It tells ESSL from GLSL.
    pub profile: Profile,
}

impl GlslVersion {
    /// What glslang takes a file without `#version` to be.
    pub const ES_100: Self = Self { number: 100, profile: Profile::Es };
    /// What glslc takes a file without `#version` to be.
    pub const DESKTOP_110: Self = Self { number: 110, profile: Profile::None };

    /// The version that `#version number profile` selects, or why there is none.
    pub fn new(number: u64, profile: Option<&str>) -> Result<Self, String> {
        let es = matches!(number, 100 | 300 | 310 | 320);
        let desktop = matches!(
            number,
            110 | 120 | 130 | 140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460
        );
        if !es && !desktop {
            return Err(format!(
                "{number} is not a version of GLSL (110 to 460) or ESSL (100, 300, 310 or 320)"
            ));
        }

        // GLSL 3.3: a profile needs version 150, its default is `core`, and ESSL from 300 on must
        // say `es`.
        let profile = match profile {
            None if number == 100 => Profile::Es,
            Some(_) if number < 150 => return Err(format!("version {number} takes no profile")),
            Some("es") if es => Profile::Es,
            _ if es => return Err(format!("version {number} needs the profile `es`")),
            None if number < 150 => Profile::None,
            None | Some("core") => Profile::Core,
            Some("compatibility") => Profile::Compatibility,
            Some(other) => {
                return Err(format!(
                    "version {number} takes the profile `core` or `compatibility`, not `{other}`"
                ));
            }
        };
        Ok(Self { number: number as u16, profile })
    }

    /// Reads a version and profile written as one word, such as `450core` or `310es`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let profile = text.trim_start_matches(|character: char| character.is_ascii_digit());
        let number = text[..text.len() - profile.len()].parse::<u64>();
        let number =
            number.map_err(|_| format!("`{text}` is not a version such as `450` or `310es`"))?;
        let implied = matches!(number, 300 | 310 | 320).then_some("es");
        Self::new(number, Some(profile).filter(|profile| !profile.is_empty()).or(implied))
    }

    /// Whether the language is ESSL.
    #[inline]
    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether `#line` gives the number of the next line rather than its own.
    pub(crate) fn line_names_next(self) -> bool {
        self.at_least(330, 100)
    }

    /// Whether this is at least GLSL `desktop` or at least ESSL `es`.
    #[inline]
    pub fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }

    /// Whether this is ESSL of this number or a later one.
    pub fn is_es_from(self, number: u16) -> bool {
        self.is_es() && self.number >= number
    }

    /// Whether this is desktop GLSL of this number or a later one.
    pub fn is_desktop_from(self, number: u16) -> bool {
        !self.is_es() && self.number >= number
    }
}

/// As written after `#version`.
impl fmt::Display for GlslVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let profile = match self.profile {
            Profile::Es if self.number > 100 => " es",
            Profile::Compatibility => " compatibility",
            _ => "",
        };
        write!(out, "{}{profile}", self.number)
    }
}

/// The API whose rules for SPIR-V apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    /// No SPIR-V: the shader is checked as a driver of OpenGL or OpenGL ES would check it.
    None,
    /// SPIR-V under `GL_KHR_vulkan_glsl`.
    Vulkan,
    /// SPIR-V under `GL_ARB_gl_spirv`.
    OpenGl,
}
