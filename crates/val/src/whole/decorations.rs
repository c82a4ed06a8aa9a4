//! The rules about decorations that also hold for those applied through groups (SPIR-V 3.2.19,
//! Decoration).

use spirant_spirv::{Decoration as D, StorageClass as Class};

use crate::instructions::Use;
use crate::instructions::mode::fast_math;
use crate::prelude::*;

/// Pairs of which an id or a member has at most one.
const EXCLUSIVE: &[(D, D)] = &[
    (D::Block, D::BufferBlock),
    (D::RowMajor, D::ColMajor),
    (D::Restrict, D::Aliased),
    (D::RestrictPointer, D::AliasedPointer),
    (D::Offset, D::OffsetIdEXT),
    (D::ArrayStride, D::ArrayStrideIdEXT),
    (D::FPFastMathMode, D::NoContraction),
];

pub fn check(cx: &Context<'_>, uses: &[Use]) -> Check {
    // A constant is in no function, so the modes that it must suit are those of its users.
    for usage in uses.iter().filter(|usage| cx.is_constant(usage.id)) {
        let stages = cx.functions[usage.function as usize].stages;
        let decorations = cx.decorations.of(usage.id);
        cx.spend(decorations.len())?;
        for applied in decorations {
            contraction(applied, stages).at(usage.id)?;
        }
    }

    // The decorations are sorted, so a repetition follows its original.
    let mut previous = None;
    for applied in cx.decorations.all() {
        let may_repeat = is!(applied.kind, D: UserSemantic | FuncParamAttr | CacheControlLoadINTEL
            | CacheControlStoreINTEL);
        ensure_at!(
            applied.target,
            may_repeat || previous != Some(applied.key()),
            "the decoration {} is applied twice",
            applied.kind
        );
        previous = Some(applied.key());

        // This one is frequent, and has no rule here.
        if applied.kind != D::RelaxedPrecision {
            decoration(cx, applied).at(applied.target)?;
        }
    }
    linkage(cx)
}

/// SPIR-V 2.16.1, Functions and Global Variables.
fn linkage(cx: &Context<'_>) -> Check {
    for function in &cx.functions {
        ensure_at!(
            function.id,
            function.blocks.is_empty() == is_imported(cx, function.id),
            "a function has no body if, and only if, its linkage is Import"
        );
    }
    for &variable in &cx.globals {
        let has_initializer = variable.op() == Op::Variable && variable.words().len() > 4;
        ensure_at!(
            variable,
            !has_initializer || !is_imported(cx, variable.id(2)),
            "an imported variable must have no initializer"
        );
    }
    Ok(())
}

fn is_imported(cx: &Context<'_>, id: Id) -> bool {
    cx.decorations.of(id).iter().any(|applied| {
        applied.kind == D::LinkageAttributes
            && applied.parameters.last() == Some(&LinkageType::Import.0)
    })
}

fn decoration(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let kind = applied.kind;
    let id = applied.target;
    for &(_, other) in EXCLUSIVE.iter().filter(|&&(first, _)| first == kind) {
        ensure!(
            cx.decorations.find(id, applied.member, other).is_none(),
            "the decorations {kind} and {other} exclude each other"
        );
    }

    match kind {
        D::Coherent | D::Volatile => {
            ensure!(
                cx.memory_model != MemoryModel::Vulkan,
                "the Vulkan memory model has no decoration {kind}"
            )
        }
        D::Component => component(cx, applied)?,
        D::FPFastMathMode => fast_math(FPFastMathMode(applied.value()))?,
        D::FPRoundingMode => rounding(cx, applied)?,
        D::NonWritable | D::NonReadable if applied.member.is_none() => access(cx, applied)?,
        D::ArrayStrideIdEXT | D::OffsetIdEXT => {
            // SPV_EXT_descriptor_heap.
            let value = Id(applied.value());
            ensure!(
                I32.admits(cx.type_of(value)),
                "the operand of {kind} must be a 32-bit integer"
            );
            ensure!(kind == D::OffsetIdEXT || cx.value(value) != Some(0), "a stride must not be 0");
            ensure!(
                cx.ty(id).holds.any(Holds::HANDLE | Holds::DESCRIPTOR),
                "{kind} is only for types that hold descriptors"
            );
        }
        _ => {}
    }

    let function = cx.function_of(cx.defs[id].block);
    contraction(applied, function.map_or(Stages::NONE, |function| function.stages))
}

