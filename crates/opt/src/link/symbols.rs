//! Matches imports to exports.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Decoration, LinkageType, Op};

use super::{LinkOptions, Origins};
use crate::error::Result;
use crate::ir::{Arg, Id, NONE, Program};

#[derive(Clone)]
struct Symbol {
    id: Id,
    name: String,
    linkage: LinkageType,
}

pub fn resolve(program: &mut Program, origins: &Origins, options: &LinkOptions) -> Result<()> {
    let symbol = |id: Id| {
        let note = program.find_decoration(id, None, Decoration::LinkageAttributes)?;
        Some(Symbol { id, name: program.string(note, 2), linkage: LinkageType(program.words(note, 2).last()?) })
    };
    let candidates = program.globals.iter().copied().chain(program.functions.iter().map(|function| function.id));
    let mut symbols: Vec<Symbol> = candidates.filter_map(symbol).collect();
    // An export wins over a weak definition, a variable with an initializer over one without, and otherwise the first.
    let is_blank = |id: Id| program[id].op == Op::Variable && program.arg_count(id) == 1;
    symbols.sort_by_key(|it| {
        (it.linkage == LinkageType::Import, it.linkage != LinkageType::Export, is_blank(it.id), it.id)
    });
    let mut definitions: BTreeMap<&str, Id> = BTreeMap::new();
    let (mut has_imports, mut needs_casts) = (false, false);
    for Symbol { id, name, linkage } in &symbols {
        match (definitions.get(name.as_str()), *linkage) {
            // The environment provides built-in variables.
            (None, LinkageType::Import) => {
                if !options.allow_partial_linkage && program.decoration(*id, Decoration::BuiltIn).is_none() {
                    return Err(origins.error(*id, format!("it imports `{name}`, which no module exports")));
                }
                has_imports = true;
            }
            (None, _) => _ = definitions.insert(name, *id),
            (Some(&first), LinkageType::Export) => {
                let other = origins.module_of(first) + 1;
                return Err(origins.error(*id, format!("it exports `{name}`, which module {other} exports too")));
            }
            (Some(&definition), _) => {
                let (wanted, given) = (signature(program, *id), signature(program, definition));
                let fits = program[*id].op == program[definition].op
                    && wanted.len() == given.len()
                    && wanted.iter().zip(&given).enumerate().all(|(index, (&a, &b))| {
                        let may_differ = options.allow_pointer_mismatch
                            && index > 0
                            && [a, b].iter().all(|&it| program[it].op == Op::TypePointer);
                        let is_same = unify(program, a, b);
                        needs_casts |= !is_same;
                        is_same || may_differ
                    });
                if !fits {
                    let other = origins.module_of(definition) + 1;
                    return Err(
                        origins.error(*id, format!("its `{name}` has another type than that of module {other}"))
                    );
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
    if !options.create_library {
        definitions.values().for_each(|&id| program.retain_decorations(id, |it| it != Decoration::LinkageAttributes));
        // A module without an entry point is only valid with the capability.
        let is_linked = !has_imports && program.declared(Op::EntryPoint).next().is_some();
        let is_linkage = |it: &Program, inst: Id| match it[inst].op {
            Op::Capability => it.word(inst, 0) == Capability::Linkage.0,
            op => op == Op::Extension && it.string(inst, 0) == "SPV_KHR_linkonce_odr",
        };
        program.retain(|it| &mut it.preamble, |program, inst| !(is_linked && is_linkage(program, inst)));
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

/// Whether two types are alike, through any cycle of pointers. If so, they and their parts become one.
fn unify(program: &mut Program, a: Id, b: Id) -> bool {
    let (mut assumed, mut pairs, mut pending) = (FxHashSet::default(), Vec::new(), vec![(a, b)]);
    while let Some((a, b)) = pending.pop() {
        let (a, b) = (program.resolve(a), program.resolve(b));
        if a == b || !assumed.insert((a, b)) {
            continue;
        }
        let head = |id: Id| (program[id].op, program.arg_count(id), super::merge::sorted_decorations(program, id));
        if a == NONE || b == NONE || head(a) != head(b) {
            return false;
        }
        pairs.push((a, b));
        pending.push((program[a].ty, program[b].ty));
        for pair in program.args(a).iter().zip(program.args(b)) {
            match pair {
                (&Arg::Id(a), &Arg::Id(b)) => pending.push((a, b)),
                (a, b) if a == b => {}
                _ => return false,
            }
        }
    }
    for (a, b) in pairs {
        let (a, b) = (program.resolve(a), program.resolve(b));
        program.replace(a.max(b), a.min(b));
    }
    true
}

/// Casts each argument that does not have the type of its parameter.
fn cast_arguments(program: &mut Program) {
    let mut functions = std::mem::take(&mut program.functions);
    let signatures: FxHashMap<Id, Vec<Id>> = functions.iter().map(|it| (it.id, signature(program, it.id))).collect();
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for inst in std::mem::take(&mut block.insts) {
            let types = signatures.get(&program.id(inst, 0)).filter(|_| program[inst].op == Op::FunctionCall);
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
