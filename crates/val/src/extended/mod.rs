//! Extended instruction sets. One without rules here is held to what its grammar says.

mod debug_info;
mod glsl;
mod opencl;
mod reflection;
pub mod source_text;

use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use crate::instructions::availability;
use crate::prelude::*;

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
    Function,
    Declarations,
    Anywhere,
}

/// The sets whose names end in a version, with the first and the last that there are.
const VERSIONED: &[(&str, u32, u32)] = &[
    (Debug::IMPORT_NAME, 100, u32::MAX),
    (NonSemanticClspvReflection::IMPORT_NAME, 1, 7),
    (NonSemanticGraphDebugInfo::IMPORT_NAME, 1, 1),
    (ArmExperimentalMLOperations::IMPORT_NAME, 1, 1),
];

rules! { Op:
    ExtInstImport => custom(import),
    ExtInst | ExtInstWithForwardRefsKHR => custom(instruction),
}

impl Set {
    pub fn named(name: &str) -> Set {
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
        let is_local = is!(Debug(opcode), Debug: DebugScope | DebugNoScope | DebugDeclare | DebugValue | DebugLine
            | DebugNoLine | DebugFunctionDefinition);
        match self {
            _ if self.is_debug_info() && is_local => Placement::Function,
            _ if self.is_debug_info() => Placement::Declarations,
            _ if self.is_non_semantic() => Placement::Anywhere,
            _ => Placement::Block,
        }
    }

    /// Whether the id in this word of an `OpExtInst` may be defined later.
    pub fn may_refer_forward(self, opcode: u32, word: usize) -> bool {
        match (self, Debug(opcode)) {
            (Set::DebugInfo | Set::OpenClDebugInfo, Debug::DebugFunction) => word == 14,
            (Set::DebugInfo, Debug::DebugTypeComposite) => word >= 13,
            (Set::OpenClDebugInfo, Debug::DebugTypeComposite) => word >= 14,
            _ => false,
        }
    }
}

fn import(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let name = it.instruction.string(2);
    let is_non_semantic = Set::named(&name).is_non_semantic();
    ensure!(
        is_non_semantic || cx.module.grammar().ext_set(&name).is_some(),
        "the grammar has no such extended instruction set"
    );
    let is_enabled =
        cx.version >= Version::V1_6 || cx.features.has_extension("SPV_KHR_non_semantic_info");
    ensure!(
        !is_non_semantic || is_enabled,
        "a non-semantic set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info"
    );
    for &(family, first, last) in VERSIONED {
        if let Some(version) = name.strip_prefix(family).and_then(|rest| rest.strip_prefix('.')) {
            ensure!(
                version.parse().is_ok_and(|version| (first..=last).contains(&version)),
                "there is no such version of {family}"
            );
        }
    }
    Ok(())
}

fn instruction(cx: &Context<'_>, outer: &Site<'_>) -> Check {
    let import = outer.id(0);
    let opcode = outer.word(1);
    let set = cx.sets.get(&import).copied().unwrap_or(Set::Other);
    ensure!(
        outer.op == Op::ExtInst || set.is_non_semantic(),
        "only a non-semantic instruction may refer forward"
    );

    let Some(spec) =
        cx.module.ext_set(import).and_then(|set| set.instructions?.instruction(opcode))
    else {
        return Ok(());
    };
    availability::capabilities(cx, spec.name(), spec.availability())?;
    let it = &Site { spec, words: &outer.words[2..], ..*outer };
    let rule = match set {
        Set::Glsl => glsl::rule(GLSLstd450(opcode)),
        Set::OpenCl => opencl::rule(OpenCLstd(opcode)),
        Set::OpenClDebugInfo | Set::ShaderDebugInfo(_) => {
            return debug_info::check(cx, it, set, Debug(opcode));
        }
        Set::ClspvReflection(version) => {
            return reflection::clspv(cx, it, version, NonSemanticClspvReflection(opcode));
        }
        Set::GraphDebugInfo => return reflection::graph(cx, it, NonSemanticGraphDebugInfo(opcode)),
        _ => None,
    };
    rule.map_or(Ok(()), |rule| rule.check(cx, it))
}

/// The number of the instruction that defines an id, if it is from the same import as `user`.
fn sibling(cx: &Context<'_>, user: &Site<'_>, id: Id) -> Option<u32> {
    let is_extended = is!(cx.op(id), Op: ExtInst | ExtInstWithForwardRefsKHR);
    (is_extended && cx.argument(id, 0) == user.instruction.word(3)).then(|| cx.argument(id, 1))
}

fn is_number(cx: &Context<'_>, id: Id) -> bool {
    cx.op(id) == Op::Constant && U32.admits(cx.type_of(id))
}
