//! What the fuzz targets share.

mod modules;
mod sources;

pub use modules::mutate_module;
pub use sources::{cross_sources, mutate_source};
use spirant::opt::{
    self, Conversion, KeepDebug, Level, OptimizeError, OptimizeOptions, PASS_FLAGS, Pass,
};
use spirant::val;

/// Asserts that a module which is valid stays so under each level, once stripped and renumbered,
/// and under single passes.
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
    check_single_passes(words);
}

/// Runs one flag alone, and then several in a row. The module decides which.
fn check_single_passes(words: &[u32]) {
    let mut below = random(words.iter().fold(0, |sum, &word| word ^ sum.rotate_left(5)));
    for count in [1, 2 + below(12)] {
        let flags = (0..count).map(|_| &PASS_FLAGS[below(PASS_FLAGS.len())]);
        let passes: Vec<Pass> = flags.flat_map(|flag| flag.example_passes()).collect();
        let may_become_invalid = passes.iter().any(|pass| match pass {
            Pass::Convert(conversion) => matches!(
                conversion,
                Conversion::MaximalReconvergence(true) | Conversion::PackStructure(..)
            ),
            _ => matches!(pass, Pass::SetSpecConstants(_) | Pass::FreezeSpecConstants),
        });

        // The optimizer validates its result.
        let options = OptimizeOptions::default().passes(passes);
        match opt::optimize(words, &options) {
            Ok(_) | Err(OptimizeError::Option(_) | OptimizeError::Conversion(_)) => {}
            Err(OptimizeError::InvalidOutput(..)) if may_become_invalid => {}
            Err(error) => panic!("{options:?}: {error}"),
        }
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
