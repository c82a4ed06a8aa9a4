//! What keeps the optimizer safe with new passes and with other grammars.

use std::collections::HashSet;

use serde_json::{Value, json};
use spirant_asm::{AssembleOptions, assemble};
use spirant_grammar::definition::GrammarDefinition;
use spirant_opt::{KeepDebug, Level, OptimizeOptions, PASS_FLAGS, Result, optimize_module};
use spirant_spirv::{Grammar, Module, Op};

use crate::Shader;

#[test]
fn no_flag_is_in_two_rows() {
    let mut seen = HashSet::new();
    let words = PASS_FLAGS.iter().flat_map(|row| row.usage.split([' ', ',']));
    for name in words.filter(|word| word.starts_with("--")) {
        assert!(seen.insert(name), "{name} has two rows: take it out of the older one");
    }
}

/// The core grammar, with an instruction in the place of any that has its opcode.
fn grammar_with(instruction: Value) -> Grammar {
    const NAME: &str = "spirv.core.grammar.json";
    let path = format!("{}/../../grammar/{NAME}", env!("CARGO_MANIFEST_DIR"));
    let mut core: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();

    let instructions = core["instructions"].as_array_mut().unwrap();
    instructions.retain(|known| known["opcode"] != instruction["opcode"]);
    instructions.push(instruction);
    instructions.sort_by_key(|known| known["opcode"].as_u64());
    Grammar::with_definitions(vec![GrammarDefinition::from_json(NAME, &core.to_string()).unwrap()])
        .unwrap()
}

/// The opcodes that are left of a shader with this body.
fn optimized_with(grammar: &Grammar, body: &str) -> Result<Vec<Op>> {
    let text = Shader { body, ..Shader::default() }.text();
    let input = assemble(text.as_bytes(), grammar, &AssembleOptions::default()).unwrap();
    let options = OptimizeOptions::level(Level::Performance, KeepDebug::None).validation(None);
    let output = optimize_module(&Module::parse(input, grammar).unwrap(), &options)?;
    Ok(Module::parse(output, grammar).unwrap().instructions().map(|kept| kept.op()).collect())
}

#[test]
fn a_new_instruction_among_the_numbers_of_pure_ones_has_side_effects() {
    for opcode in [85, 108, 125, 153, 192, 193] {
        let grammar = grammar_with(json!({
            "opname": "OpNextTicket",
            "opcode": opcode,
            "operands": [{ "kind": "IdResultType" }, { "kind": "IdResult" }],
        }));
        let left = optimized_with(&grammar, "%a = OpNextTicket %uint %b = OpNextTicket %uint");
        assert_eq!(left.unwrap().iter().filter(|&&op| op == Op(opcode)).count(), 2, "{opcode}");
    }
}

#[test]
fn an_instruction_that_another_grammar_lets_be_short_is_refused() {
    let grammar = grammar_with(json!({
        "opname": "OpStore",
        "opcode": Op::Store.0,
        "operands": [{ "kind": "IdRef" }],
    }));
    let message = optimized_with(&grammar, "OpStore %out").unwrap_err().to_string();
    assert!(message.ends_with("lacks an operand that SPIR-V requires"), "{message}");
}
