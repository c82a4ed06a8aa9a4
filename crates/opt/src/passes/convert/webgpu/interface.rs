//! In WGSL each input and output is a scalar or a vector. A variable of any other type becomes
//! private, and the entry point copies it from or to a new variable for each location or built-in.

use spirant_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::super::code::{Emitter, all_code, described, entry_points, refuse};
use super::super::variables::part_of;
use super::{prepend, scalar_of};
use crate::error::Result;
use crate::ir::operands::{OpEntryPoint, OpExecutionMode};
use crate::ir::{Arg, Id, IdSet, NONE, Program};
use crate::passes::interfaces;

/// Far more than any device has locations.
const MAX_PARTS: usize = 4096;

/// What a member passes on to the variables that stand for it.
const INHERITED: [Decoration; 5] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Invariant,
];

/// A new input or output, and the part of a private variable that it stands for.
struct Part {
    variable: Id,
    whole: Id,
    path: Vec<u32>,
}

pub fn run(program: &mut Program) -> Result<()> {
    let [(entry_point, stage)] = entry_points(program)[..] else {
        return refuse("a module for WebGPU needs exactly one entry point");
    };
    let function = program.get(entry_point, OpEntryPoint::ENTRY_POINT);
    let listed: Vec<Id> = program.ids(entry_point).filter(|&id| id != function).collect();

    let mut parts = Vec::new();
    let mut private = IdSet::default();
    for variable in listed
        .into_iter()
        .filter(|&variable| must_be_private(program, variable))
        .collect::<Vec<_>>()
    {
        split(program, variable, &mut parts)?;
        private.insert(variable);
    }
    make_private(program, &private);
    interfaces::retain(program, entry_point, |id| !private.contains(id));
    let added: Vec<Id> = parts.iter().map(|part| part.variable).collect();
    interfaces::extend(program, entry_point, &added);

    copy(program, function, &parts);
    complete(program, entry_point, stage);
    Ok(())
}

fn is_varying(program: &Program, variable: Id) -> bool {
    matches!(program.storage(variable), Some(StorageClass::Input | StorageClass::Output))
}

fn must_be_private(program: &Program, variable: Id) -> bool {
    is_varying(program, variable)
        && match program.built_in(variable) {
            Some(built_in) => built_in == BuiltIn::PointSize,
            None => program.facts(program.pointee(variable)).lanes == 0,
        }
}

/// Adds a variable for each part of `whole`, in order of location.
fn split(program: &mut Program, whole: Id, parts: &mut Vec<Part>) -> Result<()> {
    // Points are one pixel wide, and the compiler has refused any other size.
    if program.built_in(whole).is_some() {
        return Ok(());
    }

    let mut location = program.decoration(whole, Decoration::Location).unwrap_or(0);
    let mut pending = vec![(program.pointee(whole), Vec::new(), Vec::new())];
    let mut steps = 0;
    while let Some((ty, path, notes)) = pending.pop() {
        let own = |wanted| notes.iter().find(|&&(kind, _)| kind == wanted).map(|&(_, value)| value);
        location = own(Decoration::Location).unwrap_or(location);
        let built_in = own(Decoration::BuiltIn).map(BuiltIn);

        if built_in.is_none() && program.facts(ty).lanes == 0 {
            let count = program.facts(ty).parts;
            steps += count as usize;
            if steps > MAX_PARTS {
                return refuse(format!("{} has too many locations", described(program, whole)));
            }
            let of_members = program.member_decorations(ty);
            for index in (0..count).rev() {
                let mut inner = notes.clone();
                inner.retain(|(kind, _)| INHERITED.contains(kind));
                let kinds =
                    INHERITED.into_iter().chain([Decoration::Location, Decoration::BuiltIn]);
                inner.extend(
                    kinds.filter_map(|kind| Some((kind, *of_members.get(&(index, kind))?))),
                );
                pending.push((program.part_type(ty, index), [&path[..], &[index]].concat(), inner));
            }
            continue;
        }

        let is_wanted = match built_in {
            None | Some(BuiltIn::Position) => true,
            Some(BuiltIn::PointSize) => false,
            Some(_) => is_member_used(program, whole, &path),
        };
        if is_wanted {
            let suffix: String = path.iter().map(|index| format!("_{index}")).collect();
            let variable = part_of(program, whole, ty, &suffix);
            program.globals.push(variable);
            for &(kind, _) in notes.iter().filter(|(kind, _)| INHERITED.contains(kind)) {
                program.set_decoration(variable, kind, &[]);
            }
            match built_in {
                Some(built_in) => {
                    program.set_decoration(variable, Decoration::BuiltIn, &[built_in.0])
                }
                None => program.set_decoration(variable, Decoration::Location, &[location]),
            }
            location = location.saturating_add(1);
            parts.push(Part { variable, whole, path });
        }
    }
    Ok(())
}

