//! Matches types, constants, variables and the other declarations by what they are.

use spirant_analysis::Applied;
use spirant_spirv::{Decoration, Op, string_word_count};

use super::DiffOptions;
use super::align::align;
use super::matching::{Matching, Pool, Which};
use super::side::{Side, mix};

/// Hashes of what a module says about each slot. Each is 0 where it says nothing.
pub struct Traits<'a> {
    pub side: &'a Side<'a>,
    pub names: Vec<u64>,
    /// What the world outside knows it by: an entry point's name, a binding, a location.
    pub interfaces: Vec<u64>,
    /// For a declaration, its operands and theirs in turn.
    pub structures: Vec<u64>,
    /// The same with all their names and decorations.
    wholes: Vec<u64>,
}

impl<'a> Traits<'a> {
    pub fn read(side: &'a Side<'a>, options: &DiffOptions) -> Traits<'a> {
        let for_slots = || vec![0; side.slot_count()];
        let for_head = || vec![0; side.head.len()];
        let mut traits = Traits {
            side,
            names: for_slots(),
            interfaces: for_slots(),
            structures: for_head(),
            wholes: for_head(),
        };

        // Notes come before the declarations that they are about.
        for index in side.head.clone() {
            if side.id(index).is_some() {
                traits.add_declaration(index);
            } else if let Some(&target) = side.uses(index).first() {
                traits.add_note(index, target as usize, options);
            }
        }
        traits
    }

    /// The hashes of several notes are added, so that their order does not count.
    fn add_note(&mut self, index: u32, target: usize, options: &DiffOptions) {
        let instruction = self.side.instruction(index);
        let shape = self.side.shapes[index as usize];
        let add = |table: &mut Vec<u64>, hash: u64| {
            if let Some(sum) = table.get_mut(target) {
                *sum = sum.wrapping_add(hash);
            }
        };

        match (instruction.op(), Applied::stated_by(instruction).map(|applied| applied.kind)) {
            (_, Some(Decoration::DescriptorSet | Decoration::Binding))
                if options.ignore_set_binding =>
            {
                return;
            }
            (_, Some(Decoration::Location)) if options.ignore_location => return,
            (
                _,
                Some(
                    Decoration::DescriptorSet
                    | Decoration::Binding
                    | Decoration::Location
                    | Decoration::Component
                    | Decoration::Index
                    | Decoration::BuiltIn
                    | Decoration::SpecId
                    | Decoration::LinkageAttributes,
                ),
            ) => add(&mut self.interfaces, shape),
            (Op::EntryPoint, _) => {
                let rest = instruction.words().get(3..).unwrap_or_default();
                let name = &rest[..string_word_count(rest).unwrap_or(0)];
                let model = instruction.word(1).into();
                add(
                    &mut self.interfaces,
                    name.iter().fold(model, |hash, &word| mix(hash, word.into())),
                );
            }
            // A block without a name of its own has an empty one.
            (Op::Name, _) if instruction.word(2) != 0 => add(&mut self.names, shape),
            _ => {}
        }
        add(&mut self.wholes, shape);
    }

    fn add_declaration(&mut self, index: u32) {
        let own = index as usize;
        let mut structure = self.side.shapes[own];
        let mut whole = mix(structure, self.wholes[own]);
        for &slot in self.side.uses(index).iter().filter(|&&slot| slot < index) {
            structure = mix(structure, self.structures[slot as usize]);
            whole = mix(whole, self.wholes[slot as usize]);
        }
        self.structures[own] = structure;
        self.wholes[own] = whole;
    }

    /// A trait together with the kind of its slot, which for a variable has its storage class.
    pub fn with_kind(&self, table: &[u64], slot: u32) -> u64 {
        let instruction = self.side.instruction(slot);
        let class = if instruction.op() == Op::Variable { instruction.word(3) } else { 0 };
        match table[slot as usize] {
            0 => 0,
            hash => mix(hash, u64::from(class) << 16 | u64::from(instruction.op().0)),
        }
    }
}

/// Matches the declarations that a trait sets apart, by the surest trait first.
pub fn match_by_traits(old: &Traits<'_>, new: &Traits<'_>, matching: &mut Matching) {
    let mut slots = [old.side.globals().collect(), new.side.globals().collect()];
    let tables: [for<'t> fn(&'t Traits<'_>) -> &'t [u64]; 4] = [
        |traits| &traits.wholes,
        |traits| &traits.names,
        |traits| &traits.interfaces,
        |traits| &traits.structures,
    ];
    for table in tables {
        matching.add_unique(&mut slots, |which, slot| {
            let traits = [old, new][which as usize];
            traits.with_kind(table(traits), slot)
        });
    }
    match_operands(old.side, new.side, matching);
}

/// Where two declarations are matched, so are their operands of one kind that have no partner.
fn match_operands(old: &Side<'_>, new: &Side<'_>, matching: &mut Matching) {
    let mut next = 0;
    while let Some(&(old_slot, new_slot)) = matching.pairs.get(next) {
        next += 1;
        if !old.head.contains(&old_slot) || !new.head.contains(&new_slot) {
            continue;
        }
        for (&old_use, &new_use) in old.uses(old_slot).iter().zip(new.uses(new_slot)) {
            if old.head.contains(&old_use) && old.op(old_use) == new.op(new_use) {
                matching.add(old_use, new_use);
            }
        }
    }
}

/// Matches what neither a trait nor a use in the code has set apart.
pub fn match_rest(old: &Side<'_>, new: &Side<'_>, matching: &mut Matching) {
    match_operands(old, new, matching);
    let mut slots = [old.globals().collect(), new.globals().collect()];
    matching.drop_matched(&mut slots);

    // Of equal declarations, the first goes with the first.
    let hash_of_old = |&slot: &u32| (matching.operation_hash(Which::Old, old, slot), slot);
    let mut pool = Pool::new(slots[0].iter().map(hash_of_old));
    for &new_slot in &slots[1] {
        if let Some(old_slot) = pool.take(matching.operation_hash(Which::New, new, new_slot)) {
            matching.add(old_slot, new_slot);
        }
    }
    matching.drop_matched(&mut slots);

    // The others are lined up by their shape. Debug information is matched this way.
    let shape = |which: Which, place: u32| {
        [old, new][which as usize].shapes[slots[which as usize][place as usize] as usize]
    };
    let mut pairs = Vec::new();
    align(0..slots[0].len() as u32, 0..slots[1].len() as u32, &[&shape], &mut pairs);
    for (old_place, new_place) in pairs {
        matching.add(slots[0][old_place as usize], slots[1][new_place as usize]);
    }
}
