//! Sampling, reading, writing and querying images (SPIR-V 3.3.10, Image Instructions).

use super::arithmetic::needs_derivatives;
use super::image_operands::{self, Access};
use super::image_processing::{self, Half, loaded_from};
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
    ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
    | ImageSparseSampleImplicitLod | ImageSampleExplicitLod | ImageSparseSampleExplicitLod
        => sampling(&[SAMPLED_IMAGE]),
    ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
    | ImageSampleProjDrefExplicitLod | ImageSparseSampleDrefImplicitLod
    | ImageSparseSampleDrefExplicitLod | ImageDrefGather | ImageSparseDrefGather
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

    // SPV_EXT_shader_tile_image.
    ColorAttachmentReadEXT
        => gives(NUMBERS, &[IMAGE, I32]).only_in(Stages::FRAGMENT).and(color_attachment),
    DepthAttachmentReadEXT => gives(F32, &[I32]).only_in(Stages::FRAGMENT),
    StencilAttachmentReadEXT => gives(I32, &[I32]).only_in(Stages::FRAGMENT),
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
fn texel<'a>(cx: &'a Context<'_>, site: &Site<'a>, want: Want) -> Check<&'a Type> {
    let mut texel = site.result;
    if site.spec.name().starts_with("OpImageSparse") {
        ensure!(
            texel.count == 2 && cx.member(texel, 0).is_int_scalar(),
            "a sparse result must be a structure of an integer and a texel"
        );
        texel = cx.member(texel, 1);
    }
    site.expect_type(texel, want, "the texel")?;
    Ok(texel)
}

fn texel_suits(image: &Image<'_>, texel: &Type) -> Check {
    // OpenCL's images have the sampled type void, which suits any texel.
    ensure!(
        !image.texel.is_object() || image.texel.id == texel.component,
        "the texel's components must have the image's sampled type {}",
        image.texel.id
    );
    Ok(())
}

fn coordinate(site: &Site<'_>, least: u32) -> Check {
    ensure!(site.ty(1).count >= least, "the coordinate must have at least {least} components");
    Ok(())
}

/// Checks a coordinate for sampling. An explicit level also goes with integers.
fn sampling_coordinate(site: &Site<'_>, takes_integers: bool) -> Check {
    site.expect(1, if takes_integers { COORDINATE.also(Traits::INT) } else { COORDINATE })
}

/// What sets the sampling instructions apart.
#[derive(Clone, Copy)]
struct Sampling {
    access: Access,
    projects: bool,
    gathers: bool,
    /// Whether it compares with a reference depth.
    compares: bool,
}

impl Sampling {
    fn of(op: Op) -> Sampling {
        let projects = is!(op, Op: ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
            | ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod);
        let gathers = is!(op, Op: ImageGather | ImageSparseGather | ImageDrefGather
            | ImageSparseDrefGather | ImageGatherQCOM);
        let compares = is!(op, Op: ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod
            | ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod
            | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod | ImageDrefGather
            | ImageSparseDrefGather);
        let is_implicit = is!(op, Op: ImageSampleImplicitLod | ImageSampleDrefImplicitLod
            | ImageSampleProjImplicitLod | ImageSampleProjDrefImplicitLod
            | ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod);

        let access = match (gathers, is_implicit) {
            (true, _) => Access::Gather,
            (false, true) => Access::Implicit,
            (false, false) => Access::Explicit,
        };
        Sampling { access, projects, gathers, compares }
    }
}

fn sample(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let op = site.op;
    let image = Image::of(cx, site.ty(0));
    let sampling = Sampling::of(op);
    let Sampling { access, projects, gathers, compares } = sampling;

    let texel = texel(cx, site, if compares && !gathers { NUMBER } else { COLOR })?;
    texel_suits(&image, texel)?;
    can_be_sampled(&image, sampling)?;

    // A projection has its divisor after the coordinate.
    sampling_coordinate(site, is!(op, Op: ImageSampleExplicitLod | ImageSparseSampleExplicitLod))?;
    coordinate(site, image.axes() + image.arrayed + u32::from(projects))?;

    vulkan!(
        cx,
        "OpImage-04777",
        !compares || image.dim != Dim::Dim3D,
        "a 3D image has no depth comparison"
    );
    vulkan!(
        cx,
        "OpImageGather-04664",
        !gathers || compares || cx.is_constant(site.id(2)),
        "the component of a gather must be a constant"
    );
    if op == Op::ImageGatherQCOM {
        gather_mode(cx, site)?;
    }
    if access == Access::Implicit {
        needs_derivatives(cx, site);
    }
    image_processing::unreserved(cx, site.id(0))?;

    // The image operands follow the reference depth or the component, and the mode of a gather.
    let position = 2 + usize::from(compares || gathers) + usize::from(op == Op::ImageGatherQCOM);
    image_operands::check(cx, site, &image, access, texel, position)
}

