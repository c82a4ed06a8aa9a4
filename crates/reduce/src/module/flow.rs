//! Edits of control flow.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_analysis::Type;
use spirant_analysis::flow::{Exits, structured_order};
use spirant_spirv::{Id, Op};

use super::code::{is_chosen, items};
use super::draft::{Arg, Block, Draft, Function, Inst};
use super::facts::Facts;
use super::{Chosen, Item, Pass};

/// Runs `edit` on each function with a chosen merge instruction or terminator, and then tidies it.
fn edit_functions(draft: &mut Draft, chosen: &Chosen, mut edit: impl FnMut(&mut Function)) {
    let keys: FxHashSet<_> = chosen.iter().map(|&(key, _)| key).collect();
    for function in &mut draft.functions {
        if function.code().any(|inst| inst.is_control() && keys.contains(&inst.key)) {
            edit(function);
            arrange(function);
            fit_phis(function);
        }
    }
}

fn positions(function: &Function) -> FxHashMap<Id, u32> {
    function.blocks.iter().map(|block| block.label).zip(0..).collect()
}

/// Drops the blocks that nothing leads to, and puts the rest in structured order.
fn arrange(function: &mut Function) {
    let positions = positions(function);
    let position = |label: Id| positions.get(&label).copied();
    let order = structured_order(function.blocks.len(), |index| {
        let block = &function.blocks[index as usize];
        let merge = block.merge();
        Exits {
            targets: block.targets().filter_map(position),
            continue_target: merge
                .filter(|merge| merge.op == Op::LoopMerge)
                .and_then(|merge| position(merge.operand(1))),
            merge: merge.and_then(|merge| position(merge.operand(0))),
        }
    });
    let mut blocks: Vec<Option<Block>> = function.blocks.drain(..).map(Some).collect();
    function.blocks = order.into_iter().filter_map(|index| blocks[index as usize].take()).collect();
}

/// The blocks that branch to each label, each once.
fn predecessors(function: &Function) -> FxHashMap<Id, Vec<Id>> {
    let mut predecessors: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for block in &function.blocks {
        for target in block.targets() {
            let list = predecessors.entry(target).or_default();
            if list.last() != Some(&block.label) {
                list.push(block.label);
            }
        }
    }
    predecessors
}

/// Gives each phi one value for each predecessor. A new one takes over from one that has gone.
fn fit_phis(function: &mut Function) {
    let predecessors = predecessors(function);
    for block in &mut function.blocks {
        let Some(sources) = predecessors.get(&block.label) else {
            block.code.retain(|inst| inst.op != Op::Phi);
            continue;
        };
        for phi in block.code.iter_mut().filter(|inst| inst.op == Op::Phi) {
            let (pairs, _) = phi.args.as_chunks::<2>();
            let values: FxHashMap<u32, Arg> =
                pairs.iter().map(|&[value, source]| (source.into(), value)).collect();
            let Some(&[spare, _]) = pairs.last() else { continue };
            let pair =
                |&source: &Id| [values.get(&source.0).copied().unwrap_or(spare), Arg::Id(source)];
            phi.args = sources.iter().flat_map(pair).collect();
        }
    }
}

/// Makes one block of a selection or a loop, which runs all of its code once.
pub const FLATTEN: Pass = Pass {
    name: "flatten",
    find: |draft, _| items(draft.open_blocks().filter_map(Block::merge)),
    apply: |draft, facts, chosen| {
        edit_functions(draft, chosen, |function| flatten(function, facts, chosen))
    },
};

fn flatten(function: &mut Function, facts: &Facts, chosen: &Chosen) {
    let returns_nothing =
        function.definition.ty.is_some_and(|ty| facts.decode_type(ty) == Type::Void);
    // In this order, a construct is all from its header up to its merge block.
    arrange(function);
    let mut rest = std::mem::take(&mut function.blocks).into_iter().peekable();
    while let Some(mut block) = rest.next() {
        if let Some(mut branch) = block.merge().filter(|merge| is_chosen(merge, chosen)).cloned() {
            let end = branch.operand(0);
            block.code.retain(|inst| !inst.is_control());
            while let Some(inner) = rest.next_if(|inner| inner.label != end) {
                let code = inner.code.into_iter();
                block.code.extend(code.filter(|inst| !inst.is_control() && inst.op != Op::Phi));
            }
            branch.rewrite(Op::Branch, &[end]);
            block.code.push(branch);

            // The merge block can be reached now, even if each path used to return.
            if let Some(last) = rest.peek_mut().and_then(Block::terminator_mut)
                && last.op == Op::Unreachable
                && returns_nothing
            {
                last.op = Op::Return;
            }
        }
        function.blocks.push(block);
    }
}

/// Appends a block to the only one that leads to it. The item of a function's first block also
/// stands for its unreachable blocks.
pub const JOIN: Pass = Pass {
    name: "join",
    find: find_joins,
    apply: |draft, _, chosen| edit_functions(draft, chosen, |function| join(function, chosen)),
};

