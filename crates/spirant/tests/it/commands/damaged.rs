//! No damage to a module makes a tool panic.

use spirant::cfg::{GraphOptions, graphviz};
use spirant::diff::{DiffOptions, diff};
use spirant::reduce::{ReduceOptions, reduce_module};
use spirant::spirv::{Grammar, HEADER_WORDS, Module};

use super::{parse, random, scenes};

/// Changes a few operands, and drops, repeats or moves a few instructions.
fn damaged(module: &Module<'_>, random: &mut impl FnMut(usize) -> usize) -> Vec<u32> {
    let mut instructions: Vec<Vec<u32>> =
        module.instructions().map(|inst| inst.words().to_vec()).collect();
    for _ in 0..1 + random(6) {
        let at = random(instructions.len());
        let other = random(instructions.len());
        match random(6) {
            0 => drop(instructions.remove(at)),
            1 => instructions.swap(at, other),
            2 => {
                instructions[at][0] =
                    instructions[at][0] & 0xFFFF_0000 | instructions[other][0] & 0xFFFF
            }
            _ => {
                let word = random(instructions[at].len());
                if word > 0 {
                    instructions[at][word] = 1 + random(module.header().bound as usize + 2) as u32;
                }
            }
        }
    }
    [&module.words()[..HEADER_WORDS], &instructions.concat()].concat()
}

#[test]
fn each_tool_gives_a_result_or_an_error() {
    let rounds = std::env::var("SPIRANT_DAMAGED").map_or(60, |count| count.parse().unwrap());
    let mut random = random(5);
    let mut results = [0; 3];
    for original in scenes().map(parse) {
        for _ in 0..rounds {
            let words = damaged(&original, &mut random);
            let module = Module::parse(&words[..], Grammar::builtin()).unwrap();
            let options = DiffOptions::default().with_id_map(true);
            for (old, new) in [(&original, &module), (&module, &original)] {
                results[0] +=
                    diff(old, new, &options).map_or(0, |found| found.to_string().len().min(1));
            }
            results[1] +=
                usize::from(graphviz(&module, &GraphOptions::default().code(true)).is_ok());
            results[2] += usize::from(spirant::lint::lint(&module).is_ok());
            let _ = spirant::objdump::sources(&module);

            let mut is_first = true;
            let mut test = |_: &[u32]| (std::mem::take(&mut is_first) || random(3) == 0).into();
            let _ = reduce_module(&words, &ReduceOptions::default(), &mut test);
        }
    }
    assert!(results.iter().all(|&count| count > rounds), "{results:?}");
}
