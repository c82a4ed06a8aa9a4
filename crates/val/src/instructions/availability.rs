//! What enables an instruction, an enumerant or a capability. All but the clients' lists comes from
//! the grammar.

use spirant_spirv::grammar::Availability;

use crate::prelude::*;

pub fn opcode(cx: &Context<'_>, op: Op, spec: grammar::Instruction<'_>) -> Check {
    let name = spec.name();
    let needs = spec.availability();
    let is_reserved = is!(op, Op: ImageSparseSampleProjImplicitLod | ImageSparseSampleProjExplicitLod
        | ImageSparseSampleProjDrefImplicitLod | ImageSparseSampleProjDrefExplicitLod);
    ensure!(!is_reserved, "{name} is reserved");
    let is_amd_group_operation =
        (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&op);
    if !(is_amd_group_operation && cx.features.has_extension("SPV_AMD_shader_ballot")) {
        capabilities(cx, name, needs)?;
    }

    // A capability brings its instructions with it. `Shader` is older than this one.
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

fn is_exempt(cx: &Context<'_>, kind: KindId, word: u32) -> bool {
    match kind {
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

pub fn capabilities(cx: &Context<'_>, name: &str, needs: Availability<'_>) -> Check {
    let choices = needs.capabilities();
    let known = cx.module.grammar().kind(KindId::Capability);
    let is_enabled = choices.is_empty() || choices.iter().any(|&choice| cx.has(Capability(choice)));
    let names = choices.iter().filter_map(|&choice| known.enumerant(choice)).map(|it| it.name());
    ensure!(is_enabled, "{name} needs the capability {}", one_of(names));
    Ok(())
}

fn version(cx: &Context<'_>, name: &str, needs: Availability<'_>) -> Check {
    ensure!(
        cx.version <= needs.last_version(),
        "{name} is not in SPIR-V after version {}",
        needs.last_version()
    );
    let is_core = needs.version() != Version::NEVER;
    let ways =
        is_core.then_some(needs.version()).into_iter().map(|version| format!("SPIR-V {version}"));
    let is_enabled = cx.version >= needs.version()
        || cx.features.extension_provides(needs)
        || (!is_core && needs.extensions().len() == 0);
    ensure!(
        is_enabled,
        "{name} needs {}",
        one_of(ways.chain(needs.extensions().map(|name| format!("the extension {name}"))))
    );
    Ok(())
}

/// Whether the target takes a capability.
pub fn client_capability(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let capability = Capability(it.word(0));
    let env = cx.options.target_env;
    let Some(known) = cx.module.grammar().kind(KindId::Capability).enumerant(capability.0) else {
        return Ok(());
    };
    let is_allowed = match env.client {
        _ if cx.features.extension_provides(known.availability()) => true,
        Client::Vulkan(_, minor) => {
            let core = if minor == 1 { Version::V1_3 } else { env.version };
            known.availability().version() <= core && !is_beyond_vulkan(capability)
        }
        Client::OpenCl(major, minor) => is_in_opencl(cx, capability, (major, minor)),
        Client::OpenClEmbedded(major, minor) => {
            capability != Capability::Int64 && is_in_opencl(cx, capability, (major, minor))
        }
        Client::Universal | Client::OpenGl(..) => true,
    };
    ensure!(
        is_allowed,
        "{env} does not have the capability {}, unless an extension adds it",
        known.name()
    );
    Ok(())
}

fn is_beyond_vulkan(capability: Capability) -> bool {
    is!(capability, Capability: Addresses | Linkage | Kernel | Vector16 | Float16Buffer | ImageBasic | ImageReadWrite
        | ImageMipmap | Pipes | Groups | DeviceEnqueue | LiteralSampler | AtomicStorage | ImageRect | SampledRect
        | GenericPointer | SubgroupDispatch | NamedBarrier | PipeStorage | UniformDecoration)
}

fn is_in_opencl(cx: &Context<'_>, capability: Capability, version: (u8, u8)) -> bool {
    use Capability as C;
    match capability {
        C::Addresses | C::Linkage | C::Kernel | C::Vector16 | C::Float16Buffer | C::ImageBasic => {
            true
        }
        C::Float16 | C::Float64 | C::Int8 | C::Int16 | C::Int64 => true,
        C::Pipes | C::Groups | C::DeviceEnqueue | C::GenericPointer => version >= (2, 0),
        C::SubgroupDispatch | C::PipeStorage => version >= (2, 2),
        C::LiteralSampler | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer => {
            cx.has(C::ImageBasic)
        }
        C::ImageReadWrite => version >= (2, 0) && cx.has(C::ImageBasic),
        _ => false,
    }
}

pub fn extension(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let name = it.instruction.string(1);
    let least = extension_version(&name);
    ensure!(cx.version >= least, "{name} needs SPIR-V {least}");
    Ok(())
}
