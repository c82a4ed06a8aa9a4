//! A value of WGSL lives only within its braces, where one of SPIR-V lives wherever its block
//! dominates. naga carries a value out through a variable, but no variable can hold a pointer or a
//! texture. So each block makes those anew.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use super::super::code::{Budget, Emitter, Fate, is_handle, refuse, rewrite_code};
use crate::error::Result;
use crate::ir::{Id, NONE, Program};

/// A longer chain of pointers and textures, each made from the one before, is refused.
const MAX_DEPTH: u32 = 64;

struct Remaker {
    /// For each pointer and texture so far, the label of the block that last had it, and its id
    /// there.
    latest: FxHashMap<Id, (Id, Id)>,
    budget: Budget,
}

/// WGSL wants a `return` even where control never comes. And naga takes a case that ends without
/// one to fall through.
pub fn return_where_unreachable(program: &mut Program) {
    program.with_functions(|program, functions| {
        for function in functions {
            let result = program[function.id].ty;
            for exit in function.blocks.iter().map(|block| block.exit) {
                match (program[exit].op, program[result].op) {
                    (Op::Unreachable, Op::TypeVoid) => program.rewrite(exit, Op::Return, &[]),
                    (Op::Unreachable, _) => {
                        let value = program.undef(result);
                        program.rewrite(exit, Op::ReturnValue, &[value.into()]);
                    }
                    _ => {}
                }
            }
        }
    });
}

pub fn run(program: &mut Program) -> Result<()> {
    let mut remaker = Remaker { latest: FxHashMap::default(), budget: Budget::new(program) };
    rewrite_code(program, |code, inst| {
        let op = code.program[inst].op;
        let ty = code.program[inst].ty;
        let has_no_variable =
            ty != NONE && (is_handle(code.program, ty) || code.program.storage(inst).is_some());
        if has_no_variable && matches!(op, Op::Phi | Op::Select) {
            return refuse("WebGPU lacks a choice between textures or pointers");
        }

        remaker.remake_operands(code, inst, 0)?;
        if has_no_variable && op != Op::Variable {
            remaker.latest.insert(inst, (code.label, inst));
        }
        Ok(Fate::Stays)
    })
}

impl Remaker {
    fn remake_operands(&mut self, code: &mut Emitter<'_>, user: Id, depth: u32) -> Result<()> {
        for position in 0..code.program.arg_count(user) {
            let Some(operand) = code.program.id_at(user, position) else { continue };
            let Some(&(label, mut own)) = self.latest.get(&operand) else { continue };
            if label != code.label {
                if depth > MAX_DEPTH || !self.budget.spend(1) {
                    return refuse("a pointer is made in too many steps");
                }
                own = code.program.duplicate(operand);
                self.remake_operands(code, own, depth + 1)?;
                code.out.push(own);
                self.latest.insert(operand, (code.label, own));
                self.latest.insert(own, (code.label, own));
            }
            code.program.set_id_at(user, position, own);
        }
        Ok(())
    }
}
