//! Replaces each variable index into an array of resources with a switch over constant ones.
//!
//! The pointers and handles that depend on such an index are *pending*: they leave their block. An
//! instruction that uses one and gives a plain value, or nothing, is copied into each case of a
//! switch along with them, and becomes a phi of its copies.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::Op;

use super::bindings::binding_of;
use super::code::{Budget, is_handle, refuse};
use crate::error::Result;
use crate::ir::{
    Arg, Args, Block, Construct, Function, Header, Id, IdSet, NONE, Program, SideTable,
};
use crate::passes::handles;

/// The limit of SPIR-V 2.17.
const MAX_CASES: u32 = 16_383;

/// A variable index, and the length of its array.
type Choice = (Id, u32);

pub fn run(program: &mut Program) -> Result<()> {
    let mut pass = Switcher { budget: Budget::new(program), ..Switcher::default() };
    let mut has_arrays = false;
    for &variable in &program.globals {
        if holds_array(program, variable) && binding_of(program, variable).is_some() {
            has_arrays |= pass.arrays.insert(variable);
        }
    }
    if !has_arrays {
        return Ok(());
    }

    program.with_functions(|program, functions| {
        for function in functions {
            if pass.find_pending(program, function)? {
                pass.expand_function(program, function)?;
                handles::localize(program, function);
            }
        }
        Ok(())
    })
}

fn holds_array(program: &Program, pointer: Id) -> bool {
    program.element_type(program.pointee(pointer)).is_some()
}

#[derive(Default)]
struct Switcher {
    /// The pointers to arrays of resources.
    arrays: IdSet,
    /// Each pending instruction, with a number that grows in the order of the code.
    pending: SideTable<u32>,
    /// The variable indices of each access chain that has some.
    choices: FxHashMap<Id, Vec<Choice>>,
    budget: Budget,
    /// The blocks of the function so far, and the one that is being written.
    blocks: Vec<Block>,
    open: Block,
}

impl Switcher {
    /// Gives whether the function has any.
    fn find_pending(&mut self, program: &mut Program, function: &Function) -> Result<bool> {
        let mut count = 0;
        for inst in function.code() {
            let op = program[inst].op;
            let derives = program.is_access_chain(inst) || op == Op::CopyObject;
            if derives && program.ids(inst).next().is_some_and(|base| self.arrays.contains(base)) {
                self.find_choices(program, inst);
            }

            let is_pending = self.choices.contains_key(&inst)
                || self.uses_pending(program, inst) && gives_reference(program, inst);
            if is_pending {
                if matches!(op, Op::Phi | Op::FunctionCall) {
                    return cannot_copy(op);
                }
                self.pending.set(inst, count);
                count += 1;
            }
        }
        Ok(count > 0)
    }

    fn uses_pending(&self, program: &Program, inst: Id) -> bool {
        program.ids(inst).any(|id| self.pending.contains(id))
    }

    /// Goes along the indices of a pointer into an array of resources, as far as they choose one.
    fn find_choices(&mut self, program: &mut Program, pointer: Id) {
        let mut ty = program.id_at(pointer, 0).map_or(NONE, |base| program.pointee(base));
        for position in 1..program.arg_count(pointer) {
            let Some(element) = program.element_type(ty) else { return };
            let index = program.id_at(pointer, position).filter(|&id| !program.is_constant(id));
            match (index, program.facts(ty).parts) {
                // An array without a known length cannot be switched over.
                (None, _) | (_, 0) => {}
                (Some(_), 1) => {
                    let zero = program.uint_constant(0);
                    program.set_id_at(pointer, position, zero);
                }
                (Some(index), length) => {
                    self.choices.entry(pointer).or_default().push((index, length))
                }
            }
            ty = element;
        }
        if program.element_type(ty).is_some() {
            self.arrays.insert(pointer);
        }
    }

