//! Reads the imports and exports of a program (SPIR-V 2.13), and the facts that some exports state.

use spirant_spirv::file_facts::{Fact, FileFact};
use spirant_spirv::{Decoration, LinkageType};

use crate::ir::{Id, NoteFlags, Program};

/// An import or an export.
#[derive(Clone)]
pub struct Symbol {
    pub id: Id,
    pub name: String,
    pub linkage: LinkageType,
}

#[inline]
fn linkage_of(program: &Program, id: Id) -> Option<Symbol> {
    let note = program.find_decoration(id, None, Decoration::LinkageAttributes)?;
    let (&linkage, name) = program.parameters_of(note).split_last()?;
    Some(Symbol { id, name: program.string_in(name), linkage: LinkageType(linkage.into()) })
}

/// The import or export that an instruction is, unless that only states a fact.
pub fn symbol_of(program: &Program, id: Id) -> Option<Symbol> {
    linkage_of(program, id).filter(|symbol| FileFact::parse(&symbol.name).is_none())
}

/// The fact that an instruction is exported to state, if any.
pub fn fact_of(program: &Program, id: Id) -> Option<FileFact> {
    FileFact::parse(&linkage_of(program, id)?.name)
}

/// The name of a variable in its GLSL source, if a fact says it.
pub fn name_in_source(program: &Program, variable: Id) -> Option<String> {
    match fact_of(program, variable)?.fact {
        Fact::Global(declaration) => Some(declaration.name),
        _ => None,
    }
}

/// What a message calls a variable.
pub fn describe(program: &Program, variable: Id) -> String {
    // A block without an instance name goes by the name of its type.
    let debug_name = |id: Id| program.name_of(id).filter(|name| !name.is_empty());
    let name = name_in_source(program, variable)
        .or_else(|| debug_name(variable))
        .or_else(|| debug_name(program.pointee(variable)));
    name.map_or("a variable".into(), |name| format!("`{name}`"))
}

/// Every import and export that has not been replaced.
pub fn symbols(program: &Program) -> Vec<Symbol> {
    let functions = program.functions.iter().map(|function| function.id);
    let candidates = program.globals.iter().copied().chain(functions);
    candidates
        .filter(|&id| program.has(id, NoteFlags::SEMANTIC) && !program.is_replaced(id))
        .filter_map(|id| symbol_of(program, id))
        .collect()
}
