//! The report of a broken rule.

use std::fmt;

use spirant_analysis::sources::SourceLines;
use spirant_asm::{Names, instruction_text};
use spirant_spirv::{Id, Instruction, Module, ParseError};

use crate::category::RuleCategory;
use crate::fault::{Details, Fault, Place};
use crate::options::Options;

/// Longer instructions are cut short in a report.
const MAX_TEXT: usize = 400;

/// Why a module is not valid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValidationError {
    /// The rule in words. Ids have the names that the disassembler gives them.
    pub message: String,
    /// What the rule is about.
    pub category: RuleCategory,
    /// The identifier of the rule in the Vulkan specification, when the target is Vulkan and there
    /// is one.
    pub vuid: Option<String>,
    /// The instruction that breaks the rule, unless it is about the module as a whole.
    pub instruction: Option<InstructionText>,
    /// Where that instruction came from, if the module says.
    pub source: Option<Box<SourceLine>>,
}

/// An instruction and its place in the module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstructionText {
    /// The position among the module's instructions, from 0.
    pub index: usize,
    /// The offset in words from the start of the module.
    pub word: usize,
    /// The disassembly, with friendly names.
    pub text: String,
}

/// A place in a source file, from `OpLine` or `DebugLine`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u32,
    /// The line, if the module embeds its source.
    pub text: Option<String>,
}

impl ValidationError {
    pub(crate) fn explain(fault: Fault, module: &Module<'_>, options: &Options) -> ValidationError {
        let Details { message, vuid, place, category } = *fault.0;
        let names = if options.raw_ids { Names::default() } else { Names::new(module) };
        let blamed = place.and_then(|place| match place {
            Place::Index(index) => Some(module.instruction(index)),
            Place::Definition(id) => module.def(id),
        });

        // A standalone rule is written short, as `None-04633`. Any other has its group in front.
        let group = if vuid.matches('-').count() == 1 { "StandaloneSpirv-" } else { "" };
        ValidationError {
            message: with_names(&message, &names),
            category: category.unwrap_or(RuleCategory::Data),
            vuid: (options.target_env.is_vulkan() && !vuid.is_empty())
                .then(|| format!("VUID-{group}{vuid}")),
            instruction: blamed.map(|blamed| InstructionText {
                index: blamed.index(),
                word: blamed.offset(),
                text: shortened(&instruction_text(module, &names, blamed)),
            }),
            source: blamed.and_then(|blamed| source_line(module, blamed)).map(Box::new),
        }
    }
}

/// Cuts text that is too long for a report.
fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_TEXT) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text.into(),
    }
}

/// Replaces each `%` with a number by `%` with a name.
fn with_names(message: &str, names: &Names) -> String {
    let mut parts = message.split('%');
    let mut named = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        let name = digits.parse().map_or_else(|_| digits.into(), |id| names.name(Id(id)));
        named.extend(["%", shortened(name.trim_start_matches('%')).as_str(), rest]);
    }
    named
}

/// Where an instruction came from, according to the latest line marker in its block.
fn source_line(module: &Module<'_>, blamed: Instruction<'_>) -> Option<SourceLine> {
    let lines = SourceLines::read(module);
    let position = lines.position(blamed.index())?;
    Some(SourceLine {
        file: lines.file_name(position),
        line: position.line,
        column: position.column,
        text: lines.text(position).map(shortened),
    })
}

impl From<ParseError> for ValidationError {
    fn from(error: ParseError) -> ValidationError {
        ValidationError {
            message: error.to_string(),
            category: RuleCategory::Encoding,
            vuid: None,
            instruction: None,
            source: None,
        }
    }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(vuid) = &self.vuid {
            write!(f, " [{vuid}]")?;
        }
        if let Some(InstructionText { index, text, .. }) = &self.instruction {
            write!(f, "\n  instruction {}: {text}", index + 1)?;
        }
        if let Some(source) = &self.source {
            write!(f, "\n  from {}:{}", source.file.escape_debug(), source.line)?;
            if let Some(text) = &source.text {
                write!(f, ": {}", text.trim())?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for ValidationError {}