    fn expand_function(&mut self, program: &mut Program, function: &mut Function) -> Result<()> {
        // For the label of each block that was cut, that of its last piece.
        let mut last_pieces = FxHashMap::default();
        let phis: Vec<Id> =
            function.blocks.iter().flat_map(|block| block.phis(program)).copied().collect();

        for block in std::mem::take(&mut function.blocks) {
            let label = block.label;
            let last = self.expand_block(program, block)?;
            if last != label {
                last_pieces.insert(label, last);
            }
        }
        for phi in phis {
            program.relabel_incoming(phi, |label| last_pieces.get(&label).copied());
        }
        function.blocks = std::mem::take(&mut self.blocks);
        Ok(())
    }

    /// Gives the label of the block that now has the terminator.
    fn expand_block(&mut self, program: &mut Program, mut block: Block) -> Result<Id> {
        // A debugger cannot be told of a value that exists only within the cases.
        block.insts.retain(|&inst| {
            let describes_pending =
                program.debug_op(inst).is_some() && self.uses_pending(program, inst);
            !self.pending.contains(inst) && !describes_pending
        });
        let mut stuck = block.phis(program).iter().copied().chain([block.exit]);
        if let Some(inst) = stuck.find(|&inst| self.uses_pending(program, inst)) {
            return cannot_copy(program[inst].op);
        }
        drop(stuck);

        self.open = Block { label: block.label, ..Block::default() };
        // The back edge leads to the header of a loop, so its merge instruction must come first.
        let mut looping = block.header.filter(|header| header.kind == Construct::Loop);
        let mut moved_loop = None;
        for &inst in &block.insts {
            if !self.uses_pending(program, inst) {
                self.open.insts.push(inst);
                continue;
            }
            if let Some(mut header) = looping.take() {
                if header.continue_target == block.label && leads_to(program, &block, block.label) {
                    header.continue_target = program.label();
                }
                let body = program.label();
                self.jump(program, Some(header), body, body);
                moved_loop = Some(header);
            }
            self.expand(program, inst)?;
        }

        let mut header = block.header;
        let mut unreached = None;
        if let Some((old, new)) = block.header.zip(moved_loop) {
            header = None;
            let leaves = old.labels().into_iter().any(|label| leads_to(program, &block, label));
            if new.continue_target != old.continue_target {
                self.jump(program, None, new.continue_target, new.continue_target);
            } else if program[block.exit].op == Op::BranchConditional && !leaves {
                // Away from the header, a branch between two parts of the body needs a construct.
                let merge = program.label();
                header = Some(Header { kind: Construct::If, ..Header::breakable(merge) });
                let exit = program.add(Op::Unreachable, NONE, &[]);
                unreached = Some(Block { label: merge, exit, ..Block::default() });
            }
        }
        let last = self.open.label;
        self.close(header, block.exit, NONE);
        self.blocks.extend(unreached);
        Ok(last)
    }

    /// Ends the open block, and opens one with the label `next`.
    fn close(&mut self, header: Option<Header>, exit: Id, next: Id) {
        let block = std::mem::replace(&mut self.open, Block { label: next, ..Block::default() });
        self.blocks.push(Block { header, exit, ..block });
    }

    fn jump(&mut self, program: &mut Program, header: Option<Header>, target: Id, next: Id) {
        let exit = program.add(Op::Branch, NONE, &[target.into()]);
        self.close(header, exit, next);
    }

    /// Writes the switches for one user of pending instructions.
    fn expand(&mut self, program: &mut Program, user: Id) -> Result<()> {
        if program.facts_of(user).is_storage_only {
            return refuse(
                "an index into resources cannot become a switch, since the module may only \
                           load and store the type of the result",
            );
        }
        let mut slice = vec![user];
        let mut seen = FxHashSet::default();
        let mut choices: Vec<Choice> = Vec::new();
        let mut done = 0;
        while let Some(&inst) = slice.get(done) {
            slice.extend(
                program.ids(inst).filter(|&id| self.pending.contains(id) && seen.insert(id)),
            );
            // An index may have become the phi of an earlier switch.
            let own = self.choices.get(&inst).into_iter().flatten();
            choices.extend(own.map(|&(index, length)| (program.resolve(index), length)));
            done += 1;
        }
        slice.sort_by_key(|&inst| self.pending.get(inst).unwrap_or(u32::MAX));
        // One index may go into two arrays, and must then be within the shorter one.
        choices.sort_unstable();
        choices.dedup_by_key(|&mut (index, _)| index);

        // Each choice at least doubles the cost, so this also bounds the depth of the switches.
        let cases = choices
            .iter()
            .fold(1, |cases: usize, &(_, length)| cases.saturating_mul(length as usize));
        let has_long_array = choices.iter().any(|&(_, length)| length > MAX_CASES);
        if has_long_array || !self.budget.spend(cases.saturating_mul(slice.len() + 2)) {
            return refuse("the switches over arrays of resources would be too large");
        }

        let result = self.switch(program, &slice, &choices, &mut FxHashMap::default());
        if result != NONE {
            program.set_names(result, program.names(user));
            program.replace(user, result);
        }
        Ok(())
    }

