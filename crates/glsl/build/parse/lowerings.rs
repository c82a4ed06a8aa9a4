//! What follows the `=` of a `fn` row: how a call becomes instructions.

use spirant_grammar::Grammar;

use super::spirv;
use crate::cursor::Cursor;
use crate::rows::{Known, Lowering, Operand, Parameter};
use crate::source::Result;
use crate::vocabulary::{HOOK, SETS, STORAGE};

/// The labels of `by_type`, with the entries of `Lowering::codes` that each sets. Booleans go with
/// unsigned integers, unless they have a label of their own after those.
const SCALAR_CLASSES: [(&str, &[usize]); 5] = [
    ("float", &[0]),
    ("integer", &[1, 2, 3]),
    ("signed", &[1]),
    ("unsigned", &[2, 3]),
    ("bool", &[3]),
];

const OPERAND_FORMS: [&str; 7] =
    ["address", "variable_at", "literal", "constant", "as_int", "load_access", "store_access"];

/// The modes of the arguments that an instruction gets as pointers.
const POINTERS: [Known; 4] = ["Ref", "Atomic", "Memory", "Interpolant"];

/// `[hook.HOOK] [INSTRUCTION] [(OPERAND, ...) [-> NAME]]`, with a hook, an instruction or both.
pub fn lowering(cursor: &mut Cursor<'_>, name: &str, parameters: &[Parameter]) -> Result<Lowering> {
    let mut lowering = Lowering { hook: "None", set: "Core", codes: [0; 4], operands: Vec::new() };
    let has_hook = cursor.eat("hook");
    if has_hook {
        cursor.expect(".")?;
        lowering.hook = cursor.one_of(&HOOK)?;
    }

    // After a hook, the instruction is optional.
    if cursor.eat("by_type") {
        cursor.in_parentheses(|cursor| by_type(cursor, name, &mut lowering))?;
    } else if !has_hook || cursor.at_word() && !matches!(cursor.peek(), "with" | "needs") {
        let (set, code) = instruction(cursor, name)?;
        lowering.set = set;
        lowering.codes = [code; 4];
    }

    if cursor.eat("(") {
        lowering.operands = operands(cursor, name, parameters)?;
    }
    Ok(lowering)
}

/// `CLASS: INSTRUCTION, ...`
fn by_type(cursor: &mut Cursor<'_>, name: &str, lowering: &mut Lowering) -> Result<()> {
    let sets = cursor.separated(|cursor| {
        let label = cursor.word("a class of scalars")?;
        let Some(&(_, entries)) = SCALAR_CLASSES.iter().find(|&&(known, _)| known == label) else {
            return Err(cursor.unknown(
                "class of scalars",
                label,
                SCALAR_CLASSES.iter().map(|&(known, _)| known),
            ));
        };
        cursor.expect(":")?;
        let (set, code) = instruction(cursor, name)?;
        for &entry in entries {
            lowering.codes[entry] = code;
        }
        Ok(set)
    })?;

    lowering.set = sets[0];
    if sets.iter().any(|&set| set != lowering.set) {
        return Err(
            cursor.error("by_type", "the instructions of `by_type` must be of one set".into())
        );
    }
    Ok(())
}

/// `[SET.]OPCODE`. Gives the set and the code.
fn instruction(cursor: &mut Cursor<'_>, name: &str) -> Result<(Known, u32)> {
    if cursor.peek_second() != "." {
        return Ok(("Core", spirv::core_opcode(cursor, name)?));
    }
    let prefix = cursor.name()?;
    let Some(set) = SETS.iter().find(|set| set.prefix == prefix) else {
        return Err(cursor.unknown(
            "instruction set",
            prefix,
            SETS.iter().map(|set| set.prefix).chain(["hook"]),
        ));
    };
    cursor.expect(".")?;
    let instructions = Grammar::builtin().ext_set(set.import_name).expect("a set of the grammar");
    Ok((set.variant, spirv::opcode(cursor, instructions, name)?))
}

