//! Sampling, reading, writing and querying images.

use super::arithmetic::needs_derivatives;
use super::image_operands::{self, Access};
use super::image_type::{IMAGE, Image, SAMPLED_IMAGE};
use crate::prelude::*;

const COORDINATE: Want = F32.or_vector();
const TEXEL_INDEX: Want = I32.or_vector();
const TEXEL_PLACE: Want = NUMBERS.bits(32);
const COLOR: Want = NUMBER.vector_of(4);

const fn sampling(operands: &'static [Want]) -> Rule {
    action(operands).and(sample)
}

rules! { Op:
    ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod | ImageSparseSampleImplicitLod
    | ImageSampleExplicitLod | ImageSparseSampleExplicitLod => sampling(&[SAMPLED_IMAGE]),
    ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
    | ImageSampleProjDrefExplicitLod
    | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod | ImageDrefGather | ImageSparseDrefGather
        => sampling(&[SAMPLED_IMAGE, ANY, F32]),
    ImageGather | ImageSparseGather => sampling(&[SAMPLED_IMAGE, ANY, I32]),
    ImageGatherQCOM => sampling(&[SAMPLED_IMAGE, ANY, I32, I32]),
    ImageFetch | ImageSparseFetch => action(&[IMAGE, TEXEL_INDEX]).and(fetch),
    ImageRead | ImageSparseRead => action(&[IMAGE, TEXEL_PLACE]).and(read),
    ImageWrite => action(&[IMAGE, TEXEL_PLACE, NUMBERS]).and(write),
    ImageSparseTexelsResident => gives(BOOL, &[INT]),

    ImageQueryFormat | ImageQueryOrder => gives(INT, &[IMAGE]).and(query),
    ImageQuerySizeLod | ImageQuerySize => gives(INTS, &[IMAGE, I32]).and(query),
    ImageQueryLevels | ImageQuerySamples => gives(INT, &[IMAGE]).and(query),
    ImageQueryLod => gives(FLOAT.vector_of(2), &[SAMPLED_IMAGE]).and(query),

    ColorAttachmentReadEXT => gives(NUMBERS, &[IMAGE, I32]).only_in(Stages::FRAGMENT).and(color_attachment),
    DepthAttachmentReadEXT => gives(F32, &[I32]).only_in(Stages::FRAGMENT),
    StencilAttachmentReadEXT => gives(I32, &[I32]).only_in(Stages::FRAGMENT),
    ImageSampleWeightedQCOM => custom(|cx, it| processed(cx, it.id(2), Decoration::WeightTextureQCOM, 0)),
    ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM | ImageBlockMatchGatherSSDQCOM | ImageBlockMatchGatherSADQCOM
    | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM => custom(block_match),
}

/// Whether an instruction reads through a sampler.
pub fn samples(op: Op) -> bool {
    op.name().is_some_and(|name| {
        let rest = name.strip_prefix("OpImage").unwrap_or_default();
        rest.contains("Gather")
            || rest.ends_with("QCOM")
            || (rest.contains("Sample") && !rest.starts_with("Query"))
    })
}

/// The type of the texel in a result, which for a sparse operation follows the residency code.
fn texel<'a>(cx: &'a Context<'_>, it: &Site<'a>, want: Want) -> Check<&'a Type> {
    let mut texel = it.result;
    if it.spec.name().starts_with("OpImageSparse") {
        ensure!(
            texel.count == 2 && cx.member(texel, 0).is_int_scalar(),
            "a sparse result must be a structure of an integer and a texel"
        );
        texel = cx.member(texel, 1);
    }
    it.expect_type(texel, want, "the texel")?;
    Ok(texel)
}

fn texel_suits(image: &Image<'_>, texel: &Type) -> Check {
    ensure!(
        !image.texel.is_object() || image.texel.id == texel.component,
        "the texel's components must have the image's sampled type {}",
        image.texel.id
    );
    Ok(())
}

fn coordinate(it: &Site<'_>, least: u32) -> Check {
    ensure!(it.ty(1).count >= least, "the coordinate must have at least {least} components");
    Ok(())
}

/// Checks a coordinate for sampling. An explicit level also goes with integers.
fn sampling_coordinate(it: &Site<'_>, takes_integers: bool) -> Check {
    it.expect(1, if takes_integers { COORDINATE.also(Traits::INT) } else { COORDINATE })
}

