//! Moves work from constants into code.
//!
//! naga reads no expression of specialization constants. And WGSL evaluates constant expressions by
//! rules under which an overflow, an infinity or a division by zero is an error, even in code that
//! never runs. A value that has been through a variable is no such expression.

use rustc_hash::FxHashMap;
use spirant_analysis::Constant;
use spirant_fold::ScalarType;
use spirant_spirv::{Op, OpTraits};

use super::super::code::{Budget, Emitter, entry_points, refuse};
use super::{integers, prepend, scalar_of};
use crate::error::Result;
use crate::ir::operands::{OpEntryPoint, OpVariable};
use crate::ir::{Args, Function, Id, IdSet, NONE, Program};

/// The same value, from a new variable.
fn through_variable(code: &mut Emitter<'_>, value: Id) -> Id {
    let ty = code.program[value].ty;
    let variable = code.program.local_variable(ty);
    code.out.push(variable);
    code.emit(Op::Store, NONE, &[variable, value]);
    code.emit(Op::Load, ty, &[variable])
}

/// The bits of a constant scalar or vector of floats, if one is infinite or not a number.
fn non_finite_bits(program: &Program, value: Id) -> Option<crate::ir::Lanes> {
    const EXPONENT: u64 = 0x7f80_0000;
    let facts = program.facts_of(value);
    let lanes = program
        .lanes(value)
        .filter(|_| facts.scalar == Some(ScalarType::F32) && facts.lanes > 0)?;
    lanes.iter().any(|bits| bits & EXPONENT == EXPONENT).then_some(lanes)
}

/// Each function computes, at its start, the specialized and the infinite constants that it uses.
pub fn compute_in_code(program: &mut Program) -> Result<()> {
    let mut computed = IdSet::default();
    let mut order = FxHashMap::default();
    let mut initialized = Vec::new();
    for (position, &inst) in program.globals.iter().enumerate() {
        let is_made_of_computed = program.ids(inst).any(|id| computed.contains(id));
        let is_computed = match program[inst].op {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => true,
            Op::SpecConstantOp | Op::SpecConstantComposite => true,
            Op::Constant => non_finite_bits(program, inst).is_some(),
            Op::ConstantComposite => is_made_of_computed,
            Op::Variable if is_made_of_computed => {
                initialized.push(inst);
                false
            }
            _ => false,
        };
        if is_computed {
            computed.insert(inst);
            order.insert(inst, position);
        }
    }
    if order.is_empty() {
        return Ok(());
    }

    let entries = entry_points(program);
    let entry = entries.first().map(|&(inst, _)| program.get(inst, OpEntryPoint::ENTRY_POINT));
    let mut budget = Budget::new(program);
    program.with_functions(|program, functions| {
        for function in functions {
            let globals = if Some(function.id) == entry { &initialized[..] } else { &[] };
            store_initializers(program, function, globals, &computed);
            let needed = needed_by(program, function, &computed, &order);
            if !budget.spend(needed.len()) {
                return refuse("too many functions use too many specialized constants");
            }
            compute(program, function, &needed);
        }
        Ok(())
    })
}

/// A variable that starts as a computed value gets it from a store.
fn store_initializers(
    program: &mut Program,
    function: &mut Function,
    globals: &[Id],
    computed: &IdSet,
) {
    let mut stores = Vec::new();
    for variable in globals.iter().copied().chain(function.code()) {
        if let Some(value) = program.find(variable, OpVariable::INITIALIZER)
            && computed.contains(value)
        {
            let class = program.args(variable)[0];
            program.rewrite(variable, Op::Variable, &[class]);
            stores.push(program.add(Op::Store, NONE, &[variable.into(), value.into()]));
        }
    }
    prepend(program, function, stores);
}

/// Each after its operands.
fn needed_by(
    program: &Program,
    function: &Function,
    computed: &IdSet,
    order: &FxHashMap<Id, usize>,
) -> Vec<Id> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut needed = Vec::new();
    let mut pending: Vec<Id> = function.code().collect();
    while let Some(user) = pending.pop() {
        for id in program.ids(user).filter(|&id| computed.contains(id) && seen.insert(id)) {
            needed.push(id);
            pending.push(id);
        }
    }
    needed.sort_by_key(|id| order[id]);
    needed
}

