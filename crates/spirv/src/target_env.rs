//! The environments that a module can be made for.

use std::fmt;
use std::str::FromStr;

use crate::Version;

/// The API that consumes a module, with its major and minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Client {
    /// None: only the rules of SPIR-V itself.
    Universal,
    /// Vulkan.
    Vulkan(u8, u8),
    /// OpenGL.
    OpenGl(u8, u8),
    /// The full profile of OpenCL.
    OpenCl(u8, u8),
    /// The embedded profile of OpenCL.
    OpenClEmbedded(u8, u8),
    /// wgpu and WebGPU, through naga. Its modules are also valid for Vulkan 1.1.
    WebGpu,
}

/// Under [`TargetEnv::WEBGPU`] the texture of a combined image sampler keeps its set and binding,
/// and the sampler's binding is this much higher. WebGPU allows bindings below 1000.
pub const WEBGPU_SAMPLER_OFFSET: u32 = 500;

/// A client and the latest SPIR-V version that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnv {
    /// The API.
    pub client: Client,
    /// The latest version of SPIR-V that it takes.
    pub version: Version,
}

/// Declares a constant for each row, and the list of them all.
macro_rules! environments {
    ($($constant:ident $name:literal: $client:expr, $version:ident;)*) => {
        impl TargetEnv {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $constant: TargetEnv =
                    TargetEnv { client: $client, version: Version::$version };
            )*

            /// Every environment that SPIRV-Tools has too. Those of one API are in order of age.
            pub const ALL: &[TargetEnv] = &[$(TargetEnv::$constant),*];

            /// Reads a name such as `vulkan1.1`, `vulkan1.1spv1.4`, `spv1.5` or
            /// `opencl2.0embedded`. [`str::parse`] does the same, with an error to show.
            pub fn parse(name: &str) -> Option<TargetEnv> {
                match name {
                    $($name => Some(TargetEnv::$constant),)*
                    "webgpu" => Some(TargetEnv::WEBGPU),
                    _ => None,
                }
            }
        }
    };
}

environments! {
    VULKAN_1_0 "vulkan1.0": Client::Vulkan(1, 0), V1_0;
    VULKAN_1_1 "vulkan1.1": Client::Vulkan(1, 1), V1_3;
    VULKAN_1_1_SPIRV_1_4 "vulkan1.1spv1.4": Client::Vulkan(1, 1), V1_4;
    VULKAN_1_2 "vulkan1.2": Client::Vulkan(1, 2), V1_5;
    VULKAN_1_3 "vulkan1.3": Client::Vulkan(1, 3), V1_6;
    VULKAN_1_4 "vulkan1.4": Client::Vulkan(1, 4), V1_6;
    SPIRV_1_0 "spv1.0": Client::Universal, V1_0;
    SPIRV_1_1 "spv1.1": Client::Universal, V1_1;
    SPIRV_1_2 "spv1.2": Client::Universal, V1_2;
    SPIRV_1_3 "spv1.3": Client::Universal, V1_3;
    SPIRV_1_4 "spv1.4": Client::Universal, V1_4;
    SPIRV_1_5 "spv1.5": Client::Universal, V1_5;
    SPIRV_1_6 "spv1.6": Client::Universal, V1_6;
    OPENCL_1_2 "opencl1.2": Client::OpenCl(1, 2), V1_0;
    OPENCL_2_0 "opencl2.0": Client::OpenCl(2, 0), V1_0;
    OPENCL_2_1 "opencl2.1": Client::OpenCl(2, 1), V1_0;
    OPENCL_2_2 "opencl2.2": Client::OpenCl(2, 2), V1_2;
    OPENCL_1_2_EMBEDDED "opencl1.2embedded": Client::OpenClEmbedded(1, 2), V1_0;
    OPENCL_2_0_EMBEDDED "opencl2.0embedded": Client::OpenClEmbedded(2, 0), V1_0;
    OPENCL_2_1_EMBEDDED "opencl2.1embedded": Client::OpenClEmbedded(2, 1), V1_0;
    OPENCL_2_2_EMBEDDED "opencl2.2embedded": Client::OpenClEmbedded(2, 2), V1_2;
    OPENGL_4_0 "opengl4.0": Client::OpenGl(4, 0), V1_0;
    OPENGL_4_1 "opengl4.1": Client::OpenGl(4, 1), V1_0;
    OPENGL_4_2 "opengl4.2": Client::OpenGl(4, 2), V1_0;
    OPENGL_4_3 "opengl4.3": Client::OpenGl(4, 3), V1_0;
    OPENGL_4_5 "opengl4.5": Client::OpenGl(4, 5), V1_0;
}

