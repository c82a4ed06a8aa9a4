//! The instructions that set the mode of a module: its capabilities, its models and its execution
//! modes.

use spirant_spirv::ExecutionMode as Mode;

use super::availability;
use crate::prelude::*;

rules! { Op:
    Capability => custom(capability),
    Extension => custom(availability::extension),
    MemoryModel => custom(models),
    SamplerImageAddressingModeNV => custom(handle_width),
    ExecutionMode | ExecutionModeId => custom(execution_mode),
}

fn capability(cx: &Context<'_>, it: &Site<'_>) -> Check {
    if Capability(it.word(0)) == Capability::CooperativeMatrixKHR && cx.is_shader {
        cx.need(Capability::VulkanMemoryModel, "in a shader, CooperativeMatrixKHR")?;
    }
    availability::client_capability(cx, it)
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

    let has_width = cx.opcodes.get(Op::SamplerImageAddressingModeNV).is_some();
    ensure!(
        has_width || !cx.has(Capability::BindlessTextureNV),
        "the capability BindlessTextureNV needs OpSamplerImageAddressingModeNV"
    );
    Ok(())
}

fn handle_width(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(matches!(it.word(0), 32 | 64), "a bindless handle has 32 or 64 bits");
    Ok(())
}

/// The stages that may have a mode.
pub fn stages(mode: Mode) -> Stages {
    match mode {
        _ if is!(mode, Mode: Invocations | InputPoints | InputLines | InputLinesAdjacency
            | InputTrianglesAdjacency) =>
        {
            Stages::GEOMETRY
        }
        Mode::OutputLineStrip | Mode::OutputTriangleStrip => Stages::GEOMETRY,
        Mode::OutputPoints => Stages::GEOMETRY | Stages::MESH,
        _ if is!(mode, Mode: SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd | VertexOrderCw
            | VertexOrderCcw) =>
        {
            Stages::TESSELLATION
        }
        Mode::PointMode | Mode::Quads | Mode::Isolines => Stages::TESSELLATION,
        Mode::Triangles => Stages::GEOMETRY | Stages::TESSELLATION,
        Mode::OutputVertices => Stages::GEOMETRY | Stages::TESSELLATION | Stages::MESH,
        Mode::OutputLinesEXT | Mode::OutputTrianglesEXT | Mode::OutputPrimitivesEXT => Stages::MESH,
        Mode::PostDepthCoverage | Mode::StencilRefReplacingEXT => Stages::FRAGMENT,
        Mode::QuadDerivativesKHR => Stages::FRAGMENT | Stages::COMPUTE,
        _ if is!(mode, Mode: PixelCenterInteger | OriginUpperLeft | OriginLowerLeft | EarlyFragmentTests
            | RequireFullQuadsKHR) =>
        {
            Stages::FRAGMENT
        }
        _ if is!(mode, Mode: DepthReplacing | DepthGreater | DepthLess | DepthUnchanged
            | EarlyAndLateFragmentTestsAMD) =>
        {
            Stages::FRAGMENT
        }
        _ if (Mode::NonCoherentColorAttachmentReadEXT
            ..=Mode::NonCoherentStencilAttachmentReadEXT)
            .contains(&mode) =>
        {
            Stages::FRAGMENT
        }
        _ if (Mode::StencilRefUnchangedFrontAMD..=Mode::StencilRefLessBackAMD).contains(&mode) => {
            Stages::FRAGMENT
        }
        _ if Context::INTERLOCK_MODES.contains(&mode) => Stages::FRAGMENT,
        Mode::LocalSizeHint | Mode::LocalSizeHintId | Mode::VecTypeHint | Mode::ContractionOff => {
            Stages::KERNEL
        }
        Mode::LocalSize | Mode::LocalSizeId => Stages::KERNEL | Stages::WORKGROUP,
        _ => Stages::ALL,
    }
}

fn execution_mode(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let mode = Mode(it.word(1));
    let parameters = cx
        .module
        .grammar()
        .kind(KindId::ExecutionMode)
        .enumerant(mode.0)
        .map_or(&[][..], |enumerant| enumerant.parameters());
    let takes_ids = parameters.iter().any(|parameter| parameter.class == OperandClass::IdRef);
    ensure!(
        takes_ids == (it.op == Op::ExecutionModeId),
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
                it.ids(2).all(|id| cx.is_constant(id)),
                "the operands of {mode} must be constants"
            );
        }
        Mode::OpacityMicromapIdKHR => ensure!(
            cx.is_constant(it.id(2)) && BOOL.admits(it.ty(2)),
            "the operand of {mode} must be a Boolean constant"
        ),
        Mode::TileShadingRateQCOM => ensure!(
            it.word(2).is_power_of_two() && it.word(3).is_power_of_two(),
            "the x and y of {mode} must be powers of two"
        ),
        Mode::FPFastMathDefault => {
            it.expect_type(it.named_type(2), ANY_FLOAT, "the target type")?;
            let Some(bits) = it.value(3).filter(|_| I32.admits(it.ty(3))) else {
                return broken!("the default must be a 32-bit integer OpConstant");
            };
            let known = cx.module.grammar().kind(KindId::FPFastMathMode);
            ensure!(
                known.values_in(bits as u32).all(|bit| known.enumerant(bit).is_some()),
                "the default is not a fast-math mode"
            );
            ensure!(
                !FPFastMathMode(bits as u32).contains(FPFastMathMode::Fast),
                "the default must not have Fast"
            );
            fast_math(FPFastMathMode(bits as u32))?;
            let clashes = cx.has_mode(it.id(0), Mode::ContractionOff)
                || cx.has_mode(it.id(0), Mode::SignedZeroInfNanPreserve);
            ensure!(!clashes, "{mode} excludes ContractionOff and SignedZeroInfNanPreserve");
        }
        _ => {}
    }
    Ok(())
}

pub fn fast_math(mode: FPFastMathMode) -> Check {
    let is_complete = !mode.contains(FPFastMathMode::AllowTransform)
        || mode.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc);
    ensure!(is_complete, "AllowTransform needs AllowContract and AllowReassoc");
    Ok(())
}
