//! Folding, algebra and composites.

use crate::{Shader, body, count};

/// The instructions after the loads of the inputs, up to the return.
fn code(text: &str) -> Vec<&str> {
    let lines = text.lines().skip_while(|line| !line.ends_with("OpLabel")).skip(1);
    lines.filter(|line| !line.contains("OpLoad")).take_while(|&line| line != "OpReturn").collect()
}

#[test]
fn integer_expressions_come_to_their_value() {
    let rows = [
        ("%r = OpIMul %uint %u2 %u3", "%uint_6"),
        ("%r = OpISub %uint %u0 %u1", "%uint_4294967295"),
        ("%r = OpIAdd %uint %u0 %x", "%x"),
        ("%r = OpIMul %uint %x %u0", "%uint_0"),
        ("%r = OpUDiv %uint %x %u1", "%x"),
        ("%r = OpUMod %uint %x %u1", "%uint_0"),
        ("%r = OpBitwiseXor %uint %x %x", "%uint_0"),
        ("%r = OpShiftLeftLogical %uint %x %u0", "%x"),
        ("%a = OpNot %uint %x %r = OpNot %uint %a", "%x"),
        ("%a = OpIAdd %uint %x %y %r = OpISub %uint %a %x", "%y"),
        ("%a = OpIAdd %uint %x %y %b = OpIAdd %uint %y %x %r = OpISub %uint %a %b", "%uint_0"),
        ("%m = OpSNegate %uint %u2 %a = OpIAdd %uint %x %u2 %r = OpIAdd %uint %m %a", "%x"),
        ("%a = OpBitcast %int %x %r = OpBitcast %uint %a", "%x"),
        ("%r = OpExtInst %uint %glsl UClamp %u3 %u1 %u2", "%uint_2"),
        ("%r = OpExtInst %uint %glsl UMin %x %x", "%x"),
        ("%r = OpConvertFToU %uint %f3", "%uint_3"),
        ("%r = OpBitFieldUExtract %uint %u3 %u1 %u1", "%uint_1"),
        ("%c = OpULessThan %bool %x %u0 %r = OpSelect %uint %c %x %y", "%y"),
        (
            "%v = OpCompositeConstruct %uvec3 %x %y %u1 %r = OpVectorExtractDynamic %uint %v %u1",
            "%y",
        ),
        (
            "%v = OpCompositeConstruct %uvec3 %x %y %u1 %s = OpVectorShuffle %uvec3 %v %v 2 1 3
             %r = OpCompositeExtract %uint %s 2",
            "%x",
        ),
        (
            "%v = OpUndef %uvec3 %w = OpCompositeInsert %uvec3 %x %v 1
             %r = OpCompositeExtract %uint %w 1",
            "%x",
        ),
    ];

    for (expression, value) in rows {
        assert_eq!(
            code(&body(&format!("{expression} OpStore %out %r"))),
            [format!("OpStore %out {value}")],
            "{expression}"
        );
    }
}

#[test]
fn what_is_undefined_or_inexact_is_left_to_the_device() {
    for (expression, op) in [
        ("%r = OpUDiv %uint %u1 %u0 OpStore %out %r", "OpUDiv"),
        ("%r = OpFDiv %float %f1 %f0 OpStore %fout %r", "OpFDiv"),
        ("%r = OpFMul %float %f %f0 OpStore %fout %r", "OpFMul"),
        ("%r = OpFSub %float %f %f OpStore %fout %r", "OpFSub"),
        ("%r = OpFDiv %float %f %f3 OpStore %fout %r", "OpFDiv"),
    ] {
        assert_eq!(count(&body(expression), op), 1, "{expression}");
    }

    assert_eq!(
        count(
            &body("%a = OpFAdd %float %f %f3 %r = OpFAdd %float %a %f1 OpStore %fout %r"),
            "OpFAdd"
        ),
        2
    );
}

#[test]
fn an_identity_of_mixed_signedness_becomes_a_cast() {
    let text = body("%i = OpConvertFToS %int %f %r = OpIAdd %uint %i %u0 OpStore %out %r");
    assert_eq!((count(&text, "OpIAdd"), count(&text, "OpBitcast")), (0, 1));
}

