//! The words that the SPIR-V grammar defines: opcodes, enumerants and extensions.

use spirant_grammar::{Grammar, InstructionSet, OperandKind};

use crate::cursor::Cursor;
use crate::rows::Need;
use crate::source::Result;

const VENDORS: [&str; 6] = ["EXT", "NV", "ARB", "AMD", "QCOM", "ARM"];

/// Reads a word in which `*` stands for the row's name: capitalized, without `gl_` and its vendor.
pub fn starred_word(cursor: &mut Cursor<'_>, what: &str, row_name: &str) -> Result<String> {
    let name = row_name.trim_start_matches("gl_");
    let name = VENDORS.iter().find_map(|vendor| name.strip_suffix(vendor)).unwrap_or(name);
    let (initial, rest) = name.split_at_checked(1).unwrap_or_default();
    Ok(cursor.word(what)?.replace('*', &(initial.to_uppercase() + rest)))
}

/// Reads the name of a core instruction, without its `Op`.
pub fn core_opcode(cursor: &mut Cursor<'_>, row_name: &str) -> Result<u32> {
    opcode(cursor, Grammar::builtin().core(), row_name)
}

pub fn opcode(cursor: &mut Cursor<'_>, set: InstructionSet<'_>, row_name: &str) -> Result<u32> {
    let name = starred_word(cursor, "an opcode", row_name)?;
    match set.instruction_named(&name) {
        Some(instruction) => Ok(instruction.opcode()),
        None => {
            let known = set.instructions().map(|instruction| instruction.name());
            Err(cursor.unknown("opcode", &name, known.map(|name| name.trim_start_matches("Op"))))
        }
    }
}

/// Reads an enumerant of the kind with this name, such as `BuiltIn`.
pub fn enumerant(cursor: &mut Cursor<'_>, kind_name: &str, row_name: &str) -> Result<u32> {
    let core = Grammar::builtin().core();
    let Some(kind) = core.kind_named(kind_name) else {
        return Err(cursor.unknown(
            "kind of operand",
            kind_name,
            core.kinds().map(OperandKind::name),
        ));
    };
    let name = starred_word(cursor, "an enumerant", row_name)?;
    match kind.enumerant_named(&name) {
        Some(enumerant) => Ok(enumerant.value()),
        None => Err(cursor.unknown(kind_name, &name, kind.enumerants().map(|known| known.name()))),
    }
}

/// Reads a number, an enumerant such as `Scope.Device`, or a mask such as `Kind.One + Other`.
pub fn value(cursor: &mut Cursor<'_>, row_name: &str) -> Result<u32> {
    if cursor.at_number() {
        return cursor.number();
    }
    if cursor.peek_second() != "." {
        return Err(cursor.expected("a number or `Kind.Enumerant`"));
    }
    let kind = cursor.name()?;
    cursor.expect(".")?;

    let mut mask = enumerant(cursor, kind, row_name)?;
    while cursor.eat("+") {
        mask |= enumerant(cursor, kind, row_name)?;
    }
    Ok(mask)
}

/// `[needs CAPABILITY... SPV_EXTENSION...]`
pub fn needs(cursor: &mut Cursor<'_>, row_name: &str) -> Result<Vec<Need>> {
    if !cursor.eat("needs") {
        return Ok(Vec::new());
    }
    cursor.several(&["with"], |cursor| {
        if !cursor.peek().starts_with("SPV_") {
            return enumerant(cursor, "Capability", row_name).map(Need::Capability);
        }
        let name = cursor.name()?;
        if !extensions().any(|known| known == name) {
            return Err(cursor.unknown("SPIR-V extension", name, extensions()));
        }
        Ok(Need::Extension(name.into()))
    })
}

/// The grammar has no list of extensions, so these are the ones that its entries name.
fn extensions() -> impl Iterator<Item = &'static str> {
    let core = Grammar::builtin().core();
    let enumerants = core.kinds().flat_map(OperandKind::enumerants);
    enumerants
        .map(|enumerant| enumerant.availability())
        .chain(core.instructions().map(|instruction| instruction.availability()))
        .flat_map(|availability| availability.extensions())
}
