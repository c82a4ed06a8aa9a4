//! The rows that declare types, and the types that other rows name.

use super::scope::Scope;
use crate::cursor::Cursor;
use crate::rows::{Defined, Definition, Extent, ImageShape, Pattern, Type};
use crate::source::Result;
use crate::vocabulary::{CLASS, DIMENSIONS, IMAGE_KIND, IMAGE_PREFIX, SCALAR, SIMPLE};

/// `numeric SCALAR: scalar NAME, vectors PREFIX, matrices PREFIX`, with any of the three parts.
pub fn numeric(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let scalar = cursor.one_of(&SCALAR)?;
    cursor.expect(":")?;

    let mut defined = Vec::new();
    let mut define = |name: String, columns, rows| {
        defined.push((name, Definition::Type(Type::Numeric { scalar, columns, rows })));
    };
    cursor.separated(|cursor| {
        if cursor.eat("scalar") {
            define(cursor.name()?.into(), 0, 0);
        } else if cursor.eat("vectors") {
            let prefix = cursor.name()?;
            for rows in 2..=4 {
                define(format!("{prefix}{rows}"), 0, rows);
            }
        } else if cursor.eat("matrices") {
            let prefix = cursor.name()?;
            for columns in 2..=4 {
                // GLSL 4.1.6: `mat3` is `mat3x3`.
                define(format!("{prefix}{columns}"), columns, columns);
                for rows in 2..=4 {
                    define(format!("{prefix}{columns}x{rows}"), columns, rows);
                }
            }
        } else {
            return Err(cursor.expected("`scalar`, `vectors` or `matrices`"));
        }
        Ok(())
    })?;
    Ok(defined)
}

/// `matrix NAME = SCALAR columns NUMBER rows NUMBER`
pub fn matrix(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    let scalar = cursor.one_of(&SCALAR)?;
    cursor.expect("columns")?;
    let columns = cursor.number()?;
    cursor.expect("rows")?;
    let rows = cursor.number()?;
    Ok(Definition::Type(Type::Numeric { scalar, columns, rows }).named(name))
}

/// `type NAME = SIMPLE`
pub fn simple(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    Ok(Definition::Type(Type::Simple(cursor.one_of(&SIMPLE)?)).named(name))
}

/// `opaque NAME`, where the name is a prefix, a kind of image and a shape, as in `usampler2DArray`.
pub fn opaque(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    let ty = IMAGE_KIND.entries().find_map(|(word, kind)| {
        let (prefix, shape) = name.split_once(word)?;
        // Attachments are always flat, so their names leave the `2D` out.
        let is_attachment = matches!(kind, "Subpass" | "Attachment");
        let shape = if is_attachment { format!("2D{shape}") } else { shape.into() };
        Some(Type::Image { scalar: IMAGE_PREFIX.find(prefix)?, kind, shape: image_shape(&shape)? })
    });
    match ty {
        Some(ty) => Ok(Definition::Type(ty).named(name)),
        None => Err(cursor.error(name, format!("`{name}` is not a prefix, a kind and a shape"))),
    }
}

/// The shape that a word such as `2DArrayShadow` names.
pub fn image_shape(word: &str) -> Option<ImageShape> {
    let without_shadow = word.strip_suffix("Shadow").unwrap_or(word);
    let dimensions = without_shadow.strip_suffix("Array").unwrap_or(without_shadow);
    Some(ImageShape {
        dimensions: DIMENSIONS.find(dimensions)?,
        is_arrayed: dimensions != without_shadow,
        is_shadow: without_shadow != word,
    })
}

/// `template NAME = CLASS [of SCALAR]`
pub fn template(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    let class = cursor.one_of(&CLASS)?;
    // No template holds Booleans by its name, so `Bool` stands for "the arguments say".
    let scalar = if cursor.eat("of") { cursor.one_of(&SCALAR)? } else { "Bool" };
    Ok(Definition::Template { class, scalar }.named(name))
}

/// `struct NAME: TYPE NAME, ...`
pub fn structure(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect(":")?;
    let fields =
        cursor.separated(|cursor| Ok((declared_type(cursor, scope)?, cursor.name()?.into())))?;
    Ok(Definition::Struct { fields }.named(name))
}

/// Reads a type that a row has declared, or an array of it.
pub fn declared_type(cursor: &mut Cursor<'_>, scope: &Scope) -> Result<Pattern> {
    let name = cursor.word("a type")?;
    let Some(&pattern) = scope.types.get(name) else {
        return Err(cursor.unknown("type", name, scope.types.keys().map(String::as_str)));
    };
    Ok(Pattern { extent: extent(cursor, scope)?, ..pattern })
}

/// Reads `[]`, `[NUMBER]` or `[LIMIT]`, if one follows.
pub fn extent(cursor: &mut Cursor<'_>, scope: &Scope) -> Result<Extent> {
    if !cursor.eat("[") {
        return Ok(Extent::None);
    }
    let extent = if cursor.at_number() {
        Extent::Fixed(cursor.number()?)
    } else if cursor.at_word() {
        Extent::Limit(scope.limits.read(cursor)?)
    } else {
        Extent::Any
    };
    cursor.expect("]")?;
    Ok(extent)
}
