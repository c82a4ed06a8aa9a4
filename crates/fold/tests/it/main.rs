//! Known values, agreement with the processor's own arithmetic, and freedom from panics.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spirant_fold::ScalarType::*;
use spirant_fold::*;
use spirant_spirv::{GLSLstd450 as Glsl, Op};

/// The bits of a float.
fn f(x: f32) -> u64 {
    x.to_bits().into()
}

fn fs<const N: usize>(xs: [f32; N]) -> [u64; N] {
    xs.map(f)
}

/// The bits of an integer.
fn i(x: i32) -> u64 {
    u64::from(x as u32)
}

/// What a function writes to a result of `N` numbers.
fn written<const N: usize>(call: impl FnOnce(&mut [u64]) -> Option<()>) -> Option<[u64; N]> {
    let mut out = [0; N];
    call(&mut out).map(|()| out)
}

#[test]
fn every_small_float_survives_a_round_trip() {
    for ty in ScalarType::ALL.into_iter().filter(|ty| ty.is_float() && ty.bits() <= 16) {
        for bits in (0..=ty.mask()).filter(|&bits| !decode_float(ty, bits).is_nan()) {
            assert_eq!(encode_float(ty, decode_float(ty, bits)), bits, "{ty:?}");
        }
    }
}

#[test]
fn formats_have_their_published_extremes() {
    let rows = [
        (F16, 0x7bff, 65504.0),
        (E4M3, 0x7e, 448.0),
        (E5M2, 0x7b, 57344.0),
        (E2M1, 7, 6.0),
        (E2M3, 31, 7.5),
        (E3M2, 31, 28.0),
        (UE8M0, 128, 2.0),
        (MXINT8, 0x80, -2.0),
        (E4M3, 1, 1.0 / 512.0),
    ];
    for (ty, bits, value) in rows {
        assert_eq!(decode_float(ty, bits), value, "{ty:?}");
    }
}

#[test]
fn rounding_happens_once_and_ties_go_to_even() {
    let tie = 1.0 + 1.0 / 2048.0;
    assert_eq!(encode_float(F16, tie), 0x3c00);
    assert_eq!(encode_float(F16, tie + 1e-12), 0x3c01);
    assert_eq!(encode_float(F16, 65519.9), 0x7bff);
    assert_eq!(encode_float(F16, 65520.0), 0x7c00);
    assert_eq!(encode_float(E4M3, 1000.0), 0x7f);
    assert_eq!(encode_float(E2M1, -1000.0), 0xf);
    assert_eq!(convert(U64, F32, (1 << 60) + (1 << 36) + 1), f(((1u64 << 60) + (1 << 37)) as f32));
}

#[test]
fn constructors_follow_glsl() {
    assert_eq!(convert(I8, U32, 0xff), 0xffff_ffff);
    assert_eq!(convert(U8, I32, 0xff), 255);
    assert_eq!(convert(F32, I32, f(-2.9)), i(-2));
    assert_eq!(convert(F32, I32, f(1e20)), i(i32::MAX));
    assert_eq!(convert(F32, Bool, f(-0.0)), 0);
    assert_eq!(convert(I64, Bool, 1 << 40), 1);
    assert_eq!(convert(Bool, F16, 1), 0x3c00);
}

#[test]
fn undefined_results_are_not_folded() {
    assert_eq!(binary(Op::UDiv, U32, 1, 0), None);
    assert_eq!(binary(Op::SDiv, I8, 0x80, 0xff), None);
    assert_eq!(binary(Op::ShiftLeftLogical, U8, 1, 256), None);
    assert_eq!(unary(Op::ConvertFToU, F32, U32, f(-1.0)), None);
    assert_eq!(unary(Op::ConvertFToS, F32, I32, f(2147483648.0)), None);
    assert_eq!(extended(Glsl::Sqrt, F32, &[f(-1.0)]), None);
    assert_eq!(extended(Glsl::UClamp, U32, &[1, 3, 2]), None);
    assert_eq!(bit_field_extract(U32, false, 1, 30, 3), None);
}

