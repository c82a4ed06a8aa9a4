//! Arithmetic, bit, relational and derivative instructions (SPIR-V 3.3.13 to 3.3.16).

use crate::prelude::*;

const FLOAT_VECTOR: Want = FLOAT.vector();
const MATRIX: Want = FLOAT.shaped(Shape::Matrix);
const SIZED_AS_RESULT: Want = INTS.or_cooperative().like_result(COUNT | WIDTH);
const RESULT_COMPONENT: Want = NUMBER.like_result(COMPONENT);
const COMPARED_FLOATS: Want = FLOATS.like_result(COUNT);
const DOT_OPERAND: Want = FLOAT.also(Traits::BFLOAT).vector();
const HALF_PAIR: Want = ANY_FLOAT.bits(16).vector_of(2);
const BYTE_QUAD: Want = ANY_FLOAT.bits(8).vector_of(4);

rules! { Op:
    // SPIR-V 3.3.13, Arithmetic Instructions.
    FNegate | FAdd | FSub | FDiv => gives(FLOATS.or_cooperative(), &[RESULT; 2]),
    FMul => gives(FLOATS.or_cooperative(), &[RESULT; 2]).and(elementwise_product),
    FRem | FMod | FmaKHR => gives(FLOATS, &[RESULT; 3]),
    UDiv => gives(UINTS.or_cooperative(), &[RESULT; 2]),
    UMod => gives(UINTS, &[RESULT; 2]),
    SNegate | IAdd | ISub | IMul | SDiv => gives(INTS.or_cooperative(), &[SIZED_AS_RESULT; 2]),
    SRem | SMod | Not | BitwiseAnd | BitwiseOr | BitwiseXor => gives(INTS, &[SIZED_AS_RESULT; 2]),
    IAddCarry | ISubBorrow | UMulExtended
        => gives(declared(Op::TypeStruct), &[UINTS, ANY.like(0, TYPE)]).and(two_halves),
    SMulExtended => gives(declared(Op::TypeStruct), &[INTS, ANY.like(0, TYPE)]).and(two_halves),

    Dot
        => gives(ANY_FLOAT, &[
            DOT_OPERAND.like_result(COMPONENT), DOT_OPERAND.like(0, COMPONENT | COUNT),
        ])
        .and(dot),
    VectorTimesScalar => gives(FLOAT_VECTOR, &[RESULT, RESULT_COMPONENT]),
    MatrixTimesScalar
        => gives(MATRIX.also(Traits::INT).or_cooperative(), &[RESULT, RESULT_COMPONENT]),
    VectorTimesMatrix
        => gives(FLOAT_VECTOR, &[
            FLOAT_VECTOR.like_result(COMPONENT), MATRIX.like_result(COMPONENT),
        ])
        .and(product),
    MatrixTimesVector
        => gives(FLOAT_VECTOR, &[
            MATRIX.like_result(COMPONENT), FLOAT_VECTOR.like_result(COMPONENT),
        ])
        .and(product),
    MatrixTimesMatrix => gives(MATRIX, &[MATRIX.like_result(COMPONENT); 2]).and(product),
    OuterProduct => gives(MATRIX, &[FLOAT_VECTOR.like_result(COMPONENT); 2]).and(product),

    // SPV_KHR_integer_dot_product and SPV_VALVE_mixed_float_dot_product.
    SDot | SDotAccSat => gives(INT, &[INTS, INTS.like(0, COUNT | WIDTH)]).and(integer_dot),
    UDot | UDotAccSat => gives(UINT, &[INTS, INTS.like(0, COUNT | WIDTH)]).and(integer_dot),
    SUDot | SUDotAccSat => gives(INT, &[INTS, INTS.like(0, COUNT | WIDTH)]).and(integer_dot),
    FDot2MixAcc32VALVE => gives(F32, &[HALF_PAIR, ANY.like(0, TYPE), RESULT]).and(mixed_dot),
    FDot2MixAcc16VALVE
        => gives(ANY_FLOAT.bits(16), &[HALF_PAIR.like_result(COMPONENT), ANY.like(0, TYPE), RESULT])
        .and(mixed_dot),
    FDot4MixAcc32VALVE => gives(F32, &[BYTE_QUAD, BYTE_QUAD, RESULT]),

    // SPIR-V 3.3.14, Bit Instructions.
    ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic
        => gives(INTS, &[SIZED_AS_RESULT, INTS.like_result(COUNT)]),
    BitFieldInsert => gives(INTS, &[RESULT, RESULT, INT, INT]).and(bit_base),
    BitFieldSExtract | BitFieldUExtract => gives(INTS, &[RESULT, INT, INT]).and(bit_base),
    BitReverse => gives(INTS, &[RESULT]).and(bit_base),
    BitCount => gives(INTS, &[INTS.like_result(COUNT)]).and(bit_base),

    // SPIR-V 3.3.15, Relational and Logical Instructions.
    Any | All => gives(BOOL, &[BOOL.vector()]),
    IsNan | IsInf | IsFinite | IsNormal | SignBitSet => gives(BOOLS, &[COMPARED_FLOATS]),
    FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan
    | FOrdGreaterThan | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual
    | FOrdGreaterThanEqual | FUnordGreaterThanEqual | LessOrGreater | Ordered | Unordered
        => gives(BOOLS, &[COMPARED_FLOATS, ANY.like(0, TYPE)]),
    LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot
        => gives(BOOLS, &[RESULT; 2]),
    IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual
    | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual
        => gives(BOOLS, &[INTS.like_result(COUNT), INTS.like(0, COUNT | WIDTH)]),
    Select => action(&[BOOLS, RESULT, RESULT]).and(select),

    // SPIR-V 3.3.16, Derivative Instructions.
    DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse
        => gives(FLOATS, &[RESULT]).and(derivative),

    // SPV_KHR_expect_assume and SPV_KHR_poison_freeze.
    AssumeTrueKHR => action(&[BOOL]),
    ExpectKHR => gives(INTS.also(Traits::BOOL), &[RESULT; 2]),
    FreezeKHR => action(&[RESULT]),
}

