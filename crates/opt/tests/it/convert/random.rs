//! Conversions in random orders keep programs valid and their results the same, and damaged modules
//! cause no panic.
//!
//! `SPIRANT_SEEDS=100000` makes a longer run.

use std::panic::catch_unwind;

use spirant_glsl::DebugInfo;
use spirant_opt::{
    Components, Conversion, Level, LiveInputs, OptimizeError, OptimizeOptions, PASS_FLAGS, Pass,
    PassAction, live_inputs, optimize,
};
use spirant_spirv::{Grammar, Module, TargetEnv};

use super::*;
use crate::generator::Generator;
use crate::interpreter;
use crate::random::{damage, seeds};

/// Every conversion, and `-O`, which leaves other shapes of code.
fn passes() -> Vec<Pass> {
    let values = ["0:0 1:2", "0:1", "add", "remove", "Loose:scalar", "Scene:std140"];
    let mut passes = Vec::new();
    for flag in PASS_FLAGS {
        match flag.action {
            PassAction::Add(added) => passes.extend_from_slice(added),
            PassAction::Parse(parse, _) => passes.extend(values.into_iter().filter_map(parse)),
            _ => {}
        }
    }
    passes.retain(|pass| matches!(pass, Pass::Convert(_)));

    let without_flags = [
        Conversion::DeadComponents(Components::Inputs),
        Conversion::DeadComponents(Components::Outputs),
        Conversion::DeadOutputStores(LiveInputs { locations: [2, 5].into(), built_ins: [].into() }),
        Conversion::SplitInterface,
    ];
    passes.extend(without_flags.map(Pass::Convert));
    passes.push(Pass::Optimize(Level::Performance));
    passes
}

/// The shaders of the other tests, before and from SPIR-V 1.4.
fn samples() -> Vec<Sample> {
    let sources = [
        ("frag", samplers::COMBINED),
        ("frag", samplers::SEPARATE),
        ("frag", descriptors::CONSTANT_INDICES),
        ("frag", descriptors::VARIABLE_INDICES),
        ("frag", precision::MIXED),
        ("comp", precision::EXACT),
        ("comp", memory::INDEXED),
        ("comp", memory::SHARING),
        ("comp", memory::POINTERS),
        ("frag", features::AMD),
        ("vert", structures::SPARSE),
        ("comp", structures::LOOSE),
        ("vert", interface::VERTEX),
        ("geom", interface::GEOMETRY),
    ];
    let mut samples = vec![assembly(descriptors::STRUCTURES), assembly(&descriptors::grid())];
    for (stage, source) in sources {
        for (target, debug_info) in
            [("vulkan1.1", DebugInfo::None), ("vulkan1.3", DebugInfo::Variables)]
        {
            let words = Sample::compiled(stage, source, target, debug_info).words;
            samples.push(Sample { words, target: TargetEnv::SPIRV_1_6 });
        }
    }
    samples
}

fn pick<'a, T>(generator: &mut Generator, choices: &'a [T]) -> &'a T {
    &choices[generator.below(choices.len() as u32) as usize]
}

/// The result of a pass, or the sample itself if the pass says why it cannot be converted.
fn step(sample: Sample, pass: &Pass, seed: u32) -> Sample {
    match catch_unwind(|| sample.try_pass(pass.clone())) {
        Ok(Ok(next)) => next,
        Ok(Err(OptimizeError::Conversion(_) | OptimizeError::Option(_))) => sample,
        Ok(Err(error)) => panic!("seed {seed}, {pass:?}: {error}\n{}", sample.text()),
        Err(_) => panic!("seed {seed}, {pass:?} on\n{}", sample.text()),
    }
}

#[test]
fn shaders_stay_valid_after_conversions_in_any_order() {
    let passes = passes();
    let samples = samples();
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let first = pick(&mut generator, &samples).clone();
        (0..6).fold(first, |sample, _| step(sample, pick(&mut generator, &passes), seed));
    }
}

#[test]
fn random_programs_keep_their_results_after_conversions() {
    let passes = passes();
    for seed in seeds().step_by(3) {
        let mut generator = Generator::new(seed);
        let mut sample = assembly(&generator.module());
        let input = [0; 4].map(|_| generator.below(5));
        let expected = interpreter::run(&sample.words, &input);
        for _ in 0..4 {
            sample = step(sample, pick(&mut generator, &passes), seed);
        }
        assert!(interpreter::run(&sample.words, &input) == expected, "seed {seed}");
    }
}

#[test]
fn a_damaged_shader_is_converted_or_refused() {
    let passes = passes();
    let samples = samples();
    let mut accepted = 0;
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let mut words = pick(&mut generator, &samples).words.clone();
        for _ in 0..=generator.below(3) {
            damage(&mut generator, &mut words);
        }

        let analysis =
            catch_unwind(|| live_inputs(&Module::parse(&words[..], Grammar::builtin())?));
        assert!(analysis.is_ok(), "seed {seed}");
        for pass in &passes {
            let options = OptimizeOptions::default().pass(pass.clone()).validation(None);
            let outcome = catch_unwind(|| optimize(&words, &options));
            accepted +=
                usize::from(outcome.unwrap_or_else(|_| panic!("seed {seed}, {pass:?}")).is_ok());
        }
    }

    // If reading refused them all, the passes would not have been tried.
    assert!(accepted > seeds().len() * passes.len() / 10, "{accepted}");
}
