//! Faults are planted in a sound function, and the verifier must name each.

use spirant_asm::{AssembleOptions, assemble};
use spirant_spirv::{Grammar, Module};

use super::*;
use crate::ir::{Arg, arrange};

const TEXT: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out  OpName %sum "sum"  OpDecorate %out Location 3
    %void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
    %pointer = OpTypePointer Output %uint  %out = OpVariable %pointer Output
    %main = OpFunction %void None %action
    %entry = OpLabel  %old = OpLoad %uint %out  %test = OpIEqual %bool %old %old
    OpSelectionMerge %end None  OpBranchConditional %test %arm %end
    %arm = OpLabel  %sum = OpIAdd %uint %old %old  OpBranch %end
    %end = OpLabel  %new = OpPhi %uint %old %entry %sum %arm  OpStore %out %new
    OpReturn  OpFunctionEnd"#;

/// The sample, with its function taken out of the program and some rows picked out.
struct Sample {
    program: Program,
    function: Function,
    old: Id,
    test: Id,
    sum: Id,
    phi: Id,
    store: Id,
    labels: [Id; 3],
}

fn sample() -> Sample {
    let words = assemble(TEXT.as_bytes(), Grammar::builtin(), &AssembleOptions::default()).unwrap();
    let module = Module::parse(words, Grammar::builtin()).unwrap();
    let mut program = Program::from_module(&module).unwrap();
    program.is_verified = true;
    let function = program.functions.remove(0);

    let [entry, arm, end] = &function.blocks[..] else { panic!("the sample has three blocks") };
    Sample {
        old: entry.insts[0],
        test: entry.insts[1],
        sum: arm.insts[0],
        phi: end.insts[0],
        store: end.insts[1],
        labels: [entry.label, arm.label, end.label],
        program,
        function,
    }
}

/// What is wrong with the module after a change.
fn fault_after(plant: fn(&mut Sample)) -> Option<&'static str> {
    let mut sample = sample();
    plant(&mut sample);
    let Sample { mut program, function, .. } = sample;
    let in_function = check_function(&program, &function);
    program.functions.push(function);
    in_function.and(check_module(&program)).err().map(|(_, fault)| fault)
}

type Plant = fn(&mut Sample);

const PLANTED: [(Plant, &str); 19] = [
    (|sample| sample.function.blocks[1].insts.push(sample.sum), "is listed twice"),
    (|sample| sample.program.replace(sample.sum, sample.old), "was replaced, but is still listed"),
    (
        |sample| sample.function.blocks[1].insts.push(sample.program.uint_constant(1)),
        "is a global in a block",
    ),
    (
        |sample| sample.function.blocks[1].insts.push(sample.program.label()),
        "is out of place: a label is first",
    ),
    (|sample| sample.function.blocks[2].insts.reverse(), "is out of place: phis lead"),
    (
        |sample| sample.program.rewrite(sample.function.blocks[1].exit, Op::Nop, &[]),
        "is out of place: a terminator is last",
    ),
    (
        |sample| sample.program.rewrite(sample.sum, Op::IAdd, &[sample.old.into(), Arg::Word(1)]),
        "lacks an operand that its opcode requires",
    ),
    (|sample| sample.function.blocks.truncate(2), "leads to no block of its function"),
    (
        |sample| sample.program.jump(sample.function.blocks[1].exit, sample.labels[0]),
        "leads to the entry block",
    ),
    (
        |sample| {
            sample.function.blocks[2].label = sample.program.label();
            sample.program.replace(sample.labels[2], sample.function.blocks[2].label);
        },
        "declares a label that was replaced",
    ),
    (|sample| sample.function.blocks[0].insts.reverse(), "uses what does not dominate it"),
    (
        |sample| sample.program.set(sample.store, OpStore::OBJECT, sample.sum),
        "uses what does not dominate it",
    ),
    (
        |sample| sample.program.set(sample.store, OpStore::OBJECT, sample.test),
        "has operands of the wrong type",
    ),
    (
        |sample| sample.program.set_incoming(sample.phi, &[(sample.old, sample.labels[0])]),
        "has no value for an edge",
    ),
    (
        |sample| sample.program.set_edge(sample.phi, 1, sample.old, sample.labels[0]),
        "has two values for one edge",
    ),
    (
        |sample| sample.program.set_edge(sample.phi, 0, sample.sum, sample.labels[0]),
        "has a value that does not reach its edge",
    ),
    (
        |sample| sample.program.set_edge(sample.phi, 0, sample.test, sample.labels[0]),
        "has a value of another type",
    ),
    (
        |sample| sample.program.retain_globals(|program, inst| program[inst].op != Op::Variable),
        "uses what was removed",
    ),
    (
        |sample| sample.program.retain_globals(|program, inst| program[inst].op != Op::TypeBool),
        "has a type that was removed",
    ),
];

#[test]
fn each_planted_fault_is_named() {
    assert_eq!(fault_after(|_| {}), None);
    for (row, (plant, expected)) in PLANTED.into_iter().enumerate() {
        assert_eq!(fault_after(plant), Some(expected), "row {row}");
    }
}

#[test]
fn the_loose_form_is_no_fault() {
    let pruned =
        |sample: &mut Sample| sample.program.jump(sample.function.blocks[0].exit, sample.labels[2]);
    assert_eq!(fault_after(pruned), None);
    assert_eq!(fault_after(|sample| sample.function.blocks.swap(1, 2)), None);
}

#[test]
fn a_changed_edge_makes_the_flow_graph_stale() {
    let Sample { mut program, mut function, labels, .. } = sample();
    let cfg = arrange(&mut program, &mut function);
    assert!(is_current(&program, &function, &cfg));
    program.jump(function.blocks[0].exit, labels[2]);
    assert!(!is_current(&program, &function, &cfg));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "after a step, `%15 = OpIEqual %8 %14 %14` uses what does not dominate")]
fn a_broken_step_is_named_with_its_instruction() {
    let Sample { program, mut function, .. } = sample();
    function.blocks[0].insts.reverse();
    program.verify_function("a step", &function);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "a pass reads an operand that this OpIAdd does not have")]
fn an_operand_of_another_opcode_cannot_be_read() {
    let Sample { program, sum, .. } = sample();
    assert_eq!(program.find(sum, OpLoad::POINTER), None);
    program.get(sum, OpLoad::POINTER);
}

#[test]
fn the_printer_shows_rows_headers_and_notes() {
    let Sample { mut program, function, .. } = sample();
    program.functions.push(function);
    let expected = r#"%1 = OpCapability Shader
%2 = OpMemoryModel Logical GLSL450
%3 = OpEntryPoint Vertex %12 "main" %11
%6 = OpTypeVoid
%7 = OpTypeFunction %6
%8 = OpTypeBool
%9 = OpTypeInt 32 0
%10 = OpTypePointer Output %9
%11 = OpVariable %10 Output ; Location 3

%12 = OpFunction %6 None %7
%13: If, merge %21
  %14 = OpLoad %9 %11
  %15 = OpIEqual %8 %14 %14
  %17 = OpBranchConditional %15 %18 %21
%18:
  %19 = OpIAdd %9 %14 %14 ; "sum"
  %20 = OpBranch %21
%21:
  %22 = OpPhi %9 %14 %13 %19 %18
  %23 = OpStore %11 %22
  %24 = OpReturn
"#;
    assert_eq!(program.print().to_string(), expected);
}
