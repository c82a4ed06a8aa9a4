//! What each decoration may be applied to, and with which others.

use spirant_spirv::{Decoration as D, StorageClass as Class};

use crate::instructions::mode::fast_math;
use crate::prelude::*;

const EXCLUSIVE: &[(D, D)] = &[
    (D::Block, D::BufferBlock),
    (D::RowMajor, D::ColMajor),
    (D::Restrict, D::Aliased),
    (D::RestrictPointer, D::AliasedPointer),
    (D::Offset, D::OffsetIdEXT),
    (D::ArrayStride, D::ArrayStrideIdEXT),
    (D::FPFastMathMode, D::NoContraction),
];

pub fn check(cx: &Context<'_>) -> Check {
    let mut previous = None;
    for applied in &cx.decorations {
        let may_repeat = is!(applied.kind, D: UserSemantic | FuncParamAttr | CacheControlLoadINTEL | CacheControlStoreINTEL) || !is_single(applied.kind);
        ensure_at!(applied.target, may_repeat || previous != Some(applied.key()), "the decoration {} is applied twice", applied.kind);
        previous = Some(applied.key());
        if applied.kind != D::RelaxedPrecision || cx.ty(applied.target).exists() {
            decoration(cx, applied).at(applied.target)?;
        }
    }
    for function in &cx.functions {
        ensure_at!(function.id, function.blocks.is_empty() == is_imported(cx, function.id), "a function has no body if, and only if, its linkage is Import");
    }
    for variable in cx.globals.iter().filter(|it| it.op() == Op::Variable && it.words().len() > 4) {
        ensure_at!(*variable, !is_imported(cx, variable.id(2)), "an imported variable must have no initializer");
    }
    Ok(())
}

fn is_single(kind: D) -> bool {
    is!(kind, D: ArrayStride | ArrayStrideIdEXT | Offset | OffsetIdEXT | MatrixStride | RowMajor | ColMajor | Location | Component)
}

fn is_imported(cx: &Context<'_>, id: Id) -> bool {
    cx.decorations_of(id).iter().any(|it| it.kind == D::LinkageAttributes && it.parameters.last() == Some(&LinkageType::Import.0))
}

fn decoration(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let (kind, id) = (applied.kind, applied.target);
    for &(_, other) in EXCLUSIVE.iter().filter(|pair| pair.0 == kind) {
        ensure!(cx.decoration_at(id, applied.member, other).is_none(), "the decorations {kind} and {other} exclude each other");
    }
    match applied.member {
        Some(_) => ensure!(!is_only_for_ids(kind), "the decoration {kind} is not for members"),
        None => target(cx, applied)?,
    }
    match kind {
        D::Coherent | D::Volatile => ensure!(cx.memory_model != MemoryModel::Vulkan, "the Vulkan memory model has no decoration {kind}"),
        D::Component => component(cx, applied)?,
        D::FPFastMathMode => fast_math(FPFastMathMode(applied.value()))?,
        D::FPRoundingMode => rounding(cx, applied)?,
        D::NonWritable | D::NonReadable if applied.member.is_none() => access(cx, applied)?,
        D::ArrayStrideIdEXT | D::OffsetIdEXT => {
            let value = Id(applied.value());
            ensure!(I32.admits(cx.type_of(value)), "the operand of {kind} must be a 32-bit integer");
            ensure!(kind == D::OffsetIdEXT || cx.value(value) != Some(0), "a stride must not be 0");
            ensure!(cx.ty(id).holds.any(Holds::HANDLE | Holds::DESCRIPTOR), "{kind} is only for types that hold descriptors");
        }
        _ => {}
    }
    let is_fast = kind == D::FPFastMathMode && FPFastMathMode(applied.value()).contains(FPFastMathMode::Fast);
    if is_fast || kind == D::NoContraction {
        let has_default = cx.function_of(cx.defs[id].block).is_some_and(|function| function.stages.any(Stages::FAST_MATH_DEFAULT));
        ensure!(!has_default, "the mode FPFastMathDefault excludes NoContraction and the fast-math mode Fast");
    }
    Ok(())
}

fn is_only_for_ids(kind: D) -> bool {
    is!(kind, D: SpecId | Block | BufferBlock | ArrayStride | ArrayStrideIdEXT | GLSLShared | GLSLPacked | CPacked | Aliased)
        || is!(kind, D: Constant | Uniform | UniformId | SaturatedConversion | Index | Binding | DescriptorSet | FuncParamAttr)
        || is!(kind, D: FPRoundingMode | FPFastMathMode | LinkageAttributes | NoContraction | InputAttachmentIndex | Alignment)
        || is!(kind, D: MaxByteOffset | AlignmentId | MaxByteOffsetId | NoSignedWrap | NoUnsignedWrap | NonUniform)
        || is!(kind, D: RestrictPointer | AliasedPointer | CounterBuffer)
}

