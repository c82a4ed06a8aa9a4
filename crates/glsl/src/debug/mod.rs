//! Debug information, which is added to a finished module.
//!
//! The code generator only leaves marks (see [`mark`]). This pass replaces them with `OpLine`, or
//! with the instructions of NonSemantic.Shader.DebugInfo.100, and takes types and scopes from the
//! module and the syntax tree.

mod describe;
mod files;
mod scopes;
mod settings;
mod types;

use std::error::Error;

use files::Files;
use settings::Settings;
use spirant_spirv::{
    Grammar, HEADER_WORDS, Id, Instruction, Literal, Module, Op, Section, SourceLanguage, Version,
    module_words,
};
use spirant_syntax::{Diagnostic, FileId, Session, Span, Symbol};

use crate::limits::MAX_ID_BOUND;
use crate::{DebugInfo, Options};

/// Says that the code after it comes from `span`.
pub fn mark(code: &mut Section, span: Span) {
    code.line(Id(0), Literal(span.start), Literal(0));
}

/// Says that `span` declares a function, a variable or a constant. It stands just before the
/// `OpFunction`, among the globals after the definition, or where the local comes into scope. A
/// structure has one for each member.
pub fn mark_declaration(code: &mut Section, id: Id, name: Option<Symbol>, span: Span) {
    code.line(id, Literal(span.start), Literal(name.map_or(0, |name| name.0 + 1)));
}

#[derive(Clone, Copy)]
struct Mark {
    subject: Option<Id>,
    name: Option<Symbol>,
    span: Span,
}

impl Mark {
    fn read(instruction: Instruction<'_>) -> Option<Self> {
        (instruction.op() == Op::Line).then(|| Self {
            subject: Some(instruction.id(1)).filter(|id| id.0 != 0),
            name: instruction.word(3).checked_sub(1).map(Symbol),
            span: Span::token(instruction.word(2)),
        })
    }
}

/// A module without its marks, and where each of its instructions comes from.
pub fn take_marks(words: &[u32]) -> (Vec<u32>, Vec<Span>) {
    let Ok(module) = Module::parse(words, Grammar::builtin()) else {
        return (words.to_vec(), Vec::new());
    };
    let mut plain = words[..HEADER_WORDS].to_vec();
    let mut spans = Vec::new();
    let mut span = Span::NONE;
    for instruction in module.instructions() {
        match Mark::read(instruction) {
            Some(mark) => span = mark.span,
            None => {
                plain.extend(instruction.words());
                spans.push(span);
            }
        }
    }
    (plain, spans)
}

struct Ids(u32);

impl Ids {
    fn next(&mut self) -> Id {
        self.0 += 1;
        Id(self.0 - 1)
    }
}

/// The parts of a module between which debug information goes.
#[derive(Default)]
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

fn copy(section: &mut Section, instruction: Instruction<'_>) {
    let mut writer = section.begin(instruction.op());
    for &word in &instruction.words()[1..] {
        writer.push(Literal(word));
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

/// Replaces the marks of a module. `end` is the end of its main file.
#[inline]
pub fn add(
    words: Vec<u32>,
    session: &Session,
    end: Span,
    options: &Options,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    if options.debug_info == DebugInfo::None {
        return Ok(words);
    }
    let main = session.sources.position(end).map_or(FileId(0), |position| position.file);
    replace_marks(&words, session, main, options)
        .map_err(|error| Box::new(Diagnostic::error(Span::NONE, error.to_string())))
}

fn replace_marks(
    words: &[u32],
    session: &Session,
    main: FileId,
    options: &Options,
) -> Result<Vec<u32>, Box<dyn Error>> {
    let level = options.debug_info;
    let module = Module::parse(words, Grammar::builtin())?;
    let is_function_start = |it: &Instruction<'_>| {
        let subject = Mark::read(*it).and_then(|mark| module.def(mark.subject?));
        subject.unwrap_or(*it).op() == Op::Function
    };
    let first_function = module
        .instructions()
        .find(is_function_start)
        .map_or(module.instruction_count(), Instruction::index);
    let mut parts = Parts::default();
    let mut source = None;

    for instruction in module.instructions().take(first_function) {
        let part = match instruction.op() {
            Op::Line => continue,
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
        copy(part, instruction);
    }

    let settings = Settings::new(options);
    let has_processes = module.header().version > Version::V1_0;
    if has_processes {
        for process in settings.processes() {
            parts.names.module_processed(&process);
        }
    }

    let mut ids = Ids(module.header().bound);
    let mut files = Files::new(session, main, &mut ids);
    match source {
        Some((language, version)) => {
            add_lines(&module, first_function, &mut files, &mut ids, &mut parts.functions);
            let heading = if has_processes { String::new() } else { settings.comments() };
            files.write_sources(language, version, &heading, &mut parts.strings);
        }
        None => {
            ids = describe::describe(
                &module,
                first_function,
                files,
                ids,
                level,
                &settings,
                &mut parts,
            )
        }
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

fn add_lines(
    module: &Module<'_>,
    first: usize,
    files: &mut Files<'_>,
    ids: &mut Ids,
    code: &mut Section,
) {
    let mut wanted = None;
    let mut stated = None;
    let mut previous = Op::Nop;
    for instruction in module.instructions().skip(first) {
        if let Some(mark) = Mark::read(instruction) {
            wanted = files
                .place(mark.span, ids)
                .map(|place| (files[place.file].name_id, place.line))
                .or(wanted);
            continue;
        }

        let op = instruction.op();
        if matches!(op, Op::Label | Op::Function) {
            stated = None;
        }
        if let Some((file, line)) =
            wanted.filter(|_| wanted != stated && can_follow_note(previous, op))
        {
            code.line(file, Literal(line), Literal(0));
            stated = wanted;
        }
        copy(code, instruction);
        previous = op;
    }
}