#[test]
fn outside_its_domain_a_function_still_has_the_value_of_its_formula() {
    let rows: [(Glsl, &[f32], f32); 12] = [
        (Glsl::SmoothStep, &[1.0, 0.0, 0.25], 0.84375),
        (Glsl::SmoothStep, &[1.0, 1.0, 2.0], 1.0),
        (Glsl::SmoothStep, &[1.0, 1.0, 0.0], 0.0),
        (Glsl::Pow, &[-2.0, 3.0], -8.0),
        (Glsl::Pow, &[0.0, 0.0], 1.0),
        (Glsl::Pow, &[0.0, -1.0], f32::INFINITY),
        (Glsl::Atan2, &[0.0, 0.0], 0.0),
        (Glsl::Log2, &[0.0], f32::NEG_INFINITY),
        (Glsl::InverseSqrt, &[0.0], f32::INFINITY),
        (Glsl::Atanh, &[-1.0], f32::NEG_INFINITY),
        (Glsl::FClamp, &[0.0, 3.0, 2.0], 2.0),
        (Glsl::Sqrt, &[-1.0], f32::NAN),
    ];
    for (op, operands, value) in rows {
        let operands: Vec<u64> = operands.iter().copied().map(f).collect();
        assert_eq!(extended_by_formula(op, F32, &operands), Some(f(value)), "{op:?}");
        assert_eq!(extended(op, F32, &operands), None, "{op:?}");
    }
    assert_eq!(extended_by_formula(Glsl::SClamp, I32, &[0, 3, i(-2)]), Some(i(-2)));
}

#[test]
fn the_modulus_of_floats_is_rounded_at_each_step() {
    assert_eq!(binary(Op::FMod, F32, f(1.0), f(0.1)), Some(f(0.0)));
    assert_eq!(binary(Op::FRem, F32, f(-1.0), f(0.1)), Some(f(0.0)));
    assert_eq!(binary(Op::FMod, F32, f(1.0), f(0.0)), Some(f(f32::NAN)));
}

#[test]
fn remainders_take_the_right_sign() {
    assert_eq!(binary(Op::SMod, I32, i(-7), 3), Some(2));
    assert_eq!(binary(Op::SRem, I32, i(-7), 3), Some(i(-1)));
    assert_eq!(binary(Op::FMod, F32, f(7.0), f(-3.0)), Some(f(-2.0)));
}

#[test]
fn bit_operations_work_at_any_width() {
    assert_eq!(unary(Op::BitReverse, U16, U16, 1), Some(0x8000));
    assert_eq!(bit_field_extract(I32, true, 0xf0, 4, 4), Some(i(-1)));
    assert_eq!(bit_field_insert(U64, 5, 9, 0, 64), Some(9));
    assert_eq!(bit_field_insert(U64, 5, 9, 64, 0), Some(5));
    assert_eq!(extended(Glsl::FindSMsb, I32, &[i(-1)]), Some(i(-1)));
    assert_eq!(extended(Glsl::FindILsb, U32, &[24]), Some(3));
    assert_eq!(binary_extended(Op::SMulExtended, I32, i(-2), 3), Some([i(-6), i(-1)]));
    assert_eq!(binary_extended(Op::IAddCarry, U64, u64::MAX, 2), Some([1, 1]));
}

