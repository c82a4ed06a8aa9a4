//! Checks what every step of the optimizer must leave true, so that a fault shows where it is made.
//!
//! It runs after each step in a build with debug assertions, if the input is valid. It takes a
//! function in the loose form, with its blocks in any order and with edges in its phis that are
//! gone. So it relies on nothing that a pass has noted, and works out the flow graph afresh. The
//! rules of SPIR-V for each opcode are left to the validator.

#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::flow::{Dominators, Graph};
use spirant_spirv::{Id, Op, OpTraits};

use super::cfg::Cfg;
use super::function::{Block, Function};
use super::inst::NONE;
use super::operands::{OpBranchConditional, OpLoad, OpStore};
use super::program::Program;

/// An instruction, and the end of a sentence that says what is wrong with it.
type Verdict<T = ()> = Result<T, (Id, &'static str)>;

fn require(holds: bool, inst: Id, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err((inst, fault)) }
}

impl Program {
    /// Panics, with the text of the function, if a step has broken it.
    #[inline]
    pub fn verify_function(&self, step: &str, function: &Function) {
        if cfg!(debug_assertions)
            && self.is_verified
            && let Err((inst, fault)) = check_function(self, function)
        {
            let culprit = self.print_inst(inst);
            panic!("after {step}, `{culprit}` {fault}\n{}", self.print_function(function));
        }
    }

    /// Panics if a step has changed the edges of a function, and has not said so.
    #[inline]
    pub fn verify_cfg(&self, step: &str, function: &Function, cfg: &Cfg) {
        if cfg!(debug_assertions) && self.is_verified && !is_current(self, function, cfg) {
            panic!("after {step}, the flow graph is stale\n{}", self.print_function(function));
        }
    }

    /// Panics, with the text of the module, if a pass has broken it.
    #[inline]
    pub fn verify(&self, pass: &dyn std::fmt::Debug) {
        if cfg!(debug_assertions)
            && self.is_verified
            && let Err((inst, fault)) = check_module(self)
        {
            panic!("after {pass:?}, `{}` {fault}\n{}", self.print_inst(inst), self.print());
        }
    }
}

fn check_module(program: &Program) -> Verdict {
    let mut listed = FxHashSet::default();
    for inst in program.all() {
        require(listed.insert(inst), inst, "is listed twice")?;
        check_row(program, inst)?;
    }

    for inst in program.all() {
        let ty = program.resolve(program[inst].ty);
        require(ty == NONE || listed.contains(&ty), inst, "has a type that was removed")?;
        let is_whole = program.ids(inst).all(|operand| listed.contains(&operand));
        require(is_whole, inst, "uses what was removed")?;
    }
    for function in &program.functions {
        check_function(program, function)?;
    }
    Ok(())
}

/// What holds for every instruction that is in a list.
fn check_row(program: &Program, inst: Id) -> Verdict {
    require(!program.is_replaced(inst), inst, "was replaced, but is still listed")?;
    require(program.is_well_formed(inst), inst, "lacks an operand that its opcode requires")
}

fn check_function(program: &Program, function: &Function) -> Verdict {
    if !function.is_open() {
        return Ok(());
    }
    let places = place_rows(program, function)?;
    let mut successors = Graph::with_capacity(function.blocks.len());
    for block in &function.blocks {
        // A block that is itself unreachable may lead to one that is gone.
        let targets = program.targets(block.exit).filter(|&label| program[label].op == Op::Label);
        successors.add_node(targets.filter_map(|label| Some(places.get(&label)?.block)));
    }
    let predecessors = successors.reversed();
    let dominators = Dominators::new(&successors, &predecessors);

    let checker = Checker { program, function, places, predecessors, dominators };
    for (position, block) in (0..).zip(&function.blocks) {
        if checker.dominators.reaches(position) {
            checker.block(position, block)?;
        }
    }
    Ok(())
}

/// Where an instruction stands in its function.
#[derive(Clone, Copy)]
struct Place {
    block: u32,
    /// The label is at 0, and so are the parameters in the entry block.
    index: usize,
}

/// Finds where each instruction stands, and checks the make-up of each block.
fn place_rows(program: &Program, function: &Function) -> Verdict<FxHashMap<Id, Place>> {
    let start = Place { block: 0, index: 0 };
    let mut places: FxHashMap<Id, Place> =
        function.parameters.iter().map(|&parameter| (parameter, start)).collect();

    for (position, block) in (0..).zip(&function.blocks) {
        let phi_count = block.phis(program).len();
        for (index, inst) in std::iter::once(block.label).chain(block.code()).enumerate() {
            let op = program[inst].op;
            let is_new = places.insert(inst, Place { block: position, index }).is_none();
            require(is_new, inst, "is listed twice")?;
            require(!program[inst].is_global, inst, "is a global in a block")?;
            require((op == Op::Label) == (index == 0), inst, "is out of place: a label is first")?;
            require(op != Op::Phi || index <= phi_count, inst, "is out of place: phis lead")?;

            let is_last = index == block.insts.len() + 1;
            let fault = "is out of place: a terminator is last";
            require(op.has(OpTraits::TERMINATOR) == is_last, inst, fault)?;
            check_row(program, inst)?;
        }
    }
    Ok(places)
}