#[test]
fn folding_rounds_to_the_width_of_the_operands() {
    let text = Shader {
        capabilities: "OpCapability Float16",
        globals: "%half = OpTypeFloat 16 %big = OpConstant %half 2048 %one = OpConstant %half 1",
        body: "%a = OpFAdd %half %big %one %b = OpFAdd %half %a %one %r = OpFConvert %float %b
            OpStore %fout %r",
        ..Shader::default()
    }
    .optimized();
    assert_eq!(code(&text), ["OpStore %fout %float_2048"]);
    assert!(!text.contains("Float16"));
}

#[test]
fn a_type_that_may_only_be_stored_gets_no_constants() {
    let text = Shader {
        capabilities: "OpCapability StorageBuffer16BitAccess",
        notes: "OpDecorate %Half Block OpMemberDecorate %Half 0 Offset 0",
        globals: "%half = OpTypeFloat 16 %Half = OpTypeStruct %half
            %ph = OpTypePointer StorageBuffer %half %pH = OpTypePointer StorageBuffer %Half
            %halves = OpVariable %pH StorageBuffer",
        body: "%h = OpFConvert %half %f1 %p = OpAccessChain %ph %halves %u0 OpStore %p %h",
        ..Shader::default()
    };
    assert_eq!(count(&text.optimized(), "OpFConvert"), 1);
}

#[test]
fn lanes_that_nothing_reads_are_not_computed() {
    let text = body(
        "%dear = OpUDiv %uint %x %y %v = OpCompositeConstruct %uvec3 %x %dear %y
         %w = OpIMul %uvec3 %v %v %r = OpCompositeExtract %uint %w 2 OpStore %out %r",
    );
    assert_eq!((count(&text, "OpUDiv"), count(&text, "OpIMul")), (0, 1));
}

#[test]
fn an_index_that_folds_to_a_negative_constant_stays_valid() {
    let text = body(
        "%one = OpBitcast %int %u1 %i = OpSNegate %int %one %p = OpAccessChain %cell %data %u0 %i
         OpStore %p %x",
    );
    assert_eq!(count(&text, "OpCopyObject"), 1, "{text}");
}

#[test]
fn copies_of_a_constant_table_become_one_variable() {
    let lookup = |n| {
        format!(
            "OpStore %t{n} %table %p{n} = OpAccessChain %local %t{n} %{n}
             %v{n} = OpLoad %uint %p{n}\n"
        )
    };

    let variables = "%tx = OpVariable %pa Function %ty = OpVariable %pa Function";
    let text = Shader {
        globals: "%a = OpTypeArray %uint %u2 %pa = OpTypePointer Function %a
            %table = OpConstantComposite %a %u3 %u1",
        body: &format!(
            "{variables} --- {} {} %r = OpIAdd %uint %vx %vy OpStore %out %r",
            lookup("x"),
            lookup("y")
        ),
        ..Shader::default()
    }
    .optimized();
    assert_eq!(
        (text.matches("OpVariable %_ptr_Function").count(), count(&text, "OpStore")),
        (1, 1)
    );
}

#[test]
fn a_copy_of_a_uniform_array_is_read_in_place_but_one_of_push_constants_is_not() {
    for (storage, locals) in [("Uniform", 0), ("PushConstant", 1)] {
        let text = Shader {
            notes: "OpDecorate %U Block OpMemberDecorate %U 0 Offset 0
                OpDecorate %a ArrayStride 16",
            globals: &format!(
                "%a = OpTypeArray %uint %u2 %pa = OpTypePointer Function %a %U = OpTypeStruct %a
                 %pU = OpTypePointer {storage} %U %ua = OpTypePointer {storage} %a
                 %block = OpVariable %pU {storage}"
            ),
            body: "%t = OpVariable %pa Function --- %s = OpAccessChain %ua %block %u0
                %all = OpLoad %a %s OpStore %t %all %p = OpAccessChain %local %t %x
                %r = OpLoad %uint %p OpStore %out %r",
            ..Shader::default()
        };
        assert_eq!(text.optimized().matches("OpVariable %_ptr_Function").count(), locals);
    }
}
