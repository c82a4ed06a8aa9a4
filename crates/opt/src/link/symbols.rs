//! Matches imports to exports.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::file_facts::{Fact, FileFact};
use spirant_spirv::{Capability, Decoration, LinkageType, Op};

use super::LinkOptions;
use super::files::Files;
use super::unify::{Rules, unify};
use crate::error::Result;
use crate::ir::{Id, Program};

#[derive(Clone)]
pub struct Symbol {
    pub id: Id,
    pub name: String,
    pub linkage: LinkageType,
}

fn linkage_of(program: &Program, id: Id) -> Option<Symbol> {
    let note = program.find_decoration(id, None, Decoration::LinkageAttributes)?;
    Some(Symbol {
        id,
        name: program.string(note, 2),
        linkage: LinkageType(program.words(note, 2).last()?),
    })
}

/// The import or export that an instruction is, unless that only states a fact.
pub fn symbol_of(program: &Program, id: Id) -> Option<Symbol> {
    linkage_of(program, id).filter(|symbol| FileFact::parse(&symbol.name).is_none())
}

pub fn fact_of(program: &Program, id: Id) -> Option<FileFact> {
    FileFact::parse(&linkage_of(program, id)?.name)
}

/// What a message calls a variable.
pub fn describe(program: &Program, variable: Id) -> String {
    let name = match fact_of(program, variable) {
        Some(FileFact { fact: Fact::Global(declaration), .. }) => Some(declaration.name),
        _ => [variable, program.pointee(variable)]
            .into_iter()
            .find_map(|id| program.name_of(id).filter(|name| !name.is_empty())),
    };
    name.map_or("a variable".into(), |name| format!("`{name}`"))
}

pub fn all(program: &Program) -> Vec<Symbol> {
    let candidates =
        program.globals.iter().copied().chain(program.functions.iter().map(|function| function.id));
    candidates
        .filter(|&id| !program.is_replaced(id))
        .filter_map(|id| symbol_of(program, id))
        .collect()
}

/// Replaces each import by its export, and gives those that have none.
pub fn resolve(program: &mut Program, files: &Files, options: &LinkOptions) -> Result<Vec<Symbol>> {
    let mut symbols = all(program);
    // An export wins over a weak definition, a variable with an initializer over one without, and
    // otherwise the first.
    let is_blank = |id: Id| program[id].op == Op::Variable && program.arg_count(id) == 1;
    symbols.sort_by_key(|&Symbol { id, linkage, .. }| {
        (linkage == LinkageType::Import, linkage != LinkageType::Export, is_blank(id), id)
    });

    let mut definitions: BTreeMap<&str, Id> = BTreeMap::new();
    let mut missing = Vec::new();
    let mut needs_casts = false;
    for symbol @ Symbol { id, name, linkage } in &symbols {
        match (definitions.get(name.as_str()), *linkage) {
            (None, LinkageType::Import) => missing.push(symbol.clone()),
            (None, _) => _ = definitions.insert(name, *id),
            (Some(&first), LinkageType::Export) => {
                let other = &files.of(first).name;
                return Err(
                    files.error(*id, format!("it exports `{name}`, which {other} exports too"))
                );
            }
            (Some(&definition), _) => {
                let is_glsl =
                    [*id, definition].iter().all(|&side| !files.of(side).facts.is_empty());
                let rules = if is_glsl { Rules::Glsl } else { Rules::Spirv };
                match compare(program, *id, definition, rules) {
                    Fit::Same => {}
                    Fit::OtherPointers if options.allow_pointer_mismatch => needs_casts = true,
                    _ => {
                        let other = &files.of(definition).name;
                        return Err(files.error(
                            *id,
                            format!("its `{name}` has another type than that of {other}"),
                        ));
                    }
                }
                program.replace(*id, definition);
            }
        }
    }

    let mut functions = std::mem::take(&mut program.functions);
    functions.retain(|function| !program.is_replaced(function.id));
    program.functions = functions;
    if needs_casts {
        cast_arguments(program);
    }
    Ok(missing)
}

