//! Checks that the lines and columns in shader debug information lie within the source that the
//! module embeds.

use rustc_hash::FxHashMap;
use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use super::Set;
use crate::prelude::*;

pub fn check(cx: &Context<'_>) -> Check {
    let is_debug_set = |set: &Set| matches!(set, Set::ShaderDebugInfo(_));
    if !cx.sets.values().any(is_debug_set) {
        return Ok(());
    }

    // The length of each line, by `DebugSource`.
    let mut sources: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
    let mut latest = Id(0);
    let is_debug = |it: &Instruction<'_>| {
        is!(it.op(), Op: ExtInst | ExtInstWithForwardRefsKHR)
            && cx.sets.get(&it.id(3)).is_some_and(is_debug_set)
    };
    for it in cx.module.instructions().filter(is_debug) {
        let (source, places): (usize, &[(usize, usize)]) = match Debug(it.word(4)) {
            opcode @ (Debug::DebugSource | Debug::DebugSourceContinued) => {
                let text = cx.arguments(it.id(if opcode == Debug::DebugSource { 6 } else { 5 }));
                if opcode == Debug::DebugSource {
                    latest = it.id(2);
                }
                // One string may serve many sources.
                cx.spend(4 * text.len())?;
                if !text.is_empty() {
                    append(sources.entry(latest).or_insert_with(|| vec![0]), text);
                }
                continue;
            }
            Debug::DebugLine => (5, &[(6, 8), (7, 9)]),
            Debug::DebugLexicalBlock => (5, &[(6, 7)]),
            Debug::DebugTypeTemplateParameter => (8, &[(9, 10)]),
            Debug::DebugTypedef
            | Debug::DebugTypeEnum
            | Debug::DebugTypeComposite
            | Debug::DebugTypeMember => (7, &[(8, 9)]),
            Debug::DebugGlobalVariable
            | Debug::DebugLocalVariable
            | Debug::DebugFunction
            | Debug::DebugFunctionDeclaration => (7, &[(8, 9)]),
            _ => continue,
        };
        let Some(lengths) = sources.get(&it.id(source)) else { continue };

        for &(line, column) in places {
            let [line, column] = [line, column].map(|word| cx.value(it.id(word)).unwrap_or(0));
            ensure_at!(
                it,
                line <= lengths.len() as u64,
                "line {line} is beyond the {} lines of the embedded source",
                lengths.len()
            );

            let end = line
                .checked_sub(1)
                .map_or(u64::MAX, |index| u64::from(lengths[index as usize]) + 1);
            ensure_at!(
                it,
                column <= end,
                "column {column} is beyond the end of line {line} of the embedded source"
            );
        }
    }
    Ok(())
}

fn append(lengths: &mut Vec<u32>, text: &[u32]) {
    for byte in string_bytes(text) {
        match lengths.last_mut() {
            Some(length) if byte != b'\n' => *length += 1,
            _ => lengths.push(0),
        }
    }
}
