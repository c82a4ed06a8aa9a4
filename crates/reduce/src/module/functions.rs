//! Edits of whole functions.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Id, Op, StorageClass};

use super::code::{is_chosen, items};
use super::draft::{Arg, Draft, Function, Inst};
use super::facts::Facts;
use super::{Chosen, Item, Pass};

/// The part of a signature that is its result. The other parts are its parameters' ids.
const RESULT: u32 = 0;

fn entry_points(draft: &Draft) -> impl Iterator<Item = Id> {
    draft.globals.iter().filter(|inst| inst.op == Op::EntryPoint).map(|entry| entry.operand(1))
}

/// The functions that are no entry points, if they may be changed.
fn helpers(draft: &Draft) -> impl Iterator<Item = &Function> {
    let entry_points: FxHashSet<Id> = entry_points(draft).collect();
    draft
        .functions
        .iter()
        .filter(move |function| draft.is_open && !entry_points.contains(&function.id()))
}

/// Those with code come first, so that the empty ones go together.
fn find_uncalled(draft: &Draft, facts: &Facts) -> Vec<Item> {
    let mut uncalled: Vec<&Function> =
        helpers(draft).filter(|function| facts.uses[function.id()] == 0).collect();
    uncalled.sort_by_key(|function| function.code().all(Inst::is_control));
    items(uncalled.into_iter().map(|function| &function.definition))
}

/// Deletes a function that nothing calls.
pub const UNCALLED: Pass = Pass {
    name: "uncalled",
    find: find_uncalled,
    apply: |draft, _, chosen| {
        draft.functions.retain(|function| !is_chosen(&function.definition, chosen))
    },
};

/// Takes the chosen functions out of a draft.
fn take_chosen(draft: &mut Draft, chosen: &Chosen) -> Vec<Function> {
    draft.functions.extract_if(.., |function| is_chosen(&function.definition, chosen)).collect()
}

/// Puts variables at the start of a function, where they must be (SPIR-V §2.16.1).
fn add_variables(function: &mut Function, variables: Vec<Inst>) {
    if let Some(first) = function.blocks.first_mut() {
        first.code.splice(..0, variables);
    }
}

fn take_variables(function: &mut Function) -> Vec<Inst> {
    let Some(first) = function.blocks.first_mut() else { return Vec::new() };
    first.code.extract_if(.., |inst| inst.op == Op::Variable).collect()
}

/// A local variable in place of a parameter that points to one. Any other gets a stand-in.
fn variable_for(parameter: &Inst, facts: &Facts) -> Option<Inst> {
    let class = facts.decode_type(parameter.ty?).storage_class();
    (class == Some(StorageClass::Function) && facts.uses[parameter.id?] > 0).then(|| Inst {
        op: Op::Variable,
        args: [Arg::Word(StorageClass::Function.0)].into_iter().collect(),
        ..parameter.clone()
    })
}

/// Moves the code of a function that nothing calls to the end of the first entry point.
pub const ABSORB: Pass = Pass { name: "absorb", find: find_uncalled, apply: absorb };

fn absorb(draft: &mut Draft, facts: &Facts, chosen: &Chosen) {
    let absorbed = take_chosen(draft, chosen);
    let entry_point = entry_points(draft).next();
    let Some(main) = draft.functions.iter_mut().find(|function| Some(function.id()) == entry_point)
    else {
        return;
    };

    let mut variables = Vec::new();
    for mut function in absorbed {
        let Some(start) = function.blocks.first().map(|first| first.label) else { continue };
        variables
            .extend(function.parameters().filter_map(|parameter| variable_for(parameter, facts)));
        variables.append(&mut take_variables(&mut function));
        drop_results(&mut function);

        let mut terminators =
            main.blocks.iter_mut().rev().filter_map(|block| block.terminator_mut());
        if let Some(last) = terminators.find(|last| last.op == Op::Return) {
            last.rewrite(Op::Branch, &[start]);
        }
        main.blocks.append(&mut function.blocks);
    }
    add_variables(main, variables);
}

fn drop_results(function: &mut Function) {
    for last in function.code_mut().filter(|inst| inst.op == Op::ReturnValue) {
        last.rewrite(Op::Return, &[]);
    }
}