fn is_member_used(program: &Program, block: Id, path: &[u32]) -> bool {
    all_code(program).into_iter().any(|inst| {
        let member = program.id_at(inst, 1).and_then(|index| program.index_value(index));
        program.id_at(inst, 0) == Some(block) && member == path.first().copied()
    })
}

fn make_private(program: &mut Program, variables: &IdSet) {
    for variable in program.globals.clone().into_iter().filter(|&id| variables.contains(id)) {
        let held = program.pointee(variable);
        program[variable].ty = program.pointer_type(StorageClass::Private, held);
        let mut args = program.args(variable).to_vec();
        args[0] = Arg::Word(StorageClass::Private.0);
        program.rewrite(variable, Op::Variable, &args);
        program.retain_decorations(variable, |_| false);

        let element = program.without_arrays(held);
        if program.is_decorated(element, Decoration::Block) {
            program.retain_decorations(element, |_| false);
        }
    }
    for inst in all_code(program) {
        if program.is_access_chain(inst) && variables.contains(program.root(inst)) {
            program.retype_chain(inst);
        }
    }
}

/// Reads the inputs as the entry point starts, and writes the outputs wherever it returns.
fn copy(program: &mut Program, entry: Id, parts: &[Part]) {
    let copies = |program: &mut Program, model: Id, class: StorageClass| {
        let mut code = Emitter { program, label: NONE, model, out: Vec::new() };
        for part in parts {
            let program = &mut *code.program;
            if program.storage(part.variable) != Some(class) {
                continue;
            }
            let held = program.pointee(part.variable);
            let ty = program.pointer_type(StorageClass::Private, held);
            let mut operands = vec![part.whole];
            operands.extend(part.path.iter().map(|&index| program.uint_constant(index)));

            let own = code.emit(Op::AccessChain, ty, &operands);
            let is_input = class == StorageClass::Input;
            let [from, to] = if is_input { [part.variable, own] } else { [own, part.variable] };
            let value = code.emit(Op::Load, held, &[from]);
            code.emit(Op::Store, NONE, &[to, value]);
        }
        code.out
    };

    program.with_functions(|program, functions| {
        let Some(function) = functions.iter_mut().find(|own| own.id == entry) else { return };
        let inputs = copies(program, NONE, StorageClass::Input);
        prepend(program, function, inputs);
        for block in &mut function.blocks {
            if block.returns(program) {
                block.insts.extend(copies(program, block.exit, StorageClass::Output));
            }
        }
    });
}

/// Adds what WGSL wants said and GLSL leaves out, and drops the hints that WGSL does not have.
fn complete(program: &mut Program, entry_point: Id, stage: ExecutionModel) {
    let is_output = |&id: &Id| program.storage(id) == Some(StorageClass::Output);
    let outputs: Vec<Id> = program.ids(entry_point).filter(is_output).collect();
    let blends_two = outputs.iter().any(|&id| program.decoration(id, Decoration::Index) == Some(1));

    for &output in outputs.iter().filter(|&&id| program.built_in(id).is_none()).collect::<Vec<_>>()
    {
        let is_integer = program[scalar_of(program, program.pointee(output))].op == Op::TypeInt;
        if stage == ExecutionModel::Vertex && is_integer {
            program.set_decoration(output, Decoration::Flat, &[]);
        }
        if !blends_two {
            program.remove_decoration(output, Decoration::Index);
        } else if !program.is_decorated(output, Decoration::Index) {
            program.set_decoration(output, Decoration::Index, &[0]);
        }
    }

    let has_position = outputs.iter().any(|&id| program.built_in(id) == Some(BuiltIn::Position));
    if stage == ExecutionModel::Vertex && !has_position {
        let float = program.intern(Op::TypeFloat, NONE, &[Arg::Word(32)]);
        let held = program.vector_type(float, 4);
        let ty = program.pointer_type(StorageClass::Output, held);
        let position = program.add_global(Op::Variable, ty, &[Arg::Word(StorageClass::Output.0)]);
        program.set_decoration(position, Decoration::BuiltIn, &[BuiltIn::Position.0]);
        interfaces::extend(program, entry_point, &[position]);
    }

    program.retain_preamble(|program, inst| {
        use ExecutionMode as Mode;
        let mode = program.find(inst, OpExecutionMode::MODE);
        !matches!(mode, Some(Mode::DepthGreater | Mode::DepthLess | Mode::DepthUnchanged))
    });
}
