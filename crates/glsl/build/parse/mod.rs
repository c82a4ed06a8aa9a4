//! From plain lines to typed rows. Every word is looked up here, so the later steps cannot fail.

mod availability;
mod functions;
mod lowerings;
mod qualifiers;
mod scope;
mod spirv;
mod types;
mod variables;

use scope::Scope;

use crate::cursor::Cursor;
use crate::expand::PlainLine;
use crate::rows::{Defined, Definition, Row};
use crate::source::Result;

type ParseRow = fn(&mut Cursor<'_>, &mut Scope) -> Result<Defined>;

/// The kinds of row that declare what other rows name. They are read first, in this order, so a
/// row can use a name of any file.
const DECLARING_KINDS: [(&str, ParseRow); 9] = [
    ("extension", extension),
    ("limit", limit),
    ("numeric", types::numeric),
    ("matrix", types::matrix),
    ("type", types::simple),
    ("opaque", types::opaque),
    ("template", types::template),
    ("struct", types::structure),
    ("block", variables::block),
];

/// These keep the order of the files, which is the order in which the rows of a name are tried.
const OTHER_KINDS: [(&str, ParseRow); 13] = [
    ("feature", feature),
    ("reserved", reserved),
    ("statement", statement),
    ("qualifier", qualifiers::qualifier),
    ("layout", qualifiers::layout),
    ("attribute", qualifiers::attribute),
    ("const", variables::constant),
    ("special", variables::special),
    ("in", |cursor, scope| variables::global(cursor, scope, "In")),
    ("out", |cursor, scope| variables::global(cursor, scope, "Out")),
    ("uniform", |cursor, scope| variables::global(cursor, scope, "Uniform")),
    ("member", variables::member),
    ("fn", functions::function),
];

pub fn rows(lines: &[PlainLine<'_>]) -> Result<Vec<Row>> {
    let mut lines: Vec<_> = lines.iter().collect();
    lines.sort_by_cached_key(|line| {
        let kind = Cursor::new(&line.row).peek();
        let position = DECLARING_KINDS.iter().position(|&(known, _)| known == kind);
        position.unwrap_or(DECLARING_KINDS.len())
    });

    // An extension may imply a later one, so their names come before everything else.
    let mut scope = Scope::new();
    for line in &lines {
        let mut cursor = Cursor::new(&line.row);
        if cursor.eat("extension") {
            scope.extensions.declare(&mut cursor)?;
        }
    }

    let mut rows = Vec::new();
    for line in lines {
        let availability = availability::parse(&mut Cursor::new(&line.availability), &scope)?;
        for (name, definition) in row(&mut Cursor::new(&line.row), &mut scope)? {
            scope.note_type(&name, &definition);
            rows.push(Row { availability: availability.clone(), name, definition });
        }
    }
    Ok(rows)
}

fn row(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let kinds = || DECLARING_KINDS.iter().chain(&OTHER_KINDS);
    let kind = cursor.word("a kind of row")?;
    let Some((_, parse)) = kinds().find(|&&(known, _)| known == kind) else {
        return Err(cursor.unknown("kind of row", kind, kinds().map(|&(known, _)| known)));
    };
    let defined = parse(cursor, scope)?;
    cursor.expect_end()?;
    Ok(defined)
}

/// `extension NAME [implies EXTENSION...]`
fn extension(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    let mut implies = Vec::new();
    if cursor.eat("implies") {
        implies = cursor.several(&[], |cursor| scope.extensions.read(cursor))?;
    }
    Ok(Definition::Extension { implies }.named(name))
}

/// `limit NAME = DEFAULT`
fn limit(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let name = scope.limits.declare(cursor)?;
    cursor.expect("=")?;
    Ok(Definition::Limit { default: cursor.number()? }.named(name))
}

/// `feature NAME "what a message calls it"`
fn feature(cursor: &mut Cursor<'_>, scope: &mut Scope) -> Result<Defined> {
    let name = scope.features.declare(cursor)?;
    let about = cursor.quoted()?;
    // The tables keep the length of a string in a byte.
    if u8::try_from(about.len()).is_err() {
        return Err(cursor.error(name, "the text is longer than 255 bytes".into()));
    }
    Ok(Definition::Feature { about: about.into() }.named(name))
}

/// `reserved NAME...`
fn reserved(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    cursor.several(&[], |cursor| Ok((cursor.name()?.into(), Definition::Reserved)))
}

/// `statement NAME = OPCODE`
fn statement(cursor: &mut Cursor<'_>, _: &mut Scope) -> Result<Defined> {
    let name = cursor.name()?;
    cursor.expect("=")?;
    Ok(Definition::Statement { opcode: spirv::core_opcode(cursor, name)? }.named(name))
}
