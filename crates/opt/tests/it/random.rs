//! Random programs stay valid and give the same results, and damaged ones cause no panic.
//!
//! `SPIRANT_SEEDS=100000` makes a longer run.

use std::panic::catch_unwind;

use spirant_opt::{
    Level, LinkOptions, OptimizeError, OptimizeOptions, PASS_FLAGS, Pass, Rewrite, link, optimize,
};
use spirant_spirv::{Grammar, HEADER_WORDS, Module};

use crate::generator::Generator;
use crate::{assert_valid, interpreter, listing, words};

pub fn seeds() -> std::ops::Range<u32> {
    0..std::env::var("SPIRANT_SEEDS").map_or(300, |count| count.parse().unwrap())
}

/// The passes of some flags in any order, and perhaps `-O` after them. Every flag has its turn as
/// the first, on code that is as a compiler wrote it or in SSA form.
fn passes(seed: u32, generator: &mut Generator) -> Vec<Pass> {
    let mut passes = Vec::new();
    if generator.below(2) == 0 {
        passes.extend([Rewrite::SplitVariables(100), Rewrite::BuildSsa].map(Pass::Rewrite));
    }
    passes.extend(PASS_FLAGS[seed as usize % PASS_FLAGS.len()].example_passes());
    for _ in 0..generator.below(8) {
        passes
            .extend(PASS_FLAGS[generator.below(PASS_FLAGS.len() as u32) as usize].example_passes());
    }
    if generator.below(2) == 0 {
        passes.push(Pass::Optimize(Level::Performance));
    }
    passes
}

#[test]
fn every_flag_that_takes_a_value_takes_its_example() {
    let with_values: Vec<_> =
        PASS_FLAGS.iter().filter(|flag| flag.usage.contains(char::is_uppercase)).collect();
    assert!(with_values.len() > 3);
    for flag in with_values {
        assert_eq!(flag.example_passes().len(), 1, "{}", flag.usage);
    }
}

#[test]
fn random_programs_stay_valid_and_keep_their_results() {
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let mut module = words(&generator.module());
        assert_valid(&module);

        let inputs = [0; 3].map(|_| [0; 4].map(|_| generator.below(5)));
        let results = |module: &[u32]| inputs.map(|input| interpreter::run(module, &input));
        let expected = results(&module);
        for pass in passes(seed, &mut generator) {
            let outcome = catch_unwind(|| {
                let next = match optimize(&module, &OptimizeOptions::default().pass(pass.clone())) {
                    // The example of a flag may name what this module does not have.
                    Err(OptimizeError::Option(_) | OptimizeError::Conversion(_)) => module.clone(),
                    result => result.unwrap(),
                };
                assert_valid(&next);
                assert!(results(&next) == expected, "other results\n{}", listing(&next));
                next
            });
            module = outcome
                .unwrap_or_else(|_| panic!("seed {seed}, {pass:?} on\n{}", listing(&module)));
        }
    }
}

/// Changes an opcode or an operand of a module, or cuts an instruction short.
pub fn damage(generator: &mut Generator, words: &mut Vec<u32>) {
    let module = Module::parse(words.clone(), Grammar::builtin()).unwrap();
    let mut any =
        || module.instruction(generator.below(module.instruction_count() as u32) as usize);
    let victim = any();
    let donor = any();
    let start = victim.offset();
    let length = victim.words().len();

    // An operand from elsewhere is mostly an id that is defined, but of the wrong kind.
    match generator.below(6) {
        0 => words[start] = (length as u32) << 16 | u32::from(donor.op().0),
        1 if length > 1 => {
            words[start] -= 1 << 16;
            words.remove(start + length - 1);
        }
        _ if length > 1 => {
            let operand = start + 1 + generator.below(length as u32 - 1) as usize;
            words[operand] = donor.words()[generator.below(donor.words().len() as u32) as usize];
        }
        _ => {}
    }
}

#[test]
fn a_damaged_module_gives_a_module_or_an_error() {
    let mut accepted = 0;
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let mut module = words(&generator.module());
        for _ in 0..=generator.below(3) {
            damage(&mut generator, &mut module);
        }

        let options =
            OptimizeOptions::default().passes(passes(seed, &mut generator)).validation(None);
        let outcome = catch_unwind(|| {
            let parsed = Module::parse(&module[..], Grammar::builtin()).unwrap();
            [optimize(&module, &options), link(&[parsed], &LinkOptions::default().validation(None))]
        });
        for result in outcome.unwrap_or_else(|_| panic!("seed {seed}")).into_iter().flatten() {
            assert!(
                result.len() > HEADER_WORDS && Module::parse(result, Grammar::builtin()).is_ok()
            );
            accepted += 1;
        }
    }

    // If reading refused them all, the passes would not have been tried.
    assert!(accepted > seeds().len() / 4, "{accepted}");
}
