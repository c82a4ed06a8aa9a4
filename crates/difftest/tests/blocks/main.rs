//! Programs in Rust, C and C++ fill the generated structures of random blocks, and a shader on a
//! device looks for every value.

#[path = "../../src/device/mod.rs"]
mod device;
mod host;
mod paths;
mod random;

use spirant::bindings::HostLanguage;
use spirant::reflect::Pipeline;
use spirant::{Compiler, TargetEnv};
use spirant_shadergen::program::OUTPUT_BLOCKS;
use spirant_testing::skip;

use device::{BLOCK_WORDS, Device, RESULT_BLOCKS};
use random::{Block, FOUND};

/// How many blocks share a run of the host's compiler.
const BATCH: usize = 250;

struct Case {
    seed: u64,
    block: Block,
    words: Vec<u32>,
    pipeline: Pipeline,
}

impl Case {
    fn new(seed: u64) -> Case {
        let block = Block::new(seed);
        let compiler = Compiler::new().target(TargetEnv::VULKAN_1_3);
        let shader = compiler.compile("random.comp", &block.source);
        let words = shader.unwrap_or_else(|error| panic!("{}\n{error}", block.source)).words;
        let pipeline = Pipeline::new([("random.comp", spirant::reflect(&words).unwrap())]).unwrap();
        Case { seed, block, words, pipeline }
    }

    /// The device's memory, with the host's words where the shader expects the block.
    fn memory(&self, filled: &[u32]) -> Vec<u32> {
        let position = if self.block.is_referenced { OUTPUT_BLOCKS + 1 } else { 0 };
        [&vec![0; position * BLOCK_WORDS], filled].concat()
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// `SPIRANT_BLOCKS=2000` makes a longer run, and `SPIRANT_FIRST` gives the first seed.
#[test]
fn a_shader_finds_each_value_that_a_host_has_set() {
    let Ok(mut device) = Device::open() else { return skip("there is no Vulkan 1.3 driver") };
    let first = setting("SPIRANT_FIRST", 0);
    let seeds: Vec<u64> = (first..first + setting("SPIRANT_BLOCKS", 20)).collect();
    let mut values = 0;

    for batch in seeds.chunks(BATCH) {
        let cases: Vec<Case> = batch.iter().map(|&seed| Case::new(seed)).collect();
        let mut hosts = Vec::new();
        for language in [HostLanguage::Rust, HostLanguage::C, HostLanguage::Cpp] {
            match host::run(language, &cases) {
                Some(words) => hosts.push((language, words)),
                None => skip(&format!("there is no compiler for {language:?}")),
            }
        }

        for (index, case) in cases.iter().enumerate() {
            let filled =
                hosts.iter().map(|(_, words)| &words[index * BLOCK_WORDS..][..BLOCK_WORDS]);
            let inputs: Vec<Vec<u32>> = filled.map(|words| case.memory(words)).collect();
            let results = device.run(&case.words, &[], inputs.iter().map(Vec::as_slice)).unwrap();

            for ((language, _), memory) in
                hosts.iter().zip(results.chunks(RESULT_BLOCKS * BLOCK_WORDS))
            {
                for (value, &verdict) in case.block.values.iter().zip(&memory[BLOCK_WORDS..]) {
                    let Case { seed, block: Block { source, .. }, .. } = case;
                    let place = &value.place;
                    assert_eq!(verdict, FOUND, "seed {seed}, {language:?}, {place}:\n{source}");
                    values += 1;
                }
            }
        }
    }
    println!("found {values} values in {} blocks", seeds.len());
}