fn sample(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let op = it.op;
    let image = Image::of(cx, it.ty(0));
    let projects =
        (Op::ImageSampleProjImplicitLod..=Op::ImageSampleProjDrefExplicitLod).contains(&op);
    let gathers = is!(op, Op: ImageGather | ImageSparseGather | ImageDrefGather | ImageSparseDrefGather | ImageGatherQCOM);
    let compares = is!(op, Op: ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod
        | ImageDrefGather | ImageSparseDrefGather);
    let access = match it.spec.name() {
        _ if gathers => Access::Gather,
        name if name.ends_with("ImplicitLod") => Access::Implicit,
        _ => Access::Explicit,
    };
    let texel = texel(cx, it, if compares && !gathers { NUMBER } else { COLOR })?;
    texel_suits(&image, texel)?;
    ensure!(
        !compares || image.texel.is_object(),
        "a depth comparison needs an image with a sampled type"
    );
    ensure!(image.multisampled == 0, "a multisampled image cannot be sampled");

    let is_flat = image.arrayed == 0 && is!(image.dim, Dim: Dim1D | Dim2D | Dim3D | Rect);
    ensure!(
        !projects || is_flat,
        "a projection needs a 1D, 2D, 3D or Rect image that is not arrayed"
    );
    numbered!(
        "OpImage-04777",
        !gathers || is!(image.dim, Dim: Dim2D | Cube | Rect),
        "a gather needs a 2D, Cube or Rect image"
    );
    sampling_coordinate(it, is!(op, Op: ImageSampleExplicitLod | ImageSparseSampleExplicitLod))?;
    coordinate(it, image.axes() + image.arrayed + u32::from(projects))?;
    vulkan!(
        cx,
        "OpImage-04777",
        !compares || image.dim != Dim::Dim3D,
        "a 3D image has no depth comparison"
    );
    vulkan!(
        cx,
        "OpImageGather-04664",
        !gathers || compares || cx.is_constant(it.id(2)),
        "the component of a gather must be a constant"
    );
    if op == Op::ImageGatherQCOM {
        gather_mode(cx, it)?;
    }
    if access == Access::Implicit {
        needs_derivatives(cx, it);
    }

    if cx.has_any(&[
        Capability::TextureSampleWeightedQCOM,
        Capability::TextureBlockMatchQCOM,
        Capability::TextureBlockMatch2QCOM,
    ]) {
        let kinds = [
            Decoration::WeightTextureQCOM,
            Decoration::BlockMatchTextureQCOM,
            Decoration::BlockMatchSamplerQCOM,
        ];
        let is_reserved = (0..2).any(|part| {
            kinds.iter().any(|&kind| cx.is_decorated(loaded_from(cx, it.id(0), part), kind))
        });
        ensure!(
            !is_reserved,
            "a texture for image processing must not be sampled in the ordinary way"
        );
    }
    let position = 2 + usize::from(compares || gathers) + usize::from(op == Op::ImageGatherQCOM);
    image_operands::check(cx, it, &image, access, texel, position)
}

fn gather_mode(cx: &Context<'_>, it: &Site<'_>) -> Check {
    match it.value(3) {
        Some(0) => cx.need(Capability::ImageGatherLinearQCOM, "this mode of gather"),
        Some(1..=3) => cx.need(Capability::ImageGatherExtendedModesQCOM, "this mode of gather"),
        Some(mode) => broken!("there is no gather mode {mode}"),
        None => Ok(()),
    }
}

fn fetch(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let image = Image::of(cx, it.ty(0));
    let texel = texel(cx, it, COLOR)?;
    texel_suits(&image, texel)?;
    ensure!(
        image.dim != Dim::Cube && image.sampled == 1,
        "a fetch needs an image with Sampled 1 that is no cube"
    );
    coordinate(it, image.axes() + image.arrayed)?;
    image_operands::check(cx, it, &image, Access::Fetch, texel, 2)
}

fn storage(
    cx: &Context<'_>,
    it: &Site<'_>,
    image: &Image<'_>,
    texel: &Type,
    without_format: Capability,
) -> Check {
    texel_suits(image, texel)?;
    ensure!(image.sampled != 1, "{} needs an image with Sampled 0 or 2", it.op);
    ensure!(image.dim != Dim::TileImageDataEXT, "{} is not for tile images", it.op);
    let needs = [
        (image.dim == Dim::Dim1D, Capability::Image1D),
        (image.dim == Dim::Rect, Capability::ImageRect),
        (image.dim == Dim::Buffer, Capability::ImageBuffer),
        (image.dim == Dim::Cube && image.arrayed == 1, Capability::ImageCubeArray),
        (image.multisampled == 1 && image.arrayed == 1, Capability::ImageMSArray),
        (
            cx.is_vulkan && image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData,
            without_format,
        ),
    ];
    for (_, capability) in needs.into_iter().filter(|row| row.0 && image.sampled == 2) {
        cx.need(capability, "access to this storage image")?;
    }
    coordinate(it, if image.dim == Dim::Cube { 3 } else { image.axes() + image.arrayed })
}