fn find_joins(draft: &Draft, _: &Facts) -> Vec<Item> {
    let mut found = Vec::new();
    for function in draft.open_functions() {
        let predecessors = predecessors(function);
        let is_alone = |label: Id| predecessors.get(&label).is_some_and(|list| list.len() == 1);
        let has_unreachable =
            function.blocks.iter().skip(1).any(|block| !predecessors.contains_key(&block.label));
        if has_unreachable {
            found.extend(function.blocks[0].terminator().map(|first| (first.key, 1)));
        }
        let branches = function.blocks.iter().filter_map(Block::terminator);
        found.extend(items(
            branches.filter(|branch| branch.op == Op::Branch && is_alone(branch.operand(0))),
        ));
    }
    found
}

fn join(function: &mut Function, chosen: &Chosen) {
    let mut positions = positions(function);
    let mut replacements = FxHashMap::default();
    for index in 0..function.blocks.len() {
        let label = function.blocks[index].label;
        while let Some(branch) = function.blocks[index].terminator()
            && branch.op == Op::Branch
            && is_chosen(branch, chosen)
            && let Some(next) =
                positions.remove(&branch.operand(0)).filter(|&next| next as usize > index)
        {
            let next = &mut function.blocks[next as usize];
            replacements.insert(next.label, label);
            let (phis, code): (Vec<Inst>, Vec<Inst>) =
                next.code.drain(..).partition(|inst| inst.op == Op::Phi);
            replacements.extend(phis.iter().filter_map(|phi| Some((phi.id?, phi.operand(0)))));

            // A loop's merge instruction stays just before the terminator.
            let own = &mut function.blocks[index].code;
            let control =
                own.iter().rposition(|inst| !inst.is_control()).map_or(0, |last| last + 1);
            let merge = own.drain(control..).find(Inst::is_merge);
            own.extend(code);
            if let Some(merge) = merge {
                own.insert(own.len().saturating_sub(1), merge);
            }
        }
    }
    function.replace_uses(&replacements);
}

/// Makes a branch always take its first or its second target.
pub const TAKE_FIRST: Pass = Pass { name: "take", find: find_choices::<0>, apply: take };
pub const TAKE_SECOND: Pass = Pass { name: "take", find: find_choices::<1>, apply: take };

fn find_choices<const TARGET: u32>(draft: &Draft, _: &Facts) -> Vec<Item> {
    let blocks = draft.open_blocks().filter(|block| block.targets().count() > TARGET as usize);
    let choices = blocks.filter_map(Block::terminator).filter(|branch| branch.op != Op::Branch);
    choices.map(|branch| (branch.key, TARGET)).collect()
}

fn take(draft: &mut Draft, _: &Facts, chosen: &Chosen) {
    edit_functions(draft, chosen, |function| {
        for block in &mut function.blocks {
            let Some(key) = block.terminator().map(|branch| branch.key) else { continue };
            let taken =
                block.targets().zip(0..2).find(|&(_, number)| chosen.contains(&(key, number)));
            if let (Some((target, _)), Some(branch)) = (taken, block.terminator_mut()) {
                branch.rewrite(Op::Branch, &[target]);
                block.code.retain(|inst| inst.op != Op::SelectionMerge);
            }
        }
    });
}

/// Drops the cases of a switch that lead to one block. An item has the label of that block.
pub const CASES: Pass = Pass {
    name: "cases",
    find: |draft, _| {
        let switches = draft.open_code().filter(|inst| inst.op == Op::Switch);
        let mut found: Vec<Item> = switches
            .flat_map(|switch| switch.operands().skip(2).map(|label| (switch.key, label.0)))
            .collect();
        found.dedup();
        found
    },
    apply: |draft, _, chosen| {
        edit_functions(draft, chosen, |function| {
            for switch in function.code_mut().filter(|inst| inst.op == Op::Switch) {
                // A case is a literal of one or two words, and a label.
                let (start, cases) = switch.args.split_at(2);
                let cases = cases.split_inclusive(|arg| matches!(arg, Arg::Id(_)));
                let kept = cases
                    .filter(|case| !chosen.contains(&(switch.key, case[case.len() - 1].into())));
                switch.args = start.iter().chain(kept.flatten()).copied().collect();
            }
        });
    },
};

/// Makes a loop end after its first round, and keeps the selections within it.
pub const UNLOOP: Pass = Pass {
    name: "unloop",
    find: |draft, _| items(draft.open_code().filter(|inst| inst.op == Op::LoopMerge)),
    apply: |draft, _, chosen| edit_functions(draft, chosen, |function| unloop(function, chosen)),
};

fn unloop(function: &mut Function, chosen: &Chosen) {
    // In this order, only a back edge leads to a block that has been passed.
    arrange(function);
    let mut ends = FxHashMap::default();
    for block in &mut function.blocks {
        if let Some(merge) = block.merge().filter(|merge| is_chosen(merge, chosen)) {
            let end = merge.operand(0);
            ends.insert(block.label, end);
            if block.targets().count() == 1 {
                block.code.retain(|inst| !inst.is_merge());
            }
            for merge in block.code.iter_mut().filter(|inst| inst.is_merge()) {
                merge.op = Op::SelectionMerge;
                merge.args = [Arg::Id(end), Arg::Word(0)].into_iter().collect();
            }
        }

        if let Some(branch) = block.terminator_mut() {
            for label in branch.operands_mut() {
                *label = ends.get(label).copied().unwrap_or(*label);
            }
        }
    }
}
