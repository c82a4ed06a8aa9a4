//! Runs compute shaders through wgpu and through Vulkan, and compares every byte that they write.
//!
//! Each goes through wgpu in four ways: as SPIR-V and as WGSL, at `-O0` and at `-O`.

#[allow(dead_code, reason = "only the buffers take part here")]
#[path = "../../crates/difftest/src/device/mod.rs"]
mod device;
mod through_wgpu;

use std::error::Error;
use std::process::ExitCode;

use lexopt::prelude::*;
use spirant::glsl::Optimization;
use spirant::reflect::Scalar;
use spirant::{Compiler, TargetEnv};
use spirant_shadergen::program::{self, INPUT_WORDS};
use spirant_shadergen::shrink;

use device::{BLOCK_WORDS, Device, RESULT_BLOCKS};
use through_wgpu::{Gpu, Program};

const USAGE: &str = "Usage: spirant-wgpu-test [--first SEED] [--count N] [--shrink] [SHADER...]";

struct Bench {
    vulkan: Device,
    wgpu: Gpu,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut first = 0_u64;
    let mut count = 20;
    let mut shrinks = false;
    let mut files = Vec::new();
    let mut arguments = lexopt::Parser::from_env();
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("first") => first = arguments.value()?.parse()?,
            Long("count") => count = arguments.value()?.parse()?,
            Long("shrink") => shrinks = true,
            Value(path) => files.push(path.string()?),
            _ => return Err(USAGE.into()),
        }
    }

    let mut bench = Bench { vulkan: Device::open()?, wgpu: Gpu::open()? };
    let mut failures = 0;
    for path in &files {
        if let Err(fault) = bench.compare(&std::fs::read_to_string(path)?, 0, BLOCK_WORDS) {
            failures += 1;
            println!("{path}: {}: {}", fault.0, fault.1);
        }
    }
    for seed in first..first + count {
        let marked = program::generate_for_webgpu(seed);
        let Err(fault) = bench.compare(&shrink::plain(&marked), seed, INPUT_WORDS) else {
            continue;
        };
        failures += 1;
        println!("seed {seed}: {}: {}", fault.0, fault.1);
        if shrinks {
            let is_same = |source: &str| {
                bench.compare(source, seed, INPUT_WORDS).is_err_and(|other| other.0 == fault.0)
            };
            println!("{}", shrink::shrink(&marked, is_same));
        }
    }

    let total = count + files.len() as u64;
    println!("{} of {total} programs agree", total - failures);
    Ok(ExitCode::from(u8::from(failures > 0)))
}

/// The step that went wrong, and how.
struct Fault(String, String);

fn at<E: ToString>(step: &str) -> impl Fn(E) -> Fault {
    move |error| Fault(step.into(), error.to_string())
}

impl Bench {
    /// `INPUT` in a source is a uniform block for wgpu, and a storage block for Vulkan.
    fn compare(&mut self, source: &str, seed: u64, input_words: usize) -> Result<(), Fault> {
        // Small inputs make equal values and taken branches likely, and large ones overflow.
        let mut rng = fastrand::Rng::with_seed(seed);
        let inputs: [Vec<u32>; 3] =
            [3, 15, u32::MAX].map(|mask| (0..input_words).map(|_| rng.u32(..) & mask).collect());

        let compiler =
            Compiler::new().target(TargetEnv::VULKAN_1_1).define("INPUT", "readonly buffer");
        let plain = compiler.compile("a.comp", source).map_err(at("compiling for Vulkan"))?.words;
        let mut expected = None;

        for (name, level) in [("-O0", Optimization::None), ("-O", Optimization::Performance)] {
            let compiler = Compiler::new().target(TargetEnv::WEBGPU).define("INPUT", "uniform");
            let shader = compiler.optimize(level).compile("a.comp", source);
            let words = shader.map_err(at(&format!("compiling at {name}")))?.words;
            let (specialization, overrides) = constants(&words, seed);
            if expected.is_none() {
                let results =
                    self.vulkan.run(&plain, &specialization, inputs.iter().map(Vec::as_slice));
                expected = Some(results.map_err(at("Vulkan"))?);
            }

            let text = spirant::wgsl::translate(&words).map_err(at(&format!("naga at {name}")))?;
            let forms = [
                ("SPIR-V", wgpu::ShaderSource::SpirV(words.into())),
                ("WGSL", wgpu::ShaderSource::Wgsl(text.into())),
            ];
            for (form, code) in forms {
                let program =
                    Program { code, overrides: &overrides, has_uniform: source.contains("INPUT") };
                let results = self
                    .wgpu
                    .run(program, &inputs)
                    .map_err(at(&format!("running {form} at {name}")))?;
                let expected =
                    expected.iter().flat_map(|all| all.chunks(RESULT_BLOCKS * BLOCK_WORDS));
                for (ours, theirs) in results.iter().zip(expected) {
                    if let Some(word) = ours.iter().zip(theirs).position(|(a, b)| a != b) {
                        let place =
                            format!("word {} of block {}", word % BLOCK_WORDS, word / BLOCK_WORDS);
                        let detail =
                            format!("{place} is {:#x}, not {:#x}", ours[word], theirs[word]);
                        return Err(Fault(format!("the results of {form} at {name}"), detail));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The values of a seed's constants, for Vulkan and for wgpu.
fn constants(module: &[u32], seed: u64) -> (Vec<u32>, Vec<(String, f64)>) {
    let words = program::specialization(seed);
    let declared = spirant::reflect(module).unwrap_or_default().specialization_constants;
    let overrides = declared.iter().filter_map(|constant| {
        let word = *words.get(constant.constant_id as usize)?;
        let value = match constant.ty {
            Scalar::F32 => f32::from_bits(word).into(),
            Scalar::I32 => word.cast_signed().into(),
            _ => word.into(),
        };
        Some((constant.constant_id.to_string(), value))
    });
    let overrides = overrides.collect();
    (words, overrides)
}
