//! Image types (SPIR-V 3.3.6), and the instructions that pair an image with a sampler (SPIR-V
//! 3.3.10) or point into one (SPIR-V 3.3.8).

use std::ops::Deref;

use crate::prelude::*;

pub const IMAGE: Want = declared(Op::TypeImage);
pub const SAMPLED_IMAGE: Want = declared(Op::TypeSampledImage);
const TEXEL_POINTER: Want = pointer(&[StorageClass::Image], &ANY);

rules! { Op:
    TypeImage => custom(image_type),
    TypeSampledImage => custom(sampled_image_type),
    SampledImage => gives(SAMPLED_IMAGE, &[IMAGE, declared(Op::TypeSampler)]).and(combine),
    Image => gives(IMAGE, &[SAMPLED_IMAGE]).and(extract),
    ImageTexelPointer
        => gives(TEXEL_POINTER, &[pointer(&[], &IMAGE), I32.or_vector(), INT])
        .and(|cx, site| texel_pointer(cx, site, cx.element(site.ty(0)), 1)),
    UntypedImageTexelPointerEXT
        => gives(TEXEL_POINTER, &[ANY, POINTER, I32.or_vector(), INT])
        .and(|cx, site| texel_pointer(cx, site, site.named_type(0), 2)),
}

/// The operands of an `OpTypeImage`, with the summary of its sampled type.
#[derive(Clone, Copy)]
pub struct Image<'t> {
    pub texel: &'t Type,
    operands: spirant_analysis::Image,
}

impl Deref for Image<'_> {
    type Target = spirant_analysis::Image;

    fn deref(&self) -> &Self::Target {
        &self.operands
    }
}

impl<'t> Image<'t> {
    /// Reads an image type, or that within a sampled image type.
    pub fn of(cx: &'t Context<'_>, ty: &Type) -> Image<'t> {
        let image = if ty.op == Op::TypeSampledImage { cx.element(ty) } else { ty };
        let operands = cx.image(image).unwrap_or_default();
        Image { texel: cx.ty(operands.sampled_type), operands }
    }

    /// The coordinates within one layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(&self) -> bool {
        is!(self.dim, Dim: Dim1D | Dim2D | Dim3D | Cube)
    }

    /// The scalars of its format: `IEEE`, `SIGNED` or `UNSIGNED`. They are not known for `Unknown`.
    pub fn format_kind(&self) -> Option<Traits> {
        if self.format == ImageFormat::Unknown {
            return None;
        }
        // The name tells, as in `R32ui`, `R32i` and `R32f`.
        Some(match self.format.name()? {
            name if name.ends_with("ui") => Traits::UNSIGNED,
            name if name.ends_with('i') => Traits::SIGNED,
            _ => Traits::IEEE,
        })
    }
}

fn image_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let image = Image::of(cx, site.declared());
    let texel = image.texel;
    let spirant_analysis::Image { dim, depth, arrayed, multisampled, sampled, format, .. } = *image;

    vulkan!(
        cx,
        "OpTypeImage-04656",
        F32.admits(texel) || I32.or_bits(64).admits(texel),
        "the sampled type must be a 32-bit float or a 32- or 64-bit integer"
    );
    site.expect_type(texel, either(&VOID, &NUMBER), "the sampled type")?;
    ensure!(depth <= 2 && sampled <= 2, "Depth and Sampled must be 0, 1 or 2");
    ensure!(arrayed <= 1 && multisampled <= 1, "Arrayed and MS must be 0 or 1");

    match dim {
        Dim::SubpassData => {
            numbered!("OpTypeImage-06214", sampled == 2, "a subpass input must have Sampled 2");
            ensure!(format == ImageFormat::Unknown, "a subpass input must have the format Unknown");
            vulkan!(cx, "OpTypeImage-06214", arrayed == 0, "a subpass input must not be arrayed");
        }
        Dim::TileImageDataEXT => {
            // SPV_EXT_shader_tile_image.
            let is_plain = texel.is_object()
                && sampled == 2
                && format == ImageFormat::Unknown
                && depth == 0
                && arrayed == 0;
            ensure!(
                is_plain,
                "a tile image must have a sampled type, Sampled 2, the format Unknown, Depth 0 \
                 and Arrayed 0"
            );
        }
        _ if multisampled == 1 && sampled == 2 => {
            cx.need(Capability::StorageImageMultisample, "a multisampled storage image")?
        }
        _ => {}
    }

    if cx.options.target_env.is_opencl() {
        opencl_image(&image)?;
    }
    vulkan!(cx, "OpTypeImage-04657", sampled != 0, "Sampled must be 1 or 2");

    // Vulkan, Image Format and Type Matching.
    if let Some(kind) = image.format_kind() {
        let is_wide = is!(format, ImageFormat: R64i | R64ui);
        let matches =
            (kind == Traits::IEEE) != texel.is_int_scalar() && is_wide == (texel.width == 64);
        vulkan!(
            cx,
            "Image-04965",
            matches,
            "the format {format} does not suit the sampled type {}",
            texel.id
        );
    }
    Ok(())
}