fn elementwise_product(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.result.op != Op::TypeCooperativeMatrixNV,
        "an OpTypeCooperativeMatrixNV has no product by elements"
    );
    Ok(())
}

/// The result of an operation that also gives a carry, a borrow or the high bits.
fn two_halves(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_pair =
        site.result.count == 2 && cx.members(site.result).all(|member| member.id == site.ty(0).id);
    ensure!(
        is_pair,
        "the result of {} must be a structure of two members with the type of the operands",
        site.op
    );
    Ok(())
}

/// SPV_KHR_bfloat16.
fn dot(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if site.result.traits.any(Traits::BFLOAT) {
        cx.need(Capability::BFloat16DotProductKHR, "OpDot on bfloat16")?;
    }
    Ok(())
}

/// Checks the dimensions of a product in linear algebra. A vector counts as one row or one column.
fn product(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let rows_and_columns = |ty: &Type, is_row: bool| match ty.shape {
        Shape::Matrix => (cx.element(ty).count, ty.count),
        _ if is_row => (1, ty.count),
        _ => (ty.count, 1),
    };

    let is_row = site.op == Op::VectorTimesMatrix;
    let (rows, left_columns) = rows_and_columns(site.ty(0), is_row);
    let (right_rows, columns) = rows_and_columns(site.ty(1), site.op == Op::OuterProduct);
    ensure!(
        left_columns == right_rows,
        "the left operand has {left_columns} columns, but the right has {right_rows} rows"
    );
    ensure!(
        rows_and_columns(site.result, is_row) == (rows, columns),
        "the result of this product must have {rows} rows and {columns} columns"
    );
    Ok(())
}

