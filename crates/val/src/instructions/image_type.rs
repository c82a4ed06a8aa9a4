//! Image types, and the instructions that pair an image with a sampler or point into one.

use crate::prelude::*;

pub const IMAGE: Want = declared(Op::TypeImage);
pub const SAMPLED_IMAGE: Want = declared(Op::TypeSampledImage);
const TEXEL_POINTER: Want = pointer(&[StorageClass::Image], &ANY);

rules! { Op:
    TypeImage => custom(image_type),
    TypeSampledImage => custom(sampled_image_type),
    SampledImage => gives(SAMPLED_IMAGE, &[IMAGE, declared(Op::TypeSampler)]).and(combine),
    Image => gives(IMAGE, &[SAMPLED_IMAGE]).and(extract),
    ImageTexelPointer => gives(TEXEL_POINTER, &[pointer(&[], &IMAGE), I32.or_vector(), INT])
        .and(|cx, it| texel_pointer(cx, it, cx.element(it.ty(0)), 1)),
    UntypedImageTexelPointerEXT => gives(TEXEL_POINTER, &[ANY, POINTER, I32.or_vector(), INT])
        .and(|cx, it| texel_pointer(cx, it, it.named_type(0), 2)),
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
pub struct Image<'t> {
    pub texel: &'t Type,
    pub dim: Dim,
    pub depth: u32,
    pub arrayed: u32,
    pub multisampled: u32,
    pub sampled: u32,
    pub format: ImageFormat,
}

impl<'t> Image<'t> {
    /// Reads an image type, or that within a sampled image type.
    pub fn of(cx: &'t Context<'_>, ty: &Type) -> Image<'t> {
        let id = if ty.op == Op::TypeSampledImage { ty.element } else { ty.id };
        let [texel, dim, depth, arrayed, multisampled, sampled, format] =
            cx.arguments(id).first_chunk().copied().unwrap_or_default();
        Image {
            texel: cx.ty(Id(texel)),
            dim: Dim(dim),
            depth,
            arrayed,
            multisampled,
            sampled,
            format: ImageFormat(format),
        }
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
        let name = self.format.name().filter(|_| self.format != ImageFormat::Unknown)?;
        Some(if name.ends_with("ui") {
            Traits::UNSIGNED
        } else if name.ends_with('i') {
            Traits::SIGNED
        } else {
            Traits::IEEE
        })
    }
}

fn image_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let image = Image::of(cx, it.declared());
    let Image { texel, dim, depth, arrayed, multisampled, sampled, format } = image;

    vulkan!(
        cx,
        "OpTypeImage-04656",
        F32.admits(texel) || I32.or_bits(64).admits(texel),
        "the sampled type must be a 32-bit float or a 32- or 64-bit integer"
    );
    it.expect_type(texel, either(&VOID, &NUMBER), "the sampled type")?;
    ensure!(depth <= 2 && sampled <= 2, "Depth and Sampled must be 0, 1 or 2");
    ensure!(arrayed <= 1 && multisampled <= 1, "Arrayed and MS must be 0 or 1");

    match dim {
        Dim::SubpassData => {
            numbered!("OpTypeImage-06214", sampled == 2, "a subpass input must have Sampled 2");
            ensure!(format == ImageFormat::Unknown, "a subpass input must have the format Unknown");
            vulkan!(cx, "OpTypeImage-06214", arrayed == 0, "a subpass input must not be arrayed");
        }
        Dim::TileImageDataEXT => {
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
        let is_plain = !texel.is_object() && multisampled == 0 && sampled == 0 && it.has(7);
        ensure!(
            is_plain,
            "in OpenCL, an image must have a void sampled type, MS 0, Sampled 0 and an access \
             qualifier"
        );
        ensure!(
            arrayed == 0 || is!(dim, Dim: Dim1D | Dim2D),
            "in OpenCL, only a 1D or 2D image may be arrayed"
        );
    }

    vulkan!(cx, "OpTypeImage-04657", sampled != 0, "Sampled must be 1 or 2");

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

fn sampled_image_type(cx: &Context<'_>, it: &Site<'_>) -> Check {
    it.expect_type(it.named_type(0), IMAGE, "the image")?;
    let image = Image::of(cx, it.named_type(0));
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

fn combine(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let given = cx.arguments(it.ty(0).id);
    let wanted = cx.arguments(it.result.element);
    let agree = given.len() == wanted.len()
        && given.iter().zip(wanted).enumerate().all(|(index, (a, b))| index == 2 || a == b);
    ensure!(agree, "the image must have the result's image type, apart from Depth");
    Ok(())
}

fn extract(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        it.ty(0).element == it.result.id,
        "the result must have the image type of the sampled image"
    );
    Ok(())
}

fn texel_pointer(cx: &Context<'_>, it: &Site<'_>, ty: &Type, coordinate: usize) -> Check {
    it.expect_type(ty, IMAGE, "the image")?;
    let image = Image::of(cx, ty);
    let pointee = cx.element(it.result);
    let is_halves = FLOAT.bits(16).vector().admits(pointee)
        && cx.has(Capability::AtomicFloat16VectorNV)
        && image.format
            == if pointee.count == 2 { ImageFormat::Rg16f } else { ImageFormat::Rgba16f };
    ensure!(
        it.result.op != Op::TypePointer || pointee.id == image.texel.id || is_halves,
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

    let count = (image.axes() + image.arrayed).min(3);
    ensure!(it.ty(coordinate).count == count, "the coordinate must have {count} components");
    ensure!(
        image.multisampled != 0 || it.value(coordinate + 1) == Some(0),
        "without multisampling, the sample must be the constant 0"
    );
    let vuid = if coordinate == 1 {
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
