//! What the fuzz targets share.

mod modules;
mod sources;

pub use modules::mutate_module;
pub use sources::{cross_sources, mutate_source};
use spirant::opt::{self, KeepDebug, Level, OptimizeOptions, Pass};
use spirant::val;

/// Asserts that a module which is valid stays so under each level, and once stripped and
/// renumbered.
pub fn check_optimizer(words: &[u32], validation: &val::Options) {
    let stripped = [
        Pass::StripNonSemantic,
        Pass::StripDebug(KeepDebug::InterfaceNames),
        Pass::CanonicalizeIds,
    ];
    let reshaped = [Pass::RemoveDuplicates, Pass::WrapKills];
    for (first, level) in
        [(&[][..], Level::Performance), (&stripped, Level::Size), (&reshaped, Level::Size)]
    {
        let passes = [first, &[Pass::Optimize(level)]].concat();
        let options = OptimizeOptions::default().passes(passes);
        let result =
            opt::optimize(words, &options).unwrap_or_else(|error| panic!("{options:?}: {error}"));
        val::validate(&result, validation).unwrap_or_else(|error| panic!("{options:?}: {error}"));
    }
}

/// Gives numbers below the bound that it is called with.
fn random(seed: u32) -> impl FnMut(usize) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    move |bound| rng.usize(..bound.max(1))
}

/// Puts a mutant in the fuzzer's buffer, or has the fuzzer make one.
fn deliver(mutant: Option<Vec<u8>>, data: &mut [u8], size: usize, max_size: usize) -> usize {
    match mutant.filter(|bytes| bytes.len() <= max_size) {
        Some(bytes) => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}