#[test]
fn float_functions_give_known_values() {
    assert_eq!(extended(Glsl::SmoothStep, F32, &fs([0.0, 2.0, 1.0])), Some(f(0.5)));
    assert_eq!(extended(Glsl::FMix, F32, &fs([2.0, 4.0, 0.25])), Some(f(2.5)));
    assert_eq!(extended(Glsl::NMin, F32, &fs([f32::NAN, 4.0])), Some(f(4.0)));
    assert_eq!(extended(Glsl::Ldexp, F32, &[f(3.0), i(-1)]), Some(f(1.5)));
    assert_eq!(unary(Op::QuantizeToF16, F32, F32, f(-1e-6)), Some(f(-0.0)));
    assert_eq!(frexp(F32, f(8.0)), Some((f(0.5), 4)));
    assert_eq!(modf(F32, f(-1.5)), fs([-0.5, -1.0]));
}

#[test]
fn geometry_gives_known_values() {
    let x = fs([1.0, 0.0, 0.0]);
    let y = fs([0.0, 1.0, 0.0]);
    assert_eq!(written(|out| cross(F32, &x, &y, out)), Some(fs([0.0, 0.0, 1.0])));
    assert_eq!(dot(F32, &fs([1.0, 2.0]), &fs([3.0, 4.0])), Some(f(11.0)));
    assert_eq!(distance(F32, &fs([4.0, 5.0]), &fs([1.0, 1.0])), Some(f(5.0)));
    assert_eq!(written(|out| normalize(F32, &fs([3.0, 4.0]), out)), Some(fs([0.6, 0.8])));
    let down = fs([1.0, -1.0]);
    let up = fs([0.0, 1.0]);
    assert_eq!(written(|out| reflect(F32, &down, &up, out)), Some(fs([1.0, 1.0])));
    assert_eq!(written(|out| refract(F32, &down, &up, f(1.0), out)), Some(down));
    assert_eq!(written(|out| face_forward(F32, &up, &down, &up, out)), Some(up));
}

