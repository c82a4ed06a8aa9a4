//! Follows the accesses into variables that are given another shape.
//!
//! A pointer to a part that will not exist is left out, and only remembered as a *path* from its
//! variable. So are the handles that are loaded through one. Once a path reaches what does exist,
//! the conversion says where that now is.

use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use super::code::{Budget, Emitter, Fate, described, refuse, rewrite_code};
use crate::error::Result;
use crate::ir::operands::*;
use crate::ir::{Arg, Args, Id, Ids, NONE, Program, SideTable, id_args};

/// Each access copies its path, so paths must be short. This is the limit of SPIR-V 2.17.
pub const MAX_DEPTH: usize = 255;

/// The new shape of some variables.
pub trait Shape {
    /// What the conversion does to a variable, as in "it cannot be split".
    const VERB: &str;

    /// Whether a part of this type is taken apart.
    fn dissolves(&self, program: &Program, ty: Id) -> bool;

    /// The variable that now holds the end of a path, and the index there if it is an array.
    fn locate(&mut self, code: &mut Emitter<'_>, path: &Path) -> Result<(Id, Option<Id>)>;
}

#[derive(Clone)]
pub struct Path {
    pub variable: Id,
    /// Each index, after the type that it goes into.
    pub steps: Vec<(Id, Id)>,
    /// The type at its end.
    pub ty: Id,
}

impl Path {
    pub fn refuse<S: Shape, T>(&self, program: &Program, reason: &str) -> Result<T> {
        let variable = described(program, self.variable);
        refuse(format!("{variable} cannot be {}, since {reason}", S::VERB))
    }

    /// The value of one of its indices, for a shape that has a variable for each part.
    pub fn fixed_index<S: Shape>(&self, program: &Program, (ty, index): (Id, Id)) -> Result<u32> {
        if !program.is_constant(index) {
            return self.refuse::<S, _>(program, "an index into it is not constant");
        }
        match program.index_value(index).filter(|&index| index < program.facts(ty).parts) {
            Some(index) => Ok(index),
            None => self.refuse::<S, _>(program, "an index into it is out of bounds"),
        }
    }
}

/// `variables` has each variable that changes, with the type that it held.
pub fn follow(program: &mut Program, variables: &[(Id, Id)], shape: &mut impl Shape) -> Result<()> {
    let budget = Budget::new(program);
    let mut follower = Follower { shape, budget, paths: Vec::new(), indices: SideTable::default() };
    for &(variable, ty) in variables {
        follower.remember(variable, Path { variable, steps: Vec::new(), ty });
    }
    rewrite_code(program, |code, inst| follower.visit(code, inst))
}

struct Follower<'s, S> {
    shape: &'s mut S,
    budget: Budget,
    paths: Vec<Path>,
    /// Which of the paths an instruction stands for.
    indices: SideTable<usize>,
}

