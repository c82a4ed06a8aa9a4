//! The words of each literal form, and the text of each layout.

use spirant_asm::{AssembleOptions, assemble, bytes_from_hex_stream};
use spirant_spirv::{Grammar, Version, bytes_from_words};

use crate::{bare, listing, words};

#[test]
fn literals_have_the_words_and_text_of_their_type() {
    let cases: [(&str, &str, &[u32], &str); 14] = [
        ("Int 32 0", "0xFFFFFFFF", &[u32::MAX], "4294967295"),
        ("Int 32 1", "0xFFFFFFFF", &[u32::MAX], "-1"),
        ("Int 32 0", "017", &[15], "15"),
        ("Int 16 1", "-2", &[0xffff_fffe], "-2"),
        ("Int 64 1", "-4294967296", &[0, u32::MAX], "-4294967296"),
        ("Float 32", "0.1", &[0x3dcc_cccd], "0.100000001"),
        ("Float 32", "-0.0", &[0x8000_0000], "-0"),
        ("Float 32", "1e10", &[0x5015_02f9], "1e+10"),
        ("Float 32", "0x1p+128", &[0x7f80_0000], "0x1p+128"),
        ("Float 32", "0x1.8p+128", &[0x7fc0_0000], "0x1.8p+128"),
        ("Float 32", "0x1p-149", &[1], "0x1p-149"),
        ("Float 16", "1.5", &[0x3e00], "0x1.8p+0"),
        ("Float 64", "0.1", &[0x9999_999a, 0x3fb9_9999], "0.10000000000000001"),
        ("Float 32", "!0x3f800000", &[0x3f80_0000], "1"),
    ];
    for (ty, literal, expected, printed) in cases {
        let module = words(&format!("%t = OpType{ty} %c = OpConstant %t {literal}"));
        assert!(module.ends_with(expected), "{ty} {literal}: {module:x?}");
        let text = listing(&module, bare());
        assert!(text.ends_with(&format!(" {printed}\n")), "{text}");
    }
}

#[test]
fn the_parameters_of_a_mask_follow_the_order_of_its_bits() {
    let text = listing(&words("OpStore %p %v MakePointerAvailable|Aligned|Volatile 16 %s"), bare());
    assert_eq!(text, "OpStore %1 %2 Volatile|Aligned|MakePointerAvailable 16 %3\n");
}

#[test]
fn friendly_names_are_unique_identifiers() {
    let module = words(
        r#"OpName %a "x y" OpName %b "x_y" %f = OpTypeFloat 32 %v = OpTypeVector %f 4
           %a = OpUndef %v %b = OpUndef %v"#,
    );
    assert!(
        listing(&module, bare()).ends_with("%x_y = OpUndef %v4float\n%x_y_0 = OpUndef %v4float\n")
    );
}

#[test]
fn the_header_comment_sets_the_version_unless_an_option_does() {
    let text = "; SPIR-V\n; Version: 1.3\nOpNop";
    assert_eq!(words(text)[1], Version::V1_3.0);
    let options = AssembleOptions::default().version(Some(Version::V1_1));
    assert_eq!(
        assemble(text.as_bytes(), Grammar::builtin(), &options).unwrap()[1],
        Version::V1_1.0
    );
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    assert_eq!(
        words("\u{FEFF}OpCapability Shader\r\n; note\r\nOpNop\r\n"),
        words("OpCapability Shader OpNop")
    );
    assert_eq!(words("; SPIR-V\r; Version: 1.3\rOpNop\r"), words("; Version: 1.3\nOpNop"));
}

#[test]
fn either_byte_order_and_hexadecimal_text_are_read() {
    let module = words("OpCapability Shader");
    let swapped: Vec<u32> = module.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(listing(&swapped, bare()), "OpCapability Shader\n");
    let text: String = module.iter().map(|word| format!("{word:#010x}, ")).collect();
    assert_eq!(bytes_from_hex_stream(text.as_bytes()), Some(bytes_from_words(&module)));
}

#[test]
fn an_unknown_opcode_is_printed_in_a_form_that_assembles() {
    let module = words("!0x0003FFF0 5 6");
    let text = listing(&module, bare().handle_unknown_opcodes(true));
    assert!(text.starts_with("OpUnknown(65520, 3) 5 6"));
    assert_eq!(words(&text), module);
}

#[test]
fn blocks_are_reordered_and_nested() {
    let module = words(
        "%f = OpFunction %v None %t
         %entry = OpLabel OpSelectionMerge %merge None OpBranchConditional %c %then %merge
         %merge = OpLabel OpReturn %then = OpLabel OpBranch %merge OpFunctionEnd",
    );
    let text = listing(&module, bare().reorder_blocks(true).nested_indent(true));
    assert!(
        text.contains("%7 =     OpLabel\n      OpBranch %5\n\n%5 = OpLabel\n  OpReturn\n"),
        "{text}"
    );
}

#[test]
fn notes_give_offsets_and_decorations() {
    let module = words("OpDecorate %x Location 2 %t = OpTypeBool %x = OpUndef %t");
    let text = listing(&module, bare().offsets(true).comments(true));
    assert!(
        text.contains("; Annotations\n") && text.ends_with("; 0x0000002c, Location 2\n"),
        "{text}"
    );
}

#[test]
fn colour_marks_ids_and_a_terminal_gets_no_controls_from_strings() {
    let options = bare().color(true).escape_controls(true);
    let text = listing(&words("%s = OpString \"\x1b[2J\""), options);
    assert!(text.starts_with("\x1b[34m%1\x1b[0m = ") && text.contains("\u{FFFD}[2J"), "{text:?}");
}
