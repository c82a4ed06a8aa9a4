//! Links a listing of SPIR-V.
//!
//! The module that is shown has no lines, and perhaps no names. A debug build of the same shader
//! has both, and is otherwise the same row of instructions, so each is read from its twin there.

use std::collections::BTreeMap;

use spirant::spirv::{Grammar, Id, Instruction, Module, Op};

use super::outline::Declaration;
use super::{Lines, NOWHERE, Outline, without_half};

/// The lines of comments above the first instruction.
const HEADER_LINES: usize = 5;

/// The origin of each line of the listing of `words`. There are none if `debug` has other code.
pub fn of_listing(outline: &Outline, listing: &str, words: &[u32], debug: &[u32]) -> Vec<Lines> {
    let parse = |words| Module::parse(words, Grammar::builtin());
    let (Ok(module), Ok(debug)) = (parse(words), parse(debug)) else { return Vec::new() };
    let Some(origins) = of_module(outline, &module, &debug) else { return Vec::new() };

    let mut links = vec![NOWHERE; HEADER_LINES];
    for (origin, height) in origins.into_iter().zip(heights(listing).split_off(HEADER_LINES)) {
        links.extend(std::iter::repeat_n(origin, height));
    }
    links
}

/// How many lines each comment or instruction takes, since a string may hold line breaks.
fn heights(listing: &str) -> Vec<usize> {
    let mut heights = vec![1];
    let mut is_in_string = false;
    let mut is_escaped = false;
    for byte in listing.bytes() {
        match (byte, heights.last_mut()) {
            (b'\n', Some(height)) if is_in_string => *height += 1,
            (b'\n', _) => heights.push(1),
            (b'"', _) if !is_escaped => is_in_string = !is_in_string,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    heights
}

/// Whether a debug build may have more of these than the module has.
fn is_debug(op: Op) -> bool {
    matches!(
        op,
        Op::String
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed
            | Op::Name
            | Op::MemberName
            | Op::Line
            | Op::NoLine
    )
}

fn code<'m>(module: &'m Module<'_>) -> impl Iterator<Item = Instruction<'m>> {
    module.instructions().filter(|instruction| !is_debug(instruction.op()))
}

/// The origin of each instruction.
fn of_module(outline: &Outline, module: &Module<'_>, debug: &Module<'_>) -> Option<Vec<Lines>> {
    // The first word holds the opcode and the length.
    let shape = |instruction: Instruction<'_>| instruction.word(0);
    if !code(module).map(shape).eq(code(debug).map(shape)) {
        return None;
    }

    let source = Source::new(outline, debug);
    let in_debug = source.origins();
    let mut origins = vec![NOWHERE; module.instruction_count()];
    let mut twins = BTreeMap::new();
    for (instruction, twin) in code(module).zip(code(debug)) {
        origins[instruction.index()] = in_debug[twin.index()];
        twins.extend(instruction.result_id().zip(twin.result_id()));
    }

    // Names and decorations go where their targets do.
    for instruction in module.declarations() {
        let target = twins.get(&instruction.id(1)).copied();
        let origin = match instruction.op() {
            Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString => {
                target.and_then(|id| Some(in_debug[debug.def_index(id)?]))
            }
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString => {
                target.and_then(|id| source.member(id, instruction.word(2)))
            }
            _ => continue,
        };
        origins[instruction.index()] = origin.unwrap_or(NOWHERE);
    }
    Some(origins)
}

/// What a debug build says of its shader.
struct Source<'s> {
    outline: &'s Outline,
    module: &'s Module<'s>,
    /// By id and member.
    names: BTreeMap<(Id, Option<u32>), String>,
}

impl<'s> Source<'s> {
    fn new(outline: &'s Outline, module: &'s Module<'s>) -> Source<'s> {
        let mut names = BTreeMap::new();
        for name in module.declarations() {
            match name.op() {
                Op::Name => names.insert((name.id(1), None), name.string(2)),
                Op::MemberName => names.insert((name.id(1), Some(name.word(2))), name.string(3)),
                _ => continue,
            };
        }
        Source { outline, module, names }
    }

    fn name(&self, id: Id) -> &str {
        self.names.get(&(id, None)).map_or("", String::as_str)
    }

    fn global(&self, id: Id) -> Option<&'s Declaration> {
        let globals = &self.outline.globals;
        globals.get(self.name(id)).or_else(|| globals.get(without_half(self.name(id))))
    }

    fn member(&self, structure: Id, index: u32) -> Option<Lines> {
        let name = self.names.get(&(structure, Some(index)))?;
        Some(self.global(structure)?.inner.get(name)?.lines)
    }

    /// The variable of a block that has no name of its own goes where the block does.
    fn declared(&self, instruction: Instruction<'_>) -> Option<Lines> {
        let mut id = instruction.result_id()?;
        if instruction.op() == Op::Variable && self.name(id).is_empty() {
            id = self.module.def(instruction.result_type()?)?.id(3);
        }
        Some(self.global(id)?.lines)
    }

    /// The origin of each instruction. Code whose line is not known, as under WebGPU, goes to the
    /// whole of its function.
    fn origins(&self) -> Vec<Lines> {
        let has_lines = !self.outline.is_renumbered
            && self.module.instructions().any(|instruction| instruction.op() == Op::Line);
        let mut origins: Vec<Lines> = Vec::new();
        origins.extend(self.module.declarations().map(|one| self.declared(one).unwrap_or(NOWHERE)));

        let mut function = None;
        let mut line = None;
        for instruction in self.module.instructions().skip(origins.len()) {
            let id = instruction.result_id().unwrap_or_default();
            match instruction.op() {
                Op::Function => function = self.global(id),
                Op::Line => line = Some(instruction.word(2)),
                Op::NoLine | Op::Label | Op::FunctionEnd => line = None,
                _ => {}
            }
            let known = match instruction.op() {
                Op::Function => function.map(|function| function.line).or(line),
                Op::Variable | Op::FunctionParameter => {
                    function.and_then(|function| Some(function.inner.get(self.name(id))?.line))
                }
                _ => line,
            };
            origins.push(match has_lines {
                true => known.map_or(NOWHERE, |line| [line, line]),
                false => function.map_or(NOWHERE, |function| function.lines),
            });
        }
        origins
    }
}
