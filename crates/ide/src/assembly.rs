//! What an editor asks of SPIR-V assembly.

use std::ops::Range;
use std::path::Path;

use spirant::asm::{AssembleOptions, TokenKind, assemble};
use spirant::grammar::{Availability, Grammar, InstructionSpec, KindId, OperandSpec};
use spirant::spirv::Version;
use spirant::val;

use crate::{Completion, CompletionKind, Completions, DefinitionKind, Diagnostic, Hover, QuickFix};

type Token = (TokenKind, Range<usize>);

pub fn is_assembly(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spvasm"))
}

fn tokens(text: &str) -> Vec<Token> {
    spirant::asm::tokens(text.as_bytes()).collect()
}

/// The position of the token that holds an offset, or ends there.
fn token_at(tokens: &[Token], offset: usize) -> Option<usize> {
    tokens.iter().position(|(_, bytes)| (bytes.start..=bytes.end).contains(&offset))
}

/// The tokens of each instruction.
fn instructions(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|&(before, _), &(kind, _)| match kind {
        TokenKind::Opcode => before == TokenKind::Result,
        kind => kind != TokenKind::Result,
    })
}

fn extent(instruction: &[Token]) -> Range<usize> {
    instruction[0].1.start..instruction[instruction.len() - 1].1.end
}

fn is_id(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Id | TokenKind::Result)
}

/// The error of the assembler, or else that of the validator.
pub fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let words = match assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default()) {
        Ok(words) => words,
        Err(error) => {
            let fix = error.suggestion.map(|name| QuickFix::replacing(error.bytes.clone(), &name));
            let mut diagnostic = Diagnostic::error(error.bytes, "syntax", error.message);
            diagnostic.fixes.extend(fix);
            return vec![diagnostic];
        }
    };

    let Err(error) = val::validate(&words, &val::Options::default().with_optional_features())
    else {
        return Vec::new();
    };
    let tokens = tokens(text);
    let culprit = error.instruction.and_then(|culprit| instructions(&tokens).nth(culprit.index));
    vec![Diagnostic::error(culprit.map_or(0..0, extent), "invalid-module", error.message)]
}

/// The name, without its `%`, at each place of the id at an offset. Its definition comes first.
pub fn uses_of_id(text: &str, offset: usize) -> Option<Vec<Range<usize>>> {
    let mut tokens = tokens(text);
    let (_, id) =
        Some(tokens[token_at(&tokens, offset)?].clone()).filter(|&(kind, _)| is_id(kind))?;
    tokens.retain(|(kind, bytes)| is_id(*kind) && text[bytes.clone()] == text[id.clone()]);
    tokens.sort_by_key(|&(kind, _)| kind != TokenKind::Result);
    Some(tokens.into_iter().map(|(_, bytes)| bytes.start + 1..bytes.end).collect())
}

/// Refuses a name, without its `%`, that an id cannot get.
pub fn check_new_id(text: &str, name: &str) -> Result<(), String> {
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err("the name of an id is made of letters, digits and `_`".into());
    }
    let is_taken = |(kind, bytes): Token| is_id(kind) && text[bytes][1..] == *name;
    if tokens(text).into_iter().any(is_taken) {
        return Err(format!("there is a `%{name}` already"));
    }
    Ok(())
}

