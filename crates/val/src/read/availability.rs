//! What enables an instruction or an enumerant: a capability, an extension or a version of SPIR-V
//! (SPIR-V 2.22, Unified Specification). The grammar lists them.

use spirant_spirv::grammar::{self, Availability};
use spirant_spirv::{BuiltIn, Capability, GroupOperation, KindId, Op, OperandClass, Version};

use crate::category::RuleCategory;
use crate::fault::{Check, Locate};
use crate::model::Context;
use crate::wording::one_of;

/// Whether an instruction is one of the group operations of SPV_AMD_shader_ballot.
pub fn is_amd_group_operation(op: Op) -> bool {
    is!(op, Op: GroupIAddNonUniformAMD | GroupFAddNonUniformAMD | GroupFMinNonUniformAMD
        | GroupUMinNonUniformAMD | GroupSMinNonUniformAMD | GroupFMaxNonUniformAMD
        | GroupUMaxNonUniformAMD | GroupSMaxNonUniformAMD)
}

pub fn opcode(cx: &Context<'_>, op: Op, spec: grammar::InstructionSpec<'_>) -> Check {
    let name = spec.name();
    let needs = spec.availability();
    // SPIR-V 3.3.10 lists these four as reserved.
    let is_reserved = is!(op, Op: ImageSparseSampleProjImplicitLod
        | ImageSparseSampleProjExplicitLod | ImageSparseSampleProjDrefImplicitLod
        | ImageSparseSampleProjDrefExplicitLod);
    ensure_about!(Encoding, !is_reserved, "{name} is reserved");
    // As spirv-val does, the extension stands in for the capability `Groups`.
    if !(is_amd_group_operation(op) && cx.features.has_extension("SPV_AMD_shader_ballot")) {
        capabilities(cx, name, needs)?;
    }

    // A capability brings its instructions with it, so their version needs no test. The exception
    // is `OpTerminateInvocation`, whose capability `Shader` is older than itself.
    if needs.capabilities().is_empty()
        || op == Op::TerminateInvocation
        || cx.version > needs.last_version()
    {
        version(cx, name, needs)?;
    }
    Ok(())
}

/// Checks an enumerant, or each bit of a mask.
pub fn operand(cx: &Context<'_>, kind: KindId, word: u32) -> Check {
    let table = cx.module.grammar().kind(kind);
    if word == 0 && table.class() == OperandClass::BitEnum {
        return Ok(());
    }

    for enumerant in table.values_in(word).filter_map(|value| table.enumerant(value)) {
        let needs = enumerant.availability();
        if !needs.capabilities().is_empty() && !is_exempt(cx, kind, word) {
            capabilities(cx, enumerant.name(), needs)?;
        }
        if cx.version < needs.version() || cx.version > needs.last_version() {
            version(cx, enumerant.name(), needs)?;
        }
    }
    Ok(())
}

/// Whether an enumerant may be used without the capability that the grammar gives it.
fn is_exempt(cx: &Context<'_>, kind: KindId, word: u32) -> bool {
    match kind {
        // A capability declares those that it depends on.
        KindId::Capability => true,
        // Compilers declare these in `gl_PerVertex` whether or not they are used.
        KindId::BuiltIn => is!(BuiltIn(word), BuiltIn: PointSize | ClipDistance | CullDistance),
        KindId::GroupOperation => {
            word <= GroupOperation::ExclusiveScan.0
                && cx.features.has_extension("SPV_AMD_shader_ballot")
        }
        _ => false,
    }
}

/// Fails unless one of the capabilities that enable something is declared.
pub fn capabilities(cx: &Context<'_>, name: &str, needs: Availability<'_>) -> Check {
    let choices = needs.capabilities();
    let known = cx.module.grammar().kind(KindId::Capability);
    let is_enabled = choices.is_empty() || choices.iter().any(|&choice| cx.has(Capability(choice)));
    let names = choices
        .iter()
        .filter_map(|&choice| known.enumerant(choice))
        .map(|enumerant| enumerant.name());
    ensure_about!(Capability, is_enabled, "{name} needs the capability {}", one_of(names));
    Ok(())
}

fn version(cx: &Context<'_>, name: &str, needs: Availability<'_>) -> Check {
    ensure_about!(
        Version,
        cx.version <= needs.last_version(),
        "{name} is not in SPIR-V after version {}",
        needs.last_version()
    );
    let is_core = needs.version() != Version::NEVER;
    let needs_only_capability = !is_core && needs.extensions().len() == 0;
    if cx.version >= needs.version()
        || cx.features.extension_provides(needs)
        || needs_only_capability
    {
        return Ok(());
    }

    let core = is_core.then(|| format!("SPIR-V {}", needs.version()));
    let extensions = needs.extensions().map(|name| format!("the extension {name}"));
    let category =
        if extensions.len() == 0 { RuleCategory::Version } else { RuleCategory::Extension };
    broken!("{name} needs {}", one_of(core.into_iter().chain(extensions))).about(category)
}