impl TargetEnv {
    /// `webgpu`
    pub const WEBGPU: TargetEnv = TargetEnv { client: Client::WebGpu, version: Version::V1_3 };

    /// The names that [`parse_for_glsl`](Self::parse_for_glsl) takes, for a message.
    pub const NAMES_FOR_GLSL: &str = "vulkan, vulkan1.0 to vulkan1.4, opengl, opengl4.5 or webgpu";

    /// Reads the name of an environment that GLSL has rules for, as glslc's `--target-env` does.
    pub fn parse_for_glsl(name: &str) -> Option<TargetEnv> {
        match name {
            "vulkan" => Some(TargetEnv::VULKAN_1_0),
            "opengl" | "opengl4.5" => Some(TargetEnv::OPENGL_4_5),
            name => TargetEnv::parse(name).filter(|env| env.is_vulkan() || env.is_webgpu()),
        }
    }

    /// A version of SPIR-V without an API.
    pub const fn universal(version: Version) -> TargetEnv {
        TargetEnv { client: Client::Universal, version }
    }

    /// The same API with another version of SPIR-V.
    #[must_use]
    pub const fn with_version(self, version: Version) -> TargetEnv {
        TargetEnv { client: self.client, version }
    }

    /// Whether the API is Vulkan.
    pub const fn is_vulkan(self) -> bool {
        matches!(self.client, Client::Vulkan(..))
    }

    /// Whether the API is WebGPU.
    pub const fn is_webgpu(self) -> bool {
        matches!(self.client, Client::WebGpu)
    }

    /// Whether the API is OpenGL.
    pub const fn is_opengl(self) -> bool {
        matches!(self.client, Client::OpenGl(..))
    }

    /// Whether the API is OpenCL, in either profile.
    pub const fn is_opencl(self) -> bool {
        matches!(self.client, Client::OpenCl(..) | Client::OpenClEmbedded(..))
    }
}

impl Default for TargetEnv {
    fn default() -> TargetEnv {
        TargetEnv::SPIRV_1_6
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.client {
            Client::Universal => write!(f, "spv{}", self.version),
            Client::Vulkan(1, 1) if self.version == Version::V1_4 => f.write_str("vulkan1.1spv1.4"),
            Client::Vulkan(major, minor) => write!(f, "vulkan{major}.{minor}"),
            Client::WebGpu => f.write_str("webgpu"),
            Client::OpenGl(major, minor) => write!(f, "opengl{major}.{minor}"),
            Client::OpenCl(major, minor) => write!(f, "opencl{major}.{minor}"),
            Client::OpenClEmbedded(major, minor) => write!(f, "opencl{major}.{minor}embedded"),
        }
    }
}

impl FromStr for TargetEnv {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<TargetEnv, UnknownTarget> {
        TargetEnv::parse(name).ok_or_else(|| UnknownTarget { name: name.into() })
    }
}

/// The error for text that names no [`TargetEnv`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget {
    name: String,
}

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not a target such as `vulkan1.3`, `opengl4.5` or `spv1.6`", self.name)
    }
}

impl std::error::Error for UnknownTarget {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_environment_is_read_from_the_name_that_it_prints() {
        for &env in TargetEnv::ALL.iter().chain([&TargetEnv::WEBGPU]) {
            assert_eq!(env.to_string().parse(), Ok(env));
        }
    }

    #[test]
    fn an_unknown_name_is_quoted_in_the_error() {
        let error = "vulkan9".parse::<TargetEnv>().unwrap_err();
        assert!(error.to_string().starts_with("`vulkan9` is not a target"));
    }
}
