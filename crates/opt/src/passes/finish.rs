//! Brings a function from SPIR-V's form into the optimizer's looser one, and back.

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use crate::ir::{Block, Cfg, Construct, Function, Header, Id, NONE, Program, id_args, sort_blocks};

/// Gives each loop a continue target apart from its header, so that the header can be cut and
/// copied like any block.
pub fn start(program: &mut Program, function: &mut Function) {
    let is_own_target =
        |block: &Block| block.header.is_some_and(|header| header.continue_target == block.label);
    if !function.blocks.iter().any(is_own_target) {
        return;
    }

    let cfg = crate::ir::arrange(program, function);
    for position in 0..function.blocks.len() {
        if !is_own_target(&function.blocks[position]) {
            continue;
        }
        let label = function.blocks[position].label;
        let target = program.label();
        if let Some(header) = &mut function.blocks[position].header {
            header.continue_target = target;
        }

        if let Some(&latch) =
            cfg.preds(position).last().filter(|&&latch| latch as usize >= position)
        {
            let Block { label: latch, exit, .. } = function.blocks[latch as usize];
            program.substitute(exit, label, target);
            for &phi in function.blocks[position].phis(program) {
                program.substitute(phi, latch, target);
            }
            function.blocks.push(program.jump_block(target, label));
        }
    }
}

pub fn run(program: &mut Program, function: &mut Function) {
    let mut cfg = crate::ir::arrange(program, function);
    // Written as a switch, such a selection would catch the breaks that are meant for one around
    // it.
    let is_decided = |block: &Block| {
        block.header.is_some_and(|header| header.kind == Construct::If)
            && program[block.exit].op == Op::Branch
    };
    if function.blocks.iter().any(is_decided) && super::flow::run(program, function, &cfg) {
        cfg = crate::ir::arrange(program, function);
    }
    if join_continue_targets(program, function, &cfg) {
        cfg = crate::ir::arrange(program, function);
    }
    super::handles::localize(program, function);
    super::refused::hide_constants(program, function);
    gather_variables(program, function);

    let count = function.blocks.len();
    let mut has_back_edge: Vec<bool> = (0..count)
        .map(|it| cfg.preds(it).last().is_some_and(|&pred| pred as usize >= it))
        .collect();
    for position in (0..count).rev() {
        if let Some(header) = function.blocks[position].header {
            complete(program, function, &cfg, position, header, &mut has_back_edge);
        }
    }
    if function.blocks.len() > count {
        sort_blocks(program, function);
    }
}

/// Makes the block before a continue target the target, where nothing else leads there.
fn join_continue_targets(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let blocks = &mut function.blocks;
    let mut is_merge = vec![false; blocks.len()];
    for merge in blocks.iter().filter_map(|block| program.position(block.header?.merge)) {
        is_merge[merge] = true;
    }
    for position in 0..blocks.len() {
        let Some(target) =
            blocks[position].header.and_then(|header| program.position(header.continue_target))
        else {
            continue;
        };
        let &[before] = cfg.preds(target) else { continue };
        let before = before as usize;
        let is_plain =
            |block: usize| blocks[block].header.is_none() && blocks[block].phis(program).is_empty();

        if cfg.nests[before].parent == Some(position as u32)
            && !is_merge[before]
            && is_plain(before)
            && is_plain(target)
            && program[blocks[before].exit].op == Op::Branch
        {
            let Block { label, insts, exit, .. } = std::mem::take(&mut blocks[target]);
            blocks[before].insts.extend(insts);
            blocks[before].exit = exit;
            let joined = blocks[before].label;
            program.replace(label, joined);
            if let Some(header) = &mut blocks[position].header {
                header.continue_target = joined;
            }
        }
    }
    let count = blocks.len();
    blocks.retain(|block| block.label != NONE);
    blocks.len() < count
}

/// Moves the variables to the start of the entry block, and mends what inlining did to
/// `DebugDeclare`.
fn gather_variables(program: &mut Program, function: &mut Function) {
    let mut variables = Vec::new();
    for block in &mut function.blocks {
        block.insts.retain(|&inst| {
            if program.debug_op(inst) == Some(Debug::DebugDeclare) {
                let value = program.debugged_value(inst);
                if !matches!(
                    program[value].op,
                    Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter
                ) {
                    program.args_mut(inst)[1] = crate::ir::Arg::Word(Debug::DebugValue.0);
                    return program.storage(value).is_none();
                }
            }
            let is_variable = matches!(program[inst].op, Op::Variable | Op::UntypedVariableKHR);
            variables.extend(is_variable.then_some(inst));
            !is_variable
        });
    }
    function.blocks[0].insts.splice(..0, variables);
}

/// Adds the blocks and the edges that SPIR-V demands of a construct although control never takes
/// them.
fn complete(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    position: usize,
    header: Header,
    has_back_edge: &mut [bool],
) {
    let Block { label, exit, .. } = function.blocks[position];
    let add_block = |program: &mut Program, function: &mut Function, label: Id, target: Id| {
        let block = program.jump_block(label, target);
        match program.position(target) {
            Some(target) => program.add_undefined_edges(&function.blocks[target], &[label]),
            None if target == NONE => program.rewrite(block.exit, Op::Unreachable, &[]),
            None => {}
        }
        function.blocks.push(block);
    };

    if program.position(header.merge).is_none() {
        // A continue construct has no way out but its back edge, so a merge block in it must lead
        // on to that.
        let nest = cfg.nests[position];
        let outer = nest.parent.filter(|_| nest.is_in_continue).map(|parent| parent as usize);
        let target = match outer {
            Some(outer)
                if nest.is_latch_part && !std::mem::replace(&mut has_back_edge[outer], true) =>
            {
                function.blocks[outer].label
            }
            Some(outer) => function.blocks[outer].header.map_or(NONE, |outer| outer.merge),
            None => NONE,
        };
        add_block(program, function, header.merge, target);
    }

    if header.kind != Construct::Loop {
        if program[exit].op == Op::Branch {
            let zero = program.uint_constant(0);
            program.rewrite(exit, Op::Switch, &id_args([zero, program.id(exit, 0)]));
        }
    } else if program.position(header.continue_target).is_none() {
        add_block(program, function, header.continue_target, label);
    } else if let (false, Some(merge)) = (has_back_edge[position], program.position(header.merge))
        && let Some(&latch) = cfg
            .preds(merge)
            .iter()
            .rfind(|&&pred| (pred as usize) < merge && cfg.nests[pred as usize].is_latch_part)
    {
        let never = program.bool_constant(false);
        let latch = &function.blocks[latch as usize];
        program.rewrite(latch.exit, Op::BranchConditional, &id_args([never, label, header.merge]));
        program.add_undefined_edges(&function.blocks[position], &[latch.label]);
    }
}