fn integer_dot(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let accumulates = is!(site.op, Op: SDotAccSat | UDotAccSat | SUDotAccSat);
    if accumulates {
        site.expect(2, RESULT)?;
    }

    let operand = site.ty(0);
    // A scalar is four bytes packed into a word.
    if operand.shape == Shape::Scalar {
        site.expect(0, I32)?;
        ensure!(
            site.has(2 + usize::from(accumulates)),
            "a dot product of scalars needs a packed vector format"
        );
        return cx.need(Capability::DotProductInput4x8BitPacked, "a dot product of packed scalars");
    }

    ensure!(
        site.result.width >= operand.width,
        "the result of a dot product must be as wide as the components"
    );

    // `OpUDot` takes two unsigned vectors, and `OpSUDot` a signed and an unsigned one.
    if is!(site.op, Op: UDot | UDotAccSat) {
        site.expect(0, UINTS)?;
    }
    if !is!(site.op, Op: SDot | SDotAccSat) {
        site.expect(1, UINTS)?;
    }

    if (operand.count, operand.width) == (4, 8) && cx.has(Capability::DotProductInput4x8Bit) {
        return Ok(());
    }
    cx.need(Capability::DotProductInputAll, "a dot product of these vectors")
}

fn mixed_dot(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let capability = match site.result.width {
        _ if site.ty(0).traits.any(Traits::BFLOAT) => Capability::DotProductBFloat16AccVALVE,
        32 => Capability::DotProductFloat16AccFloat32VALVE,
        _ => Capability::DotProductFloat16AccFloat16VALVE,
    };
    cx.need(capability, "a dot product of these types")
}

fn bit_base(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_allowed = site.ty(0).width == 32 || cx.options.allow_vulkan_32_bit_bitwise;
    vulkan!(
        cx,
        "RuntimeSpirv-None-10824",
        is_allowed,
        "the base of {} must be 32 bits wide",
        site.op
    );
    Ok(())
}

/// SPIR-V 3.3.15, OpSelect.
fn select(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let result = site.result;
    match result.op {
        _ if matches!(result.shape, Shape::Scalar | Shape::Vector) || result.is_pointer() => {}
        Op::TypeMatrix | Op::TypeArray | Op::TypeStruct => {
            ensure!(cx.version >= Version::V1_4, "selecting a composite needs SPIR-V 1.4")
        }
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
            cx.need(Capability::BindlessTextureNV, "selecting an image or a sampler")?
        }
        _ => return broken!("the result of OpSelect must be a scalar, a pointer or a composite"),
    }

    if site.ty(0).shape == Shape::Vector {
        return site.expect(0, BOOLS.like_result(COUNT));
    }
    ensure!(
        result.shape != Shape::Vector || cx.version >= Version::V1_4,
        "selecting a vector by a scalar needs SPIR-V 1.4"
    );
    Ok(())
}

fn derivative(cx: &Context<'_>, site: &Site<'_>) -> Check {
    if !(site.result.width == 16 && cx.features.has_extension("SPV_AMD_gpu_shader_half_float")) {
        site.expect_result(F32.or_vector())?;
    }
    needs_derivatives(cx, site);
    Ok(())
}

/// Keeps an instruction to the stages that have neighbours to take differences from (SPIR-V 2.19).
pub fn needs_derivatives(cx: &Context<'_>, site: &Site<'_>) {
    let name = site.spec.name();
    site.only_in(
        Stages::FRAGMENT | Stages::COMPUTE | Stages::MESH_EXT | Stages::TASK_EXT,
        "",
        name,
    );

    // As spirv-val does, a derivative needs the mode only if the module declares the extension.
    // Sampling needs it in any case.
    let has_groups = || cx.features.has_extension("SPV_KHR_compute_shader_derivatives");
    if site.stages.any(Stages::LACKS_DERIVATIVE_GROUP)
        && (site.spec.class() != "Derivative" || has_groups())
    {
        cx.defer(
            broken!("outside a fragment shader, {name} needs a DerivativeGroup execution mode")
                .at(site.instruction),
        );
    }
}
