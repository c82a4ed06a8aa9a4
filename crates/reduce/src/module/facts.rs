//! What edits need to know of a draft, as it was before them.

use rustc_hash::FxHashMap;
use spirant_analysis::{Constant, Type};
use spirant_spirv::{Id, IdMap, Op, OpTraits};

use super::draft::{Arg, Draft, Inst};

pub struct Facts {
    /// The type of each value. A function is no value.
    types: IdMap<Option<Id>>,
    /// The types and constants.
    declarations: FxHashMap<Id, Inst>,
    /// For each type, the opcode of a value that can stand in for any other.
    stand_ins: IdMap<Option<Op>>,
    /// How often the functions use each id.
    pub uses: IdMap<u32>,
}

impl Draft {
    /// An empty table for its ids.
    pub fn id_map<T: Clone + Default>(&self) -> IdMap<T> {
        // The bound stays high when little is left, and a table is made for each candidate.
        let code = self.functions.iter().flat_map(|function| &function.blocks);
        let count = self.globals.len() + code.map(|block| block.code.len()).sum::<usize>();
        IdMap::new((self.bound() as usize).min(count * 16))
    }

    /// How often the functions use each id.
    pub fn count_uses(&self) -> IdMap<u32> {
        let mut uses = self.id_map();
        for inst in self.functions.iter().flat_map(|function| function.instructions()) {
            for id in inst.uses() {
                uses[id] += 1;
            }
        }
        uses
    }
}

impl Facts {
    pub fn new(draft: &Draft) -> Facts {
        let mut facts = Facts {
            types: draft.id_map(),
            declarations: FxHashMap::default(),
            stand_ins: draft.id_map(),
            uses: draft.count_uses(),
        };
        for inst in draft.instructions().filter(|inst| inst.op != Op::Function) {
            let Some(id) = inst.id else { continue };
            facts.types[id] = inst.ty;
            if inst.op.has(OpTraits::TYPE) {
                facts.stand_ins[id] = facts.stand_in_for(Type::decode(inst.op, &inst.args));
            }
            if inst.op.has(OpTraits::TYPE | OpTraits::CONSTANT) {
                facts.declarations.insert(id, inst.clone());
            }
        }
        facts
    }

    /// A zero is as small as an undefined value, and makes each run of a shader the same.
    fn stand_in_for(&self, ty: Type<'_, Arg>) -> Option<Op> {
        let has_zero = |ty: Id| self.stand_ins[ty] == Some(Op::ConstantNull);
        match ty {
            Type::Bool | Type::Number(_) | Type::Vector { .. } | Type::Matrix { .. } => {
                Some(Op::ConstantNull)
            }
            Type::Array { element, .. } if has_zero(element) => Some(Op::ConstantNull),
            Type::Struct { members }
                if members.iter().all(|&member| has_zero(Id(member.into()))) =>
            {
                Some(Op::ConstantNull)
            }
            Type::Void
            | Type::Function { .. }
            | Type::Pointer { .. }
            | Type::UntypedPointer { .. } => None,
            _ => Some(Op::Undef),
        }
    }

    pub fn type_of(&self, value: Id) -> Option<Id> {
        self.types[value]
    }

    pub fn decode_type(&self, ty: Id) -> Type<'_, Arg> {
        let declaration = self.declarations.get(&ty);
        declaration.map_or(Type::Other(Op::Nop), |inst| Type::decode(inst.op, &inst.args))
    }

    /// The value of an integer constant.
    pub fn index(&self, constant: Id) -> Option<u32> {
        let inst = self.declarations.get(&constant)?;
        u32::try_from(Constant::decode(inst.op, &inst.args)?.bits()?).ok()
    }

    /// The opcode and the type of what can stand in for a value.
    pub fn stand_in(&self, value: Id) -> Option<(Op, Id)> {
        let ty = self.types[value]?;
        Some((self.stand_ins[ty]?, ty))
    }

    pub fn is_pointer(&self, inst: &Inst) -> bool {
        inst.ty.is_some_and(|ty| {
            self.stand_ins[ty].is_none() && self.decode_type(ty).storage_class().is_some()
        })
    }
}
