//! Checks that the lines and columns in debug information lie within the source that the module
//! embeds. NonSemantic.Shader.DebugInfo has the opcodes and operands of OpenCL.DebugInfo.100, with
//! constants in place of literals.

use rustc_hash::FxHashMap;
use spirant_spirv::NonSemanticShaderDebugInfo as Debug;

use crate::model::Set;
use crate::prelude::*;

/// Where an instruction has its place in the source, as indexes of words.
struct Places {
    source: usize,
    /// Pairs of a line and a column.
    positions: &'static [(usize, usize)],
}

fn places(opcode: Debug) -> Option<Places> {
    let (source, positions): (_, &[_]) = match opcode {
        Debug::DebugLine => (5, &[(6, 8), (7, 9)]),
        Debug::DebugLexicalBlock => (5, &[(6, 7)]),
        Debug::DebugTypeTemplateParameter => (8, &[(9, 10)]),
        Debug::DebugTypedef
        | Debug::DebugTypeEnum
        | Debug::DebugTypeComposite
        | Debug::DebugTypeMember
        | Debug::DebugGlobalVariable
        | Debug::DebugLocalVariable
        | Debug::DebugFunction
        | Debug::DebugFunctionDeclaration => (7, &[(8, 9)]),
        _ => return None,
    };
    Some(Places { source, positions })
}

pub fn check(cx: &Context<'_>) -> Check {
    let is_debug_set = |set: &Set| matches!(set, Set::ShaderDebugInfo(_) | Set::OpenClDebugInfo);
    if !cx.sets.values().any(is_debug_set) {
        return Ok(());
    }
    let is_debug = |instruction: &Instruction<'_>| {
        is!(instruction.op(), Op: ExtInst | ExtInstWithForwardRefsKHR)
            && cx.sets.get(&instruction.id(3)).is_some_and(is_debug_set)
    };

    // The length of each line, by `DebugSource`.
    let mut sources: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
    let mut latest = Id(0);
    for instruction in cx.module.instructions().filter(is_debug) {
        let opcode = Debug(instruction.word(4));
        if is!(opcode, Debug: DebugSource | DebugSourceContinued) {
            if opcode == Debug::DebugSource {
                latest = instruction.id(2);
            }
            let text =
                cx.arguments(instruction.id(if opcode == Debug::DebugSource { 6 } else { 5 }));
            // One string may serve many sources, so the work is not bounded by the module's size.
            cx.spend(4 * text.len())?;
            if !text.is_empty() {
                append(sources.entry(latest).or_insert_with(|| vec![0]), text);
            }
        } else if let Some(places) = places(opcode)
            && let Some(lengths) = sources.get(&instruction.id(places.source))
        {
            let has_literals = matches!(cx.sets[&instruction.id(3)], Set::OpenClDebugInfo);
            let value = |word| {
                let literal = instruction.word(word);
                if has_literals { literal.into() } else { cx.value(Id(literal)).unwrap_or(0) }
            };
            for &(line, column) in places.positions {
                within(lengths, value(line), value(column)).at(instruction)?;
            }
        }
    }
    Ok(())
}

fn within(lengths: &[u32], line: u64, column: u64) -> Check {
    let lines = lengths.len();
    ensure!(line <= lines as u64, "line {line} is beyond the {lines} lines of the embedded source");

    // Line 0 is no line. A column may be just past the end of its line.
    let Some(index) = line.checked_sub(1) else { return Ok(()) };
    let end = u64::from(lengths[index as usize]) + 1;
    ensure!(
        column <= end,
        "column {column} is beyond the end of line {line} of the embedded source"
    );
    Ok(())
}

/// Counts the bytes of more text into the lengths of its lines.
fn append(lengths: &mut Vec<u32>, text: &[u32]) {
    for byte in string_bytes(text) {
        match lengths.last_mut() {
            Some(length) if byte != b'\n' => *length += 1,
            _ => lengths.push(0),
        }
    }
}
