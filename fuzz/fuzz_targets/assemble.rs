//! Any text is assembled or refused, and what is assembled survives being printed.

#![no_main]

use spirant::asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
use spirant::spirv::{Grammar, Module};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let grammar = Grammar::builtin();
    let keep_ids = AssembleOptions::default().preserve_numeric_ids(true);
    let _ = assemble(text, grammar, &keep_ids).map_err(|error| error.render("text"));
    let Ok(words) = assemble(text, grammar, &AssembleOptions::default()) else { return };
    let raw = DisassembleOptions::default().raw_ids(true);
    let printed = Module::parse(&words[..], grammar).and_then(|module| disassemble(&module, &raw));

    // Immediates can make words that no other text stands for, such as a string with bytes after
    // its end.
    let has_immediates = text.contains(&b'!') || text.windows(9).any(|word| word == b"OpUnknown");
    if !has_immediates && let Ok(printed) = printed {
        let again =
            assemble(&printed, grammar, &keep_ids).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(again[5..], words[5..]);
    }
});
