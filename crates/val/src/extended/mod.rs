//! Extended instruction sets (SPIR-V 2.10 and 3.3.4). One without rules here is held to what its
//! grammar says.

mod debug_info;
mod debug_operands;
mod glsl;
mod opencl;
mod operands;
mod reflection;
pub mod source_text;

use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use crate::model::Set;
use crate::prelude::*;
use crate::read::availability;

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

fn import(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let name = site.instruction.string(2);
    let is_non_semantic = Set::named(&name).is_non_semantic();
    let is_known =
        cx.module.ext_set(site.result_id()).is_some_and(|set| set.instructions.is_some());
    ensure!(is_non_semantic || is_known, "the grammar has no such extended instruction set");

    // SPV_KHR_non_semantic_info became part of SPIR-V 1.6.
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

    // A non-semantic set may be one that the grammar lacks.
    let Some(spec) =
        cx.module.ext_set(import).and_then(|set| set.instructions?.instruction(opcode))
    else {
        return Ok(());
    };
    availability::capabilities(cx, spec.name(), spec.availability())?;

    // The operands of the extended instruction follow the set and the opcode.
    let site = &Site { spec, words: &outer.words[2..], ..*outer };
    let rule = match set {
        Set::Glsl => glsl::rule(GLSLstd450(opcode)),
        Set::OpenCl => opencl::rule(OpenCLstd(opcode)),
        Set::OpenClDebugInfo | Set::ShaderDebugInfo(_) => {
            return debug_info::check(cx, site, set, Debug(opcode));
        }
        Set::ClspvReflection(version) => {
            return reflection::clspv(cx, site, version, NonSemanticClspvReflection(opcode))
                .about(RuleCategory::Id);
        }
        Set::GraphDebugInfo => {
            return reflection::graph(cx, site, NonSemanticGraphDebugInfo(opcode));
        }
        _ => None,
    };
    rule.map_or(Ok(()), |rule| rule.check(cx, site))
}
