//! What an error holds.

use spirant_spirv::bytes_from_words;
use spirant_val::{Options, RuleCategory, SourceLine, ValidationError, validate, validate_bytes};

use crate::sketch::Sketch;

fn error(text: &str) -> ValidationError {
    let sketch = Sketch::new(text);
    validate(&sketch.words(), &sketch.options).unwrap_err()
}

#[test]
fn a_report_names_the_operand_the_rule_and_the_instruction() {
    assert_eq!(
        error("Name sum \"sum\"; sum = IAdd uint u1 f1").to_string(),
        "Operand 2 of OpIAdd must be a scalar, vector or cooperative matrix of integer type with \
         the dimensions and width of the result, but its type is %float\n  \
         instruction 14: %sum = OpIAdd %uint %uint_1 %float_1"
    );
}

#[test]
fn a_report_can_show_ids_as_numbers() {
    let sketch = Sketch::new("IAdd uint u1 f1");
    let named = validate(&sketch.words(), &sketch.options).unwrap_err().to_string();
    let raw = validate(&sketch.words(), &sketch.options.raw_ids(true)).unwrap_err().to_string();
    assert_eq!((named.matches("%float").count(), raw.matches("%float").count()), (2, 0));
}

#[test]
fn a_report_has_the_category_of_its_rule() {
    assert_eq!(validate(&[], &Options::default()).unwrap_err().category, RuleCategory::Encoding);
    assert_eq!(error("IAdd uint u1 f1").category, RuleCategory::Data);
    assert_eq!(error("Load uint u1").category, RuleCategory::Id);
    assert_eq!(error("EmitVertex").category, RuleCategory::Capability);
}

#[test]
fn only_vulkan_has_vuids() {
    let sketch = "MemoryBarrier u1 u70";
    assert_eq!(error(sketch).vuid, None);
    assert_eq!(
        error(&format!("@vulkan1.1 {sketch}")).vuid.unwrap(),
        "VUID-StandaloneSpirv-MemorySemantics-10865"
    );
}

#[test]
fn the_source_line_comes_from_op_line() {
    let error = error(
        "file = String \"a.comp\"; Source GLSL 450 file \"one\"; Line file 1 2; IAdd uint u1 f1",
    );
    let SourceLine { file, line, column, text, .. } = *error.source.unwrap();
    assert_eq!((file.as_str(), line, column, text.as_deref()), ("a.comp", 1, 2, Some("one")));
}

#[test]
fn the_source_line_comes_from_debug_line() {
    let error = error(
        "Name source \"source\"; @local ExtInst void debug DebugLine source u1 u1 u2 u2; IAdd \
         uint u1 f1",
    );
    assert!(error.to_string().ends_with("\n  from name:1: name"), "{error}");
}

#[test]
fn a_line_does_not_reach_past_no_line() {
    assert_eq!(error("Line text 1 2; NoLine; IAdd uint u1 f1").source, None);
}

#[test]
fn either_byte_order_is_read() {
    let words: Vec<u32> =
        Sketch::new("IAdd uint u1 u2").words().iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(validate_bytes(&bytes_from_words(&words), &Options::default()), Ok(()));
}

#[test]
fn faults_in_the_header_and_the_encoding_are_told() {
    let damaged = |change: fn(&mut Vec<u32>)| {
        let mut words = Sketch::new("IAdd uint u1 u2").words();
        change(&mut words);
        validate(&words, &Options::new(spirant_spirv::TargetEnv::parse("vulkan1.2").unwrap()))
            .unwrap_err()
            .message
    };
    assert!(damaged(|words| words[0] = 1).contains("not a SPIR-V module"));
    assert!(damaged(|words| words[1] = 0x2_0000).contains("not a version"));
    assert!(damaged(|words| words[1] = 0x1_0600).contains("takes no later than 1.5"));
    assert!(damaged(|words| words[3] = 2).contains("between 0 and the bound"));
    assert!(damaged(|words| words[6] = 999).contains("unknown Capability 999"));
    assert!(damaged(|words| words.push(0x1_FFFF)).contains("unknown opcode 65535"));
    assert!(damaged(|words| words.extend([0x3_0013, 1, 0])).contains("defined a second time"));
}

/// Replaces a word of a valid module, for faults that the assembler does not let through.
fn patched(text: &str, from: u32, to: u32) -> String {
    let mut words = Sketch::new(text).words();
    *words[5..].iter_mut().find(|word| **word == from).unwrap() = to;
    validate(&words, &Options::default()).unwrap_err().message
}

#[test]
fn an_unknown_import_is_refused() {
    let [from, to] = [b"GLSL", b"HLSL"].map(|name| u32::from_le_bytes(*name));
    assert!(patched("Name glsl \"g\"", from, to).contains("no such extended instruction set"));
}

#[test]
fn an_encoding_has_its_own_width() {
    assert!(patched("Undef bfloat", 16, 32).contains("has 16 bits"));
}
