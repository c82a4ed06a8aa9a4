//! Where logical pointers that are chosen at run time may point.
//!
//! Pointers flow from one id to another through selections, calls and variables. A few facts about
//! each are spread along that flow until none changes, and each can change only a few times.

use rustc_hash::FxHashMap;

use crate::instructions::access_chain::{
    base_position, chooses_pointer, has_element, is_access_chain,
};
use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Facts {
    is_variable: bool,
    is_in_matrix: bool,
    /// One of the variables that it may point into, and whether there is another.
    source: Option<Id>,
    has_several_sources: bool,
}

impl Facts {
    fn with(self, other: Facts) -> Facts {
        let differ = self.source.zip(other.source).is_some_and(|(a, b)| a != b);
        Facts {
            is_variable: self.is_variable || other.is_variable,
            is_in_matrix: self.is_in_matrix || other.is_in_matrix,
            source: self.source.or(other.source),
            has_several_sources: self.has_several_sources || other.has_several_sources || differ,
        }
    }
}

/// A function stands for what it returns, and a variable that holds pointers for those.
#[derive(Default)]
struct Flows {
    edges: FxHashMap<Id, Vec<Id>>,
    facts: FxHashMap<Id, Facts>,
    /// The variable that each pointer to pointers leads into.
    holders: FxHashMap<Id, Id>,
}

pub fn check(cx: &Context<'_>) -> Check {
    if !cx.is_logical()
        || cx.relaxes_pointers()
        || !cx.has(Capability::VariablePointersStorageBuffer)
    {
        return Ok(());
    }

    let mut flows = Flows::default();
    let mut function = Id(0);
    for it in cx.module.instructions() {
        if it.op() == Op::Function {
            function = it.id(2);
        }
        flows.add(cx, it, function);
    }
    flows.spread();
    cx.module.instructions().try_for_each(|it| flows.check(cx, it).at(it))
}

fn can_vary(ty: &Type) -> bool {
    is!(ty.class, StorageClass: StorageBuffer | Workgroup)
}

impl Flows {
    fn connect(&mut self, from: Id, to: Id) {
        self.edges.entry(from).or_default().push(to);
    }

    fn holder(&self, pointer: Id) -> Id {
        self.holders.get(&pointer).copied().unwrap_or(pointer)
    }

    fn add(&mut self, cx: &Context<'_>, it: Instruction<'_>, function: Id) {
        let op = it.op();
        let varies = |id| can_vary(cx.type_of(id));
        match op {
            Op::Store if varies(it.id(2)) => self.connect(it.id(2), self.holder(it.id(1))),
            Op::ReturnValue if varies(it.id(1)) => self.connect(it.id(1), function),
            Op::FunctionCall => {
                let after = (cx.defs[it.id(3)].position as usize..cx.module.instruction_count())
                    .map(|index| cx.module.instruction(index));
                let parameters = after
                    .take_while(|it| !is!(it.op(), Op: Label | FunctionEnd))
                    .filter(|it| it.op() == Op::FunctionParameter);
                for (&argument, parameter) in
                    it.words()[4..].iter().zip(parameters).filter(|pair| varies(Id(*pair.0)))
                {
                    self.connect(Id(argument), parameter.id(2));
                }
            }
            _ => {}
        }

        let Some(id) = it.result_id().filter(|&id| cx.type_of(id).is_pointer()) else { return };
        let base = it.id(3 + if is_access_chain(op) { base_position(op) } else { 0 });
        let is_derived = is_access_chain(op) || op == Op::CopyObject;
        if !varies(id) {
            self.holders.extend(is_derived.then(|| (id, self.holder(base))));
            return;
        }

        match op {
            Op::Select => {
                for word in [4, 5] {
                    self.connect(it.id(word), id);
                }
            }
            Op::Phi => {
                for &value in it.arguments().iter().step_by(2) {
                    self.connect(Id(value), id);
                }
            }
            Op::Load => self.connect(self.holder(base), id),
            _ if is_derived || op == Op::FunctionCall => self.connect(base, id),
            _ => {}
        }

        let is_in_matrix = is_access_chain(op) && enters_matrix(cx, it);
        self.facts.insert(
            id,
            Facts {
                is_variable: chooses_pointer(op),
                is_in_matrix,
                source: cx.is_variable(id).then_some(id),
                ..Facts::default()
            },
        );
    }

    fn of(&self, id: Id) -> Facts {
        self.facts.get(&id).copied().unwrap_or_default()
    }

    fn spread(&mut self) {
        let mut pending: Vec<Id> = self.facts.keys().copied().collect();
        while let Some(from) = pending.pop() {
            for &to in self.edges.get(&from).into_iter().flatten() {
                let joined = self.of(to).with(self.of(from));
                if self.facts.insert(to, joined) != Some(joined) {
                    pending.push(to);
                }
            }
        }
    }

    fn check(&self, cx: &Context<'_>, it: Instruction<'_>) -> Check {
        let op = it.op();
        let id = it.result_id().unwrap_or_default();
        let (pointer, seen_as) = match op {
            Op::Load => (it.id(3), cx.type_of(id)),
            Op::Store => (it.id(1), cx.type_of(it.id(2))),
            Op::ArrayLength | Op::UntypedArrayLengthKHR => {
                ensure!(
                    !self.of(it.id(it.words().len() - 2)).is_variable,
                    "{op} must not take a variable pointer"
                );
                return Ok(());
            }
            _ if is_access_chain(op) && base_position(op) == 1 => (it.id(4), cx.ty(it.id(3))),
            _ => (Id(0), &Type::NONE),
        };
        if self.of(pointer).is_variable && can_vary(cx.type_of(pointer)) {
            pointee(cx, seen_as)?;
        }

        let facts = self.of(id);
        let ty = cx.type_of(id);
        if facts.is_variable && can_vary(ty) && op != Op::Function {
            pointee(cx, cx.element(ty))?;
            if is!(op, Op: Select | Phi) {
                for &id in it.arguments().iter().filter(|&&id| cx.is_variable(Id(id))) {
                    pointee(cx, cx.data_type(Id(id)))?;
                }
            }
            ensure!(!facts.is_in_matrix, "a variable pointer must not point into a matrix");
            let is_mixed = is!(op, Op: Select | Phi) && facts.has_several_sources;
            ensure!(
                !is_mixed || cx.has(Capability::VariablePointers),
                "choosing between buffers needs the capability VariablePointers"
            );
        }
        Ok(())
    }
}

fn pointee(cx: &Context<'_>, ty: &Type) -> Check {
    ensure!(
        !ty.is_array() || !cx.is_block(cx.element(ty)),
        "a variable pointer must not point to an array of blocks"
    );
    ensure!(
        !ty.holds.any(Holds::MATRIX),
        "a variable pointer must not point to something that holds a matrix"
    );
    Ok(())
}

fn enters_matrix(cx: &Context<'_>, chain: Instruction<'_>) -> bool {
    let base = base_position(chain.op());
    let mut ty = if base == 0 { cx.element(cx.type_of(chain.id(3))) } else { cx.ty(chain.id(3)) };
    for &index in chain.arguments().iter().skip(base + 1 + usize::from(has_element(chain.op()))) {
        ty = match ty.op {
            Op::TypeMatrix => return true,
            Op::TypeStruct => cx.member(ty, cx.value(Id(index)).unwrap_or(0) as usize),
            _ => cx.element(ty),
        };
    }
    false
}