/// How the type of an import fits that of its export.
enum Fit {
    Same,
    /// Some parameters point to other types.
    OtherPointers,
    Different,
}

fn compare(program: &mut Program, import: Id, export: Id, rules: Rules) -> Fit {
    let wanted = signature(program, import);
    let given = signature(program, export);
    if program[import].op != program[export].op || wanted.len() != given.len() {
        return Fit::Different;
    }

    let mut fit = Fit::Same;
    for (index, (a, b)) in wanted.into_iter().zip(given).enumerate() {
        if unify(program, a, b, rules) {
            continue;
        }
        if index == 0 || program[a].op != Op::TypePointer || program[b].op != Op::TypePointer {
            return Fit::Different;
        }
        fit = Fit::OtherPointers;
    }
    fit
}

/// Makes all that was exported the module's own.
pub fn drop_exports(program: &mut Program, files: &Files) {
    let facts = files.list.iter().flat_map(|file| &file.facts);
    let exports = all(program).into_iter().filter(|symbol| symbol.linkage != LinkageType::Import);
    let stated: Vec<Id> = facts.map(|&(id, _)| program.resolve(id)).collect();
    for id in exports.map(|symbol| symbol.id).chain(stated) {
        program.retain_decorations(id, |decoration| decoration != Decoration::LinkageAttributes);
    }
}

/// Refuses the missing symbols that the program still needs, and drops `Linkage` if nothing is left
/// of it.
pub fn finish(
    program: &mut Program,
    files: &Files,
    missing: &[Symbol],
    options: &LinkOptions,
) -> Result<()> {
    let left: FxHashSet<Id> = all(program).into_iter().map(|symbol| symbol.id).collect();
    for Symbol { id, name, .. } in missing.iter().filter(|symbol| left.contains(&symbol.id)) {
        // The environment provides built-in variables.
        if !options.allow_partial_linkage && program.decoration(*id, Decoration::BuiltIn).is_none()
        {
            return Err(files.error(*id, format!("it imports `{name}`, which no module exports")));
        }
    }

    // A module without an entry point is only valid with the capability.
    if !options.create_library
        && left.is_empty()
        && program.declared(Op::EntryPoint).next().is_some()
    {
        let is_linkage = |program: &Program, inst: Id| match program[inst].op {
            Op::Capability => program.word(inst, 0) == Capability::Linkage.0,
            op => op == Op::Extension && program.string(inst, 0) == "SPV_KHR_linkonce_odr",
        };
        program.retain(|program| &mut program.preamble, |program, inst| !is_linkage(program, inst));
    }
    Ok(())
}

/// The type of a variable, or the types of a function's result and parameters.
fn signature(program: &Program, id: Id) -> Vec<Id> {
    match program[id].op {
        Op::Function => program.ids(program.id(id, 1)).collect(),
        _ => vec![program[id].ty],
    }
}

/// Casts each argument that does not have the type of its parameter.
fn cast_arguments(program: &mut Program) {
    let mut functions = std::mem::take(&mut program.functions);
    let signatures: FxHashMap<Id, Vec<Id>> =
        functions.iter().map(|function| (function.id, signature(program, function.id))).collect();
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for inst in std::mem::take(&mut block.insts) {
            let types = signatures
                .get(&program.id(inst, 0))
                .filter(|_| program[inst].op == Op::FunctionCall);
            for (index, &ty) in types.into_iter().flatten().enumerate().skip(1) {
                let argument = program.id(inst, index);
                if program.resolve(program[argument].ty) != ty {
                    let cast = program.add_at(inst, Op::Bitcast, ty, &[argument.into()]);
                    program.set_id(inst, index, cast);
                    block.insts.push(cast);
                }
            }
            block.insts.push(inst);
        }
    }
    program.functions = functions;
}
