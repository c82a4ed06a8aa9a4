//! What each function uses, itself or through the functions that it calls.
//!
//! A walk from each entry point would take entry points times functions. Here each function is
//! visited once, and its set shares all that it can with those of its callees.

use crate::Id;

/// The ids that each node of a graph leads to. Nodes are numbered from 0.
pub struct Reach {
    sets: Sets,
    of_node: Vec<Set>,
    recursive: Option<usize>,
}

/// The place on the stack of a node that is not there yet, and of one whose set is complete.
const UNSEEN: usize = 0;
const FINISHED: usize = usize::MAX;

impl Reach {
    /// Takes each id with the node that uses it, and the successors of each of `count` nodes.
    pub fn new<Successors: Iterator<Item = usize>>(
        count: usize,
        uses: impl Iterator<Item = (usize, Id)>,
        successors: impl Fn(usize) -> Successors,
    ) -> Reach {
        let uses: Vec<(usize, Id)> = uses.collect();
        let mut sets = Sets::up_to(uses.iter().map(|&(_, id)| id.0).max().unwrap_or(0));
        let mut of_node = vec![EMPTY; count];
        for (node, id) in uses {
            of_node[node] = sets.with(of_node[node], id.0, sets.height);
        }
        let mut reach = Reach { sets, of_node, recursive: None };
        reach.spread(successors);
        reach
    }

    /// The ids of a node and of all that it leads to, in order.
    pub fn ids(&self, node: usize) -> Vec<Id> {
        let mut ids = Vec::new();
        self.sets.list(self.of_node[node], 0, self.sets.height, &mut ids);
        ids
    }

    /// A node that leads back to itself, if there is one.
    pub fn recursive_node(&self) -> Option<usize> {
        self.recursive
    }

    /// Adds to each set those of its successors. This is Tarjan's search, as the nodes of a cycle
    /// all get one set.
    fn spread<Successors: Iterator<Item = usize>>(
        &mut self,
        successors: impl Fn(usize) -> Successors,
    ) {
        // The lowest place in `open`, from 1, that each node leads back to.
        let mut lowest = vec![UNSEEN; self.of_node.len()];
        let mut open = Vec::new();
        let mut path = Vec::new();
        // `open` has the nodes whose cycle may not be complete. `path` stands in for recursion.
        for root in 0..self.of_node.len() {
            let mut entered = Some(root).filter(|&root| lowest[root] == UNSEEN);
            loop {
                if let Some(node) = entered.take() {
                    open.push(node);
                    lowest[node] = open.len();
                    path.push((node, open.len(), successors(node).peekable()));
                }

                let Some((node, place, rest)) = path.last_mut() else { break };
                match rest.peek().copied() {
                    // The successor stays next in line, and is met again when its own search is
                    // done.
                    Some(next) if lowest[next] == UNSEEN => entered = Some(next),
                    Some(next) => {
                        // A successor that is still open leads back here.
                        if lowest[next] != FINISHED {
                            self.recursive.get_or_insert(*node);
                        }
                        lowest[*node] = lowest[*node].min(lowest[next]);
                        let theirs = self.of_node[next];
                        let own = self.of_node[*node];
                        self.of_node[*node] = self.sets.union(theirs, own, self.sets.height);
                        rest.next();
                    }
                    None => {
                        // A node that leads back to none before it is the first of its cycle.
                        if lowest[*node] == *place {
                            for member in open.drain(*place - 1..) {
                                lowest[member] = FINISHED;
                                self.of_node[member] = self.of_node[*node];
                            }
                        }
                        path.pop();
                    }
                }
            }
        }
    }
}

/// A binary tree of numbers. At height 0 it is a mask of 64 of them, and above that the position of
/// its two halves.
type Set = u64;
const EMPTY: Set = 0;
const LEAF_BITS: u32 = Set::BITS.ilog2();

/// Sets that never change, and so can share their halves.
struct Sets {
    halves: Vec<[Set; 2]>,
    height: u32,
}

impl Sets {
    fn up_to(largest: u32) -> Sets {
        Sets {
            halves: vec![[EMPTY; 2]],
            height: (u32::BITS - largest.leading_zeros()).saturating_sub(LEAF_BITS),
        }
    }

    /// The set of these halves. It is one of the `known` if that has them.
    fn join(&mut self, halves: [Set; 2], known: &[Set]) -> Set {
        if let Some(&set) = known.iter().find(|&&set| self.halves[set as usize] == halves) {
            return set;
        }
        self.halves.push(halves);
        self.halves.len() as Set - 1
    }

    /// A set with one more number. Like the others here, it recurses only as deep as the height.
    fn with(&mut self, set: Set, number: u32, height: u32) -> Set {
        let Some(below) = height.checked_sub(1) else { return set | 1 << (number % Set::BITS) };
        let side = (number >> (LEAF_BITS + below)) as usize & 1;
        let mut halves = self.halves[set as usize];
        halves[side] = self.with(halves[side], number, below);
        self.join(halves, &[set])
    }

    fn union(&mut self, a: Set, b: Set, height: u32) -> Set {
        // In each of these cases, `|` gives the right set.
        if height == 0 || a == b || a == EMPTY || b == EMPTY {
            return a | b;
        }
        let halves = [0, 1].map(|side| {
            self.union(self.halves[a as usize][side], self.halves[b as usize][side], height - 1)
        });
        self.join(halves, &[a, b])
    }

    /// Appends the numbers of a set whose range starts at `first`.
    fn list(&self, mut set: Set, first: u32, height: u32, ids: &mut Vec<Id>) {
        if height == 0 {
            while set != EMPTY {
                ids.push(Id(first + set.trailing_zeros()));
                set &= set - 1;
            }
        } else if set != EMPTY {
            let [low, high] = self.halves[set as usize];
            self.list(low, first, height - 1, ids);
            self.list(high, first + (1 << (LEAF_BITS + height - 1)), height - 1, ids);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_graph_of_four_nodes_gives_what_a_walk_finds() {
        let id_of = |node: usize| Id([3, 70, 71, u32::MAX][node]);
        for edges in 0..=u16::MAX {
            let successors =
                |node: usize| (0..4).filter(move |next| edges >> (4 * node + next) & 1 != 0);
            let reach = Reach::new(4, (0..4).map(|node| (node, id_of(node))), successors);
            let mut has_cycle = false;
            for start in 0..4 {
                let mut seen = BTreeSet::new();
                let mut pending: Vec<usize> = successors(start).collect();
                while let Some(node) = pending.pop() {
                    if seen.insert(node) {
                        pending.extend(successors(node));
                    }
                }
                has_cycle |= !seen.insert(start);
                assert_eq!(reach.ids(start), seen.into_iter().map(id_of).collect::<Vec<_>>());
            }
            assert_eq!(reach.recursive_node().is_some(), has_cycle);
        }
    }

    #[test]
    fn a_long_chain_shares_its_sets() {
        const LENGTH: usize = 50_000;
        let uses = (0..LENGTH).map(|node| (node, Id(node as u32)));
        let reach = Reach::new(LENGTH, uses, |node| (node + 1..LENGTH).take(2));
        assert_eq!(reach.ids(0).len(), LENGTH);
        assert!(reach.sets.halves.len() < 40 * LENGTH);
    }
}
