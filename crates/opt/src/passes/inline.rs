//! Copies functions into their callers.
//!
//! A block is cut at each call, and the callee's blocks go between the parts. They are then
//! searched for calls in turn, so a chain of functions that each have one caller is copied once and
//! not once for each link.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, FunctionControl, NonSemanticShaderDebugInfo as Debug, Op};

use crate::ir::operands::{OpFunction, OpFunctionCall, OpReturnValue, OpVariable};
use crate::ir::{
    Arg, Block, Function, Id, IdSet, NONE, Nest, NoteFlags, Program, SideTable, arrange, id_args,
};

/// SPIR-V 2.17 allows 1,023 levels of control flow.
const MAX_DEPTH: u32 = 1000;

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

    !program.get(function.id, OpFunction::FUNCTION_CONTROL).contains(FunctionControl::DontInline)
        && !function.parameters.iter().any(has_attribute)
        && !function.code().any(|inst| has_stack_effects(inst) || names_a_function(inst))
}

/// A function that is ready to be copied: it has at most one return, at its top level.
pub struct Template {
    function: Function,
    nests: Vec<Nest>,
    /// How deep its constructs nest.
    depth: u32,
    /// Whether it can end the invocation, which a continue construct may not do (SPIR-V 2.11.1).
    can_abort: bool,
}

impl Template {
    pub fn new(program: &mut Program, mut function: Function) -> Template {
        let nests = arrange(program, &mut function).nests;
        let aborts =
            |block: &Block| program.targets(block.exit).next().is_none() && !block.returns(program);
        let can_abort = function.blocks.iter().any(aborts);
        let depth = nests.iter().map(|nest| nest.depth).max().unwrap_or(0);
        Template { function, nests, depth, can_abort }
    }

    /// Whether it can be inlined at one call, which stands at `site`.
    fn fits(&self, program: &Program, call: Id, site: Nest) -> bool {
        // A parameter may promise more than its argument does.
        let keeps_qualifiers = |(&parameter, argument): (&Id, Id)| {
            let is_kept = |qualifier: Decoration| {
                !program.is_decorated(parameter, qualifier)
                    || program.is_decorated(program.root(argument), qualifier)
            };
            !program.has(parameter, NoteFlags::SHARED)
                || is_kept(Decoration::Volatile) && is_kept(Decoration::Coherent)
        };

        let parameters = &self.function.parameters;
        !(site.is_in_continue && self.can_abort)
            && site.depth + self.depth < MAX_DEPTH
            && program.list_args(call, OpFunctionCall::OPERANDS).len() == parameters.len()
            && parameters
                .iter()
                .zip(program.list(call, OpFunctionCall::OPERANDS))
                .all(keeps_qualifiers)
    }
}

/// Inlines every call of a function that has a template, where that is allowed. The labels at which
/// blocks were cut go to `seams`. `copies` is room to work in. Gives whether there was such a call.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    templates: &FxHashMap<Id, Template>,
    mut seams: Option<&mut IdSet>,
    copies: &mut SideTable<Id>,
) -> bool {
    let template_of =
        |program: &Program, inst: Id| templates.get(&program.find(inst, OpFunctionCall::FUNCTION)?);
    if !function.code().any(|inst| template_of(program, inst).is_some()) {
        return false;
    }

    let nests = arrange(program, function).nests;
    let mut pending: Vec<(Block, Nest)> = function.blocks.drain(..).zip(nests).rev().collect();
    // The label of the last part of each block that was cut.
    let mut last_parts = FxHashMap::default();
    while let Some((block, mut site)) = pending.pop() {
        // A call in the header of a loop ends up inside that loop.
        if block.is_loop() {
            site.depth += 1;
        }
        let callee = |program: &Program, inst| {
            template_of(program, inst).filter(|template| template.fits(program, inst, site))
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
            let body = instantiate(program, template, inst, rest.label, copies);
            if let Some(seams) = &mut seams {
                seams.insert(body[0].label);
                seams.insert(rest.label);
            }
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

    // The edges that left a block now leave its last part.
    for block in &function.blocks {
        for &phi in block.phis(program) {
            program.relabel_incoming(phi, |label| last_parts.get(&label).copied());
        }
    }
    program.verify_function("inlining", function);
    true
}

/// A copy of a function's blocks for one call, which returns to `rest`.
fn instantiate(
    program: &mut Program,
    template: &Template,
    call: Id,
    rest: Id,
    copies: &mut SideTable<Id>,
) -> Vec<Block> {
    copies.clear();
    for (index, &parameter) in template.function.parameters.iter().enumerate() {
        if let Some(argument) = program.item(call, OpFunctionCall::OPERANDS, index) {
            copies.set(parameter, argument);
            program.pass_non_uniform(parameter, argument);
        }
    }

    let mut blocks = program.copy_blocks(&template.function.blocks, copies);
    let mut result = None;
    let mut scopes = FxHashMap::default();
    for block in &mut blocks {
        adapt_to_caller(program, block);
        for inst in block.code() {
            program[inst].scope = program.inlined_scope(program[inst].scope, call, &mut scopes);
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
    block.insts.retain(|&inst| {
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
