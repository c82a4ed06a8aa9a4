//! The source text that a module embeds, and the line that each instruction came from.
//!
//! Both come in two forms: the debug instructions of SPIR-V §3.3.2, and those of
//! NonSemantic.Shader.DebugInfo.100.

use std::cell::OnceCell;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{
    Id, Instruction, Module, NonSemanticShaderDebugInfo as Debug, Op, append_string,
};

/// A file's name is cut off after this many words in a report of a line.
const MAX_NAME_WORDS: usize = 256;
/// Many files may share one string. Together they may have this many times the module's words.
const MAX_GROWTH: usize = 16;

/// A source file that a module names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmbeddedSource {
    /// The `OpString` with its name.
    pub file: Option<Id>,
    /// Its name as the compiler wrote it, which may be empty or any path.
    pub name: Vec<u8>,
    /// Its contents, or nothing if the module has only the name.
    pub text: Vec<u8>,
}

/// The source files of a module repeat its strings more often than its size justifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMuchSource;

impl fmt::Display for TooMuchSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the source files are more than {MAX_GROWTH} times as large as the module")
    }
}

impl std::error::Error for TooMuchSource {}

/// The imports of the set of shader debug information.
struct DebugSets(FxHashSet<Id>);

impl DebugSets {
    fn read(module: &Module<'_>) -> DebugSets {
        let is_debug_set = |import: &Instruction<'_>| {
            import.op() == Op::ExtInstImport && import.string(2).starts_with(Debug::IMPORT_NAME)
        };
        DebugSets(module.declarations().filter(is_debug_set).map(|import| import.id(1)).collect())
    }

    fn opcode(&self, instruction: Instruction<'_>) -> Option<Debug> {
        let is_debug = instruction.op() == Op::ExtInst && self.0.contains(&instruction.id(3));
        is_debug.then(|| Debug(instruction.word(4)))
    }
}

fn words_from(instruction: Instruction<'_>, start: usize) -> &[u32] {
    instruction.words().get(start..).unwrap_or_default()
}

/// The words of an `OpString`.
fn string_words<'m>(module: &'m Module<'_>, id: Id) -> Option<&'m [u32]> {
    module.def(id).filter(|def| def.op() == Op::String).map(|def| words_from(def, 2))
}

/// One entry for each `OpSource` and `DebugSource`, in the order of the module.
pub fn embedded_sources(module: &Module<'_>) -> Result<Vec<EmbeddedSource>, TooMuchSource> {
    let sets = DebugSets::read(module);
    let string = |id| string_words(module, id).unwrap_or_default();
    let mut words_left = module.words().len() * MAX_GROWTH;
    let mut sources: Vec<EmbeddedSource> = Vec::new();

    for instruction in module.declarations() {
        // The file is `None` for a continuation.
        let (file, text) = match (instruction.op(), sets.opcode(instruction)) {
            (Op::Source, _) => (Some(instruction.id(3)), words_from(instruction, 4)),
            (Op::SourceContinued, _) => (None, words_from(instruction, 1)),
            (_, Some(Debug::DebugSource)) => (Some(instruction.id(5)), string(instruction.id(6))),
            (_, Some(Debug::DebugSourceContinued)) => (None, string(instruction.id(5))),
            _ => continue,
        };
        let name_words = file.map_or(&[][..], string);
        words_left = words_left.checked_sub(name_words.len() + text.len()).ok_or(TooMuchSource)?;

        if let Some(file) = file {
            let mut name = Vec::new();
            append_string(name_words, &mut name);
            let file = (file != Id(0)).then_some(file);
            sources.push(EmbeddedSource { file, name, text: Vec::new() });
        }
        if let Some(source) = sources.last_mut() {
            append_string(text, &mut source.text);
        }
    }
    Ok(sources)
}

/// A place in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The `OpString` with the file's name.
    pub file: Id,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u32,
}

/// Where the instructions of a module came from.
pub struct SourceLines<'m> {
    module: &'m Module<'m>,
    sets: DebugSets,
    /// The position that holds from each of these instructions on, in order.
    changes: Vec<(usize, Option<Position>)>,
    /// The text of each line by its file and number. It is read when it is first asked for.
    texts: OnceCell<FxHashMap<(Id, u32), String>>,
}

impl<'m> SourceLines<'m> {
    /// Reads `OpLine` and `DebugLine`. Each reaches to the next marker, or the end of its block.
    pub fn read(module: &'m Module<'m>) -> SourceLines<'m> {
        let sets = DebugSets::read(module);
        let number =
            |id| module.def(id).filter(|def| def.op() == Op::Constant).map(|def| def.word(3));
        let debug_line = |marker: Instruction<'_>| {
            let file = module.def(marker.id(5))?.id(5);
            Some(Position { file, line: number(marker.id(6))?, column: number(marker.id(8))? })
        };

        let mut changes = Vec::new();
        let mut current = None;
        for marker in module.instructions() {
            let position = match (marker.op(), sets.opcode(marker)) {
                (Op::Line, _) => Some(Position {
                    file: marker.id(1),
                    line: marker.word(2),
                    column: marker.word(3),
                }),
                (_, Some(Debug::DebugLine)) => debug_line(marker),
                (Op::NoLine | Op::Label | Op::FunctionEnd, _) | (_, Some(Debug::DebugNoLine)) => {
                    None
                }
                _ => continue,
            };
            let position =
                position.filter(|position| string_words(module, position.file).is_some());
            if std::mem::replace(&mut current, position) != position {
                changes.push((marker.index() + 1, position));
            }
        }
        SourceLines { module, sets, changes, texts: OnceCell::new() }
    }

    /// Where the instruction at an index came from, if the module says.
    pub fn position(&self, instruction: usize) -> Option<Position> {
        let earlier = self.changes.partition_point(|&(start, _)| start <= instruction);
        self.changes[..earlier].last()?.1
    }

    /// Whether an instruction only says where the following ones came from.
    pub fn is_marker(&self, instruction: Instruction<'_>) -> bool {
        matches!(instruction.op(), Op::Line | Op::NoLine)
            || matches!(self.sets.opcode(instruction), Some(Debug::DebugLine | Debug::DebugNoLine))
    }

    /// The name of a position's file.
    pub fn file_name(&self, position: Position) -> String {
        let words = string_words(self.module, position.file).unwrap_or_default();
        spirant_spirv::string_from_words(&words[..words.len().min(MAX_NAME_WORDS)])
    }

    /// The line of a position, if the module embeds its file.
    pub fn text(&self, position: Position) -> Option<&str> {
        let texts = self.texts.get_or_init(|| number_lines(self.module));
        texts.get(&(position.file, position.line)).map(String::as_str)
    }
}

/// Compilers put `#line` into embedded source to make up for text that they prepend. So of two
/// lines with one number, the later counts.
fn number_lines(module: &Module<'_>) -> FxHashMap<(Id, u32), String> {
    let mut texts = FxHashMap::default();
    for source in embedded_sources(module).unwrap_or_default() {
        let Some(file) = source.file else { continue };
        let mut number = 1u32;
        for line in String::from_utf8_lossy(&source.text).lines() {
            let directive = line
                .strip_prefix("#line ")
                .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
            if directive.is_none() {
                texts.insert((file, number), line.to_owned());
            }
            number = directive.unwrap_or(number.saturating_add(1));
        }
    }
    texts
}
