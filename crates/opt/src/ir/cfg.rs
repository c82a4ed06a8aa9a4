//! The edges, dominators and constructs of a function.
//!
//! Making a [`Cfg`] drops the blocks that nothing reaches and puts the rest in structured order:
//! every block follows its forward predecessors, and a construct fills the positions from its
//! header up to its merge block.

use spirant_spirv::Op;

use super::{Block, Construct, Function, Id, NO_BLOCK, Program};

/// Where a block stands among the constructs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nest {
    /// The header of the innermost construct around it, which is never the block itself.
    pub parent: Option<u32>,
    /// The header of the innermost loop around it.
    pub in_loop: Option<u32>,
    /// The header of the innermost loop or switch around it.
    pub in_breakable: Option<u32>,
    pub depth: u32,
    /// Whether it is in the continue construct of its parent.
    pub is_latch_part: bool,
    /// Whether it is in any continue construct.
    pub is_in_continue: bool,
}

/// A list of numbers for each block.
#[derive(Default)]
struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    #[inline]
    fn get(&self, block: usize) -> &[u32] {
        &self.items[self.starts[block] as usize..self.starts[block + 1] as usize]
    }

    fn reversed(&self) -> Lists {
        let count = self.starts.len() - 1;
        let mut starts = vec![0; count + 2];
        for &target in &self.items {
            starts[target as usize + 2] += 1;
        }
        for index in 2..count + 2 {
            starts[index] += starts[index - 1];
        }

        let mut items = vec![0; self.items.len()];
        for block in 0..count {
            for &target in self.get(block) {
                items[starts[target as usize + 1] as usize] = block as u32;
                starts[target as usize + 1] += 1;
            }
        }
        Lists { starts, items }
    }
}

pub struct Cfg {
    successors: Lists,
    predecessors: Lists,
    dominators: Vec<u32>,
    /// The range that the blocks dominated by each block take in `preorder`.
    ranges: Vec<(u32, u32)>,
    /// The blocks in the preorder of the dominator tree. Each comes after its forward predecessors.
    pub preorder: Vec<u32>,
    pub nests: Vec<Nest>,
}

impl Cfg {
    pub fn new(program: &mut Program, function: &mut Function) -> Cfg {
        order(program, function, true);
        let successors = successors(program, &function.blocks);
        let mut cfg = Cfg {
            predecessors: successors.reversed(),
            successors,
            dominators: Vec::new(),
            ranges: Vec::new(),
            preorder: Vec::new(),
            nests: Vec::new(),
        };
        cfg.find_dominators(function.blocks.len());
        cfg.number_dominator_tree();
        cfg.find_nests(program, &function.blocks);
        for (position, block) in function.blocks.iter().enumerate() {
            for &phi in block.phis(program) {
                program.retain_incoming(phi, |it, label| {
                    cfg.preds(position).binary_search(&it[label].block).is_ok()
                });
            }
        }
        cfg
    }

    /// The distinct predecessors, in order of position.
    #[inline]
    pub fn preds(&self, block: usize) -> &[u32] {
        self.predecessors.get(block)
    }

    /// The distinct successors.
    #[inline]
    pub fn succs(&self, block: usize) -> &[u32] {
        self.successors.get(block)
    }

    /// The immediate dominator, or the entry for the entry.
    #[inline]
    pub fn dominator(&self, block: u32) -> u32 {
        self.dominators[block as usize]
    }

