//! Brings a function from SPIR-V's form into the optimizer's loose one, and back. `ir::function`
//! says how they differ.

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use super::flow::{self, Tidying};
use super::{handles, refused};
use crate::ir::operands::{AnyExtInst, OpBranch};
use crate::ir::{
    Block, Cfg, Construct, Function, Header, Id, NONE, Program, arrange, id_args, sort_blocks,
};

/// Gives each loop a continue target apart from its header, so that the header can be cut and
/// copied like any block.
pub fn enter(program: &mut Program, function: &mut Function) {
    let is_own_target =
        |block: &Block| block.header.is_some_and(|header| header.continue_target == block.label);
    if !function.blocks.iter().any(is_own_target) {
        return;
    }

    let cfg = arrange(program, function);
    for position in 0..function.blocks.len() {
        if !is_own_target(&function.blocks[position]) {
            continue;
        }
        let label = function.blocks[position].label;
        let target = program.label();
        function.blocks[position].set_continue_target(target);

        // The back edge, if control can take it, now goes by way of the new block.
        let last_pred = cfg.preds(position).last().map(|&pred| pred as usize);
        if let Some(latch) = last_pred.filter(|&pred| pred >= position) {
            let Block { label: latch, exit, .. } = function.blocks[latch];
            program.substitute(exit, label, target);
            for &phi in function.blocks[position].phis(program) {
                program.substitute(phi, latch, target);
            }
            function.blocks.push(program.jump_block(target, label));
            function.added_targets.push(target);
        }
    }
    program.verify_function("entering the loose form", function);
}

/// Makes a function valid SPIR-V again, with as few changes to its blocks as can be.
pub fn leave(program: &mut Program, function: &mut Function) {
    let cfg = arrange(program, function);
    leave_tidied(program, function, cfg, Tidying::Decided);
}

/// Like [`leave`], for a pass that tidies control flow anyway, and has arranged the function.
pub fn leave_tidied(
    program: &mut Program,
    function: &mut Function,
    mut cfg: Cfg,
    tidying: Tidying<'_>,
) {
    // Written as a switch, a selection that ends in a plain branch would catch the breaks that are
    // meant for one around it.
    let is_decided =
        |block: &Block| block.heads(Construct::If) && program[block.exit].op == Op::Branch;
    if function.blocks.iter().any(is_decided) && flow::run(program, function, &cfg, tidying) {
        cfg = arrange(program, function);
    }

    let added_targets = std::mem::take(&mut function.added_targets);
    let has_joined = match tidying {
        Tidying::Everything | Tidying::Runs => join_continue_targets(program, function, &cfg),
        _ => false,
    };
    if has_joined {
        cfg = arrange(program, function);
    }
    if !matches!(tidying, Tidying::Everything)
        && drop_added_targets(program, function, &cfg, &added_targets)
    {
        cfg = arrange(program, function);
    }

    handles::localize(program, function);
    refused::hide_constants(program, function);
    gather_variables(program, function);

    // Inner constructs go first, since a block that is added for one may lead on to an outer one's.
    let count = function.blocks.len();
    let has_back_edge = (0..count).map(|position| cfg.has_back_edge(position)).collect();
    let mut completer = Completer { program, function, cfg: &cfg, has_back_edge };
    for position in (0..count).rev() {
        completer.complete(position);
    }
    if function.blocks.len() > count {
        sort_blocks(program, function);
    }
    program.verify_function("leaving the loose form", function);
}

/// Makes each loop of one block its own continue target again. Gives whether there was any.
fn drop_added_targets(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    targets: &[Id],
) -> bool {
    let mut has_changed = false;
    for &target in targets {
        let Some(position) = program.position(target) else { continue };
        let &[before] = cfg.preds(position) else { continue };
        let Some(target_block) = function.blocks.get(position) else { continue };
        let is_unused = target_block.insts.is_empty() && cfg.succs(position) == [before];
        let first = &mut function.blocks[before as usize];
        if is_unused && first.header.is_some_and(|header| header.continue_target == target) {
            let label = first.label;
            first.set_continue_target(label);
            function.blocks[position].label = NONE;
            program.replace(target, label);
            has_changed = true;
        }
    }
    function.blocks.retain(|block| block.label != NONE);
    has_changed
}

