//! Checks what the ids of a module refer to, as far as the passes rely on it.

use spirant_spirv::{Id, Op};

use crate::ir::function::Function;
use crate::ir::inst::{Arg, NONE};
use crate::ir::program::Program;

/// The instruction at fault, and the end of a sentence about it.
type Checked = Result<(), (Id, &'static str)>;

/// Checks the module whose first row and first function are given. A function that shares an id
/// with what is outside it is frozen.
pub fn check(program: &mut Program, first_row: Id, first_function: usize) -> Checked {
    // Rows of functions that are named from elsewhere, or that name a row of another function.
    let mut shared = Vec::new();

    let functions = &program.functions[first_function..];
    for (index, function) in functions.iter().enumerate() {
        let end = functions.get(index + 1).map_or(program.next_id(), |next| next.id);
        check_function(program, function, end, &mut shared)?;
    }

    let outside = program.preamble.iter().chain(&program.globals).chain(&program.epilogue);
    for &inst in outside.filter(|&&inst| inst >= first_row) {
        if looks_ahead(program, inst) {
            return Err((inst, "uses a type that is declared after it"));
        }
        shared.extend(program.ids(inst).filter(|&id| !program[id].is_global));
    }

    let functions = &mut program.functions[first_function..];
    for local in shared {
        let next = functions.partition_point(|function| function.id < local);
        functions[next - 1].is_frozen = true;
    }
    Ok(())
}

/// The rows of the function lie before `end`.
fn check_function(
    program: &Program,
    function: &Function,
    end: Id,
    shared: &mut Vec<Id>,
) -> Checked {
    let rows = function.id..end;
    let is_local = |id: Id| rows.contains(&id) && !program[id].is_global;
    // SPIR-V 2.16.1: the first block must not be the target of any branch.
    let is_target =
        |id: Id| program[id].op == Op::Label && is_local(id) && id != function.blocks[0].label;

    for block in &function.blocks {
        let declared = block.header.iter().flat_map(|header| header.labels());
        let mut labels = program.targets(block.exit).chain(declared.filter(|&label| label != NONE));
        if !labels.all(is_target) {
            let fault = "leads to something that is not a later block of its function";
            return Err((block.exit, fault));
        }
        let has_local_type = |inst: &&Id| !program[program[**inst].ty].is_global;
        if let Some(&inst) = block.insts.iter().chain([&block.exit]).find(has_local_type) {
            return Err((inst, "has a result type that is not a type"));
        }
    }

    // In a valid module, only what no path reaches can use an id of another function.
    // The operands of its rows lie side by side, and none has an alias yet.
    let last = program[Id(end.0 - 1)];
    let operands = program[function.id].start as usize..(last.start + last.len) as usize;
    for &arg in &program.pool[operands] {
        // A branch on the kind of each operand would be hard to predict.
        let id = if let Arg::Id(id) = arg { id } else { NONE };
        if !program[id].is_global & !rows.contains(&id) {
            shared.extend([id, Id(function.id.0 + 1)]);
        }
    }
    Ok(())
}

/// Whether a composite type has a part that is declared later, which could make a cycle. A pointer
/// may be (SPIR-V 2.4), and no walk over types follows one.
fn looks_ahead(program: &Program, ty: Id) -> bool {
    let is_pointer = |id: Id| matches!(program[id].op, Op::TypePointer | Op::TypeUntypedPointerKHR);
    matches!(program[ty].op, Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeStruct)
        && program.ids(ty).any(|part| part >= ty && !is_pointer(part))
}