    /// Whether every path to `b` passes `a`. What is in no block dominates everything.
    #[inline]
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        self.ranges
            .get(a as usize)
            .is_none_or(|&(start, end)| (start..end).contains(&self.ranges[b as usize].0))
    }

    /// The iterative algorithm of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self, count: usize) {
        let mut dominators = vec![NO_BLOCK; count];
        dominators[0] = 0;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for block in 1..count {
                let known = self
                    .preds(block)
                    .iter()
                    .rev()
                    .copied()
                    .filter(|&pred| dominators[pred as usize] != NO_BLOCK);
                let common = known.reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = dominators[*later as usize];
                    }
                    a
                });
                // Only control flow that breaks the rules of structure can leave a block before its
                // dominator.
                let common = common.filter(|&common| (common as usize) < block).unwrap_or(0);
                has_changed |= std::mem::replace(&mut dominators[block], common) != common;
            }
        }
        self.dominators = dominators;
    }

    fn number_dominator_tree(&mut self) {
        let count = self.dominators.len();
        let mut sizes = vec![1; count];
        for block in (1..count).rev() {
            sizes[self.dominators[block] as usize] += sizes[block];
        }
        // The end of a range is where the next child starts, until the last child has been placed.
        self.ranges = vec![(0, 1); count];
        self.preorder = vec![0; count];
        for (block, size) in sizes.into_iter().enumerate().skip(1) {
            let next = &mut self.ranges[self.dominators[block] as usize].1;
            let start = std::mem::replace(next, *next + size);
            self.ranges[block] = (start, start + 1);
            self.preorder[start as usize] = block as u32;
        }
    }

    /// A header places its merge block and continue target. Any other block is where its first
    /// predecessor leads.
    fn find_nests(&mut self, program: &Program, blocks: &[Block]) {
        let mut nests: Vec<Option<Nest>> = vec![None; blocks.len()];
        for (position, block) in blocks.iter().enumerate() {
            let mut nest = *nests[position].get_or_insert_default();
            let mut assign =
                |target: usize, nest| _ = nests.get_mut(target).map(|it| it.get_or_insert(nest));
            if let Some(header) = block.header {
                assign(program[header.merge].block as usize, nest);
                let this = Some(position as u32);
                nest = Nest {
                    parent: this,
                    in_loop: if header.kind == Construct::Loop { this } else { nest.in_loop },
                    in_breakable: if header.kind == Construct::If {
                        nest.in_breakable
                    } else {
                        this
                    },
                    depth: nest.depth + 1,
                    is_latch_part: false,
                    ..nest
                };
                let latch = Nest { is_latch_part: true, is_in_continue: true, ..nest };
                assign(program[header.continue_target].block as usize, latch);
            }
            for &target in self.succs(position) {
                assign(target as usize, nest);
            }
        }
        self.nests = nests.into_iter().flatten().collect();
    }
}

impl Program {
    /// The position of a label's block, if it has one.
    #[inline]
    pub fn position(&self, label: Id) -> Option<usize> {
        (self[label].block != NO_BLOCK).then_some(self[label].block as usize)
    }
}

fn number_labels(program: &mut Program, blocks: &[Block]) {
    for header in blocks.iter().filter_map(|block| block.header) {
        program[header.merge].block = NO_BLOCK;
        program[header.continue_target].block = NO_BLOCK;
    }
    for (position, block) in blocks.iter().enumerate() {
        program[block.label].block = position as u32;
    }
}

fn successors(program: &Program, blocks: &[Block]) -> Lists {
    let mut lists = Lists {
        starts: Vec::with_capacity(blocks.len() + 1),
        items: Vec::with_capacity(blocks.len() * 2),
    };
    let mut last_source = vec![usize::MAX; blocks.len()];
    lists.starts.push(0);
    for (position, block) in blocks.iter().enumerate() {
        let targets = program.targets(block.exit).map(|label| program[label].block);
        let is_new = |&target: &u32| {
            last_source
                .get_mut(target as usize)
                .is_some_and(|last| std::mem::replace(last, position) != position)
        };
        lists.items.extend(targets.filter(is_new));
        lists.starts.push(lists.items.len() as u32);
    }
    lists
}

/// Puts the blocks in structured order, and keeps those that only a merge instruction leads to.
pub fn structured_order(program: &mut Program, function: &mut Function) {
    order(program, function, false);
}

/// The reverse postorder of a walk that takes a header's merge block first and its continue target
/// second.
fn order(program: &mut Program, function: &mut Function, needs_real_path: bool) {
    let blocks = &mut function.blocks;
    number_labels(program, blocks);
    let position =
        |label: Id| Some(program[label].block).filter(|&it| (it as usize) < blocks.len());
    let mut is_open = vec![!needs_real_path; blocks.len()];
    let mut stack = vec![0];
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut is_open[block as usize], true) {
            stack.extend(program.targets(blocks[block as usize].exit).filter_map(position));
        }
    }
    const FINISHED: u32 = 1 << 31;
    let mut postorder = Vec::with_capacity(blocks.len());
    stack.push(0);

    while let Some(item) = stack.pop() {
        if item & FINISHED != 0 {
            postorder.push(item ^ FINISHED);
        } else if std::mem::take(&mut is_open[item as usize]) {
            let Block { header, exit, .. } = blocks[item as usize];
            stack.push(item | FINISHED);
            stack.extend(program.targets(exit).filter_map(position));
            if let Some(header) = header.filter(|_| program.traits.is_shader || !needs_real_path) {
                stack.extend(
                    [header.continue_target, header.merge].into_iter().filter_map(position),
                );
            }
        }
    }

    if postorder.iter().rev().copied().ne(0..blocks.len() as u32) {
        for block in blocks.iter() {
            program[block.label].block = NO_BLOCK;
        }
        *blocks = postorder
            .iter()
            .rev()
            .map(|&block| std::mem::take(&mut blocks[block as usize]))
            .collect();
        number_labels(program, blocks);
    }
    debug_assert!(blocks.iter().all(|block| program[block.label].op == Op::Label));
}