/// Puts a function of one block in the place of its only call.
pub const INLINE: Pass = Pass {
    name: "inline",
    find: |draft, facts| {
        let is_simple = |function: &&Function| {
            let [block] = &function.blocks[..] else { return false };
            let returns = block
                .terminator()
                .is_some_and(|last| matches!(last.op, Op::Return | Op::ReturnValue));
            // One that calls another waits for that to be inlined.
            returns
                && facts.uses[function.id()] == 1
                && block.code.iter().all(|inst| inst.op != Op::FunctionCall)
        };
        items(helpers(draft).filter(is_simple).map(|function| &function.definition))
    },
    apply: inline,
};

fn inline(draft: &mut Draft, _: &Facts, chosen: &Chosen) {
    let mut callees: FxHashMap<Id, Function> =
        take_chosen(draft, chosen).into_iter().map(|callee| (callee.id(), callee)).collect();
    for function in &mut draft.functions {
        let mut variables = Vec::new();
        let mut replacements = FxHashMap::default();
        for block in &mut function.blocks {
            for inst in std::mem::take(&mut block.code) {
                let callee =
                    (inst.op == Op::FunctionCall).then(|| callees.remove(&inst.operand(0)));
                let Some(mut callee) = callee.flatten() else {
                    block.code.push(inst);
                    continue;
                };
                let parameters = callee.parameters().filter_map(|parameter| parameter.id);
                replacements.extend(parameters.zip(inst.operands().skip(1)));
                let result = callee.code().find(|last| last.op == Op::ReturnValue);
                replacements.extend(inst.id.zip(result.map(|last| last.operand(0))));

                variables.append(&mut take_variables(&mut callee));
                block.code.extend(callee.code().filter(|inst| !inst.is_control()).cloned());
            }
        }
        add_variables(function, variables);
        function.replace_uses(&replacements);
    }
}

/// Drops a parameter or the result of a function, and changes its calls to fit.
pub const SIGNATURES: Pass =
    Pass { name: "signatures", find: find_signatures, apply: change_signatures };

fn find_signatures(draft: &Draft, _: &Facts) -> Vec<Item> {
    let mut found = Vec::new();
    for function in helpers(draft).filter(|function| !function.blocks.is_empty()) {
        let has_result = function.code().any(|inst| inst.op == Op::ReturnValue);
        let parameters = function.parameters().filter_map(|parameter| parameter.id).map(|id| id.0);
        let parts = has_result.then_some(RESULT).into_iter().chain(parameters);
        found.extend(parts.map(|part| (function.definition.key, part)));
    }
    found
}

/// How the calls of a function change.
struct Change {
    keeps_parameters: Vec<bool>,
    /// The type `void`, if the result goes.
    new_result: Option<Id>,
}

fn change_signatures(draft: &mut Draft, facts: &Facts, chosen: &Chosen) {
    let mut functions = std::mem::take(&mut draft.functions);
    let mut changes = FxHashMap::default();
    for function in &mut functions {
        let key = function.definition.key;
        let goes = |parameter: &Inst| parameter.id.is_some_and(|id| chosen.contains(&(key, id.0)));
        let keeps_parameters: Vec<bool> =
            function.parameters().map(|parameter| !goes(parameter)).collect();
        let new_result =
            chosen.contains(&(key, RESULT)).then(|| draft.declare(Op::TypeVoid, None, &[]));
        if new_result.is_none() && !keeps_parameters.contains(&false) {
            continue;
        }

        let dropped: Vec<Inst> =
            function.head.extract_if(.., |parameter| goes(parameter)).collect();
        add_variables(
            function,
            dropped.iter().filter_map(|parameter| variable_for(parameter, facts)).collect(),
        );
        if new_result.is_some() {
            function.definition.ty = new_result;
            drop_results(function);
        }
        let types = [&function.definition].into_iter().chain(function.parameters());
        let types: Vec<Arg> = types.filter_map(|inst| inst.ty).map(Arg::Id).collect();
        function.definition.args[1] = Arg::Id(draft.declare(Op::TypeFunction, None, &types));
        changes.insert(function.id(), Change { keeps_parameters, new_result });
    }

    let code = functions.iter_mut().flat_map(Function::code_mut);
    for call in code.filter(|inst| inst.op == Op::FunctionCall) {
        let Some(change) = changes.get(&call.operand(0)) else { continue };
        // The first operand is the function.
        let mut keeps = [&true].into_iter().chain(&change.keeps_parameters);
        call.args.retain(|_| keeps.next() == Some(&true));
        if change.new_result.is_some() {
            call.ty = change.new_result;
            call.id = Some(draft.fresh_id());
        }
    }
    draft.functions = functions;
}
