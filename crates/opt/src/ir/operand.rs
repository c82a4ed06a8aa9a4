//! Reads and writes operands by their names in the grammar.
//!
//! A name such as `OpLoad::POINTER` carries its opcodes, its position and the type of its value, so
//! a pass never counts operands. Reading gives every instruction the operands that its opcode
//! requires, even in an invalid module, and the verifier checks that passes keep it so.

use std::marker::PhantomData;

use spirant_spirv::grammar::Quantifier;
use spirant_spirv::{Grammar, Id, Op, OperandClass, string_from_words};

use super::inst::Arg;
use super::program::Program;

/// The form of an operand that is always there.
pub struct Required;
/// The form of an operand that may be left out.
pub struct Optional;
/// The form of the operands from a position to the end.
pub struct List;
/// The form of a string.
pub struct Text;

/// The forms that are one word.
pub trait Single {}
impl Single for Required {}
impl Single for Optional {}

/// The name of an operand. Each of its words is a `T`.
pub struct Operand<Form, T> {
    ops: &'static [Op],
    index: usize,
    marker: PhantomData<(Form, T)>,
}

// Deriving these would demand them of the form too.
impl<Form, T> Clone for Operand<Form, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Form, T> Copy for Operand<Form, T> {}

impl<Form, T> Operand<Form, T> {
    pub(super) const fn new(ops: &'static [Op], index: usize) -> Self {
        Operand { ops, index, marker: PhantomData }
    }

    /// Its position among the operands after the result id.
    #[inline]
    pub const fn index(&self) -> usize {
        self.index
    }

    #[inline(always)]
    fn belongs_to(&self, op: Op) -> bool {
        self.ops.contains(&op)
    }
}

/// What a word of an operand can be read as.
pub trait Value: Copy {
    /// `None` if an id is read as a number, or a number as an id.
    fn read(program: &Program, arg: Arg) -> Option<Self>;
    fn to_arg(self) -> Arg;
}

impl Value for Id {
    #[inline]
    fn read(program: &Program, arg: Arg) -> Option<Id> {
        program.id_of(arg)
    }

    fn to_arg(self) -> Arg {
        Arg::Id(self)
    }
}

impl Value for u32 {
    #[inline]
    fn read(_: &Program, arg: Arg) -> Option<u32> {
        match arg {
            Arg::Word(word) => Some(word),
            Arg::Id(_) => None,
        }
    }

    fn to_arg(self) -> Arg {
        Arg::Word(self)
    }
}

impl Program {
    /// An operand of an instruction whose opcode the caller has checked.
    ///
    /// # Panics
    ///
    /// If the name is not one of that opcode. Where the opcode only follows from the module being
    /// valid, use [`find`](Self::find).
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn get<T: Value>(&self, inst: Id, operand: Operand<Required, T>) -> T {
        self.expect_opcode(inst, &operand);
        match self.args(inst).get(operand.index).and_then(|&arg| T::read(self, arg)) {
            Some(value) => value,
            None => misread(self[inst].op),
        }
    }

    /// An operand, or `None` if the instruction has another opcode or leaves the operand out.
    #[inline(always)]
    pub fn find<T: Value>(&self, inst: Id, operand: Operand<impl Single, T>) -> Option<T> {
        if !operand.belongs_to(self[inst].op) {
            return None;
        }
        T::read(self, *self.args(inst).get(operand.index)?)
    }

    /// Changes an operand of an instruction whose opcode the caller has checked.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set<T: Value>(&mut self, inst: Id, operand: Operand<Required, T>, value: T) {
        self.expect_opcode(inst, &operand);
        self.args_mut(inst)[operand.index] = value.to_arg();
    }

    /// A list of operands as it is stored. The caller has checked the opcode.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn list_args<T>(&self, inst: Id, list: Operand<List, T>) -> &[Arg] {
        self.expect_opcode(inst, &list);
        self.args(inst).get(list.index..).unwrap_or_default()
    }

    /// The values of a list of operands. The caller has checked the opcode.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn list<T: Value>(
        &self,
        inst: Id,
        list: Operand<List, T>,
    ) -> impl DoubleEndedIterator<Item = T> + Clone {
        self.list_args(inst, list).iter().filter_map(|&arg| T::read(self, arg))
    }

    /// One value of a list of operands, if it has so many. The caller has checked the opcode.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn item<T: Value>(&self, inst: Id, list: Operand<List, T>, index: usize) -> Option<T> {
        T::read(self, *self.list_args(inst, list).get(index)?)
    }

    /// The numbers at the start of a list that may also hold ids, such as the parameters of a
    /// decoration.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn literals(&self, inst: Id, list: Operand<List, Arg>) -> impl Iterator<Item = u32> {
        self.numbers(self.list_args(inst, list))
    }

    /// A string operand. The caller has checked the opcode.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn text(&self, inst: Id, text: Operand<Text, u32>) -> String {
        self.expect_opcode(inst, &text);
        self.string_in(self.args(inst).get(text.index..).unwrap_or_default())
    }

    /// The string that some operands start with.
    pub fn string_in(&self, args: &[Arg]) -> String {
        string_from_words(&self.numbers(args).collect::<Vec<_>>())
    }

    #[inline]
    fn numbers(&self, args: &[Arg]) -> impl Iterator<Item = u32> {
        args.iter().map_while(|&arg| u32::read(self, arg))
    }

    /// Only a debug build pays for this check.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn expect_opcode<Form, T>(&self, inst: Id, operand: &Operand<Form, T>) {
        if cfg!(debug_assertions) && !operand.belongs_to(self[inst].op) {
            misread(self[inst].op);
        }
    }
}

#[cold]
#[cfg_attr(debug_assertions, track_caller)]
fn misread(op: Op) -> ! {
    panic!("internal error: a pass reads an operand that this {op} does not have")
}

/// Whether each operand that has a `Required` name is there, and is an id just if it should be.
pub(super) fn has_required_operands(op: Op, args: &[Arg]) -> bool {
    let grammar = Grammar::builtin();
    let Some(instruction) = grammar.instruction(op.0) else { return true };
    for (index, spec) in instruction.arguments().iter().enumerate() {
        if spec.quantifier != Quantifier::One {
            break;
        }
        match (args.get(index), spec.class == OperandClass::IdRef) {
            (Some(Arg::Id(_)), true) | (Some(Arg::Word(_)), false) => {}
            _ => return false,
        }

        // What follows these has no fixed position.
        let is_long = matches!(spec.class, OperandClass::Text | OperandClass::TypedNumber);
        if is_long || grammar.kind(spec.kind).has_parameters() {
            break;
        }
    }
    true
}

/// Declares the generated names: for each instruction or family, its opcodes and its operands.
macro_rules! operands {
    ($($owner:ident [$($op:ident)+] {
        $($name:ident: $form:ident<$ty:ty> = $index:literal;)+
    })*) => {$(
        pub struct $owner;

        impl $owner {
            const OPCODES: &[Op] = &[$(Op::$op),+];
            $(pub const $name: Operand<$form, $ty> = Operand::new(Self::OPCODES, $index);)+
        }
    )*};
}

/// Lets an operand be read as one of the grammar's enumerations or masks.
macro_rules! enumerations {
    ($($ty:ident)*) => {$(
        impl $crate::ir::operand::Value for $ty {
            #[inline]
            fn read(program: &$crate::ir::Program, arg: Arg) -> Option<$ty> {
                <u32 as $crate::ir::operand::Value>::read(program, arg).map($ty)
            }

            fn to_arg(self) -> Arg {
                Arg::Word(self.0)
            }
        }
    )*};
}

pub(super) use {enumerations, operands};
