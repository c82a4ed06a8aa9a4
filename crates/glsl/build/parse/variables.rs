//! The rows of constants, variables and blocks.

use super::qualifiers::traits;
use super::scope::Scope;
use super::spirv;
use super::types::declared_type;
use crate::cursor::Cursor;
use crate::rows::{Block, Defined, Definition, Known, Owner, Shape, Value, Variable};
use crate::source::Result;
use crate::vocabulary::{SPECIAL, VARIABLE_FLAG, VARIABLE_STORAGE, VARIABLE_TRAIT};

/// `const TYPE NAME = VALUE, ...`, where a value is a number or `limit(LIMIT)`.
pub fn constant(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let ty = declared_type(cursor, scope)?;
    let name = cursor.name()?;
    cursor.expect("=")?;
    let values = cursor.separated(|cursor| {
        if !cursor.eat("limit") {
            return cursor.number().map(Value::Number);
        }
        let limit = cursor.in_parentheses(|cursor| spirv::starred_word(cursor, "a limit", name))?;
        scope.limits.find(cursor, &limit).map(Value::Limit)
    })?;

    // A scalar has no rows, but one value.
    let fits = matches!(ty.shape,
        Shape::Fixed { columns: 0, rows } if usize::from(rows.max(1)) == values.len());
    if !fits {
        return Err(cursor.error(name, format!("`{name}` needs one value for each component")));
    }
    Ok(Definition::Constant { ty, values }.named(name))
}

/// `special NAME = SPECIAL`
pub fn special(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    Ok(Definition::Special(cursor.one_of(&SPECIAL)?).named(name))
}

/// `in VARIABLE`, `out VARIABLE` or `uniform VARIABLE`
pub fn global(cursor: &mut Cursor<'_>, scope: &Scope, storage: Known) -> Result<Defined> {
    variable(cursor, scope, Owner::Storage(storage))
}

/// `member GROUP: VARIABLE`
pub fn member(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let group = cursor.name()?;
    let Some(&is_global) = scope.groups.get(group) else {
        return Err(cursor.unknown(
            "group of members",
            group,
            scope.groups.keys().map(String::as_str),
        ));
    };
    cursor.expect(":")?;
    variable(cursor, scope, Owner::Group { name: group.into(), is_global })
}

/// `TYPE NAME [= BUILT_IN] [max_length LIMIT] [with TRAIT...] [needs NEED...]`
fn variable(cursor: &mut Cursor<'_>, scope: &Scope, owner: Owner) -> Result<Defined> {
    let ty = declared_type(cursor, scope)?;
    let name = cursor.name()?;
    let built_in =
        if cursor.eat("=") { Some(spirv::enumerant(cursor, "BuiltIn", name)?) } else { None };
    let max_length = if cursor.eat("max_length") { Some(scope.limits.read(cursor)?) } else { None };
    let traits = traits(cursor, &[&VARIABLE_FLAG, &VARIABLE_TRAIT])?;
    let needs = spirv::needs(cursor, name)?;
    Ok(Definition::Variable(Variable { owner, ty, built_in, max_length, traits, needs })
        .named(name))
}

/// `block STORAGE NAME [INSTANCE] = members(GROUP) [with per_primitive]`
pub fn block(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let storage = cursor.one_of(&VARIABLE_STORAGE)?;
    let name = cursor.name()?;
    let instance = if cursor.at_word() { Some(cursor.name()?.to_string()) } else { None };
    cursor.expect("=")?;
    cursor.expect("members")?;
    let group = cursor.in_parentheses(Cursor::name)?.to_string();
    let is_per_primitive = cursor.eat("with");
    if is_per_primitive {
        cursor.expect("per_primitive")?;
    }

    *scope.groups.entry(group.clone()).or_default() |= instance.is_none();
    Ok(Definition::Block(Block { storage, instance, group, is_per_primitive }).named(name))
}