/// For an id its instruction, and for a name of the grammar what that says of it.
pub fn hover(text: &str, offset: usize) -> Option<Hover> {
    let grammar = Grammar::builtin();
    let tokens = tokens(text);
    let (kind, bytes) = tokens[token_at(&tokens, offset)?].clone();
    let word = &text[bytes.clone()];
    let mut hover = Hover { bytes, ..Hover::default() };

    if is_id(kind) {
        let defines_it = |instruction: &&[Token]| {
            instruction[0].0 == TokenKind::Result && text[instruction[0].1.clone()] == *word
        };
        hover.code = text[extent(instructions(&tokens).find(defines_it)?)].into();
        return Some(hover);
    }

    let extended = || grammar.ext_sets().find_map(|set| set.instruction_named(word));
    let own = instructions(&tokens).find(|instruction| extent(instruction).end >= offset)?;
    let opcode = own.iter().find(|&&(kind, _)| kind == TokenKind::Opcode)?;
    let spec = grammar.instruction_named(&text[opcode.1.clone()])?;
    let instruction = match kind {
        TokenKind::Opcode => Some(spec),
        _ if spec.name().starts_with("OpExtInst") => extended(),
        _ => None,
    };

    if let Some(instruction) = instruction {
        hover.code = signature(grammar, instruction);
        hover.notes.push(format!("Opcode {}.", instruction.opcode()));
        hover.notes.extend(requirements(grammar, instruction.availability()));
    } else {
        // The parameters of a decoration or a mode may be of any kind.
        let own_kinds = spec.operands().iter().map(|operand| grammar.kind(operand.kind));
        let mut kinds = own_kinds.chain(grammar.core().kinds());
        let (kind, enumerant) = kinds.find_map(|kind| Some((kind, kind.enumerant_named(word)?)))?;
        hover.code = format!("{word}{}", operands(grammar, enumerant.parameters()));
        hover.notes.push(format!("{} {}.", kind.name(), enumerant.value()));
        hover.notes.extend(requirements(grammar, enumerant.availability()));
    }
    Some(hover)
}

fn signature(grammar: &Grammar, instruction: InstructionSpec<'_>) -> String {
    let result = if instruction.has_result() { "<result> = " } else { "" };
    let ty = if instruction.has_result_type() { " <result type>" } else { "" };
    format!("{result}{}{ty}{}", instruction.name(), operands(grammar, instruction.arguments()))
}

fn operands(grammar: &Grammar, operands: &[OperandSpec]) -> String {
    let spelled = |operand: &OperandSpec| {
        let name = Some(grammar.operand_name(operand)).filter(|name| !name.is_empty());
        let name = name.unwrap_or(grammar.kind(operand.kind).name()).replace(['\'', '\n'], "");
        format!(" <{name}>{}", operand.quantifier.suffix())
    };
    operands.iter().map(spelled).collect()
}

fn requirements(grammar: &Grammar, availability: Availability<'_>) -> Vec<String> {
    let capability = |&value: &u32| Some(grammar.kind(KindId::Capability).enumerant(value)?.name());
    let capabilities: Vec<&str> =
        availability.capabilities().iter().filter_map(capability).collect();
    let version = Some(availability.version())
        .filter(|version| (Version::V1_1..=Version::V1_6).contains(version));
    let mut sources = Vec::from_iter(version.map(|version| format!("SPIR-V {version}")));
    sources.extend(availability.extensions().map(String::from));

    let mut notes = Vec::new();
    if !capabilities.is_empty() {
        notes.push(format!("Capability: {}.", capabilities.join(" or ")));
    }
    if !sources.is_empty() {
        notes.push(format!("Needs {}.", sources.join(" or ")));
    }
    notes
}

/// After a `%` the ids, and otherwise the opcodes.
pub fn completions(text: &str, offset: usize) -> Completions {
    let tokens = tokens(text);
    let typed = token_at(&tokens, offset).map(|index| tokens[index].clone());
    let bytes = typed.as_ref().map_or(offset, |(_, bytes)| bytes.start)..offset;
    let items = if typed.is_some_and(|(kind, _)| is_id(kind)) {
        let results = tokens.into_iter().filter(|&(kind, _)| kind == TokenKind::Result);
        let kind = CompletionKind::Name(DefinitionKind::Global);
        results.map(|(_, bytes)| Completion::new(&text[bytes], kind)).collect()
    } else {
        let opcodes = Grammar::builtin().core().instructions();
        opcodes.map(|opcode| Completion::new(opcode.name(), CompletionKind::Word)).collect()
    };
    Completions { bytes, items }
}
