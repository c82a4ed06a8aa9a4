//! Finds derivatives in divergent control flow, where they are undefined (SPIR-V §2.19).

use std::fmt;

use spirant_analysis::sources::SourceLines;
use spirant_analysis::uniformity::{Group, TooComplex, Uniformity, takes_derivative};
use spirant_asm::{Names, instruction_text};
use spirant_spirv::{Id, Instruction, Module, Op, ParseError};

use crate::{check_definitions, for_each_id, shortened};

/// Longer instructions and source lines are cut short in a report.
const MAX_TEXT: usize = 200;

/// A derivative, or a lookup with an implicit level of detail, that only some of the invocations of
/// a quad may reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The instruction that needs all four invocations.
    pub derivative: Site,
    /// The label of its block.
    pub block: Id,
    /// The call of its function, if the divergence comes from a caller.
    pub call: Option<Site>,
    /// The branch that invocations may take differently, or the call of a function that may discard
    /// some of them.
    pub branch: Option<Site>,
    /// Where the value that the branch depends on comes about.
    pub origin: Site,
}

/// An instruction, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The position among the module's instructions, from 0.
    pub index: usize,
    /// The disassembly, with friendly names.
    pub instruction: String,
    /// The name of the file and the number of the line, if the module says.
    pub place: Option<(String, u32)>,
    /// That line, if the module embeds its source.
    pub source: Option<String>,
}

/// Why a module cannot be looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LintError {
    /// Its encoding is broken.
    Parse(ParseError),
    /// Its control flow is past the limit of the analysis.
    TooComplex,
}

impl fmt::Display for LintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LintError::Parse(error) => error.fmt(f),
            LintError::TooComplex => TooComplex.fmt(f),
        }
    }
}

impl std::error::Error for LintError {}

/// The position and the block of each derivative. It also checks the encoding.
fn find_derivatives(module: &Module<'_>) -> Result<Vec<(usize, Id)>, ParseError> {
    check_definitions(module)?;
    let mut derivatives = Vec::new();
    let mut block = Id(0);
    for instruction in module.instructions() {
        for_each_id(module, instruction, |_, _| {})?;
        if instruction.op() == Op::Label {
            block = instruction.id(1);
        } else if takes_derivative(instruction.op()) {
            derivatives.push((instruction.index(), block));
        }
    }
    Ok(derivatives)
}

/// The findings in the order of the module, which need not be valid.
pub fn lint(module: &Module<'_>) -> Result<Vec<Finding>, LintError> {
    let derivatives = find_derivatives(module).map_err(LintError::Parse)?;
    if derivatives.is_empty() {
        return Ok(Vec::new());
    }
    let uniformity = Uniformity::new(module, Group::Quad).map_err(|_| LintError::TooComplex)?;
    let with_cause = |(index, block)| Some((index, block, uniformity.control(index)?));
    let found: Vec<_> = derivatives.into_iter().filter_map(with_cause).collect();
    if found.is_empty() {
        return Ok(Vec::new());
    }

    // Many findings share a branch, which may be a switch with thousands of cases.
    let names = Names::new(module);
    let lines = SourceLines::read(module);
    let mut sites = rustc_hash::FxHashMap::default();
    let mut site = |index: usize| -> Site {
        let describe = || Site::new(module, &names, &lines, module.instruction(index));
        sites.entry(index).or_insert_with(describe).clone()
    };
    let findings = found.into_iter().map(|(index, block, cause)| Finding {
        derivative: site(index),
        block,
        call: cause.call.map(&mut site),
        branch: cause.branch.map(&mut site),
        origin: site(cause.origin),
    });
    Ok(findings.collect())
}

impl Site {
    fn new(
        module: &Module<'_>,
        names: &Names,
        lines: &SourceLines<'_>,
        instruction: Instruction<'_>,
    ) -> Site {
        let position = lines.position(instruction.index());
        let source = position.and_then(|position| lines.text(position));
        Site {
            index: instruction.index(),
            instruction: shortened(&instruction_text(module, names, instruction), MAX_TEXT).into(),
            place: position.map(|position| (lines.file_name(position), position.line)),
            source: source.map(|line| shortened(line, MAX_TEXT).trim().into()),
        }
    }
}

impl Finding {
    /// The warning and its notes, each on a line that starts with its place. `module_name` stands
    /// for a place that the module does not give.
    pub fn render(&self, module_name: &str) -> String {
        let mut text = String::new();
        let mut add = |site: &Site, message: &str| {
            match &site.place {
                Some((file, line)) => text += &format!("{}:{line}", file.replace('\n', "\\n")),
                None => text += module_name,
            }
            let quoted = site.source.as_ref().unwrap_or(&site.instruction);
            text.extend([": ", message, "\n    ", quoted, "\n"]);
        };

        let warning = "warning: derivative with divergent control flow located in block";
        add(&self.derivative, &format!("{warning} {}", self.block));
        if let Some(call) = &self.call {
            add(call, "note: its function is called here");
        }
        if let Some(branch) = &self.branch {
            add(branch, "note: invocations may take different paths here");
        }
        add(&self.origin, "note: that depends on this value, which may differ between them");
        text
    }
}