#[test]
fn matrices_are_column_major() {
    let m = fs([1.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        written(|out| matrix_product(F32, &m, &fs([1.0, 1.0]), 2, out)),
        Some(fs([4.0, 6.0]))
    );
    assert_eq!(
        written(|out| matrix_product(F32, &fs([1.0, 1.0]), &m, 2, out)),
        Some(fs([3.0, 7.0]))
    );
    assert_eq!(
        written(|out| outer_product(F32, &m[..2], &m[2..], out)),
        Some(fs([3.0, 6.0, 4.0, 8.0]))
    );
    assert_eq!(written(|out| transpose(&[1, 2, 3, 4, 5, 6], 3, out)), Some([1, 4, 2, 5, 3, 6]));
    assert_eq!(determinant(F32, &m), Some(f(-2.0)));
    assert_eq!(written(|out| inverse(F32, &m, out)), Some(fs([-2.0, 1.0, 1.5, -0.5])));
}

#[test]
fn packing_puts_the_first_component_lowest() {
    assert_eq!(pack(Glsl::PackUnorm4x8, &fs([1.0, 0.0, 0.5, 2.0])), Some(0xff80_00ff));
    assert_eq!(pack(Glsl::PackHalf2x16, &fs([1.0, -2.0])), Some(0xc000_3c00));
    assert_eq!(
        written(|out| unpack(Glsl::UnpackSnorm2x16, 0x8000_7fff, out)),
        Some(fs([1.0, -1.0]))
    );
    assert_eq!(written(|out| bitcast(U32, &[0x0403_0201], U8, out)), Some([1, 2, 3, 4]));
    assert_eq!(written(|out| bitcast(U32, &[1, 2], U64, out)), Some([0x2_0000_0001]));
}

#[test]
fn the_dispatch_takes_scalars_vectors_and_matrices() {
    let numbers = fs([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let matrix = Operand { ty: F32, lanes: &numbers, rows: 3 };
    let pair = Operand::vector(F32, &numbers[..2]);
    let triple = Operand::vector(F32, &numbers[..3]);
    let two = Operand::vector(F32, &numbers[1..2]);
    let tests = Operand::vector(Bool, &[0, 1]);
    let core = Operation::Core;

    let rows: [(Operation, &[Operand], &[f32]); 7] = [
        (core(Op::MatrixTimesVector), &[matrix, pair], &[9.0, 12.0, 15.0]),
        (core(Op::VectorTimesMatrix), &[triple, matrix], &[14.0, 32.0]),
        (core(Op::Transpose), &[matrix], &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]),
        (core(Op::VectorTimesScalar), &[pair, two], &[2.0, 4.0]),
        (core(Op::Select), &[tests, two, pair], &[1.0, 2.0]),
        (Operation::Glsl(Glsl::FMin), &[triple, two], &[1.0, 2.0, 2.0]),
        (Operation::Glsl(Glsl::Ldexp), &[pair, Operand::vector(I16, &[0xffff])], &[0.5, 1.0]),
    ];
    for (operation, operands, expected) in rows {
        let mut out = vec![0; expected.len()];
        assert_eq!(evaluate(operation, operands, F32, &mut out), Some(()), "{operation:?}");
        assert_eq!(out, expected.iter().copied().map(f).collect::<Vec<_>>(), "{operation:?}");
    }
}

#[test]
fn the_dispatch_gives_an_undefined_result_only_on_request() {
    let operands = [(F32, f(-2.0)), (F32, f(3.0))];
    assert_eq!(evaluate_lane(Operation::Glsl(Glsl::Pow), &operands, F32), None);
    assert_eq!(evaluate_lane(Operation::GlslByFormula(Glsl::Pow), &operands, F32), Some(f(-8.0)));
}

/// Bit patterns, with many at the edges of the types.
fn awkward() -> impl Strategy<Value = u64> {
    prop_oneof![any::<u64>(), 0..70u64, Just(u64::MAX), (0..64u32).prop_map(|bit| 1 << bit)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn single_precision_matches_the_processor(x: f32, y: f32) {
        let results = [(Op::FAdd, x + y), (Op::FSub, x - y), (Op::FMul, x * y), (Op::FDiv, x / y)];
        for (op, value) in results {
            prop_assert_eq!(binary(op, F32, f(x), f(y)), Some(encode_float(F32, value.into())));
        }
    }

    #[test]
    fn operands_of_any_shape_give_a_value_or_nothing(
        lists in prop::collection::vec((prop::collection::vec(awkward(), 0..5), 0..4usize), 0..6),
        ty in prop::sample::select(&ScalarType::ALL[..]),
        length in 0..5usize,
    ) {
        let operands: Vec<_> =
            lists.iter().map(|(lanes, rows)| Operand { ty, lanes, rows: *rows }).collect();
        let core = (80..210).map(|code| Operation::Core(Op(code)));
        for operation in core.chain((0..82).map(|code| Operation::Glsl(Glsl(code)))) {
            let outcome = evaluate(operation, &operands, ty, &mut vec![0; length]);
            prop_assert!(outcome.is_none() || !operands.is_empty(), "{:?}", operation);
        }
    }

    #[test]
    fn any_operands_give_a_value_of_the_type_or_nothing(
        [a, b, c] in [awkward(), awkward(), awkward()],
        to in 0..20usize,
    ) {
        let to = ScalarType::ALL[to];
        for ty in ScalarType::ALL {
            prop_assert!(convert(ty, to, a) <= to.mask());
            for code in 80..210 {
                prop_assert!(unary(Op(code), ty, to, a) <= Some(to.mask()));
                prop_assert!(binary(Op(code), ty, a, b) <= Some(ty.mask()));
            }
            for (code, count) in (0..82).flat_map(|code| (0..=3).map(move |count| (code, count))) {
                prop_assert!(extended(Glsl(code), ty, &[a, b, c][..count]) <= Some(ty.mask()));
            }
            prop_assert!(bit_field_extract(ty, true, a, b, c) <= Some(ty.mask()));
            prop_assert!(bit_field_insert(ty, a, a, b, c) <= Some(ty.mask()));
        }
    }
}
