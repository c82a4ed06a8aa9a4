//! Debug information, which is added to a finished module.
//!
//! The code generator only leaves [`Marks`] beside the module. This pass turns them into `OpLine`,
//! or into the instructions of NonSemantic.Shader.DebugInfo.100, and takes types and scopes from
//! the module and the syntax tree.

mod describe;
mod files;
mod functions;
mod marks;
mod scopes;
mod settings;
mod types;

use files::Files;
pub use marks::{Code, Mark, Marks};
use settings::Settings;
use spirant_spirv::{
    Grammar, Id, Literal, Module, Op, Section, SourceLanguage, Version, module_words,
};
use spirant_syntax::{FileId, Session, Span};

use crate::limits::MAX_ID_BOUND;
use crate::{DebugInfo, Options};

/// The next id that is free.
struct Ids(u32);

impl Ids {
    fn next(&mut self) -> Id {
        self.0 += 1;
        Id(self.0 - 1)
    }
}

/// The parts of a module between which debug information goes.
struct Parts {
    capabilities: Section,
    extensions: Section,
    /// From the imports to the execution modes.
    head: Section,
    strings: Section,
    /// The names, and after them the options of the compilation.
    names: Section,
    /// From the decorations to the last global.
    declarations: Section,
    functions: Section,
}

impl Parts {
    /// With room for what a module of so many words is likely to become.
    fn new(words: usize) -> Self {
        Self {
            capabilities: Section::with_capacity(32),
            extensions: Section::new(),
            head: Section::with_capacity(64),
            strings: Section::with_capacity(256),
            names: Section::with_capacity(256),
            declarations: Section::with_capacity(words / 2),
            functions: Section::with_capacity(words * 3 / 2),
        }
    }
}

/// Whether a line or a scope may be stated between an instruction and the one before it.
fn can_follow_note(previous: Op, op: Op) -> bool {
    !matches!(previous, Op::SelectionMerge | Op::LoopMerge)
        && !matches!(
            op,
            Op::FunctionParameter
                | Op::Label
                | Op::Variable
                | Op::UntypedVariableKHR
                | Op::Phi
                | Op::FunctionEnd
        )
}

/// The module with the debug information that the options ask for. `end` is the end of its main
/// file.
#[inline(never)]
pub fn add(
    words: &[u32],
    marks: &Marks,
    session: &Session,
    end: Span,
    options: &Options,
) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let level = options.debug_info;
    let main = session.sources.position(end).map_or(FileId(0), |position| position.file);
    let module = Module::parse(words, Grammar::builtin())?;
    let mut parts = Parts::new(words.len());
    let mut source = None;

    for instruction in module.declarations() {
        let part = match instruction.op() {
            // This one is written again, with its file and its text.
            Op::Source if level == DebugInfo::Lines => {
                source = Some((SourceLanguage(instruction.word(1)), Literal(instruction.word(2))));
                continue;
            }
            Op::Capability => &mut parts.capabilities,
            Op::Extension => &mut parts.extensions,
            Op::ExtInstImport
            | Op::MemoryModel
            | Op::EntryPoint
            | Op::ExecutionMode
            | Op::ExecutionModeId => &mut parts.head,
            Op::String | Op::Source | Op::SourceExtension => &mut parts.strings,
            Op::Name | Op::MemberName => &mut parts.names,
            _ => &mut parts.declarations,
        };
        part.append_words(instruction.words());
    }

    let settings = Settings::new(options);
    // `OpModuleProcessed` is new in SPIR-V 1.1.
    let has_processes = module.header().version > Version::V1_0;
    if has_processes {
        for process in settings.processes() {
            parts.names.module_processed(&process);
        }
    }

    let mut ids = Ids(module.header().bound);
    let mut files = Files::new(session, main, &options.debug_notes, &mut ids);
    match source {
        Some((language, version)) => {
            add_lines(&module, marks, &mut files, &mut ids, &mut parts.functions);
            let heading = if has_processes { String::new() } else { settings.comments() };
            files.write_sources(language, version, &heading, &mut parts.strings);
        }
        None => ids = describe::describe(&module, marks, files, ids, level, &settings, &mut parts),
    }

    if ids.0 > MAX_ID_BOUND {
        return Err(format!(
            "with debug information, the module has more ids than the limit of {MAX_ID_BOUND}"
        )
        .into());
    }

    let Parts { capabilities, extensions, head, strings, names, declarations, functions } = &parts;
    Ok(module_words(
        module.header().version,
        ids.0,
        &[capabilities, extensions, head, strings, names, declarations, functions],
    )?)
}

/// Copies the functions, with an `OpLine` wherever the line changes.
fn add_lines(
    module: &Module<'_>,
    marks: &Marks,
    files: &mut Files<'_>,
    ids: &mut Ids,
    code: &mut Section,
) {
    let mut wanted = None;
    let mut stated = None;
    let mut previous = Op::Nop;
    for marked in marks.in_functions(module) {
        for mark in marked.marks() {
            if let Some(place) = files.place(mark.span, ids) {
                wanted = Some((files[place.file].name_id, place.line));
            }
        }

        let op = marked.instruction.op();
        // A line holds only to the end of its block.
        if matches!(op, Op::Label | Op::Function) {
            stated = None;
        }
        if let Some((file, line)) = wanted
            && wanted != stated
            && can_follow_note(previous, op)
        {
            code.line(file, Literal(line), Literal(0));
            stated = wanted;
        }
        code.append_words(marked.instruction.words());
        previous = op;
    }
}
