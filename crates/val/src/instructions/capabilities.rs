//! The capabilities and extensions that each client API takes (SPIR-V 3.3.4 and 3.3.5; Vulkan,
//! Capabilities).

use crate::prelude::*;

rules! { Op:
    Capability => custom(capability),
    Extension => custom(extension),
}

fn capability(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let capability = Capability(site.word(0));
    if capability == Capability::CooperativeMatrixKHR && cx.is_shader {
        // SPV_KHR_cooperative_matrix.
        cx.need(Capability::VulkanMemoryModel, "in a shader, CooperativeMatrixKHR")?;
    }

    let env = cx.options.target_env;
    let Some(known) = cx.module.grammar().kind(KindId::Capability).enumerant(capability.0) else {
        return Ok(());
    };
    let is_allowed = match env.client {
        _ if cx.features.extension_provides(known.availability()) => true,
        Client::Vulkan(_, minor) => {
            // Vulkan 1.1 has the capabilities of SPIR-V 1.3, even where it reads 1.4.
            let core = if minor == 1 { Version::V1_3 } else { env.version };
            known.availability().version() <= core && !is_beyond_vulkan(capability)
        }
        Client::OpenCl(major, minor) => is_in_opencl(cx, capability, (major, minor)),
        Client::OpenClEmbedded(major, minor) => {
            capability != Capability::Int64 && is_in_opencl(cx, capability, (major, minor))
        }
        _ => true,
    };
    ensure!(
        is_allowed,
        "{env} does not have the capability {}, unless an extension adds it",
        known.name()
    );
    Ok(())
}

/// The core capabilities that Vulkan lacks.
fn is_beyond_vulkan(capability: Capability) -> bool {
    is!(capability, Capability: Addresses | Linkage | Kernel | Vector16 | Float16Buffer | ImageBasic
        | ImageReadWrite | ImageMipmap | Pipes | Groups | DeviceEnqueue | LiteralSampler
        | AtomicStorage | ImageRect | SampledRect | GenericPointer | SubgroupDispatch | NamedBarrier
        | PipeStorage | UniformDecoration)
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

/// Some extensions build on a later version of SPIR-V.
fn extension(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let name = site.instruction.string(1);
    let least = extension_version(&name);
    ensure_about!(Version, cx.version >= least, "{name} needs SPIR-V {least}");
    Ok(())
}
