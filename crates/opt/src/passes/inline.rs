//! Copies functions into their callers. One that nothing but one call needs is moved instead.
//!
//! A block is cut at each call, and the callee's blocks go between the parts. They are then
//! searched for calls in turn, so a chain of functions that each have one caller is copied once and
//! not once for each link. A callee of one block needs no cut.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, FunctionControl, NonSemanticShaderDebugInfo as Debug, Op};

use super::calls::callees_of;
use super::templates::{Template, Templates};
use crate::ir::operands::{OpFunction, OpFunctionCall, OpReturnValue, OpVariable};
use crate::ir::{Arg, Block, Cfg, Function, Id, IdSet, NONE, Nest, Program, SideTable, id_args};

/// Which functions are inlined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    Everything,
    /// Those that return only at their end. Some drivers fail on the code that merges returns, so
    /// that is left to a pass of its own.
    WithOneReturn,
    /// Those that take or give an image or a sampler.
    WithHandles,
}

/// Whether a parameter or the result of a function has an image or a sampler in it.
pub fn passes_handles(program: &Program, function: &Function) -> bool {
    let values = function.parameters.iter().chain([&function.id]);
    let mut pending: Vec<Id> = values.map(|&value| program[value].ty).collect();
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match program[ty].op {
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => return true,
            Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => {
                pending.extend(program.ids(ty).filter(|&part| seen.insert(part)))
            }
            _ => {}
        }
    }
    false
}

/// Whether a function may be inlined at all.
pub fn is_allowed(program: &Program, function: &Function) -> bool {
    // What these allocate is freed when the function returns, and no pass moves or initializes it.
    let has_stack_effects = |inst: Id| {
        matches!(
            program[inst].op,
            Op::UntypedVariableKHR
                | Op::VariableLengthArrayINTEL
                | Op::UntypedVariableLengthArrayINTEL
        )
    };
    // In the caller, that function might not be defined yet.
    let names_a_function = |inst: Id| {
        program[inst].op == Op::ExtInst
            && program.debug_op(inst) != Some(Debug::DebugFunctionDefinition)
            && program.ids(inst).any(|id| program[id].op == Op::Function)
    };
    // An attribute such as `ByVal` makes the call itself do work.
    let has_attribute =
        |&parameter: &Id| program.is_decorated(parameter, Decoration::FuncParamAttr);

    let mut has_obstacle = false;
    function.visit_code(|inst| has_obstacle |= has_stack_effects(inst) || names_a_function(inst));
    !program.get(function.id, OpFunction::FUNCTION_CONTROL).contains(FunctionControl::DontInline)
        && !function.parameters.iter().any(has_attribute)
        && !has_obstacle
}