    /// Writes a switch for the first choice, with those for the others in its cases. `copies` says
    /// what stands for the indices that are decided. Gives the result of the slice, or `NONE`.
    fn switch(
        &mut self,
        program: &mut Program,
        slice: &[Id],
        choices: &[Choice],
        copies: &mut FxHashMap<Id, Id>,
    ) -> Id {
        let user = slice[slice.len() - 1];
        let Some((&(index, length), others)) = choices.split_first() else {
            let copy = self.copy(program, slice, copies);
            return if program[user].ty == NONE { NONE } else { copy };
        };

        let merge = program.label();
        let default = program.label();
        let labels: Vec<Id> = (0..length).map(|_| program.label()).collect();
        let mut args = Args::from_slice(&[index.into(), default.into()]);
        for (case, &label) in (0..).zip(&labels) {
            args.extend(program.literal(program[index].ty, case));
            args.push(Arg::Id(label));
        }
        let exit = program.add_at(user, Op::Switch, NONE, &args);
        self.close(Some(Header::breakable(merge)), exit, labels[0]);

        let mut edges = Vec::new();
        for (case, &next) in (0..).zip(labels[1..].iter().chain([&default])) {
            copies.insert(index, program.constant(program[index].ty, &[case]));
            edges.push((self.switch(program, slice, others, copies), self.open.label));
            self.jump(program, None, merge, next);
        }
        self.jump(program, None, merge, merge);

        let ty = program[user].ty;
        if ty == NONE || program[ty].op == Op::TypeVoid {
            return NONE;
        }
        // An index out of bounds reads zero and writes nothing.
        let has_null = program.storage(user).is_none();
        let zero = program.intern(if has_null { Op::ConstantNull } else { Op::Undef }, ty, &[]);
        edges.push((zero, default));
        let phi = program.add_at(user, Op::Phi, ty, &[]);
        program.set_incoming(phi, &edges);
        program.inherit_hints(phi, user);
        self.open.insts.push(phi);
        phi
    }

    /// Writes the slice for one case, and gives the copy of its last instruction.
    fn copy(&mut self, program: &mut Program, slice: &[Id], copies: &mut FxHashMap<Id, Id>) -> Id {
        let mut copy = NONE;
        for &inst in slice {
            copy = program.duplicate(inst);
            // Elsewhere an index stays a variable, since as a constant it could be invalid.
            let own_choices = self.choices.get(&inst).map_or(&[][..], Vec::as_slice);
            for position in 0..program.arg_count(inst) {
                let Some(id) = program.id_at(inst, position) else { continue };
                let is_choice = own_choices.iter().any(|&(index, _)| program.resolve(index) == id);
                if (is_choice || self.pending.contains(id))
                    && let Some(&new) = copies.get(&id)
                {
                    program.set_id_at(copy, position, new);
                }
            }
            copies.insert(inst, copy);
            self.open.insts.push(copy);
        }
        copy
    }
}

/// Whether the result is a handle or a logical pointer, which no phi can merge (SPIR-V 2.16.1).
fn gives_reference(program: &Program, inst: Id) -> bool {
    is_handle(program, program[inst].ty)
        || program.storage(inst).is_some() && !program.facts_of(inst).is_plain
}

fn leads_to(program: &Program, block: &Block, label: Id) -> bool {
    program.targets(block.exit).any(|target| target == label)
}

fn cannot_copy<T>(op: Op) -> Result<T> {
    refuse(format!("an index into resources cannot become a switch, since an {op} passes one on"))
}
