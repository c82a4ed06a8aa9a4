//! The extended instruction sets that the validator knows (SPIR-V 2.10).

use spirant_spirv::{
    DebugInfo, GLSLstd450, NonSemanticClspvReflection, NonSemanticGraphDebugInfo,
    NonSemanticShaderDebugInfo as Debug, OpenCLDebugInfo100, OpenCLstd,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    Glsl,
    OpenCl,
    DebugInfo,
    OpenClDebugInfo,
    /// With the version in its name.
    ShaderDebugInfo(u32),
    ClspvReflection(u32),
    GraphDebugInfo,
    OtherNonSemantic,
    Other,
}

/// Where an extended instruction may stand.
pub enum Placement {
    Block,
    /// Anywhere in a function, even between blocks.
    Function,
    /// Among the types and constants.
    Declarations,
    /// In a block, or outside functions from the types on.
    Anywhere,
}

impl Set {
    pub fn named(name: &str) -> Set {
        // Some names end in a version, as `NonSemantic.Shader.DebugInfo.100` does.
        let (family, version) = name
            .rsplit_once('.')
            .map_or(("", 0), |(family, version)| (family, version.parse().unwrap_or(0)));
        match (name, family) {
            (GLSLstd450::IMPORT_NAME, _) => Set::Glsl,
            (OpenCLstd::IMPORT_NAME, _) => Set::OpenCl,
            (DebugInfo::IMPORT_NAME, _) => Set::DebugInfo,
            (OpenCLDebugInfo100::IMPORT_NAME, _) => Set::OpenClDebugInfo,
            (_, Debug::IMPORT_NAME) => Set::ShaderDebugInfo(version),
            (_, NonSemanticClspvReflection::IMPORT_NAME) => Set::ClspvReflection(version),
            (_, NonSemanticGraphDebugInfo::IMPORT_NAME) => Set::GraphDebugInfo,
            _ if name.starts_with("NonSemantic.") => Set::OtherNonSemantic,
            _ => Set::Other,
        }
    }

    pub fn is_non_semantic(self) -> bool {
        matches!(
            self,
            Set::ShaderDebugInfo(_)
                | Set::ClspvReflection(_)
                | Set::GraphDebugInfo
                | Set::OtherNonSemantic
        )
    }

    pub fn is_debug_info(self) -> bool {
        matches!(self, Set::DebugInfo | Set::OpenClDebugInfo | Set::ShaderDebugInfo(_))
    }

    pub fn placement(self, opcode: u32) -> Placement {
        let is_local = is!(Debug(opcode), Debug: DebugScope | DebugNoScope | DebugDeclare
            | DebugValue | DebugLine | DebugNoLine | DebugFunctionDefinition);
        match self {
            _ if self.is_debug_info() && is_local => Placement::Function,
            _ if self.is_debug_info() => Placement::Declarations,
            _ if self.is_non_semantic() => Placement::Anywhere,
            _ => Placement::Block,
        }
    }

    /// Whether the id in this word of an `OpExtInst` may be defined later.
    pub fn may_refer_forward(self, opcode: u32, word: usize) -> bool {
        // These are the operands Function and Members. A non-semantic set refers forward with
        // `OpExtInstWithForwardRefsKHR` instead.
        match (self, Debug(opcode)) {
            (Set::DebugInfo | Set::OpenClDebugInfo, Debug::DebugFunction) => word == 14,
            (Set::DebugInfo, Debug::DebugTypeComposite) => word >= 13,
            (Set::OpenClDebugInfo, Debug::DebugTypeComposite) => word >= 14,
            _ => false,
        }
    }
}
