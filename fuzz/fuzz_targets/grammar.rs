//! Any text is loaded as a grammar or refused, and every tool survives the grammar that it gives.

#![no_main]

use spirant::grammar::definition::Definition;
use spirant::grammar::{Grammar, diff::diff};
use spirant::headers::{Language, headers};
use spirant::spirv::{MAGIC, Module, Version};
use spirant::{asm, opt, val};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let definition = match Definition::from_json("extinst.fuzz.grammar.json", text) {
        Ok(definition) => definition,
        Err(error) => return assert!(text.is_char_boundary(error.offset)),
    };
    assert!(
        definition
            .check(&Definition::default())
            .iter()
            .all(|problem| text.is_char_boundary(problem.offset))
    );
    assert_eq!(diff(&definition, &definition), []);
    diff(&Definition::default(), &definition).iter().for_each(|change| drop(change.to_string()));
    let Ok(grammar) = Grammar::with_definitions(vec![definition.clone()]) else { return };
    if definition.stem.is_none() {
        Language::ALL.into_iter().for_each(|(_, language)| drop(headers(&grammar, language)));
    }
    for (entry, count) in definition
        .instructions
        .iter()
        .take(8)
        .flat_map(|entry| (0..5).map(move |count| (entry, count)))
    {
        let text =
            format!("%s = OpExtInstImport \"fuzz\" %r = OpExtInst %t %s {} %a 1", entry.name);
        let _ = asm::assemble(text.as_bytes(), &grammar, &Default::default());
        let _ =
            asm::assemble(format!("{} %a 1", entry.name).as_bytes(), &grammar, &Default::default());
        let mut words =
            vec![MAGIC, Version::V1_0.0, 0, 9, 0, (count + 1) << 16 | entry.number & 0xffff];
        words.extend((0..count).map(|_| 1));
        let Ok(module) = Module::parse(words, &grammar) else { continue };
        let _ = asm::disassemble(&module, &Default::default());
        let _ = val::validate_module(&module, &Default::default());
        let _ = opt::optimize_module(
            &module,
            &opt::OptimizeOptions::level(opt::Level::Performance, opt::KeepDebug::None),
        );
    }
});
