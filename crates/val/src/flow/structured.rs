//! Structured control flow (SPIR-V 2.11), in time linear in the number of edges.
//!
//! The structural graph also has an edge from each header to its merge block and continue target. A
//! walk down its dominator tree gives each block its innermost construct. Then each branch either
//! stays in that construct, or is one of the few ways out that the construct lists.

use rustc_hash::FxHashSet;
use spirant_analysis::flow::{Dominators, Graph};

use super::back_edges::{self, BackEdge};
use super::{Flow, Header, terminator};
use crate::prelude::*;

/// The constructs of SPIR-V 2.11.2.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

/// Blocks are numbered from 1, so 0 is none.
#[derive(Clone, Copy, Default)]
struct Construct {
    kind: Kind,
    /// The header, or for a case its first block.
    head: u32,
    merge: u32,
    /// Where a branch may break out of, or continue, the switch and the loop around it.
    switch_merge: u32,
    loop_merge: u32,
    loop_continue: u32,
    is_within_continue: bool,
    depth: u32,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The construct that holds the block, and that which holds its terminator. They differ for a
    /// header.
    outer: u32,
    inner: u32,
    /// The header that names it as a merge block, as a continue target, or as a case.
    merge_of: u32,
    continue_of: u32,
    case_of: u32,
    /// For a loop header, the block that branches back to it.
    latch: u32,
    /// For a case, the one that it falls through to.
    next_case: u32,
    is_fallen_into: bool,
    /// Whether an earlier header or conditional branch names it.
    is_named: bool,
}

struct Checker<'a> {
    cx: &'a Context<'a>,
    flow: &'a Flow,
    dominators: Dominators,
    nodes: Vec<Node>,
    constructs: Vec<Construct>,
}

