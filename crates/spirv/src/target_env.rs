//! The environments that a module can be made for.

use std::fmt;

use crate::Version;

/// The API that consumes a module, with its major and minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// A client and the latest SPIR-V version that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnv {
    /// The API.
    pub client: Client,
    /// The latest version of SPIR-V that it takes.
    pub version: Version,
}

const fn env(client: Client, minor: u8) -> TargetEnv {
    TargetEnv { client, version: Version::new(1, minor) }
}

impl TargetEnv {
    /// Every environment that has a name.
    pub const ALL: [TargetEnv; 26] = {
        use Client::*;
        [
            env(Vulkan(1, 0), 0),
            env(Vulkan(1, 1), 3),
            env(Vulkan(1, 1), 4),
            env(Vulkan(1, 2), 5),
            env(Vulkan(1, 3), 6),
            env(Vulkan(1, 4), 6),
            env(Universal, 0),
            env(Universal, 1),
            env(Universal, 2),
            env(Universal, 3),
            env(Universal, 4),
            env(Universal, 5),
            env(Universal, 6),
            env(OpenCl(1, 2), 0),
            env(OpenCl(2, 0), 0),
            env(OpenCl(2, 1), 0),
            env(OpenCl(2, 2), 2),
            env(OpenClEmbedded(1, 2), 0),
            env(OpenClEmbedded(2, 0), 0),
            env(OpenClEmbedded(2, 1), 0),
            env(OpenClEmbedded(2, 2), 2),
            env(OpenGl(4, 0), 0),
            env(OpenGl(4, 1), 0),
            env(OpenGl(4, 2), 0),
            env(OpenGl(4, 3), 0),
            env(OpenGl(4, 5), 0),
        ]
    };

    /// Reads a name such as `vulkan1.1`, `vulkan1.1spv1.4`, `spv1.5` or `opencl2.0embedded`.
    pub fn parse(name: &str) -> Option<TargetEnv> {
        TargetEnv::ALL.into_iter().find(|env| env.to_string() == name)
    }

    /// A version of SPIR-V without an API.
    pub const fn universal(version: Version) -> TargetEnv {
        TargetEnv { client: Client::Universal, version }
    }

    /// Whether the API is Vulkan.
    pub const fn is_vulkan(self) -> bool {
        matches!(self.client, Client::Vulkan(..))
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
        TargetEnv::universal(Version::V1_6)
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.client {
            Client::Universal => write!(f, "spv{}", self.version),
            Client::Vulkan(1, 1) if self.version == Version::V1_4 => f.write_str("vulkan1.1spv1.4"),
            Client::Vulkan(major, minor) => write!(f, "vulkan{major}.{minor}"),
            Client::OpenGl(major, minor) => write!(f, "opengl{major}.{minor}"),
            Client::OpenCl(major, minor) => write!(f, "opencl{major}.{minor}"),
            Client::OpenClEmbedded(major, minor) => write!(f, "opencl{major}.{minor}embedded"),
        }
    }
}
