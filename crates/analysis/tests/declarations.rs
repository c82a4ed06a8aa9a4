//! Types, constants, decorations and names, read from small modules.

use spirant_analysis::{Constant, DebugNames, Decorations, TooManyDecorations, Type};
use spirant_spirv::*;

/// Assembles text in which every id is a number.
fn module(text: &str) -> Module<'static> {
    let options = spirant_asm::AssembleOptions::default().preserve_numeric_ids(true);
    let words = spirant_asm::assemble(text.as_bytes(), Grammar::builtin(), &options).unwrap();
    Module::parse(words, Grammar::builtin()).unwrap()
}

#[test]
fn types_have_named_operands() {
    let module = module(
        "%1 = OpTypeFloat 32  %2 = OpTypeVector %1 3  %3 = OpTypeMatrix %2 4
         %4 = OpTypeStruct %1 %3  %5 = OpTypePointer Uniform %4  %6 = OpTypeFunction %1 %2 %3
         %7 = OpTypeImage %1 2D 0 1 1 2 Rgba8",
    );
    let ty = |id| Type::named(&module, Id(id));

    assert_eq!(ty(1), Type::Number(NumberType { kind: NumberKind::Float(None), width: 32 }));
    assert_eq!(ty(2), Type::Vector { component: Id(1), count: 3 });
    assert_eq!(ty(3), Type::Matrix { column: Id(2), count: 4 });
    assert_eq!([0, 1, 2].map(|index| ty(4).part(index)), [Some(Id(1)), Some(Id(3)), None]);
    assert_eq!(ty(5), Type::Pointer { class: StorageClass::Uniform, pointee: Id(4) });
    assert_eq!(ty(6), Type::Function { result: Id(1), parameters: &[2, 3] });
    assert_eq!(ty(99), Type::Other(Op::Nop));

    let image = ty(7).image().unwrap();
    assert!(image.is_storage());
    assert_eq!((image.format, image.access), (ImageFormat::Rgba8, None));
    assert_eq!(image.glsl_suffix(), "2DMSArray");
}

#[test]
fn missing_operands_read_as_zero() {
    let short = |op| Type::decode(op, &[7u32]);
    assert_eq!(short(Op::TypeArray), Type::Array { element: Id(7), length: Id(0) });
    assert_eq!(short(Op::TypeInt), Type::Other(Op::TypeInt));
    assert_eq!(short(Op::TypeTensorARM), Type::Tensor { element: Id(7), rank: None, shape: None });

    let none: &[u32] = &[];
    for op in (0..=u16::MAX).map(Op) {
        assert_eq!(Type::decode(op, none).members(), none);
        assert!(Constant::decode(op, none).and_then(Constant::bits).unwrap_or(0) <= 1);
    }
}

#[test]
fn constants_give_their_bits_and_parts() {
    let module = module(
        "%1 = OpTypeInt 64 0  %2 = OpSpecConstant %1 0x100000002  %3 = OpConstantNull %1
         %4 = OpTypeVector %1 2  %5 = OpSpecConstantComposite %4 %2 %3
         %6 = OpSpecConstantOp %1 IAdd %2 %3",
    );
    let constant = |id| Constant::declared_by(module.def(Id(id)).unwrap());

    assert_eq!(constant(1), None);
    assert_eq!(constant(2).unwrap().bits(), Some(0x1_0000_0002));
    assert_eq!(constant(3).unwrap().bits(), Some(0));
    assert_eq!(constant(5).unwrap().part(1), Some(Id(3)));
    assert_eq!(constant(6), Some(Constant::Operation(Op::IAdd, &[2, 3])));
}

#[test]
fn decorations_reach_ids_and_members_through_groups() {
    let module = module(
        r#"OpName %3 "old"  OpName %3 "Light"  OpMemberName %3 1 "color"
           OpMemberDecorate %3 1 Offset 16  OpDecorate %3 Block  OpMemberDecorate %3 1 PerViewNV
           OpDecorate %1 Location 5  %1 = OpDecorationGroup
           OpGroupDecorate %1 %4  OpGroupMemberDecorate %1 %3 0"#,
    );
    let decorations = Decorations::read(&module).unwrap();
    let light = Id(3);

    assert!(decorations.is_block(light));
    assert_eq!(decorations.member_value(light, 1, Decoration::Offset), Some(16));
    assert_eq!(decorations.member_value(light, 0, Decoration::Offset), None);
    assert_eq!(decorations.member_value(light, 0, Decoration::Location), Some(5));
    assert_eq!(decorations.value(Id(4), Decoration::Location), Some(5));
    assert!(!decorations.has(light, Decoration::Location));
    assert!(decorations.has_anywhere(light, Decoration::Location));
    assert!(decorations.has_anywhere(light, Decoration::PerViewNV));
    assert!(!decorations.has_anywhere(light, Decoration::PerTaskNV));
    assert!(decorations.of(Id(1)).is_empty());

    let names = DebugNames::read(&module);
    assert_eq!(names.of(light), "Light");
    assert_eq!([0, 1].map(|member| names.of_member(light, member)), ["", "color"]);
}

#[test]
fn groups_cannot_multiply_without_limit() {
    let stated = "OpDecorate %1 Flat ".repeat(2000);
    let targets = "%2 ".repeat(2000);
    let module = module(&format!("{stated} %1 = OpDecorationGroup OpGroupDecorate %1 {targets}"));
    assert_eq!(Decorations::read(&module).err(), Some(TooManyDecorations));
}
