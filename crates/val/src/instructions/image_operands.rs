//! The optional operands of an image instruction.

use spirant_spirv::ImageOperands as Operands;

use super::image_type::Image;
use crate::prelude::*;

const OFFSETS: Want = array(4, &I32.vector_of(2));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Implicit,
    Explicit,
    Gather,
    Fetch,
    Read,
    Write,
}

/// The operands that a kind of access may have.
fn allowed(cx: &Context<'_>, access: Access, mask: Operands) -> Operands {
    let by_extension =
        |capability, operands| if cx.has(capability) { operands } else { Operands(0) };
    let storage_level = by_extension(Capability::ImageReadWriteLodAMD, Operands::Lod);
    let special = match access {
        Access::Implicit => Operands::Bias | Operands::MinLod,
        Access::Explicit if mask.contains(Operands::Grad) => Operands::Grad | Operands::MinLod,
        Access::Explicit => Operands::Lod,
        Access::Gather => {
            Operands::ConstOffsets
                | Operands::Offsets
                | by_extension(Capability::ImageGatherBiasLodAMD, Operands::Bias | Operands::Lod)
        }
        Access::Fetch => Operands::Lod | Operands::Sample,
        Access::Read => Operands::Sample | Operands::MakeTexelVisible | storage_level,
        Access::Write => Operands::Sample | Operands::MakeTexelAvailable | storage_level,
    };
    let restricted = Operands::Bias
        | Operands::Lod
        | Operands::Grad
        | Operands::MinLod
        | Operands::Sample
        | Operands::ConstOffsets
        | Operands::Offsets
        | Operands::MakeTexelAvailable
        | Operands::MakeTexelVisible;
    special | Operands(!restricted.0)
}

/// Checks the mask at a position, which may be absent, and the operands that follow it.
pub fn check(
    cx: &Context<'_>,
    it: &Site<'_>,
    image: &Image<'_>,
    access: Access,
    texel: &Type,
    position: usize,
) -> Check {
    let mask = Operands(it.word(position));
    ensure!(
        (image.multisampled != 0) == mask.contains(Operands::Sample),
        "the operand Sample is needed for a multisampled image, and only for one"
    );

    signedness(cx, image, texel, mask)?;
    if mask.is_empty() {
        return Ok(());
    }

    let refused = Operands(mask.0 & !allowed(cx, access, mask).0);
    ensure!(refused.is_empty(), "this {} must not have the operand {refused}", it.op);
    let offsets = mask.0
        & (Operands::Offset | Operands::ConstOffset | Operands::ConstOffsets | Operands::Offsets).0;
    ensure!(
        offsets.count_ones() <= 1,
        "an image instruction takes no more than one kind of offset"
    );
    ensure!(offsets == 0 || image.dim != Dim::Cube, "a cube has no offsets");

    let uses_levels = mask.intersects(Operands::Bias | Operands::Lod | Operands::MinLod);
    ensure!(
        !uses_levels || (image.has_levels() && image.multisampled == 0),
        "this image has no levels of detail"
    );

    let mut next = position + 1;
    for bit in cx.module.grammar().kind(KindId::ImageOperands).values_in(mask.0).map(Operands) {
        let mut take = |want: Want, count: u32| {
            let ty = it.ty(next);
            next += 1;
            it.expect_type(ty, want, bit.name().unwrap_or_default())?;
            ensure!(
                count == 0 || ty.count == count,
                "{bit} must have {count} components for this image"
            );
            Ok(it.id(next - 1))
        };

        match bit {
            Operands::Lod if matches!(access, Access::Fetch | Access::Read | Access::Write) => {
                _ = take(I32, 0)?
            }
            Operands::Bias | Operands::Lod | Operands::MinLod => _ = take(F32, 0)?,
            Operands::Grad => {
                _ = [take(F32.or_vector(), image.axes())?, take(F32.or_vector(), image.axes())?]
            }
            Operands::Offset => {
                take(I32.or_vector(), image.axes())?;
                let is_allowed = access == Access::Gather
                    || cx.options.allow_offset_texture_operand
                    || cx.options.before_hlsl_legalization;
                vulkan!(
                    cx,
                    "RuntimeSpirv-Offset-10213",
                    is_allowed,
                    "only a gather may have an offset that is not constant"
                );
            }
            Operands::ConstOffset | Operands::ConstOffsets => {
                let id = if bit == Operands::ConstOffset {
                    take(I32.or_vector(), image.axes())?
                } else {
                    take(OFFSETS, 0)?
                };
                ensure!(cx.is_constant(id), "{bit} must be a constant");
                ensure!(!cx.options.target_env.is_opencl(), "OpenCL has no {bit}");
            }
            Operands::Offsets => _ = take(ANY, 0)?,
            Operands::Sample => _ = take(I32, 0)?,
            Operands::MakeTexelAvailable | Operands::MakeTexelVisible => {
                ensure!(mask.contains(Operands::NonPrivateTexel), "{bit} needs NonPrivateTexel");
                super::scope::memory(cx, it, take(I32, 0)?)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn signedness(cx: &Context<'_>, image: &Image<'_>, texel: &Type, mask: Operands) -> Check {
    let extends_sign = mask.contains(Operands::SignExtend);
    let extends_zero = mask.contains(Operands::ZeroExtend);
    ensure!(
        !extends_zero || !texel.traits.any(Traits::SIGNED),
        "ZeroExtend is not for a signed texel"
    );
    if cx.is_vulkan && texel.traits.any(Traits::INT) {
        let is_signed = extends_sign || (!extends_zero && image.texel.traits.any(Traits::SIGNED));
        let matches = image.format_kind().is_none_or(|kind| (kind == Traits::SIGNED) == is_signed);
        numbered!(
            "Image-04965",
            matches,
            "the access must have the signedness of the format {}",
            image.format
        );
    }
    Ok(())
}
