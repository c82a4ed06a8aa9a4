//! The addressing model, the memory model and the execution modes (SPIR-V 3.3.5, Mode-Setting
//! Instructions).

use spirant_spirv::ExecutionMode as Mode;

use crate::model::INTERLOCK_MODES;
use crate::prelude::*;

rules! { Op:
    MemoryModel => custom(models),
    SamplerImageAddressingModeNV => custom(handle_width),
    ExecutionMode | ExecutionModeId => custom(execution_mode),
}

fn models(cx: &Context<'_>, _: &Site<'_>) -> Check {
    let has_model = cx.has(Capability::VulkanMemoryModel);
    ensure!(
        !has_model || cx.memory_model == MemoryModel::Vulkan,
        "the capability VulkanMemoryModel is only for the Vulkan memory model"
    );

    if cx.options.target_env.is_opencl() {
        ensure!(
            !cx.is_logical() && cx.memory_model == MemoryModel::OpenCL,
            "OpenCL needs physical addressing and its own memory model"
        );
    }

    // SPV_NV_bindless_texture.
    let has_width = cx.opcodes.contains(Op::SamplerImageAddressingModeNV);
    ensure!(
        has_width || !cx.has(Capability::BindlessTextureNV),
        "the capability BindlessTextureNV needs OpSamplerImageAddressingModeNV"
    );
    Ok(())
}

fn handle_width(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(matches!(site.word(0), 32 | 64), "a bindless handle has 32 or 64 bits");
    Ok(())
}

/// The stages that may have a mode (SPIR-V 3.2.5, Execution Mode).
pub fn stages(mode: Mode) -> Stages {
    match mode {
        Mode::Invocations
        | Mode::InputPoints
        | Mode::InputLines
        | Mode::InputLinesAdjacency
        | Mode::InputTrianglesAdjacency
        | Mode::OutputLineStrip
        | Mode::OutputTriangleStrip => Stages::GEOMETRY,
        Mode::SpacingEqual
        | Mode::SpacingFractionalEven
        | Mode::SpacingFractionalOdd
        | Mode::VertexOrderCw
        | Mode::VertexOrderCcw
        | Mode::PointMode
        | Mode::Quads
        | Mode::Isolines => Stages::TESSELLATION,
        Mode::OutputPoints => Stages::GEOMETRY | Stages::MESH,
        Mode::Triangles => Stages::GEOMETRY | Stages::TESSELLATION,
        Mode::OutputVertices => Stages::GEOMETRY | Stages::TESSELLATION | Stages::MESH,
        Mode::OutputLinesEXT | Mode::OutputTrianglesEXT | Mode::OutputPrimitivesEXT => Stages::MESH,

        _ if is_for_fragments(mode) => Stages::FRAGMENT,
        Mode::QuadDerivativesKHR => Stages::FRAGMENT | Stages::COMPUTE,
        Mode::LocalSizeHint | Mode::LocalSizeHintId | Mode::VecTypeHint | Mode::ContractionOff => {
            Stages::KERNEL
        }
        Mode::LocalSize | Mode::LocalSizeId => Stages::KERNEL | Stages::WORKGROUP,
        _ => Stages::ALL,
    }
}

fn is_for_fragments(mode: Mode) -> bool {
    INTERLOCK_MODES.contains(&mode)
        || is!(mode, Mode: PixelCenterInteger | OriginUpperLeft | OriginLowerLeft
            | EarlyFragmentTests | DepthReplacing | DepthGreater | DepthLess | DepthUnchanged
            | PostDepthCoverage | StencilRefReplacingEXT | RequireFullQuadsKHR
            | NonCoherentColorAttachmentReadEXT | NonCoherentDepthAttachmentReadEXT
            | NonCoherentStencilAttachmentReadEXT | EarlyAndLateFragmentTestsAMD
            | StencilRefUnchangedFrontAMD | StencilRefGreaterFrontAMD | StencilRefLessFrontAMD
            | StencilRefUnchangedBackAMD | StencilRefGreaterBackAMD | StencilRefLessBackAMD)
}

fn execution_mode(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let mode = Mode(site.word(1));
    let takes_ids = cx.has_parameter(KindId::ExecutionMode, mode.0, OperandClass::IdRef);
    ensure!(
        takes_ids == (site.op == Op::ExecutionModeId),
        "a mode is written with OpExecutionModeId if, and only if, it takes ids"
    );
    vulkan!(
        cx,
        "OriginLowerLeft-04653",
        mode != Mode::OriginLowerLeft,
        "Vulkan has no mode OriginLowerLeft"
    );
    vulkan!(
        cx,
        "PixelCenterInteger-04654",
        mode != Mode::PixelCenterInteger,
        "Vulkan has no mode PixelCenterInteger"
    );

    match mode {
        Mode::LocalSizeId | Mode::LocalSizeHintId | Mode::SubgroupsPerWorkgroupId => {
            let is_early = matches!(cx.options.target_env.client, Client::Vulkan(1, 0..3));
            ensure!(
                mode != Mode::LocalSizeId || !is_early || cx.options.allow_local_size_id,
                "LocalSizeId needs Vulkan 1.3, or the feature maintenance4"
            );
            ensure!(
                site.ids(2).all(|id| cx.is_constant(id)),
                "the operands of {mode} must be constants"
            );
        }
        Mode::OpacityMicromapIdKHR => ensure!(
            cx.is_constant(site.id(2)) && BOOL.admits(site.ty(2)),
            "the operand of {mode} must be a Boolean constant"
        ),
        Mode::TileShadingRateQCOM => ensure!(
            site.word(2).is_power_of_two() && site.word(3).is_power_of_two(),
            "the x and y of {mode} must be powers of two"
        ),
        Mode::FPFastMathDefault => fast_math_default(cx, site)?,
        _ => {}
    }
    Ok(())
}

/// SPV_KHR_float_controls2.
fn fast_math_default(cx: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_type(site.named_type(2), ANY_FLOAT, "the target type")?;
    let bits = match site.value(3) {
        Some(bits) if I32.admits(site.ty(3)) => bits,
        _ => return broken!("the default must be a 32-bit integer OpConstant"),
    };

    let default = FPFastMathMode(bits as u32);
    let known = cx.module.grammar().kind(KindId::FPFastMathMode);
    ensure!(
        known.values_in(default.0).all(|bit| known.enumerant(bit).is_some()),
        "the default is not a fast-math mode"
    );
    ensure!(!default.contains(FPFastMathMode::Fast), "the default must not have Fast");
    fast_math(default)?;

    let has = |mode| cx.has_mode(site.id(0), mode);
    ensure!(
        !has(Mode::ContractionOff) && !has(Mode::SignedZeroInfNanPreserve),
        "FPFastMathDefault excludes ContractionOff and SignedZeroInfNanPreserve"
    );
    Ok(())
}

/// SPIR-V 3.2.14, FP Fast Math Mode.
pub fn fast_math(mode: FPFastMathMode) -> Check {
    let is_complete = !mode.contains(FPFastMathMode::AllowTransform)
        || mode.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc);
    ensure!(is_complete, "AllowTransform needs AllowContract and AllowReassoc");
    Ok(())
}