/// Checks the sort of id that a decoration is applied to.
fn target(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let (kind, id) = (applied.kind, applied.target);
    let (op, ty) = (cx.op(id), cx.type_of(id));
    let is_object = ty.is_pointer() && is!(op, Op: Variable | UntypedVariableKHR | FunctionParameter | RawAccessChainNV | BufferPointerEXT);
    let (fits, sort) = match kind {
        D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT => (false, "a member"),
        D::RelaxedPrecision => (op == Op::TypeStruct, "a value or a member"),
        D::SpecId => (is!(op, Op: SpecConstantTrue | SpecConstantFalse | SpecConstant | SpecConstantDataKHR | SpecConstantStringAMDX), "a scalar specialization constant"),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => (op == Op::TypeStruct, "a structure type"),
        D::ArrayStride => (cx.ty(id).is_array() || cx.ty(id).is_pointer(), "an array or pointer type"),
        D::ArrayStrideIdEXT => (cx.ty(id).is_array(), "an array type"),
        D::BuiltIn if cx.is_shader && applied.value() == BuiltIn::WorkgroupSize.0 => (cx.is_constant(id), "a constant"),
        D::BuiltIn | D::Invariant | D::Constant | D::Location | D::Index | D::Binding | D::DescriptorSet => (cx.is_variable(id), "a variable"),
        D::InputAttachmentIndex => (cx.is_variable(id), "a variable"),
        _ if is!(kind, D: NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile | Coherent | NonWritable)
            || is!(kind, D: NonReadable | XfbBuffer | XfbStride | Component | Stream | RestrictPointer | AliasedPointer | PerPrimitiveEXT) => {
            (is_object, "a variable or a pointer parameter")
        }
        D::Uniform | D::UniformId => (ty.is_object(), "a value"),
        D::NoSignedWrap | D::NoUnsignedWrap => (is!(op, Op: IAdd | ISub | IMul | ShiftLeftLogical | SNegate | ExtInst), "integer arithmetic that can wrap"),
        D::CooperativeMatrixTransposeEXT => {
            let converts = (Op::ConvertFToU..=Op::FConvert).contains(&op) || op == Op::CooperativeMatrixConvertUseEXT;
            (converts && ty.shape == Shape::Cooperative, "the conversion of a cooperative matrix")
        }
        _ => (true, ""),
    };
    ensure!(fits, "the decoration {kind} is only for {sort}");
    if cx.is_vulkan { storage(kind, ty.class) } else { Ok(()) }
}

/// Checks the storage class of a decorated variable in Vulkan.
fn storage(kind: D, class: Class) -> Check {
    let is_interface = is!(class, Class: Input | Output);
    let (vuid, fits) = match kind {
        D::Location | D::Component => {
            let is_for_rays = (Class::CallableDataKHR..=Class::ShaderRecordBufferKHR).contains(&class);
            ("Location-06672", is_interface || is_for_rays || is!(class, Class: HitObjectAttributeNV | HitObjectAttributeEXT | TileImageEXT))
        }
        D::Index => ("", class == Class::Output),
        D::Binding | D::DescriptorSet => ("DescriptorSet-06491", is!(class, Class: StorageBuffer | Uniform | UniformConstant | TileAttachmentQCOM)),
        D::InputAttachmentIndex => ("InputAttachmentIndex-06678", class == Class::UniformConstant),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => ("Flat-04670", is_interface),
        D::PerVertexKHR => ("PerVertexKHR-06777", class == Class::Input),
        _ => ("", true),
    };
    numbered!(vuid, fits, "the decoration {kind} is not for {class} storage");
    Ok(())
}

fn component(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let ty = match applied.member {
        Some(index) => cx.member(cx.ty(applied.target), index as usize),
        None => {
            let pointer = cx.type_of(applied.target);
            ensure!(is!(pointer.class, Class: Input | Output), "the decoration Component is only for inputs and outputs");
            cx.element(pointer)
        }
    };
    let (ty, first) = (cx.innermost(ty), applied.value());
    vulkan!(cx, "Component-10583", NUMBERS.admits(ty), "the decoration Component is only for scalars, vectors and arrays of them");
    vulkan!(cx, "Component-04920", first <= 3, "a component must be from 0 to 3");
    if ty.width == 64 {
        vulkan!(cx, "Component-07703", ty.count <= 2, "a 64-bit vector with a Component has no more than two components");
        vulkan!(cx, "Component-04923", first.is_multiple_of(2), "a 64-bit value must start at component 0 or 2");
        vulkan!(cx, "Component-04922", first + 2 * ty.count <= 4, "the value must end within its location");
    } else {
        vulkan!(cx, "Component-04921", ty.count <= 4 - first, "the value must end within its location");
    }
    Ok(())
}

fn rounding(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let op = cx.op(applied.target);
    if cx.is_shader {
        ensure!(op == Op::FConvert, "in a shader, FPRoundingMode is only for OpFConvert");
        let is_supported = is!(FPRoundingMode(applied.value()), FPRoundingMode: RTE | RTZ);
        vulkan!(cx, "FPRoundingMode-04675", is_supported, "a rounding mode must be RTE or RTZ");
    } else if is!(op, Op: FDiv | ExtInst) {
        cx.need(Capability::RoundedDivideSqrtINTEL, "FPRoundingMode on a division or a square root")?;
    } else {
        ensure!(is!(op, Op: FConvert | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF), "FPRoundingMode is only for a conversion to or from floating point");
    }
    Ok(())
}

fn access(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let (kind, id) = (applied.kind, applied.target);
    let (class, data) = (cx.type_of(id).class, cx.innermost(cx.data_type(id)));
    let fits = match class {
        _ if cx.op(id) == Op::BufferPointerEXT => kind == D::NonReadable || class != Class::Uniform,
        _ if cx.op(id) == Op::RawAccessChainNV || !data.exists() => true,
        _ if data.op == Op::TypeImage && cx.argument(data.id, 5) == 2 => true,
        Class::Function | Class::Private => kind == D::NonWritable && cx.version >= Version::V1_4 && cx.is_variable(id),
        Class::UniformConstant => data.op == Op::TypeTensorARM,
        Class::Uniform | Class::StorageBuffer => cx.is_block(data),
        _ => false,
    };
    ensure!(fits, "the decoration {kind} is only for storage images, tensors and buffers, or as NonWritable from SPIR-V 1.4 for private variables");
    Ok(())
}
