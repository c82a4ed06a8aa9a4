//! What converted shaders do on a device.

use std::sync::Mutex;

use spirant::Compiler;
use spirant::opt::{Conversion, Level, OptimizeError, OptimizeOptions, Pass, optimize};
use spirant::spirv::TargetEnv;
use spirant_shadergen::program::{INPUT_WORDS, generate, specialization};
use spirant_shadergen::shrink::plain;

use crate::device::{BLOCK_WORDS, Device};

/// A device lasts as long as the process, and drivers need not open two at once.
static TURN: Mutex<()> = Mutex::new(());

fn with_device(test: impl FnOnce(&mut Device)) {
    let _turn = TURN.lock();
    match Device::open() {
        Ok(mut device) => test(&mut device),
        Err(_) => spirant_testing::skip("there is no Vulkan 1.3 driver"),
    }
}

fn compiled(source: &str) -> Vec<u32> {
    let target = TargetEnv::parse("vulkan1.3").unwrap();
    Compiler::new().target(target).compile("test.comp", source).unwrap().words
}

fn converted(words: &[u32], conversion: Conversion) -> Result<Vec<u32>, OptimizeError> {
    optimize(words, &OptimizeOptions::default().pass(Pass::Convert(conversion)))
}

/// The blocks of all bindings after one run. They lie side by side in one buffer, so a stray write
/// would show in a neighbour.
fn run(device: &mut Device, words: &[u32], input: &[u32]) -> Vec<u32> {
    device.run(words, &[], [input].into_iter()).unwrap()
}

#[test]
fn an_index_out_of_bounds_stays_inside_its_array() {
    let source = "#version 460
        layout(binding = 0) readonly buffer Inputs { int index; };
        layout(binding = 2) buffer Data { uint few[4]; uvec2 pair; uint read; uint rest[]; };
        void main() {
            uint local[3] = { 10u, 11u, 12u };
            few[index] = 1u;
            pair[index] = 2u;
            rest[index] = 3u;
            read = local[index];
        }";
    let robust = converted(&compiled(source), Conversion::RobustAccess).unwrap();
    let last = BLOCK_WORDS - 1;
    let low = [(0, 1), (4, 2), (6, 10), (7, 3)];
    let high = [(3, 1), (5, 2), (6, 12), (last, 3)];
    let cases = [
        (1, [(1, 1), (5, 2), (6, 11), (8, 3)]),
        (5, [(3, 1), (5, 2), (6, 12), (12, 3)]),
        (BLOCK_WORDS as i32, high),
        (i32::MAX, high),
        (-1, low),
        (i32::MIN, low),
    ];

    with_device(|device| {
        let idle = compiled("#version 460\nvoid main() {}");
        for (index, writes) in cases {
            let input = [index as u32];
            let mut expected = run(device, &idle, &input);
            for (word, value) in writes {
                expected[2 * BLOCK_WORDS + word] = value;
            }
            assert!(run(device, &robust, &input) == expected, "index {index}");
        }
    });
}

#[test]
fn the_replacements_for_amd_compute_what_its_extensions_say() {
    let source = "#version 460
        #extension GL_AMD_gcn_shader : require
        #extension GL_AMD_shader_ballot : require
        #extension GL_AMD_shader_trinary_minmax : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(local_size_x = 4) in;
        layout(binding = 0) readonly buffer Inputs { float inputs[12]; };
        layout(binding = 1) buffer Data { float results[4][9]; };
        void main() {
            uint own = gl_LocalInvocationIndex;
            vec3 v = vec3(inputs[3 * own], inputs[3 * own + 1], inputs[3 * own + 2]);
            results[own] = float[](
                mid3(v.x, v.y, v.z), cubeFaceIndexAMD(v),
                cubeFaceCoordAMD(v).x, cubeFaceCoordAMD(v).y,
                swizzleInvocationsAMD(v.x, uvec4(3, 0, 0, 2)),
                swizzleInvocationsMaskedAMD(v.x, uvec3(1, 0, 2)),
                writeInvocationAMD(v.x, 9.0, 2u), mbcntAMD(5ul), addInvocationsNonUniformAMD(v.x));
        }";
    let portable = converted(&compiled(source), Conversion::AmdToKhronos).unwrap();
    let input: [f32; 12] = [4., 1., 2., -4., 1., 2., 1., -4., 2., 2., 1., -4.];
    let expected: [[f32; 9]; 4] = [
        [2., 0., 0.25, 0.375, 2., 1., 4., 0., 3.],
        [1., 1., 0.75, 0.375, 4., 2., -4., 1., 3.],
        [1., 3., 0.625, 0.25, 4., 1., 9., 1., 3.],
        [1., 5., 0.25, 0.375, 1., 2., 2., 2., 3.],
    ];

    with_device(|device| {
        let results = run(device, &portable, &input.map(f32::to_bits));
        let found: Vec<f32> =
            results[BLOCK_WORDS..][..36].iter().copied().map(f32::from_bits).collect();
        assert_eq!(found, expected.as_flattened());
    });
}

/// `SPIRANT_PROGRAMS=300` makes a longer run.
#[test]
fn random_programs_give_the_same_results_once_converted() {
    let conversions = [
        Conversion::DeadMembers,
        Conversion::SwitchOverDescriptors,
        Conversion::RobustAccess,
        Conversion::UpgradeMemoryModel,
    ];
    let count = std::env::var("SPIRANT_PROGRAMS").map_or(4, |count| count.parse().unwrap());

    with_device(|device| {
        for seed in 0..count {
            let mut words = compiled(&plain(&generate(seed)));
            if seed % 2 == 1 {
                words = spirant::optimize(&words, Level::Performance).unwrap();
            }
            let mut rng = fastrand::Rng::with_seed(seed);
            let input = [0; INPUT_WORDS].map(|_| rng.u32(..16));
            let mut results = |words: &[u32]| {
                device.run(words, &specialization(seed), [&input[..]].into_iter()).unwrap()
            };

            let expected = results(&words);
            for conversion in conversions.clone() {
                match converted(&words, conversion) {
                    // Some programs use addresses, whose indices cannot be clamped.
                    Err(OptimizeError::Conversion(_)) => {}
                    result => words = result.unwrap(),
                }
            }
            assert!(results(&words) == expected, "seed {seed}");
        }
    });
}
