//! Matches ids by the places where the code defines and uses them.
//!
//! The instructions of two functions are lined up by what they do. Each pair then votes for
//! matching its results, and its operands. So variables that look alike are told apart by their
//! uses, and a value keeps its id when only its definition has changed.

use std::cmp::Reverse;

use spirant_spirv::Op;

use super::align::align;
use super::declarations::Traits;
use super::functions::{match_functions, partner};
use super::matching::{Matching, Which};
use super::side::{Side, mix};

/// A definition outweighs one use, but not several.
const DEFINITION_WEIGHT: u32 = 3;
const USE_WEIGHT: u32 = 2;

pub fn match_by_use(old_traits: &Traits<'_>, new_traits: &Traits<'_>, matching: &mut Matching) {
    let old = old_traits.side;
    let new = new_traits.side;
    let tokens =
        [tokens(Which::Old, old_traits, matching), tokens(Which::New, new_traits, matching)];
    match_functions([old_traits, new_traits], &tokens, matching);

    let token = |which: Which, index: u32| tokens[which as usize][index as usize];
    let with_operands = |which: Which, index: u32| {
        let side = [old, new][which as usize];
        let local =
            side.uses(index).iter().filter(|&&slot| (side.head.end..side.len()).contains(&slot));
        local.fold(token(which, index), |hash, &slot| mix(hash, token(which, slot)))
    };
    let opcode = |which: Which, index: u32| u64::from([old, new][which as usize].op(index).0);
    let mut pairs = Vec::with_capacity(old.shapes.len());
    for old_part in &old.functions {
        if let Some(new_part) = partner(old_part, new, matching) {
            let [old_code, new_code] = [old_part, new_part].map(|part| part.instructions.clone());
            align(old_code, new_code, &[&with_operands, &token, &opcode], &mut pairs);
        }
    }

    count_votes(old, new, &pairs, matching);
    for (old_index, new_index) in pairs {
        if old.id(old_index).is_some() && old.op(old_index) == new.op(new_index) {
            matching.add(old_index, new_index);
        }
    }
}

/// For each instruction of a function, a hash of its shape, its name and the declarations that it
/// uses.
fn tokens(which: Which, traits: &Traits<'_>, matching: &Matching) -> Vec<u64> {
    let side = traits.side;
    let mut tokens = Vec::with_capacity(side.shapes.len());
    tokens.extend(side.head.clone().map(|slot| {
        matching.pair_of(which, slot).map_or(traits.structures[slot as usize], u64::from)
    }));

    for index in side.head.end..side.len() {
        let mut token = mix(side.shapes[index as usize], traits.names[index as usize]);
        for &slot in side.uses(index).iter().filter(|slot| side.head.contains(slot)) {
            token = mix(token, tokens[slot as usize]);
        }
        tokens.push(token);
    }
    tokens
}

/// The leading candidate of a majority vote, after Boyer and Moore.
#[derive(Clone, Copy, Default)]
struct Ballot {
    candidate: u32,
    lead: u32,
}

impl Ballot {
    fn vote(&mut self, candidate: u32, weight: u32) {
        if self.candidate == candidate {
            self.lead = self.lead.saturating_add(weight);
        } else if self.lead >= weight {
            self.lead -= weight;
        } else {
            *self = Ballot { candidate, lead: weight - self.lead };
        }
    }
}

fn count_votes(old: &Side<'_>, new: &Side<'_>, pairs: &[(u32, u32)], matching: &mut Matching) {
    let mut ballots = vec![Ballot::default(); old.slot_count()];
    let mut vote = |old_slot: u32, new_slot: u32, weight: u32| {
        if matching.new_of(old_slot).is_none() && matching.old_of(new_slot).is_none() {
            ballots[old_slot as usize].vote(new_slot, weight);
        }
    };
    for &(old_index, new_index) in pairs {
        if old.id(old_index).is_some() && new.id(new_index).is_some() {
            vote(old_index, new_index, DEFINITION_WEIGHT);
        }
        for (&old_slot, &new_slot) in old.uses(old_index).iter().zip(new.uses(new_index)) {
            vote(old_slot, new_slot, USE_WEIGHT);
        }
    }

    // Of several that want one partner, that with the largest lead gets it.
    let mut best = vec![(0, Reverse(0)); new.slot_count()];
    for (old_slot, ballot) in (0..).zip(&ballots).filter(|(_, ballot)| ballot.lead > 0) {
        let best = &mut best[ballot.candidate as usize];
        *best = (*best).max((ballot.lead, Reverse(old_slot)));
    }
    for (new_slot, &(lead, Reverse(old_slot))) in (0..).zip(&best) {
        if lead > 0 && kind(old, old_slot) == kind(new, new_slot) {
            matching.add(old_slot, new_slot);
        }
    }
}

/// Any value in a function may stand for any other. All else needs the same opcode.
fn kind(side: &Side<'_>, slot: u32) -> (bool, Option<Op>) {
    let op = side.op(slot);
    let is_global = side.head.contains(&slot);
    (is_global, (is_global || matches!(op, Op::Function | Op::Label | Op::Nop)).then_some(op))
}
