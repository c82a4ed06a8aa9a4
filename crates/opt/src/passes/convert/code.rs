//! What the conversions share: putting instructions among others, and finding code.

use rustc_hash::FxHashMap;
use spirant_spirv::{ExecutionModel, GLSLstd450 as Glsl, Op};

use crate::error::{Error, Result};
use crate::ir::operands::OpEntryPoint;
use crate::ir::{Arg, Args, Id, IdSet, NONE, Notes, Program, id_args};
use crate::passes::calls::callees;

/// The error of a conversion that meets what it cannot keep the meaning of.
pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Conversion(reason.into()))
}

/// How a message speaks of a variable or a type.
pub fn described(program: &Program, inst: Id) -> String {
    match program.name_of(inst).filter(|name| !name.is_empty()) {
        Some(name) => format!("`{}`", name.escape_debug()),
        None => format!("an unnamed {}", program[inst].op),
    }
}

/// What becomes of an instruction that [`rewrite_code`] has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It follows what was written for it.
    Stays,
    /// It is left out, unless it was written by hand.
    Goes,
}

/// Writes the instructions of one block.
pub struct Emitter<'p> {
    pub program: &'p mut Program,
    /// The label of the block.
    pub label: Id,
    /// The instruction whose debug location new ones get.
    pub model: Id,
    pub out: Vec<Id>,
}

impl Emitter<'_> {
    pub fn emit_args(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        let inst = self.program.add_at(self.model, op, ty, args);
        self.out.push(inst);
        inst
    }

    pub fn emit(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        self.emit_args(op, ty, &id_args(operands.iter().copied()))
    }

    pub fn extract(&mut self, composite: Id, index: u32) -> Id {
        let ty = self.program.part_type(self.program[composite].ty, index);
        self.emit_args(Op::CompositeExtract, ty, &[composite.into(), Arg::Word(index)])
    }

    /// An instruction of GLSL.std.450, whose import is `set`.
    pub fn glsl(&mut self, set: Id, op: Glsl, ty: Id, operands: &[Id]) -> Id {
        let mut args = Args::from_slice(&[set.into(), Arg::Word(op.0)]);
        args.extend(operands.iter().copied().map(Arg::Id));
        self.emit_args(Op::ExtInst, ty, &args)
    }

    /// An integer with another width. `convert` is `OpSConvert` or `OpUConvert`.
    pub fn resized(&mut self, value: Id, width: u32, convert: Op) -> Id {
        if width_of(self.program, value) == width {
            return value;
        }
        let ty = self.program.unsigned_type(width);
        self.emit(convert, ty, &[value])
    }
}

/// The bits of a value that is a number. Only in an invalid module is it asked of anything else.
pub fn width_of(program: &Program, value: Id) -> u32 {
    program.number_type(program[value].ty).map_or(32, |number| number.width)
}

/// Shows `visit` each instruction of each function, so a value before its uses other than phis.
/// What `visit` writes goes before the instruction. A terminator always stays.
pub fn rewrite_code(
    program: &mut Program,
    mut visit: impl FnMut(&mut Emitter<'_>, Id) -> Result<Fate>,
) -> Result<()> {
    program.with_functions(|program, functions| {
        let mut code = Emitter { program, label: NONE, model: NONE, out: Vec::new() };
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            code.label = block.label;
            for &inst in &block.insts {
                code.model = inst;
                if visit(&mut code, inst)? == Fate::Stays {
                    code.out.push(inst);
                }
            }
            code.model = block.exit;
            visit(&mut code, block.exit)?;

            block.insts.clear();
            block.insts.append(&mut code.out);
        }
        Ok(())
    })
}

/// The instructions of every block.
pub fn all_code(program: &Program) -> Vec<Id> {
    let mut code = Vec::new();
    for block in program.functions.iter().flat_map(|function| &function.blocks) {
        code.extend_from_slice(&block.insts);
        code.push(block.exit);
    }
    code
}

/// Each entry point, with its stage.
pub fn entry_points(program: &Program) -> Vec<(Id, ExecutionModel)> {
    let with_model = |inst| (inst, program.get(inst, OpEntryPoint::EXECUTION_MODEL));
    program.declared(Op::EntryPoint).map(with_model).collect()
}

/// The code that the entry points of some stages can run.
pub fn code_of_stages(program: &Program, is_meant: impl Fn(ExecutionModel) -> bool) -> Vec<Id> {
    let by_id: FxHashMap<Id, _> =
        program.functions.iter().map(|function| (function.id, function)).collect();
    let meant = entry_points(program).into_iter().filter(|&(_, model)| is_meant(model));
    let mut pending: Vec<Id> =
        meant.map(|(inst, _)| program.get(inst, OpEntryPoint::ENTRY_POINT)).collect();

    let mut seen = IdSet::default();
    let mut code = Vec::new();
    while let Some(id) = pending.pop() {
        if let Some(function) = by_id.get(&id)
            && seen.insert(id)
        {
            code.extend(function.code());
            pending.extend(callees(program, function.code()));
        }
    }
    code
}

/// Lets `change` alter the decorations of instructions. Since equal lists are shared, it sees only
/// the first instruction with each list, and the others get the same result.
pub fn redecorate(program: &mut Program, insts: &[Id], change: impl Fn(&mut Program, Id)) {
    let mut changed: FxHashMap<Notes, Notes> = FxHashMap::default();
    for &inst in insts {
        let list = *changed.entry(program[inst].decorations).or_insert_with(|| {
            change(program, inst);
            program[inst].decorations
        });
        program[inst].decorations = list;
    }
}

/// Whether a type is an image, a sampler or the like, or arrays of that.
pub fn is_handle(program: &Program, ty: Id) -> bool {
    matches!(
        program[program.without_arrays(ty)].op,
        Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR
            | Op::TypeTensorARM
    )
}

/// How many instructions a conversion may still add by making copies.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    pub fn new(program: &Program) -> Budget {
        Budget(200_000 + 32 * program.next_id().0 as usize)
    }

    /// Gives whether so many were left.
    pub fn spend(&mut self, count: usize) -> bool {
        self.0.checked_sub(count).map(|left| self.0 = left).is_some()
    }
}

/// The stage of a module's entry points, if they all have the same.
pub fn only_stage(program: &Program) -> Option<ExecutionModel> {
    let entries = entry_points(program);
    let &(_, stage) = entries.first()?;
    entries.iter().all(|&(_, other)| other == stage).then_some(stage)
}