fn opencl_image(image: &Image<'_>) -> Check {
    let is_plain = !image.texel.is_object()
        && image.multisampled == 0
        && image.sampled == 0
        && image.access.is_some();
    ensure!(
        is_plain,
        "in OpenCL, an image must have a void sampled type, MS 0, Sampled 0 and an access \
         qualifier"
    );
    ensure!(
        image.arrayed == 0 || is!(image.dim, Dim: Dim1D | Dim2D),
        "in OpenCL, only a 1D or 2D image may be arrayed"
    );
    Ok(())
}

fn sampled_image_type(cx: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_type(site.named_type(0), IMAGE, "the image")?;
    let image = Image::of(cx, site.named_type(0));
    numbered!(
        "OpTypeImage-04657",
        image.sampled != 2,
        "the image of a sampled image must have Sampled 0 or 1"
    );
    ensure!(
        cx.version < Version::V1_6 || image.dim != Dim::Buffer,
        "from SPIR-V 1.6, a sampled image must not be a buffer"
    );
    Ok(())
}

fn combine(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let apart_from_depth =
        |ty| cx.image(ty).map(|image| spirant_analysis::Image { depth: 0, ..image });
    let agree = apart_from_depth(site.ty(0)) == apart_from_depth(cx.element(site.result));
    ensure!(agree, "the image must have the result's image type, apart from Depth");
    Ok(())
}

fn extract(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.ty(0).element == site.result.id,
        "the result must have the image type of the sampled image"
    );
    Ok(())
}

/// Checks a pointer into an image of the type `ty`. `coordinate` is the position of the coordinate,
/// and the sample follows it.
fn texel_pointer(cx: &Context<'_>, site: &Site<'_>, ty: &Type, coordinate: usize) -> Check {
    site.expect_type(ty, IMAGE, "the image")?;
    let image = Image::of(cx, ty);
    let pointee = cx.element(site.result);
    // SPV_NV_shader_atomic_fp16_vector lets a pointer reach all the halves of a texel.
    let half_format = if pointee.count == 2 { ImageFormat::Rg16f } else { ImageFormat::Rgba16f };
    let is_halves = FLOAT.bits(16).vector().admits(pointee)
        && cx.has(Capability::AtomicFloat16VectorNV)
        && image.format == half_format;
    ensure!(
        site.result.op != Op::TypePointer || pointee.id == image.texel.id || is_halves,
        "the result must point to the image's sampled type"
    );
    ensure!(
        !is!(image.dim, Dim: SubpassData | TileImageDataEXT),
        "there are no pointers into a {} image",
        image.dim
    );
    ensure!(
        image.arrayed == 0 || is!(image.dim, Dim: Dim1D | Dim2D | Cube),
        "there are no pointers into an arrayed {} image",
        image.dim
    );

    // An array of cubes has its layer and its face in one component.
    let count = (image.axes() + image.arrayed).min(3);
    ensure!(site.ty(coordinate).count == count, "the coordinate must have {count} components");
    ensure!(
        image.multisampled != 0 || site.value(coordinate + 1) == Some(0),
        "without multisampling, the sample must be the constant 0"
    );

    let vuid = if site.op == Op::ImageTexelPointer {
        "OpImageTexelPointer-04658"
    } else {
        "OpUntypedImageTexelPointerEXT-11416"
    };
    let is_atomic = is!(image.format, ImageFormat: R64i | R64ui | R32f | R32i | R32ui);
    vulkan!(
        cx,
        vuid,
        is_atomic || is_halves,
        "an image of the format {} has no atomic operations",
        image.format
    );
    Ok(())
}