/// Inlines every call of a function that has a template, where that is allowed. The labels at which
/// blocks were cut go to `seams`. `copies` is room to work in. Gives whether there was such a call,
/// which makes `cfg` stale.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    templates: &mut Templates,
    mut seams: Option<&mut IdSet>,
    copies: &mut SideTable<Id>,
) -> bool {
    let has_template = |&callee: &Id| templates.contains(callee);
    if !callees_of(program, function).iter().any(has_template) {
        return false;
    }

    let nests = cfg.nests.iter().copied();
    let mut pending: Vec<(Block, Nest)> = function.blocks.drain(..).zip(nests).rev().collect();
    // The label of the last part of each block that was cut.
    let mut last_parts = FxHashMap::default();
    while let Some((block, mut site)) = pending.pop() {
        // A call in the header of a loop ends up inside that loop.
        if block.is_loop() {
            site.depth += 1;
        }
        if !block.insts.iter().any(|&inst| templates.for_call(program, inst, site).is_some()) {
            function.blocks.push(block);
            continue;
        }

        // A loop's back edge leads to the first part, and a selection branches from the last.
        let mut part = Block { label: block.label, ..Block::default() };
        let mut header = block.header;
        let is_loop = block.is_loop();
        let mut to_come = block.insts;
        to_come.reverse();
        while let Some(inst) = to_come.pop() {
            let Some(template) = templates.for_call(program, inst, site) else {
                part.insts.push(inst);
                continue;
            };
            let rest = Block { label: program.label(), ..Block::default() };
            let body = instantiate(program, template, inst, rest.label, copies);
            if let [only] = &body[..]
                && !template.can_abort
                && !is_loop
            {
                to_come.extend(only.insts.iter().rev());
                continue;
            }

            if let Some(seams) = &mut seams {
                seams.insert(body[0].label);
                seams.insert(rest.label);
            }
            part.header = header.take_if(|_| is_loop);
            part.exit = program.add_at(inst, Op::Branch, NONE, &[body[0].label.into()]);
            function.blocks.push(std::mem::replace(&mut part, rest));

            let nest = |inner: &Nest| Nest {
                depth: site.depth + inner.depth,
                is_in_continue: site.is_in_continue || inner.is_in_continue,
                ..site
            };
            pending.extend(body.into_iter().zip(template.nests.iter().map(nest)).rev());
        }
        last_parts.insert(block.label, part.label);
        function.blocks.push(Block { header, exit: block.exit, ..part });
    }

    // The edges that left a block now leave its last part.
    for block in &function.blocks {
        for &phi in block.phis(program) {
            program.relabel_incoming(phi, |label| last_parts.get(&label).copied());
        }
    }
    program.verify_function("inlining", function);
    true
}

/// The blocks of a function for one call, which returns to `rest`.
fn instantiate(
    program: &mut Program,
    template: &mut Template,
    call: Id,
    rest: Id,
    copies: &mut SideTable<Id>,
) -> Vec<Block> {
    if !template.is_movable {
        copies.clear_for(program);
    }
    for (index, &parameter) in template.function.parameters.iter().enumerate() {
        let Some(argument) = program.item(call, OpFunctionCall::OPERANDS, index) else { continue };
        if template.is_movable {
            program.replace(parameter, argument);
        } else {
            copies.set(parameter, argument);
            program.pass_non_uniform(parameter, argument);
        }
    }

    let mut blocks = match template.is_movable {
        true => std::mem::take(&mut template.function.blocks),
        false => program.copy_blocks(&template.function.blocks, copies),
    };
    let mut result = None;
    let mut scopes = FxHashMap::default();
    for block in &mut blocks {
        adapt_to_caller(program, block);
        if program.has_debug_info {
            block.visit_code(|inst| {
                let scope = program.inlined_scope(program.origin(inst).scope, call, &mut scopes);
                program.set_scope(inst, scope);
            });
        }
        if block.returns(program) {
            result = program.find(block.exit, OpReturnValue::VALUE);
            program.jump(block.exit, rest);
        }
    }

    // A function that never returns leaves its result undefined.
    let ty = program[call].ty;
    if program[ty].op != Op::TypeVoid {
        let result = result.unwrap_or_else(|| program.undef(ty));
        program.replace(call, result);
    }
    blocks
}

/// Rewrites what only holds in a function of its own.
fn adapt_to_caller(program: &mut Program, block: &mut Block) {
    let mut initializers = Vec::new();
    block.retain(|inst| {
        // A variable moves to the entry in the end, but must be initialized at each call.
        if let Some(value) = program.find(inst, OpVariable::INITIALIZER) {
            initializers.push(program.add_at(inst, Op::Store, NONE, &id_args([inst, value])));
            let storage = program.get(inst, OpVariable::STORAGE_CLASS);
            program.rewrite(inst, Op::Variable, &[Arg::Word(storage.0)]);
        }
        program.debug_op(inst) != Some(Debug::DebugFunctionDefinition)
    });

    if !initializers.is_empty() {
        let (variables, others): (Vec<Id>, _) =
            block.insts.iter().partition(|&&inst| program[inst].op == Op::Variable);
        block.insts = [variables, initializers, others].concat();
    }
}