/// Makes the block before a continue target the target, where nothing else leads there. Gives
/// whether there was any.
fn join_continue_targets(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let blocks = &mut function.blocks;
    let mut is_merge = vec![false; blocks.len()];
    for merge in blocks.iter().filter_map(|block| program.position(block.header?.merge)) {
        is_merge[merge] = true;
    }

    for position in 0..blocks.len() {
        let Some(header) = blocks[position].header else { continue };
        let Some(target) = program.position(header.continue_target) else { continue };
        let &[before] = cfg.preds(target) else { continue };
        let before = before as usize;
        let is_plain =
            |block: usize| blocks[block].header.is_none() && blocks[block].phis(program).is_empty();
        let can_join = cfg.nests[before].parent == Some(position as u32)
            && !is_merge[before]
            && is_plain(before)
            && is_plain(target)
            && program[blocks[before].exit].op == Op::Branch;
        if !can_join {
            continue;
        }

        let Block { label, insts, exit, .. } = std::mem::take(&mut blocks[target]);
        blocks[before].insts.extend(insts);
        blocks[before].exit = exit;
        let joined = blocks[before].label;
        program.replace(label, joined);
        blocks[position].set_continue_target(joined);
    }

    let count = blocks.len();
    blocks.retain(|block| block.label != NONE);
    blocks.len() < count
}

/// Moves the variables to the start of the entry block, as SPIR-V 2.4 demands.
fn gather_variables(program: &mut Program, function: &mut Function) {
    let mut variables = Vec::new();
    for block in &mut function.blocks {
        block.retain(|inst| {
            if program.is_variable(inst) {
                variables.push(inst);
                return false;
            }
            mend_declaration(program, inst)
        });
    }
    function.blocks[0].insts.splice(..0, variables);
}

/// Inlining puts any argument in the place of a parameter, but a `DebugDeclare` may name only a
/// variable or a parameter. Gives whether the instruction stays.
#[inline]
fn mend_declaration(program: &mut Program, inst: Id) -> bool {
    let Some(value) = program.declared_variable(inst) else { return true };
    if program.is_variable(value) || program[value].op == Op::FunctionParameter {
        return true;
    }

    // The two take the same operands. But a pointer is not the value that a debugger should show.
    program.set(inst, AnyExtInst::INSTRUCTION, Debug::DebugValue.0);
    program.storage(value).is_none()
}

/// Adds the blocks and the edges that SPIR-V 2.11.1 demands of a construct although control never
/// takes them.
struct Completer<'a> {
    program: &'a mut Program,
    function: &'a mut Function,
    cfg: &'a Cfg,
    /// For each block, whether it has one by now.
    has_back_edge: Vec<bool>,
}

impl Completer<'_> {
    fn complete(&mut self, position: usize) {
        let Block { label, header: Some(header), exit, .. } = self.function.blocks[position] else {
            return;
        };
        if self.program.position(header.merge).is_none() {
            let target = self.way_on_from_merge(position);
            self.add_block(header.merge, target);
        }

        if header.kind != Construct::Loop {
            // `OpSelectionMerge` cannot precede a plain branch, but a switch without cases will do.
            if let Some(target) = self.program.find(exit, OpBranch::TARGET_LABEL) {
                let zero = self.program.uint_constant(0);
                self.program.rewrite(exit, Op::Switch, &id_args([zero, target]));
            }
        } else if self.program.position(header.continue_target).is_none() {
            self.add_block(header.continue_target, label);
        } else if !self.has_back_edge[position] {
            self.add_back_edge(position, header);
        }
    }

    /// Where the unreached merge block of a construct is to branch, or `NONE` if it need not.
    ///
    /// A continue construct has no way out but its back edge, so a merge block in it must lead on
    /// to that.
    fn way_on_from_merge(&mut self, position: usize) -> Id {
        let nest = self.cfg.nests[position];
        let (Some(outer), true) = (nest.parent, nest.is_in_continue) else { return NONE };
        let block = &self.function.blocks[outer as usize];
        if nest.is_latch_part && !std::mem::replace(&mut self.has_back_edge[outer as usize], true) {
            return block.label;
        }
        block.header.map_or(NONE, |header| header.merge)
    }

    /// Adds a block that branches to `target`. If that is `NONE`, it ends in `OpUnreachable`.
    fn add_block(&mut self, label: Id, target: Id) {
        let block = self.program.jump_block(label, target);
        if let Some(target) = self.program.position(target) {
            self.program.add_undefined_edges(&self.function.blocks[target], &[label]);
        } else if target == NONE {
            self.program.rewrite(block.exit, Op::Unreachable, &[]);
        }
        self.function.blocks.push(block);
    }

    /// Gives a loop whose continue construct always leaves it an edge back that is never taken.
    fn add_back_edge(&mut self, position: usize, header: Header) {
        let Some(merge) = self.program.position(header.merge) else { return };
        let is_latch =
            |&&pred: &&u32| (pred as usize) < merge && self.cfg.nests[pred as usize].is_latch_part;
        let Some(&latch) = self.cfg.preds(merge).iter().rfind(is_latch) else { return };

        let never = self.program.bool_constant(false);
        let first = &self.function.blocks[position];
        let latch = &self.function.blocks[latch as usize];
        self.program.branch_if(latch.exit, never, first.label, header.merge);
        self.program.add_undefined_edges(first, &[latch.label]);
    }
}
