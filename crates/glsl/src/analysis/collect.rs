//! Makes the tables from the preprocessor's outline and the checker's notes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirant_syntax::{Location, MacroName, Outline, Session};

use super::StageProgram;
use super::tables::{Definition, DefinitionKind, Occurrence, SourceTables};
use crate::ir::*;

/// The tables, and for each of their definitions but those of macros, the position of its stage and
/// what it is there.
#[cold]
pub fn tables(
    session: &Session,
    outline: Outline,
    stages: &[StageProgram],
) -> (SourceTables, FxHashMap<usize, (usize, Referent)>) {
    let mut tables = SourceTables {
        includes: outline.includes,
        inactive: outline.inactive,
        ..SourceTables::default()
    };
    for file in session.sources.file_ids() {
        let mut source = session.sources.source(file).clone();
        source.name = session.sources.exact_name(file).into();
        tables.files.push(source);
        tables.comments.extend(session.sources.comments(file));
    }

    add_macros(&mut tables, session, outline.macro_names);
    let mut referents = FxHashMap::default();
    for (stage, StageProgram { program, .. }) in stages.iter().enumerate() {
        if let Some(notes) = &program.notes {
            let defined = add_notes(&mut tables, session, program, notes);
            referents.extend(defined.map(|(referent, index)| (index, (stage, referent))));
        }
    }

    let order = |location: &Location| (location.file.0, location.bytes.start, location.bytes.end);
    tables
        .occurrences
        .sort_by_key(|occurrence| (order(&occurrence.location), occurrence.definition));
    tables.occurrences.dedup_by(|later, earlier| {
        later.location == earlier.location && later.definition == earlier.definition
    });
    tables.expressions.sort_by_key(|(location, _)| order(location));
    tables.expressions.dedup();
    tables.includes.sort_by_key(|include| order(&include.location));
    tables.inactive.sort_by_key(order);
    tables.inactive.dedup();
    (tables, referents)
}

fn add_macros(tables: &mut SourceTables, session: &Session, names: Vec<MacroName>) {
    let mut known = FxHashMap::default();
    for MacroName { name, location, definition: defined_at } in names {
        let is_declaration = defined_at.as_ref() == Some(&location);
        let definition = *known.entry((name, defined_at)).or_insert_with_key(|(_, defined_at)| {
            tables.definitions.push(Definition {
                name: session.names.text(name).into(),
                kind: DefinitionKind::Macro,
                location: defined_at.clone(),
                ty: None,
            });
            tables.definitions.len() - 1
        });
        tables.occurrences.push(Occurrence { location, definition, is_declaration });
    }
}

/// Gives each referent with the position of its definition.
fn add_notes(
    tables: &mut SourceTables,
    session: &Session,
    program: &Program,
    notes: &Notes,
) -> impl Iterator<Item = (Referent, usize)> + use<> {
    let mut type_names: FxHashMap<Type, Arc<str>> = FxHashMap::default();
    let mut spell = |ty: Type| {
        let name =
            type_names.entry(ty).or_insert_with(|| program.types.name(ty, &session.names).into());
        (!ty.is_error()).then(|| name.clone())
    };

    let mut known = FxHashMap::default();
    for &NameNote { name, referent, ty, is_declaration } in &notes.names {
        let Some(location) = session.sources.location(name.span) else { continue };

        // Some built-in types have two names.
        let definition = *known.entry((referent, name.symbol)).or_insert_with(|| {
            // A name is declared before it is used, so what is first seen in a use is built in.
            let declared_at = match referent {
                Referent::Function(id) => session.sources.location(program[id].span),
                _ => is_declaration.then(|| location.clone()),
            };
            tables.definitions.push(Definition {
                name: session.names.text(name.symbol).into(),
                kind: kind_of(program, referent),
                location: declared_at,
                ty: spell(ty),
            });
            tables.definitions.len() - 1
        });
        tables.occurrences.push(Occurrence { location, definition, is_declaration });
    }

    for &(span, ty) in &notes.expressions {
        if let (Some(location), Some(ty)) = (session.sources.location(span), spell(ty)) {
            tables.expressions.push((location, ty));
        }
    }
    known.into_iter().map(|((referent, _), definition)| (referent, definition))
}

pub fn kind_of(program: &Program, referent: Referent) -> DefinitionKind {
    match referent {
        Referent::Variable(id) => match program[id].scope {
            Scope::Global => DefinitionKind::Global,
            Scope::Parameter => DefinitionKind::Parameter,
            Scope::Local => DefinitionKind::Local,
        },
        Referent::BuiltInConstant(_) => DefinitionKind::Global,
        Referent::Member(..) => DefinitionKind::Member,
        Referent::Function(_) | Referent::BuiltInFunction(..) => DefinitionKind::Function,
        Referent::Type(_) => DefinitionKind::Type,
        Referent::Block(_) => DefinitionKind::Block,
    }
}
