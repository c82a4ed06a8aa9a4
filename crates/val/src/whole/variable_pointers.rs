//! Where logical pointers that are chosen at run time may point (SPIR-V 2.16.1, the rules for
//! variable pointers).
//!
//! Pointers flow from one id to another through selections, calls and variables. A few facts about
//! each are spread along that flow until none changes, and each can change only a few times.

use rustc_hash::FxHashMap;

use crate::model::chains::{
    base_position, chooses_pointer, has_element, is_access_chain, is_untyped_chain,
};
use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Facts {
    /// Whether it is, or comes from, a variable pointer.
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

/// How pointers flow between ids. A function stands for the pointers that it returns, and a
/// variable for those that it holds.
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
    for instruction in cx.module.instructions() {
        if instruction.op() == Op::Function {
            function = instruction.id(2);
        }
        flows.add(cx, instruction, function);
    }
    flows.spread();
    for instruction in cx.module.instructions() {
        flows.check(cx, instruction).at(instruction)?;
    }
    Ok(())
}

/// Whether a type is a pointer into storage that has variable pointers.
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

    /// Notes the flows and the facts of one instruction of `function`.
    fn add(&mut self, cx: &Context<'_>, instruction: Instruction<'_>, function: Id) {
        let op = instruction.op();
        let varies = |id| can_vary(cx.type_of(id));
        match op {
            Op::Store if varies(instruction.id(2)) => {
                self.connect(instruction.id(2), self.holder(instruction.id(1)))
            }
            Op::ReturnValue if varies(instruction.id(1)) => {
                self.connect(instruction.id(1), function)
            }
            Op::FunctionCall => {
                let parameters = cx.parameters(instruction.id(3));
                for (&argument, parameter) in instruction.words()[4..].iter().zip(parameters) {
                    if varies(Id(argument)) {
                        self.connect(Id(argument), parameter.id(2));
                    }
                }
            }
            _ => {}
        }

        let Some(id) = instruction.result_id().filter(|&id| cx.type_of(id).is_pointer()) else {
            return;
        };
        // This is the base of a chain, the pointer of a load, or the function of a call.
        let base = instruction.id(3 + base_position(op));
        let is_derived = is_access_chain(op) || op == Op::CopyObject;
        if !varies(id) {
            // It may still lead to a variable that holds pointers.
            if is_derived {
                self.holders.insert(id, self.holder(base));
            }
            return;
        }

        match op {
            Op::Select => {
                for word in [4, 5] {
                    self.connect(instruction.id(word), id);
                }
            }
            Op::Phi => {
                for &value in instruction.arguments().iter().step_by(2) {
                    self.connect(Id(value), id);
                }
            }
            Op::Load => self.connect(self.holder(base), id),
            _ if is_derived || op == Op::FunctionCall => self.connect(base, id),
            _ => {}
        }

        let facts = Facts {
            is_variable: chooses_pointer(op),
            is_in_matrix: is_access_chain(op) && enters_matrix(cx, instruction),
            source: cx.is_variable(id).then_some(id),
            has_several_sources: false,
        };
        self.facts.insert(id, facts);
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

    fn check(&self, cx: &Context<'_>, instruction: Instruction<'_>) -> Check {
        let op = instruction.op();
        let id = instruction.result_id().unwrap_or_default();

        // An untyped pointer points to the type that its user sees.
        let (pointer, seen_as) = match op {
            Op::Load => (instruction.id(3), cx.type_of(id)),
            Op::Store => (instruction.id(1), cx.type_of(instruction.id(2))),
            Op::ArrayLength | Op::UntypedArrayLengthKHR => {
                ensure!(
                    !self.of(instruction.id(instruction.words().len() - 2)).is_variable,
                    "{op} must not take a variable pointer"
                );
                return Ok(());
            }
            _ if is_untyped_chain(op) => (instruction.id(4), cx.ty(instruction.id(3))),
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
                for &id in instruction.arguments().iter().filter(|&&id| cx.is_variable(Id(id))) {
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

/// Checks what a variable pointer points to.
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

/// Whether an access chain selects a part of a matrix.
fn enters_matrix(cx: &Context<'_>, chain: Instruction<'_>) -> bool {
    let base = base_position(chain.op());
    let mut ty = if base == 0 { cx.element(cx.type_of(chain.id(3))) } else { cx.ty(chain.id(3)) };
    let first_index = base + 1 + usize::from(has_element(chain.op()));
    for &index in chain.arguments().iter().skip(first_index) {
        ty = match ty.op {
            Op::TypeMatrix => return true,
            Op::TypeStruct => cx.member(ty, cx.value(Id(index)).unwrap_or(0) as usize),
            _ => cx.element(ty),
        };
    }
    false
}
