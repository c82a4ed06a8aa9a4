//! Any text is loaded as a grammar or refused, and every tool survives the grammar that it gives.

#![no_main]

use spirant::grammar::{Entry, Grammar, GrammarDefinition, diff};
use spirant::headers::{Language, headers};
use spirant::spirv::{MAGIC, Module, Version};
use spirant::{asm, opt, val};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let definition = match GrammarDefinition::from_json("extinst.fuzz.grammar.json", text) {
        Ok(definition) => definition,
        Err(error) => return assert!(text.is_char_boundary(error.offset)),
    };
    for problem in definition.check(&GrammarDefinition::default()) {
        assert!(text.is_char_boundary(problem.offset));
    }
    assert_eq!(diff(&definition, &definition), []);
    for change in diff(&GrammarDefinition::default(), &definition) {
        let _ = change.to_string();
    }

    let Ok(grammar) = Grammar::with_definitions(vec![definition.clone()]) else { return };
    if definition.stem.is_none() {
        for &(_, language) in Language::ALL {
            headers(&grammar, language);
        }
    }
    for entry in definition.instructions.iter().take(8) {
        run_tools(&grammar, entry);
    }
});

/// Gives each tool the instruction, as text and as words, whether or not its operands fit.
fn run_tools(grammar: &Grammar, entry: &Entry) {
    let name = &entry.name;
    let extended = format!("%s = OpExtInstImport \"fuzz\" %r = OpExtInst %t %s {name} %a 1");
    for text in [extended, format!("{name} %a 1")] {
        let _ = asm::assemble(text.as_bytes(), grammar, &Default::default());
    }

    for operands in 0..5 {
        let first_word = (operands + 1) << 16 | entry.number & 0xffff;
        let mut words = vec![MAGIC, Version::V1_0.0, 0, 9, 0, first_word];
        words.extend((0..operands).map(|_| 1));
        let Ok(module) = Module::parse(words, grammar) else { continue };

        let _ = asm::disassemble(&module, &Default::default());
        let _ = val::validate_module(&module, &Default::default());
        let options = opt::OptimizeOptions::level(opt::Level::Performance, opt::KeepDebug::None);
        let _ = opt::optimize_module(&module, &options);
    }
}