struct Checker<'a> {
    program: &'a Program,
    function: &'a Function,
    places: FxHashMap<Id, Place>,
    predecessors: Graph,
    dominators: Dominators,
}

impl Checker<'_> {
    /// Checks a block that control can reach.
    fn block(&self, position: u32, block: &Block) -> Verdict {
        let program = self.program;
        for label in program.targets(block.exit) {
            let is_block = program[label].op == Op::Label && self.places.contains_key(&label);
            require(is_block, block.exit, "leads to no block of its function")?;
            require(self.places[&label].block != 0, block.exit, "leads to the entry block")?;
        }
        for label in block.header.iter().flat_map(|header| header.labels()) {
            // Unlike an operand, a label in a header does not follow its alias.
            require(
                !program.is_replaced(label),
                block.label,
                "declares a label that was replaced",
            )?;
        }

        for inst in block.code() {
            if program[inst].op == Op::Phi {
                self.phi(inst, position)?;
                continue;
            }
            let user = self.places[&inst];
            let mut values = program.ids(inst).filter(|&id| program[id].op != Op::Label);
            let fault = "uses what does not dominate it";
            require(values.all(|value| self.is_available(value, user)), inst, fault)?;
            require(self.has_fitting_types(inst), inst, "has operands of the wrong type")?;
        }
        Ok(())
    }

    /// SPIR-V 2.16.1: a definition dominates its uses.
    fn is_available(&self, value: Id, user: Place) -> bool {
        match self.places.get(&value) {
            Some(place) if place.block == user.block => place.index < user.index,
            Some(place) => self.dominators.dominates(place.block, user.block),
            None => value != NONE && self.program[value].is_global,
        }
    }

    /// SPIR-V 3.3.17, OpPhi: there is one value for each block that leads here.
    fn phi(&self, phi: Id, position: u32) -> Verdict {
        let mut values = FxHashMap::default();
        for (value, label) in self.program.incoming(phi) {
            require(values.insert(label, value).is_none(), phi, "has two values for one edge")?;
        }

        let predecessors = self.predecessors.edges(position).iter().copied();
        for block in predecessors.filter(|&block| self.dominators.reaches(block)) {
            let label = self.function.blocks[block as usize].label;
            let &value = values.get(&label).ok_or((phi, "has no value for an edge"))?;
            let end = Place { block, index: usize::MAX };
            require(
                self.is_available(value, end),
                phi,
                "has a value that does not reach its edge",
            )?;
            require(self.type_of(value) == self.type_of(phi), phi, "has a value of another type")?;
        }
        Ok(())
    }

    /// The types of the instructions that passes most often give new operands.
    fn has_fitting_types(&self, inst: Id) -> bool {
        let program = self.program;
        // An untyped pointer has no pointee, and takes any value.
        let points_to = |pointer: Id, value: Id| {
            program.storage(pointer).is_some()
                && [NONE, self.type_of(value)].contains(&program.pointee(pointer))
        };
        match program[inst].op {
            Op::Load => points_to(program.get(inst, OpLoad::POINTER), inst),
            Op::Store => {
                points_to(program.get(inst, OpStore::POINTER), program.get(inst, OpStore::OBJECT))
            }
            Op::BranchConditional => {
                let condition = program.get(inst, OpBranchConditional::CONDITION);
                program[self.type_of(condition)].op == Op::TypeBool
            }
            _ => true,
        }
    }

    fn type_of(&self, value: Id) -> Id {
        self.program.resolve(self.program[value].ty)
    }
}

/// Whether each block has the position and the successors that it had when `cfg` was made.
fn is_current(program: &Program, function: &Function, cfg: &Cfg) -> bool {
    let is_as_before = |(position, block): (usize, &Block)| {
        let targets: FxHashSet<u32> =
            program.targets(block.exit).map(|label| program[label].block).collect();
        program.position(block.label) == Some(position)
            && targets == cfg.succs(position).iter().copied().collect()
    };
    function.blocks.len() == cfg.block_count()
        && function.blocks.iter().enumerate().all(is_as_before)
}
