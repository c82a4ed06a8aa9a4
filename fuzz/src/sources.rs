//! Gives libFuzzer the changes that the generator of mutants makes to GLSL.

use spirant_shadergen::mutate;
use spirant_shadergen::random::Random;

pub fn mutate_source(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    // One time in eight, and for what is no text, libFuzzer changes the bytes instead.
    let text =
        str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty() && !random.one_in(8));
    let mutant = text.map(|text| mutate::mutate(text, &mut random).into_bytes());
    crate::deliver(mutant, data, size, max_size)
}

pub fn cross_sources(first: &[u8], second: &[u8], out: &mut [u8], seed: u32) -> usize {
    let [first, second] = [first, second].map(String::from_utf8_lossy);
    let mutant = mutate::with_line(&first, &second, &mut Random::new(seed.into()));
    let size = mutant.len().min(out.len());
    out[..size].copy_from_slice(&mutant.as_bytes()[..size]);
    size
}