pub fn check(cx: &Context<'_>, flow: &Flow) -> Check {
    let mut graph = Graph::with_capacity(cx.blocks.len());
    for (block, header) in (0..).zip(&flow.headers) {
        let declared =
            [header.merge, header.continue_target].into_iter().filter(|&target| target != 0);
        graph.add_node(declared.chain(flow.successors.edges(block).iter().copied()));
    }

    let predecessors = graph.reversed();
    let dominators = Dominators::new(&graph, &predecessors);
    let nodes = vec![Node::default(); graph.len()];
    let mut checker =
        Checker { cx, flow, dominators, nodes, constructs: vec![Construct::default()] };
    let walk = back_edges::walk(flow, &graph, &predecessors);
    for &edge in &walk.back_edges {
        checker.latch(edge).at(terminator(cx, edge.from))?;
    }
    for (block, header) in (0..).zip(&flow.headers) {
        let reaches = |block| checker.dominators.reaches(block);
        let is_entered =
            header.continue_target != 0 && reaches(header.continue_target) && !reaches(block);
        ensure_at!(
            checker.label(block),
            !is_entered,
            "a loop's continue target is reachable, but its header is not"
        );
    }

    // In this order a block comes after its dominator, so the construct around it is known.
    for &block in &walk.order {
        checker.enter(block).at(checker.label(block))?;
    }
    for &block in &walk.order {
        checker.leave(block).at(terminator(cx, block))?;
    }
    for &block in &walk.order {
        if terminator(cx, block).op() == Op::Switch {
            checker.case_order(block).at(terminator(cx, block))?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn label(&self, block: u32) -> Id {
        self.cx.blocks[block as usize].label
    }

    /// SPIR-V 2.11.1: each back edge leads to a loop header, which has only one.
    fn latch(&mut self, BackEdge { from, to }: BackEdge) -> Check {
        let header = self.label(to);
        let is_loop = self.flow.headers[to as usize].continue_target != 0;
        ensure!(is_loop, "a branch back must lead to a loop header, and {header} is none");

        let known = std::mem::replace(&mut self.nodes[to as usize].latch, from);
        let is_only = known == 0 || known == from || !self.dominators.reaches(to);
        ensure!(is_only, "only one block may branch back to the loop header {header}");
        Ok(())
    }

    fn open(&mut self, construct: Construct) -> u32 {
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }

    /// Places a block in its construct, and opens the one that it heads.
    fn enter(&mut self, block: u32) -> Check {
        let node = self.nodes[block as usize];
        let parent = self.dominators.parent(block);
        let Node { outer: around_parent, inner: within_parent, .. } = self.nodes[parent as usize];
        let outer = if node.merge_of != 0 {
            around_parent
        } else if node.continue_of != 0 {
            self.open_continue(parent, within_parent)
        } else if node.case_of != 0 {
            let switch = self.constructs[within_parent as usize];
            self.open(Construct { kind: Kind::Case, head: block, ..switch })
        } else {
            within_parent
        };

        // SPIR-V 2.17, Universal Limits.
        let limit = self.cx.options.limits.control_flow_nesting_depth;
        ensure!(
            self.constructs[outer as usize].depth <= limit,
            "control flow nests deeper than the limit of {limit}"
        );
        let inner = self.open_header(block, outer)?;
        self.nodes[block as usize] = Node { outer, inner, ..node };
        Ok(())
    }

    /// A continue construct has none of the ways out that its loop's body has.
    fn open_continue(&mut self, header: u32, body: u32) -> u32 {
        let Construct { merge, depth, .. } = self.constructs[body as usize];
        let kind = Kind::Continue;
        self.open(Construct {
            kind,
            head: header,
            merge,
            depth,
            is_within_continue: true,
            ..Construct::default()
        })
    }

    /// Opens the construct that a block heads, if it is a header, and gives that which holds its
    /// terminator.
    fn open_header(&mut self, block: u32, outer: u32) -> Check<u32> {
        let Header { merge, continue_target } = self.flow.headers[block as usize];
        if merge == 0 {
            return Ok(outer);
        }

        // SPIR-V 2.11.1. The header has an edge to its merge block, so to dominate it is to be its
        // parent.
        ensure!(
            self.dominators.parent(merge) == block,
            "a header must strictly dominate its merge block {}",
            self.label(merge)
        );
        self.nodes[merge as usize].merge_of = block;

        // A construct inherits the ways out of the loop and the switch around it.
        let around = self.constructs[outer as usize];
        let base = Construct { head: block, merge, depth: around.depth + 1, ..around };
        if continue_target != 0 {
            return self.open_loop(base, continue_target);
        }
        if terminator(self.cx, block).op() != Op::Switch {
            return Ok(self.open(Construct { kind: Kind::Selection, ..base }));
        }

        // A target that is the merge block makes no case construct (SPIR-V 2.11.2).
        for &case in self.flow.successors.edges(block).iter().filter(|&&case| case != merge) {
            ensure!(
                self.dominators.parent(case) == block,
                "a switch must dominate its case {}",
                self.label(case)
            );
            self.nodes[case as usize].case_of = block;
        }
        Ok(self.open(Construct { kind: Kind::Switch, switch_merge: merge, ..base }))
    }

    fn open_loop(&mut self, base: Construct, continue_target: u32) -> Check<u32> {
        let header = base.head;
        let latch = self.nodes[header as usize].latch;
        let target = self.label(continue_target);
        ensure!(latch != 0, "one block must branch back to a loop header");
        ensure!(
            self.dominators.dominates(continue_target, latch),
            "the continue target {target} must dominate the block that branches back"
        );
        if continue_target == header {
            ensure!(
                latch == header,
                "a loop header that is its own continue target must branch back to itself"
            );
        } else {
            ensure!(
                self.dominators.parent(continue_target) == header,
                "the continue target {target} must be reached only from within its loop"
            );
            self.nodes[continue_target as usize].continue_of = header;
        }

        // From within a loop, a branch cannot break out of a switch around it.
        let loop_merge = base.merge;
        Ok(self.open(Construct {
            kind: Kind::Loop,
            switch_merge: 0,
            loop_merge,
            loop_continue: continue_target,
            ..base
        }))
    }

    /// Checks where the terminator of a block leads (SPIR-V 2.11.3).
    fn leave(&mut self, block: u32) -> Check {
        let inner = self.nodes[block as usize].inner;
        let construct = self.constructs[inner as usize];
        let targets = self.flow.successors.edges(block);
        // SPIR-V 2.11.1: the block that branches back post-dominates the continue target.
        ensure!(
            !targets.is_empty() || !construct.is_within_continue,
            "every path through a continue construct must reach the block that branches back"
        );
        self.selection_is_declared(block)?;

        let Construct { kind, head, merge, switch_merge, loop_merge, loop_continue, .. } =
            construct;
        let is_latch = self.nodes[head as usize].latch == block;
        for &target in targets {
            let node = self.nodes[target as usize];
            // The block that branches back ends its continue construct.
            let stays = node.outer == inner && !(is_latch && kind == Kind::Continue);
            let is_exit = match kind {
                Kind::Function => false,
                Kind::Continue => is_latch && (target == head || target == merge),
                // Only the header itself is in a switch construct and in none of its cases.
                Kind::Switch => true,
                _ => [merge, switch_merge, loop_merge, loop_continue].contains(&target),
            };
            if stays || is_exit {
                continue;
            }

            let is_next_case =
                kind == Kind::Case && node.case_of == self.nodes[head as usize].case_of;
            ensure!(
                is_next_case,
                "the branch to {} enters or leaves a construct in a way that is not structured",
                self.label(target)
            );
            self.fall_through(head, target)?;
        }
        Ok(())
    }

    /// SPIR-V 2.16.2: a branch that offers a real choice needs an `OpSelectionMerge`. A target that
    /// something earlier names is a way out, and so no choice.
    fn selection_is_declared(&mut self, block: u32) -> Check {
        let header = self.flow.headers[block as usize];
        // Marks a block as named, and tells whether that is new.
        let mut name =
            |target: u32| !std::mem::replace(&mut self.nodes[target as usize].is_named, true);
        name(header.merge);
        name(header.continue_target);

        let op = terminator(self.cx, block).op();
        if op != Op::Branch {
            let new_targets =
                self.flow.successors.edges(block).iter().filter(|&&target| name(target)).count();
            let is_declared = header.merge != 0 && header.continue_target == 0;
            ensure!(
                is_declared || (op != Op::Switch && new_targets < 2),
                "this {op} needs an OpSelectionMerge before it"
            );
        }
        Ok(())
    }

    fn fall_through(&mut self, from: u32, to: u32) -> Check {
        let known = std::mem::replace(&mut self.nodes[from as usize].next_case, to);
        if known != to {
            ensure!(
                known == 0,
                "the case {} falls through to more than one other",
                self.label(from)
            );
            let is_second = std::mem::replace(&mut self.nodes[to as usize].is_fallen_into, true);
            ensure!(!is_second, "more than one case falls through to {}", self.label(to));
        }
        Ok(())
    }

    /// SPIR-V 2.11.3: a case that falls through is listed just before the case that it falls to.
    fn case_order(&self, switch: u32) -> Check {
        let Some((&default, cases)) = self.flow.successors.edges(switch).split_first() else {
            return Ok(());
        };
        let next_case = |case: u32| {
            let node = self.nodes[case as usize];
            if node.case_of == switch { node.next_case } else { 0 }
        };

        // Several literals may lead to one case. A default that no literal leads to has no place in
        // the list, so it is passed through.
        let is_default_listed = cases.contains(&default);
        let mut seen = FxHashSet::default();
        let mut runs = cases.chunk_by(|a, b| a == b).map(|run| run[0]).peekable();
        while let Some(case) = runs.next() {
            let next = match next_case(case) {
                next if next == 0 || !seen.insert(case) => 0,
                next if next == default && !is_default_listed => next_case(default),
                next => next,
            };
            ensure!(
                next == 0 || runs.peek() == Some(&next),
                "the case {} falls through to {}, so it must be listed just before it",
                self.label(case),
                self.label(next)
            );
        }
        Ok(())
    }
}
