//! The rows of qualifiers, layout qualifiers and attributes, and the traits of other rows.

use super::scope::Scope;
use super::spirv;
use crate::cursor::Cursor;
use crate::rows::{Defined, Definition, Layout, LayoutValue, Traits};
use crate::source::Result;
use crate::vocabulary::{
    ATTRIBUTE_KIND, FLAG, INTRINSIC, KEY, PACKING, PLACE, PRECISION, STORAGE, Vocabulary,
};

/// `qualifier NAME = KIND.VALUE`
pub fn qualifier(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    const KINDS: [&Vocabulary; 4] = [&STORAGE, &FLAG, &PRECISION, &INTRINSIC];
    let name = cursor.name()?;
    cursor.expect("=")?;

    let word = cursor.word("a kind of qualifier")?;
    let Some(kind) = KINDS.into_iter().find(|kind| kind.rust_type == word) else {
        return Err(cursor.unknown(
            "kind of qualifier",
            word,
            KINDS.iter().map(|kind| kind.rust_type),
        ));
    };
    cursor.expect(".")?;
    Ok(Definition::Qualifier { kind: kind.rust_type, value: cursor.one_of(kind)? }.named(name))
}

/// Reads `(number)`, which says that the shader gives one, if it follows.
fn takes_number(cursor: &mut Cursor<'_>) -> Result<bool> {
    let takes_number = cursor.peek() == "(";
    if takes_number {
        cursor.in_parentheses(|cursor| cursor.expect("number"))?;
    }
    Ok(takes_number)
}

/// `layout NAME[(number)] = KEY[(VALUE)] for STORAGE... on PLACE...`
pub fn layout(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    let takes_number = takes_number(cursor)?;
    cursor.expect("=")?;

    let key = cursor.one_of(&KEY)?;
    let value = if takes_number {
        LayoutValue::GivenByShader
    } else if key == "Packing" {
        LayoutValue::Packing(cursor.in_parentheses(|cursor| cursor.one_of(&PACKING))?)
    } else if cursor.peek() == "(" {
        LayoutValue::Number(cursor.in_parentheses(|cursor| spirv::value(cursor, name))?)
    } else {
        LayoutValue::Number(1)
    };

    cursor.expect("for")?;
    let storages = cursor.several(&["on"], |cursor| cursor.one_of(&STORAGE))?;
    cursor.expect("on")?;
    let places = cursor.several(&[], |cursor| cursor.one_of(&PLACE))?;
    Ok(Definition::Layout(Layout { key, value, storages, places }).named(name))
}

/// `attribute NAME[(number)] = KIND.ENUMERANT`
pub fn attribute(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    let takes_number = takes_number(cursor)?;
    cursor.expect("=")?;

    let kind = cursor.peek();
    let place = cursor.one_of(&ATTRIBUTE_KIND)?;
    cursor.expect(".")?;
    let value = spirv::enumerant(cursor, kind, name)?;
    Ok(Definition::Attribute { place, value, takes_number }.named(name))
}

/// `[with TRAIT...]`, where each is a precision or a word of the `allowed` vocabularies.
pub fn traits(cursor: &mut Cursor<'_>, allowed: &[&Vocabulary]) -> Result<Traits> {
    let mut traits = Traits::default();
    if !cursor.eat("with") {
        return Ok(traits);
    }

    for word in cursor.several(&["needs"], |cursor| cursor.word("a trait"))? {
        if let Some(precision) = PRECISION.find(word) {
            if traits.precision.replace(precision).is_some() {
                return Err(cursor.error(word, format!("`{word}` is a second precision")));
            }
        } else if let Some(known) = allowed.iter().find_map(|vocabulary| vocabulary.find(word)) {
            traits.others.push(known);
        } else {
            let known = allowed.iter().flat_map(|vocabulary| vocabulary.words());
            return Err(cursor.unknown("trait", word, known.chain(PRECISION.words())));
        }
    }
    Ok(traits)
}