fn compute(program: &mut Program, function: &mut Function, needed: &[Id]) {
    let mut values: FxHashMap<Id, Id> = FxHashMap::default();
    let mut code = Emitter { program, label: NONE, model: NONE, out: Vec::new() };
    for &constant in needed {
        let program = &mut *code.program;
        let ty = program[constant].ty;
        let value = if let Some(Constant::Operation(op, operands)) =
            program.decode_constant(constant)
        {
            let operands = Args::from_slice(operands);
            code.emit_args(op, ty, &operands)
        } else if matches!(program[constant].op, Op::ConstantComposite | Op::SpecConstantComposite)
        {
            let parts: Vec<Id> = program.ids(constant).collect();
            code.emit(Op::CompositeConstruct, ty, &parts)
        } else if let Some(bits) = non_finite_bits(program, constant) {
            let word = integers(program, false, ty);
            let bits = program.constant(word, &bits);
            let hidden = through_variable(&mut code, bits);
            code.emit(Op::Bitcast, ty, &[hidden])
        } else {
            values.insert(constant, through_variable(&mut code, constant));
            continue;
        };
        substitute_all(code.program, value, &values);
        values.insert(constant, value);
    }

    let start = code.out;
    for inst in function.code() {
        substitute_all(program, inst, &values);
    }
    prepend(program, function, start);
}

fn substitute_all(program: &mut Program, inst: Id, values: &FxHashMap<Id, Id>) {
    for position in 0..program.arg_count(inst) {
        if let Some(&value) = program.id_at(inst, position).and_then(|id| values.get(&id)) {
            program.set_id_at(inst, position, value);
        }
    }
}

/// Passes through a variable each operand that would make WGSL evaluate or check an operation.
pub fn hide_from_evaluation(program: &mut Program) -> Result<()> {
    program.with_functions(|program, functions| {
        for function in functions {
            // The results that are only rearranged constants.
            let mut known = IdSet::default();
            let mut variables = Vec::new();
            for block in &mut function.blocks {
                let mut code =
                    Emitter { program, label: block.label, model: NONE, out: Vec::new() };
                for &inst in &block.insts {
                    code.model = inst;
                    hide_operands(&mut code, inst, &mut known);
                    code.out.push(inst);
                }
                let Emitter { out, .. } = code;
                let (own, rest): (Vec<Id>, Vec<Id>) =
                    out.into_iter().partition(|&inst| program[inst].op == Op::Variable);
                variables.extend(own);
                block.insts = rest;
            }
            prepend(program, function, variables);
        }
    });
    Ok(())
}

fn hide_operands(code: &mut Emitter<'_>, inst: Id, known: &mut IdSet) {
    let program = &*code.program;
    let op = program[inst].op;
    let is_known =
        |id: Id| program.is_constant(id) || program[id].op == Op::Undef || known.contains(id);
    let start = if op == Op::ExtInst { 2 } else { 0 };
    let operand = |position: usize| program.id_at(inst, start + position);
    let are_all_known = operand(0).is_some() && program.ids(inst).skip(start / 2).all(is_known);

    // Whether the second operand is known, and not known to pass a test in every lane.
    let may_fail = |test: &dyn Fn(u64) -> bool| {
        let passes =
            |id| program.lanes(id).is_some_and(|lanes| lanes.iter().all(|&bits| test(bits)));
        operand(1).is_some_and(|id| is_known(id) && !passes(id))
    };
    let position = match op {
        Op::CompositeConstruct | Op::CopyObject => {
            if are_all_known {
                known.insert(inst);
            }
            return;
        }
        Op::SDiv | Op::UDiv | Op::SRem | Op::UMod if may_fail(&|bits| bits != 0) => 1,
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic
            if may_fail(&|bits| bits < 32) =>
        {
            1
        }
        Op::Phi | Op::Variable => return,
        _ if are_all_known && (op == Op::ExtInst || op.has(OpTraits::PURE)) => 0,
        _ => return,
    };

    if let Some(value) = operand(position).filter(|&id| is_plain(program, id)) {
        let hidden = through_variable(code, value);
        code.program.set_id_at(inst, start + position, hidden);
    }
}

fn is_plain(program: &Program, value: Id) -> bool {
    program.facts(scalar_of(program, program[value].ty)).is_plain
}
