//! Copies functions into their callers.
//!
//! A block is cut at each call, and the callee's blocks go between the parts. They are then
//! searched for calls in turn, so a chain of functions that each have one caller is copied once and
//! not once for each link.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Op};

use super::returns::is_return;
use crate::ir::{Arg, Block, Cfg, Function, Id, NONE, Nest, NoteFlags, Program};

/// SPIR-V allows 1,023 levels of control flow.
const MAX_DEPTH: u32 = 1000;

/// A function that is ready to be copied: it has at most one return, at its top level.
pub struct Template {
    pub function: Function,
    nests: Vec<Nest>,
    depth: u32,
    /// Whether it can end the invocation, which a continue construct may not do.
    can_abort: bool,
}

impl Template {
    pub fn new(program: &mut Program, mut function: Function) -> Template {
        let Cfg { nests, .. } = crate::ir::arrange(program, &mut function);
        let aborts = |block: &Block| {
            program.targets(block.exit).next().is_none() && !is_return(program, block)
        };
        let can_abort = function.blocks.iter().any(aborts);
        let depth = nests.iter().map(|nest| nest.depth).max();
        Template { function, nests, depth: depth.unwrap_or(0), can_abort }
    }

    fn fits(&self, program: &Program, call: Id, site: Nest) -> bool {
        // A parameter may promise more than its argument does.
        let keeps_qualifiers = |(&parameter, argument): (&Id, Id)| {
            let has = |id, decoration| program.decoration(id, decoration).is_some();
            !program.has(parameter, NoteFlags::SHARED)
                || [Decoration::Volatile, Decoration::Coherent]
                    .iter()
                    .all(|&it| !has(parameter, it) || has(program.root(argument), it))
        };
        !(site.is_in_continue && self.can_abort)
            && site.depth + self.depth < MAX_DEPTH
            && program.arg_count(call) == self.function.parameters.len() + 1
            && self.function.parameters.iter().zip(program.ids(call).skip(1)).all(keeps_qualifiers)
    }
}

/// Inlines every call of a function that has a template, where that is allowed.
pub fn run(program: &mut Program, function: &mut Function, templates: &FxHashMap<Id, Template>) {
    let template_of = |program: &Program, inst: Id| {
        (program[inst].op == Op::FunctionCall).then(|| templates.get(&program.id(inst, 0)))?
    };
    if !function.code().any(|inst| template_of(program, inst).is_some()) {
        return;
    }

    let Cfg { nests, .. } = crate::ir::arrange(program, function);
    let mut pending: Vec<(Block, Nest)> = function.blocks.drain(..).zip(nests).rev().collect();
    // The label of the last part of each block that was cut.
    let mut last_parts = FxHashMap::default();
    while let Some((block, mut site)) = pending.pop() {
        if block.is_loop() {
            site.depth += 1;
        }
        let callee = |program: &Program, inst| {
            template_of(program, inst).filter(|it| it.fits(program, inst, site))
        };
        if !block.insts.iter().any(|&inst| callee(program, inst).is_some()) {
            function.blocks.push(block);
            continue;
        }

        // A loop's back edge leads to the first part, and a selection branches from the last.
        let (first_header, last_header) =
            if block.is_loop() { (block.header, None) } else { (None, block.header) };
        let mut part = Block { label: block.label, header: first_header, ..Block::default() };
        for &inst in &block.insts {
            let Some(template) = callee(program, inst) else {
                part.insts.push(inst);
                continue;
            };
            let rest = Block { label: program.label(), ..Block::default() };
            let body = instantiate(program, template, inst, rest.label);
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
        function.blocks.push(Block { header: last_header, exit: block.exit, ..part });
    }

    for block in &function.blocks {
        for &phi in block.phis(program) {
            for index in (1..program.arg_count(phi)).step_by(2) {
                if let Some(&label) = last_parts.get(&program.id(phi, index)) {
                    program.set_id(phi, index, label);
                }
            }
        }
    }
}

/// A copy of a function's blocks for one call, which returns to `rest`.
fn instantiate(program: &mut Program, template: &Template, call: Id, rest: Id) -> Vec<Block> {
    program.clear_marks();
    for (index, &parameter) in template.function.parameters.iter().enumerate() {
        let argument = program.id(call, index + 1);
        program.set_mark(parameter, argument.0);
        program.pass_non_uniform(parameter, argument);
    }

    let mut blocks = program.copy_blocks(&template.function.blocks);
    let mut result = None;
    let mut scopes = FxHashMap::default();
    for block in &mut blocks {
        let mut initializers = Vec::new();
        block.insts.retain(|&inst| {
            // A variable moves to the entry in the end, but must be initialized at each call.
            if let (Op::Variable, &[storage, value]) = (program[inst].op, program.args(inst)) {
                initializers.push(program.add_at(inst, Op::Store, NONE, &[Arg::Id(inst), value]));
                program.rewrite(inst, Op::Variable, &[storage]);
            }
            program.debug_op(inst)
                != Some(spirant_spirv::NonSemanticShaderDebugInfo::DebugFunctionDefinition)
        });
        if !initializers.is_empty() {
            let (variables, others): (Vec<Id>, _) =
                block.insts.iter().partition(|&&inst| program[inst].op == Op::Variable);
            block.insts = [variables, initializers, others].concat();
        }
        for inst in block.code() {
            program[inst].scope = program.inlined_scope(program[inst].scope, call, &mut scopes);
        }
        if is_return(program, block) {
            result = Some(program.id(block.exit, 0));
            program.jump(block.exit, rest);
        }
    }

    let ty = program[call].ty;
    if program[ty].op != Op::TypeVoid {
        let result = result.unwrap_or_else(|| program.undef(ty));
        program.replace(call, result);
    }
    blocks
}