/// SPV_KHR_float_controls2.
fn contraction(applied: &Applied<'_>, stages: Stages) -> Check {
    let kind = applied.kind;
    let is_fast =
        kind == D::FPFastMathMode && FPFastMathMode(applied.value()).contains(FPFastMathMode::Fast);
    if is_fast || kind == D::NoContraction {
        ensure!(
            !stages.any(Stages::FAST_MATH_DEFAULT),
            "the mode FPFastMathDefault excludes NoContraction and the fast-math mode Fast"
        );
    }
    Ok(())
}

/// Vulkan, Location and Component Assignment.
fn component(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let ty = match applied.member {
        Some(index) => cx.member(cx.ty(applied.target), index as usize),
        None => {
            let pointer = cx.type_of(applied.target);
            ensure!(
                is!(pointer.class, Class: Input | Output),
                "the decoration Component is only for inputs and outputs"
            );
            cx.element(pointer)
        }
    };

    let ty = cx.innermost(ty);
    let first = applied.value();
    vulkan!(
        cx,
        "Component-10583",
        NUMBERS.admits(ty),
        "the decoration Component is only for scalars, vectors and arrays of them"
    );
    vulkan!(cx, "Component-04920", first <= 3, "a component must be from 0 to 3");

    // A 64-bit number takes two components.
    if ty.width == 64 {
        vulkan!(
            cx,
            "Component-07703",
            ty.count <= 2,
            "a 64-bit vector with a Component has no more than two components"
        );
        vulkan!(
            cx,
            "Component-04923",
            first.is_multiple_of(2),
            "a 64-bit value must start at component 0 or 2"
        );
        vulkan!(
            cx,
            "Component-04922",
            first + 2 * ty.count <= 4,
            "the value must end within its location"
        );
    } else {
        vulkan!(
            cx,
            "Component-04921",
            ty.count <= 4 - first,
            "the value must end within its location"
        );
    }
    Ok(())
}

/// SPIR-V 2.16.2 for a shader, and 3.2.15 for a kernel.
fn rounding(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let op = cx.op(applied.target);
    if cx.is_shader {
        ensure!(op == Op::FConvert, "in a shader, FPRoundingMode is only for OpFConvert");
        let is_supported = is!(FPRoundingMode(applied.value()), FPRoundingMode: RTE | RTZ);
        vulkan!(cx, "FPRoundingMode-04675", is_supported, "a rounding mode must be RTE or RTZ");
    } else if is!(op, Op: FDiv | ExtInst) {
        cx.need(
            Capability::RoundedDivideSqrtINTEL,
            "FPRoundingMode on a division or a square root",
        )?;
    } else {
        ensure!(
            is!(op, Op: FConvert | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF),
            "FPRoundingMode is only for a conversion to or from floating point"
        );
    }
    Ok(())
}

/// Checks `NonWritable` or `NonReadable` on a variable or a pointer.
fn access(cx: &Context<'_>, applied: &Applied<'_>) -> Check {
    let kind = applied.kind;
    let id = applied.target;
    let class = cx.type_of(id).class;
    let data = cx.innermost(cx.data_type(id));
    let fits = match class {
        _ if cx.op(id) == Op::BufferPointerEXT => kind == D::NonReadable || class != Class::Uniform,
        _ if cx.op(id) == Op::RawAccessChainNV || !data.exists() => true,
        Class::Function | Class::Private => {
            kind == D::NonWritable && cx.version >= Version::V1_4 && cx.is_variable(id)
        }
        Class::UniformConstant | Class::TileAttachmentQCOM | Class::Image => {
            let data = cx.unarrayed(cx.data_type(id));
            data.op == Op::TypeTensorARM || cx.image(data).is_some_and(|image| image.is_storage())
        }
        Class::Uniform | Class::StorageBuffer => cx.is_block(data),
        _ => false,
    };
    ensure!(
        fits,
        "the decoration {kind} is only for storage images, tensors and buffers, or as NonWritable \
         from SPIR-V 1.4 for private variables"
    );
    Ok(())
}