impl<S: Shape> Follower<'_, S> {
    fn remember(&mut self, inst: Id, path: Path) {
        self.indices.set(inst, self.paths.len());
        self.paths.push(path);
    }

    fn visit(&mut self, code: &mut Emitter<'_>, inst: Id) -> Result<Fate> {
        let program = &mut *code.program;
        let Some(index) = program.ids(inst).find_map(|id| self.indices.get(id)) else {
            return Ok(Fate::Stays);
        };
        let mut path = self.paths[index].clone();

        match program[inst].op {
            Op::AccessChain | Op::InBoundsAccessChain => {
                let indices: Ids = program.list(inst, AnyAccessChain::INDEXES).collect();
                self.descend(code, inst, path, &indices)
            }
            Op::CompositeExtract => {
                let numbers: Vec<u32> = program.list(inst, OpCompositeExtract::INDEXES).collect();
                let indices: Ids =
                    numbers.into_iter().map(|number| program.uint_constant(number)).collect();
                self.descend(code, inst, path, &indices)
            }
            Op::Load if program.facts(path.ty).is_plain => {
                let operands = Args::from_slice(&program.args(inst)[1..]);
                let value = self.load(code, &mut path, &operands)?;
                code.program.inherit_hints(value, inst);
                code.program.replace(inst, value);
                Ok(Fate::Goes)
            }
            Op::Store if self.indices.contains(program.get(inst, OpStore::POINTER)) => {
                let operands = Args::from_slice(&program.args(inst)[2..]);
                let value = program.get(inst, OpStore::OBJECT);
                self.store(code, &mut path, value, &operands)?;
                Ok(Fate::Goes)
            }
            // A handle never changes, so it may be loaded where it is extracted.
            Op::Load | Op::CopyObject => {
                self.indices.set(inst, index);
                Ok(Fate::Goes)
            }
            _ if matches!(
                program.debug_op(inst),
                Some(Debug::DebugDeclare | Debug::DebugValue)
            ) =>
            {
                Ok(Fate::Goes)
            }
            Op::FunctionCall => {
                path.refuse::<S, _>(program, "a function takes it as a whole: inline first")
            }
            op => path.refuse::<S, _>(program, &format!("an {op} uses it as a whole")),
        }
    }

    /// Takes an access chain or an extraction along its indices.
    fn descend(
        &mut self,
        code: &mut Emitter<'_>,
        inst: Id,
        mut path: Path,
        mut indices: &[Id],
    ) -> Result<Fate> {
        while self.shape.dissolves(code.program, path.ty) {
            let Some((&index, rest)) = indices.split_first() else {
                self.remember(inst, path);
                return Ok(Fate::Goes);
            };
            self.step(code.program, &mut path, index)?;
            indices = rest;
        }

        if code.program[inst].op == Op::CompositeExtract {
            let pointer = self.pointer(code, &path, indices, code.program[inst].ty)?;
            code.program.rewrite(inst, Op::Load, &[pointer.into()]);
            return Ok(Fate::Stays);
        }
        match self.chain(code, &path, indices)?[..] {
            [variable] => {
                code.program.replace(inst, variable);
                Ok(Fate::Goes)
            }
            ref operands => {
                let op = code.program[inst].op;
                code.program.rewrite(inst, op, &id_args(operands.iter().copied()));
                Ok(Fate::Stays)
            }
        }
    }

    fn step(&mut self, program: &Program, path: &mut Path, index: Id) -> Result<()> {
        if path.steps.len() == MAX_DEPTH || !self.budget.spend(1) {
            return path.refuse::<S, _>(program, "it has too many parts");
        }
        path.steps.push((path.ty, index));
        path.ty = program.part_type(path.ty, program.index_value(index).unwrap_or(0));
        Ok(())
    }

    /// The operands of an access chain to the end of a path, and on from there.
    fn chain(&mut self, code: &mut Emitter<'_>, path: &Path, indices: &[Id]) -> Result<Ids> {
        let (variable, element) = self.shape.locate(code, path)?;
        Ok([variable].into_iter().chain(element).chain(indices.iter().copied()).collect())
    }

    /// Like `chain`, and gives a pointer to the type `ty` that it leads to.
    fn pointer(
        &mut self,
        code: &mut Emitter<'_>,
        path: &Path,
        indices: &[Id],
        ty: Id,
    ) -> Result<Id> {
        let chain = self.chain(code, path, indices)?;
        let Some(class) = code.program.storage(chain[0]).filter(|_| chain.len() > 1) else {
            return Ok(chain[0]);
        };
        let ty = code.program.pointer_type(class, ty);
        let pointer = code.emit(Op::AccessChain, ty, &chain);
        for index in chain {
            code.program.pass_non_uniform(index, pointer);
        }
        Ok(pointer)
    }

    /// Calls `visit` with the path to each part of what a path leads to, and the part's index.
    fn each_part(
        &mut self,
        code: &mut Emitter<'_>,
        path: &mut Path,
        mut visit: impl FnMut(&mut Self, &mut Emitter<'_>, &mut Path, u32) -> Result<()>,
    ) -> Result<()> {
        let whole = path.ty;
        let count = code.program.facts(whole).parts;
        if count == 0 && code.program[whole].op != Op::TypeStruct {
            return path
                .refuse::<S, _>(code.program, "it is copied as a whole, and has no fixed length");
        }
        for index in 0..count {
            let constant = code.program.uint_constant(index);
            self.step(code.program, path, constant)?;
            visit(self, code, path, index)?;
            path.steps.pop();
            path.ty = whole;
        }
        Ok(())
    }

    /// Loads a value part by part, with these memory operands.
    fn load(&mut self, code: &mut Emitter<'_>, path: &mut Path, operands: &[Arg]) -> Result<Id> {
        if !self.shape.dissolves(code.program, path.ty) {
            let pointer = self.pointer(code, path, &[], path.ty)?;
            return Ok(code.emit_args(Op::Load, path.ty, &[&[pointer.into()], operands].concat()));
        }
        let mut parts = Vec::new();
        self.each_part(code, path, |follower, code, path, _| {
            parts.push(follower.load(code, path, operands)?);
            Ok(())
        })?;
        Ok(code.emit(Op::CompositeConstruct, path.ty, &parts))
    }

    fn store(
        &mut self,
        code: &mut Emitter<'_>,
        path: &mut Path,
        value: Id,
        operands: &[Arg],
    ) -> Result<()> {
        if !self.shape.dissolves(code.program, path.ty) {
            let pointer = self.pointer(code, path, &[], path.ty)?;
            code.emit_args(Op::Store, NONE, &[&[pointer.into(), value.into()], operands].concat());
            return Ok(());
        }
        self.each_part(code, path, |follower, code, path, index| {
            let part = code.extract(value, index);
            follower.store(code, path, part, operands)
        })
    }
}
