//! `diff`, `cfg`, `lint`, `objdump` and `reduce` neither panic nor hang on any bytes.

#![no_main]

use spirant::cfg::{GraphOptions, graphviz};
use spirant::diff::{DiffOptions, diff};
use spirant::reduce::{ReduceOptions, reduce_module};
use spirant::spirv::{Grammar, Module, TargetEnv};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spirant_fuzz::mutate_module(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = Module::from_bytes(bytes, Grammar::builtin()) else { return };
    let _ = graphviz(&module, &GraphOptions::default().code(true));
    let _ = spirant::lint::lint(&module);
    let _ = spirant::objdump::sources(&module);

    let options = DiffOptions::default().with_id_map(true);
    let Ok(with_itself) = diff(&module, &module, &options) else { return };
    assert!(with_itself.is_same());

    // The generator word means nothing to the tools, so it picks a place and the test's answers.
    let choice = module.header().generator;
    if let Some(dropped) = module.instructions().nth(choice as usize % 256) {
        let mut words = module.words().to_vec();
        words.drain(dropped.offset()..dropped.offset() + dropped.words().len());
        let shorter = Module::parse(words, Grammar::builtin()).unwrap();
        if let Ok(difference) = diff(&module, &shorter, &options) {
            assert!(!difference.is_same() && !difference.to_string().is_empty());
        }
    }

    let mut answers = u64::from(choice) << 1 | 1;
    let mut test = |_: &[u32]| {
        let answer = answers & 1 == 1;
        answers >>= 1;
        answer.into()
    };
    if let Ok(reduced) = reduce_module(module.words(), &ReduceOptions::default(), &mut test) {
        spirant::validate(&reduced, TargetEnv::default()).unwrap();
    }
});
