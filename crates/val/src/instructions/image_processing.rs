//! SPV_QCOM_image_processing and SPV_QCOM_image_processing2, whose textures are reserved for their
//! own instructions.

use crate::prelude::*;

rules! { Op:
    ImageSampleWeightedQCOM => custom(weighted),
    ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM | ImageBlockMatchGatherSSDQCOM
    | ImageBlockMatchGatherSADQCOM | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM
        => custom(block_match),
}

/// A half of a sampled image, with its position among the operands of `OpSampledImage`.
#[derive(Clone, Copy)]
pub enum Half {
    Image = 0,
    Sampler = 1,
}

/// The pointer from which one half of a value was loaded, or the id 0.
pub fn loaded_from(cx: &Context<'_>, id: Id, half: Half) -> Id {
    let loaded = if cx.op(id) == Op::SampledImage { cx.argument_id(id, half as usize) } else { id };
    if cx.op(loaded) == Op::Load { cx.argument_id(loaded, 0) } else { Id(0) }
}

/// Refuses a reserved texture or sampler in an ordinary sampling instruction.
pub fn unreserved(cx: &Context<'_>, sampled_image: Id) -> Check {
    use Capability as C;
    if !cx.has_any(&[
        C::TextureSampleWeightedQCOM,
        C::TextureBlockMatchQCOM,
        C::TextureBlockMatch2QCOM,
    ]) {
        return Ok(());
    }

    let kinds = [
        Decoration::WeightTextureQCOM,
        Decoration::BlockMatchTextureQCOM,
        Decoration::BlockMatchSamplerQCOM,
    ];
    for half in [Half::Image, Half::Sampler] {
        let pointer = loaded_from(cx, sampled_image, half);
        let is_reserved = kinds.iter().any(|&kind| cx.decorations.has(pointer, kind));
        ensure!(
            !is_reserved,
            "a texture for image processing must not be sampled in the ordinary way"
        );
    }
    Ok(())
}

fn reserved(cx: &Context<'_>, id: Id, kind: Decoration, half: Half) -> Check {
    ensure!(
        cx.decorations.has(loaded_from(cx, id, half), kind),
        "{id} must be loaded from a pointer with the decoration {kind}"
    );
    Ok(())
}

fn weighted(cx: &Context<'_>, site: &Site<'_>) -> Check {
    reserved(cx, site.id(2), Decoration::WeightTextureQCOM, Half::Image)
}

fn block_match(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let target = site.id(0);
    let reference = site.id(2);
    for id in [target, reference] {
        reserved(cx, id, Decoration::BlockMatchTextureQCOM, Half::Image)?;
        if is!(site.op, Op: ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM) {
            reserved(cx, id, Decoration::BlockMatchSamplerQCOM, Half::Sampler)?;
        }
    }
    Ok(())
}