fn can_be_sampled(image: &Image<'_>, sampling: Sampling) -> Check {
    ensure!(
        !sampling.compares || image.texel.is_object(),
        "a depth comparison needs an image with a sampled type"
    );
    ensure!(image.multisampled == 0, "a multisampled image cannot be sampled");

    let is_flat = image.arrayed == 0 && is!(image.dim, Dim: Dim1D | Dim2D | Dim3D | Rect);
    ensure!(
        !sampling.projects || is_flat,
        "a projection needs a 1D, 2D, 3D or Rect image that is not arrayed"
    );
    numbered!(
        "OpImage-04777",
        !sampling.gathers || is!(image.dim, Dim: Dim2D | Cube | Rect),
        "a gather needs a 2D, Cube or Rect image"
    );
    Ok(())
}

/// SPV_QCOM_image_processing3.
fn gather_mode(cx: &Context<'_>, site: &Site<'_>) -> Check {
    match site.value(3) {
        Some(0) => cx.need(Capability::ImageGatherLinearQCOM, "this mode of gather"),
        Some(1..=3) => cx.need(Capability::ImageGatherExtendedModesQCOM, "this mode of gather"),
        Some(mode) => broken!("there is no gather mode {mode}"),
        None => Ok(()),
    }
}

fn fetch(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let image = Image::of(cx, site.ty(0));
    let texel = texel(cx, site, COLOR)?;
    texel_suits(&image, texel)?;
    ensure!(
        image.dim != Dim::Cube && image.sampled == 1,
        "a fetch needs an image with Sampled 1 that is no cube"
    );
    coordinate(site, image.axes() + image.arrayed)?;
    image_operands::check(cx, site, &image, Access::Fetch, texel, 2)
}

/// Checks a read or a write without a sampler. `without_format` is the capability for doing so on
/// an image of unknown format.
fn storage(
    cx: &Context<'_>,
    site: &Site<'_>,
    image: &Image<'_>,
    texel: &Type,
    without_format: Capability,
) -> Check {
    texel_suits(image, texel)?;
    ensure!(image.sampled != 1, "{} needs an image with Sampled 0 or 2", site.op);
    ensure!(image.dim != Dim::TileImageDataEXT, "{} is not for tile images", site.op);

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
    for (applies, capability) in needs {
        if applies && image.is_storage() {
            cx.need(capability, "access to this storage image")?;
        }
    }

    // The third coordinate of a cube is the face, and in an array also the layer.
    coordinate(site, if image.dim == Dim::Cube { 3 } else { image.axes() + image.arrayed })
}

fn read(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let image = Image::of(cx, site.ty(0));
    let texel = texel(cx, site, NUMBERS)?;
    vulkan!(cx, "Result-04780", texel.count == 4, "the texel of a read must have 4 components");
    if cx.options.target_env.is_opencl() {
        // A depth image gives one number.
        site.expect_type(texel, if image.depth == 0 { COLOR } else { FLOAT }, "the texel")?;
    }
    storage(cx, site, &image, texel, Capability::StorageImageReadWithoutFormat)?;

    if image.dim == Dim::SubpassData {
        ensure!(site.op == Op::ImageRead, "a subpass input has no sparse read");
        site.only_in(Stages::FRAGMENT, "", "a subpass input");

        // A subpass input is read at the fragment's own position, to which the coordinate is an
        // offset.
        let is_origin = match cx.constant(site.id(1)) {
            _ if cx.is_spec_constant(site.id(1)) => false,
            Some(Constant::Composite(parts)) => {
                parts.iter().all(|&part| cx.value(Id(part)) == Some(0))
            }
            other => other == Some(Constant::Null),
        };
        vulkan!(
            cx,
            "SubpassData-04660",
            is_origin,
            "the coordinate in a subpass input must be the constant (0, 0)"
        );
    }
    image_operands::check(cx, site, &image, Access::Read, texel, 2)
}

fn write(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let image = Image::of(cx, site.ty(0));
    ensure!(image.dim != Dim::SubpassData, "a subpass input cannot be written");
    storage(cx, site, &image, site.ty(2), Capability::StorageImageWriteWithoutFormat)?;
    ensure!(
        !site.has(3) || !cx.options.target_env.is_opencl(),
        "in OpenCL, OpImageWrite has no image operands"
    );
    image_operands::check(cx, site, &image, Access::Write, site.ty(2), 3)
}

fn query(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let op = site.op;
    let image = Image::of(cx, site.ty(0));
    let source = cx.type_of(loaded_from(cx, site.id(0), Half::Image));
    let is_tile = source.class == StorageClass::TileAttachmentQCOM;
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
        // A cube is addressed by three numbers, but its faces have two sides.
        let count = image.axes() - u32::from(image.dim == Dim::Cube) + image.arrayed;
        ensure!(site.result.count == count, "the size of this image has {count} components");
    } else if op == Op::ImageQueryLod {
        sampling_coordinate(site, false)?;
        coordinate(site, image.axes())?;
        needs_derivatives(cx, site);
    }
    Ok(())
}

fn color_attachment(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let image = Image::of(cx, site.ty(0));
    ensure!(image.dim == Dim::TileImageDataEXT, "the attachment must be a tile image");
    texel_suits(&image, site.result)
}