fn read(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let image = Image::of(cx, it.ty(0));
    let texel = texel(cx, it, NUMBERS)?;
    vulkan!(cx, "Result-04780", texel.count == 4, "the texel of a read must have 4 components");
    if cx.options.target_env.is_opencl() {
        it.expect_type(texel, if image.depth == 0 { COLOR } else { FLOAT }, "the texel")?;
    }
    storage(cx, it, &image, texel, Capability::StorageImageReadWithoutFormat)?;

    if image.dim == Dim::SubpassData {
        ensure!(it.op == Op::ImageRead, "a subpass input has no sparse read");
        it.only_in(Stages::FRAGMENT, "", "a subpass input");
        let is_origin = match cx.op(it.id(1)) {
            Op::ConstantComposite => {
                cx.arguments(it.id(1)).iter().all(|&part| cx.value(Id(part)) == Some(0))
            }
            op => op == Op::ConstantNull,
        };
        vulkan!(
            cx,
            "SubpassData-04660",
            is_origin,
            "the coordinate in a subpass input must be the constant (0, 0)"
        );
    }
    image_operands::check(cx, it, &image, Access::Read, texel, 2)
}

fn write(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let image = Image::of(cx, it.ty(0));
    ensure!(image.dim != Dim::SubpassData, "a subpass input cannot be written");
    storage(cx, it, &image, it.ty(2), Capability::StorageImageWriteWithoutFormat)?;
    ensure!(
        !it.has(3) || !cx.options.target_env.is_opencl(),
        "in OpenCL, OpImageWrite has no image operands"
    );
    image_operands::check(cx, it, &image, Access::Write, it.ty(2), 3)
}

fn query(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let op = it.op;
    let image = Image::of(cx, it.ty(0));
    let is_tile =
        cx.type_of(loaded_from(cx, it.id(0), 0)).class == StorageClass::TileAttachmentQCOM;
    vulkan!(cx, "TileAttachmentQCOM-10697", !is_tile, "a tile attachment must not be queried");
    let suits = match op {
        Op::ImageQuerySizeLod => image.has_levels() && image.multisampled == 0,
        Op::ImageQueryLevels | Op::ImageQueryLod => image.has_levels(),
        Op::ImageQuerySize if image.has_levels() => image.multisampled == 1 || image.sampled != 1,
        Op::ImageQuerySize => is!(image.dim, Dim: Buffer | Rect),
        Op::ImageQuerySamples => image.dim == Dim::Dim2D && image.multisampled == 1,
        _ => image.dim != Dim::TileImageDataEXT,
    };
    ensure!(suits, "{op} is not for an image of this dimension, MS and Sampled");

    let asks_levels = is!(op, Op: ImageQuerySizeLod | ImageQueryLevels | ImageQueryLod);
    vulkan!(
        cx,
        "OpImageQuerySizeLod-04659",
        !asks_levels || image.sampled == 1,
        "{op} needs an image with Sampled 1"
    );

    if is!(op, Op: ImageQuerySizeLod | ImageQuerySize) {
        let count = image.axes() - u32::from(image.dim == Dim::Cube) + image.arrayed;
        ensure!(it.result.count == count, "the size of this image has {count} components");
    } else if op == Op::ImageQueryLod {
        sampling_coordinate(it, false)?;
        coordinate(it, image.axes())?;
        needs_derivatives(cx, it);
    }
    Ok(())
}

fn color_attachment(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let image = Image::of(cx, it.ty(0));
    ensure!(image.dim == Dim::TileImageDataEXT, "the attachment must be a tile image");
    texel_suits(&image, it.result)
}

/// The pointer from which the image (part 0) or the sampler (part 1) of a value was loaded.
fn loaded_from(cx: &Context<'_>, id: Id, part: usize) -> Id {
    let loaded = if cx.op(id) == Op::SampledImage { cx.argument_id(id, part) } else { id };
    if cx.op(loaded) == Op::Load { cx.argument_id(loaded, 0) } else { Id(0) }
}

fn processed(cx: &Context<'_>, id: Id, kind: Decoration, part: usize) -> Check {
    ensure!(
        cx.is_decorated(loaded_from(cx, id, part), kind),
        "{id} must be loaded from a pointer with the decoration {kind}"
    );
    Ok(())
}

fn block_match(cx: &Context<'_>, it: &Site<'_>) -> Check {
    for id in [it.id(0), it.id(2)] {
        processed(cx, id, Decoration::BlockMatchTextureQCOM, 0)?;
        if is!(it.op, Op: ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM) {
            processed(cx, id, Decoration::BlockMatchSamplerQCOM, 1)?;
        }
    }
    Ok(())
}
