//! The optional operands of an image instruction (SPIR-V 3.2.13, Image Operands).

use spirant_spirv::ImageOperands as Operands;

use super::image_type::Image;
use crate::prelude::*;
use crate::rule::scope;

const OFFSETS: Want = array(4, &I32.vector_of(2));

/// How an instruction reaches its image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Sampling with a level of detail from derivatives.
    Implicit,
    /// Sampling with a level or with gradients as operands.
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

    // Any access may have the operands that are not listed here.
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
    site: &Site<'_>,
    image: &Image<'_>,
    access: Access,
    texel: &Type,
    position: usize,
) -> Check {
    let mask = Operands(site.word(position));
    ensure!(
        (image.multisampled != 0) == mask.contains(Operands::Sample),
        "the operand Sample is needed for a multisampled image, and only for one"
    );

    signedness(cx, image, texel, mask)?;
    if mask.is_empty() {
        return Ok(());
    }

    combination(cx, site, image, access, mask)?;
    let mut parameters = Parameters { site, next: position + 1 };
    for bit in cx.module.grammar().kind(KindId::ImageOperands).values_in(mask.0) {
        parameters.check(image, access, mask, Operands(bit))?;
    }
    Ok(())
}

/// Checks that the bits of a mask suit the instruction, the image and each other.
fn combination(
    cx: &Context<'_>,
    site: &Site<'_>,
    image: &Image<'_>,
    access: Access,
    mask: Operands,
) -> Check {
    let refused = Operands(mask.0 & !allowed(cx, access, mask).0);
    ensure!(refused.is_empty(), "this {} must not have the operand {refused}", site.op);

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
    Ok(())
}

/// Reads the ids after a mask. They come in the order of their bits.
struct Parameters<'s> {
    site: &'s Site<'s>,
    next: usize,
}

impl Parameters<'_> {
    /// Checks the ids that belong to one bit.
    fn check(&mut self, image: &Image<'_>, access: Access, mask: Operands, bit: Operands) -> Check {
        let cx = self.site.cx;
        let axes = Some(image.axes());
        match bit {
            // Without a sampler, a level is an integer.
            Operands::Lod if matches!(access, Access::Fetch | Access::Read | Access::Write) => {
                self.take(bit, I32, None)?;
            }
            Operands::Bias | Operands::Lod | Operands::MinLod => {
                self.take(bit, F32, None)?;
            }
            Operands::Grad => {
                // There is one gradient along x, and one along y.
                self.take(bit, F32.or_vector(), axes)?;
                self.take(bit, F32.or_vector(), axes)?;
            }
            Operands::Offset => {
                self.take(bit, I32.or_vector(), axes)?;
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

            Operands::ConstOffset => constant(cx, bit, self.take(bit, I32.or_vector(), axes)?)?,
            Operands::ConstOffsets => constant(cx, bit, self.take(bit, OFFSETS, None)?)?,
            Operands::Offsets => {
                self.take(bit, ANY, None)?;
            }
            Operands::Sample => {
                self.take(bit, I32, None)?;
            }
            Operands::MakeTexelAvailable | Operands::MakeTexelVisible => {
                ensure!(mask.contains(Operands::NonPrivateTexel), "{bit} needs NonPrivateTexel");
                scope::memory(cx, self.site, self.take(bit, I32, None)?)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the next id, which must be as wanted and have any number of `components` that is
    /// named.
    fn take(&mut self, bit: Operands, want: Want, components: Option<u32>) -> Check<Id> {
        let id = self.site.id(self.next);
        self.next += 1;
        let ty = self.site.cx.type_of(id);
        self.site.expect_type(ty, want, bit.name().unwrap_or_default())?;
        if let Some(count) = components {
            ensure!(ty.count == count, "{bit} must have {count} components for this image");
        }
        Ok(id)
    }
}

fn constant(cx: &Context<'_>, bit: Operands, id: Id) -> Check {
    ensure!(cx.is_constant(id), "{bit} must be a constant");
    ensure!(!cx.options.target_env.is_opencl(), "OpenCL has no {bit}");
    Ok(())
}

fn signedness(cx: &Context<'_>, image: &Image<'_>, texel: &Type, mask: Operands) -> Check {
    let extends_sign = mask.contains(Operands::SignExtend);
    let extends_zero = mask.contains(Operands::ZeroExtend);
    ensure!(
        !extends_zero || !texel.traits.any(Traits::SIGNED),
        "ZeroExtend is not for a signed texel"
    );

    // Vulkan, Signedness of SPIR-V Image Accesses.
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
