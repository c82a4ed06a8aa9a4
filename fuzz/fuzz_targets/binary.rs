//! No tool that reads a module panics or hangs on any bytes.

#![no_main]

use spirant::asm::{DisassembleOptions, bytes_from_hex_stream, disassemble};
use spirant::opt::{self, KeepDebug, Level, LinkOptions, Pass};
use spirant::spirv::{Grammar, Module, TargetEnv};
use spirant::val;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spirant_fuzz::mutate_module(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    bytes_from_hex_stream(bytes);
    let parse = || Module::from_bytes(bytes, Grammar::builtin());
    let (Ok(module), Ok(twin)) = (parse(), parse()) else { return };
    // The generator word means nothing to the tools, so it picks the options.
    let choice = module.header().generator as usize;
    let [nested_indent, reorder_blocks, comments, handle_unknown_opcodes] =
        [1, 2, 4, 8].map(|bit| choice & bit == 0);
    let layout = DisassembleOptions::default()
        .nested_indent(nested_indent)
        .reorder_blocks(reorder_blocks)
        .comments(comments)
        .handle_unknown_opcodes(handle_unknown_opcodes);
    let _ = disassemble(&module, &layout);
    for env in [TargetEnv::default(), TargetEnv::ALL[choice % TargetEnv::ALL.len()]] {
        let _ = val::validate_module(&module, &val::Options::new(env))
            .map_err(|error| error.to_string());
    }
    let _ = spirant::reflect::reflect_module(&module);
    let passes = vec![
        Pass::SetSpecConstants(vec![(0, "1".into())]),
        Pass::FreezeSpecConstants,
        Pass::FoldSpecConstants,
        Pass::Optimize(Level::Performance),
        Pass::TrimInterfaces,
        Pass::StripDebug(KeepDebug::InterfaceNames),
    ];
    let _ = opt::optimize_module(&module, &opt::OptimizeOptions::default().passes(passes));
    let _ = opt::link(&[module, twin], &LinkOptions::default().allow_partial_linkage(true));
});