/// What follows the opening parenthesis of the operands.
fn operands(cursor: &mut Cursor<'_>, name: &str, parameters: &[Parameter]) -> Result<Vec<Operand>> {
    let mut operands = if cursor.peek() == ")" {
        // An empty list would mean all arguments, so this one starts after the last.
        vec![Operand::Values { first: u8::MAX, last: u8::MAX }]
    } else {
        cursor.separated(|cursor| operand(cursor, name, parameters))?
    };
    cursor.expect(")")?;

    if cursor.eat("->") {
        let output = parameter_of(cursor, parameters, &["Out", "Inout"], "an output")?;
        operands.push(Operand::Result(output));
    }
    Ok(operands)
}

fn operand(cursor: &mut Cursor<'_>, name: &str, parameters: &[Parameter]) -> Result<Operand> {
    if cursor.eat("signedness") {
        return Ok(Operand::Signs);
    }
    if cursor.peek_second() == "(" {
        let form = cursor.word("an operand")?;
        return cursor.in_parentheses(|cursor| computed_operand(cursor, form, name, parameters));
    }

    let first = parameter_of(cursor, parameters, &["In", "Const", "Inout"], "passed by value")?;
    let last = if cursor.eat("...") {
        u8::MAX
    } else if cursor.eat("..") {
        parameter_named(cursor, parameters)?
    } else {
        first
    };
    if last < first {
        return Err(cursor.error(name, "a range of parameters runs backwards".into()));
    }
    Ok(Operand::Values { first, last })
}

/// What stands in the parentheses of one of the `OPERAND_FORMS`.
fn computed_operand(
    cursor: &mut Cursor<'_>,
    form: &str,
    name: &str,
    parameters: &[Parameter],
) -> Result<Operand> {
    let pointer =
        |cursor: &mut Cursor<'_>| parameter_of(cursor, parameters, &POINTERS, "a pointer");
    let constant =
        |cursor: &mut Cursor<'_>| parameter_of(cursor, parameters, &["Const"], "`const`");

    Ok(match form {
        "address" => {
            let array = pointer(cursor)?;
            if !cursor.eat("[") {
                // The mode of the parameter already makes its argument a pointer.
                return Ok(Operand::Values { first: array, last: array });
            }
            let index = parameter_named(cursor, parameters)?;
            cursor.expect("]")?;
            Operand::Element { array, index }
        }
        "variable_at" => {
            let location = constant(cursor)?;
            cursor.expect(",")?;
            Operand::Located { location, storage: cursor.one_of(&STORAGE)? }
        }
        // A parameter starts with a small letter, and a value with a capital or a digit.
        "literal" if cursor.peek().starts_with(char::is_lowercase) => {
            Operand::LiteralOf(constant(cursor)?)
        }
        "literal" => Operand::Literal(spirv::value(cursor, name)?),
        "constant" => Operand::Constant(spirv::value(cursor, name)?),
        "as_int" => Operand::Flag(constant(cursor)?),
        "load_access" => Operand::LoadAccess(pointer(cursor)?),
        "store_access" => Operand::StoreAccess(pointer(cursor)?),
        _ => return Err(cursor.unknown("form of operand", form, OPERAND_FORMS.into_iter())),
    })
}

/// Reads the name of a parameter, and gives its position.
pub fn parameter_named(cursor: &mut Cursor<'_>, parameters: &[Parameter]) -> Result<u8> {
    let name = cursor.word("the name of a parameter")?;
    let names = || parameters.iter().map(|parameter| parameter.name.as_deref());
    match (0..u8::MAX).zip(names()).find(|&(_, own)| own == Some(name)) {
        Some((position, _)) => Ok(position),
        None => Err(cursor.unknown("parameter", name, names().flatten())),
    }
}

/// Reads the name of a parameter that has one of the `modes`, which a message calls `what`.
fn parameter_of(
    cursor: &mut Cursor<'_>,
    parameters: &[Parameter],
    modes: &[Known],
    what: &str,
) -> Result<u8> {
    let name = cursor.peek();
    let position = parameter_named(cursor, parameters)?;
    if !modes.contains(&parameters[usize::from(position)].mode) {
        return Err(cursor.error(name, format!("the parameter `{name}` is not {what}")));
    }
    Ok(position)
}
