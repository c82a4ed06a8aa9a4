//! The libraries behind `diff`, `cfg`, `lint`, `reduce` and `objdump`.

mod damaged;
mod diff;
mod lint;
mod reduce;
mod reduce_source;

use proptest::test_runner::{RngAlgorithm, TestRng};
use spirant::Compiler;
use spirant::glsl::{DebugInfo, Optimization};
use spirant::spirv::{Grammar, Module};

/// A shader with a little of everything.
const SCENE: &str = include_str!("scene.frag");

fn parse(words: impl Into<Vec<u32>>) -> Module<'static> {
    Module::parse(words.into(), Grammar::builtin()).unwrap()
}

/// Compilers for plain, stripped and optimized modules, and for those with debug information.
fn compilers() -> [Compiler; 5] {
    [
        Compiler::new(),
        Compiler::new().names(spirant::glsl::Names::None),
        Compiler::new().optimize(Optimization::Performance),
        Compiler::new().debug_info(DebugInfo::Lines),
        Compiler::new().debug_info(DebugInfo::VariablesAndSource),
    ]
}

fn scenes() -> [Vec<u32>; 5] {
    compilers().map(|compiler| compiler.compile("scene.frag", SCENE).unwrap().words)
}

/// Gives numbers below the bound that it is called with.
fn random(seed: u8) -> impl FnMut(usize) -> usize {
    use proptest::prelude::*;
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    move |bound| rng.next_u32() as usize % bound
}
