//! Bad text gets its line and cause, and a bad binary its word offset.

use spirant_asm::{AssembleOptions, assemble, disassemble};
use spirant_spirv::{Grammar, Module};

use crate::{bare, words};

#[test]
fn bad_text_is_refused_with_its_place() {
    let too_long = format!("OpEntryPoint Vertex %m \"m\" {}", "%a ".repeat(70_000));

    for (text, expected) in [
        (
            "OpNop\n  OpCapabilty Shader",
            "2:3: unknown opcode `OpCapabilty`; did you mean `OpCapability`?",
        ),
        ("OpCapability Shadr", "1:14: unknown Capability `Shadr`; did you mean `Shader`?"),
        ("OpCapability", "ends before its Capability operand"),
        ("OpTypeVoid", "needs a result id"),
        ("%a = OpNop", "has no result id"),
        ("%a OpNop", "and no `=`"),
        ("%a =", "expected an opcode"),
        ("%a.b = OpTypeVoid", "must be letters, digits and `_`"),
        // Operands.
        ("OpBranch 5", "expected an id"),
        ("OpExtension x", "expected a string in quotes"),
        ("OpExtension \"x", "no closing quote"),
        ("OpExtension \"x\"y", "expected white space"),
        ("OpExtension \"\0\"", "zero byte"),
        (
            "%t = OpTypeInt 8 0 %c = OpConstant %t 256",
            "invalid 8-bit unsigned integer: `256` is out of range",
        ),
        ("%t = OpTypeInt 32 0 %c = OpConstant %t 1.5", "is not an integer"),
        ("%t = OpTypeFloat 32 %c = OpConstant %t 1e40", "invalid 32-bit float"),
        ("%c = OpConstant %t 1", "needs a result type"),
        ("OpSwitch %s %d 1 %l", "needs a selector"),
        ("%t = OpTypeInt 8 0 %t = OpTypeInt 8 1", "already names a type"),
        ("%t = OpTypeFloat 32 BFloat16KHR", "has 16 bits, not 32"),
        ("%s = OpExtInstImport \"GLSL.std.451\"", "did you mean `GLSL.std.450`?"),
        (
            "%s = OpExtInstImport \"GLSL.std.450\" %r = OpExtInst %t %s Sine %x",
            "did you mean `Sin`?",
        ),
        ("%r = OpExtInst %t %s Sin %x", "not from an `OpExtInstImport`"),
        ("%r = OpSpecConstantOp %t IAd %x %y", "did you mean `IAdd`?"),
        // Whole instructions.
        ("OpUnknown(9, 3) 1", "states 3 words, but has 2"),
        ("%r = OpUnknown(9, 1)", "takes its result id as an operand"),
        (&too_long, "longer than 65,535 words"),
    ] {
        let error = assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default())
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_malformed_binary_is_refused_with_its_word() {
    for (text, expected) in [
        ("OpNop !0", "word 6: an instruction has a word count of 0"),
        ("!0x00050011 1", "word 5: OpCapability has 5 words, but the module ends after 2"),
        ("!0x0001FFF0", "word 5: unknown opcode 65520"),
        ("!0x00020011 999999", "word 6: unknown Capability 999999"),
        ("!0x00010011", "word 6: OpCapability ends before its Capability operand"),
        ("!0x00030011 1 1", "word 7: OpCapability has words after its last operand"),
        ("!0x0002000A 0x61616161", "word 6: a string of OpExtension has no terminator"),
        ("!0x000200F9 0", "word 6: OpBranch has the id 0"),
        ("%a = OpTypeVoid %a = OpTypeBool", "word 7: %1 is defined a second time"),
        ("!0x0004002B 1 2 3", "word 8: %1 is not a scalar integer or floating-point type"),
    ] {
        let result = Module::parse(words(text), Grammar::builtin())
            .and_then(|module| disassemble(&module, &bare()));
        assert_eq!(result.unwrap_err().to_string(), expected);
    }
}
