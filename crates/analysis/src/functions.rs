//! Where the functions and blocks of a module lie, and where its branches lead.

use std::ops::Range;

use spirant_spirv::{Id, Instruction, Module, Op, OpTraits};

/// A function, as positions among the instructions of its module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its result id.
    pub id: Id,
    /// From `OpFunction` to `OpFunctionEnd`. If that is missing, it reaches to the next function.
    pub instructions: Range<usize>,
    /// A declaration has none.
    pub blocks: Vec<Block>,
}

/// A block, as positions among the instructions of its module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The id of its `OpLabel`.
    pub label: Id,
    /// From the label up to the next one, or to the end of the function.
    pub instructions: Range<usize>,
}

/// The functions of a module, in order.
pub fn functions(module: &Module<'_>) -> Vec<Function> {
    let mut functions = Vec::new();
    let mut open: Option<Function> = None;
    let mut close = |open: &mut Option<Function>, blocks_end: usize, end: usize| {
        let Some(mut function) = open.take() else { return };
        function.instructions.end = end;
        if let Some(last) = function.blocks.last_mut() {
            last.instructions.end = blocks_end;
        }
        functions.push(function);
    };

    for instruction in module.instructions() {
        let index = instruction.index();
        match (instruction.op(), &mut open) {
            (Op::Function, _) => {
                close(&mut open, index, index);
                let id = instruction.id(2);
                open = Some(Function { id, instructions: index..index, blocks: Vec::new() });
            }
            (Op::FunctionEnd, _) => close(&mut open, index, index + 1),
            (Op::Label, Some(Function { blocks, .. })) => {
                if let Some(previous) = blocks.last_mut() {
                    previous.instructions.end = index;
                }
                blocks.push(Block { label: instruction.id(1), instructions: index..index });
            }
            _ => {}
        }
    }
    close(&mut open, module.instruction_count(), module.instruction_count());
    functions
}

impl Function {
    /// Its `OpFunctionParameter` instructions.
    pub fn parameters<'m>(
        &self,
        module: &'m Module<'m>,
    ) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        let end =
            self.blocks.first().map_or(self.instructions.end, |first| first.instructions.start);
        let head = (self.instructions.start..end).map(|index| module.instruction(index));
        head.filter(|instruction| instruction.op() == Op::FunctionParameter)
    }
}

/// The terminator of the block at these positions, and the merge instruction before it if there is
/// one. A damaged block may have no terminator.
pub fn ending<'m>(
    module: &'m Module<'_>,
    block: Range<usize>,
) -> Option<(Instruction<'m>, Option<Instruction<'m>>)> {
    let backwards = block.rev().map(|index| module.instruction(index));
    let mut last = backwards.filter(|other| !matches!(other.op(), Op::Line | Op::NoLine));
    let terminator = last.next().filter(|last| last.op().has(OpTraits::TERMINATOR))?;
    let merge =
        last.next().filter(|merge| matches!(merge.op(), Op::LoopMerge | Op::SelectionMerge));
    Some((terminator, merge))
}

/// Calls `visit` with each label that a terminator names, in the order of the operands.
pub fn for_each_target(module: &Module<'_>, branch: Instruction<'_>, mut visit: impl FnMut(Id)) {
    match branch.op() {
        Op::Branch => visit(branch.id(1)),
        Op::BranchConditional => {
            visit(branch.id(2));
            visit(branch.id(3));
        }
        Op::Switch => {
            // A malformed switch has the targets that come before its fault.
            let _ = module.for_each_id(branch, |word, id| {
                // The first id is the selector.
                if word > 1 {
                    visit(id);
                }
            });
        }
        _ => {}
    }
}
